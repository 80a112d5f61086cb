"""How a person plays: gestures, which a brain of the game turns into the same actions as an AI's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from workbench.model.kernels import kernel
from workbench.model.records import Record
from workbench.model.scenes import Figure
from workbench.model.settings import Settings
from workbench.model.states import FOREVER
from workbench.model.streams import Stream

CLICK = -1


class Gesture(NamedTuple):
    """A gesture is the code of a `Button`, or a CLICK at a point of the stage."""

    button: int
    x: float = 0.0
    y: float = 0.0


class Hands(Record):
    """A person's memory extends this. The engine writes each gesture here, and wakes the brain."""

    button: int
    x: float
    y: float


@dataclass(frozen=True)
class Button:
    code: int
    label: str
    keys: tuple[str, ...]  # They have names such as "Up" and "W".
    figure: Figure | None = None  # With one, the button is on the screen too.
    help: str = ""
    group: str = ""  # It is under this heading on the screen.


@dataclass(frozen=True)
class Controls:
    help: str
    buttons: Callable[[Any, Any], Iterable[Button]] = lambda rules, params: ()
    clicks: bool = False  # If so, a button only chooses what clicks do, and the first is chosen at first.


@kernel
def await_gesture(params: Settings, hands: Hands, stream: Stream) -> int:
    """Serves as the `begin` of a person's brain. It ignores `params`, `hands` and `stream`, and waits."""
    return FOREVER
