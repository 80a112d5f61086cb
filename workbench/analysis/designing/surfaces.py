"""A smooth guess at a function from noisy values of it: a Gaussian process."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy  # its modules load when they are first used, which most commands never do
from numpy.typing import NDArray

from workbench.analysis.designing.axes import Floats

_LEVEL = 4.0  # the variance of the function's mean, in units of its usual height
# A shape is the logarithms of the height, of the roughness, and of the length along each axis over which
# the function changes. These are what is expected of each, and how surely.
_USUAL, _DOUBT = (0.0, -7.0, 0.0), (0.8, 1.3, 0.9)
_STEPS = 12  # of learning. It goes on from the last shape, so it need not converge at once


def usual_shape(axes: int) -> Floats:
    return np.repeat(_USUAL, (1, 1, axes))


@dataclass(frozen=True, eq=False)
class Surface:
    """Matérn 5/2. Roughness is what each point has of its own, as when a time rounds to whole ticks."""

    points: Floats
    values: Floats  # about 0, give or take 1
    noises: Floats  # their variances
    owners: NDArray[Any]  # the axis of each column
    shape: Floats

    def predict(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation at each point."""
        covariances = self._covariances(points)
        explained = self._inverse_root @ covariances
        prior = _LEVEL + np.exp(2 * self.shape[:2]).sum()
        variances = prior - np.einsum("ij,ij->j", explained, explained)
        return self._pulls @ covariances, np.sqrt(np.maximum(variances, 1e-12))

    def slopes(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean at each point, without roughness, and its gradient."""
        reach = scipy.spatial.distance.cdist(points * self._scales, self.points * self._scales)
        fading = np.exp(2 * self.shape[0] - reach) * self._pulls
        means = (fading * (1 + reach + reach * reach / 3)).sum(axis=1) + _LEVEL * self._pulls.sum()
        tugs = fading * (1 + reach) / 3
        return means, (tugs @ self.points - tugs.sum(axis=1, keepdims=True) * points) * self._scales**2

    @property
    def fitted(self) -> Floats:
        """The mean at its own points."""
        return self.values - self.noises * self._pulls

    def likeliest_shape(self) -> Floats:
        axes = len(self.shape) - 2
        usual, doubt = usual_shape(axes), np.repeat(_DOUBT, (1, 1, axes))
        gaps = np.square(self.points[:, None] - self.points).reshape(-1, len(self.owners))
        gaps = gaps @ np.eye(axes)[self.owners]
        count = len(self.points)

        def cost(shape: Floats) -> tuple[float, Floats]:
            height, roughness = np.exp(2 * shape[:2])
            scales = 5 * np.exp(-2 * shape[2:])
            reach = np.sqrt(gaps @ scales).reshape(count, count)
            fading = height * np.exp(-reach)
            smooth = fading * (1 + reach + reach * reach / 3)
            root = scipy.linalg.cholesky(
                smooth + _LEVEL + np.diag(self.noises + roughness), lower=True, check_finite=False
            )
            pulls = scipy.linalg.cho_solve((root, True), self.values, check_finite=False)
            half = scipy.linalg.lapack.dpotri(root, lower=1)[0]
            blame = half + np.tril(half, -1).T - np.outer(pulls, pulls)
            by_length = (blame * fading * (1 + reach)).ravel() @ gaps * scales / 6
            slope = np.array([(blame * smooth).sum(), roughness * blame.trace(), *by_length])
            surprise = (shape - usual) / doubt
            misfit = (self.values @ pulls + surprise @ surprise) / 2 + np.log(root.diagonal()).sum()
            return misfit, slope + surprise / doubt

        bounds = list(zip(usual - 3.5 * doubt, usual + 4 * doubt, strict=True))
        options: Any = {"maxfun": _STEPS, "ftol": 1e-3}
        best: Floats = scipy.optimize.minimize(
            cost, self.shape, jac=True, method="L-BFGS-B", bounds=bounds, options=options
        ).x
        return best

    def _covariances(self, others: Floats) -> Floats:
        reach = scipy.spatial.distance.cdist(self.points * self._scales, others * self._scales)
        height, roughness = np.exp(2 * self.shape[:2])
        smooth = height * np.exp(-reach) * (1 + reach + reach * reach / 3)
        covariances: Floats = smooth + _LEVEL + roughness * (reach < 1e-9)
        return covariances

    @cached_property
    def _scales(self) -> Floats:
        scales: Floats = np.sqrt(5) * np.exp(-self.shape[2:])[self.owners]
        return scales

    @cached_property
    def _root(self) -> Floats:
        return scipy.linalg.cholesky(
            self._covariances(self.points) + np.diag(self.noises), lower=True, check_finite=False
        )

    @cached_property
    def _inverse_root(self) -> Floats:
        return scipy.linalg.solve_triangular(
            self._root, np.eye(len(self.points)), lower=True, check_finite=False
        )

    @cached_property
    def _pulls(self) -> Floats:
        return scipy.linalg.cho_solve((self._root, True), self.values, check_finite=False)
