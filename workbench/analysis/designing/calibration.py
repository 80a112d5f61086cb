"""Fits a player model to a person's matches, and finds which other values would fit as well."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from itertools import islice
from math import factorial

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.designing.axes import Axis, ChoiceAxis, Floats, MixAxis, RangeAxis
from workbench.analysis.designing.evidence import Evidence, searching
from workbench.analysis.designing.outcomes import Calibration, Fit, Pin
from workbench.analysis.designing.portraits import portrait
from workbench.analysis.designing.seeking import Seeker
from workbench.analysis.designing.spaces import Space
from workbench.analysis.intervals import Estimate
from workbench.engine.batches import Halt
from workbench.model.game import Game
from workbench.model.presets import Preset
from workbench.model.replays import Synopsis

CALIBRATION_BUDGET = 20_000  # matches

_SEEKING_ROUNDS, _ROUNDS, _POINTS_A_ROUND = 8, 10, 10
_WALKERS, _STEPS = 192, 10
# Values fit while their misfit is within this of the least. It is twice that of a 95% profile interval,
# because metrics share their luck: a long match also has long stocks.
_PLAUSIBLE = 2 * 3.84
_PULL = 4.0  # misfit for the length of a slider, so that what the matches leave open stays near the start
_PINNED, _LOOSE = 1 / 3, 4 / 5  # of a slider


def begin_calibration(
    game: Game, synopses: Iterable[Synopsis], start: Preset, seed: int = 0, budget: int = CALIBRATION_BUDGET
) -> Calibration:
    design, figures, replays, left_out = portrait(game, synopses, start)
    Space(design)
    notes = f"A simulated player, fitted to {replays} recorded matches."
    return Calibration(design, replays, left_out, Preset("You", design.player, notes), seed, budget, figures)


def calibrations(found: Calibration, workers: int, halt: Halt) -> Generator[Calibration, None, None]:
    """The search finds the region that fits. Then matches are spread over it, to find where it ends."""
    design, budget = found.design, found.matches_wanted
    everyone = range(len(design.opponents))

    def at(point: Floats) -> Calibration:
        preset = replace(found.preset, behaviour=evidence.space.player(point))
        return replace(found, preset=preset, matches=evidence.matches)

    with searching():
        evidence = Evidence(design, found.seed, workers, halt)
        for lead in islice(Seeker(evidence, design.goals).leads(), _SEEKING_ROUNDS):
            yield at(lead.point)
        size = max(2, (budget * 4 // 5 - evidence.matches) // (_ROUNDS * _POINTS_A_ROUND * len(everyone)))
        region = _Region(evidence, found.people, lead.point)
        for _ in range(_ROUNDS):
            region.explore()
            yield at(region.best)
            evidence.play([(point, dict.fromkeys(everyone, size)) for point in region.tries()])
        region.explore(4 * _STEPS)
        played = evidence.play([(region.best, dict.fromkeys(everyone, max(2, budget // 5 // len(everyone))))])
        models = (played[goal.opponent].estimate(goal.gauge) for goal in design.goals)
        fits = tuple(
            Fit(goal, person, model, model.value is not None and not model.minus(person).excludes_zero)
            for goal, person, model in zip(design.goals, found.people, models, strict=True)
        )
        space = evidence.space
        pins = tuple(_pin(axis, region.points[:, space.columns[name]]) for name, axis in space.axes.items())
        yield replace(at(region.best), fits=fits, pins=pins)


class _Region:
    """The points whose forecasts fit the person nearly as well as any."""

    def __init__(self, evidence: Evidence, people: tuple[Estimate, ...], first: Floats) -> None:
        self._evidence, self._people = evidence, people
        self._space, self._random = evidence.space, evidence.random
        self.best, self.points = first, first[None]

    def explore(self, steps: int = _STEPS) -> None:
        """Walks on from the points that fit, above all from the best and the outermost."""
        space, random = self._space, self._random
        earlier = self.points[random.integers(len(self.points), size=_WALKERS)]
        points = np.vstack(
            [self.best, earlier, self._evidence.points, space.spread(random.random(earlier.shape))]
        )
        hopeful, wary = self._misfits(points)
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
            hopeful, wary = np.hstack([(hopeful, wary), self._misfits(moved)])
        costs = wary + _PULL * space.distance(points, space.origin)
        self.best = next(filter(space.allows, points[costs.argsort()]))
        self.points = points[self._fitting(hopeful, wary)]

    def tries(self) -> list[Floats]:
        """The best, and some from the edges, since those decide what is said to be pinned down."""
        directions = self._random.normal(size=(self._space.width, _POINTS_A_ROUND - 1)) ** 3
        return [
            self.best,
            *filter(self._space.allows, self.points[(self.points @ directions).argmax(axis=0)]),
        ]

    def _fitting(self, hopeful: Floats, wary: Floats) -> NDArray[np.bool_]:
        """A model that cannot match the person at all must not claim to know them all the better."""
        least = float(wary.min())
        return hopeful <= least + _PLAUSIBLE * max(1, least / len(self._people))

    def _misfits(self, points: Floats) -> Floats:
        """Chi-squared against the person: with the forecasts' doubt in the point's favour, and against it."""
        totals = np.zeros((2, len(points)))
        for goal, person in zip(self._evidence.design.goals, self._people, strict=True):
            if self._evidence.share_with_cases(goal.opponent, goal.gauge):
                forecast = self._evidence.forecast(goal.opponent, goal.gauge)
                means, doubts = forecast.predict(points)
                values = forecast.scale.back(means)
                doubts = doubts * forecast.scale.slope(values)
                value, low, high = np.array([person.value, person.low, person.high], float)
                errors = np.maximum(np.where(values < value, value - low, high - value) / 1.96, 1e-9)
                squares = (values - value) ** 2
                totals += squares / (errors**2 + doubts**2), (squares + doubts**2) / errors**2
        return totals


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
