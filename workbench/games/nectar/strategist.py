"""The article's AI, which saves up for one strategy at a time, and the random one that came before it."""

from collections.abc import Iterator

from workbench.games.nectar.board import NO_TILE, Placement, View
from workbench.games.nectar.overlay import intention
from workbench.games.nectar.plays import DEFENSIVE, KINDS, NO_PLAY, OFFENSIVE, PLAY_KINDS, SINGLE, random_play
from workbench.games.nectar.rules import Rules
from workbench.games.nectar.tactics import Allegiance, candidate_tiles, choose_tile, ticks_to_afford
from workbench.model import Mix, Record, Sprite, SteppedBrain, Stream, Whole, kernel, large_kernel, uniform


class Params(Allegiance):
    healthy_mix = Mix(
        (5, 4, 1), KINDS, step=0.1, label="While healthy",
        help="How often it picks each kind of play while it is healthy. Random bugs are what weakens it.",
    )  # fmt: skip
    wounded_mix = Mix(
        (4, 2, 4),
        KINDS,
        step=0.1,
        label="While wounded",
        help="How often it picks each kind of play once it is wounded.",
    )
    health_threshold = Whole(10, 0, 1001, usual=(0, 21), help="It is healthy with this much health or more.")


class Intention(Record):
    play: int


@kernel
def begin(params: Allegiance, intention: Intention, stream: Stream) -> int:
    intention.play = NO_PLAY
    return 1


@large_kernel
def _pursue(view: View, rules: Rules, intention: Intention, stream: Stream) -> tuple[Placement, int]:
    """Make the intended play as soon as it is paid for and has a tile."""
    play = intention.play
    if view.mine.resources < rules.play_costs[play]:
        return Placement(NO_PLAY, NO_TILE), ticks_to_afford(rules.play_costs[play], view.mine)
    tile = choose_tile(view, PLAY_KINDS[play], stream)
    if tile == NO_TILE:
        return Placement(NO_PLAY, NO_TILE), 1
    intention.play = NO_PLAY
    return Placement(play, tile), 1


@kernel
def _strategise(
    view: View, rules: Rules, params: Params, intention: Intention, stream: Stream
) -> tuple[Placement, int]:
    if intention.play == NO_PLAY:
        mix = params.healthy_mix if view.mine.health >= params.health_threshold else params.wounded_mix
        roll = uniform(stream)
        kind = SINGLE if roll < mix[SINGLE] else OFFENSIVE if roll < 1 - mix[DEFENSIVE] else DEFENSIVE
        intention.play = random_play(params.family, kind, stream)
    return _pursue(view, rules, intention, stream)


@kernel
def _improvise(
    view: View, rules: Rules, params: Allegiance, intention: Intention, stream: Stream
) -> tuple[Placement, int]:
    if intention.play == NO_PLAY:
        intention.play = random_play(params.family, SINGLE, stream)
    return _pursue(view, rules, intention, stream)


def _explain(
    view: View, rules: Rules, params: Allegiance, intended: Intention, wait: float
) -> Iterator[Sprite]:
    if intended.play != NO_PLAY:
        yield intention(view, rules, intended.play, candidate_tiles(view, intended.play))


STRATEGIST = SteppedBrain(
    name="strategist",
    label="Strategist",
    help="Draws a random bug, an attack or a defence, saves up, and places it where that kind belongs.",
    params=Params,
    memory=Intention,
    begin=begin,
    think=_strategise,
    explain=_explain,
)

RANDOM = SteppedBrain(
    name="random",
    label="Random",
    help="The prototype's opponent: a random bug on a random tile, as soon as it can pay.",
    params=Allegiance,
    memory=Intention,
    begin=begin,
    think=_improvise,
    explain=_explain,
)
