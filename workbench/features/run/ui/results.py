"""The results of the present settings. Anything older is veiled until it has been redrawn."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from workbench.features.run.ui.batch_bar import BatchBar
from workbench.features.run.ui.chart import Chart
from workbench.features.run.ui.charts import (
    CountsChart,
    DeathMapChart,
    FinalScoreChart,
    RankingChart,
    SpreadChart,
    StockLengthChart,
    WinRateChart,
)
from workbench.features.run.ui.figures import MetricsTable
from workbench.features.run.ui.relevance import Relevance
from workbench.features.run.ui.shape_charts import (
    PlacingsChart,
    ScoreChart,
    SeatAdvantageChart,
    SurvivalChart,
)
from workbench.features.run.ui.state import RunState
from workbench.features.run.ui.tiles import Tile, TileGrid
from workbench.gui.theme import GAP, TIGHT, colours, faded
from workbench.gui.timers import FRAME_MS, VEIL_MS, timer
from workbench.gui.widgets.layouts import Card, column, panel, scrolling
from workbench.model import plots
from workbench.model.game import Game

_SLOW_REDRAW_MS = 100  # Plots follow each other this slowly while a drag or a batch needs the time.


class ResultsPanel(QWidget):
    def __init__(self, state: RunState) -> None:
        super().__init__()
        self._document = state.document
        self._measurements = state.measurements
        self._state = state
        game = state.document.setup.game
        self.bar = BatchBar(state)
        self._relevance = Relevance(game)
        self.tile_grid = TileGrid(state.document, self._relevance)
        self.charts: list[Chart] = []
        self._plots: list[plots.Plot] = []  # These are built as charts, or wait to be.
        self._unbuilt: deque[tuple[plots.Plot, Card]] = deque()
        self._plot_area = scrolling(QWidget())
        self._grid = QGridLayout()
        self.metrics = MetricsTable(game, self._relevance)
        for part in self.metrics, self.tile_grid:
            part.picked.connect(state.query_asked)
        self.tabs = QTabWidget()
        self.tabs.addTab(self._plot_area, "Plots")
        self.tabs.addTab(self.metrics, "All metrics")
        self.tabs.currentChanged.connect(self._redraw_page)
        figures = panel(column(self.tile_grid, self.tabs, spacing=TIGHT))
        self.veil = _Veil(figures)
        self.setLayout(column(self.bar, figures))

        self._job = state.document.setup.job
        self._due: deque[Chart | MetricsTable] = deque()  # These have newer results to show.
        self._take()
        self._redrawing = timer(self, FRAME_MS, self._redraw_next)
        self._settle = timer(self, VEIL_MS, self._take_results, once=True)
        self._measurements.changed.connect(self._take_results)
        state.person_changed.connect(self._take_results)
        self._redraw_page()
        self._redrawing.start()

    @property
    def tiles(self) -> dict[str, Tile]:
        return self.tile_grid.tiles

    @property
    def settled(self) -> bool:
        """Tells whether all that is shown is up to date."""
        return not (self._due or self._unbuilt or self.veil.isVisible())

    def _page(self) -> list[Chart | MetricsTable]:
        return [self.metrics] if self.tabs.currentWidget() is self.metrics else [*self.charts]

    def _take_results(self) -> None:
        if self._job != self._document.setup.job:
            self._job = self._document.setup.job
            self._settle.start()
            self.veil.show()
        # Just after a change there is no result yet, and the last one may stay under the veil.
        if self._measurements.result or not self._settle.isActive():
            self._take()
            self._draw(self.tile_grid)
            self._due.extend(part for part in self._page() if part not in self._due)
            self._schedule_redraw()

    def _take(self) -> None:
        self._taken = self._measurements.result, self._measurements.baseline
        self._person = self._state.person
        self._relevance.note(*self._taken)
        wanted = list(filter(self._relevance.has_plot, self._job.matchup.game.plots))
        if wanted != self._plots:
            self._plots = wanted
            self.charts = []
            self._due.clear()
            page = QWidget()
            page.setObjectName("page")
            self._grid = QGridLayout(page)
            self._unbuilt = deque(zip(wanted, _lay_out(wanted, self._grid), strict=True))
            self._plot_area.takeWidget().deleteLater()
            self._plot_area.setWidget(page)

    def _redraw_next(self) -> None:
        """Plots are built and drawn one at a time, so that no frame pays for them all."""
        if self._unbuilt:
            self._build_chart(*self._unbuilt.popleft())
        elif self._due:
            self._draw(self._due.popleft())
        parts = *self.tiles.values(), *self._page()
        stale = any(part.result and part.result.job != self._job for part in parts)
        if not (stale or self._settle.isActive()):
            self.veil.hide()
        self._schedule_redraw()

    def _schedule_redraw(self) -> None:
        awaited = self.veil.isVisible() or self._unbuilt or any(part.result is None for part in self._due)
        more_to_come = any(result and not result.finished for result in self._taken)
        can_wait = self._settle.isActive() or (more_to_come and not awaited)
        interval = _SLOW_REDRAW_MS if can_wait else FRAME_MS
        if self.settled:
            self._redrawing.stop()
        elif not self._redrawing.isActive() or interval != self._redrawing.interval():
            self._redrawing.start(interval)

    def _build_chart(self, declared: plots.Plot, placeholder: Card) -> None:
        chart = _chart_for(declared, self._job.matchup.game)
        self.charts.append(chart)
        chart.picked.connect(self._state.query_asked)
        chart.dot_picked.connect(lambda dot: self._state.file_asked.emit(dot.replay, dot.stock))
        self._grid.replaceWidget(placeholder, chart)
        placeholder.deleteLater()
        self._draw(chart)

    def _redraw_page(self) -> None:
        self._due.clear()
        self._draw(self.tile_grid, *self._page())

    def _draw(self, *parts: TileGrid | Chart | MetricsTable) -> None:
        for part in parts:
            if isinstance(part, MetricsTable):
                part.show_results(*self._taken)
            else:
                part.show_results(*self._taken, self._person)


class _Veil(QWidget):
    def __init__(self, covered: QWidget) -> None:
        super().__init__(covered)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        covered.installEventFilter(self)
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), faded(colours().window, 0.45))


def _chart_for(declared: plots.Plot, game: Game) -> Chart:
    match declared:
        case plots.WinRate():
            return WinRateChart(declared, game)
        case plots.StockLengths():
            return StockLengthChart(declared)
        case plots.Counts():
            return CountsChart(declared, game)
        case plots.Ranking():
            return RankingChart(declared, game)
        case plots.Spread():
            return SpreadChart(declared)
        case plots.FinalScores():
            return FinalScoreChart(declared)
        case plots.DeathMap():
            return DeathMapChart(declared, game)
        case plots.Survival():
            return SurvivalChart(declared)
        case plots.Scores():
            return ScoreChart(declared)
        case plots.Placings():
            return PlacingsChart(declared)
        case plots.SeatAdvantage():
            return SeatAdvantageChart(declared)


def _lay_out(declared: Sequence[plots.Plot], grid: QGridLayout) -> list[Card]:
    """Adds an empty card for each plot, in two columns if there are enough. A lone one fills its row."""
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(GAP)
    cards = []
    cell = 0
    narrow = [len(declared) > 2 and not isinstance(each, plots.DeathMap | plots.Ranking) for each in declared]
    for this, following in pairwise([*narrow, False]):
        wide = cell % 2 == 0 and not (this and following)
        cards.append(Card())
        grid.addWidget(cards[-1], cell // 2, cell % 2, 1, 1 + wide)
        grid.setRowStretch(cell // 2, 1)
        grid.setColumnStretch(cell % 2, 1)
        cell += 1 + wide
    return cards
