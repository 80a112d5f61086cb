"""The large figures above the plots: the design's targets, or else the game's headline."""

import math
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.features.run.ui.chart import CLICK_HINT
from workbench.features.run.ui.figures import about_change, figure_and_change, why_no_interval
from workbench.features.run.ui.person import PersonResults
from workbench.features.run.ui.relevance import Relevance
from workbench.gui.session.document import Document
from workbench.gui.theme import GAP, TIGHT, colours
from workbench.gui.widgets.basic import Caption, is_click, tip
from workbench.gui.widgets.layouts import Card, column
from workbench.model.designs import Band
from workbench.model.game import LETTERS, Game
from workbench.model.gauges import Gauge
from workbench.model.metrics import WIN_RATE
from workbench.stats.headlines import Aims, headline, win_gauge
from workbench.stats.intervals import AtLeast, Estimate
from workbench.stats.queries import Query, behind
from workbench.stats.results import Result, any_failed
from workbench.stats.wording import (
    DASH,
    band_text,
    change_text,
    estimate_text,
    interval_text,
    listed,
    value_text,
)

_IN_A_ROW = 3
_MOST_TARGETS = 6  # More would leave the plots no room.


class _Shown(NamedTuple):
    gauge: Gauge
    band: Band | None = None
    wish: str = ""  # It says what the design wants of the gauge.


class Tile(Card):
    picked = Signal(Query)

    def __init__(self, gauge: Gauge, band: Band | None, wish: str, has_wishes: bool) -> None:
        super().__init__()
        self.gauge = gauge
        self._band = band
        self._wish = wish
        self._has_wishes = has_wishes
        self.result: Result | None = None
        # A narrow tile cuts the end of its title off, so the statistic comes first.
        statistic = gauge.statistic and f"{gauge.statistic.capitalize()}: "
        self.title = Caption(statistic + gauge.mean.label, "muted")
        self.value = Caption(DASH, "figure")
        self.interval = Caption(style="small")
        self.target = Caption(wish, "small")
        self.change = Caption(style="small")
        self.own = Caption(style="small")  # It has the figure of the person's own matches.
        self.fill(self.title, self.value, self.interval, self.target, self.change, self.own, spacing=0)
        self.own.hide()
        self.target.setVisible(has_wishes)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.result and is_click(event, self):
            game = self.result.job.matchup.game
            self.picked.emit(behind(game, int(self.gauge.of_opponent), self.gauge.metric.name))

    def show_results(
        self, result: Result | None, baseline: Result | None, person: PersonResults | None
    ) -> None:
        self.result = result
        metric = self.gauge.metric
        estimate, change = figure_and_change(result, baseline, self.gauge)
        self.value.setText(value_text(metric, estimate))
        missing = why_no_interval(result, estimate)
        self.interval.setText("no interval" if missing else interval_text(metric, estimate) if result else "")
        ink = colours().text if change.excludes_zero else None
        self.change.write(change_text(metric, change, any_failed(result, baseline)) if baseline else "", ink)
        self.change.setVisible(bool(baseline) or not self._has_wishes)
        verdict = ""
        if self._band:
            sign, ink, verdict = _judged(estimate, self._band)
            self.target.write(f"{sign} {self._wish}".lstrip(), ink)
        about = missing or f"{self.gauge.label}, and its 95% interval."
        own = self._show_person(person) if person else ""
        self.own.setVisible(bool(person))
        self.setToolTip(tip(metric.help, about, verdict, about_change(metric, change), own, CLICK_HINT))

    def _show_person(self, person: PersonResults) -> str:
        """Returns a sentence for the tooltip."""
        estimate, metric = person.estimate(self.gauge), self.gauge.metric
        is_shared = metric.count in ("seconds", "timeouts", "draws")
        whose = "You" if is_shared else person.whose(int(self.gauge.of_opponent))
        self.own.write(f"{whose}: {value_text(metric, estimate)}", colours().person)
        figures = value_text if estimate.low is None else estimate_text
        return f"In your own play ({person.count_text}): {figures(metric, estimate)}."


def _judged(estimate: Estimate, band: Band) -> tuple[str, str | None, str]:
    """Returns a sign, its colour and a sentence. It has a colour once the whole interval agrees."""
    if estimate.value is None:
        return "", None, ""
    if isinstance(estimate, AtLeast) and not (
        estimate.value > band.high or (estimate.value in band and band.high == math.inf)
    ):
        return "?", None, "The time limit hides whether it is in the wanted range."
    low = -math.inf if estimate.low is None else estimate.low
    high = math.inf if estimate.high is None else estimate.high
    if low in band and high in band:
        return "✓", colours().good, "It is in the wanted range."
    if high < band.low or low > band.high:
        return "✗", colours().warning, "It is outside the wanted range."
    sign, place = ("✓", "in") if estimate.value in band else ("✗", "outside")
    return sign, None, f"It is {place} the wanted range, but more matches could change that."


