"""The charts that any game can ask for. Those that need a player or many seats are in shape_charts.py."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, repeat
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from workbench.features.run.ui.chart import (
    Chart,
    PersonDot,
    Probe,
    baseline_line,
    fair_share_note,
    guide_line,
)
from workbench.features.run.ui.person import INK, PersonMatch, PersonResults, PersonValue
from workbench.gui.widgets.inputs import Picker
from workbench.model.external import REPORTED
from workbench.model.game import SIDES, Game
from workbench.model.metrics import WIN_RATE, Metric
from workbench.model.plots import Counts, DeathMap, FinalScores, Ranking, Spread, StockLengths, WinRate
from workbench.plotting.axes import Axes, Scale, extent, numbered
from workbench.plotting.marks import SMALL, Box, Mark, Polyline, Raster, Text, small_text
from workbench.stats.bins import length_bins
from workbench.stats.headlines import win_gauge
from workbench.stats.intervals import Estimate, Floats
from workbench.stats.queries import behind, dying, lasting, with_margin, with_total
from workbench.stats.results import Result
from workbench.stats.wording import estimate_text, matches_text, role_text, value_text

_BAR = 0.3  # A bar takes this share of its group's height, and the group's name takes the rest.
# A's panel reaches from 0 to 1 and B's from 1 to 2. The names and the bars take these shares of each.
_NAMES = 0.5
_BARS = 0.48
_MOST_DOTS = 30  # More would hide the bars, so then a person's play is shown as an outline.
_SPACING = 1.08  # from one map to the next, in widths of a map


class WinRateChart(Chart):
    """It shows the win rate inside its interval, which narrows as matches arrive."""

    def __init__(self, declared: WinRate, game: Game) -> None:
        side = game.player_side
        winner = "A" if side is None else role_text(game, side)
        super().__init__(declared.title, "Matches played", f"Won by {winner}, %")
        self._fair_share = 1 / game.seats if side is None else None  # A player has no equal to share with.
        self._names_player = side is not None and declared == WinRate()

    def title_of(self, result: Result) -> str:
        gauge = win_gauge(result.job.matchup.game)
        return (
            f"{gauge.label} {value_text(gauge.metric, result.lead_rate)}"
            if self._names_player
            else self.title
        )

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        trace = result.win_rate_trace()
        logs = np.log10(list(trace))
        rates = list(trace.values())
        if len(rates) == 1:  # There are too few matches for a curve.
            logs = np.append(logs - 1, logs)
            rates *= 2
        pinned = extent([Estimate(baseline.lead_rate.value)] if baseline else [])
        fair = self._fair_share
        is_field = result.job.matchup.game.seats > 2
        own = self._own_rate(result)
        shown = extent([*rates, *own.values()]) + pinned + ([fair] if fair and is_field else []) or [0, 1]
        counts = [logs[0], math.log10(result.matches_wanted)]
        counts += (log + margin for log in own for margin in (-0.2, 0.2))
        self.axes = axes = self.fit_axes(
            Scale.of_counts(min(counts), max(counts), self.x_title),
            Scale.around(min(shown), max(shown), self.y_title, factor=100),
        )
        if fair and axes.up.low <= fair <= axes.up.high:
            yield guide_line((axes.left, axes.y(fair)), (axes.right, axes.y(fair)))
        yield from axes.confidence_band(logs, rates, SIDES[result.lead_side])
        yield from axes.curve(logs, [rate.value or 0 for rate in rates], SIDES[result.lead_side])
        if fair and is_field:
            yield fair_share_note(axes, fair)
        for y in map(axes.y, pinned):
            yield baseline_line((axes.left, y), (axes.right, y))
        for log, rate in own.items():
            yield from axes.error_bars(log, rate, INK, width=2)

    def legend_of(self, result: Result, person: PersonResults) -> str:
        return f"{person.whose(result.lead_side)} ({len(person.finished):,})" if person.finished else ""

    def person_dots(self, result: Result, person: PersonResults) -> Iterator[PersonDot]:
        for log, rate in self._own_rate(result).items():
            figures = f"{estimate_text(WIN_RATE, rate)} of {matches_text(len(person.finished))}"
            text = f"{person.whose(result.lead_side)}: won {figures}"
            yield PersonDot(self.axes.pixel(log, rate.value or 0), text)

    def _own_rate(self, result: Result) -> dict[float, Estimate]:
        """Returns the rate in the person's matches, if there is one, by its place on the axis of matches."""
        if not (self.person and self.person.finished):
            return {}
        return {math.log10(len(self.person.finished)): self.person.mean(result.lead_side, WIN_RATE.name)}

    def probe(self, result: Result, x: float, y: float) -> Probe:
        trace = result.win_rate_trace()
        matches = min(trace, key=lambda matches: abs(math.log10(matches) - x))
        game = result.job.matchup.game
        figures = estimate_text(game.role(0).metrics["win_rate"], trace[matches])
        return Probe(f"After {matches:,} matches: {figures}", behind(game, result.lead_side, "win_rate"))


