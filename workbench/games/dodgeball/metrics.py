"""What is counted in DodgeBall, and the metrics made from it."""

from workbench.games.dodgeball.physics import CAUSES, DISTRACTED_HIT, HIT, Counters, State
from workbench.games.dodgeball.rules import Rules
from workbench.model import Metric, kernel


class Tally(Counters):
    hits: int  # These are hits on the opponent.
    distracted_hits: int  # These are hits on this player.
    other_hits: int
    threats_survived: int
    ticks: int


@kernel
def count(state: State, rules: Rules, seat: int, tally: Tally) -> None:
    fate, counters = state.fates[seat], state.players[seat].counters
    tally.throws += counters.throws
    tally.threats += counters.threats
    tally.conflicts += counters.conflicts
    tally.offence_first += counters.offence_first
    tally.back_wall_ticks += counters.back_wall_ticks
    tally.hits += state.fates[1 - seat].dead
    tally.distracted_hits += fate.dead & (fate.cause == DISTRACTED_HIT)
    tally.other_hits += fate.dead & (fate.cause != DISTRACTED_HIT)
    tally.threats_survived += counters.threats - fate.dead
    tally.ticks += state.tick


METRICS = (
    Metric(
        "offence_first_rate", "Offence first", count="offence_first", per="conflicts", share=True,
        help="Of its decisions with both a threat and a ball on its side, those that went for the ball.",
    ),
    Metric(
        "distracted_hit_rate", "Hit while distracted", count="distracted_hits", per="stocks", share=True,
        help="Share of stocks in which this player was hit while going for a ball in spite of a threat.",
        cause=CAUSES[DISTRACTED_HIT],
    ),
    Metric(
        "other_hit_rate", "Hit otherwise", count="other_hits", per="stocks", share=True,
        help="Share of stocks in which this player was hit while doing anything else.", cause=CAUSES[HIT],
    ),
    Metric(
        "accuracy", "Accuracy", count="hits", per="throws", share=True,
        help="Share of this player's throws that hit.",
    ),
    Metric(
        "dodge_rate", "Throws survived", count="threats_survived", per="threats", share=True,
        help="Of the dangerous throws that reached this player's half, those that did not hit it.",
    ),
    Metric(
        "back_wall_share", "At the back wall", count="back_wall_ticks", per="ticks", share=True,
        help="Share of this player's time spent within a metre of its back wall.",
    ),
)  # fmt: skip
