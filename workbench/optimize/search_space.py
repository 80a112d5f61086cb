"""The players that a search may try, as points."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from workbench.model.designs import Band, Design
from workbench.model.errors import InputError
from workbench.model.presets import Behaviour
from workbench.optimize.distributions import Axis, RangeAxis, axis_of
from workbench.stats.intervals import Floats

_COST_OF_A_CHANGE = 0.02  # so that a parameter that does not help stays exactly as it was


class Space:
    def __init__(self, design: Design) -> None:
        self.start = design.player
        values, parameters = self.start.params, self.start.brain.params.parameters()
        self.axes = {
            name: axis_of(parameters[name], values[name], design.limits.get(name, Band()))
            for name in design.varied
        }
        if not self.axes:
            reason = "vary locks them all" if parameters else f"{self.start.brain.label} has none"
            raise InputError(f"there is no parameter to search: {reason}")
        places = [axis.place(values[name]) for name, axis in self.axes.items()]
        ends = pairwise(np.cumsum([0, *map(len, places)]))
        self.columns = {name: slice(*each) for name, each in zip(self.axes, ends, strict=True)}
        self.origin = np.concatenate(places)
        self.width = len(self.origin)
        # For each column, its axis.
        self.owners = np.repeat(range(len(places)), [len(place) for place in places])
        self.weights = np.array([axis.weight for axis in self.axes.values()])[self.owners]

    def player(self, point: Floats) -> Behaviour:
        """Raises `InputError` if its values do not go together."""
        values = {name: axis.value(point[self.columns[name]]) for name, axis in self.axes.items()}
        return self.start.changed(values)

    def allows(self, point: Floats) -> bool:
        try:
            return bool(self.player(point))
        except InputError:
            return False

    def some_point(self) -> Floats:
        """One that is allowed."""
        tries = self.spread(np.random.default_rng(0).random((256, self.width)))
        for point in filter(self.allows, (self.origin, *tries)):
            return point
        raise InputError(f"{self._impasse()}; widen the limits")

    def _impasse(self) -> str:
        def bound(name: str, limit: str, value: float) -> str:
            return f"{name} is {f'limited to {limit}' if name in self.axes else 'locked at'} {value:g}"

        for lower, upper in self.start.brain.params.ordered_pairs():
            least = self._numbers(np.zeros((1, self.width)), lower).item()
            most = self._numbers(np.ones((1, self.width)), upper).item()
            if least > most:
                bounds = f"{bound(lower, 'at least', least)} and {bound(upper, 'at most', most)}"
                return f"{lower} may not be above {upper}, but {bounds}"
        return f"the game accepts no values of {', '.join(self.axes)} that were tried within their limits"

    def spread(self, uniform: Floats) -> Floats:
        """Points from all over, for rows of uniform numbers. Some rows give none."""
        return self._ordered(np.hstack([axis.spread(uniform[:, columns]) for axis, columns in self._parts()]))

    def near(self, points: Floats, steps: Floats, anchor: Floats, random: np.random.Generator) -> Floats:
        """Each point after its step. Now and then a parameter stays, jumps anywhere, or goes to `anchor`."""
        fates = random.random((len(points), len(self.axes)))[:, self.owners]
        rare = 0.4 / len(self.axes)
        anywhere = random.random(points.shape)
        moved = self._snap(points + steps)
        jumped = np.hstack([axis.spread(anywhere[:, columns]) for axis, columns in self._parts()])
        stays = fates > random.uniform(0.5, 1.5, (len(points), 1))
        return self._ordered(
            np.select([fates < rare / 2, fates < rare, stays], [jumped, anchor, points], moved)
        )

    def slid(self, points: Floats, gradients: Floats, gaps: Floats, damping: Floats, free: Floats) -> Floats:
        """Each point after a Levenberg-Marquardt step along its `free` columns, which closes its gaps."""
        for _ in range(2):  # the second time without the columns that ran into an end
            parts = [axis.along(gradients[..., each], free[:, None, each]) for axis, each in self._parts()]
            slopes = np.concatenate(parts, axis=-1)
            normal = slopes.mT @ slopes + damping[:, None, None] * np.eye(self.width)
            steps = np.linalg.solve(normal, slopes.mT @ gaps[..., None])[..., 0]
            free = np.where((points <= 0) & (steps < 0) | (points >= 1) & (steps > 0), 0.0, free)
        moved = self._snap(points + steps)
        return np.where(self._in_order(moved)[:, None], moved, points)

    def changed(self, points: Floats, anchor: Floats) -> NDArray[np.bool_]:
        """For each point, the axes on which it differs."""
        starts = [each.start for each in self.columns.values()]
        return np.add.reduceat(abs(points - anchor), starts, axis=1) > 1e-9

    def put_back(self, point: Floats, anchor: Floats) -> Floats:
        """The point with each of its changes undone, one at a time."""
        (axes,) = self.changed(point[None], anchor)[0].nonzero()
        return self._ordered(np.where(self.owners == axes[:, None], anchor, point))

    def distance(self, points: Floats, anchor: Floats) -> Floats:
        """In lengths of a slider."""
        gaps = (points - anchor) * self.weights
        changes = self.changed(points, anchor).sum(axis=1)
        distances: Floats = np.linalg.norm(gaps, axis=1) + _COST_OF_A_CHANGE * changes
        return distances

    def _parts(self) -> Iterator[tuple[Axis, slice]]:
        return zip(self.axes.values(), self.columns.values(), strict=True)

    def _snap(self, points: Floats) -> Floats:
        return np.hstack([axis.snap(points[:, columns]) for axis, columns in self._parts()])

    def _ordered(self, points: Floats) -> Floats:
        return points[self._in_order(points)]

    def _in_order(self, points: Floats) -> NDArray[np.bool_]:
        """Whether each keeps every parameter above those that it may not pass."""
        kept: NDArray[np.bool_] = np.ones(len(points), bool)
        for lower, upper in self.start.brain.params.ordered_pairs():
            kept &= self._numbers(points, lower) <= self._numbers(points, upper)
        return kept

    def _numbers(self, points: Floats, name: str) -> Floats:
        axis = self.axes.get(name)
        if isinstance(axis, RangeAxis):
            return axis.numbers(points[:, self.columns[name].start])
        return np.array(self.start.params[name])
