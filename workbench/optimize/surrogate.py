"""What a metric would be at any point, from small batches at a few.

A metric is modelled on a scale on which it is nearly straight: a share as its log-odds, and an amount that is
always positive as its logarithm. Batches are fitted as in a generalised linear model rather than transformed,
which would bias the small ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from workbench.model.designs import Band
from workbench.optimize.gaussian_process import Surface, usual_shape
from workbench.stats.intervals import Floats

_POOLING = 64  # matches. A smaller batch takes its spread mostly from the others
_MOST_REFITS = 8
_FARTHEST = 12.0  # log-odds


@dataclass(frozen=True)
class Scale:
    of: Callable[[Any], Any]
    back: Callable[[Any], Any]
    slope: Callable[[Any], Any]  # of `back`, where it gives this value
    spread: Callable[[Any], Any]  # how the variance of a batch goes with its value


def _bernoulli(share: Floats) -> Floats:
    return share * (1 - share)


def _log(amount: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(np.maximum(amount, 0))


def _log_odds(share: Floats) -> Floats:
    return scipy.special.logit(np.clip(share, 0, 1))


LOG_ODDS = Scale(
    _log_odds,
    lambda level: scipy.special.expit(np.clip(level, -_FARTHEST, _FARTHEST)),
    _bernoulli,
    _bernoulli,
)
LOGARITHM = Scale(_log, np.exp, np.asarray, np.square)
LINEAR = Scale(np.asarray, np.asarray, np.ones_like, np.ones_like)


class Forecast:
    def __init__(
        self,
        points: Floats,
        sums: Floats,
        share: bool,
        owners: NDArray[Any],
        shape: Floats | None,
        learn: bool,
    ) -> None:
        """`sums` has a row of `Moments` for each point. Each must have cases."""
        matches, x, y, xx, xy, yy = sums.T[:6]
        values = x / y
        self.scale = scale = LOG_ODDS if share else LOGARITHM if (values > 0).all() else LINEAR
        levels = scale.of((x + 0.5) / (y + 1) if share else values)
        self._middle = float(np.average(levels, weights=np.sqrt(matches)))
        self.height = 3.0 if share else 0.5 if scale is LOGARITHM else max(2 * float(values.std()), 1e-3)

        # A share's variance falls with its cases, and an amount's with its matches.
        sizes = y if share else matches
        seen = np.maximum(xx - 2 * values * xy + values * values * yy, 0) / (y * y) * sizes
        expected = scale.spread(values) * (1 - 1 / matches)
        telling = expected > 0
        own = np.divide(seen, expected, out=np.zeros_like(seen), where=telling)
        weights = matches * telling
        usual = (
            _weighted_median(own[telling], weights[telling])
            if telling.any()
            else float(np.mean(sizes / matches))
        )
        dispersions = np.maximum((weights * own + _POOLING * usual) / (weights + _POOLING), 1e-8)
        self._dispersion = float(np.average(dispersions / sizes * matches, weights=matches))

        def surface_at(levels: Floats, shape: Floats) -> Surface:
            means = scale.back(levels)
            slopes = scale.slope(means)
            noises = dispersions / sizes * scale.spread(means) / (slopes * self.height) ** 2
            working = (scale.of(means) + (values - means) / slopes - self._middle) / self.height
            return Surface(points, working, noises + 1e-8, owners, shape)

        def settled(levels: Floats, shape: Floats) -> tuple[Floats, Surface]:
            for _ in range(_MOST_REFITS):
                surface = surface_at(levels, shape)
                change = self._middle + self.height * surface.fitted - levels
                levels = levels + np.clip(change, -self.height / 2, self.height / 2)
                if (abs(change) < 0.1 * self.height * np.sqrt(surface.noises)).all() or scale is LINEAR:
                    break
            return levels, surface

        levels, self._surface = settled(levels, usual_shape(owners.max() + 1) if shape is None else shape)
        if learn:
            _, self._surface = settled(levels, self._surface.likeliest_shape())

    @property
    def shape(self) -> Floats:
        return self._surface.shape

    def predict(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation at each point, on its scale."""
        means, deviations = self._surface.predict(points)
        return self._middle + self.height * means, self.height * deviations

    def predict_values(self, points: Floats) -> tuple[Floats, Floats]:
        """The same in the metric's own units."""
        means, deviations = self.predict(points)
        values = self.scale.back(means)
        return values, deviations * self.scale.slope(values)

    def slopes(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean at each point, and its gradient."""
        means, gradients = self._surface.slopes(points)
        return self._middle + self.height * means, self.height * gradients

    def ends(self, band: Band) -> tuple[float, float]:
        """On its scale. An end that nothing can pass is open, and one that is beyond reach is merely far."""
        low, high = self.scale.of(np.array([band.low, band.high]))
        far = 3 * self.height
        middle = 0 if self.scale is LOG_ODDS else self._middle
        return middle + far if low == np.inf else low, middle - far if high == -np.inf else high

    def noise_at(self, band: Band) -> float:
        """The standard deviation of a single match, on its scale, for a player at an end of the band."""
        ends = [end for end in self.ends(band) if np.isfinite(end)]
        means = self.scale.back(np.array(ends or [self._middle]))
        return float(np.min(np.sqrt(self._dispersion * self.scale.spread(means)) / self.scale.slope(means)))


def _weighted_median(values: Floats, weights: Floats) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