class HistogramChart(Chart):
    """Bars are percentages, so that a baseline of any size can be laid over them."""

    side_of_edges: Literal["left", "right"] = "right"  # A value on an edge counts for the bar on this side.

    def own_values(self, result: Result) -> list[PersonValue]:
        """Returns what the person's play adds to the plot."""
        raise NotImplementedError

    def legend_of(self, result: Result, person: PersonResults) -> str:
        own = self.own_values(result)
        return f"You ({len(own):,}{' stocks' if own[-1].stock else ''})" if own else ""

    def person_dots(self, result: Result, person: PersonResults) -> Iterator[PersonDot]:
        own = self.own_values(result)
        return self.piled(own if len(own) <= _MOST_DOTS else [])

    def draw_bars(
        self, across: Scale, edges: Floats, counts: list[NDArray[Any]], inks: Iterable[str]
    ) -> Iterator[Mark]:
        """`counts` are the result's and then the baseline's, if there is one."""
        shares = [100 * each / each.sum() for each in counts]
        own = [each.value for each in self.own_values(self.result)] if self.result else []
        bins = np.searchsorted(edges[1:-1], own, self.side_of_edges)
        outlines = (
            [100 * np.bincount(bins, minlength=len(edges) - 1) / len(own)] if len(own) > _MOST_DOTS else []
        )
        up = Scale.around(0, max(each.max() for each in shares + outlines), self.y_title)
        self.axes = axes = self.fit_axes(across, up)
        for span, share, ink in zip(pairwise(edges.tolist()), shares[0].tolist(), inks, strict=False):
            if share:
                x, y, width, height = axes.rect(span, (0, share))
                gap = 1 if width > 2 else 0
                yield Box(x + gap, y, width - gap, height, ink)
        for pinned in shares[1:]:
            yield baseline_line(*axes.points(edges.repeat(2)[1:-1], pinned.repeat(2)))
        for outline in outlines:
            yield Polyline(axes.points(edges.repeat(2)[1:-1], outline.repeat(2)), INK, width=1.5)


class StockLengthChart(HistogramChart):
    side_of_edges = "left"

    def __init__(self, declared: StockLengths) -> None:
        super().__init__(declared.title, "Seconds", f"{declared.counted}, %")
        self._counted = declared.counted.lower()
        self._mark = declared.mark or 0.0

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        ticks, edges, counts = self._bins(result)
        across = Scale(0, edges[-1], numbered(ticks), self.x_title)
        yield from self.draw_bars(across, edges, counts, repeat("muted"))
        if self._mark:
            lengths = result.summary.stock_ticks
            x = self.axes.x(self._mark)
            longer = lengths[int(self._mark * result.job.matchup.game.tick_rate) + 1 :].sum() / lengths.sum()
            yield Polyline([(x, self.axes.top), (x, self.axes.bottom)], "text", dashes=(4, 2))
            yield Text(x + 4, self.axes.top + 8, f"{longer:.0%} over {self._mark:g} s", size=SMALL)

    def own_values(self, result: Result) -> list[PersonValue]:
        matches = self.person.matches if self.person else ()
        if result.job.matchup.game.can.be_stepped:
            return [stock for match in matches for stock in match.stocks()]
        return [PersonValue(match.seconds, match) for match in matches if match.is_timed]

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
        longest = max([2 * self._mark, *(each.value for each in self.own_values(result))])
        ticks, span, counts = length_bins(lengths, rate, at_least=longest)
        return ticks, np.arange(len(counts[0]) + 1.0) * span / rate, counts


