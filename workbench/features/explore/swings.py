"""Sensitivity of one matchup: how far each parameter moves a metric, with the others as they stand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, sqrt
from statistics import NormalDist, fmean
from typing import Self

import numpy as np

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.explore.grids import PRESENT, Cross, SweepAxis
from workbench.features.explore.sensitivities import Effect, EffectRanking, Extreme, Sensitivity, Study
from workbench.features.explore.sweeps import Point, Sweep, sweeps
from workbench.model.gauges import Gauge
from workbench.model.jobs import Job
from workbench.model.knobs import Knob
from workbench.stats.intervals import Estimate, matches_to_see_rare

_RISK = 0.05  # This is the chance that the interval of a swing misses it.


@dataclass(frozen=True, eq=False, repr=False)
class Swings(Sensitivity):
    """A sweep along each parameter in turn. Every point plays the same matches."""

    sweep: Sweep

    @classmethod
    def of(cls, study: Study) -> Self:
        """Returns the analysis before any match. The points share the settings of the study evenly."""
        axes = tuple(
            SweepAxis(knob, tuple(value for value in values if value != knob.value_in(study.matchup)))
            for knob, values in study.stops.items()
        )
        points = 1 + sum(len(axis.values) for axis in axes)
        matches = range(study.matches * ceil(study.settings / points))
        grid = Cross(Job(study.matchup, study.seed, matches), axes)
        return cls(Sweep(grid), study=study)

    @property
    def matches_wanted(self) -> int:
        return self.sweep.matches_wanted

    @property
    def valid(self) -> bool:
        return not self.refused or any(len(points) > 1 for points in self._lines.values())

    @property
    def has_figures(self) -> bool:
        return self.sweep.covered

    @property
    def occurred(self) -> set[Gauge]:
        return self.sweep.occurred

    def continued(self, workers: Workers, token: CancelToken) -> Iterator[Self]:
        study = self.study
        for sweep in sweeps(self.sweep, workers, token):
            problems = [point.problem for point in sweep.reached.values() if point.problem]
            refused = len(problems) * (len(sweep.grid.job.matches) // study.matches)
            done = study.samples * sweep.matches // max(1, sweep.matches_wanted)
            yield replace(
                self,
                sweep=sweep,
                samples=study.samples if sweep.finished else min(done, study.samples - 1),
                settings=sweep.matches // study.matches + refused,
                matches=sweep.matches,
                failed=sweep.failed,
                refused=refused,
                problem=next(iter(problems), ""),
            )

    @cached_property
    def _lines(self) -> dict[Knob, list[Point]]:
        """These are the valid points along each parameter. There are none until all have been reached."""
        reached = self.sweep.reached
        if not self.sweep.covered:
            return {}
        lines = {}
        for number, (knob, values) in enumerate(self.sweep.grid.axes):
            places = [PRESENT] if knob.value_in(self.study.matchup) in self.study.stops[knob] else []
            places += [(number, at) for at in range(len(values))]
            lines[knob] = [reached[place] for place in places if not reached[place].problem]
        return lines

    def _ranking(self, gauge: Gauge) -> EffectRanking:
        if not self._lines:
            return EffectRanking(gauge, [], self.samples, None, None)
        effects = _with_shares([_effect(knob, points, gauge) for knob, points in self._lines.items()])
        effects.sort(key=lambda effect: -(effect.swing.value or 0))
        figures = [point for point in self.sweep.reached.values() if point.value(gauge) is not None]
        now = self.sweep.reached[PRESENT].estimate(gauge)
        return EffectRanking(gauge, effects, self.samples if figures else 0, *_spread(figures, gauge), now)


def _effect(knob: Knob, points: Sequence[Point], gauge: Gauge) -> Effect:
    values = {point: value for point in points if (value := point.value(gauge)) is not None}
    failed = sum(point.failed for point in points)
    if not values:
        return Effect(knob, failed=failed)
    lowest, highest = (
        Extreme(knob.value_in(point.matchups[0]), point.estimate(gauge))
        for point in (min(values, key=values.__getitem__), max(values, key=values.__getitem__))
    )
    # A point without cases has no say, unless its failed matches might have had some.
    bounds = _swing_bounds([point for point in points if point in values or point.failed], gauge)
    swing = Estimate(max(values.values()) - min(values.values()), *bounds)
    return Effect(knob, swing=swing, lowest=lowest, highest=highest, failed=failed)


def _swing_bounds(points: Sequence[Point], gauge: Gauge) -> tuple[float, float] | tuple[None, None]:
    """The more points there are, the further apart chance alone puts two, so the wider each is bounded."""
    if len(points) == 1:
        return 0.0, 0.0
    z = -NormalDist().inv_cdf(_RISK / len(points))
    lows, highs = [], []
    for point in points:
        bounds = point.readings[0].estimate(gauge, z)
        if bounds.low is not None and bounds.high is not None:
            lows.append(bounds.low)
            highs.append(bounds.high)
        elif gauge.metric.share:
            lows.append(0.0)
            highs.append(1.0)
        else:
            return None, None
    # With many points, one of them may well have missed a rare match that the others have seen.
    no_outliers = gauge.metric.bounded or points[0].readings[0].game.light_tails
    sure = no_outliers or points[0].matches >= matches_to_see_rare(2 * _RISK / len(points))
    return max(0.0, max(lows) - min(highs)) if sure else 0.0, max(highs) - min(lows)


def _with_shares(effects: list[Effect]) -> list[Effect]:
    """Adds each squared swing as a share of them all. There are no effects if nothing moves the metric.

    Where effects are straight lines that add up, these shares are the Sobol indices.
    """
    values = [(effect.swing.value or 0) ** 2 for effect in effects]
    lows = [(effect.swing.low or 0) ** 2 for effect in effects]
    highs = [(effect.swing.high or 0) ** 2 for effect in effects]
    bounded = all(effect.swing.high is not None for effect in effects if effect.lowest or effect.failed)
    if not (whole := sum(values)):
        return []
    least, most = sum(lows), sum(highs)
    found = []
    for effect, value, low, high in zip(effects, values, lows, highs, strict=True):
        bounds = (_share(low, most - high), _share(high, least - low)) if bounded else ()
        share = Estimate(value / whole, *bounds) if effect.lowest else Estimate()
        found.append(effect._replace(first_order=share, total=share))
    return found


def _share(own: float, others: float) -> float:
    return own / (own + max(0.0, others)) if own else 0.0


def _spread(points: Sequence[Point], gauge: Gauge) -> tuple[float | None, float | None]:
    """Returns the standard deviation between points without the noise, and the noise's share of variance."""
    if not points:
        return None, None
    seen = float(np.var([point.value(gauge) or 0 for point in points]))
    noise = min(seen, fmean(point.readings[0].moments(gauge).variance for point in points))
    return sqrt(seen - noise), noise / seen if seen else None
