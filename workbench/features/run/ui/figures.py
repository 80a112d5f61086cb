"""Metrics as numbers: the table of all of them, and what it shares with the tiles."""

import math

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTreeWidgetItem

from workbench.features.run.ui.chart import CLICK_HINT
from workbench.features.run.ui.relevance import Relevance
from workbench.gui.theme import colours, font
from workbench.gui.widgets.basic import tip
from workbench.gui.widgets.layouts import Card
from workbench.gui.widgets.tables import TextTable
from workbench.model.game import LETTERS, Game
from workbench.model.gauges import Gauge, gauges
from workbench.model.metrics import Metric
from workbench.stats.headlines import spreads
from workbench.stats.intervals import AtLeast, Estimate
from workbench.stats.queries import Query, behind
from workbench.stats.results import Result, any_failed
from workbench.stats.wording import (
    change_text,
    count_text,
    interval_text,
    no_interval_text,
    role_text,
    value_text,
)


def figure_and_change(
    result: Result | None, baseline: Result | None, gauge: Gauge
) -> tuple[Estimate, Estimate]:
    """Returns a figure, and its difference from the baseline."""
    ours, theirs = (_figure(each, gauge) if each else Estimate() for each in (result, baseline))
    if isinstance(ours, AtLeast) or isinstance(theirs, AtLeast):  # The time limit hides the difference.
        return ours, Estimate()
    change = ours.minus(theirs)
    return ours, Estimate(change.value) if (change.low, change.high) == (-math.inf, math.inf) else change


def _figure(result: Result, gauge: Gauge) -> Estimate:
    if gauge.percentile:
        return result.reading.estimate(gauge)
    return result.metrics_of(gauge.of_opponent)[gauge.metric.name]


def why_no_interval(result: Result | None, estimate: Estimate) -> str:
    if result is None or estimate.value is None or estimate.low is not None:
        return ""
    why = no_interval_text(result.job.matchup.game, result.matches, len(result.failures))
    return f"It has no interval: {why}."


def about_change(metric: Metric, change: Estimate) -> str:
    if change.low is None:
        return ""
    verdict = "so it is more than noise" if change.excludes_zero else "which includes no change at all"
    interval = interval_text(metric, change)
    return f"The 95% interval of the difference from the baseline is {interval}, {verdict}."


class MetricsTable(Card):
    picked = Signal(Query)

    def __init__(self, game: Game, relevance: Relevance) -> None:
        super().__init__()
        self._game = game
        self._relevance = relevance
        headers = ["Metric", "Value", "95% interval", "From baseline"]
        widths = 66 if game.can.be_stepped else 96, 116, 126  # A percentile may be "at least" its value.
        self.table = TextTable(headers, widths, "All metrics")
        self.table.setSelectionMode(TextTable.SelectionMode.NoSelection)
        self.result: Result | None = None
        self.rows: dict[Gauge, QTreeWidgetItem] = {}
        percentiles = spreads(game)
        for side in game.sides[::-1] if game.player_side else game.sides:
            if game.seats > 1:
                heading = self.table.add_row(_heading(game, side))
                heading.setForeground(0, QColor(colours().side(side)))
                heading.setFont(0, font(12, bold=True))
            for gauge in (each for each in gauges(game).values() if each.of_opponent == side):
                self._add_row(gauge, gauge.metric.label if game.seats > 1 else gauge.label)
                for each in percentiles.get(gauge, []):
                    self._add_row(each, f"    {each.statistic}").setForeground(0, QColor(colours().muted))
        self.fill(self.table)
        self.table.itemClicked.connect(self._pick)
        self.table.itemActivated.connect(self._pick)

    def show_results(self, result: Result | None, baseline: Result | None) -> None:
        self.result = result
        self.table.setColumnHidden(3, baseline is None)
        for gauge, item in self.rows.items():
            metric = gauge.metric
            estimate, change = figure_and_change(result, baseline, gauge)
            item.setHidden(not self._relevance.has_metric(metric.name))
            item.setText(1, value_text(metric, estimate))
            item.setText(2, interval_text(metric, estimate))
            item.setToolTip(2, tip(why_no_interval(result, estimate)))
            item.setText(3, change_text(metric, change, any_failed(result, baseline)))
            item.setForeground(3, QColor(colours().text if change.excludes_zero else colours().muted))
            item.setToolTip(3, tip(about_change(metric, change)))

    def _add_row(self, gauge: Gauge, title: str) -> QTreeWidgetItem:
        item = self.rows[gauge] = self.table.add_row(title)
        about = (
            f"It is at most this in {gauge.percentile}% of matches."
            if gauge.percentile
            else gauge.metric.help
        )
        item.setToolTip(
            0, tip(about, ".".join(filter(None, (gauge.metric.name, gauge.statistic))), CLICK_HINT)
        )
        item.setForeground(2, QColor(colours().muted))
        return item

    def _pick(self, clicked: QTreeWidgetItem) -> None:
        for gauge, item in self.rows.items():
            if item is clicked:
                self.picked.emit(behind(self._game, int(gauge.of_opponent), gauge.metric.name))


def _heading(game: Game, side: int) -> str:
    if game.player_side:
        return f"{role_text(game, side).capitalize()} ({LETTERS[side]})"
    return (
        f"Each of the {count_text(game.seats - 1)} of B"
        if side and game.seats > 2
        else f"Player {LETTERS[side]}"
    )
