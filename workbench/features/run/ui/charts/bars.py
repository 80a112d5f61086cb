"""Bars for each player: the totals behind some metrics, and some metrics in the order of their size."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.features.run.ui.charts.chart import Chart, Probe, baseline_line, estimate_text
from workbench.model.game import SIDES, Game
from workbench.model.metrics import Metric
from workbench.model.plots import Counts, Ranking
from workbench.plotting.axes import Scale
from workbench.plotting.marks import SMALL, Box, Mark, Text, small_text
from workbench.stats.queries import behind
from workbench.stats.results import Result

_BAR = 0.3  # A bar takes this share of its group's height, and the group's name takes the rest.
# A's panel reaches from 0 to 1 and B's from 1 to 2. The names and the bars take these shares of each.
_NAMES = 0.5
_BARS = 0.48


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

    def probe(self, result: Result, x: float, y: float) -> Probe:
        # A group's name belongs to the bar below it.
        side, metric = self._bars[min(self._bars, key=lambda middle: abs(middle - _BAR / 4 - y))]
        figures = estimate_text(metric, result.metrics_of(side)[metric.name])
        game = result.job.matchup.game
        query = behind(game, side, metric.name) if result.count(metric.name, side) else None
        return Probe(f"{metric.label} of {SIDES[side].upper()}: {figures}\n{metric.help}", query)


class RankingChart(Chart):
    def __init__(self, declared: Ranking, game: Game) -> None:
        super().__init__(declared.title, declared.axis)
        self.canvas.setMinimumHeight(108)
        self._metrics = [[game.role(side).metrics[name] for name in declared.metrics] for side in range(2)]

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        panels = [self._ranked(result, side) for side in range(2)]
        pinned = [self._ranked(baseline, side) if baseline else {} for side in range(2)]
        longest = max(1e-9, *(value for each in panels + pinned for value in each.values()))
        scale = Scale.around(0, longest, most=3)

        def across(side: int, value: float) -> float:
            return side + _NAMES + _BARS * value / scale.high

        ticks = [(across(side, value), label) for side in range(2) for value, label in scale.ticks]
        rows = Scale(max(1, *map(len, panels)) - 0.4, -0.5)
        self.axes = axes = replace(self.fit_axes(Scale(0, 2, ticks, self.x_title, grid=True), rows), top=0)
        for side, panel in enumerate(panels):
            start = across(side, 0)
            for row, (metric, value) in enumerate(panel.items()):
                yield Text(axes.x(start) - 4, axes.y(row), metric.brief, anchor="end", size=SMALL)
                yield Box(*axes.rect((start, across(side, value)), (row - 0.35, row + 0.35)), SIDES[side])
                if metric in pinned[side]:
                    x = across(side, pinned[side][metric])
                    yield baseline_line(axes.pixel(x, row - 0.45), axes.pixel(x, row + 0.45))

    def probe(self, result: Result, x: float, y: float) -> Probe:
        side = int(x >= 1)
        if not (metric := dict(enumerate(self._ranked(result, side))).get(round(y))):
            return Probe()
        figures = estimate_text(metric, result.metrics_of(side)[metric.name])
        query = behind(result.job.matchup.game, side, metric.name)
        return Probe(f"{SIDES[side].upper()}, {metric.label}: {figures}\n{metric.help}", query)

    def _ranked(self, result: Result, side: int) -> dict[Metric, float]:
        """Returns the values of those metrics that have cases, the largest first."""
        values = ((metric, result.metrics_of(side)[metric.name].value) for metric in self._metrics[side])
        known = [(metric, value) for metric, value in values if value is not None]
        return dict(sorted(known, key=lambda bar: -bar[1]))
