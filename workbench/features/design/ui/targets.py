"""A design's targets as they are written: one that is shared stands for a goal against each opponent."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from workbench.features.design.scorecards import GoalScore, Scorecard, Verdict
from workbench.features.design.wording import rarity_text
from workbench.model.designs import Band, Design, Goal
from workbench.model.gauges import Gauge
from workbench.stats.wording import band_text, interval_text, matches_text, value_text

_WORST_FIRST = Verdict.MISSED, Verdict.UNDECIDED, Verdict.MET


class WrittenTarget(NamedTuple):
    opponent: int | None  # None is each of them
    gauge: Gauge
    band: Band

    def title(self, design: Design) -> str:
        if self.opponent is None or len(design.opponents) == 1:
            return self.gauge.label
        return f"{self.gauge.label} v {design.opponents[self.opponent].preset.name}"

    def lines(self, card: Scorecard) -> list[GoalScore]:
        """The worst comes first."""
        found = [
            line
            for line in card.lines
            if line.goal.gauge == self.gauge and self.opponent in (None, line.goal.opponent)
        ]
        if self.opponent is None:  # the card judges it together with an opponent's own on that gauge
            found = [_judged(line, self.band) for line in found]
        return sorted(found, key=lambda line: (_WORST_FIRST.index(line.verdict), self._margin(line)))

    def about(self, card: Scorecard) -> list[str]:
        """The paragraphs of its tooltip."""
        metric, opponents = self.gauge.metric, card.design.opponents
        lines, found = [line for line in self.lines(card) if line.matches], []
        for line in lines:
            opponent = opponents[line.goal.opponent].preset.name
            why = card.why_undecided(line)
            bounds = "" if line.bounds.low is None else f" ({interval_text(metric, line.bounds)})"
            found.append(
                f"Against {opponent}: {line.verdict}{why and f', as {why}'}. "
                f"{value_text(metric, line.bounds)}{bounds} in {matches_text(line.matches)}."
            )
        heading = f"{self.gauge.label}: {band_text(metric, self.band)}"
        return [heading, metric.help, *found, rarity_text(card, lines)]

    def _margin(self, line: GoalScore) -> float:
        value = line.bounds.value
        return -inf if value is None else min(value - self.band.low, self.band.high - value)


def written_targets(design: Design) -> list[WrittenTarget]:
    """The opponents' own come first, as they tend to be the ones that matter most."""
    own = [
        WrittenTarget(number, gauge, band)
        for number, opponent in enumerate(design.opponents)
        for gauge, band in opponent.targets.items()
    ]
    return own + [WrittenTarget(None, gauge, band) for gauge, band in design.targets.items()]


def goal_title(design: Design, goal: Goal) -> str:
    return WrittenTarget(goal.opponent, goal.gauge, goal.band).title(design)


def tally_text(verdicts: Sequence[Verdict]) -> str:
    """Such as "2 missed, 5 met"."""
    if set(verdicts) == {Verdict.MET}:
        return "All met"
    counts = [f"{verdicts.count(each)} {each}" for each in _WORST_FIRST if each in verdicts]
    return ", ".join(counts[:2])  # there is no room for three, and the rest are met


def _judged(line: GoalScore, band: Band) -> GoalScore:
    return line if line.goal.band == band else line._replace(verdict=Verdict.of(line.bounds, band))
