"""Judges how like a person any player model is, from matches of other models at the person's settings.

It is a synthetic likelihood. Each figure of a match becomes a normal score among the simulated matches at the
same settings, so that easy and hard settings can be averaged. A Gaussian process predicts each mean score
from the model's parameters, and the person's means are set against those predictions.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from workbench.model.gauges import Gauge
from workbench.optimize.gaussian_process import GaussianProcess, prior_theta
from workbench.optimize.search_space import TINY
from workbench.stats.intervals import Floats

Totals = Mapping[str, Any]  # It has each total of one side, for one match or for several.

_ENDING = 4  # So many of a match's figures say how it ended.
_TELLING = 0.3  # A figure tells of skill if it has this correlation with merit, among one player's matches.
_TRUST = 0.9  # It shrinks the correlations of figures. Full trust would make much of tiny disagreements.
_LEAST_NOISE = 0.02  # A figure is taken to have at least this variance, also where no model's varies.


class MatchFigures(NamedTuple):
    """Each field has a row for each match."""

    players: NDArray[np.int64]  # These are positions among the points that were played.
    settings: NDArray[np.int64]  # Matches against the same opponent under the same rules share a number.
    figures: Floats  # A metric that has no cases is NaN.

    @classmethod
    def of(cls, player: int, setting: int, totals: Sequence[Totals], gauges: Sequence[Gauge]) -> Self:
        """`totals` are the player's and then the opponent's."""
        own, other = totals
        lead = np.atleast_1d(own["points"] - other["points"])
        score = own.get("score", 0) - other.get("score", 0)
        haste = np.where(lead > 0, -1, 1)  # A win is better for being quick, and a loss for being slow.
        ending = lead, score, haste * own["stocks"], haste * own["seconds"]
        metrics = ((totals[each.of_opponent], each.metric) for each in gauges)
        ratios = [_ratio(its.get(metric.count, 0), its.get(metric.per, 0)) for its, metric in metrics]
        figures = np.column_stack(np.broadcast_arrays(*ending, _ratio(score, own["seconds"]), *ratios))
        return cls(np.full(len(lead), player), np.full(len(lead), setting), figures)

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*tables, strict=True)))


class Likeness:
    """A match's merit is the normal score of how well it ended, and a player's skill is their mean merit."""

    def __init__(
        self, points: Floats, dims: NDArray[Any], simulated: MatchFigures, person: MatchFigures, nearby: int
    ) -> None:
        """The points from `nearby` on are the most like the person, so they show how much a match varies."""
        scores, own = _normal_scores(simulated, person)
        players, owners, counts = np.unique(simulated.players, return_inverse=True, return_counts=True)
        means = np.transpose([np.bincount(owners, each) for each in scores.T]) / counts[:, None]
        is_near = players >= min(nearby, players[-1])
        luck = (scores - means[owners])[is_near[owners]]
        noise = luck.T @ luck / max(1, len(luck) - is_near.sum())
        variances = np.maximum(noise.diagonal(), _LEAST_NOISE)
        self._processes = [
            _fitted(points[players], mean, variance / counts, dims)
            for mean, variance in zip(means.T, variances, strict=True)
        ]
        doubts = [np.mean(each.predict(points[players[is_near]])[1] ** 2) for each in self._processes]
        self._covariance = _TRUST * noise / len(own)
        np.fill_diagonal(self._covariance, variances / len(own) + doubts)
        self._person = own.mean(axis=0)
        self._telling = abs(noise[0]) >= _TELLING * np.sqrt(variances * variances[0])
        self._telling[0] = True

    @property
    def figures(self) -> int:
        return len(self._person)

    def judge(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """Returns each point's skill, and its chi-squared by the figures that tell of skill and by all."""
        predicted = np.column_stack([each.predict(points)[0] for each in self._processes])
        gaps = predicted - self._person
        telling = _chi_squared(gaps[:, self._telling], self._covariance[self._telling][:, self._telling])
        return predicted[:, 0], telling, _chi_squared(gaps, self._covariance)

    def lead_over(self, skill: float) -> float:
        """Returns by how many standard errors the person's matches ended better than those of that skill."""
        return float((self._person[0] - skill) / np.sqrt(self._covariance[0, 0]))


def _ratio(count: Any, cases: Any) -> Floats:
    return np.where(cases > 0, count / np.maximum(cases, TINY), np.nan)


def _normal_scores(simulated: MatchFigures, person: MatchFigures) -> tuple[Floats, Floats]:
    """Merit comes first. Figures that never vary, or that repeat another, are left out."""
    _, settings, figures = MatchFigures.joined([simulated, person])
    merit = np.unique(figures[:, :_ENDING], axis=0, return_inverse=True)[1].ravel()
    figures = np.column_stack([merit, figures[:, _ENDING:]])
    is_simulated = np.arange(len(figures)) < len(simulated.figures)
    scores = np.zeros_like(figures)
    for setting in np.unique(settings):
        for values, column in zip(figures.T, scores.T, strict=True):
            here = (settings == setting) & ~np.isnan(values)
            others = np.sort(values[here & is_simulated])
            ranks = others.searchsorted(values[here], "left") + others.searchsorted(values[here], "right")
            column[here] = scipy.special.ndtri((ranks + 1) / (2 * len(others) + 2))
    distinct = {each[is_simulated].tobytes(): each for each in scores.T if each[is_simulated].any()}
    distinct.pop(scores[is_simulated, 0].tobytes(), None)
    scores = np.column_stack([scores[:, 0], *distinct.values()])
    return scores[is_simulated], scores[~is_simulated]


def _fitted(points: Floats, values: Floats, noise: Floats, dims: NDArray[Any]) -> GaussianProcess:
    theta = GaussianProcess(points, values, noise, dims, prior_theta(dims.max() + 1)).fit_theta()
    return GaussianProcess(points, values, noise, dims, theta)


def _chi_squared(gaps: Floats, covariance: Floats) -> Floats:
    found: Floats = (gaps @ np.linalg.inv(covariance) * gaps).sum(axis=1)
    return found
