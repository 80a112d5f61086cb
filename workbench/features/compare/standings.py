"""What the pairings say together: ratings, each preset's metrics, and which differences are real."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from workbench.features.compare.contests import Contest
from workbench.features.compare.pairings import Pairing, Statistic, pooled
from workbench.model.metrics import WIN_RATE
from workbench.stats.intervals import Estimate
from workbench.stats.ratings import Pair, ratings
from workbench.stats.significance import significant

FIRST_SEAT = replace(WIN_RATE, name="first_seat", count="first_seat_points")
_EVEN = Statistic.exactly(0.5)


class Hypothesis(NamedTuple):
    """A difference that is either real or noise."""

    kind: str  # It is "edge" or "seat" in a pairing, "seat" in all of them, or "metric" between two entrants.
    pair: Pair | None = None  # It ascends for a metric, and is otherwise as in the contest's `pairs`.
    metric: str = ""


class Standings:
    """Entrants are known by their positions in the contest."""

    def __init__(self, contest: Contest, pairings: Sequence[Pairing]) -> None:
        self.contest = contest
        self.pairings = pairings
        self.seats: list[list[tuple[Pairing, int]]] = [[] for _ in contest.entrants]
        for (entrant, _), (number, side) in contest.places.items():
            self.seats[entrant].append((pairings[number], side))
        self._pooled = [pooled(self.seats[one], contest.metrics_of(one).values()) for one in contest.compared]
        self._duels = {
            pair: pooled([(pairing, 0)], (WIN_RATE, FIRST_SEAT))
            for pair, pairing in zip(contest.pairs, pairings, strict=True)
        }
        self._first_seat = pooled([(pairing, 0) for pairing in pairings], [FIRST_SEAT])[FIRST_SEAT.name]
        win_rates = [duel[WIN_RATE.name] for duel in self._duels.values()]
        self.failed = sum(len(pairing.result.failures) for pairing in pairings)
        self.ratings = ratings(
            contest.pairs,
            [rate.mean for rate in win_rates],
            contest.columns[0] if contest.against else None,
            [rate.extremes for rate in win_rates if rate.extremes and self.failed],
        )
        self.metrics = [self._estimates(each) for each in contest.compared]
        self.p_values = dict(self._tests())
        self.real = significant(self.p_values)

    def ranked(self, entrants: Sequence[int]) -> list[int]:
        return sorted(entrants, key=lambda each: -round(self.ratings[each].value or 0, 6))

    def differ(self, one: int, other: int, metric: str = "win_rate") -> bool:
        """For the win rate, that is also whether their ratings differ: they rise and fall together."""
        return self._about(one, other, metric) in self.real

    def comparable(self, one: int, other: int, metric: str) -> bool:
        return self._about(one, other, metric) in self.p_values

    def failures_of(self, entrant: int) -> int:
        return sum(len(pairing.result.failures) for pairing, _ in self.seats[entrant])

    def decided(self, one: int, other: int) -> bool:
        """Tells whether one of them really has the edge when they meet."""
        return Hypothesis("edge", self.contest.pairs[self.contest.places[one, other][0]]) in self.real

    def cycles(self) -> list[list[int]]:
        """Returns the shortest ring through each real edge that lies on one. Each beats the next."""
        beaten: dict[int, list[int]] = {each: [] for each in range(len(self.contest.entrants))}
        for (a, b), duel in self._duels.items():
            if self.decided(a, b):
                winner, loser = (a, b) if duel[WIN_RATE.name].mean.value > 0.5 else (b, a)
                beaten[winner].append(loser)
        rings: dict[frozenset[int], list[int]] = {}
        for start in beaten:
            for last, path in _shortest_paths(start, beaten).items():
                if start in beaten[last]:
                    rings.setdefault(frozenset(path), path)
        return sorted(rings.values(), key=len)

    def first_seat(self, pair: Pair | None = None) -> Estimate:
        """Returns the win rate of whoever sits first in a symmetric game, in one pairing or in all."""
        return (self._duels[pair][FIRST_SEAT.name] if pair else self._first_seat).estimate

    def seat_matters(self, pair: Pair | None = None) -> bool:
        return Hypothesis("seat", pair if len(self._duels) > 1 else None) in self.real

    def _about(self, one: int, other: int, metric: str) -> Hypothesis:
        pair = min(one, other), max(one, other)
        only_each_other = self.contest.pairs == [pair] and metric == WIN_RATE.name
        return Hypothesis("edge", pair) if only_each_other else Hypothesis("metric", pair, metric)

    def _estimates(self, entrant: int) -> dict[str, Estimate]:
        if len(self.seats[entrant]) == 1:
            ((pairing, side),) = self.seats[entrant]
            return pairing.result.metrics_of(side)
        known = {name: figure.estimate for name, figure in self._pooled[entrant].items()}
        return dict.fromkeys(self.contest.metrics_of(entrant), Estimate()) | known

    def _tests(self) -> Iterator[tuple[Hypothesis, float]]:
        for peers in self.contest.peers:
            for one, other in combinations(peers, 2):
                for name, figure in self._pooled[one].items():
                    if name in self._pooled[other]:
                        yield self._about(one, other, name), figure.p_value(self._pooled[other][name])
        seated = self.contest.game.symmetric
        for pair, duel in self._duels.items():
            yield Hypothesis("edge", pair), duel[WIN_RATE.name].p_value(_EVEN)
            if seated and len(self._duels) > 1:
                yield Hypothesis("seat", pair), duel[FIRST_SEAT.name].p_value(_EVEN)
        if seated:
            yield Hypothesis("seat"), self._first_seat.p_value(_EVEN)


def _shortest_paths(start: int, beaten: dict[int, list[int]]) -> dict[int, list[int]]:
    paths = {start: [start]}
    queue = [start]
    for winner in queue:
        for loser in beaten[winner]:
            if loser not in paths:
                paths[loser] = [*paths[winner], loser]
                queue.append(loser)
    return paths
