"""The constants of Nectar of the Gods, with a rule for each number of each bug."""

from collections.abc import Iterator
from typing import Annotated, Any

from workbench.games.nectar.bugs import ABILITIES, FAMILIES, HOP, NAMES, PUSH, SLOW, SPECIES, TOUCH, Species
from workbench.games.nectar.plays import PLAYS
from workbench.model import Array, MatchRules, Number, Record, Whole

TICK_RATE = 10
ROWS, COLUMNS, OWN_COLUMNS = 8, 8, 4
FASTEST = TOUCH / 2 * TICK_RATE  # At more tiles a second, two bugs could pass without touching.


class Stats(Record):
    cost: float
    health: float
    damage: float
    speed: float
    bite: int
    reach: float
    ability: int
    power: float


def _rules_of(bug: Species) -> Iterator[tuple[str, Number | Whole]]:
    """Declares only the numbers that do something for this bug."""
    ability, power_label, power_unit = ABILITIES[bug.ability]

    def declared(label: str, help: str, unit: str = "") -> dict[str, Any]:
        group = f"{FAMILIES[bug.family].replace('_', ' ').title()}: {bug.title}"
        return {
            "label": label.capitalize(),
            "help": f"{help} {ability}".strip(),
            "unit": unit,
            "group": group,
        }

    yield "cost", Number(bug.cost, 0.1, 1000, usual=(0.5, 15), step=0.1, **declared("cost", "In resources."))
    hardiness = declared("health", "The damage that kills it.")
    yield "health", Number(bug.health, 0.1, 1000, usual=(0.5, 40), step=0.5, **hardiness)
    if bug.damage:
        strength = declared("damage", "What it does to the nearest enemy in reach.", "/s")
        yield "damage", Number(bug.damage, 0, 1000, usual=(0, 10), step=0.1, **strength)
    if bug.speed:
        pace = declared("speed", "In tiles a second.", "/s")
        yield "speed", Number(bug.speed, 0.01, FASTEST, usual=(0.1, 2), step=0.05, **pace)
        yield (
            "bite",
            Whole(bug.bite, 0, 1000, usual=(0, 8), **declared("bite", "Health taken at the far edge.")),
        )
    if bug.reach > TOUCH:
        yield "reach", Number(bug.reach, TOUCH, COLUMNS, step=0.1, **declared("reach", "In tiles."))
    if bug.power:
        power = declared(power_label, "", power_unit)
        if bug.ability == HOP:
            yield "power", Whole(int(bug.power), 0, 100, usual=(0, 5), **power)
        elif bug.ability == SLOW:
            yield "power", Number(bug.power, 0, 1, **power)
        else:
            yield (
                "power",
                Number(
                    bug.power, 0, FASTEST if bug.ability == PUSH else 100, usual=(0, 4 * bug.power), **power
                ),
            )


class Rules(MatchRules):
    start_health = Whole(20, 1, 1000, usual=(1, 60), help="Each player's. Whoever has none left loses.")
    start_resources = Number(4, 0, 1000, usual=(0, 30), step=0.5, help="What each player begins with.")
    income = Number(1, 0.01, 20, usual=(0.2, 3), step=0.05, unit="/s", help="The resources that each gains.")
    entry_interval = Number(
        0.8, 0, 60, usual=(0, 4), step=0.1, unit="s", help="Between the bugs of one strategy."
    )
    blast_radius = Number(1.5, TOUCH, COLUMNS, step=0.1, help="How many tiles an explosion reaches.")
    stock_limit = Number(
        300, 1, 3600, usual=(30, 600), step=10, unit="s", label="Time limit", help="Then the match is a draw."
    )

    stats: Annotated[Array[Stats], NAMES]
    play_costs: Annotated[Array[float], len(PLAYS)]

    def prepare(self) -> None:
        record: Any = self
        given = dict(zip(record.dtype.names, record.item(), strict=True))
        stats = [
            tuple(given.get(f"{bug.name}_{field}", getattr(bug, field)) for field in Stats.fields())
            for bug in SPECIES
        ]
        record["stats"] = stats
        record["play_costs"] = [sum(given[f"{name}_cost"] for name in play.bugs) for play in PLAYS]


Rules.declare({f"{bug.name}_{name}": rule for bug in SPECIES for name, rule in _rules_of(bug)})
