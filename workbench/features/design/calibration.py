"""Fits a player model to a person's matches, and finds which other values would fit as well."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from itertools import islice
from math import factorial

import numpy as np
from numpy.typing import NDArray

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.design.calibration_targets import calibration_target
from workbench.features.design.outcomes import Calibration, Fit, Pin
from workbench.model.game import Game
from workbench.model.presets import Preset
from workbench.model.replays import Synopsis
from workbench.optimize.distributions import Axis, ChoiceAxis, MixAxis, RangeAxis
from workbench.optimize.observations import Evidence, searching
from workbench.optimize.optimizer import Seeker
from workbench.optimize.search_space import Space
from workbench.stats.intervals import Estimate, Floats

_SEEKING_ROUNDS, _ROUNDS, _POINTS_A_ROUND = 8, 10, 10
_PINNED, _LOOSE = 1 / 3, 4 / 5  # of a slider


def begin_calibration(
    game: Game, synopses: Iterable[Synopsis], start: Preset, seed: int = 0, budget: int | None = None
) -> Calibration:
    design, figures, replays, left_out = calibration_target(game, synopses, start)
    Space(design)
    budget = budget or game.budgets.calibration
    notes = f"A simulated player, fitted to {replays} recorded matches."
    return Calibration(design, replays, left_out, Preset("You", design.player, notes), seed, budget, figures)


def calibrations(
    found: Calibration, workers: Workers, token: CancelToken
) -> Generator[Calibration, None, None]:
    """The search finds the region that fits. Then matches are spread over it, to find where it ends."""
    design, budget = found.design, found.matches_wanted
    everyone = range(len(design.opponents))

    def at(point: Floats) -> Calibration:
        preset = replace(found.preset, behaviour=evidence.space.player(point))
        return replace(found, preset=preset, matches=evidence.matches)

    with searching():
        evidence = Evidence(design, found.seed, workers, token)
        for lead in islice(Seeker(evidence, design, budget * 3 // 5).leads(), _SEEKING_ROUNDS):
            yield at(lead.point)
        size = max(2, (budget * 4 // 5 - evidence.matches) // (_ROUNDS * _POINTS_A_ROUND * len(everyone)))
        region = Region(evidence, found.people, lead.point)
        for _ in range(_ROUNDS):
            region.explore()
            yield at(region.best)
            evidence.play([(point, dict.fromkeys(everyone, size)) for point in region.tries(_POINTS_A_ROUND)])
        region.explore(steps=40)
        played = evidence.play([(region.best, dict.fromkeys(everyone, max(2, budget // 5 // len(everyone))))])
        models = (played[goal.opponent].estimate(goal.gauge) for goal in design.goals)
        fits = tuple(
            Fit(goal, person, model, model.value is not None and not model.minus(person).excludes_zero)
            for goal, person, model in zip(design.goals, found.people, models, strict=True)
        )
        space = evidence.space
        pins = tuple(_pin(axis, region.points[:, space.columns[name]]) for name, axis in space.axes.items())
        yield replace(at(region.best), fits=fits, pins=pins)


def _pin(axis: Axis, places: Floats) -> Pin:
    if isinstance(axis, RangeAxis | MixAxis):
        widest = np.ptp(places, axis=0).argmax()
        ends = places[places[:, widest].argsort()[[0, -1]]]
        share = float(np.ptp(ends[:, widest]))
    else:
        ends, count = np.unique(places, axis=0), places.shape[1]
        share = (len(ends) - 1) / max(1, (count if isinstance(axis, ChoiceAxis) else factorial(count)) - 1)
    verdict = "pinned down" if share <= _PINNED else "loosely" if share <= _LOOSE else "not at all"
    return Pin(axis.parameter.name, tuple(map(axis.value, ends)), share, verdict)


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
