"""A simulated person. Its limits are plausible guesses, not measurements of people."""

from collections.abc import Iterator

from workbench.games.bump.odds import favouring, main_direction, pick
from workbench.games.bump.physics import NO_PRESS, View
from workbench.games.bump.rules import TICK_RATE, Rules
from workbench.games.bump.scene import intentions
from workbench.model import (
    Number,
    Record,
    Settings,
    Sprite,
    SteppedBrain,
    Stream,
    kernel,
    roughly,
    to_ticks,
    uniform,
)


class Limits(Settings):
    start_delay = Number(
        0.25, 0, 60, usual=(0, 1.5), unit="s", help="How long it takes to notice that a stock has begun."
    )
    reaction = Number(
        0.24,
        0,
        60,
        usual=(0.1, 0.6),
        unit="s",
        help="From looking to pressing: it acts on a picture this old.",
    )
    pause = Number(
        0.04,
        0,
        60,
        usual=(0, 0.5),
        unit="s",
        help="From pressing to looking again. It bounds the press rate.",
    )
    misjudgement = Number(
        0.7, 0, 100, usual=(0, 3), step=0.05, unit="m", help="The most by which it misplaces either disc."
    )
    foresight = Number(
        0.5, 0, 60, usual=(0, 1), unit="s", help="How far ahead it sees itself sliding into the spikes."
    )
    slip_rate = Number(0.08, 0, 1, usual=(0, 0.5), help="The chance of hitting another key than it meant to.")


class Plan(Record):
    made: bool
    direction: int


@kernel
def _delay(seconds: float, stream: Stream) -> int:
    return to_ticks(roughly(stream, seconds), TICK_RATE)


@kernel
def _begin(limits: Limits, plan: Plan, stream: Stream) -> int:
    plan.made = False
    return _delay(limits.start_delay, stream)


@kernel
def _think(view: View, rules: Rules, limits: Limits, plan: Plan, stream: Stream) -> tuple[int, int]:
    """It wakes once to look and once more to act, so the world moves on while it reacts."""
    plan.made = not plan.made
    if plan.made:
        plan.direction = _choose(view, rules, limits, stream)
        return NO_PRESS, _delay(limits.reaction, stream)
    return pick(favouring(plan.direction, 1 - limits.slip_rate), stream), _delay(limits.pause, stream)


@kernel
def _choose(view: View, rules: Rules, limits: Limits, stream: Stream) -> int:
    """Brake if the spikes are coming. Otherwise go for where the opponent will be."""
    me = view.me
    foe = view.foe
    error = limits.misjudgement
    x, y = me.x + uniform(stream, -error, error), me.y + uniform(stream, -error, error)
    ahead_x, ahead_y = x + me.vx * limits.foresight, y + me.vy * limits.foresight
    past_x = max(0.0, abs(ahead_x) + rules.radius - rules.half_width)
    past_y = max(0.0, abs(ahead_y) + rules.radius - rules.half_height)
    if past_x + past_y > 0:
        return main_direction(-past_x if ahead_x > 0 else past_x, -past_y if ahead_y > 0 else past_y)
    dx = foe.x + uniform(stream, -error, error) - x + (foe.vx - me.vx) * limits.reaction
    dy = foe.y + uniform(stream, -error, error) - y + (foe.vy - me.vy) * limits.reaction
    return main_direction(dx, dy)


def _explain(view: View, rules: Rules, limits: Limits, plan: Plan, wait: float) -> Iterator[Sprite]:
    odds = favouring(plan.direction, 1 - limits.slip_rate) if plan.made else (0.0, 0.0, 0.0, 0.0)
    yield intentions(view.me, rules, odds, wait, max(limits.reaction * 1.25, 1 / TICK_RATE))


PLAYER_MODEL = SteppedBrain(
    name="player_model",
    label="Player model",
    help="A simulated person, not measured from people: it starts slowly, sees late, misjudges and slips.",
    params=Limits,
    memory=Plan,
    begin=_begin,
    think=_think,
    explain=_explain,
)
