"""All the matches that a search has played. Searches of one design with different goals share them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from importlib import import_module
from itertools import accumulate, islice

import numpy as np
from threadpoolctl import threadpool_limits

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.workers import Workers
from workbench.model.designs import Design
from workbench.model.errors import GameError
from workbench.model.gauges import Gauge
from workbench.model.jobs import Job
from workbench.optimize.search_space import Space
from workbench.optimize.surrogate import Forecast
from workbench.stats.intervals import Floats, Moments
from workbench.stats.readings import Reading, readings

Plan = list[tuple[Floats, dict[int, int]]]  # at each point, so many matches against some opponents

SMALLEST_BATCH = 12

_LEARN_AFTER = 1.2  # times as many batches as when a forecast last learnt its shape


@contextmanager
def searching() -> Iterator[None]:
    """Around a search. Its matrices are small, so threads would only slow them and change their rounding."""
    import_module("scipy.linalg")  # it brings a library of its own, which must be there to be limited
    with threadpool_limits(1, "blas"), suppress(CancelledError):
        yield


def cut_to(plan: Plan, matches: int) -> Plan:
    """Its first points, as far as so many matches go."""
    totals = accumulate(sum(sizes.values()) for _, sizes in plan)
    return [step for step, total in zip(plan, totals, strict=True) if total <= matches]


def derived_seed(seed: int, purpose: int) -> int:
    """So that no match is used for two purposes, or turns up again in a check with the user's seed."""
    return int(np.random.SeedSequence([seed, purpose]).generate_state(1)[0] >> 1)


class Outcome(Enum):
    """What can be forecast about a metric."""

    VALUE = auto()  # in the matches that give a result
    CASES = auto()  # the share of matches in which it has any
    FAILURES = auto()  # the share of matches that fail
    LEAST = auto()  # a bounded metric, if all those had given 0
    MOST = auto()  # and if they had given 1


@dataclass
class _Log:
    """The batches against one opponent."""

    points: dict[bytes, tuple[Floats, Reading]] = field(default_factory=dict)
    batches: int = 0
    # Each with the number of batches that it was made from, and that its shape was learnt from.
    forecasts: dict[tuple[Gauge, Outcome], tuple[Forecast, int, int]] = field(default_factory=dict)


class Evidence:
    def __init__(self, design: Design, seed: int, workers: Workers, token: CancelToken) -> None:
        self.design, self.space, self.workers, self.token = design, Space(design), workers, token
        self.random = np.random.default_rng(seed)
        self.matches = 0
        self._seed = seed
        self._seeds_used = 0
        self._search_seed = self.fresh_seed()
        self._logs = [_Log() for _ in design.opponents]

    @property
    def points(self) -> Floats:
        found = {key: point for log in self._logs for key, (point, _) in log.points.items()}
        return np.array([*found.values()]).reshape(-1, self.space.width)

    def fresh_seed(self) -> int:
        self._seeds_used += 1
        return derived_seed(self._seed, self._seeds_used)

    def survey(self, anchor: Floats, most: int) -> None:
        """The first batches: at the anchor, around it, and all over. It plays one however small `most` is."""
        space, random, around = self.space, self.random, np.tile(anchor, (256, 1))
        around = space.near(around, random.normal(0, 0.2, around.shape), anchor, random)
        groups = anchor[None], around, space.spread(random.random((256, space.width)))
        points = [
            point for group in groups for point in islice(filter(space.allows, group), len(space.axes) + 2)
        ]
        points, opponents = points or [space.some_point()], range(len(self._logs))
        size = int(np.clip(most // (len(points) * len(opponents)), 2, SMALLEST_BATCH)) // 2 * 2
        plan = [(point, dict.fromkeys(opponents, size)) for point in points]
        if all(reading.all_failed for reading in self.play(cut_to(plan, most) or plan[:1])):
            raise GameError("every match has failed, whatever the parameters, so there is nothing to search")

    def play(self, plan: Plan) -> list[Reading]:
        """No two batches share their luck."""
        batches, jobs, first = [], [], self.matches
        for point, sizes in plan:
            player = self.space.player(point)
            for opponent, size in sizes.items():
                batches.append((point, opponent))
                jobs.append(
                    Job(self.design.matchup(player, opponent), self._search_seed, range(first, first + size))
                )
                first += size
        played = list(readings(jobs, self.workers, self.token, self.design.side))
        if len(played) < len(jobs):
            raise CancelledError
        for (point, opponent), reading in zip(batches, played, strict=True):
            self.add(point, opponent, reading)
        return played

    def add(self, point: Floats, opponent: int, reading: Reading) -> None:
        log, key = self._logs[opponent], (point.round(9) + 0.0).tobytes()
        log.points[key] = point, log.points[key][1] + reading if key in log.points else reading
        log.batches += 1
        self.matches += reading.matches

    def share_with_cases(self, opponent: int, gauge: Gauge) -> float:
        """Of the points. Throws have no accuracy, say, where nobody throws."""
        return float((self._sums(opponent, gauge)[:, 2] > 0).mean())

    def has_failures(self, opponent: int) -> bool:
        return any(reading.failed for _, reading in self._logs[opponent].points.values())

    def forecast(self, opponent: int, gauge: Gauge, outcome: Outcome = Outcome.VALUE) -> Forecast:
        log = self._logs[opponent]
        known, made_at, learnt_at = log.forecasts.get((gauge, outcome), (None, 0, 0))
        if known and made_at == log.batches:
            return known
        if self.token.cancelled:
            raise CancelledError
        points, sums = np.array([point for point, _ in log.points.values()]), self._sums(opponent, gauge)
        if outcome is not Outcome.VALUE:
            seen = Moments(*sums.T)
            played = seen.played
            some = {
                Outcome.CASES: seen.matches,
                Outcome.FAILURES: seen.failed,
                Outcome.LEAST: seen.x,
                Outcome.MOST: seen.x + seen.failed,
            }[outcome]
            sums = np.column_stack([played, some, played, some, some, played])  # as `Moments`
        learn, kept = log.batches >= _LEARN_AFTER * learnt_at, sums[:, 2] > 0
        share = outcome is not Outcome.VALUE or gauge.metric.share
        made = Forecast(
            points[kept], sums[kept], share, self.space.owners, known.shape if known else None, learn
        )
        log.forecasts[gauge, outcome] = made, log.batches, log.batches if learn else learnt_at
        return made

    def luck(self, opponent: int, gauge: Gauge) -> Floats:
        """How far above its forecast the metric came at each point, as a vector of length 1."""
        matches, x, y = self._sums(opponent, gauge).T[:3]
        points = np.array([point for point, _ in self._logs[opponent].points.values()])
        expected = self.forecast(opponent, gauge).predict_values(points)[0]
        luck = np.where(y > 0, x / np.maximum(y, 1e-9) - expected, 0) * np.sqrt(matches)
        # A few wild points, as where a player stalls, must not decide how two metrics go together.
        luck = np.tanh(luck / (3 * np.median(abs(luck)) or 1))
        unit: Floats = luck / (np.linalg.norm(luck) or 1)
        return unit

    def _sums(self, opponent: int, gauge: Gauge) -> Floats:
        return np.array([reading.moments(gauge) for _, reading in self._logs[opponent].points.values()])
