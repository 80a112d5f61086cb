"""The article's AI: "what would a player do?", with attention for only so many balls."""

from collections.abc import Iterator

from workbench.games.dodgeball.moves import Skill, back_off, dodge, fetch, throw
from workbench.games.dodgeball.physics import NOBODY, Command, View, can_throw, is_resting, is_threat
from workbench.games.dodgeball.rules import BALLS, TICK_RATE, Rules
from workbench.games.dodgeball.scene import attention_of
from workbench.model import (
    Number,
    Order,
    Record,
    Settings,
    Sprite,
    SteppedBrain,
    Stream,
    Whole,
    below,
    kernel,
    large_kernel,
    to_ticks,
)

DODGE, THROW, FETCH, BACK_OFF = range(4)
RULES = ("dodge", "throw", "fetch", "back off")


class Attention(Settings):
    attention = Whole(
        1, 1, BALLS,
        help="How many balls on its side it notices. With 1 it may run for a ball while another hits it.",
    )  # fmt: skip
    ball_order = Order(
        tuple(range(BALLS)), label="Ball priority",
        help="The order in which it looks at the balls. They look alike, so a person cannot tell it.",
    )  # fmt: skip
    rule_order = Order(
        RULES[:BACK_OFF], label="Rule priority",
        help="Of the rules that fit a ball it has noticed, it follows the first.",
        idle_because=lambda values: "Matters only above attention 1." if values["attention"] == 1 else "",
    )  # fmt: skip


class Thinking(Settings):
    think_interval = Number(0.1, 0, 10, usual=(0.02, 0.6), unit="s", help="The time between its decisions.")


class Style(Skill, Attention):
    """All that a decision depends on."""


class Params(Thinking, Style):
    pass


class Reasons(Record):
    """Its last decision, written down for the overlay. It never reads this."""

    made: bool
    rule: int
    ball: int
    overlooked: int  # This is a threat that it did not dodge.
    x: float
    y: float


@large_kernel
def decide(
    view: View, rules: Rules, params: Style, threats: int, reasons: Reasons, stream: Stream
) -> Command:
    """Sets of balls, such as `threats`, have a bit for each place in the ball order."""
    held, resting = 0, 0
    for place in range(BALLS):
        ball = view.balls.items[params.ball_order[place]]
        held |= int(can_throw(ball, view.me, view.seat, rules)) << place
        resting |= int(is_resting(ball, view.seat, rules)) << place
    unnoticed = threats | held | resting
    for _ in range(params.attention):
        unnoticed &= unnoticed - 1  # This drops the first.
    held &= ~unnoticed
    fitting = threats & ~unnoticed, held, 0 if held else resting & ~unnoticed

    rule, chosen = BACK_OFF, 0
    for rank in range(BACK_OFF - 1, -1, -1):
        candidate = params.rule_order[rank]
        rule, chosen = (candidate, fitting[candidate]) if fitting[candidate] else (rule, chosen)
    number = _first(chosen, params)
    if rule == DODGE:
        command = dodge(view, rules, params, view.balls.items[number])
    elif rule == THROW:
        command = throw(view, rules, params, number, stream)
    else:
        command = fetch(view, number) if rule == FETCH else back_off(view, rules)
    reasons.made = True
    reasons.rule = rule
    reasons.ball = number
    reasons.x = command.x
    reasons.y = command.y
    reasons.overlooked = _first(threats & unnoticed if rule == DODGE else threats, params)
    return command


@kernel
def _first(balls: int, params: Attention) -> int:
    number = NOBODY
    for place in range(BALLS - 1, -1, -1):
        number = params.ball_order[place] if balls >> place & 1 else number
    return number


@kernel
def _begin(params: Params, reasons: Reasons, stream: Stream) -> int:
    reasons.made = False
    return 1 + below(stream, to_ticks(params.think_interval, TICK_RATE))


@kernel
def _think(view: View, rules: Rules, params: Params, reasons: Reasons, stream: Stream) -> tuple[Command, int]:
    threats = 0
    for place in range(BALLS):
        threats |= int(is_threat(view.balls.items[params.ball_order[place]], view.seat)) << place
    return decide(view, rules, params, threats, reasons, stream), to_ticks(params.think_interval, TICK_RATE)


def explain(view: View, rules: Rules, params: Settings, reasons: Reasons, wait: float) -> Iterator[Sprite]:
    if reasons.made:
        target = reasons.x, reasons.y
        return attention_of(view, rules, RULES[reasons.rule], reasons.ball, reasons.overlooked, target)
    return attention_of(view, rules, "", NOBODY, NOBODY, (view.me.x, view.me.y))


WWPD = SteppedBrain(
    name="wwpd",
    label="WWPD",
    help="What would a player do? It dodges, throws, fetches or backs off, and remembers nothing.",
    params=Params,
    memory=Reasons,
    begin=_begin,
    think=_think,
    explain=explain,
)
