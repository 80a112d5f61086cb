"""The surrogate model of one metric: what it would be at any point, from small batches at a few.

A Gaussian process models the metric on a latent scale on which it is nearly straight: a share as its
log-odds, and an amount that is always positive as its logarithm. Batches are fitted as in a generalised
linear model, by iteratively reweighted least squares (IRLS). Transforming them would bias the small ones.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from workbench.model.designs import Band
from workbench.optimize.gaussian_process import GaussianProcess, prior_theta
from workbench.stats.intervals import Floats

# An amplitude is how much a metric is expected to vary over the space, on its latent scale.
_LOGIT_AMPLITUDE = 3.0
_LOG_AMPLITUDE = 0.5
_IDENTITY_AMPLITUDE = 2  # This one is in standard deviations of the values seen.
_LEAST_AMPLITUDE = 1e-3
_FAR = 3  # A target's end that the link cannot reach is put so many amplitudes away.
_MOST_LOG_ODDS = 12.0  # Beyond this a share would have no slope left to fit by.
_POOLING_MATCHES = 64  # A smaller batch takes its dispersion mostly from the others.
_JITTER = 1e-8  # This keeps a metric that never varies from making the covariance singular.
_IRLS_STEPS = 8
_IRLS_TOLERANCE = 0.1  # IRLS ends once no point moves by this share of its noise.


class BatchSums(NamedTuple):
    """Each field has a sum over matches for each point. A metric is a count divided by its cases."""

    matches: Floats
    counts: Floats
    cases: Floats
    counts_squared: Floats
    counts_times_cases: Floats
    cases_squared: Floats

    @classmethod
    def of(cls, moments: Floats) -> "BatchSums":
        """`moments` has a row of `Moments` for each point, whose first columns these are."""
        return cls(*moments.T[: len(cls._fields)])


class Family(NamedTuple):
    """A link function with a variance function, as in a generalised linear model."""

    link: Callable[[Any], Any]
    inverse: Callable[[Any], Any]
    inverse_derivative: Callable[[Any], Any]  # Like `variance`, it takes a mean and not a latent value.
    variance: Callable[[Any], Any]


def _bernoulli(share: Floats) -> Floats:
    return share * (1 - share)


def _log(amount: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(np.maximum(amount, 0))


_LOGIT = Family(
    lambda share: scipy.special.logit(np.clip(share, 0, 1)),
    lambda latent: scipy.special.expit(np.clip(latent, -_MOST_LOG_ODDS, _MOST_LOG_ODDS)),
    _bernoulli,
    _bernoulli,
)
_LOG = Family(_log, np.exp, np.asarray, np.square)
_IDENTITY = Family(np.asarray, np.asarray, np.ones_like, np.ones_like)


class Surrogate:
    def __init__(
        self, points: Floats, sums: Floats, share: bool, dims: NDArray[Any], theta: Floats | None, refit: bool
    ) -> None:
        """`sums` has `Moments` with cases for each point. With `refit`, `theta` is only a first guess."""
        matches, counts, cases, *_ = BatchSums.of(sums)
        values = counts / cases
        family, amplitude = _family_and_amplitude(values, share)
        self.family = family
        self.amplitude = amplitude
        # Half a case either way keeps the log-odds of a clean sweep finite.
        latent = family.link((counts + 0.5) / (cases + 1) if share else values)
        self._offset = float(np.average(latent, weights=np.sqrt(matches)))
        # A share's variance falls with its cases, and an amount's with its matches.
        sizes = cases if share else matches
        dispersions = _dispersions(sums, sizes, family)
        self._dispersion = float(np.average(dispersions / sizes * matches, weights=matches))

        def irls(latent: Floats, theta: Floats) -> tuple[Floats, GaussianProcess]:
            for _ in range(_IRLS_STEPS):
                means = family.inverse(latent)
                slopes = family.inverse_derivative(means)
                noise = dispersions / sizes * family.variance(means) / (slopes * amplitude) ** 2
                working = (family.link(means) + (values - means) / slopes - self._offset) / amplitude
                process = GaussianProcess(points, working, noise + _JITTER, dims, theta)
                change = self._offset + amplitude * process.fitted - latent
                latent = latent + np.clip(change, -amplitude / 2, amplitude / 2)
                tolerance = _IRLS_TOLERANCE * amplitude * np.sqrt(process.noise)
                if (abs(change) < tolerance).all() or family is _IDENTITY:
                    break
            return latent, process

        latent, self.process = irls(latent, prior_theta(dims.max() + 1) if theta is None else theta)
        if refit:
            _, self.process = irls(latent, self.process.fit_theta())

    def predict(self, points: Floats) -> tuple[Floats, Floats]:
        """Returns the posterior mean and standard deviation at each point, on the latent scale."""
        mean, std = self.process.predict(points)
        return self._offset + self.amplitude * mean, self.amplitude * std

    def predict_values(self, points: Floats) -> tuple[Floats, Floats]:
        """Returns the same in the metric's own units."""
        mean, std = self.predict(points)
        values = self.family.inverse(mean)
        return values, std * self.family.inverse_derivative(values)

    def mean_and_gradient(self, points: Floats) -> tuple[Floats, Floats]:
        mean, gradient = self.process.mean_and_gradient(points)
        return self._offset + self.amplitude * mean, self.amplitude * gradient

    def latent_ends(self, band: Band) -> tuple[float, float]:
        """An end that nothing can pass is open, and one that is beyond reach is merely far."""
        low, high = self.family.link(np.array([band.low, band.high]))
        far = _FAR * self.amplitude
        middle = 0 if self.family is _LOGIT else self._offset
        return middle + far if low == np.inf else low, middle - far if high == -np.inf else high

    def noise_at(self, band: Band) -> float:
        """Returns the latent standard deviation of a single match, for a player at an end of the band."""
        ends = [end for end in self.latent_ends(band) if np.isfinite(end)]
        means = self.family.inverse(np.array(ends or [self._offset]))
        std = np.sqrt(self._dispersion * self.family.variance(means))
        return float(np.min(std / self.family.inverse_derivative(means)))


def _family_and_amplitude(values: Floats, share: bool) -> tuple[Family, float]:
    if share:
        return _LOGIT, _LOGIT_AMPLITUDE
    if (values > 0).all():
        return _LOG, _LOG_AMPLITUDE
    return _IDENTITY, max(_IDENTITY_AMPLITUDE * float(values.std()), _LEAST_AMPLITUDE)


def _dispersions(sums: Floats, sizes: Floats, family: Family) -> Floats:
    """Returns each batch's variance as a multiple of the variance function, shrunk towards their median."""
    matches, counts, cases, counts_squared, counts_times_cases, cases_squared = BatchSums.of(sums)
    values = counts / cases
    squared_residuals = counts_squared - 2 * values * counts_times_cases + values * values * cases_squared
    seen = np.maximum(squared_residuals, 0) / (cases * cases) * sizes
    expected = family.variance(values) * (1 - 1 / matches)
    known = expected > 0
    own = np.divide(seen, expected, out=np.zeros_like(seen), where=known)
    weights = matches * known
    if known.any():
        usual = float(np.quantile(own[known], 0.5, weights=weights[known], method="inverted_cdf"))
    else:
        usual = float(np.mean(sizes / matches))
    pooled: Floats = (weights * own + _POOLING_MATCHES * usual) / (weights + _POOLING_MATCHES)
    return np.maximum(pooled, _JITTER)
