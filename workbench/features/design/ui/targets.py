"""How a design's targets are shown: as they are written, with a verdict's shape and a picture of the band."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import copysign, exp, inf
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.features.design.scorecards import GoalScore, Scorecard
from workbench.features.design.ui.curves import in_order
from workbench.features.design.wording import LIKELY_MISSED, rarity_text, verdict_text
from workbench.gui.theme import colours, faded, icon
from workbench.model.designs import Band, Design, Goal, Objective, Targets
from workbench.model.gauges import Gauge
from workbench.stats.readings import Reading
from workbench.stats.sequential import Verdict
from workbench.stats.wording import band_text, interval_text, matches_text, value_text

VEILED = 0.5  # Figures that are about to be replaced have this opacity.

_SHAPES = {Verdict.MET: "done", Verdict.MISSED: "close", Verdict.UNDECIDED: "question"}
_HALF_BAND = 0.22  # Half of the band takes this share of the picture's width.
_WORST_FIRST = Verdict.MISSED, LIKELY_MISSED, Verdict.UNDECIDED, Verdict.MET


class TargetPlace(NamedTuple):
    """A target is written for one opponent, for one scenario, or with neither for the design as a whole."""

    opponent: int | None = None
    scenario: int | None = None

    def targets(self, design: Design) -> Targets:
        """There are none if the design has no such place."""
        if self.scenario is not None:
            return design.scenarios[self.scenario].targets if self.scenario < len(design.scenarios) else {}
        if self.opponent is not None:
            return design.opponents[self.opponent].targets if self.opponent < len(design.opponents) else {}
        return design.targets

    def conditions(self, design: Design) -> range:
        if self.opponent is not None:
            return range(self.opponent, self.opponent + 1)
        count = len(design.opponents) or 1
        first = 0 if self.scenario is None else count * (self.scenario + 1)
        return range(first, first + count)


class WrittenTarget(NamedTuple):
    """Unless it is one opponent's own, a target stands for a goal against each."""

    place: TargetPlace
    gauge: Gauge
    band: Band

    def title(self, design: Design) -> str:
        goal = Goal(self.place.conditions(design)[0], self.gauge, self.band)
        return goal_title(design, goal, shared=self.place.opponent is None)

    def lines(self, card: Scorecard) -> list[GoalScore]:
        """The worst comes first."""
        conditions = self.place.conditions(card.design)
        found = [
            line for line in card.lines if line.goal.gauge == self.gauge and line.goal.condition in conditions
        ]
        if self.place.opponent is None:  # The card judges it together with an opponent's own on that gauge.
            found = [
                line._replace(
                    goal=replace(line.goal, band=self.band), verdict=Verdict.of(line.bounds, self.band)
                )
                for line in found
            ]
        return sorted(
            found, key=lambda line: (_WORST_FIRST.index(verdict_text(card, line)), self._margin(line))
        )

    def about(self, card: Scorecard) -> list[str]:
        """Returns the paragraphs of its tooltip."""
        metric = self.gauge.metric
        lines = [line for line in self.lines(card) if line.matches]
        found = []
        for line in lines:
            opponent = card.design.conditions[line.goal.condition].opponent
            verdict = (
                f"Against {opponent.preset.name}: {line.verdict}" if opponent else line.verdict.capitalize()
            )
            why = card.why_undecided(line)
            hint = " It is likely missed." if card.is_likely_missed(line) else ""
            bounds = "" if line.bounds.low is None else f" ({interval_text(metric, line.bounds)})"
            found.append(
                f"{verdict}{why and f', as {why}'}. "
                f"{value_text(metric, line.bounds)}{bounds} in {matches_text(line.matches)}.{hint}"
            )
        title = self.gauge.label if self.place.scenario is None else self.title(card.design)
        heading = f"{title}: {band_text(metric, self.band)}"
        return [heading, metric.help, *found, rarity_text(card, lines)]

    def _margin(self, line: GoalScore) -> float:
        value = line.bounds.value
        return -inf if value is None else min(value - self.band.low, self.band.high - value)


def written_targets(design: Design) -> list[WrittenTarget]:
    """The opponents' own come first, as they tend to be the ones that matter most."""
    places = [*map(TargetPlace, range(len(design.opponents))), TargetPlace()]
    places += (TargetPlace(scenario=number) for number in in_order(design))
    return [WrittenTarget(place, *target) for place in places for target in place.targets(design).items()]


