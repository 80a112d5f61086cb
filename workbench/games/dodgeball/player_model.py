"""A simulated person. Its limits are plausible guesses, not measurements of people."""

from typing import Annotated

from workbench.games.dodgeball.physics import NOBODY, NOTHING, Command, View
from workbench.games.dodgeball.rules import BALLS, TICK_RATE, Rules
from workbench.games.dodgeball.wwpd import THROW, Reasons, Style, decide, explain
from workbench.model import Array, Number, Settings, SteppedBrain, Stream, kernel, roughly, to_ticks

_GLANCE = 5  # So many ticks pass between looks.


class Timing(Settings):
    start_delay = Number(
        0.15, 0, 60, usual=(0, 1.5), unit="s", help="How long it takes to notice that a stock has begun."
    )
    reaction = Number(
        0.15,
        0,
        60,
        usual=(0, 0.6),
        unit="s",
        help="From first seeing a throw to knowing that it is a threat.",
    )
    pause = Number(
        0.12, 0, 60, usual=(0, 0.6), unit="s", help="From a click to looking again. It bounds the click rate."
    )


class Limits(Style, Timing):
    pass


class Awareness(Reasons):
    clock: int
    dawns_at: Annotated[Array[int], BALLS]  # Each throw sinks in at this tick. Other balls have 0.


@kernel
def _delay(seconds: float, stream: Stream) -> int:
    return to_ticks(roughly(stream, seconds), TICK_RATE)


@kernel
def _begin(limits: Limits, mind: Awareness, stream: Stream) -> int:
    mind.made = False
    for number in range(BALLS):
        mind.dawns_at[number] = 0
    return _delay(limits.start_delay, stream)


@kernel
def _think(view: View, rules: Rules, limits: Limits, mind: Awareness, stream: Stream) -> tuple[Command, int]:
    """Unlike the AI it watches the whole gym, but it takes in each throw late."""
    threats = 0
    for place in range(BALLS):
        number = limits.ball_order[place]
        if view.balls.items[number].thrower != 1 - view.seat:
            mind.dawns_at[number] = 0
        elif mind.dawns_at[number] == 0:
            mind.dawns_at[number] = mind.clock + _delay(limits.reaction, stream)
        threats |= int(0 < mind.dawns_at[number] <= mind.clock) << place

    before = mind.made, mind.rule, mind.ball
    command = decide(view, rules, limits, threats, mind, stream)
    wait = _delay(limits.pause, stream)
    if before == (True, mind.rule, mind.ball) and mind.rule != THROW and (view.me.vx != 0 or view.me.vy != 0):
        command = Command(NOTHING, 0.0, 0.0, NOBODY)  # It is already on its way.
        wait = _GLANCE
    mind.clock += wait
    return command, wait


PLAYER_MODEL = SteppedBrain(
    name="player_model",
    label="Player model",
    help="A simulated person, not measured from people: it starts slowly, sees throws late and aims badly.",
    params=Limits,
    memory=Awareness,
    begin=_begin,
    think=_think,
    explain=explain,
)
