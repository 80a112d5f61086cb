"""Metrics as numbers: the headline tiles, and the table of all of them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QTreeWidgetItem

from workbench.features.run.ui.chart import CLICK_HINT
from workbench.gui.theme import colours, font
from workbench.gui.widgets.basic import Caption, is_click, tip
from workbench.gui.widgets.layouts import Card
from workbench.gui.widgets.tables import TextTable
from workbench.model.game import SIDES, Game
from workbench.model.metrics import Metric
from workbench.stats.intervals import Estimate
from workbench.stats.queries import Query, behind
from workbench.stats.results import Result, any_failed
from workbench.stats.wording import DASH, change_text, interval_text, no_interval_text, value_text


def _figures(
    result: Result | None, baseline: Result | None, side: int, name: str
) -> tuple[Estimate, Estimate]:
    """Returns a metric, and its difference from the baseline."""
    ours, theirs = (each.metrics_of(side)[name] if each else Estimate() for each in (result, baseline))
    return ours, ours.minus(theirs)


def _why_no_interval(result: Result | None, estimate: Estimate) -> str:
    if result is None or estimate.value is None or estimate.low is not None:
        return ""
    why = no_interval_text(result.job.matchup.game, result.matches, len(result.failures))
    return f"It has no interval: {why}."


def _about_change(metric: Metric, change: Estimate) -> str:
    if change.low is None:
        return ""
    verdict = "so it is more than noise" if change.excludes_zero else "which includes no change at all"
    interval = interval_text(metric, change)
    return f"The 95% interval of the difference from the baseline is {interval}, {verdict}."


class Tile(Card):
    picked = Signal(Query)

    def __init__(self, metric: Metric) -> None:
        super().__init__()
        self._metric = metric
        self.result: Result | None = None
        self.value = Caption(DASH, "figure")
        self.interval = Caption(style="small")
        self.change = Caption(style="small")
        self.fill(Caption(metric.label, "muted"), self.value, self.interval, self.change, spacing=0)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.result and is_click(event, self):
            self.picked.emit(behind(self.result.job.matchup.game, 0, self._metric.name))

    def show_results(self, result: Result | None, baseline: Result | None) -> None:
        self.result = result
        metric = self._metric
        estimate, change = _figures(result, baseline, 0, metric.name)
        self.value.setText(value_text(metric, estimate))
        missing = _why_no_interval(result, estimate)
        self.interval.setText("no interval" if missing else interval_text(metric, estimate) if result else "")
        ink = colours().text if change.excludes_zero else None
        self.change.write(change_text(metric, change, any_failed(result, baseline)) if baseline else "", ink)
        about = missing or "A's figure, and its 95% interval."
        self.setToolTip(tip(metric.help, about, _about_change(metric, change), CLICK_HINT))


class MetricsTable(Card):
    picked = Signal(Query)

    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game
        headers = ["Metric", "Value", "95% interval", "From baseline"]
        self.table = TextTable(headers, (66, 116, 126), "All metrics")
        self.table.setSelectionMode(TextTable.SelectionMode.NoSelection)
        self.result: Result | None = None
        self.rows: dict[tuple[int, str], QTreeWidgetItem] = {}
        for side in game.sides:
            heading = self.table.add_row(f"Player {SIDES[side].upper()}")
            heading.setForeground(0, QColor(colours().side(side)))
            heading.setFont(0, font(12, bold=True))
            for name, metric in game.role(side).metrics.items():
                item = self.rows[side, name] = self.table.add_row(metric.label)
                item.setToolTip(0, tip(metric.help, name, CLICK_HINT))
                item.setForeground(2, QColor(colours().muted))
        self.fill(self.table)
        self.table.itemClicked.connect(self._pick)
        self.table.itemActivated.connect(self._pick)

    def show_results(self, result: Result | None, baseline: Result | None) -> None:
        self.result = result
        self.table.setColumnHidden(3, baseline is None)
        for (side, name), item in self.rows.items():
            metric = self._game.role(side).metrics[name]
            estimate, change = _figures(result, baseline, side, name)
            item.setText(1, value_text(metric, estimate))
            item.setText(2, interval_text(metric, estimate))
            item.setToolTip(2, tip(_why_no_interval(result, estimate)))
            item.setText(3, change_text(metric, change, any_failed(result, baseline)))
            item.setForeground(3, QColor(colours().text if change.excludes_zero else colours().muted))
            item.setToolTip(3, tip(_about_change(metric, change)))

    def _pick(self, clicked: QTreeWidgetItem) -> None:
        for (side, name), item in self.rows.items():
            if item is clicked:
                self.picked.emit(behind(self._game, side, name))
