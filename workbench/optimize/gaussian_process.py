"""Gaussian process regression with a Matérn 5/2 kernel, a length scale for each dimension, and known noise.

    k(x, x') = s² (1 + r + r²/3) exp(-r) + c + Σ nugget[d] [x[d] = x'[d]]

The nugget makes each value of a dimension act as if it were a little off, and always by the same amount. That
is how a time behaves that the game rounds to whole ticks. A search then keeps to values that it knows.

Notation:
    x        The observed points, one in each row, with coordinates from 0 to 1.
    y        The value observed at each point, scaled to be about 0, give or take 1.
    noise    The variance of each of those values.
    dims     The dimension of each column of x. A choice, an order or a mix has several columns.
    theta    The hyperparameters as logarithms: s, then l for each dimension, then its offset e.
    s²       The signal variance.
    l        A length scale.
    e        How far off a coordinate acts. The slope is about s / l, so nugget = (e s / l)².
    r        The distance between two points, with each coordinate multiplied by √5 / l.
    c        The prior variance of the constant mean.
    K, L     The covariance of the observations, k(x, x) + diag(noise), and its Cholesky factor.
    alpha    K⁻¹ y, so that the posterior mean at a point is alpha · k(x, point).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy  # Its modules load when they are first used, which most commands never do.
from numpy.typing import NDArray

from workbench.stats.intervals import Floats

SAME_DECIMALS = 9  # Two coordinates that agree to so many decimals stand for the same value.

_MEAN_VARIANCE = 4.0  # This is c.
# The three parts of theta have normal priors.
_PRIOR_MEANS = 0.0, 0.0, -6.3  # So s and l are about 1, and e is about 0.002 of the range of a parameter.
_PRIOR_STDS = 0.8, 0.9, 1.3
_PRIOR_REACH = 3.5  # Theta stays within so many standard deviations of its prior mean.
# Each fit goes on from the last theta, so it need not converge at once.
_LBFGS_OPTIONS: Any = {"maxfun": 12, "ftol": 1e-3}
_LEAST_VARIANCE = 1e-12  # Rounding could otherwise make a posterior variance negative.
_SAME_SQUARED_GAP = 1e-18  # This is SAME_DECIMALS for a squared difference.


def prior_theta(dimensions: int) -> Floats:
    return np.repeat(_PRIOR_MEANS, (1, dimensions, dimensions))


class _Kernel(NamedTuple):
    signal_variance: float
    squared_scales: Floats  # Each dimension has 5 / l².
    nuggets: Floats

    @classmethod
    def of(cls, theta: Floats) -> "_Kernel":
        lengths, offsets = theta[1:].reshape(2, -1)
        return cls(np.exp(2 * theta[0]), 5 * np.exp(-2 * lengths), np.exp(2 * (theta[0] + offsets - lengths)))


@dataclass(frozen=True, eq=False)
class GaussianProcess:
    x: Floats
    y: Floats
    noise: Floats
    dims: NDArray[Any]
    theta: Floats

    def predict(self, points: Floats) -> tuple[Floats, Floats]:
        """Returns the posterior mean and standard deviation at each point."""
        k = self._covariance(points)
        whitened = self._inverse_cholesky @ k
        prior = _MEAN_VARIANCE + self._kernel.signal_variance + self._kernel.nuggets[self._nugget_dims].sum()
        variance = prior - np.einsum("ij,ij->j", whitened, whitened)
        return self._alpha @ k, np.sqrt(np.maximum(variance, _LEAST_VARIANCE))

    def mean_and_gradient(self, points: Floats) -> tuple[Floats, Floats]:
        """Returns the posterior mean at each point, and the gradient of its smooth part."""
        r = self._distance(points)
        decay = self._kernel.signal_variance * np.exp(-r)
        mean = self._alpha @ (_matern(decay, r) + _MEAN_VARIANCE + self._nugget(points))
        weights = (decay * (1 + r) / 3).T * self._alpha
        return mean, (weights @ self.x - weights.sum(axis=1, keepdims=True) * points) * self._scales**2

    @property
    def fitted(self) -> Floats:
        """This is the posterior mean at x."""
        return self.y - self.noise * self._alpha

    def fit_theta(self) -> Floats:
        """Returns the hyperparameters that maximise the marginal likelihood times their prior."""
        n = len(self.x)
        dimensions = len(self.theta) // 2
        prior_mean = prior_theta(dimensions)
        prior_std = np.repeat(_PRIOR_STDS, (1, dimensions, dimensions))
        # These two have a row for each pair of points, and a column for each dimension.
        gaps = np.square(self.x[:, None] - self.x).reshape(n**2, -1) @ np.eye(dimensions)[self.dims]
        same = ((gaps < _SAME_SQUARED_GAP) & np.isin(range(dimensions), self._nugget_dims)).astype(float)

        def loss_and_gradient(theta: Floats) -> tuple[float, Floats]:
            signal_variance, squared_scales, nuggets = _Kernel.of(theta)
            r = np.sqrt(gaps @ squared_scales)
            decay = signal_variance * np.exp(-r)
            varying = _matern(decay, r) + same @ nuggets
            cholesky = self._factorise(varying.reshape(n, n) + _MEAN_VARIANCE)
            alpha = scipy.linalg.cho_solve((cholesky, True), self.y, check_finite=False)
            lower = scipy.linalg.lapack.dpotri(cholesky, lower=1)[0]  # It gives half of K⁻¹.
            # The loss changes with any entry of K by half of that entry of K⁻¹ - alpha alphaᵀ.
            by_entry = (lower + np.tril(lower, -1).T - np.outer(alpha, alpha)).ravel()
            by_nugget = by_entry @ same * nuggets
            by_length = (by_entry * decay * (1 + r)) @ gaps * squared_scales / 6 - by_nugget
            z = (theta - prior_mean) / prior_std
            loss = (self.y @ alpha + z @ z) / 2 + np.log(cholesky.diagonal()).sum()
            return loss, np.array([by_entry @ varying, *by_length, *by_nugget]) + z / prior_std

        reach = _PRIOR_REACH * prior_std
        bounds = list(zip(prior_mean - reach, prior_mean + reach, strict=True))
        found = scipy.optimize.minimize(
            loss_and_gradient, self.theta, jac=True, method="L-BFGS-B", bounds=bounds, options=_LBFGS_OPTIONS
        )
        return np.asarray(found.x)

    def _covariance(self, points: Floats) -> Floats:
        r = self._distance(points)
        return _matern(self._kernel.signal_variance * np.exp(-r), r) + _MEAN_VARIANCE + self._nugget(points)

    def _distance(self, points: Floats) -> Floats:
        return scipy.spatial.distance.cdist(self.x * self._scales, points * self._scales)

    def _nugget(self, points: Floats) -> Floats:
        ours, theirs = (each[:, self._nugget_columns].round(SAME_DECIMALS).T for each in (self.x, points))
        same = ours[:, :, None] == theirs[:, None, :]
        shared: Floats = np.einsum("a,aij->ij", self._kernel.nuggets[self._nugget_dims], same)
        return shared

    def _factorise(self, covariance: Floats) -> Floats:
        return scipy.linalg.cholesky(covariance + np.diag(self.noise), lower=True, check_finite=False)

    @cached_property
    def _kernel(self) -> _Kernel:
        return _Kernel.of(self.theta)

    @cached_property
    def _nugget_columns(self) -> NDArray[Any]:
        """Only a column that is a dimension by itself, as a number is, has a nugget."""
        return np.flatnonzero(np.bincount(self.dims)[self.dims] == 1)

    @cached_property
    def _nugget_dims(self) -> NDArray[Any]:
        return self.dims.take(self._nugget_columns)

    @cached_property
    def _scales(self) -> Floats:
        return np.sqrt(self._kernel.squared_scales).take(self.dims)

    @cached_property
    def _cholesky(self) -> Floats:
        return self._factorise(self._covariance(self.x))

    @cached_property
    def _inverse_cholesky(self) -> Floats:
        identity = np.eye(len(self.x))
        return scipy.linalg.solve_triangular(self._cholesky, identity, lower=True, check_finite=False)

    @cached_property
    def _alpha(self) -> Floats:
        return scipy.linalg.cho_solve((self._cholesky, True), self.y, check_finite=False)


def _matern(decay: Floats, r: Floats) -> Floats:
    """`decay` is s² exp(-r), which gradients need too."""
    return decay * (1 + r + r * r / 3)
