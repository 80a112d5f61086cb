"""Sobol indices of noisy outputs, from sums that grow a sample at a time.

A sample is two random settings A and B and, for each factor, A with that factor taken from B. Each setting is
measured twice, with independent noise. Wherever the textbook squares a difference, we multiply its two
measurements instead, so that the noise drops out of the mean and does not pass for an effect.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.stats.intervals import Estimate, Floats, amount_estimate

_DRAWN_AT_ONCE = 64  # samples
_CLEAR_OF_ZERO = 4  # standard errors. Dividing by a variance that is less sure gives wild indices


class Indices(NamedTuple):
    """Shares of an output's variance."""

    first_order: Estimate = Estimate()  # what the factor explains by itself
    total: Estimate = Estimate()  # and together with others


class _Ratio(NamedTuple):
    """Sums over samples of a numerator x and a denominator y."""

    samples: float  # those in which y was not 0
    x: float
    y: float
    xx: float
    xy: float
    yy: float

    def at_least(self, xx: float, yy: float) -> "_Ratio":
        return self._replace(xx=max(self.xx, xx), yy=max(self.yy, yy))


def unit_samples(widths: Sequence[int], seed: int, wanted: range) -> Iterator[Floats]:
    """The settings of each sample as rows of the unit cube. A factor takes `widths` of its columns."""
    from scipy.stats import qmc  # slow to import, and most commands never need it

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

    ratios: Floats  # a `_Ratio` by kind (first order, total, noise), factor and output
    samples: NDArray[np.int64]  # those that had all their figures, by factor and output
    squares: Floats  # the textbook's sums, with their noise: by kind (total, variance), factor and output

    @classmethod
    def empty(cls, factors: int, outputs: int) -> "Sums":
        shape = factors, outputs
        return cls(np.zeros((3, *shape, len(_Ratio._fields))), np.zeros(shape, int), np.zeros((2, *shape)))

    def plus(self, sample: Floats) -> "Sums":
        """`sample` is by setting, output and measurement. It has NaN where there is no figure."""
        a, b, mixed = sample[0], sample[1], sample[2:]
        variance = _product(a - b, a - b) / 2
        first_order = _product(mixed - a, b - (a + mixed) / 2)
        total = _product(mixed - a, mixed - a) / 2
        noise = (np.var(a, axis=-1) + np.var(b, axis=-1)) / 2  # of the mean of two measurements
        whole = np.isfinite(first_order)
        terms = np.broadcast_arrays(first_order, total, noise, variance, variance, variance + noise)
        x, y = np.split(np.where(whole, terms, 0), 2)
        ratios = np.stack([y != 0, x, y, x * x, x * y, y * y], -1)
        squares = np.where(whole, np.square(np.broadcast_arrays(mixed - a, a - b)).mean(axis=-1) / 2, 0)
        return Sums(self.ratios + ratios, self.samples + whole, self.squares + squares)

    def indices(self, factor: int, output: int) -> Indices:
        """Empty unless the output clearly varies."""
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
        """The noise's share of all the variance that was seen. The indices are shares of the rest."""
        noise = self._ratios(self._fullest(output), output)[2]
        return min(1.0, noise.x / noise.y) if noise.y > 0 else None

    def spread(self, output: int) -> float | None:
        """The output's standard deviation, without the noise."""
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
