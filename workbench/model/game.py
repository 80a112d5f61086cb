"""The game contract. docs/architecture.md shows how the engine calls it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench.model.errors import InputError
from workbench.model.kernels import kernel
from workbench.model.metrics import COMMON_METRICS, Metric
from workbench.model.names import find_name
from workbench.model.people import Controls
from workbench.model.plots import FinalScores, Plot, StockLengths, WinRate
from workbench.model.records import Record
from workbench.model.scenes import Happening, Sprite, Stage
from workbench.model.settings import MatchRules, Settings
from workbench.model.states import Stock
from workbench.model.streams import Stream

SIDES = ("a", "b")  # the AI being tuned, and its opponent


def require_side(side: int) -> int:
    if side not in (0, 1):
        raise InputError(f"side must be 0 for A or 1 for B, not {side!r}")
    return side


@kernel
def _at_once(params: Settings, memory: Record, stream: Stream) -> int:
    return 1


@dataclass(frozen=True, kw_only=True, eq=False)
class Brain:
    """An AI algorithm. It is never handed the state, so it knows only what a player would."""

    name: str
    label: str
    help: str = ""
    params: type[Settings] = Settings
    memory: type[Record] = Record  # zeros at the start of a match
    heavy: bool = False  # too slow to watch until it has been compiled
    controls: Controls | None = None  # for the brain that stands for a person

    # Kernel (view, rules, params, memory, stream) -> (action, ticks until it thinks again).
    think: Callable[[Any, Any, Any, Any, Stream], tuple[Any, int]]
    # Kernel (params, memory, stream) -> the tick of a new stock, counted from 1, in which it first thinks.
    begin: Callable[[Any, Any, Stream], int] = _at_once
    # (view, rules, params, memory, seconds until it thinks) -> the overlay that shows why it acts.
    explain: Callable[[Any, Any, Any, Any, float], Iterable[Sprite]] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Role:
    """A kind of player: what it sees, what it can do, and what is measured about it."""

    name: str = "player"
    brains: tuple[Brain, ...]  # the first is the default
    person: Brain | None = None  # it has `controls`, and a memory of `Hands`
    view: type[Record]
    own_metrics: tuple[Metric, ...] = ()

    # Kernel (state, rules, seat, view): fill in what the seat can see.
    observe: Callable[[Any, Any, int, Any], None]
    # Kernel (state, rules, seat, action): apply an action, as far as it is legal.
    act: Callable[[Any, Any, int, Any], None]

    @cached_property
    def all_brains(self) -> tuple[Brain, ...]:
        return (*self.brains, self.person) if self.person else self.brains

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for metric in (*COMMON_METRICS, *self.own_metrics)}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Game:
    name: str
    title: str
    help: str = ""
    version: int = 1  # raised whenever the same settings and seed would play differently
    tick_rate: int = 60

    # One role makes a symmetric game, whose sides swap seats every match. Two roles never swap.
    roles: tuple[Role] | tuple[Role, Role]
    rules: type[MatchRules]
    state: type[Stock]
    # Totals of one player over one match. Where the score in stocks tells nothing, the fields `shutouts`
    # and `worst_deficit` replace the totals that are otherwise worked out from it.
    tally: type[Record] = Record
    causes: tuple[str, ...] = ("Death",)
    # Multiplying x and y by these shows a swapped match as if A had sat in the first seat.
    seat_mirror: tuple[int, int] = (-1, 1)

    # Kernel (state, rules): set up a stock.
    start: Callable[[Any, Any], None]
    # Kernel (state, rules, ticks) -> ticks played: all of them, unless someone dies sooner.
    advance: Callable[[Any, Any, int], int]
    # Kernel (state, rules, seat, tally): add a finished stock to the seat's tally.
    count: Callable[[Any, Any, int, Any], None]

    stage: Callable[[Any], Stage]  # (rules)
    draw: Callable[[Any, Any], Iterable[Sprite]]  # (state, rules)
    # (state, the state a tick later, rules) -> what happened between them, apart from deaths.
    happenings: Callable[[Any, Any, Any], Iterable[Happening]] | None = None

    headline: tuple[str, ...] = ("win_rate", "stock_seconds")  # A's metrics that the window shows large
    plots: tuple[Plot, ...] = (WinRate(), StockLengths(), FinalScores())
    presets: Path | None = None  # the folder of those shipped with the game
    designs: Path | None = None  # likewise
    opening: tuple[str, str] = ("default", "default")  # the presets that the window starts on

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    @property
    def symmetric(self) -> bool:
        return len(self.roles) == 1

    @property
    def brains(self) -> dict[str, Brain]:
        return {brain.name: brain for role in self.roles for brain in role.brains}

    @property
    def metrics(self) -> dict[str, Metric]:
        """Those of either role."""
        return self.role(0).metrics | self.role(1).metrics

    def brain(self, name: str) -> Brain:
        return self.brains[find_name(name, self.brains, "brain")]

    def side_of(self, brain: Brain) -> int:
        """The side that a brain can take. In a symmetric game it can take either, and this is 0."""
        return int(brain not in self.role(0).all_brains)

    def role(self, side: int) -> Role:
        return self.roles[side % len(self.roles)]
