"""The totals behind some metrics, with a bar for each player."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.gui.plots.chart import Chart, baseline_line, estimate_text
from workbench.model.game import SIDES, Game
from workbench.model.metrics import Metric
from workbench.model.plots import Counts
from workbench.plotting.axes import Scale
from workbench.stats.marks import SMALL, Box, Mark, Text, small_text
from workbench.stats.queries import Query, behind
from workbench.stats.results import Result

_BAR = 0.3  # A bar takes this share of its group's height, and the group's name takes the rest.


class CountsChart(Chart):
    def __init__(self, declared: Counts, game: Game) -> None:
        super().__init__(declared.title, declared.axis)
        self.canvas.setMinimumHeight(30 + 33 * len(declared.metrics))
        self._names = [game.metrics[name].label for name in declared.metrics]
        # Each bar is known by its middle, which is counted in groups from the top.
        self._bars = {
            group + 0.52 + _BAR * side: (side, metric)
            for group, name in enumerate(declared.metrics)
            for side in range(2)
            if (metric := game.role(side).metrics.get(name))
        }

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        counts = {y: result.count(metric.name, side) for y, (side, metric) in self._bars.items()}
        # These are what the baseline's rates would come to over as many cases.
        expected = {
            y: (baseline.metrics_of(side)[metric.name].value or 0) * result.cases(metric.name, side)
            for y, (side, metric) in self._bars.items()
            if baseline
        }
        reach = 1.4 * max(3, *counts.values(), *expected.values())  # This leaves room for the figures.
        across = Scale.within(0, reach, self.x_title, whole=True)
        self.axes = axes = replace(self.fit_axes(across, Scale(len(self._names), 0)), top=0)
        for group, name in enumerate(self._names):
            yield Text(axes.left, axes.y(group + 0.4) - 6, name, size=SMALL)
        for y, (side, _) in self._bars.items():
            yield Box(*axes.rect((0, counts[y]), (y - 0.4 * _BAR, y + 0.4 * _BAR)), SIDES[side])
            yield small_text(self.canvas.width(), axes.y(y), f"{counts[y]:,.0f}", SIDES[side])
        for y, count in expected.items():
            yield baseline_line(axes.pixel(count, y - _BAR / 2), axes.pixel(count, y + _BAR / 2))

    def describe(self, result: Result, x: float, y: float) -> str:
        side, metric = self._bar_at(y)
        figures = estimate_text(metric, result.metrics_of(side)[metric.name])
        return f"{metric.label} of {SIDES[side].upper()}: {figures}\n{metric.help}"

    def search_at(self, result: Result, x: float, y: float) -> Query | None:
        side, metric = self._bar_at(y)
        return behind(result.job.matchup.game, side, metric.name) if result.count(metric.name, side) else None

    def _bar_at(self, y: float) -> tuple[int, Metric]:
        """A group's name belongs to the bar below it."""
        return self._bars[min(self._bars, key=lambda middle: abs(middle - _BAR / 4 - y))]