def goal_title(design: Design, goal: Goal, shared: bool = False) -> str:
    """It names only what tells the goal from others. One that is `shared` names no opponent."""
    opponent, scenario = design.conditions[goal.condition]
    against = f" v {opponent.preset.name}" if opponent and len(design.opponents) > 1 and not shared else ""
    return f"{scenario.name}: {goal.gauge.label}{against}" if scenario else goal.gauge.label + against


def wish_text(objective: Objective) -> str:
    return f"as {'high' if objective.maximize else 'low'} as possible"


def brief_text(text: str) -> str:
    """Shortens a value or a band for a narrow place."""
    return text.replace("at least", "≥").replace("at most", "≤").replace(" to ", "–")


def can_estimate(reading: Reading, gauge: Gauge) -> bool:
    """A reading has histograms only for the percentiles that were asked of it."""
    return reading.matches > 0 and (not gauge.percentile or gauge.mean in reading.histograms)


def present_values(card: Scorecard, gauge: Gauge, conditions: Iterable[int]) -> list[float]:
    """They only suggest a range, so a mean may stand in for a percentile."""
    readings = (card.readings[each] for each in conditions)
    found = (each.estimate(gauge if can_estimate(each, gauge) else gauge.mean).value for each in readings)
    return [value for value in found if value is not None]


def tally_text(verdicts: Sequence[str]) -> str:
    """Returns a text such as "2 missed, 5 met"."""
    if set(verdicts) == {Verdict.MET}:
        return "All met"
    counts = [f"{verdicts.count(each)} {each}" for each in _WORST_FIRST if each in verdicts]
    return ", ".join(counts[:2])  # There is no room for three, and the rest are met.


def verdict_colour(verdict: Verdict) -> str:
    return {Verdict.MET: colours().good, Verdict.MISSED: colours().warning}.get(verdict, colours().muted)


def verdict_icon(verdict: Verdict) -> QIcon:
    return icon(_SHAPES[verdict], verdict_colour(verdict))


def place(value: float, band: Band, share: bool) -> float:
    """Returns 0 to 1 across the picture. The band holds still, and values far from it crowd at the edges."""
    ends = [end for end in (band.low, band.high) if abs(end) < inf]
    middle = sum(ends) / len(ends)
    usual = (min(middle, 1 - middle) if share else abs(middle)) / 2
    away = (value - middle) / ((ends[-1] - middle) or usual or 0.05)
    beyond = (0.5 - _HALF_BAND) * (1 - exp(-max(0, abs(away) - 1) * _HALF_BAND / (0.5 - _HALF_BAND)))
    return 0.5 + copysign(_HALF_BAND * min(1, abs(away)) + beyond, away)


def paint_band(painter: QPainter, area: QRectF, band: Band, share: bool, lines: Iterable[GoalScore]) -> None:
    """Each line is a dot on its interval, one above another."""
    area = area.adjusted(3, 0, -3, 0)

    def across(value: float) -> float:
        return area.left() + area.width() * place(value, band, share)

    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(QRectF(area.left(), area.center().y() // 1, area.width(), 1), QColor(colours().border))
    low, high = round(across(band.low)), round(across(band.high))
    painter.fillRect(QRectF(low, area.top(), high - low, area.height()), faded(colours().muted, 0.25))
    for end, x in (band.low, low), (band.high, high):
        if abs(end) < inf:
            painter.fillRect(QRectF(x, area.top(), 1, area.height()), QColor(colours().muted))
    lines = sorted(lines, key=lambda line: line.goal.condition)
    for number, (_, bounds, verdict, _) in enumerate(lines):
        y = area.top() + area.height() * (number + 0.5) / len(lines)
        ink = QColor(verdict_colour(verdict))
        if bounds.low is not None and bounds.high is not None:
            painter.setPen(QPen(ink, 2, c=Qt.PenCapStyle.FlatCap))
            painter.drawLine(QPointF(across(bounds.low), y), QPointF(across(bounds.high), y))
        if bounds.value is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink)
            painter.drawEllipse(QPointF(across(bounds.value), y), 3, 3)


class BandPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.target: WrittenTarget
        self.lines: list[GoalScore] = []
        self.setMinimumWidth(40)
        self.setSizePolicy(self.sizePolicy().Policy.Expanding, self.sizePolicy().Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else VEILED)
            area = QRectF(self.rect()).adjusted(0, 4, 0, -4)
            paint_band(painter, area, self.target.band, self.target.gauge.metric.share, self.lines)
