"""What is counted in Nectar, and the metrics made from it."""

from typing import Annotated

from workbench.games.nectar.board import NO_FAMILY, State
from workbench.games.nectar.bugs import FAMILIES, NAMES, SPECIES
from workbench.games.nectar.plays import KINDS
from workbench.games.nectar.rules import Rules
from workbench.model import Array, Metric, Record, large_kernel


class Tally(Record):
    plays: Annotated[Array[int], KINDS]
    all_plays: int
    walkers_faced: int
    walkers_stopped: int
    resource_ticks: float
    ticks: int
    health_margin: int
    worst_deficit: int
    shutouts: int  # wins without losing any health
    played_as: Annotated[Array[int], FAMILIES]
    damage: Annotated[Array[int], NAMES]


@large_kernel
def count(state: State, rules: Rules, seat: int, tally: Tally) -> None:
    ours, theirs, camp = state.counters[seat], state.counters[1 - seat], state.camps[seat]
    for kind in range(len(KINDS)):
        tally.plays[kind] += ours.plays[kind]
        tally.all_plays += ours.plays[kind]
    for species in range(len(NAMES)):
        tally.damage[species] += ours.damage[species]
    tally.walkers_faced += theirs.walkers_lost + theirs.walkers_through
    tally.walkers_stopped += theirs.walkers_lost
    tally.resource_ticks += ours.resource_ticks
    tally.ticks += state.tick
    tally.health_margin += camp.health - state.camps[1 - seat].health
    tally.worst_deficit = ours.worst_deficit
    tally.shutouts += state.fates[1 - seat].dead and camp.health == rules.start_health
    if camp.family != NO_FAMILY:
        tally.played_as[camp.family] += 1


_KIND_LABELS = "Random or single bugs", "Offensive strategies", "Defensive strategies"

SHARES = tuple(
    Metric(
        f"{kind}_share", label, count=f"plays_{kind}", per="all_plays", share=True,
        help=f"Share of this player's plays that were {label.lower()}.",
    )
    for kind, label in zip(KINDS, _KIND_LABELS, strict=True)
)  # fmt: skip

DAMAGE = tuple(
    Metric(
        f"{bug.name}_damage_dealt", f"{bug.title} damage", brief=bug.title,
        count=f"damage_{bug.name}", per=f"played_as_{FAMILIES[bug.family]}",
        help="The health that bugs of this kind took from the opponent, in a match.",
    )
    for bug in SPECIES
    if bug.speed
)  # fmt: skip

METRICS = (
    *SHARES,
    Metric(
        "block_rate", "Walkers stopped", count="walkers_stopped", per="walkers_faced", share=True,
        help="Of the enemy's walkers that died or got through, those that died.",
    ),
    Metric(
        "unspent_resources", "Unspent resources", count="resource_ticks", per="ticks",
        help="The resources that this player held, averaged over time.",
    ),
    Metric(
        "health_margin", "Health margin", count="health_margin", per="matches",
        help="This player's health at the end, minus the opponent's.",
    ),
    *DAMAGE,
)  # fmt: skip
