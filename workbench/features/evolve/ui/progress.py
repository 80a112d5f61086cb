"""How an evolution has gone, in four plots over its generations."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import cycle, zip_longest
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.features.evolve.evolutions import Evolution, length_label
from workbench.gui.plots.cards import ChartCard
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets.basic import Caption, label, one_line, tip
from workbench.gui.widgets.layouts import column, panel, row
from workbench.model.game import Game
from workbench.plotting.axes import Axes, Scale, shown_unit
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

    def __init__(self, title: str, y_title: str, about: str, *, x_title: str = "", factor: float = 1) -> None:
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

    def measure(self, title: str, y_title: str, factor: float) -> None:
        """Changes what the chart is of."""
        self.heading.setText(title)
        self._y_title = y_title
        self._factor = factor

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
    def __init__(self, game: Game) -> None:
        super().__init__()
        alone = game.seats == 1
        measured = (
            "On fresh seeds." if alone else "Against presets that have no part in training or picking it."
        )
        fair = f" In a field, {100 / game.seats:.3g}% is a fair share." if game.seats > 2 else ""
        relative = "" if alone else " It is against the others, so it does not rise when all improve."
        self.win_rates = TraceChart(
            "Champion's win rate", "Won, %", f"{measured}{fair} Bands are 95% intervals.", factor=100
        )
        self.fitness = TraceChart("Fitness by family", "Best", f"Of each family's best member.{relative}")
        self.lengths = TraceChart(length_label(game), "Seconds", "The mean over the generation's matches.")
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
        self.lengths.setVisible(
            not evolution.history or any(each.stock_seconds for each in evolution.history)
        )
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
            for name, metric in list(evolution.telling.items())[: 1 if plan.is_solo else None]:
                number = list(plan.yardsticks).index(name)
                rates = [each.figures[number] for each in evolution.champions]
                values = [math.nan if rate.value is None else rate.value for rate in rates]
                traces.append(Trace("" if plan.is_solo else name, next(inks), values, rates))
                factor, unit = shown_unit(metric)
                y_title = "Won, %" if metric.share else "Seconds" if unit else metric.label
                chart.measure(f"Champion's {metric.label.lower()}", y_title, factor)
            return traces, (0, 1)
        if chart is self.fitness:
            families = range(plan.shape[0])
            return [Trace("", family_ink(n), [each.best[n] for each in history]) for n in families], (0, 0.1)
        if chart is self.lengths:
            return [Trace("", colours().text, [each.stock_seconds for each in history])], (0, 1)
        between = Trace("Between", colours().text, [each.between for each in history])
        within = Trace("Within", colours().muted, [each.within for each in history])
        return [within] if plan.is_duel else [between, within], (0, 1)