class _MarginChart(HistogramChart):
    """It counts matches by how far A came out ahead, in the colour of whoever did."""

    def margin_of(self, match: PersonMatch) -> float:
        raise NotImplementedError

    def own_values(self, result: Result) -> list[PersonValue]:
        return (
            [PersonValue(self.margin_of(each), each) for each in self.person.finished] if self.person else []
        )

    def draw_margins(self, margins: list[list[tuple[int, int]]], at_least: int) -> Iterator[Mark]:
        """`margins` has pairs of a margin and its matches, for the result and then for the baseline."""
        margins = list(filter(None, margins))  # The game may have gained this plot since the baseline.
        own = (math.ceil(abs(self.margin_of(each))) for each in (self.person.finished if self.person else ()))
        widest = max(at_least, *own, *(abs(margin) for each in margins for margin, _ in each))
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

    def margin_of(self, match: PersonMatch) -> float:
        totals = match.totals(0)
        return totals.get(REPORTED + self._total, totals.get(self._total, 0))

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

    def margin_of(self, match: PersonMatch) -> float:
        return match.score(0) - match.score(1)

    def probe(self, result: Result, x: float, y: float) -> Probe:
        scores = [(a, b, n) for (a, b), n in result.summary.final_scores.most_common() if a - b == round(x)]
        text = "\n".join(f"{a}–{b}: {matches_text(matches)}" for a, b, matches in scores[:8])
        return Probe(text, with_margin(round(x)) if scores else None)


