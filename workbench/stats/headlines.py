"""Which figures lead a result: the game's own choice, or the targets of a design."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from workbench.model.designs import Band, Design, Objective
from workbench.model.game import Game
from workbench.model.gauges import MEDIAN, OPPONENT, Gauge, gauges
from workbench.model.jobs import Matchup
from workbench.model.knobs import RULES
from workbench.model.metrics import WIN_RATE

LENGTH = "match_seconds"


def win_gauge(game: Game) -> Gauge:
    """It is the player's win rate where there is a player, and else A's."""
    return gauges(game)[f"{OPPONENT}.{WIN_RATE.name}" if game.player_side else WIN_RATE.name]


def headline(game: Game) -> list[Gauge]:
    """They are as A sees them. Some may turn out to mean nothing, once the game has reported its matches."""
    known = gauges(game)
    found = [win_gauge(game) if name == WIN_RATE.name else known[name] for name in game.headline]
    if game.seats > 2:
        found.insert(1, known["placing"])
    if game.seats == 1:
        found.insert(1, known["score"])
    if game.player_side is not None:  # A time limit distorts the mean length, and not the median.
        found = [
            *(each for each in found if each != known[LENGTH]),
            replace(known[LENGTH], percentile=MEDIAN),
        ]
    return list(dict.fromkeys(found))


def spreads(game: Game) -> dict[Gauge, list[Gauge]]:
    """Returns p10, the median and p90 of each amount whose spread is shown."""
    # Placings are shown apart, and a match has one length for both sides.
    repeated = {"placing", LENGTH if game.player_side else f"{OPPONENT}.{LENGTH}"}
    return {
        gauge: [replace(gauge, percentile=percent) for percent in (10, MEDIAN, 90)]
        for name, gauge in gauges(game).items()
        if not (game.can.be_stepped or gauge.metric.share or name in repeated)
        and not (game.symmetric and gauge.of_opponent)
    }


@dataclass(frozen=True)
class Aims:
    """What a design wants of one matchup. The gauges are as A sees them."""

    bands: Mapping[Gauge, Band]
    objective: Objective | None
    scenario: str  # It is empty for the design's own targets.
    opponent: str  # It is empty unless the matchup has one of the design's opponents.
    other_rules: bool  # The design states them for other rules than the matchup's.

    @classmethod
    def of(cls, design: Design, matchup: Matchup) -> "Aims":
        """They are those of the scenario that has the matchup's rules, or else the design's own."""

        def turned(gauge: Gauge) -> Gauge:
            return replace(gauge, of_opponent=gauge.of_opponent != bool(design.side), prefix="")

        fitting = (
            each
            for each in design.scenarios
            if each.targets and {**matchup.rules, **each.rules} == matchup.rules
        )
        scenario = max(fitting, key=lambda each: len(each.rules), default=None)
        foe = matchup.players[design.side - 1]
        opponent = next((each for each in design.opponents if each.preset.behaviour == foe), None)
        number = design.conditions.index((opponent or design.conditions[0].opponent, scenario))
        own = {goal.gauge: goal.band for goal in design.goals if goal.condition == number}
        bands = own if opponent else (scenario or design).targets
        return cls(
            {turned(gauge): band for gauge, band in bands.items()},
            design.objective and design.objective._replace(gauge=turned(design.objective.gauge)),
            scenario.name if scenario else "",
            opponent.preset.name if opponent else "",
            any(
                value != matchup.rules[name] and f"{RULES}.{name}" not in design.varied
                for name, value in design.matchup(number).rules.items()
            ),
        )
