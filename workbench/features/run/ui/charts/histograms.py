"""The distributions of stock lengths and of final scores."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.features.run.ui.charts.chart import Chart, Probe, baseline_line
from workbench.model.plots import FinalScores, Spread, StockLengths
from workbench.plotting.axes import Scale, numbered
from workbench.plotting.marks import SMALL, Box, Mark, Polyline, Text
from workbench.stats.bins import length_bins
from workbench.stats.intervals import Floats
from workbench.stats.queries import lasting, with_margin, with_total
from workbench.stats.results import Result
from workbench.stats.wording import matches_text


class _Histogram(Chart):
    """Bars are percentages, so that a baseline of any size can be laid over them."""

    def draw_bars(
        self, across: Scale, edges: Floats, counts: list[NDArray[Any]], inks: Iterable[str]
    ) -> Iterator[Mark]:
        """`counts` are the result's and then the baseline's, if there is one."""
        shares = [100 * each / each.sum() for each in counts]
        up = Scale.around(0, max(each.max() for each in shares), self.y_title)
        self.axes = axes = self.fit_axes(across, up)
        for span, share, ink in zip(pairwise(edges.tolist()), shares[0].tolist(), inks, strict=False):
            if share:
                x, y, width, height = axes.rect(span, (0, share))
                gap = 1 if width > 2 else 0
                yield Box(x + gap, y, width - gap, height, ink)
        for pinned in shares[1:]:
            yield baseline_line(*axes.points(edges.repeat(2)[1:-1], pinned.repeat(2)))


class StockLengthChart(_Histogram):
    def __init__(self, declared: StockLengths) -> None:
        super().__init__(declared.title, "Seconds", f"{declared.counted}, %")
        self._counted = declared.counted.lower()
        self._mark = declared.mark or 0.0

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        ticks, edges, counts = self._bins(result)
        across = Scale(0, edges[-1], numbered(ticks), self.x_title)
        bars = list(self.draw_bars(across, edges, counts, repeat("muted")))
        lengths = result.summary.stock_ticks
        if len(lengths) > 1:
            yield from bars
        note = "" if len(lengths) > 1 else "The game reports no seconds."
        x = self.axes.x(self._mark)
        if self._mark:
            longer = lengths[int(self._mark * result.job.matchup.game.tick_rate) + 1 :].sum() / lengths.sum()
            note = f"{longer:.0%} over {self._mark:g} s"
            yield Polyline([(x, self.axes.top), (x, self.axes.bottom)], "text", dashes=(4, 2))
        yield Text(x + 4, self.axes.top + 8, note, size=SMALL)

    def probe(self, result: Result, x: float, y: float) -> Probe:
        _, edges, (counts, *_) = self._bins(result)
        last = len(counts) - 1
        bar = int(np.clip(np.searchsorted(edges, x) - 1, 0, last))
        low, high = edges[bar], math.inf if bar == last else edges[bar + 1]
        span = f"Over {low:g} s" if bar == last else f"{low:g} to {high:g} s"
        query = lasting(low, high) if counts[bar] else None
        return Probe(f"{span}: {counts[bar]:,.0f} {self._counted}", query)

    def _bins(self, result: Result) -> tuple[list[float], Floats, list[NDArray[Any]]]:
        """Returns the ticks of the axis, the edges of the bins, and the counts as `draw_bars` takes them."""
        rate = result.job.matchup.game.tick_rate
        lengths = [each.summary.stock_ticks for each in (result, self.baseline) if each]
        ticks, span, counts = length_bins(lengths, rate, at_least=2 * self._mark)
        return ticks, np.arange(len(counts[0]) + 1.0) * span / rate, counts


class _MarginChart(_Histogram):
    """It counts matches by how far A came out ahead, in the colour of whoever did."""

    def draw_margins(self, margins: list[list[tuple[int, int]]], at_least: int) -> Iterator[Mark]:
        """`margins` has pairs of a margin and its matches, for the result and then for the baseline."""
        margins = list(filter(None, margins))  # The game may have gained this plot since the baseline.
        widest = max(at_least, *(abs(margin) for each in margins for margin, _ in each))
        shown = range(-widest, widest + 1)
        tables = map(np.array, margins)
        counts = [np.bincount(table[:, 0] + widest, table[:, 1], len(shown)) for table in tables]
        inks = ("a" if margin > 0 else "b" if margin < 0 else "muted" for margin in shown)
        across = Scale.within(-widest - 0.5, widest + 0.5, self.x_title, most=5, whole=True)
        return self.draw_bars(across, np.arange(-widest - 0.5, widest + 1), counts, inks)


class SpreadChart(_MarginChart):
    def __init__(self, declared: Spread) -> None:
        super().__init__(declared.title, declared.axis, "Matches, %")
        self._total = declared.total

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        spreads = [[*each.summary.spreads[self._total].items()] for each in (result, baseline) if each]
        return self.draw_margins(spreads, at_least=1)

    def probe(self, result: Result, x: float, y: float) -> Probe:
        matches = result.summary.spreads[self._total][round(x)]
        query = with_total(self._total, round(x)) if matches else None
        return Probe(f"{round(x):+}: {matches_text(matches)}", query)


class FinalScoreChart(_MarginChart):
    """Each margin is named after its commonest score."""

    def __init__(self, declared: FinalScores) -> None:
        super().__init__(declared.title, "Score, A–B", "Matches, %")

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        to_win = int(result.job.matchup.packed_rules.points_to_win)
        scores = [each.summary.final_scores for each in (result, baseline) if each]
        yield from self.draw_margins([[(a - b, n) for (a, b), n in each.items()] for each in scores], to_win)
        # The rarest come first, so that the commonest score of each margin is the one left standing.
        named = {a - b: (a, b) for (a, b), _ in reversed(scores[0].most_common())}
        widest = int(self.axes.across.high)
        ticks = []
        for margin in sorted({round(widest * share) for share in (-0.85, -0.29, 0.29, 0.85)} - {0}):
            a, b = named.get(margin, (to_win + min(0, margin), to_win - max(0, margin)))
            ticks.append((margin, f"{a}–{b}"))
        self.axes = replace(self.axes, across=replace(self.axes.across, ticks=ticks))

    def probe(self, result: Result, x: float, y: float) -> Probe:
        scores = [(a, b, n) for (a, b), n in result.summary.final_scores.most_common() if a - b == round(x)]
        text = "\n".join(f"{a}–{b}: {matches_text(matches)}" for a, b, matches in scores[:8])
        return Probe(text, with_margin(round(x)) if scores else None)
