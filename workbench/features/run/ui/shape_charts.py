"""The charts of games with a player, and of games whose seats matter."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from workbench.features.run.ui.chart import (
    Chart,
    PersonDot,
    Probe,
    baseline_line,
    fair_share_note,
    guide_line,
)
from workbench.features.run.ui.charts import HistogramChart
from workbench.features.run.ui.person import INK, PersonMatch, PersonResults, PersonValue
from workbench.model.game import SIDES
from workbench.model.gauges import gauges
from workbench.model.metrics import WIN_RATE
from workbench.model.plots import Placings, Scores, SeatAdvantage, Survival
from workbench.plotting.axes import Scale, extent
from workbench.plotting.marks import SMALL, Box, Mark, Polyline, Text, dot, small_text, text_width
from workbench.stats.bins import amount_bins
from workbench.stats.headlines import LENGTH
from workbench.stats.histograms import Histogram
from workbench.stats.intervals import Estimate, Floats
from workbench.stats.lifetimes import cut_off_at, median_lifetime, survivors
from workbench.stats.queries import behind, lasting, placed, won_from
from workbench.stats.results import Result
from workbench.stats.seats import Seating
from workbench.stats.wording import estimate_text, matches_text, place_text, value_text

_POINTS = 200  # A curve is drawn through so many.
_HALF_BAR = 0.35


class SurvivalChart(Chart):
    """The curve ends where the longest match did, since nothing is known of later times."""

    def __init__(self, declared: Survival) -> None:
        super().__init__(declared.title, "Seconds", "Not yet lost, %")

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        if not result.summary.lifetimes.cases:
            return
        both = [each for each in (result, baseline) if each and each.summary.lifetimes.cases]
        times = [np.linspace(0, _longest(each), _POINTS) for each in both]
        curves = list(map(survivors, both, times))
        shares = [np.array([each.value for each in curve], float) for curve in curves]
        own = _timed(self.person)
        longest = max([each[-1] for each in times] + [each.seconds for each in own])
        across = Scale.within(0, 1.02 * longest, self.x_title, most=6)
        self.axes = axes = self.fit_axes(across, Scale.around(0, 1, self.y_title, factor=100))
        ink = SIDES[result.lead_side]
        yield from axes.confidence_band(times[0], curves[0], ink)
        yield from axes.curve(times[0], shares[0], ink)
        for seconds, pinned in zip(times[1:], shares[1:], strict=True):
            yield baseline_line(*axes.points(seconds, pinned))
        if own:
            ends = np.unique([0, *(each.seconds for each in own)])
            steps = ends.repeat(2)[1:], _own_survivors(own, ends).repeat(2)[:-1]
            yield Polyline(list(map(axes.pixel, *steps)), INK, width=1.5)
        if (median := median_lifetime(result)).value is not None:
            x, y = axes.pixel(across.clamp(median.value), 0.5)
            yield guide_line((axes.left, y), (x, y), (x, axes.bottom))
            yield dot(x, y, 3, "text")
            yield self._note(x, y, f"Half by {value_text(result.job.matchup.game.metrics[LENGTH], median)}")
        if limit := cut_off_at(result):
            x = axes.x(limit)
            yield Polyline([(x, axes.top), (x, axes.bottom)], "text", dashes=(4, 2))
            y = axes.bottom - 8 if shares[0][-1] > 0.5 else axes.top + 8
            yield small_text(x - 4, y, "Time limit", "text")

    def person_dots(self, result: Result, person: PersonResults) -> Iterator[PersonDot]:
        own = _timed(person)
        shares = _own_survivors(own, np.array([each.seconds for each in own]))
        for match, share in zip(own, shares.tolist(), strict=True):
            at = self.axes.pixel(match.seconds, share)
            yield PersonDot(at, PersonValue(match.seconds, match).text, match.path)

    def probe(self, result: Result, x: float, y: float) -> Probe:
        if not result.summary.lifetimes.cases:
            return Probe()
        seconds = float(f"{np.clip(x, 0, _longest(result)):.3g}")
        (share,) = survivors(result, np.array([seconds]))
        text = f"After {seconds:g} s: {estimate_text(WIN_RATE, share)} have not lost"
        return Probe(text, lasting(seconds) if seconds < _longest(result) else None)

    def _note(self, x: float, y: float, text: str) -> Text:
        """The curve falls, so there is room above a point on its right, and below on its left."""
        if x + 6 + text_width(text, SMALL) < self.axes.right:
            return small_text(x + 6, y - 8, text, "text", "start")
        return small_text(x - 6, y + 9, text, "text")


def _timed(person: PersonResults | None) -> list[PersonMatch]:
    return [each for each in person.finished if each.is_timed] if person else []


def _own_survivors(matches: list[PersonMatch], seconds: Floats) -> Floats:
    """As with the bots, a match that was won or drawn is never lost."""
    totals = [each.totals(each.side) for each in matches]
    lives = [np.inf if each.get("points") else each.get("seconds", 0) for each in totals]
    return Histogram.of(np.array(lives), np.array([each.get("timeouts", 0) for each in totals])).beyond(
        seconds
    )


def _longest(result: Result) -> float:
    """Without a time limit, it leaves out the last 1%, which would squeeze all the rest."""
    ticks = result.summary.stock_ticks
    nearly_all = float(np.searchsorted(ticks.cumsum(), 0.99 * ticks.sum()))
    return max(cut_off_at(result) or 0, max(1, nearly_all) / result.job.matchup.game.tick_rate)


class ScoreChart(HistogramChart):
    def __init__(self, declared: Scores) -> None:
        super().__init__(declared.title, "Score", "Matches, %")

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        edges, counts = self._bins(result)
        if counts[0].any():
            across = Scale.within(edges[0], edges[-1], self.x_title, most=6)
            yield from self.draw_bars(across, edges, [each for each in counts if each.any()], repeat("a"))

    def own_values(self, result: Result) -> list[PersonValue]:
        matches = self.person.finished if self.person else []
        return [PersonValue(each.score(0), each) for each in matches if each.totals(0).get("scored_matches")]

    def probe(self, result: Result, x: float, y: float) -> Probe:
        edges, (counts, *_) = self._bins(result)
        bar = int(np.clip(np.searchsorted(edges, x) - 1, 0, len(counts) - 1))
        text = f"{edges[bar]:g} to {edges[bar + 1]:g}: {matches_text(int(counts[bar]))}"
        return Probe(text, behind(result.job.matchup.game, 0, "score"))

    def _bins(self, result: Result) -> tuple[Floats, list[Floats]]:
        score = gauges(result.job.matchup.game)["score"]
        bots = [each.summary.histograms[score] for each in (result, self.baseline) if each]
        own = np.array([each.value for each in self.own_values(result)])
        edges, counts = amount_bins([*bots, Histogram.of(own, np.zeros(len(own)))])
        return edges, counts[:-1]


class _SharesChart(Chart):
    """It has a bar for each seat or place, and a line where all would be if every one had the same chance."""

    ink = "a"

    def shares(self, seating: Seating) -> list[Estimate]:
        raise NotImplementedError

    def name(self, number: int) -> str:
        raise NotImplementedError

    def explain(self, seating: Seating, number: int) -> Probe:
        raise NotImplementedError

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        seatings = (each.summary.seating for each in (result, baseline) if each)
        shares, *pinned = map(self.shares, filter(None, seatings))
        fair = 1 / len(shares)
        ticks = [(number, self.name(number)) for number in range(len(shares))]
        highest = max(fair, *(value for each in (shares, *pinned) for value in extent(each)))
        self.axes = axes = self.fit_axes(
            Scale(-0.5, len(shares) - 0.5, ticks, self.x_title),
            Scale.around(0, 1.15 * highest if highest < 0.85 else 1, self.y_title, factor=100),
        )
        for number, share in enumerate(shares):
            yield Box(*axes.rect((number - _HALF_BAR, number + _HALF_BAR), (0, share.value or 0)), self.ink)
            yield from axes.error_bars(number, share)
        for number, share in enumerate(pinned[0] if pinned else []):
            yield baseline_line(*(axes.pixel(number + end, share.value or 0) for end in (-0.45, 0.45)))
        yield Polyline([(axes.left, axes.y(fair)), (axes.right, axes.y(fair))], "text", dashes=(1, 2))
        yield fair_share_note(axes, fair)

    def probe(self, result: Result, x: float, y: float) -> Probe:
        seating = result.summary.seating
        number = round(x)
        return self.explain(seating, number) if seating and 0 <= number < len(seating.places) else Probe()


class PlacingsChart(_SharesChart):
    def __init__(self, declared: Placings) -> None:
        super().__init__(declared.title, "A's place", "Matches, %")

    def shares(self, seating: Seating) -> list[Estimate]:
        return seating.placings

    def legend_of(self, result: Result, person: PersonResults) -> str:
        return f"{person.whose(0)} ({len(person.finished):,})"

    def person_dots(self, result: Result, person: PersonResults) -> Iterator[PersonDot]:
        places = ((each, each.totals(0).get("placing")) for each in person.finished)
        return self.piled([PersonValue(place - 1, each) for each, place in places if place])

    def name(self, number: int) -> str:
        return place_text(number)

    def explain(self, seating: Seating, number: int) -> Probe:
        share = seating.placings[number]
        text = f"A comes {place_text(number)}: {estimate_text(WIN_RATE, share)}"
        return Probe(text, placed(number) if share.value else None)


class SeatAdvantageChart(_SharesChart):
    ink = "muted"

    def __init__(self, declared: SeatAdvantage) -> None:
        super().__init__(declared.title, "Seat", "Won, %")

    def legend_of(self, result: Result, person: PersonResults) -> str:
        return ""  # It is about the seats, whoever sits there.

    def shares(self, seating: Seating) -> list[Estimate]:
        return seating.win_rates

    def name(self, number: int) -> str:
        return str(number + 1)

    def explain(self, seating: Seating, number: int) -> Probe:
        share, own = seating.win_rates[number], seating.own_win_rates[number]
        text = f"Seat {number + 1} wins {estimate_text(WIN_RATE, share)}"
        return Probe(
            f"{text}\nA wins there {estimate_text(WIN_RATE, own)}", won_from(number) if share.value else None
        )
