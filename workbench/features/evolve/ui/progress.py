"""How an evolution has gone, in four plots over its generations."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import cycle, zip_longest
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.features.evolve.evolutions import Evolution
from workbench.gui.plots.cards import ChartCard
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets.basic import Caption, label, one_line, tip
from workbench.gui.widgets.layouts import column, panel, row
from workbench.plotting.axes import Axes, Scale
from workbench.plotting.marks import SERIES, Drawing
from workbench.stats.intervals import Estimate, Floats
from workbench.stats.wording import failed_text, matches_text

_MOST_IN_A_KEY = 4


class Trace(NamedTuple):
    name: str
    ink: str
    values: Sequence[float]
    intervals: Sequence[Estimate] = ()


def family_ink(family: int) -> str:
    return SERIES[family % len(SERIES)]


class TraceChart(ChartCard):
    """Most happens in the first generations, so they are on a logarithmic scale."""

    def __init__(self, title: str, y_title: str, about: str, *, x_title: str = "", factor: int = 1) -> None:
        self._names = [label(style="small") for _ in range(_MOST_IN_A_KEY)]
        key = panel(row(*self._names))
        key.setFixedHeight(key.fontMetrics().height())
        self.failures = Caption(style="problem")  # It is on the card, so that a saved image has it.
        self.failures.hide()
        super().__init__(title, key, footer=self.failures)
        self._x_title = x_title
        self._y_title = y_title
        self._factor = factor
        self.canvas.setMinimumHeight(70)
        self.setToolTip(tip(about))
        self.show_traces([], 1, [], (0, 1))

    def show_traces(
        self, generations: Sequence[int], last: int, traces: Sequence[Trace], reach: tuple[float, float]
    ) -> None:
        """The vertical axis covers `reach` at least."""
        across = Scale.of_counts(0, math.log10(max(2, last)), self._x_title)
        shown = np.concatenate([reach, *(trace.values for trace in traces)])
        up = Scale.around(np.nanmin(shown), np.nanmax(shown), self._y_title, most=3, factor=self._factor)
        self.canvas.set_source(partial(self._drawing, across, up, np.log10(generations), traces))
        named = [trace for trace in traces if trace.name][:_MOST_IN_A_KEY]
        for name, trace in zip_longest(self._names, named):
            text = one_line(trace.name)[:12] if trace else ""
            if text != name.text():
                name.setText(text)
                name.setStyleSheet(f"color: {trace.ink}" if trace else "")
            name.setVisible(bool(text))

    def _drawing(
        self, across: Scale, up: Scale, logs: Floats, traces: Sequence[Trace], width: float
    ) -> Drawing:
        axes = Axes.filling(across, up, width, self.canvas.height())
        drawing = Drawing(width, self.canvas.height(), [*axes.marks()])
        for trace in traces:
            if trace.intervals:
                drawing.add(*axes.confidence_band(logs, trace.intervals, trace.ink))
            drawing.add(*axes.curve(logs, trace.values, trace.ink, width=1))
        return drawing


class ProgressPlots(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.win_rates = TraceChart(
            "Champion's win rate", "Won, %",
            "Against presets that have no part in training or picking it. Bands are 95% intervals.",
            factor=100,
        )  # fmt: skip
        self.fitness = TraceChart(
            "Fitness by family", "Best",
            "Of each family's best member. It is against the others, so it does not rise when all improve.",
        )  # fmt: skip
        self.lengths = TraceChart("Stock length", "Seconds", "The mean over the generation's matches.")
        self.diversity = TraceChart(
            "Diversity", "Spread",
            "The standard deviation of a typical weight: between the families' means, and within a family.",
            x_title="Generation",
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
            return f"{matches_text(failed)} failed, which the bands allow for." if failed else ""
        if chart is self.diversity or not evolution.failed:
            return ""
        treated = "count as forfeits" if chart is self.fitness else "are left out"
        return f"{failed_text(evolution.failed, evolution.matches)}, and {treated}."

    def _traces(self, evolution: Evolution, chart: TraceChart) -> tuple[list[Trace], tuple[float, float]]:
        history = evolution.history
        plan = evolution.plan
        if chart is self.win_rates:
            traces = []
            inks = cycle((colours().good, colours().b, *SERIES[5:], *SERIES[:5]))
            for number, preset in enumerate(plan.benchmarks):
                rates = [each.win_rates[number] for each in evolution.champions]
                values = [math.nan if rate.value is None else rate.value for rate in rates]
                traces.append(Trace(preset.name, next(inks), values, rates))
            return traces, (0, 1)
        if chart is self.fitness:
            families = range(plan.shape[0])
            return [Trace("", family_ink(n), [each.best[n] for each in history]) for n in families], (0, 0.1)
        if chart is self.lengths:
            return [Trace("", colours().text, [each.stock_seconds for each in history])], (0, 1)
        between = Trace("Between", colours().text, [each.between for each in history])
        within = Trace("Within", colours().muted, [each.within for each in history])
        return [within] if plan.is_duel else [between, within], (0, 1)
