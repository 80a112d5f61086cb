"""What a contest's matches say, so far or in the end."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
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
from workbench.model.metrics import Metric
from workbench.model.names import find_name
from workbench.model.settings import stored
from workbench.stats.intervals import Estimate
from workbench.stats.ratings import Pair
from workbench.stats.results import Result, as_dicts
from workbench.stats.summaries import Summariser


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
        players = [entrant.player for entrant in earlier.contest.entrants]
        then, now = (
            [players.index(each.player) if each.player in players else -1 for each in entrants]
            for entrants in (earlier.contest.entrants, contest.entrants)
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
    def ratings(self) -> dict[str, Estimate]:
        """The strongest comes first."""
        if not (standings := self.standings):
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

    def answers(self, other: "Comparison") -> bool:
        return self.contest == other.contest

    def win_rate(self, name: str, opponent: str) -> Estimate:
        return self.cells[self._pair(name, opponent)]

    def result(self, name: str, opponent: str) -> Result | None:
        """Returns the result of their pairing, in which A is the one that was named first to `compare`."""
        pairing = self.pairings[self.contest.places[self._pair(name, opponent)][0]]
        return pairing.result if pairing else None

    def differ(self, name: str, other: str, metric: str = "win_rate") -> bool:
        """Tells whether the difference between two presets is real."""
        metric = find_name(metric, self.declared_metrics, "metric")
        return bool(self.standings and self.standings.differ(self._find(name), self._find(other), metric))

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench compare --json` prints."""
        contest = self.contest
        return {
            "game": contest.game.name,
            "seed": contest.seed,
            "matches": self.matches,
            "failed": self.failed,
            "matches_per_pairing": len(contest.matches),
            "against": self.names[-1] if contest.against else None,
            "rules": stored(contest.rules),
            "differing_params": [difference.name for difference in contest.differences],
            **(self._standings_dict(self.standings) if self.standings else {}),
        }

    def _standings_dict(self, standings: Standings) -> dict[str, Any]:
        contest = self.contest
        names = self.names
        presets = [
            {"name": entrant.name, **entrant.player.to_dict()}
            | {"rating": vars(rating).copy(), "metrics": as_dicts(self.metrics.get(entrant.name, {}))}
            | {"failed": standings.failures_of(number)}
            for number, (entrant, rating) in enumerate(zip(contest.entrants, standings.ratings, strict=True))
        ]

        def seats(pair: Pair | None = None) -> dict[str, Any] | None:
            found = vars(standings.first_seat(pair)) | {"real": standings.seat_matters(pair)}
            return found if contest.game.symmetric else None

        def win_rates(row: int) -> dict[str, float | None]:
            return {names[each]: self.cells[row, each].value for each in contest.columns if each != row}

        kept = "matches", "failed", "wins", "draws", "losses", "metrics", "opponent_metrics"
        pairings = [
            {"a": names[a], "b": names[b], "real": standings.decided(a, b), "first_seat": seats((a, b))}
            | {key: value for key, value in pairing.result.to_dict().items() if key in kept}
            for (a, b), pairing in zip(contest.pairs, filter(None, self.pairings), strict=True)
        ]
        differences = [
            {"a": names[a], "b": names[b]}
            | {"real": [name for name in contest.metrics_of(a) if standings.differ(a, b, name)]}
            for peers in contest.peers
            for a, b in combinations(peers, 2)
        ]
        return {
            "presets": presets,
            "matrix": {names[row]: win_rates(row) for row in contest.rows},
            "pairings": pairings,
            "differences": differences,
            "comparisons": len(standings.p_values),
            "cycles": self.cycles,
            "first_seat": seats(),
            "conclusions": dict(self.conclusions),
            "metric_conclusions": {name: metric_verdict(standings, name) for name in self.declared_metrics},
        }

    def _find(self, name: str) -> int:
        return self.names.index(name if name in self.names else find_name(name, self.names, "preset"))

    def _pair(self, name: str, opponent: str) -> Pair:
        if (pair := (self._find(name), self._find(opponent))) not in self.contest.places:
            raise InputError(f"{quoted(name)} and {quoted(opponent)} do not play each other")
        return pair


def comparisons(start: Comparison, workers: Workers, token: CancelToken) -> Iterator[Comparison]:
    """Yields ever fuller comparisons, after `start`."""
    contest = start.contest
    pairings = list(start.pairings)
    jobs = [contest.setup(number).job for number in range(len(pairings))]
    done = [pairing.result.played if pairing else 0 for pairing in pairings]
    summarise = partial(digest, Summariser(jobs[0].matchup))  # It reads only the rules, which all share.
    with closing(play_together(jobs, summarise, workers, token, done)) as blocks:
        for number, block in blocks:
            so_far = pairings[number]
            pairing = so_far.followed_by(block) if so_far else Pairing.of(jobs[number], block)
            pairings[number] = pairing
            yield Comparison(contest, tuple(pairings))
            if pairing.result.finished and not pairing.result.matches:
                names = " v ".join(contest.names[each] for each in contest.pairs[number])
                raise GameError(f"every match of {names} failed, so they cannot be compared")


def _conditions(contest: Contest) -> object:
    return contest.game, contest.rules, contest.seed, contest.matches
