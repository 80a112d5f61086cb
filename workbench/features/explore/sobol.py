"""Sensitivity over whole ranges: Sobol indices of noisy outputs, from sums that grow a sample at a time.

A sample is two random settings A and B and, for each factor, A with that factor taken from B. Each setting is
measured twice, with independent noise. Wherever the textbook squares a difference, we multiply its two
measurements instead, so that the noise drops out of the mean and does not pass for an effect.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from math import sqrt
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.backends.batches import play_each
from workbench.backends.cancellation import CancelToken
from workbench.backends.rows import Rows
from workbench.backends.workers import Workers
from workbench.features.explore.sensitivities import Effect, EffectRanking, Sensitivity, Study
from workbench.model.errors import InputError
from workbench.model.gauges import Gauge, gauges
from workbench.model.jobs import Job
from workbench.stats.intervals import Estimate, Floats, amount_estimate, matches_to_see_rare

_DRAWN_AT_ONCE = 64  # The sequence yields so many samples at a time.
_CLEAR_OF_ZERO = 4  # A variance that is fewer standard errors above 0 would give wild indices.


class Indices(NamedTuple):
    """Shares of an output's variance."""

    first_order: Estimate = Estimate()  # The factor explains this by itself.
    total: Estimate = Estimate()  # It explains this together with others.


class _Ratio(NamedTuple):
    """Sums over samples of a numerator x and a denominator y."""

    samples: float  # Only those in which y was not 0 count.
    x: float
    y: float
    xx: float
    xy: float
    yy: float

    def at_least(self, xx: float, yy: float) -> "_Ratio":
        return self._replace(xx=max(self.xx, xx), yy=max(self.yy, yy))


def unit_samples(widths: Sequence[int], seed: int, wanted: range) -> Iterator[Floats]:
    """Yields the settings of each sample as rows of the unit cube. A factor takes `widths` of its columns."""
    from scipy.stats import qmc  # It is slow to import, and most commands never need it.

    columns = np.repeat(np.arange(len(widths)), widths)
    from_b = np.array([columns < 0, columns >= 0, *(columns == factor for factor in range(len(widths)))])
    sequence = qmc.Sobol(2 * len(columns), seed=np.random.default_rng(seed))
    for start in range(0, wanted.stop, _DRAWN_AT_ONCE):
        for number, point in enumerate(sequence.random(_DRAWN_AT_ONCE), start):
            if number in wanted:
                yield np.where(from_b, point[1::2], point[::2])


@dataclass(frozen=True, eq=False)
class Sums:
    """Each index is a ratio of two sums over samples, so it gets the interval of any other ratio."""

    ratios: Floats  # It has a `_Ratio` by kind (first order, total, noise), factor and output.
    samples: NDArray[np.int64]  # It counts those that had all their figures, by factor and output.
    squares: Floats  # It has the textbook's noisy sums, by kind (total, variance), factor and output.

    @classmethod
    def empty(cls, factors: int, outputs: int) -> "Sums":
        shape = factors, outputs
        return cls(np.zeros((3, *shape, len(_Ratio._fields))), np.zeros(shape, int), np.zeros((2, *shape)))

    def plus(self, sample: Floats) -> "Sums":
        """`sample` is by setting, output and measurement. It has NaN where there is no figure."""
        a, b = sample[:2]
        mixed = sample[2:]
        variance = _product(a - b, a - b) / 2
        first_order = _product(mixed - a, b - (a + mixed) / 2)
        total = _product(mixed - a, mixed - a) / 2
        noise = (np.var(a, axis=-1) + np.var(b, axis=-1)) / 2  # This is that of a mean of two.
        whole = np.isfinite(first_order)
        terms = np.broadcast_arrays(first_order, total, noise, variance, variance, variance + noise)
        x, y = np.split(np.where(whole, terms, 0), 2)
        ratios = np.stack([y != 0, x, y, x * x, x * y, y * y], -1)
        squares = np.where(whole, np.square(np.broadcast_arrays(mixed - a, a - b)).mean(axis=-1) / 2, 0)
        return Sums(self.ratios + ratios, self.samples + whole, self.squares + squares)

    def indices(self, factor: int, output: int) -> Indices:
        """They are empty unless the output clearly varies."""
        first_order, total, _ = self._ratios(factor, output)
        samples = max(1, int(self.samples[factor, output]))
        # A rare event seldom falls in both measurements, so the products can look steady although they have
        # missed it. The squares have seen it, and say how much the products must vary at least.
        own, whole = self.squares[:, factor, output].tolist()
        first_order = first_order.at_least(own * whole / samples, whole**2 / samples)
        total = total.at_least(own**2 / samples, whole**2 / samples)
        if total.y <= _CLEAR_OF_ZERO * sqrt(max(0.0, total.yy - total.y**2 / samples)) or total.samples < 8:
            return Indices()
        return Indices(_share(first_order), _share(total))

    def noise(self, output: int) -> float | None:
        """Returns the noise's share of all the variance that was seen. The indices are shares of the rest."""
        noise = self._ratios(self._fullest(output), output)[2]
        return min(1.0, noise.x / noise.y) if noise.y > 0 else None

    def spread(self, output: int) -> float | None:
        """Returns the output's standard deviation, without the noise."""
        factor = self._fullest(output)
        samples = self.samples[factor, output]
        return sqrt(max(0.0, self._ratios(factor, output)[1].y) / samples) if samples else None

    def _fullest(self, output: int) -> int:
        return int(self.samples[:, output].argmax())

    def _ratios(self, factor: int, output: int) -> list[_Ratio]:
        return [_Ratio(*row) for row in self.ratios[:, factor, output].tolist()]


