"""What the pairings say together: ratings, each preset's metrics, and which differences are real."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from workbench.features.compare.contests import Contest
from workbench.features.compare.pairings import (
    SEAT_SHARES,
    SEAT_WINS,
    STRENGTH,
    Pairing,
    Statistic,
    pooled,
    tested_seats,
)
from workbench.model.metrics import MATCH_TIMEOUTS, WIN_RATE
from workbench.stats.intervals import Estimate
from workbench.stats.ratings import Pair, ratings
from workbench.stats.results import Result
from workbench.stats.significance import significant


class Hypothesis(NamedTuple):
    """A difference that is either real or noise."""

    kind: str  # It is "edge" or "seat" in a pairing, "seat" in all of them, or "metric" between two entrants.
    pair: Pair | None = None  # It ascends for a metric, and is otherwise as in the contest's `pairs`.
    metric: str = ""
    seat: int = 0


class Standings:
    """Entrants are known by their positions in the contest."""

    def __init__(self, contest: Contest, pairings: Sequence[Pairing]) -> None:
        self.contest = contest
        self.pairings = pairings
        self.failed = sum(len(pairing.result.failures) for pairing in pairings)
        self.timeouts = sum(pairing.result.timeouts for pairing in pairings)
        self.fair_share = 1 / contest.game.seats
        # An entrant's metrics are those of its `seats`. Its `meetings` also have it as the field of another.
        self.seats: list[list[tuple[Pairing, int]]] = [[] for _ in contest.entrants]
        self.meetings: list[list[tuple[Pairing, int]]] = [[] for _ in contest.entrants]
        for (entrant, _), (number, side) in contest.places.items():
            self.seats[entrant].append((pairings[number], side))
        for pair, pairing in zip(contest.pairs, pairings, strict=True):
            for side in contest.game.sides:
                self.meetings[pair[side]].append((pairing, side))
        self._pooled = [pooled(self.seats[one], contest.metrics_of(one).values()) for one in contest.compared]
        self.metrics = [self._estimates(each) for each in contest.compared]

        seats = tested_seats(contest.game)
        by_seat = [each[seat] for seat in seats for each in (SEAT_WINS, SEAT_SHARES)]
        self._by_seat = pooled([(pairing, 0) for pairing in pairings], by_seat) if seats else {}
        self._duels = {
            pair: pooled([(pairing, 0)], [STRENGTH, *by_seat[:2]])
            for pair, pairing in zip(contest.pairs, pairings, strict=True)
            if not contest.is_solo
        }
        self.ranked_by = self._measure()  # Entrants are in the order of this figure.
        if self.ranked_by == STRENGTH.name:
            for one in contest.compared:
                self._pooled[one] |= pooled(self.meetings[one], [STRENGTH])
        self.ratings = [] if contest.is_solo else self._ratings()
        self.p_values = dict(self._tests())
        self.real = significant(self.p_values)

    @property
    def constant_win_rate(self) -> float | None:
        """Returns 0 or 1 if a lone player never or always won, so that something else decides the ranking."""
        is_passed_over = self.contest.is_solo and self.ranked_by != WIN_RATE.name
        return self.metrics[0][WIN_RATE.name].value if is_passed_over else None

    def ranked(self, entrants: Sequence[int]) -> list[int]:
        figures = self.ratings or [each[self.ranked_by] for each in self.metrics]
        return sorted(entrants, key=lambda each: -round(figures[each].value or 0, 6))

    def standing(self, entrant: int) -> Estimate:
        """Returns the figure that it is ranked by. Where there are ratings, they rise and fall with it."""
        found = self._pooled[entrant].get(self.ranked_by)
        return found.estimate if found else Estimate()

    def differ(self, one: int, other: int, metric: str = "") -> bool:
        """Without a metric, it tells whether their ranks differ."""
        return self._about(one, other, metric or self.ranked_by) in self.real

    def comparable(self, one: int, other: int, metric: str) -> bool:
        return self._about(one, other, metric) in self.p_values

    def failures_of(self, entrant: int) -> int:
        return sum(len(pairing.result.failures) for pairing, _ in self.meetings[entrant])

    def result(self, one: int, other: int) -> Result:
        return self.pairings[self.contest.places[one, other][0]].result

    def decided(self, one: int, other: int) -> bool:
        """Tells whether one of them really has the edge when they meet. In a field, `one` plays alone."""
        return Hypothesis("edge", self.contest.pairs[self.contest.places[one, other][0]]) in self.real

    def edge(self, one: int, other: int) -> float:
        """Returns the lead of `one` when they meet, or 0 if it could be noise."""
        number, side = self.contest.places[one, other]
        return self.pairings[number].lead_of(side) if self.decided(one, other) else 0

    def cycles(self) -> list[list[int]]:
        """Returns the shortest ring through each real edge that lies on one. Each beats the next."""
        beaten: dict[int, list[int]] = {each: [] for each in range(len(self.contest.entrants))}
        places = self.contest.places
        for one, other in places:
            if (other, one) in places and self.edge(one, other) > 0 > self.edge(other, one):
                beaten[one].append(other)
        rings: dict[frozenset[int], list[int]] = {}
        for start in beaten:
            for last, path in _shortest_paths(start, beaten).items():
                if start in beaten[last]:
                    rings.setdefault(frozenset(path), path)
        return sorted(rings.values(), key=len)

    def seat_wins(self, pair: Pair | None = None, seat: int = 0) -> Estimate:
        """Returns the win rate of whoever has a seat of a symmetric game, in one pairing or in all."""
        return (self._duels[pair] if pair else self._by_seat)[SEAT_WINS[seat].name].estimate

    def seat_lead(self, pair: Pair) -> float:
        """Returns how much more than its fair share the first seat gets."""
        return self._duels[pair][SEAT_SHARES[0].name].mean.value - self.fair_share

    def seat_matters(self, pair: Pair | None = None, seat: int = 0) -> bool:
        return Hypothesis("seat", pair if len(self._duels) > 1 else None, seat=seat) in self.real

    def _measure(self) -> str:
        """With one seat it is the first that tells anything: a game may never be won, or give no score."""
        contest = self.contest
        if not contest.is_solo:
            is_win_rate = not self.timeouts and (contest.against or not contest.has_fields)
            return WIN_RATE.name if is_win_rate else STRENGTH.name
        for name in WIN_RATE.name, "score", "match_seconds", MATCH_TIMEOUTS.name:
            values = {each[name].value for each in self.metrics}
            if None not in values and values not in ({0}, {1}):
                return name
        return WIN_RATE.name if self.metrics[0][WIN_RATE.name].value is not None else "score"

    def _ratings(self) -> list[Estimate]:
        shares = [duel[STRENGTH.name] for duel in self._duels.values()]
        return ratings(
            self.contest.pairs,
            [share.mean for share in shares],
            self.contest.columns[0] if self.contest.against else None,
            [share.extremes for share in shares if share.extremes and self.failed],
            self.contest.game.seats,
        )

    def _about(self, one: int, other: int, metric: str) -> Hypothesis:
        pair = min(one, other), max(one, other)
        only_each_other = self.contest.pairs == [pair] and metric in (WIN_RATE.name, STRENGTH.name)
        return Hypothesis("edge", pair) if only_each_other else Hypothesis("metric", pair, metric)

    def _estimates(self, entrant: int) -> dict[str, Estimate]:
        if len(self.seats[entrant]) == 1:
            ((pairing, side),) = self.seats[entrant]
            return pairing.result.metrics_of(side)
        known = {name: figure.estimate for name, figure in self._pooled[entrant].items()}
        return dict.fromkeys(self.contest.metrics_of(entrant), Estimate()) | known

    def _tests(self) -> Iterator[tuple[Hypothesis, float]]:
        # A test of what the game never reports would only make the others stricter.
        can_time_out = any(each.result.is_meaningful(MATCH_TIMEOUTS.name) for each in self.pairings)
        for peers in self.contest.peers:
            for one, other in combinations(peers, 2):
                for name, figure in self._pooled[one].items():
                    if name in self._pooled[other] and (can_time_out or name != MATCH_TIMEOUTS.name):
                        yield self._about(one, other, name), figure.p_value(self._pooled[other][name])
        fair = Statistic.exactly(self.fair_share)
        seats = tested_seats(self.contest.game)
        for pair, duel in self._duels.items():
            yield Hypothesis("edge", pair), duel[STRENGTH.name].p_value(fair)
            if len(seats) == 1 and len(self._duels) > 1:
                yield Hypothesis("seat", pair), duel[SEAT_SHARES[0].name].p_value(fair)
        for seat in seats:
            yield Hypothesis("seat", seat=seat), self._by_seat[SEAT_SHARES[seat].name].p_value(fair)


def _shortest_paths(start: int, beaten: dict[int, list[int]]) -> dict[int, list[int]]:
    paths = {start: [start]}
    queue = [start]
    for winner in queue:
        for loser in beaten[winner]:
            if loser not in paths:
                paths[loser] = [*paths[winner], loser]
                queue.append(loser)
    return paths
