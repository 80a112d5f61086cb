"""What a contest's matches say, so far or in the end."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, Self

from workbench.backends.batches import play_together
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.compare.conclusions import Conclusion, conclusions, metric_verdict
from workbench.features.compare.contests import Contest
from workbench.features.compare.distributions import Bars, distributions
from workbench.features.compare.pairings import Pairing, digest
from workbench.features.compare.standings import Standings
from workbench.model.errors import GameError, InputError, quoted
from workbench.model.metrics import WIN_RATE, Metric
from workbench.model.names import find_name
from workbench.model.settings import stored
from workbench.stats.intervals import Estimate
from workbench.stats.ratings import Pair
from workbench.stats.results import Result, as_dicts

_COUNTS = "matches", "wins", "losses", "timeouts"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Until every pairing has begun, it has no `standings`, and so no ratings, metrics or conclusions."""

    contest: Contest
    pairings: tuple[Pairing | None, ...]

    @classmethod
    def of(cls, contest: Contest, earlier: "Comparison | None" = None) -> Self:
        """Returns one in which nothing is played but the pairings that `earlier` has in common with it."""
        if earlier is None or _conditions(earlier.contest) != _conditions(contest):
            return cls(contest, (None,) * len(contest.pairs))
        before, after = (
            [(each.player, each.rules) for each in one.entrants] for one in (earlier.contest, contest)
        )
        then, now = (
            [before.index(each) if each in before else -1 for each in one] for one in (before, after)
        )
        played = zip(earlier.contest.pairs, earlier.pairings, strict=True)
        known = {(then[a], then[b]): pairing for (a, b), pairing in played if pairing}
        return cls(contest, tuple(known.get((now[a], now[b])) for a, b in contest.pairs))

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(self.names)} in {self.contest.game.name}>"

    @property
    def names(self) -> list[str]:
        return self.contest.names

    @property
    def matches(self) -> int:
        return sum(pairing.result.matches for pairing in self.pairings if pairing)

    @property
    def played(self) -> int:
        """Counts the matches that failed too."""
        return sum(pairing.result.played for pairing in self.pairings if pairing)

    @property
    def failed(self) -> int:
        return self.played - self.matches

    @property
    def matches_wanted(self) -> int:
        return len(self.contest.matches) * len(self.pairings)

    @property
    def finished(self) -> bool:
        return self.played == self.matches_wanted

    @property
    def stopped_text(self) -> str:
        return "" if self.finished else f"Stopped after {self.played:,} of {self.matches_wanted:,} matches."

    @cached_property
    def standings(self) -> Standings | None:
        begun = [pairing for pairing in self.pairings if pairing and pairing.result.matches]
        return Standings(self.contest, begun) if len(begun) == len(self.pairings) else None

    @cached_property
    def conclusions(self) -> list[Conclusion]:
        return conclusions(self.standings) if self.standings else []

    @cached_property
    def distributions(self) -> list[Bars]:
        return distributions(self.standings) if self.standings else []

    @property
    def declared_metrics(self) -> dict[str, Metric]:
        declared = (self.contest.metrics_of(peers[0]) for peers in self.contest.peers)
        return {name: metric for metrics in declared for name, metric in metrics.items()}

    @property
    def shown_metrics(self) -> dict[str, Metric]:
        """Leaves out those that mean nothing in this game. Unless it is stepped, only matches tell."""
        results = [pairing.result for pairing in self.pairings if pairing]
        shown = {
            name: metric
            for name, metric in self.declared_metrics.items()
            if self.contest.game.can.be_stepped or any(each.is_meaningful(name) for each in results)
        }
        if self.standings and self.standings.constant_win_rate is not None:
            del shown[WIN_RATE.name]
        return shown

    @property
    def ranking(self) -> list[str]:
        """The highest rated comes first, or with one seat the highest in `ranked_by`."""
        ranked = self.standings.ranked(range(len(self.names))) if self.standings else []
        return [self.names[each] for each in ranked]

    @property
    def ranked_by(self) -> str:
        """Returns "rating", or with one seat a metric: the win rate, unless that tells nothing."""
        if not self.contest.is_solo:
            return "rating"
        return self.standings.ranked_by if self.standings else WIN_RATE.name

    @property
    def ratings(self) -> dict[str, Estimate]:
        """The strongest comes first. With one seat there are none."""
        if not (standings := self.standings) or self.contest.is_solo:
            return {}
        ranked = standings.ranked(range(len(self.names)))
        return {self.names[each]: standings.ratings[each] for each in ranked}

    @property
    def metrics(self) -> dict[str, dict[str, Estimate]]:
        """Each preset's metrics are taken over all its pairings."""
        return dict(zip(self.names, self.standings.metrics if self.standings else [], strict=False))

    @property
    def cycles(self) -> list[list[str]]:
        rings = self.standings.cycles() if self.standings else []
        return [[self.names[each] for each in ring] for ring in rings]

    @cached_property
    def cells(self) -> dict[Pair, Estimate]:
        """Maps each entrant and each of its opponents to the entrant's win rate."""
        return {
            pair: pairing.result.win_rate(side) if (pairing := self.pairings[number]) else Estimate()
            for pair, (number, side) in self.contest.places.items()
        }

    def shown_rate(self, cell: Pair) -> Estimate:
        """Returns what the matrix shows: the player's win rate where there is one, and else the row's."""
        is_enemy = self.contest.game.player_side == 1 and self.contest.sides[cell[0]] == 0
        return self.cells[cell[::-1] if is_enemy else cell]

    def lead(self, cell: Pair) -> float:
        """Returns the row's lead so far, as `lead_of` does."""
        number, side = self.contest.places[cell]
        pairing = self.pairings[number]
        return pairing.lead_of(side) if pairing else 0

    def answers(self, other: "Comparison") -> bool:
        return self.contest == other.contest

    def win_rate(self, name: str, opponent: str | None = None) -> Estimate:
        """With more than two seats, `opponent` is the field. With one, there is none."""
        return self.cells[self._pair(name, opponent)]

    def result(self, name: str, opponent: str | None = None) -> Result | None:
        """Returns the result of their pairing. In a duel, A is the one that was named first to `compare`."""
        pairing = self.pairings[self.contest.places[self._pair(name, opponent)][0]]
        return pairing.result if pairing else None

    def differ(self, name: str, other: str, metric: str | None = None) -> bool:
        """Tells whether the difference between two presets is real: in a metric, or else in their ranks."""
        metric = "" if metric is None else find_name(metric, self.declared_metrics, "metric")
        return bool(self.standings and self.standings.differ(self._find(name), self._find(other), metric))

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench compare --json` prints."""
        contest = self.contest
        return {
            "game": contest.game.name,
            "seed": contest.seed,
            "matches": self.matches,
            "failed": self.failed,
            "finished": self.finished,
            f"matches_per_{contest.unit}": len(contest.matches),
            **({} if contest.is_solo else {"against": self.names[-1] if contest.against else None}),
            "rules": stored(contest.rules),
            "differing_params": [difference.name for difference in contest.differences],
            **(self._standings_dict(self.standings) if self.standings else {}),
        }

    def _standings_dict(self, standings: Standings) -> dict[str, Any]:
        contest = self.contest
        names = self.names
        presets: list[dict[str, Any]] = [
            {"name": entrant.name, **entrant.player.to_dict(), "rules": stored(entrant.rules)}
            | {
                "metrics": as_dicts(self.metrics.get(entrant.name, {})),
                "failed": standings.failures_of(number),
            }
            for number, entrant in enumerate(contest.entrants)
        ]
        for number, preset in enumerate(presets):
            if contest.is_solo:
                preset |= _picked(standings.result(number, number), *_COUNTS, "percentiles")
            else:
                preset["rating"] = standings.ratings[number].to_dict()
        differences = [
            {"a": names[a], "b": names[b], "in_rank": standings.differ(a, b)}
            | {"real": [name for name in contest.metrics_of(a) if standings.differ(a, b, name)]}
            for peers in contest.peers
            for a, b in combinations(peers, 2)
        ]
        return {
            "presets": presets,
            "ranking": self.ranking,
            "ranked_by": self.ranked_by,
            **({} if contest.is_solo else self._pairings_dict(standings)),
            "differences": differences,
            "comparisons": len(standings.p_values),
            "conclusions": dict(self.conclusions),
            "metric_conclusions": {name: metric_verdict(standings, name) for name in self.declared_metrics},
        }

    def _pairings_dict(self, standings: Standings) -> dict[str, Any]:
        contest = self.contest
        game = contest.game
        names = self.names

        def seat(pair: Pair | None = None, number: int = 0) -> dict[str, Any] | None:
            if not game.symmetric or (pair and contest.has_fields):
                return None
            return standings.seat_wins(pair, number).to_dict() | {
                "real": standings.seat_matters(pair, number)
            }

        def win_rates(row: int) -> dict[str, float | None]:
            return {names[each]: self.cells[row, each].value for each in contest.columns if each != row}

        kept = *_COUNTS, "draws", "failed", "metrics", "opponent_metrics", "placings", "rules"
        pairings = [
            {"a": names[a], "b": names[b], "real": standings.decided(a, b), "first_seat": seat((a, b))}
            | _picked(standings.result(a, b), *kept)
            for a, b in contest.pairs
        ]
        found: dict[str, Any] = {
            "matrix": {names[row]: win_rates(row) for row in contest.rows},
            "pairings": pairings,
            "cycles": self.cycles,
            "first_seat": seat(),
        }
        if contest.has_fields:
            found |= {"fair_share": standings.fair_share, "seats": [seat(None, n) for n in range(game.seats)]}
        return found

    def _find(self, name: str) -> int:
        return self.names.index(name if name in self.names else find_name(name, self.names, "preset"))

    def _pair(self, name: str, opponent: str | None) -> Pair:
        if opponent is not None:
            self.contest.game.require_b()
        elif self.contest.is_solo:
            opponent = name
        else:
            raise InputError(f"name the opponent of {quoted(name)} too")
        if (pair := (self._find(name), self._find(opponent))) not in self.contest.places:
            raise InputError(f"{quoted(name)} and {quoted(opponent)} do not play each other")
        return pair


def comparisons(start: Comparison, workers: Workers, token: CancelToken) -> Iterator[Comparison]:
    """Yields ever fuller comparisons, after `start`."""
    contest = start.contest
    pairings = list(start.pairings)
    jobs = [contest.setup(number).job for number in range(len(pairings))]
    done = [pairing.result.played if pairing else 0 for pairing in pairings]
    with closing(play_together(jobs, digest, workers, token, done)) as blocks:
        for number, block in blocks:
            so_far = pairings[number]
            pairing = so_far.followed_by(block) if so_far else Pairing.of(jobs[number], block)
            pairings[number] = pairing
            yield Comparison(contest, tuple(pairings))
            if pairing.result.finished and not pairing.result.matches:
                names = contest.title(contest.pairs[number])
                raise GameError(f"every match of {names} failed, so they cannot be compared")


def _picked(result: Result, *keys: str) -> dict[str, Any]:
    return {key: value for key, value in result.to_dict().items() if key in keys}


def _conditions(contest: Contest) -> object:
    return contest.game, contest.rules, contest.seed, contest.matches
