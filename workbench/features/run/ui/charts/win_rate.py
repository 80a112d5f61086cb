"""A's win rate inside its interval, which narrows as matches arrive."""

import math
from collections.abc import Iterator

import numpy as np

from workbench.features.run.ui.charts.chart import Chart, Probe, baseline_line, estimate_text
from workbench.model.plots import WinRate
from workbench.plotting.axes import Scale, extent
from workbench.plotting.marks import Mark, Polyline
from workbench.stats.queries import behind
from workbench.stats.results import Result


class WinRateChart(Chart):
    def __init__(self, declared: WinRate) -> None:
        super().__init__(declared.title, "Matches played", "Won by A, %")

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        trace = result.win_rate_trace()
        logs = np.log10(list(trace))
        rates = list(trace.values())
        if len(rates) == 1:  # There are too few matches for a curve.
            logs = np.append(logs - 1, logs)
            rates *= 2
        pinned = [baseline.metrics["win_rate"].value or 0] if baseline else []
        shown = extent(rates) + pinned
        self.axes = axes = self.fit_axes(
            Scale.of_counts(logs[0], math.log10(result.matches_wanted), self.x_title),
            Scale.around(min(shown), max(shown), self.y_title, factor=100),
        )
        if axes.up.low <= 0.5 <= axes.up.high:
            yield Polyline([(axes.left, axes.y(0.5)), (axes.right, axes.y(0.5))], "muted", dashes=(1, 2))
        yield from axes.confidence_band(logs, rates, "a")
        yield from axes.curve(logs, [rate.value or 0 for rate in rates], "a")
        for y in map(axes.y, pinned):
            yield baseline_line((axes.left, y), (axes.right, y))

    def probe(self, result: Result, x: float, y: float) -> Probe:
        trace = result.win_rate_trace()
        matches = min(trace, key=lambda matches: abs(math.log10(matches) - x))
        game = result.job.matchup.game
        figures = estimate_text(game.role(0).metrics["win_rate"], trace[matches])
        return Probe(f"After {matches:,} matches: {figures}", behind(game, 0, "win_rate"))
