"""The totals behind some metrics, a bar for each player."""

import numpy as np
import pyqtgraph as pg

from workbench.gui.plots.chart import Chart
from workbench.gui.theme import colours
from workbench.model.game import SIDES, Game
from workbench.model.metrics import Metric
from workbench.model.plots import Counts
from workbench.stats.queries import Query, behind
from workbench.stats.results import Result
from workbench.stats.scales import labelled, round_ticks
from workbench.stats.wording import interval_text, value_text

_BAR = 0.3  # of a group's height; its name takes the rest


class CountsChart(Chart):
    def __init__(self, declared: Counts, game: Game) -> None:
        super().__init__(declared.title, declared.axis)
        self.canvas.setMinimumHeight(30 + 33 * len(declared.metrics))
        self._bars = [
            (side, metric, -group - 0.52 - _BAR * side)
            for group, name in enumerate(declared.metrics)
            for side in range(2)
            if (metric := game.role(side).metrics.get(name))
        ]
        self._heights = np.array([height for _, _, height in self._bars])
        paints = [colours().side(side) for side, _, _ in self._bars]
        self._item = self.add(
            pg.BarGraphItem(
                x0=0, width=0, y=self._heights, height=0.8 * _BAR, pen=pg.mkPen(None), brushes=paints
            )
        )
        self._marks = self.add_baseline(connect="pairs")
        self.totals = [self.add_text(paint, anchor=(1, 0.5)) for paint in paints]
        metrics = game.metrics
        for group, name in enumerate(declared.metrics):
            title = self.add_text(colours().text, anchor=(0, 1))
            title.setText(metrics[name].label)
            title.setPos(0, -group - 0.4)
        self.plot.setYRange(-len(declared.metrics), 0.02, padding=0)

    def draw(self, result: Result, baseline: Result | None) -> None:
        counts = np.array([result.count(metric.name, side) for side, metric, _ in self._bars])
        # What the baseline's rates would come to over as many cases.
        expected = [
            (baseline.metrics_of(side)[metric.name].value or 0) * result.cases(metric.name, side)
            if baseline
            else 0
            for side, metric, _ in self._bars
        ]
        self._item.setOpts(width=counts)
        self._marks.setVisible(baseline is not None)
        self._marks.setData(
            np.repeat(expected, 2), np.add.outer(self._heights, [-_BAR / 2, _BAR / 2]).ravel()
        )
        reach = 1.4 * max(3, *counts, *expected)  # leaves room for the figures
        for text, count, height in zip(self.totals, counts, self._heights, strict=True):
            text.setText(f"{count:,.0f}")
            text.setPos(reach, height)
        self.plot.setXRange(-0.02 * reach, reach, padding=0)
        self.set_ticks("bottom", labelled([tick for tick in round_ticks(0, reach) if tick < 0.93 * reach]))

    def describe(self, result: Result, x: float, y: float) -> str:
        side, metric = self._bar_at(y)
        estimate = result.metrics_of(side)[metric.name]
        figures = f"{value_text(metric, estimate)} ({interval_text(metric, estimate)})"
        return f"{metric.label} of {SIDES[side].upper()}: {figures}\n{metric.help}"

    def search_at(self, result: Result, x: float, y: float) -> Query | None:
        side, metric = self._bar_at(y)
        return behind(result.job.matchup.game, side, metric.name) if result.count(metric.name, side) else None

    def _bar_at(self, y: float) -> tuple[int, Metric]:
        """A group's name belongs to the bar below it."""
        side, metric, _ = self._bars[int(np.abs(self._heights + _BAR / 4 - y).argmin())]
        return side, metric
