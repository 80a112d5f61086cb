"""Plays the batches of a search, keeps them all, and fits surrogates to them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from importlib import import_module
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.workers import Workers
from workbench.model.designs import Design
from workbench.model.errors import GameError
from workbench.model.gauges import Gauge
from workbench.model.jobs import Job
from workbench.model.knobs import with_values
from workbench.model.presets import Behaviour
from workbench.optimize.gaussian_process import SAME_DECIMALS
from workbench.optimize.search_space import TINY, SearchSpace
from workbench.optimize.surrogate import BatchSums, Surrogate
from workbench.stats.intervals import Floats, Moments
from workbench.stats.readings import Reading, readings

Trial = tuple[Floats, dict[int, int]]  # It has a point, and how many matches to play against some opponents.

SMALLEST_BATCH = 12  # Each of the first points gets so many matches, and no later batch is smaller.

_INITIAL_DRAWS = 256  # The first points are chosen among so many draws.
_INITIAL_STEP = 0.2  # Those around the anchor lie about so far from it.
_REFIT_GROWTH = 1.2  # Hyperparameters are fitted again once the batches have grown by this factor.
_OUTLIER = 3  # Residuals are squashed beyond so many times their median.


class Quantity(Enum):
    """What a surrogate can model about a metric."""

    VALUE = auto()  # This is the metric in the matches that give a result.
    CASES = auto()  # This is the share of matches in which it has any cases.
    FAILURES = auto()  # This is the share of matches that fail.
    LEAST = auto()  # This is a bounded metric if all the failed matches had given 0.
    MOST = auto()  # This is the same if they had given 1.


class _Fitted(NamedTuple):
    surrogate: Surrogate
    batches: int
    theta_batches: int  # Its hyperparameters were fitted to so many.


@dataclass
class _Log:
    """The batches against one opponent, added up for each point."""

    by_point: dict[bytes, tuple[Floats, Reading]] = field(default_factory=dict)
    batches: int = 0
    fitted: dict[tuple[Gauge, Quantity], _Fitted] = field(default_factory=dict)

    @property
    def points(self) -> Floats:
        return np.array([point for point, _ in self.by_point.values()])

    def sums(self, gauge: Gauge) -> Floats:
        return np.array([reading.moments(gauge) for _, reading in self.by_point.values()])


class Observations:
    """Searches of one design with different goals share these."""

    def __init__(
        self, design: Design, space: SearchSpace, seed: int, workers: Workers, token: CancelToken
    ) -> None:
        self.design = design
        self.space = space
        self.workers = workers
        self.token = token
        self.random = np.random.default_rng(seed)
        self.matches = 0
        self._seed = seed
        self._seeds_used = 0
        self._search_seed = self.fresh_seed()
        self._logs = [_Log() for _ in design.opponents]

    @property
    def points(self) -> Floats:
        found = {key: point for log in self._logs for key, (point, _) in log.by_point.items()}
        return np.array([*found.values()]).reshape(-1, self.space.width)

    def player(self, point: Floats) -> Behaviour:
        return self.space.matchup(point).players[self.design.side]

    def fresh_seed(self) -> int:
        """No match is used for two purposes, or turns up again in a check with the user's seed."""
        self._seeds_used += 1
        return int(np.random.SeedSequence([self._seed, self._seeds_used]).generate_state(1)[0] >> 1)

    def play_initial(self, anchor: Floats, most: int) -> None:
        """Plays the first points: the anchor, some around it and some all over. It plays one at least."""
        space = self.space
        copies = np.tile(anchor, (_INITIAL_DRAWS, 1))
        around = space.mutate(copies, self.random.normal(0, _INITIAL_STEP, copies.shape), anchor, self.random)
        groups = anchor[None], around, space.sample(_INITIAL_DRAWS, self.random)
        each_group = len(space.distributions) + 2
        points = [point for group in groups for point in islice(filter(space.allows, group), each_group)]
        points = points or [space.feasible_point()]
        size = int(np.clip(most // (len(points) * len(self._logs)), 2, SMALLEST_BATCH)) // 2 * 2
        trials = [self.against_all(point, size) for point in points]
        if all(reading.all_failed for reading in self.play(affordable(trials, most) or trials[:1])):
            raise GameError("every match has failed, whatever the parameters, so there is nothing to search")

    def against_all(self, point: Floats, matches: int) -> Trial:
        return point, dict.fromkeys(range(len(self._logs)), matches)

    def play(self, trials: list[Trial]) -> list[Reading]:
        """No two batches play the same matches, so their noise is independent."""
        design = self.design
        batches = [(point, opponent, size) for point, sizes in trials for opponent, size in sizes.items()]
        jobs = []
        first = self.matches
        for point, opponent, size in batches:
            matchup = with_values(design.matchup(design.player, opponent), self.space.values(point))
            jobs.append(Job(matchup, self._search_seed, range(first, first + size)))
            first += size
        played = list(readings(jobs, self.workers, self.token, design.side))
        if len(played) < len(jobs):
            raise CancelledError
        for (point, opponent, _), reading in zip(batches, played, strict=True):
            self.add(point, opponent, reading)
        return played

    def add(self, point: Floats, opponent: int, reading: Reading) -> None:
        log = self._logs[opponent]
        key = (point.round(SAME_DECIMALS) + 0.0).tobytes()  # Adding 0 turns -0.0 into 0.0.
        log.by_point[key] = point, log.by_point[key][1] + reading if key in log.by_point else reading
        log.batches += 1
        self.matches += reading.matches

    def share_with_cases(self, opponent: int, gauge: Gauge) -> float:
        """Returns a share of the points. Throws have no accuracy, say, where nobody throws."""
        return float((BatchSums.of(self._logs[opponent].sums(gauge)).cases > 0).mean())

    def has_failures(self, opponent: int) -> bool:
        return any(reading.failed for _, reading in self._logs[opponent].by_point.values())

    def surrogate(self, opponent: int, gauge: Gauge, quantity: Quantity = Quantity.VALUE) -> Surrogate:
        log = self._logs[opponent]
        last = log.fitted.get((gauge, quantity))
        if last and last.batches == log.batches:
            return last.surrogate
        if self.token.cancelled:
            raise CancelledError
        sums = log.sums(gauge) if quantity is Quantity.VALUE else _as_share(log.sums(gauge), quantity)
        has_cases = BatchSums.of(sums).cases > 0
        share = quantity is not Quantity.VALUE or gauge.metric.share
        theta = last.surrogate.process.theta if last else None
        theta_batches = last.theta_batches if last else 0
        refit = log.batches >= _REFIT_GROWTH * theta_batches
        made = Surrogate(log.points[has_cases], sums[has_cases], share, self.space.dims, theta, refit)
        log.fitted[gauge, quantity] = _Fitted(made, log.batches, log.batches if refit else theta_batches)
        return made

    def residuals(self, opponent: int, gauge: Gauge) -> Floats:
        """Returns how far above its surrogate the metric came at each point, as a vector of length 1."""
        log = self._logs[opponent]
        matches, counts, cases, *_ = BatchSums.of(log.sums(gauge))
        expected = self.surrogate(opponent, gauge).predict_values(log.points)[0]
        residuals = np.where(cases > 0, counts / np.maximum(cases, TINY) - expected, 0) * np.sqrt(matches)
        # A few wild points, as where a player stalls, must not decide how two metrics go together.
        residuals = np.tanh(residuals / (_OUTLIER * np.median(abs(residuals)) or 1))
        unit: Floats = residuals / (np.linalg.norm(residuals) or 1)
        return unit


@contextmanager
def observing(design: Design, seed: int, workers: Workers, token: CancelToken) -> Iterator[Observations]:
    """Goes around a search of the design's own space, which ends quietly if it is cancelled.

    Its matrices are small, so threads would only slow them and change their rounding.
    """
    import_module("scipy.linalg")  # It brings a library of its own, which must be there to be limited.
    with threadpool_limits(1, "blas"), suppress(CancelledError):
        yield Observations(design, SearchSpace.of(design), seed, workers, token)


def affordable(trials: list[Trial], matches: int) -> list[Trial]:
    """Returns the first trials, as far as so many matches go."""
    totals = accumulate(sum(sizes.values()) for _, sizes in trials)
    return [trial for trial, total in zip(trials, totals, strict=True) if total <= matches]


def _as_share(sums: Floats, quantity: Quantity) -> Floats:
    """Returns the columns of `BatchSums` for a yes or no in each match that was played."""
    seen = Moments(*sums.T)
    count = {
        Quantity.CASES: seen.matches,
        Quantity.FAILURES: seen.failed,
        Quantity.LEAST: seen.x,
        Quantity.MOST: seen.x + seen.failed,
    }[quantity]
    return np.column_stack([seen.played, count, seen.played, count, count, seen.played])
