"""The distributions of stock lengths and of final scores."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt

from workbench.gui.plots.chart import Chart
from workbench.gui.theme import colours
from workbench.model.plots import FinalScores, Spread, StockLengths
from workbench.stats.lengths import length_bins
from workbench.stats.queries import Query, lasting, with_margin, with_total
from workbench.stats.results import Result
from workbench.stats.scales import labelled, round_ticks
from workbench.stats.wording import matches_text


class _Histogram(Chart):
    """Bars are percentages, so that a baseline of any size can be laid over them."""

    def __init__(self, title: str, x_label: str, y_label: str) -> None:
        super().__init__(title, x_label, y_label)
        self._bars = self.add(pg.BarGraphItem(x=[0], height=[0], width=0, pen=pg.mkPen(None)))
        self._outline = self.add_baseline()

    def show_bars(self, edges: NDArray[Any], counts: list[NDArray[Any]], **paint: object) -> float:
        """`counts` are the result's and then the baseline's, if there is one. Returns the top of the plot."""
        shares = [100 * each / each.sum() for each in counts]
        width = edges[1] - edges[0]
        self._bars.setOpts(x=edges[:-1] + width / 2, height=shares[0], width=0.85 * width, **paint)
        self._outline.setVisible(len(shares) > 1)
        self._outline.setData(np.repeat(edges, 2)[1:-1], np.repeat(shares[-1], 2))
        ticks = round_ticks(0, max(each.max() for each in shares))
        self.plot.setRange(
            xRange=(edges[0], edges[-1] + 0.06 * np.ptp(edges)), yRange=(0, 1.08 * ticks[-1]), padding=0
        )
        self.set_ticks("left", labelled(ticks))
        return ticks[-1]


class StockLengthChart(_Histogram):
    def __init__(self, declared: StockLengths) -> None:
        super().__init__(declared.title, "Seconds", f"{declared.counted}, %")
        self._counted = declared.counted.lower()
        self._mark = declared.mark or 0.0
        self._note = self.add_text(colours().text, anchor=(-0.05, 0))
        if declared.mark:
            self.add(pg.InfiniteLine(declared.mark, pen=self.pen(colours().text, style=Qt.PenStyle.DashLine)))

    def draw(self, result: Result, baseline: Result | None) -> None:
        rate = result.job.matchup.game.tick_rate
        lengths = [each.summary.stock_ticks for each in (result, baseline) if each]
        ticks, span, counts = length_bins(lengths, rate, at_least=2 * self._mark)
        self._edges, self._counts = np.arange(len(counts[0]) + 1) * span / rate, counts[0]
        top = self.show_bars(self._edges, counts, brush=colours().muted)
        timed = len(lengths[0]) > 1
        self._bars.setVisible(timed)
        self._note.setText("" if timed else "The game reports no seconds.")
        self._note.setPos(0, top)
        self.set_ticks("bottom", labelled(ticks))
        if self._mark:
            longer = lengths[0][int(self._mark * rate) + 1 :].sum() / lengths[0].sum()
            self._note.setText(f"{longer:.0%} over {self._mark:g} s")
            self._note.setPos(self._mark, 1.08 * top)

    def describe(self, result: Result, x: float, y: float) -> str:
        low, high, count = self._bar_at(x)
        span = f"Over {low:g} s" if high == math.inf else f"{low:g} to {high:g} s"
        return f"{span}: {count:,.0f} {self._counted}"

    def search_at(self, result: Result, x: float, y: float) -> Query | None:
        low, high, count = self._bar_at(x)
        return lasting(low, high) if count else None

    def _bar_at(self, x: float) -> tuple[float, float, float]:
        bar = int(np.clip(np.searchsorted(self._edges, x) - 1, 0, last := len(self._counts) - 1))
        return self._edges[bar], math.inf if bar == last else self._edges[bar + 1], self._counts[bar]


class _MarginChart(_Histogram):
    """Matches by how far A came out ahead, in the colour of whoever did."""

    def show_margins(self, margins: list[list[tuple[int, int]]], widest: int) -> int:
        """`margins` has (margin, matches) for the result, and for the baseline. Returns the widest shown."""
        margins = list(filter(None, margins))  # The game may have gained this plot since the baseline.
        widest = max(widest, *(abs(margin) for each in margins for margin, _ in each))
        shown = np.arange(-widest, widest + 1)
        counts = [
            np.bincount(np.array(each)[:, 0] + widest, np.array(each)[:, 1], len(shown)) for each in margins
        ]
        paints = [pg.mkBrush(colour) for colour in (colours().muted, colours().a, colours().b)]
        self.show_bars(
            np.append(shown, widest + 1) - 0.5, counts, brushes=[paints[sign] for sign in np.sign(shown)]
        )
        return widest


class SpreadChart(_MarginChart):
    def __init__(self, declared: Spread) -> None:
        super().__init__(declared.title, declared.axis, "Matches, %")
        self._total = declared.total

    def draw(self, result: Result, baseline: Result | None) -> None:
        widest = self.show_margins(
            [[*each.summary.spreads[self._total].items()] for each in (result, baseline) if each], 1
        )
        self.set_ticks(
            "bottom", labelled([tick for tick in round_ticks(-widest, widest) if abs(tick) <= widest])
        )

    def describe(self, result: Result, x: float, y: float) -> str:
        return f"{round(x):+}: {matches_text(result.summary.spreads[self._total][round(x)])}"

    def search_at(self, result: Result, x: float, y: float) -> Query | None:
        return with_total(self._total, round(x)) if result.summary.spreads[self._total][round(x)] else None


class FinalScoreChart(_MarginChart):
    """Each margin is named after its commonest score."""

    def __init__(self, declared: FinalScores) -> None:
        super().__init__(declared.title, "Score, A–B", "Matches, %")

    def draw(self, result: Result, baseline: Result | None) -> None:
        scores = [each.summary.final_scores for each in (result, baseline) if each]
        to_win = int(result.job.matchup.packed_rules.points_to_win)
        widest = self.show_margins([[(a - b, n) for (a, b), n in each.items()] for each in scores], to_win)
        # The rarest come first, so that the commonest score of each margin is the one left standing.
        named = {a - b: (a, b) for (a, b), _ in reversed(scores[0].most_common())}
        ticks = []
        for margin in {round(widest * share) for share in (-0.85, -0.29, 0.29, 0.85)} - {0}:
            a, b = named.get(margin, (to_win + min(0, margin), to_win - max(0, margin)))
            ticks.append((float(margin), f"{a}–{b}"))
        self.set_ticks("bottom", ticks)

    def describe(self, result: Result, x: float, y: float) -> str:
        scores = [(a, b, n) for (a, b), n in result.summary.final_scores.most_common() if a - b == round(x)]
        return "\n".join(f"{a}–{b}: {matches_text(matches)}" for a, b, matches in scores[:8])

    def search_at(self, result: Result, x: float, y: float) -> Query | None:
        return with_margin(round(x)) if any(a - b == round(x) for a, b in result.final_scores) else None
