"""A difficulty curve is one metric's targets in the scenarios that set one rule, such as the wave."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from math import ceil, floor, inf
from typing import Any, NamedTuple

from workbench.features.design.ui.edits import free_scenario_name
from workbench.model.designs import Band, Design, Scenario
from workbench.model.game import Game
from workbench.model.gauges import Gauge
from workbench.model.parameters import Ranged
from workbench.stats.round_numbers import round_up

_MOST_STOPS = 16


class WantedCurve(NamedTuple):
    gauge: Gauge
    rule: str

    def scenarios(self, design: Design) -> dict[float, int]:
        """Returns the position of a scenario for each value of the rule, from the least up."""
        found: dict[float, int] = {}
        # Of several with the same value, the first with a target on the curve counts.
        for number, each in sorted(
            enumerate(design.scenarios), key=lambda at: self.gauge not in at[1].targets
        ):
            if self.rule in each.rules:
                found.setdefault(each.rules[self.rule], number)
        return dict(sorted(found.items()))

    def bands(self, design: Design) -> dict[float, Band]:
        targets = {at: design.scenarios[number].targets for at, number in self.scenarios(design).items()}
        return {at: each[self.gauge] for at, each in targets.items() if self.gauge in each}

    def drawn(self, design: Design, bands: Mapping[float, Band]) -> tuple[Scenario, ...]:
        """Returns the scenarios with these bands. One is made for each value that has none."""
        scenarios = list(design.scenarios)
        known = self.scenarios(design)
        for at in bands.keys() & known.keys():
            old = scenarios[known[at]]
            scenarios[known[at]] = replace(old, targets={**old.targets, self.gauge: bands[at]})
        for at in sorted(bands.keys() - known.keys()):
            shown = design.game.rules.parameters()[self.rule].show(at)
            name = free_scenario_name(f"{self.rule}_{shown}".replace("_-", "_minus_"), scenarios)
            later = (number for number, each in enumerate(scenarios) if each.rules.get(self.rule, at) > at)
            new = Scenario(name, {self.rule: at}, {self.gauge: bands[at]})
            scenarios.insert(next(later, len(scenarios)), new)
        return tuple(scenarios)

    def erased(self, design: Design, at: float) -> tuple[Scenario, ...]:
        """A scenario that was there only for the curve goes with its band."""
        scenarios = list(design.scenarios)
        number = self.scenarios(design)[at]
        old = scenarios.pop(number)
        others = {gauge: band for gauge, band in old.targets.items() if gauge != self.gauge}
        if others or len(old.rules) > 1:
            scenarios.insert(number, replace(old, targets=others))
        return tuple(scenarios)


def counting_rules(game: Game) -> dict[str, Ranged[Any]]:
    return {name: item for name, item in game.rules.parameters().items() if isinstance(item, Ranged)}


def evident_curve(design: Design) -> WantedCurve | None:
    """Returns the curve with the most points, if one has two."""
    rules = counting_rules(design.game)
    points = dict.fromkeys(
        (WantedCurve(gauge, rule), value)
        for each in design.scenarios
        for gauge in each.targets
        for rule, value in each.rules.items()
        if rule in rules
    )
    counts = Counter(curve for curve, _ in points)
    return next((curve for curve, count in counts.most_common(1) if count > 1), None)


def in_order(design: Design) -> list[int]:
    """Lists the scenarios' positions along the curve, if there is one. A file has the newest last."""
    curve = evident_curve(design)
    values = [each.rules.get(curve.rule, inf) if curve else 0 for each in design.scenarios]
    return sorted(range(len(values)), key=values.__getitem__)


def stops(rule: Ranged[Any], first: float, last: float) -> list[float]:
    """Returns round values of the rule to draw at. Both ends are among them."""
    step = rule.step * round_up(max(1, (last - first) / rule.step / (_MOST_STOPS - 1)))
    inner = range(ceil(first / step + 0.5), floor(last / step - 0.5) + 1)
    values = (rule.convert(each) for each in (first, *(round(number * step, 9) for number in inner), last))
    return sorted({each for each in values if each is not None})