class TileGrid(QWidget):
    picked = Signal(Query)

    def __init__(self, document: Document, relevance: Relevance) -> None:
        super().__init__()
        self.tiles: dict[str, Tile] = {}  # The keys are the names of their gauges.
        self.caption = Caption(style="small")
        self._document = document
        self._relevance = relevance
        self._headline = headline(document.setup.game)
        self._shown: list[_Shown] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        layout = column(self.caption, spacing=TIGHT)
        layout.addLayout(self._grid)
        self.own = Caption(style="small")
        self.own.hide()
        layout.addWidget(self.own)
        self.setLayout(layout)

    def show_results(
        self, result: Result | None, baseline: Result | None, person: PersonResults | None
    ) -> None:
        self.own.setVisible(bool(person))
        if person:
            text = _person_text(person, self._document.setup.game, self._relevance.has_metric(WIN_RATE.name))
            self.own.write(f"● {text}", colours().person)
            self.own.setToolTip(tip(text, "Only your matches with the present settings and rules are shown."))
        shown, caption = self._choose()
        self.caption.setText(caption)
        self.caption.setToolTip(tip(caption))
        self.caption.setVisible(bool(caption))
        if shown != self._shown:
            self._build(shown)
        for tile in self.tiles.values():
            tile.show_results(result, baseline, person)

    def _choose(self) -> tuple[list[_Shown], str]:
        """Returns what the tiles show, and the line above them."""
        design, setup = self._document.design, self._document.setup
        usual = [_Shown(gauge) for gauge in self._headline if self._relevance.has_metric(gauge.metric.name)]
        if self._relevance.is_about_survival:
            usual.sort(key=lambda each: (not each.gauge.percentile, each.gauge == win_gauge(setup.game)))
        if design is None or setup.game.can.be_stepped:
            return usual, ""
        aims = Aims.of(design, setup.matchup)
        wished = [
            _Shown(gauge, band, f"wanted {band_text(gauge.metric, band)}")
            for gauge, band in aims.bands.items()
        ]
        if aims.objective and aims.objective.gauge not in aims.bands:
            wished.append(
                _Shown(
                    aims.objective.gauge,
                    wish=f"as {'high' if aims.objective.maximize else 'low'} as possible",
                )
            )
        if not wished:
            return usual, f"{design.name} has no targets for these settings." if design.goals else ""
        others = [each for each in usual if each.gauge not in (target.gauge for target in wished)]
        shown = wished[:_MOST_TARGETS] + others[: max(0, _IN_A_ROW - len(wished))]
        return shown, f"{_caption(aims, len(wished), bool(design.opponents))} · {design.name}"

    def _build(self, shown: list[_Shown]) -> None:
        self._shown = shown
        for tile in self.tiles.values():
            self._grid.removeWidget(tile)
            tile.hide()
            tile.deleteLater()
        has_wishes = any(each.wish for each in shown)
        self.tiles = {each.gauge.name: Tile(*each, has_wishes) for each in shown}
        # Two even rows look better than a full one and a stub.
        in_a_row = math.ceil(len(shown) / 2) if has_wishes and len(shown) > _IN_A_ROW else len(shown)
        for number in range(max(in_a_row, self._grid.columnCount())):
            self._grid.setColumnStretch(number, number < in_a_row)
        for number, tile in enumerate(self.tiles.values()):
            self._grid.addWidget(tile, *divmod(number, in_a_row))
            tile.picked.connect(self.picked)


def _person_text(person: PersonResults, game: Game, has_wins: bool) -> str:
    settings = f"against this {LETTERS[1 - person.side]}" if game.seats > 1 else "with these settings"
    rate = person.mean(person.side, WIN_RATE.name)
    won = f", won {estimate_text(WIN_RATE, rate)}" if has_wins and rate.value is not None else ""
    return f"You {settings}: {person.count_text}{won}"


def _caption(aims: Aims, count: int, has_opponents: bool) -> str:
    text = f"{_MOST_TARGETS} of {count} targets" if count > _MOST_TARGETS else "Targets"
    text += f" of {aims.scenario}" if aims.scenario else ""
    text += f" against {aims.opponent}" if aims.opponent else ""
    others = ["another opponent"] * (has_opponents and not aims.opponent) + ["other rules"] * aims.other_rules
    return f"{text}, meant for {listed(others)}" if others else text
