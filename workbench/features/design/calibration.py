"""Fits a player model to a person's matches, and finds which other values would fit as well."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.features.design.outcomes import Calibration, Fit, Pin
from workbench.features.replay.api import is_measurable, measures
from workbench.model.designs import MAX_GOALS, Band, Design, Opponent
from workbench.model.errors import InputError
from workbench.model.game import SIDES, Game
from workbench.model.gauges import Gauge
from workbench.model.names import numbered, plain
from workbench.model.presets import Behaviour, Preset
from workbench.model.replays import Synopsis
from workbench.optimize.acquisition import ROUGH_Z
from workbench.optimize.distributions import Distribution
from workbench.optimize.observations import Observations
from workbench.optimize.optimizer import Optimizer
from workbench.optimize.search_space import TINY, SearchSpace
from workbench.stats.intervals import Estimate, Floats

FEWEST_MATCHES = 3  # Fewer matches against one opponent say nothing of how much a person varies.

_MOST_OPPONENTS = 4
_FINEST = 0.02  # No model follows a person more closely than this share of an amount.
_SEARCH_ROUNDS = 8  # These find the region that fits, with up to three fifths of the budget.
_MAPPING_ROUNDS = 10  # These find where it ends. The last fifth of the budget measures the best fit.
_POINTS_A_ROUND = 10
_PINNED = 1 / 3  # A parameter is pinned down if at most this share of its values fit.
_LOOSE = 4 / 5  # It is pinned down loosely up to this share.
_WALKERS = 192  # So many points walk over the surrogates, from the best few and the outermost.
_LEADERS = 8
_STEPS = 10
_FINAL_STEPS = 40
# Values fit while their misfit is within this of the least. A 95% profile interval would take 3.84, but the
# person's own intervals come from few matches.
_PLAUSIBLE = 6.0
# A slider's length adds this misfit, so what the matches leave open stays near the start.
_DISTANCE_PENALTY = 4.0
_TRUST = 0.85  # It shrinks the correlations of metrics. Full trust would make much of tiny disagreements.


def person_side(game: Game, synopses: Iterable[Synopsis]) -> int:
    """Returns the side that a model of the person takes."""
    return 0 if game.symmetric else max((each.person or 0 for each in synopses), default=0)


def begin_calibration(
    game: Game, synopses: Iterable[Synopsis], start: Preset, seed: int, budget: int
) -> Calibration:
    """Makes a design whose targets are the intervals of the person's metrics.

    It uses the matches under the rules that were played most. With no person in them, A stands in.
    """
    if game.seats == 1:
        raise InputError(f"{game.title} has one seat, so it has no player model to fit")
    given = [*{repr(each): each for each in synopses}.values()]
    side = game.side_of(start.behaviour.brain)
    usable = [each for each in given if is_measurable(game, each) and person_side(game, [each]) == side]
    usable = [each for each in usable if each.person is not None] or usable
    alike = next(iter(_groups(usable, lambda each: (each.start["rules"], _player(each, 0)["params"]))), [])
    groups = _groups(alike, lambda each: (_player(each, 1)["brain"], _player(each, 1)["params"]))
    groups = [group for group in groups if sum(each.over for each in group) >= FEWEST_MATCHES]
    groups = groups[:_MOST_OPPONENTS]
    if not groups:
        raise InputError(
            f"calibration needs {FEWEST_MATCHES} or more whole matches of {game.title} against one opponent, "
            "under the same rules and with no slider moved midway; "
            f"play more ({len(usable)} of these {len(given)} count)"
        )
    opponents: dict[str, Opponent] = {}
    figures: list[Estimate] = []
    for group in groups:
        found = dict([*_figures(game, side, group).items()][: MAX_GOALS // len(groups)])
        foe = _player(group[0], 1)
        name = next(name for name in numbered(foe["name"], " ({})") if plain(name) not in opponents)
        preset = Preset(name, Behaviour.of(game.brain(foe["brain"]), foe["params"]))
        targets = {gauge: Band(each.low or 0, each.high or 0) for gauge, each in found.items()}
        opponents[plain(name)] = Opponent(name, preset, targets)
        figures += found.values()
    # What the person chose, such as a family, is known and need not be fitted.
    chosen = _player(alike[0], 0)["params"] if alike[0].person is not None else {}
    known = {name: value for name, value in chosen.items() if name in start.behaviour.params}
    design = Design(
        game,
        replace(start, behaviour=start.behaviour.changed(known)),
        tuple(opponents.values()),
        vary=tuple(name for name in start.behaviour.params if name not in known),
        rules=game.rules.read(alike[0].start["rules"]),
    )
    SearchSpace.of(design)  # It refuses a model that has no parameter to fit.
    used = sum(map(len, groups))
    model = Preset("You", design.player, f"A simulated player, fitted to {used} recorded matches.")
    return Calibration(design, used, len(given) - used, model, seed, budget, tuple(figures))


def _player(synopsis: Synopsis, opponent: int) -> Mapping[str, Any]:
    player: Mapping[str, Any] = synopsis.start[SIDES[(synopsis.person or 0) ^ opponent]]
    return player


def _groups(synopses: list[Synopsis], key: Callable[[Synopsis], object]) -> list[list[Synopsis]]:
    """The largest comes first."""
    groups = defaultdict(list)
    for each in synopses:
        groups[repr(key(each))].append(each)
    return sorted(groups.values(), key=len, reverse=True)


def _figures(game: Game, side: int, synopses: list[Synopsis]) -> dict[Gauge, Estimate]:
    """Leaves out what never happened, which says little, and repeats, which would count twice."""
    figures: dict[Gauge, Estimate] = {}
    for name, each in measures(game, synopses, rough=True).metrics.items():
        gauge = Gauge(game.role(side).metrics[name])
        if each.value is None or each.low is None or each.high is None:
            continue
        if not gauge.metric.share:
            least = _FINEST * abs(each.value)
            each = Estimate(each.value, min(each.low, each.value - least), max(each.high, each.value + least))
        if (each.value != 0 or name == "win_rate") and each not in figures.values():
            figures[gauge] = each
    return figures


def fit_model(found: Calibration, observations: Observations) -> Iterator[Calibration]:
    """The search finds the region that fits. Then matches are spread over it, to find where it ends."""
    design = found.design
    budget = found.matches_wanted
    opponents = len(design.opponents)

    def at(point: Floats) -> Calibration:
        preset = replace(found.preset, behaviour=observations.preset(point).behaviour)
        return replace(found, preset=preset, matches=observations.matches)

    for incumbent in islice(Optimizer(observations, design, budget * 3 // 5).incumbents(), _SEARCH_ROUNDS):
        yield at(incumbent.point)
    batches = _MAPPING_ROUNDS * _POINTS_A_ROUND * opponents
    size = max(2, (budget * 4 // 5 - observations.matches) // batches)
    region = _Region(observations, found.people, incumbent.point)
    for _ in range(_MAPPING_ROUNDS):
        region.explore(_STEPS)
        yield at(region.best)
        observations.play([observations.against_all(point, size) for point in region.tries(_POINTS_A_ROUND)])
    region.explore(_FINAL_STEPS)
    played = observations.play([observations.against_all(region.best, max(2, budget // 5 // opponents))])
    models = (played[goal.condition].estimate(goal.gauge) for goal in design.goals)
    fits = tuple(
        Fit(goal, person, model, model.value is not None and not model.minus(person).excludes_zero)
        for goal, person, model in zip(design.goals, found.people, models, strict=True)
    )
    pins = tuple(_pin(each, region.points[:, at]) for each, at in observations.space.columns.items())
    yield replace(at(region.best), fits=fits, pins=pins)


def _pin(distribution: Distribution, coordinates: Floats) -> Pin:
    ends, share = distribution.coverage(coordinates)
    verdict = "pinned down" if share <= _PINNED else "loosely" if share <= _LOOSE else "not at all"
    return Pin(distribution.knob.name, tuple(map(distribution.decode, ends)), share, verdict)


class _Region:
    """The points whose surrogates fit the person nearly as well as any."""

    def __init__(self, observations: Observations, people: tuple[Estimate, ...], first: Floats) -> None:
        self._observations = observations
        self._people = people
        self.best = first
        self.points = first[None]

    def explore(self, steps: int) -> None:
        """Walks on from the points that fit, above all from the best and the outermost."""
        space = self._observations.space
        random = self._observations.random
        misfits = _misfits(self._observations, self._people)
        earlier = self.points[random.integers(len(self.points), size=_WALKERS)]
        points = np.vstack([self.best, earlier, self._observations.points, space.sample(_WALKERS, random)])
        hopeful, wary = misfits(points)
        for _ in range(steps):
            costs = wary + _DISTANCE_PENALTY * space.distance(points, space.origin)
            inside = points[self._fitting(hopeful, wary)]
            best = points[costs.argsort()[:_LEADERS]]
            leaders = np.vstack([best, inside[inside.argmin(0)], inside[inside.argmax(0)]])
            parents, ones, others = (
                each[random.integers(len(each), size=_WALKERS)] for each in (leaders, inside, inside)
            )
            # The gap between two points that fit runs along the region, however thin and slanted it is.
            sizes = np.exp(random.uniform(-3, 0, (2, _WALKERS, 1)))
            moves = (ones - others) * sizes[0] + random.normal(0, 0.1, parents.shape) * sizes[1]
            moved = space.mutate(parents, moves, space.origin, random)
            points = np.vstack([points, moved])
            hopeful, wary = np.hstack([(hopeful, wary), misfits(moved)])
        costs = wary + _DISTANCE_PENALTY * space.distance(points, space.origin)
        self.best = next(filter(space.allows, points[costs.argsort()]))
        self.points = points[self._fitting(hopeful, wary)]

    def tries(self, count: int) -> list[Floats]:
        """Picks the best, and some from the edges, since those decide what is said to be pinned down."""
        space = self._observations.space
        directions = self._observations.random.normal(size=(space.width, count - 1)) ** 3
        return [self.best, *filter(space.allows, self.points[(self.points @ directions).argmax(axis=0)])]

    def _fitting(self, hopeful: Floats, wary: Floats) -> NDArray[np.bool_]:
        """A model that cannot match the person at all must not claim to know them all the better."""
        least = float(wary.min())
        return hopeful <= least + _PLAUSIBLE * max(1, least / len(self._people))


def _misfits(observations: Observations, people: tuple[Estimate, ...]) -> Callable[[Floats], Floats]:
    """Returns a chi-squared of points, with the posterior's spread in their favour and with it against them.

    Metrics share their luck, as a long match also has long stocks, and that must not count twice.
    """
    pairs = zip(observations.design.goals, people, strict=True)
    figures = {
        goal: person for goal, person in pairs if observations.share_with_cases(goal.condition, goal.gauge)
    }
    surrogates = [observations.surrogate(goal.condition, goal.gauge) for goal in figures]
    value, low, high = np.array([[each.value, each.low, each.high] for each in figures.values()], float).T
    residuals = [(goal.condition, observations.residuals(goal.condition, goal.gauge)) for goal in figures]
    products = [[a @ b if one == other else 0 for one, a in residuals] for other, b in residuals]
    correlations = np.array(products) * _TRUST
    np.fill_diagonal(correlations, 1)
    weights = np.linalg.inv(correlations)

    def misfits(points: Floats) -> Floats:
        models, std = np.transpose([each.predict_values(points) for each in surrogates], (1, 2, 0))
        errors = np.maximum(np.where(models < value, value - low, high - value) / ROUGH_Z, TINY)
        gaps = (models - value) / np.array([np.hypot(errors, std), errors])
        hopeful, wary = ((gaps @ weights) * gaps).sum(axis=-1)
        return np.array([hopeful, wary + (std / errors) ** 2 @ weights.diagonal()])

    return misfits