class CountsChart(Chart):
    """It has a bar for each player of the totals behind some metrics."""

    def __init__(self, declared: Counts, game: Game) -> None:
        super().__init__(declared.title, declared.axis)
        self.canvas.setMinimumHeight(30 + 33 * len(declared.metrics))
        self._names = [game.metrics[name].label for name in declared.metrics]
        # Each bar is known by its middle, which is counted in groups from the top.
        self._bars = {
            group + 0.52 + _BAR * side: (side, metric)
            for group, name in enumerate(declared.metrics)
            for side in game.sides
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
        most = max(3, *counts.values(), *expected.values(), *self._own_counts(result).values())
        reach = 1.4 * most  # This leaves room for the figures.
        across = Scale.within(0, reach, self.x_title, whole=True)
        self.axes = axes = replace(self.fit_axes(across, Scale(len(self._names), 0)), top=0)
        for group, name in enumerate(self._names):
            yield Text(axes.left, axes.y(group + 0.4) - 6, name, size=SMALL)
        for y, (side, _) in self._bars.items():
            yield Box(*axes.rect((0, counts[y]), (y - 0.4 * _BAR, y + 0.4 * _BAR)), SIDES[side])
            yield small_text(self.canvas.width(), axes.y(y), f"{counts[y]:,.0f}", SIDES[side])
        for y, count in expected.items():
            yield baseline_line(axes.pixel(count, y - _BAR / 2), axes.pixel(count, y + _BAR / 2))

    def legend_of(self, result: Result, person: PersonResults) -> str:
        return _legend_of_both(person)

    def person_dots(self, result: Result, person: PersonResults) -> Iterator[PersonDot]:
        for y, count in self._own_counts(result).items():
            text = f"{_own_figure(person, *self._bars[y])}\nThe dot is what that would come to in this run."
            yield PersonDot(self.axes.pixel(count, y), text)

    def _own_counts(self, result: Result) -> dict[float, float]:
        """Returns what the rates in the person's matches would come to over the result's cases."""
        if not (self.person and self.person.finished):
            return {}
        return {
            y: rate * result.cases(metric.name, side)
            for y, (side, metric) in self._bars.items()
            if (rate := self.person.mean(side, metric.name).value) is not None
        }

    def probe(self, result: Result, x: float, y: float) -> Probe:
        # A group's name belongs to the bar below it.
        side, metric = self._bars[min(self._bars, key=lambda middle: abs(middle - _BAR / 4 - y))]
        figures = estimate_text(metric, result.metrics_of(side)[metric.name])
        game = result.job.matchup.game
        query = behind(game, side, metric.name) if result.count(metric.name, side) else None
        return Probe(f"{metric.label} of {SIDES[side].upper()}: {figures}\n{metric.help}", query)


class RankingChart(Chart):
    """It shows some of each player's metrics in the order of their size."""

    def __init__(self, declared: Ranking, game: Game) -> None:
        super().__init__(declared.title, declared.axis)
        self.canvas.setMinimumHeight(108)
        self._metrics = [[game.role(side).metrics[name] for name in declared.metrics] for side in game.sides]
        self._sides = game.sides
        self._scale = Scale(0, 1)  # It is that of each panel's bars, in the latest drawing.

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        panels = [self._ranked(result, side) for side in self._sides]
        pinned = [self._ranked(baseline, side) if baseline else {} for side in self._sides]
        own = [self._own_values(side) for side in self._sides]
        longest = max(1e-9, *(value for each in panels + pinned + own for value in each.values()))
        self._scale = scale = Scale.around(0, longest, most=3)
        across = self._across
        ticks = [(across(side, value), label) for side in self._sides for value, label in scale.ticks]
        rows = Scale(max(1, *map(len, panels)) - 0.4, -0.5)
        halves = Scale(0, len(panels), ticks, self.x_title, grid=True)
        self.axes = axes = self.fit_axes(halves, rows, top=0)
        for side, panel in enumerate(panels):
            start = across(side, 0)
            for row, (metric, value) in enumerate(panel.items()):
                yield Text(axes.x(start) - 4, axes.y(row), metric.brief, anchor="end", size=SMALL)
                yield Box(*axes.rect((start, across(side, value)), (row - 0.35, row + 0.35)), SIDES[side])
                if metric in pinned[side]:
                    x = across(side, pinned[side][metric])
                    yield baseline_line(axes.pixel(x, row - 0.45), axes.pixel(x, row + 0.45))

    def probe(self, result: Result, x: float, y: float) -> Probe:
        side = self._sides[-1] if x >= 1 else 0
        if not (metric := dict(enumerate(self._ranked(result, side))).get(round(y))):
            return Probe()
        figures = estimate_text(metric, result.metrics_of(side)[metric.name])
        query = behind(result.job.matchup.game, side, metric.name)
        return Probe(f"{SIDES[side].upper()}, {metric.label}: {figures}\n{metric.help}", query)

    def legend_of(self, result: Result, person: PersonResults) -> str:
        return _legend_of_both(person)

    def person_dots(self, result: Result, person: PersonResults) -> Iterator[PersonDot]:
        for side in self._sides:
            own = self._own_values(side)
            for row, metric in enumerate(self._ranked(result, side)):
                if metric in own:
                    at = self.axes.pixel(self._across(side, own[metric]), row)
                    yield PersonDot(at, _own_figure(person, side, metric))

    def _across(self, side: int, value: float) -> float:
        return side + _NAMES + _BARS * value / self._scale.high

    def _own_values(self, side: int) -> dict[Metric, float]:
        if not (self.person and self.person.finished):
            return {}
        values = ((metric, self.person.mean(side, metric.name).value) for metric in self._metrics[side])
        return {metric: value for metric, value in values if value is not None}

    def _ranked(self, result: Result, side: int) -> dict[Metric, float]:
        """Returns the values of those metrics that have cases, the largest first."""
        values = ((metric, result.metrics_of(side)[metric.name].value) for metric in self._metrics[side])
        known = [(metric, value) for metric, value in values if value is not None]
        return dict(sorted(known, key=lambda bar: -bar[1]))


def _legend_of_both(person: PersonResults) -> str:
    """The dots on the other side's bars are its figures against the person."""
    return f"With you ({len(person.finished):,})" if person.finished else ""


def _own_figure(person: PersonResults, side: int, metric: Metric) -> str:
    return f"{person.whose(side)}, {metric.label}: {estimate_text(metric, person.mean(side, metric.name))}"


class DeathMapChart(Chart):
    """It shows where on the stage each player dies."""

    def __init__(self, declared: DeathMap, game: Game) -> None:
        cause = Picker("Cause of death")
        super().__init__(declared.title, "", "", cause)
        self.cause = cause
        self.cause.addItems(["Any cause", *game.causes])
        self.cause.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.cause.setVisible(len(game.causes) > 1)
        self.cause.currentIndexChanged.connect(lambda: self.show_results(self.result, self.baseline))
        self._seats = declared.seats

    def legend_of(self, result: Result, person: PersonResults) -> str:
        return ""  # A synopsis does not say where anybody died.

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        stage = result.job.matchup.stage
        across = Scale(-stage.half_width, (1 + 2 * _SPACING) * stage.half_width)
        up = Scale(-stage.half_height, stage.half_height)
        # Both directions get the same zoom, and the maps stand in the middle.
        room = np.array([self.canvas.width(), self.canvas.height()])
        size = np.array([across.high - across.low, up.high - up.low])
        margins = (room - size * min(room / size)) / 2
        self.axes = axes = Axes(across, up, *margins.tolist(), *(room - margins).tolist())
        counts = self._counts(result)
        # The square root keeps rare places visible beside the hot spots. Both maps share one scale.
        heat = np.sqrt(counts / max(1, counts.max()))
        for side, ink in enumerate(SIDES):
            middle = 2 * stage.half_width * _SPACING * side
            rect = axes.rect((middle - stage.half_width, middle + stage.half_width))
            yield Box(*rect, "floor")
            yield Raster(*rect, ink, heat[side, ::-1])
            lines = f"{ink.upper()}: {counts[side].sum():,}", self._seats[side]
            for line, shift in zip(lines, (-6, 6), strict=True):
                yield Text(axes.x(middle), axes.y(0) + shift, line, ink, anchor="middle", size=SMALL)

    def probe(self, result: Result, x: float, y: float) -> Probe:
        game = result.job.matchup.game
        stage = result.job.matchup.stage
        place, across = divmod(x / 2 / stage.half_width + 0.5, _SPACING)
        up = y / 2 / stage.half_height + 0.5
        if not (place in (0, 1) and across < 1 and 0 <= up < 1):
            return Probe()
        side = int(place)
        counts = self._counts(result)[side]
        rows, columns = counts.shape
        row, column = int(up * rows), int(across * columns)
        text = f"{SIDES[side].upper()} died here {counts[row, column]:,} times."
        if game.symmetric:
            text += "\nMatches with swapped seats are turned to match."
        middle = (
            stage.half_width * ((2 * column + 1) / columns - 1),
            stage.half_height * ((2 * row + 1) / rows - 1),
        )
        cause = self.cause.currentText() if self.cause.currentIndex() else ""
        return Probe(text, dying(game, side, cause, middle) if counts[row, column] else None)

    def _counts(self, result: Result) -> NDArray[Any]:
        deaths = result.summary.deaths
        cause = self.cause.currentIndex() - 1
        counts: NDArray[Any] = deaths.sum(axis=1) if cause < 0 else deaths[:, cause]
        return counts
