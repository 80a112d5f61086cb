"""The AIs of Bump!: the one that shipped, and the ones that its author weighed and dropped."""

from collections.abc import Iterator

from workbench.games.bump.odds import Odds, chasing, favouring, main_direction, pick, pick_chasing
from workbench.games.bump.physics import DIRECTIONS, NO_PRESS, View
from workbench.games.bump.rules import TICK_RATE, Rules
from workbench.games.bump.scene import intentions
from workbench.model import (
    FOREVER,
    Choice,
    Number,
    Record,
    Settings,
    Sprite,
    SteppedBrain,
    Stream,
    kernel,
    to_ticks,
    two_words,
    uniform,
)

TICK = 1 / TICK_RATE


class Timer(Settings):
    min_t = Number(
        0.1, 0, 60, usual=(0, 1), unit="s", label="minT",
        help="The shortest wait between presses. It keeps the AI from being inhumanly fast.",
    )  # fmt: skip
    max_t = Number(
        0.3, 0, 60, usual=(0, 1), unit="s", label="maxT", at_least="min_t",
        help="The longest wait between presses. Lower it to let the AI correct its rushes in time.",
    )  # fmt: skip

    # These are in ticks, with 48 and 16 bits after the point. Nothing can go on until the next wait is
    # known, and whole numbers give it sooner.
    soonest: int
    leeway: int

    def prepare(self) -> None:
        self.soonest = int((self.min_t * TICK_RATE + 0.5) * 2**48)
        self.leeway = int((self.max_t - self.min_t) * TICK_RATE * 2**16)


class Chase(Settings):
    random_reduction = Number(
        0.3, 0, 1, label="R",
        help="Random reduction: the share of presses that go in a random direction, not at the opponent.",
    )  # fmt: skip


@kernel
def time_to_move(timer: Timer, memory: Record, stream: Stream) -> int:
    return _wait(timer, two_words(stream)[0])


@kernel
def _wait(timer: Timer, word: int) -> int:
    """A random word picks a wait from minT to maxT. It is the nearest tick, and at least one."""
    return max(1, (timer.soonest + timer.leeway * word) >> 48)


def chase_odds(view: View, params: Chase) -> Odds:
    return chasing(view.foe.x - view.me.x, view.foe.y - view.me.y, params.random_reduction)


@kernel
def _aim(view: View, params: Chase, word: int) -> int:
    return pick_chasing(view.foe.x - view.me.x, view.foe.y - view.me.y, params.random_reduction, word)


class Chaser(Chase, Timer):
    pass


@kernel
def _chase(view: View, rules: Rules, params: Chaser, memory: Record, stream: Stream) -> tuple[int, int]:
    for_wait, for_aim = two_words(stream)
    return _aim(view, params, for_aim), _wait(params, for_wait)


def _explain_chase(view: View, rules: Rules, params: Chaser, memory: Record, wait: float) -> Iterator[Sprite]:
    yield intentions(view.me, rules, chase_odds(view, params), wait, max(params.max_t, TICK))


CHASER = SteppedBrain(
    name="chaser",
    label="Chaser",
    help="The AI that shipped. After a random wait it presses towards the opponent, likelier along the "
    "axis on which the opponent is further away.",
    params=Chaser,
    begin=time_to_move,
    think=_chase,
    explain=_explain_chase,
)


class Wanderer(Timer):
    focus = Number(0.7, 0, 1, help="The chance of pressing in the main direction to the opponent.")


@kernel
def _wander_odds(view: View, params: Wanderer) -> Odds:
    return favouring(main_direction(view.foe.x - view.me.x, view.foe.y - view.me.y), params.focus)


@kernel
def _wander(view: View, rules: Rules, params: Wanderer, memory: Record, stream: Stream) -> tuple[int, int]:
    return pick(_wander_odds(view, params), stream), time_to_move(params, memory, stream)


def _explain_wander(
    view: View, rules: Rules, params: Wanderer, memory: Record, wait: float
) -> Iterator[Sprite]:
    yield intentions(view.me, rules, _wander_odds(view, params), wait, max(params.max_t, TICK))


WANDERER = SteppedBrain(
    name="wanderer",
    label="Wanderer",
    help="After a random wait it probably presses in the main direction to the opponent, else in another.",
    params=Wanderer,
    begin=time_to_move,
    think=_wander,
    explain=_explain_wander,
)


class PerTick(Chase):
    stay = Number(
        0.92, 0, 1, usual=(0.5, 1), step=0.005, help="The chance, in each tick, of pressing nothing."
    )


@kernel
def _gamble(view: View, rules: Rules, params: PerTick, memory: Record, stream: Stream) -> tuple[int, int]:
    return NO_PRESS if uniform(stream) < params.stay else _aim(view, params, two_words(stream)[0]), 1


def _explain_gamble(
    view: View, rules: Rules, params: PerTick, memory: Record, wait: float
) -> Iterator[Sprite]:
    yield intentions(view.me, rules, chase_odds(view, params), wait, TICK)


PER_TICK = SteppedBrain(
    name="per_tick",
    label="Per tick",
    help="Chooses among four directions and staying in every tick, so it has both bursts and lulls.",
    params=PerTick,
    think=_gamble,
    explain=_explain_gamble,
)


class Masher(Settings):
    direction = Choice("up", DIRECTIONS, help="The only direction that it presses.")
    interval = Number(0.1, 0, 60, usual=(0, 1), unit="s", help="The time between presses.")


@kernel
def _mash_interval(params: Masher, memory: Record, stream: Stream) -> int:
    return to_ticks(params.interval, TICK_RATE)


@kernel
def _mash(view: View, rules: Rules, params: Masher, memory: Record, stream: Stream) -> tuple[int, int]:
    return params.direction, _mash_interval(params, memory, stream)


def _explain_mash(view: View, rules: Rules, params: Masher, memory: Record, wait: float) -> Iterator[Sprite]:
    yield intentions(view.me, rules, favouring(params.direction, 1.0), wait, max(params.interval, TICK))


MASHER = SteppedBrain(
    name="masher",
    label="Masher",
    help="Presses one direction, over and over.",
    params=Masher,
    begin=_mash_interval,
    think=_mash,
    explain=_explain_mash,
)


@kernel
def _rest(view: View, rules: Rules, params: Settings, memory: Record, stream: Stream) -> tuple[int, int]:
    return NO_PRESS, FOREVER


IDLE = SteppedBrain(name="idle", label="Idle", help="Never presses.", think=_rest)
