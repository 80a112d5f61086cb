"""The region of parameters that fit a person's figures, by the forecasts."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from workbench.optimize.observations import Evidence
from workbench.stats.intervals import Estimate, Floats

_WALKERS, _STEPS = 192, 10
# Values fit while their misfit is within this of the least. A 95% profile interval would take 3.84, but the
# person's own intervals come from few matches.
_PLAUSIBLE = 6.0
_PULL = 4.0  # misfit for the length of a slider, so that what the matches leave open stays near the start
_TRUST = 0.85  # in the correlations of metrics. Full trust would make much of tiny disagreements


class Region:
    """The points whose forecasts fit the person nearly as well as any."""

    def __init__(self, evidence: Evidence, people: tuple[Estimate, ...], first: Floats) -> None:
        self._evidence, self._people = evidence, people
        self._space, self._random = evidence.space, evidence.random
        self.best, self.points = first, first[None]

    def explore(self, steps: int = _STEPS) -> None:
        """Walks on from the points that fit, above all from the best and the outermost."""
        space, random = self._space, self._random
        misfits = _misfits(self._evidence, self._people)
        earlier = self.points[random.integers(len(self.points), size=_WALKERS)]
        points = np.vstack(
            [self.best, earlier, self._evidence.points, space.spread(random.random(earlier.shape))]
        )
        hopeful, wary = misfits(points)
        for _ in range(steps):
            costs = wary + _PULL * space.distance(points, space.origin)
            inside = points[self._fitting(hopeful, wary)]
            leaders = np.vstack(
                [points[costs.argsort()[:8]], inside[inside.argmin(0)], inside[inside.argmax(0)]]
            )
            parents, ones, others = (
                each[random.integers(len(each), size=_WALKERS)] for each in (leaders, inside, inside)
            )
            # The gap between two points that fit runs along the region, however thin and slanted it is.
            sizes = np.exp(random.uniform(-3, 0, (2, _WALKERS, 1)))
            moves = (ones - others) * sizes[0] + random.normal(0, 0.1, parents.shape) * sizes[1]
            moved = space.near(parents, moves, space.origin, random)
            points = np.vstack([points, moved])
            hopeful, wary = np.hstack([(hopeful, wary), misfits(moved)])
        costs = wary + _PULL * space.distance(points, space.origin)
        self.best = next(filter(space.allows, points[costs.argsort()]))
        self.points = points[self._fitting(hopeful, wary)]

    def tries(self, count: int) -> list[Floats]:
        """The best, and some from the edges, since those decide what is said to be pinned down."""
        directions = self._random.normal(size=(self._space.width, count - 1)) ** 3
        return [
            self.best,
            *filter(self._space.allows, self.points[(self.points @ directions).argmax(axis=0)]),
        ]

    def _fitting(self, hopeful: Floats, wary: Floats) -> NDArray[np.bool_]:
        """A model that cannot match the person at all must not claim to know them all the better."""
        least = float(wary.min())
        return hopeful <= least + _PLAUSIBLE * max(1, least / len(self._people))


def _misfits(evidence: Evidence, people: tuple[Estimate, ...]) -> Callable[[Floats], Floats]:
    """Chi-squared of some points: with the forecasts' doubt in their favour, and with it against them.

    Metrics share their luck, as a long match also has long stocks, and that must not count twice.
    """
    pairs = zip(evidence.design.goals, people, strict=True)
    figures = {goal: person for goal, person in pairs if evidence.share_with_cases(goal.opponent, goal.gauge)}
    forecasts = [evidence.forecast(goal.opponent, goal.gauge) for goal in figures]
    value, low, high = np.array([[each.value, each.low, each.high] for each in figures.values()], float).T
    lucks = [(goal.opponent, evidence.luck(goal.opponent, goal.gauge)) for goal in figures]
    correlations = (
        np.array([[a @ b if one == other else 0 for one, a in lucks] for other, b in lucks]) * _TRUST
    )
    np.fill_diagonal(correlations, 1)
    weights = np.linalg.inv(correlations)

    def misfits(points: Floats) -> Floats:
        models, doubts = np.transpose([each.predict_values(points) for each in forecasts], (1, 2, 0))
        errors = np.maximum(np.where(models < value, value - low, high - value) / 1.96, 1e-9)
        gaps = (models - value) / np.array([np.hypot(errors, doubts), errors])
        hopeful, wary = ((gaps @ weights) * gaps).sum(axis=-1)
        return np.array([hopeful, wary + (doubts / errors) ** 2 @ weights.diagonal()])

    return misfits
