"""A person at the keyboard. Each press of a key is one press, and holding it does nothing more."""

from workbench.games.bump.physics import DIRECTIONS, View
from workbench.games.bump.rules import Rules
from workbench.model import (
    FOREVER,
    Button,
    Controls,
    Hands,
    Settings,
    SteppedBrain,
    Stream,
    await_gesture,
    kernel,
)

_BUTTONS = tuple(
    Button(direction, name.title(), (name.title(), "WDSA"[direction]))
    for direction, name in enumerate(DIRECTIONS)
)


@kernel
def _press(view: View, rules: Rules, params: Settings, hands: Hands, stream: Stream) -> tuple[int, int]:
    return hands.button, FOREVER


PERSON = SteppedBrain(
    name="person",
    label="Person",
    controls=Controls(
        "Tap the arrow keys, or W, A, S and D. Each tap is a push. Bump the other disc into the spikes.",
        lambda rules, params: _BUTTONS,
    ),
    memory=Hands,
    begin=await_gesture,
    think=_press,
)
