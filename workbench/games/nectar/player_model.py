"""A simulated person. Its limits are plausible guesses, not measurements of people."""

from collections.abc import Iterator

from workbench.games.nectar.board import NO_TILE, TILES, Placement, View, free_tiles
from workbench.games.nectar.overlay import intention
from workbench.games.nectar.plays import DEFENSIVE, NO_PLAY, OFFENSIVE, PLAY_KINDS, SINGLE, random_play
from workbench.games.nectar.rules import OWN_COLUMNS, ROWS, TICK_RATE, Rules
from workbench.games.nectar.strategist import Intention
from workbench.games.nectar.tactics import Allegiance, candidate_tiles, choose_tile, ticks_to_afford
from workbench.model import (
    Number,
    Sprite,
    SteppedBrain,
    Stream,
    below,
    kernel,
    large_kernel,
    roughly,
    to_ticks,
    uniform,
)


class Limits(Allegiance):
    start_delay = Number(3, 0, 600, usual=(0, 20), step=0.5, unit="s", help="How long it takes to get going.")
    reaction = Number(
        1, 0, 60, usual=(0.2, 6), step=0.1, unit="s", help="From picking a tile to clicking on it."
    )
    pause = Number(1, 0, 60, usual=(0, 12), step=0.1, unit="s", help="From one play to thinking of the next.")
    vigilance = Number(0.4, 0, 1, help="The chance that it answers a row where walkers come unopposed.")
    improvisation = Number(0.35, 0, 1, help="The chance that it plays any bug anywhere, for want of a plan.")
    slip_rate = Number(0.08, 0, 1, usual=(0, 0.6), help="The chance of clicking one row off.")


class Plan(Intention):
    tile: int


@kernel
def _delay(seconds: float, stream: Stream) -> int:
    return to_ticks(roughly(stream, seconds), TICK_RATE)


@kernel
def _begin(limits: Limits, plan: Plan, stream: Stream) -> int:
    plan.play, plan.tile = NO_PLAY, NO_TILE
    return _delay(limits.start_delay, stream)


@large_kernel
def _think(view: View, rules: Rules, limits: Limits, plan: Plan, stream: Stream) -> tuple[Placement, int]:
    """It wakes once to pick a tile and once more to click, so the board moves on while it reacts."""
    nothing = Placement(NO_PLAY, NO_TILE)
    threat = _worst_threat(view, rules)
    if plan.play == NO_PLAY:
        kind = DEFENSIVE if threat >= 0 and uniform(stream) < limits.vigilance else OFFENSIVE
        plan.play = random_play(
            limits.family, SINGLE if uniform(stream) < limits.improvisation else kind, stream
        )
    if view.mine.resources < rules.play_costs[plan.play]:
        return nothing, ticks_to_afford(rules.play_costs[plan.play], view.mine)
    if plan.tile == NO_TILE:
        plan.tile = choose_tile(view, PLAY_KINDS[plan.play], stream)
        if PLAY_KINDS[plan.play] == DEFENSIVE and threat >= 0:
            plan.tile = threat * OWN_COLUMNS + below(stream, 2)
        return nothing, _delay(limits.reaction, stream)
    tile, plan.tile = plan.tile, NO_TILE
    if uniform(stream) < limits.slip_rate:
        tile += OWN_COLUMNS * (2 * below(stream, 2) - 1)
    if not (0 <= tile < TILES and free_tiles(view.mine, view.theirs) >> tile & 1):
        return nothing, 1  # The click missed, so it looks again.
    play, plan.play = plan.play, NO_PLAY
    return Placement(play, tile), _delay(limits.pause, stream)


@kernel
def _worst_threat(view: View, rules: Rules) -> int:
    """The row where the most health is about to be lost unopposed, or -1."""
    worst, most = -1, 0
    for row in range(ROWS):
        lane, bite = view.theirs.lanes[row], 0
        for number in range(lane.count):
            bite += rules.stats[lane.bugs[number].species].bite
        if bite > most and view.mine.lanes[row].count == 0:
            worst = row
            most = bite
    return worst


def _explain(view: View, rules: Rules, limits: Limits, plan: Plan, wait: float) -> Iterator[Sprite]:
    if plan.play != NO_PLAY:
        yield intention(view, rules, plan.play, candidate_tiles(view, plan.play), plan.tile)


PLAYER_MODEL = SteppedBrain(
    name="player_model",
    label="Player model",
    help="A simulated person, not measured from people: it starts slowly, overlooks threats and misclicks.",
    params=Limits,
    memory=Plan,
    begin=_begin,
    think=_think,
    explain=_explain,
)
