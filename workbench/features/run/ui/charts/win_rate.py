"""A's win rate inside its interval, which narrows as matches arrive."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from workbench.gui.plots.chart import Chart
from workbench.gui.theme import colours, faded
from workbench.model.plots import WinRate
from workbench.stats.queries import Query, behind
from workbench.stats.results import Result
from workbench.stats.scales import labelled, round_ticks, short
from workbench.stats.wording import interval_text, value_text


class WinRateChart(Chart):
    def __init__(self, declared: WinRate) -> None:
        super().__init__(declared.title, "Matches played", "Won by A, %")
        self.add(pg.InfiniteLine(50, angle=0, pen=self.pen(colours().muted, style=Qt.PenStyle.DotLine)))
        self._band = self.add(pg.PlotCurveItem(pen=None, brush=faded(colours().a, 0.3), fillLevel="enclosed"))
        self._line = self.add(pg.PlotCurveItem(pen=self.pen(colours().a, width=2), antialias=True))
        self._baseline = self.add_baseline()

    def draw(self, result: Result, baseline: Result | None) -> None:
        trace = result.win_rate_trace()
        x = np.log10(list(trace))
        value, low, high = 100 * np.array([(each.value, each.low, each.high) for each in trace.values()]).T
        if len(x) == 1:  # too few matches for a curve
            x, (value, low, high) = np.append(x - 1, x), np.repeat([value, low, high], 2, axis=1)
        self._line.setData(x, value)
        self._band.setData(np.append(x, x[::-1]), np.append(low, high[::-1]))

        end = math.log10(result.matches_wanted)
        pinned = [100 * (baseline.metrics["win_rate"].value or 0)] * 2 if baseline else []
        self._baseline.setData([x[0], end][: len(pinned)], pinned)
        ticks = round_ticks(min(*low, *pinned), max(*high, *pinned))
        self.plot.setRange(
            xRange=(x[0], end + 0.08 * (end - x[0])), yRange=(ticks[0], ticks[-1]), padding=0.07
        )
        self.set_ticks("left", labelled(ticks))
        powers = range(max(0, math.ceil(x[0])), math.floor(end) + 1)
        self.set_ticks("bottom", [(power, short(10**power)) for power in powers])

    def describe(self, result: Result, x: float, y: float) -> str:
        metric = result.job.matchup.game.role(0).metrics["win_rate"]
        matches, estimate = min(
            result.win_rate_trace().items(), key=lambda item: abs(math.log10(item[0]) - x)
        )
        return (
            f"After {matches:,} matches: {value_text(metric, estimate)} ({interval_text(metric, estimate)})"
        )

    def search_at(self, result: Result, x: float, y: float) -> Query | None:
        return behind(result.job.matchup.game, 0, "win_rate")
