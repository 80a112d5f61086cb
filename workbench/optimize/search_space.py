"""The matchups that a search may try, as points with coordinates from 0 to 1."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, starmap
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.model.designs import Design
from workbench.model.errors import InputError
from workbench.model.jobs import Matchup
from workbench.model.knobs import RULES, Knob, with_values
from workbench.model.parameters import Value
from workbench.model.presets import Preset
from workbench.optimize.distributions import Distribution, RangeDistribution, distribution_of
from workbench.stats.intervals import Floats

TINY = 1e-9  # Anything smaller is rounding. It also keeps logarithms and quotients finite.

_CHANGE_COST = 0.02  # Each changed knob adds this to a distance, so one that does not help stays as it was.
_JUMPS = 0.4  # In a mutation so many knobs jump, on average: half of them anywhere, and half to the anchor.
_MUTATION_RATES = 0.5, 1.5  # The chance that a knob moves is drawn from here, so often all of them do.
_TRIES = 256  # So many random points are tried before the space counts as empty.


class SearchSpace:
    """Each distribution is a dimension, and takes one or more columns. Other knobs stay as in `start`."""

    def __init__(
        self, start: Matchup, distributions: Iterable[Distribution], design: Design | None = None
    ) -> None:
        """With a `design`, the values must also go together with the rules of each of its scenarios."""
        self.start = start
        self._design = design
        self.distributions = {each.knob: each for each in distributions}
        encoded = [each.encode(knob.value_in(start)) for knob, each in self.distributions.items()]
        slices = starmap(slice, pairwise(np.cumsum([0, *map(len, encoded)])))
        self.columns = dict(zip(self.distributions.values(), slices, strict=True))
        self.unrounded = np.concatenate(encoded)  # This is the start as it is.
        # A search begins on the steps, so that its answer is round. The game's own defaults count as round.
        self.origin = np.concatenate([
            at if knob.value_in(start) == knob.parameter.default else each.snap(at[None])[0]
            for (knob, each), at in zip(self.distributions.items(), encoded, strict=True)
        ])  # fmt: skip
        self.width = len(self.origin)
        # These two have an entry for each column.
        self.dims = np.repeat(range(len(encoded)), [len(each) for each in encoded])
        self.weights = np.array([each.weight for each in self.columns])[self.dims]
        owners = {knob.owner: knob for knob in self.distributions}
        self._ordered_pairs = [
            (replace(knob, name=lower, share=None), replace(knob, name=upper, share=None))
            for knob in owners.values()
            for lower, upper in knob.settings.ordered_pairs()
        ]

    @classmethod
    def of(cls, design: Design) -> Self:
        """Returns the space of the parameters and rules that the design lets vary, within its limits."""
        brain = design.player.brain
        if not design.varied:
            reason = "vary locks them all" if brain.params.parameters() else f"{brain.label} has none"
            raise InputError(f"there is no parameter to search: {reason}")
        start = design.matchup(0)
        scenarios = [design.conditions[each].scenario for each in design.played]
        found = []
        for name in design.varied:
            knob = design.knob(name)
            if knob.owner == RULES and all(each and knob.name in each.rules for each in scenarios):
                raise InputError(
                    f"every scenario sets {name}, so tuning it would change nothing; take it out of vary"
                )
            distribution = distribution_of(knob, design.steps.get(name))
            found.append(distribution.including(knob.value_in(start), design.limits.get(name)))
        return cls(start, found, design if design.scenarios else None)

    def values(self, point: Floats) -> dict[Knob, Value]:
        return {each.knob: each.decode(point[columns]) for each, columns in self.columns.items()}

    def matchup(self, point: Floats) -> Matchup:
        """Raises `InputError` if its values do not go together."""
        return with_values(self.start, self.values(point))

    def under(self, point: Floats, design: Design, condition: int) -> Matchup:
        """Returns what the point plays under one of a design's conditions. A scenario keeps its own rules."""
        scenario = design.conditions[condition].scenario
        kept = [Knob(RULES, design.game.rules, name) for name in (scenario.rules if scenario else ())]
        values = {knob: value for knob, value in self.values(point).items() if knob not in kept}
        return with_values(design.matchup(condition), values)

    def preset(self, point: Floats, start: Preset, side: int) -> Preset:
        """Returns `start` with the point's values. It keeps every rule that is searched."""
        matchup = self.matchup(point)
        rules = {knob.name: knob.value_in(matchup) for knob in self.distributions if knob.owner == RULES}
        return replace(start, behaviour=matchup.players[side], rules={**start.rules, **rules})

    def allows(self, point: Floats) -> bool:
        try:
            if design := self._design:
                return all(self.under(point, design, each) for each in (0, *design.played))
            return bool(self.matchup(point))
        except InputError:
            return False

    def feasible_point(self) -> Floats:
        """Returns the origin, or else any point that is allowed."""
        for point in filter(self.allows, (self.origin, *self.sample(_TRIES, np.random.default_rng(0)))):
            return point
        raise InputError(f"{self._why_empty()}; widen the limits")

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        """Draws points from all over, and leaves out those with a pair of values in the wrong order."""
        return self._ordered(self._from_uniform(random.random((count, self.width))))

    def corners(self, count: int, random: np.random.Generator) -> Floats:
        """Draws different points with every number at an end. Each is followed by its opposite."""
        half = random.random((count // 2, self.width))
        uniform = np.hstack([half, 1 - half]).reshape(-1, self.width)
        is_number = np.array([each.span is not None for each in self.columns])[self.dims]
        points = self._ordered(self._from_uniform(np.where(is_number, uniform.round(), uniform)))
        return points[np.sort(np.unique(points, axis=0, return_index=True)[1])]

    def mutate(self, points: Floats, steps: Floats, anchor: Floats, random: np.random.Generator) -> Floats:
        """Moves each point by its step. Now and then a knob stays, jumps anywhere, or goes to `anchor`."""
        draws = random.random((len(points), len(self.columns)))[:, self.dims]
        jump_rate = _JUMPS / len(self.columns)
        anywhere = self._from_uniform(random.random(points.shape))
        stays = draws > random.uniform(*_MUTATION_RATES, (len(points), 1))
        cases = [draws < jump_rate / 2, draws < jump_rate, stays]
        return self._ordered(np.select(cases, [anywhere, anchor, points], self._snap(points + steps)))

    def descend(
        self, points: Floats, jacobian: Floats, gaps: Floats, damping: Floats, free: Floats
    ) -> Floats:
        """Moves each point by a Levenberg-Marquardt step along its `free` columns, to close its gaps."""
        for _ in range(2):  # The second pass leaves out the columns that ran into an end.
            parts = [each.project(jacobian[..., at], free[:, None, at]) for each, at in self.columns.items()]
            slopes = np.concatenate(parts, axis=-1)
            normal = slopes.mT @ slopes + damping[:, None, None] * np.eye(self.width)
            steps = np.linalg.solve(normal, slopes.mT @ gaps[..., None])[..., 0]
            free = np.where((points <= 0) & (steps < 0) | (points >= 1) & (steps > 0), 0.0, free)
        # A knob that takes no step keeps its value, which may be a default that lies between two stops.
        moved = np.where(
            self.changed(points + steps, points)[:, self.dims], self._snap(points + steps), points
        )
        return np.where(self._in_order(moved)[:, None], moved, points)

    def changed(self, points: Floats, anchor: Floats) -> NDArray[np.bool_]:
        """Tells in which dimensions each point differs from the anchor."""
        starts = [each.start for each in self.columns.values()]
        return np.add.reduceat(abs(points - anchor), starts, axis=1) > TINY

    def ablations(self, point: Floats, anchor: Floats) -> Floats:
        """Returns the point with each of its changes undone, one at a time."""
        (changed,) = self.changed(point[None], anchor)[0].nonzero()
        return self._ordered(np.where(self.dims == changed[:, None], anchor, point))

    def distance(self, points: Floats, anchor: Floats) -> Floats:
        """A whole slider has a length of 1."""
        changes = self.changed(points, anchor).sum(axis=1)
        distances: Floats = np.linalg.norm((points - anchor) * self.weights, axis=1) + _CHANGE_COST * changes
        return distances

    def _from_uniform(self, uniform: Floats) -> Floats:
        return np.hstack([each.sample_encoded(uniform[:, columns]) for each, columns in self.columns.items()])

    def _snap(self, points: Floats) -> Floats:
        return np.hstack([each.snap(points[:, columns]) for each, columns in self.columns.items()])

    def _ordered(self, points: Floats) -> Floats:
        return points[self._in_order(points)]

    def _in_order(self, points: Floats) -> NDArray[np.bool_]:
        """Tells whether each point keeps every parameter above those that it may not pass."""
        kept: NDArray[np.bool_] = np.ones(len(points), bool)
        for lower, upper in self._ordered_pairs:
            kept &= self._numbers(points, lower) <= self._numbers(points, upper)
        return kept

    def _numbers(self, points: Floats, knob: Knob) -> Floats:
        if (each := self.distributions.get(knob)) is None:
            return np.array(knob.value_in(self.start))
        if isinstance(each, RangeDistribution):
            return each.numbers(points[:, self.columns[each].start])
        return np.array([each.decode(row) for row in points[:, self.columns[each]]])

    def _why_empty(self) -> str:
        def bound(knob: Knob, limit: str, value: float) -> str:
            how = f"limited to {limit}" if knob in self.distributions else "locked at"
            return f"{knob.name} is {how} {value:g}"

        for lower, upper in self._ordered_pairs:
            least = self._numbers(np.zeros((1, self.width)), lower).item()
            most = self._numbers(np.ones((1, self.width)), upper).item()
            if least > most:
                bounds = f"{bound(lower, 'at least', least)} and {bound(upper, 'at most', most)}"
                return f"{lower.name} may not be above {upper.name}, but {bounds}"
        names = ", ".join(knob.name for knob in self.distributions)
        return f"the game accepts no values of {names} that were tried within their limits"
