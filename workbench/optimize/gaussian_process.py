"""A smooth guess at a function from noisy values of it: a Gaussian process."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy  # its modules load when they are first used, which most commands never do
from numpy.typing import NDArray

from workbench.stats.intervals import Floats

_LEVEL = 4.0  # the variance of the function's mean, in units of its usual height
# A shape is the logarithms of the function's height, and for each axis of the length over which it changes
# and of its grain. These are what is expected of each, and how surely.
_USUAL, _DOUBT = (0.0, 0.0, -6.3), (0.8, 0.9, 1.3)
_STEPS = 12  # of learning. It goes on from the last shape, so it need not converge at once


def usual_shape(axes: int) -> Floats:
    return np.repeat(_USUAL, (1, axes, axes))


@dataclass(frozen=True, eq=False)
class Surface:
    """Matérn 5/2, with grain: each value of an axis acts as if it were a little off, and always by the same.

    That is how a time behaves that the game rounds to whole ticks. A search then keeps to values it knows.
    """

    points: Floats
    values: Floats  # about 0, give or take 1
    noises: Floats  # their variances
    owners: NDArray[Any]  # the axis of each column
    shape: Floats

    def predict(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation at each point."""
        covariances = self._covariances(points)
        explained = self._inverse_root @ covariances
        height, _, grains = _unpacked(self.shape)
        variances = (
            _LEVEL + height + grains[self._numbers[1]].sum() - np.einsum("ij,ij->j", explained, explained)
        )
        return self._pulls @ covariances, np.sqrt(np.maximum(variances, 1e-12))

    def slopes(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean at each point, and the gradient of its smooth part."""
        reach = self._reach(points)
        fading = _unpacked(self.shape)[0] * np.exp(-reach)
        means = self._pulls @ (_matern(fading, reach) + _LEVEL + self._grain(points))
        tugs = (fading * (1 + reach) / 3).T * self._pulls
        return means, (tugs @ self.points - tugs.sum(axis=1, keepdims=True) * points) * self._scales**2

    @property
    def fitted(self) -> Floats:
        """The mean at its own points."""
        return self.values - self.noises * self._pulls

    def likeliest_shape(self) -> Floats:
        count, axes = len(self.points), len(self.shape) // 2
        usual, doubt = usual_shape(axes), np.repeat(_DOUBT, (1, axes, axes))
        gaps = np.square(self.points[:, None] - self.points).reshape(count**2, -1) @ np.eye(axes)[self.owners]
        same = ((gaps < 1e-18) & np.isin(range(axes), self._numbers[1])).astype(float)

        def cost(shape: Floats) -> tuple[float, Floats]:
            height, squared_scales, grains = _unpacked(shape)
            reach = np.sqrt(gaps @ squared_scales)
            fading = height * np.exp(-reach)
            varying = _matern(fading, reach) + same @ grains
            root = self._root_of(varying.reshape(count, count) + _LEVEL)
            pulls = scipy.linalg.cho_solve((root, True), self.values, check_finite=False)
            half = scipy.linalg.lapack.dpotri(root, lower=1)[0]
            blame = (half + np.tril(half, -1).T - np.outer(pulls, pulls)).ravel()
            by_grain = blame @ same * grains
            by_length = (blame * fading * (1 + reach)) @ gaps * squared_scales / 6 - by_grain
            surprise = (shape - usual) / doubt
            misfit = (self.values @ pulls + surprise @ surprise) / 2 + np.log(root.diagonal()).sum()
            return misfit, np.array([blame @ varying, *by_length, *by_grain]) + surprise / doubt

        bounds = list(zip(usual - 3.5 * doubt, usual + 3.5 * doubt, strict=True))
        options: Any = {"maxfun": _STEPS, "ftol": 1e-3}
        found = scipy.optimize.minimize(
            cost, self.shape, jac=True, method="L-BFGS-B", bounds=bounds, options=options
        )
        return np.asarray(found.x)

    def _covariances(self, others: Floats) -> Floats:
        reach = self._reach(others)
        return _matern(_unpacked(self.shape)[0] * np.exp(-reach), reach) + _LEVEL + self._grain(others)

    def _reach(self, others: Floats) -> Floats:
        return scipy.spatial.distance.cdist(self.points * self._scales, others * self._scales)

    def _grain(self, others: Floats) -> Floats:
        grains, (columns, axes) = _unpacked(self.shape)[2], self._numbers
        ours, theirs = (each[:, columns].round(9).T for each in (self.points, others))
        shared: Floats = np.einsum("a,aij->ij", grains[axes], ours[:, :, None] == theirs[:, None, :])
        return shared

    def _root_of(self, covariances: Floats) -> Floats:
        return scipy.linalg.cholesky(covariances + np.diag(self.noises), lower=True, check_finite=False)

    @cached_property
    def _numbers(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The columns that are an axis by themselves, and those axes. Only they have grain."""
        columns = np.flatnonzero(np.bincount(self.owners)[self.owners] == 1)
        return columns, self.owners[columns]

    @cached_property
    def _scales(self) -> Floats:
        scales: Floats = np.sqrt(_unpacked(self.shape)[1])[self.owners]
        return scales

    @cached_property
    def _root(self) -> Floats:
        return self._root_of(self._covariances(self.points))

    @cached_property
    def _inverse_root(self) -> Floats:
        return scipy.linalg.solve_triangular(
            self._root, np.eye(len(self.points)), lower=True, check_finite=False
        )

    @cached_property
    def _pulls(self) -> Floats:
        return scipy.linalg.cho_solve((self._root, True), self.values, check_finite=False)


def _unpacked(shape: Floats) -> tuple[float, Floats, Floats]:
    """The variance of the smooth part, and for each axis its squared scale and the variance of its grain."""
    lengths, grains = shape[1:].reshape(2, -1)
    return np.exp(2 * shape[0]), 5 * np.exp(-2 * lengths), np.exp(2 * (shape[0] + grains - lengths))


def _matern(fading: Floats, reach: Floats) -> Floats:
    return fading * (1 + reach + reach * reach / 3)
