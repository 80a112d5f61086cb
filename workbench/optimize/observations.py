"""Plays the batches of a search, keeps them all, and fits surrogates to them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from importlib import import_module
from itertools import accumulate, islice, zip_longest
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.workers import Workers
from workbench.model.designs import Design
from workbench.model.errors import GameError
from workbench.model.gauges import MEDIAN, Gauge
from workbench.model.jobs import Job
from workbench.model.presets import Preset
from workbench.optimize.gaussian_process import SAME_DECIMALS
from workbench.optimize.search_space import TINY, SearchSpace
from workbench.optimize.surrogate import BatchSums, Surrogate
from workbench.stats.intervals import Floats, Moments
from workbench.stats.readings import Reading, readings

Trial = tuple[Floats, dict[int, int]]  # It has a point, and how many matches to play under some conditions.

SMALLEST_BATCH = 12  # Each of the first points gets so many matches, and no later batch is smaller.

_TAIL_MATCHES = 2  # A batch is large enough for so many to lie beyond each percentile.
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
    BELOW = auto()  # This is the share of cases that may lie below a level, with those of failed matches.
    UP_TO = auto()  # This is the share that is known not to lie above it.


class _Fitted(NamedTuple):
    surrogate: Surrogate
    batches: int
    theta_batches: int  # Its hyperparameters were fitted to so many.


@dataclass
class _Log:
    """The batches under one condition, added up for each point."""

    by_point: dict[bytes, tuple[Floats, Reading]] = field(default_factory=dict)
    batches: int = 0
    fitted: dict[tuple[Gauge, Quantity, float], _Fitted] = field(default_factory=dict)

    @property
    def points(self) -> Floats:
        return np.array([point for point, _ in self.by_point.values()])

    def sums(self, gauge: Gauge) -> Floats:
        return np.array([reading.moments(gauge) for _, reading in self.by_point.values()])

    def sums_of(self, gauge: Gauge, quantity: Quantity, level: float) -> Floats:
        """Returns rows that begin with the columns of `BatchSums`."""
        readings = [reading for _, reading in self.by_point.values()]
        if quantity in (Quantity.BELOW, Quantity.UP_TO):
            return np.array([_share_at_level(each, gauge, quantity, level) for each in readings])
        if quantity is not Quantity.VALUE:
            return _as_share(self.sums(gauge), quantity)
        return (
            np.array([_as_mean(each, gauge) for each in readings]) if gauge.percentile else self.sums(gauge)
        )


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
        self._logs = [_Log() for _ in design.conditions]

    @property
    def points(self) -> Floats:
        found = {key: point for log in self._logs for key, (point, _) in log.by_point.items()}
        return np.array([*found.values()]).reshape(-1, self.space.width)

    @property
    def smallest_batch(self) -> int:
        tails = (
            min(each.percentile, 100 - each.percentile) for each in self.design.percentiles if each.percentile
        )
        return max(SMALLEST_BATCH, 100 * _TAIL_MATCHES // min(tails, default=MEDIAN))

    @property
    def has_timeouts(self) -> bool:
        return any(reading.has_timeouts for log in self._logs for _, reading in log.by_point.values())

    def preset(self, point: Floats) -> Preset:
        return self.space.preset(point, self.design.start, self.design.side)

    def fresh_seed(self) -> int:
        """No match is used for two purposes, or turns up again in a check with the user's seed."""
        self._seeds_used += 1
        return int(np.random.SeedSequence([self._seed, self._seeds_used]).generate_state(1)[0] >> 1)

    def play_initial(self, anchor: Floats, most: int, at_corners: bool = False) -> Iterator[Reading]:
        """Plays the first points: the anchor, some around it and some all over. It plays one at least.

        Small batches near the anchor show no slope where one side always wins, so those may be `at_corners`.
        """
        space = self.space
        if at_corners:
            around = space.corners(_INITIAL_DRAWS, self.random)
        else:
            copies = np.tile(anchor, (_INITIAL_DRAWS, 1))
            steps = self.random.normal(0, _INITIAL_STEP, copies.shape)
            around = space.mutate(copies, steps, anchor, self.random)
        groups = anchor[None], around, space.sample(_INITIAL_DRAWS, self.random)
        each_group = len(space.distributions) + 2
        points = [point for group in groups for point in islice(filter(space.allows, group), each_group)]
        points = points or [space.feasible_point()]
        size = min(most // (len(points) * len(self.design.played)), self.smallest_batch)
        size = self.design.game.in_rotations(size)
        trials = [self.against_all(point, size) for point in points]
        all_failed = True
        for reading in self._playing(affordable(trials, most) or trials[:1]):
            all_failed &= reading.all_failed
            yield reading
        if all_failed:
            raise GameError("every match has failed, whatever the parameters, so there is nothing to search")

    def against_all(self, point: Floats, matches: int) -> Trial:
        return point, dict.fromkeys(self.design.played, matches)

    def play(self, trials: list[Trial]) -> list[Reading]:
        return list(self._playing(trials))

    def _playing(self, trials: list[Trial]) -> Iterator[Reading]:
        """No two batches play the same matches, so their noise is independent."""
        design = self.design
        batches = [(point, condition, size) for point, sizes in trials for condition, size in sizes.items()]
        jobs = []
        first = self.matches
        for point, condition, size in batches:
            matchup = self.space.under(point, design, condition)
            jobs.append(Job(matchup, self._search_seed, range(first, first + size)))
            first += size
        with closing(readings(jobs, self.workers, self.token, design.side, design.percentiles)) as played:
            for reading, (point, condition, _) in zip_longest(played, batches):
                if reading is None:
                    raise CancelledError
                self.add(point, condition, reading)
                yield reading

    def without_idle_changes(self, point: Floats, anchor: Floats, matches: int) -> Floats:
        """Undoes each change without which so many matches go exactly the same way."""
        design = self.design
        ablations = self.space.ablations(point, anchor)
        seed = self.fresh_seed()
        jobs = [
            Job(self.space.under(each, design, condition), seed, range(matches))
            for each in (point, *ablations)
            for condition in design.played
        ]
        sums = [each.sums for each in readings(jobs, self.workers, self.token, design.side)]
        self.token.raise_if_cancelled()
        self.matches += matches * len(jobs)
        own, *others = np.reshape(sums, (len(ablations) + 1, -1))
        is_idle = [np.array_equal(own, each) for each in others]
        simpler = np.where((ablations[is_idle] != point).any(axis=0), anchor, point)
        return simpler if self.space.allows(simpler) else point

    def add(self, point: Floats, condition: int, reading: Reading) -> None:
        log = self._logs[condition]
        key = (point.round(SAME_DECIMALS) + 0.0).tobytes()  # Adding 0 turns -0.0 into 0.0.
        log.by_point[key] = point, log.by_point[key][1] + reading if key in log.by_point else reading
        log.batches += 1
        self.matches += reading.matches

    def share_with_cases(self, condition: int, gauge: Gauge) -> float:
        """Returns a share of the points. Throws have no accuracy, say, where nobody throws."""
        return float((BatchSums.of(self._logs[condition].sums(gauge)).cases > 0).mean())

    def has_failures(self, condition: int) -> bool:
        return any(reading.failed for _, reading in self._logs[condition].by_point.values())

    def surrogate(
        self, condition: int, gauge: Gauge, quantity: Quantity = Quantity.VALUE, level: float = 0
    ) -> Surrogate:
        log = self._logs[condition]
        last = log.fitted.get((gauge, quantity, level))
        if last and last.batches == log.batches:
            return last.surrogate
        if self.token.cancelled:
            raise CancelledError
        sums = log.sums_of(gauge, quantity, level)
        has_cases = BatchSums.of(sums).cases > 0
        share = quantity is not Quantity.VALUE or gauge.metric.share
        theta = last.surrogate.process.theta if last else None
        theta_batches = last.theta_batches if last else 0
        refit = log.batches >= _REFIT_GROWTH * theta_batches
        made = Surrogate(log.points[has_cases], sums[has_cases], share, self.space.dims, theta, refit)
        log.fitted[gauge, quantity, level] = _Fitted(
            made, log.batches, log.batches if refit else theta_batches
        )
        return made

    def residuals(self, condition: int, gauge: Gauge) -> Floats:
        """Returns how far above its surrogate the metric came at each point, as a vector of length 1."""
        log = self._logs[condition]
        matches, counts, cases, *_ = BatchSums.of(log.sums(gauge))
        expected = self.surrogate(condition, gauge).predict_values(log.points)[0]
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


def _share_at_level(reading: Reading, gauge: Gauge, quantity: Quantity, level: float) -> list[float]:
    """Returns the columns of `BatchSums` for a share of a percentile's cases, with a match as the unit."""
    histogram = reading.histogram(gauge)
    matches = min(reading.moments(gauge).matches, histogram.cases) + reading.failed
    is_below = quantity is Quantity.BELOW
    cases = histogram.cases_below(level) + reading.failed if is_below else histogram.cases_up_to(level)
    count = matches * cases / max(histogram.cases + reading.failed, 1)
    return [matches, count, matches, count, count, matches]


def _as_mean(reading: Reading, gauge: Gauge) -> list[float]:
    """Returns the columns of `BatchSums` for a mean with the value and the precision of a percentile."""
    assert gauge.percentile
    histogram = reading.histogram(gauge)
    if not (matches := min(reading.moments(gauge).matches, histogram.cases)):
        return [0] * len(BatchSums._fields)
    share = gauge.percentile / 100
    reach = np.sqrt(share * (1 - share) / matches)
    low, value, high = histogram.interpolated(share + reach * np.array([-1, 0, 1]))
    variance = matches * ((high - low) / 2) ** 2
    return [matches * each for each in (1, value, 1, value**2 + variance, value, 1)]