def _product(one: Floats, other: Floats) -> Floats:
    """Each measurement is multiplied only by the other one, whose noise it does not share."""
    product: Floats = (one * other[..., ::-1]).mean(axis=-1)
    return product


def _share(ratio: _Ratio) -> Estimate:
    """The interval is by the delta method."""
    value = ratio.x / ratio.y
    variance = max(0.0, ratio.xx - 2 * value * ratio.xy + value * value * ratio.yy) / ratio.y**2
    figures = vars(amount_estimate(value, variance, ratio.samples)).values()
    return Estimate(*(min(1.0, max(0.0, figure)) for figure in figures))


@dataclass(frozen=True, eq=False, repr=False)
class SobolIndices(Sensitivity):
    gauges: list[Gauge]  # These are the outputs of the sums.
    sums: Sums
    seen: NDArray[np.bool_]  # It tells for each output whether that has been anything but 0.

    @classmethod
    def of(cls, study: Study) -> Self:
        """Returns the analysis before any match."""
        every = list(gauges(study.matchup.game).values())
        return cls(every, Sums.empty(len(study.knobs), len(every)), np.zeros(len(every), bool), study=study)

    @property
    def matches_wanted(self) -> int:
        return self.matches + (self.study.settings - self.settings) * self.study.matches

    @property
    def valid(self) -> bool:
        return bool(self.failed or self.sums.samples.any())

    @property
    def has_figures(self) -> bool:
        return self.samples > 0

    @property
    def occurred(self) -> set[Gauge]:
        return set(compress(self.gauges, self.seen))

    def continued(self, workers: Workers, token: CancelToken) -> Iterator[Self]:
        study = self.study
        wanted = range(self.samples, study.samples)
        problems: dict[int, list[str]] = {}

        def jobs() -> Iterator[tuple[tuple[int, int], Job]]:
            points = unit_samples([factor.draws for factor in study.factors], study.seed, wanted)
            for number, settings in zip(wanted, points, strict=True):
                # A sample's settings play the same matches, so a parameter that does nothing changes nothing.
                matches = range(number * study.matches, (number + 1) * study.matches)
                for place, point in enumerate(settings.tolist()):
                    try:
                        yield (number, place), Job(study.matchup_at(point), study.seed, matches)
                    except InputError as error:
                        problems.setdefault(number, []).append(str(error))
                if token.cancelled:
                    return

        found = self
        with closing(play_each(jobs(), partial(_halves, self.gauges), workers, token)) as played:
            turn = next(played, None)
            for number in wanted:
                sample = np.full((len(study.knobs) + 2, len(self.gauges), 2), np.nan)
                failed = 0
                while turn and turn[0][0] == number:
                    (_, place), (halves, failures) = turn
                    sample[place] = halves
                    failed += failures
                    turn = next(played, None)
                if token.cancelled:
                    return
                found = found._plus(sample, failed, problems.pop(number, []))
                yield found

    def _plus(self, sample: Floats, failed: int, refusals: list[str]) -> Self:
        return replace(
            self,
            sums=self.sums.plus(sample),
            seen=self.seen | np.nan_to_num(sample).any(axis=(0, 2)),
            samples=self.samples + 1,
            settings=self.settings + len(sample),
            matches=self.matches + (len(sample) - len(refusals)) * self.study.matches,
            failed=self.failed + failed,
            refused=self.refused + len(refusals),
            problem=self.problem or next(iter(refusals), ""),
        )

    def _ranking(self, gauge: Gauge) -> EffectRanking:
        output = self.gauges.index(gauge)
        # A failure leaves no intervals. Nor are there any while a rare and weighty match may be unseen.
        no_outliers = gauge.metric.bounded or self.study.matchup.game.light_tails
        enough = no_outliers or self.samples * self.study.matches >= matches_to_see_rare()
        effects = []
        for place, knob in enumerate(self.study.knobs):
            indices = self.sums.indices(place, output)
            values = (Estimate(each.value) for each in indices)
            first_order, total = indices if enough and not self.failed else values
            effects.append(Effect(knob, first_order, total))
        effects.sort(key=lambda effect: -(effect.total.value or 0))
        if all(effect.total.value is None for effect in effects):
            effects = []
        samples = int(self.sums.samples[:, output].min())
        return EffectRanking(gauge, effects, samples, self.sums.spread(output), self.sums.noise(output))


def _halves(every: Collection[Gauge], rows: Rows) -> tuple[Floats, int]:
    """Returns each gauge over each half of the matches, or NaN without cases, and how many failed."""
    totals = [rows.totals(side) for side in rows.job.matchup.game.sides]
    matches = rows.job.matches
    counts = [totals[gauge.of_opponent][gauge.metric.count] for gauge in every]
    cases = [totals[gauge.of_opponent][gauge.metric.per] for gauge in every]
    table = np.array([counts, cases], float)
    middle = rows.numbers.searchsorted(matches[len(matches) // 2])
    above, below = np.stack([table[..., :middle].sum(-1), table[..., middle:].sum(-1)], -1)
    return above / np.where(below > 0, below, np.nan), len(rows.failures)
