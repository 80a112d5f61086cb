"""How an evolution has gone, in four plots over its generations."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from workbench.features.evolve.evolutions import Evolution
from workbench.gui.plots.chart import Chart
from workbench.gui.theme import TIGHT, colours, faded
from workbench.gui.widgets import Caption, column, label, one_line, row, tip
from workbench.stats.marks import SERIES
from workbench.stats.scales import labelled, round_ticks, short
from workbench.stats.wording import failed_text, matches_text

_MOST_IN_A_KEY = 4


class Trace(NamedTuple):
    name: str
    ink: str
    values: Sequence[float]
    band: Sequence[Sequence[float]] = ()  # the lows and the highs


def family_ink(family: int) -> str:
    return SERIES[family % len(SERIES)]


class TraceChart(Chart):
    """Most happens in the first generations, so they are on a scale of powers."""

    def __init__(self, title: str, x_label: str, y_label: str, about: str) -> None:
        key = QWidget()
        self._names = [label(style="small") for _ in range(_MOST_IN_A_KEY)]
        key.setLayout(row(*self._names))
        key.setFixedHeight(key.fontMetrics().height())
        super().__init__(title, x_label or " ", y_label, key)
        self.axes["bottom"].setHeight(31 if x_label else 16)
        self.axes["bottom"].showLabel(bool(x_label))
        self.canvas.viewport().unsetCursor()
        self.canvas.setMinimumHeight(70)
        self.setToolTip(tip(about))
        self.failures = Caption(style="problem")  # on the card, so that a saved image has it
        self.failures.hide()
        self.canvas.parentWidget().layout().addWidget(self.failures)
        self._items: list[tuple[Any, Any]] = []

    def show_traces(
        self, generations: Sequence[int], last: int, traces: Sequence[Trace], reach: tuple[float, float]
    ) -> None:
        """The axis covers `reach` at least."""
        x, end = np.log10(generations), math.log10(max(2, last))
        while len(self._items) < len(traces):
            band = self.add(pg.PlotCurveItem(pen=None, fillLevel="enclosed"))
            line = self.add(pg.PlotCurveItem(antialias=True))
            if self.devicePixelRatioF() > 1:  # Qt is very slow to stroke a long, wide line in one piece
                line.setSegmentedLineMode("on")
            self._items.append((band, line))
        for number, (band, line) in enumerate(self._items):
            _, ink, values, ends = traces[number] if number < len(traces) else Trace("", colours().text, ())
            line.setData(x[: len(values)], np.array(values, float), pen=self.pen(ink), connect="finite")
            outline = np.nan_to_num(np.array([*ends[0], *ends[1][::-1]] if ends else [], float))
            band.setData(np.append(x, x[::-1])[: len(outline)], outline, brush=faded(ink, 0.25))
        known = [*reach, *(value for trace in traces for value in trace.values if value == value)]
        ticks = round_ticks(min(known), max(known), most=3)
        self.plot.setRange(xRange=(0, 1.03 * end), yRange=(ticks[0], ticks[-1]), padding=0.06)
        self.set_ticks("left", labelled(ticks))
        self.set_ticks("bottom", [(power, short(10**power)) for power in range(math.floor(end) + 1)])
        named = [trace for trace in traces if trace.name]
        for number, name in enumerate(self._names):
            text, ink = named[number][:2] if number < len(named) else ("", "")
            if (text := one_line(text)[:12]) != name.text():
                name.setText(text)
                name.setStyleSheet(ink and f"color: {ink}")
            name.setVisible(bool(text))


class ProgressPlots(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.win_rates = TraceChart(
            "Champion's win rate", "", "Won, %",
            "Against presets that have no part in training or picking it. Bands are 95% intervals.",
        )  # fmt: skip
        self.fitness = TraceChart(
            "Fitness by family", "", "Best",
            "Of each family's best member. It is against the others, so it does not rise when all improve.",
        )  # fmt: skip
        self.lengths = TraceChart("Stock length", "", "Seconds", "The mean over the generation's matches.")
        self.diversity = TraceChart(
            "Diversity", "Generation", "Spread",
            "The standard deviation of a typical weight: between the families' means, and within a family.",
        )  # fmt: skip
        self.charts = self.win_rates, self.fitness, self.lengths, self.diversity
        self.setLayout(column(*self.charts, spacing=TIGHT))

    def draw(self, evolution: Evolution | None, chart: TraceChart) -> None:
        chart.failures.setText(self._failures_text(evolution, chart) if evolution else "")
        chart.failures.setVisible(bool(chart.failures.text()))
        if evolution is None:
            chart.show_traces([], 1, [], (0, 1))
            return
        kept = evolution.champions if chart is self.win_rates else evolution.history
        traces, reach = self._traces(evolution, chart)
        chart.show_traces([each.generation for each in kept], evolution.generations, traces, reach)

    def _failures_text(self, evolution: Evolution, chart: TraceChart) -> str:
        if chart is self.win_rates:
            failed = sum(sum(each.failed) for each in evolution.champions)
            return f"{matches_text(failed)} failed, which the bands allow for." * bool(failed)
        if chart is self.diversity or not evolution.failed:
            return ""
        treated = "count as forfeits" if chart is self.fitness else "are left out"
        return f"{failed_text(evolution.failed, evolution.matches)}, and {treated}."

    def _traces(self, evolution: Evolution, chart: TraceChart) -> tuple[list[Trace], tuple[float, float]]:
        history, plan = evolution.history, evolution.plan
        if chart is self.win_rates:
            traces = []
            for number, (preset, ink) in enumerate(
                zip(plan.benchmarks, cycle((colours().good, colours().b, *SERIES[5:], *SERIES[:5])))
            ):
                rates = (each.win_rates[number] for each in evolution.champions)
                table = np.array([(each.value, each.low, each.high) for each in rates], float).reshape(-1, 3)
                value, low, high = (100 * table.T).tolist()
                traces.append(Trace(preset.name, ink, value, (low, high)))
            return traces, (0, 100)
        if chart is self.fitness:
            families = range(plan.shape[0])
            return [Trace("", family_ink(n), [each.best[n] for each in history]) for n in families], (0, 0.1)
        if chart is self.lengths:
            return [Trace("", colours().text, [each.stock_seconds for each in history])], (0, 1)
        between = Trace("Between", colours().text, [each.between for each in history])
        within = Trace("Within", colours().muted, [each.within for each in history])
        return [within] if plan.is_duel else [between, within], (0, 1)
