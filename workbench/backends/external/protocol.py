"""What a game in another process is asked, and what it may answer. docs/programs.md describes both."""

import hashlib
import json
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from workbench.backends.compiled.layout import pairs_of
from workbench.model.errors import quoted
from workbench.model.external import REPORTED, ExternalGame, ExternalRole, PythonGame
from workbench.model.failures import Failure, FailureKind
from workbench.model.jobs import Job
from workbench.model.settings import stored

JOBS, RESULTS = "WORKBENCH_JOBS", "WORKBENCH_RESULTS"

_UNSHOWN = "scenes", "draws", "files"  # of a result that is unsound
_SEEDS = 2**31
_LARGEST = 1e15  # so that sums of squares stay finite


@dataclass(frozen=True)
class MatchRequest:
    """One match to play."""

    match: int
    seed: int
    settings: str  # the players and the rules, as the inside of a JSON object

    @cached_property
    def key(self) -> bytes:
        return hashlib.blake2b(f"{self.seed} {self.settings}".encode(), digest_size=16).digest()

    def line(self, id: int, record: bool = False) -> str:
        return f'{{"id": {id}, "seed": {self.seed}, {self.settings}, "record": {json.dumps(record)}}}'


class MatchResult(NamedTuple):
    """A sound result. Pairs are by seat."""

    scores: tuple[float, ...]
    seconds: float | None
    totals: tuple[tuple[float, ...], ...]  # in the order of the role's
    draws: float = 0  # of a Python game: a mark of how it left the seeded generators, or 0 if it drew nothing

    @classmethod
    def from_json(cls, text: str) -> "MatchResult":
        scores, seconds, totals, draws = json.loads(text)
        return cls(tuple(scores), seconds, tuple(map(tuple, totals)), draws)

    @property
    def figures(self) -> "MatchResult":
        return self._replace(draws=0)

    @property
    def measures(self) -> list[float | None]:
        """All that it reports besides the scores."""
        return [self.seconds, *self.totals[0], *self.totals[1]]

    def without(self, places: Container[int]) -> "MatchResult":
        """With 0 in those places among its `measures`."""
        seconds, *totals = (0 if place in places else each or 0 for place, each in enumerate(self.measures))
        cut = len(self.totals[0])
        return self._replace(seconds=seconds, totals=(tuple(totals[:cut]), tuple(totals[cut:])))


class _UnsoundError(Exception):
    """With the kind of mishap, and the reason."""


def requests_of(job: Job) -> Iterator[MatchRequest]:
    matchup, tournament = job.matchup, job.tournament

    @cache
    def settings(a: int, b: int, swapped: bool) -> str:
        players = [stored(each.params) for each in matchup.players]
        if tournament:
            for player, entrant in zip(players, (a, b), strict=True):
                player[tournament.parameter] = tournament.weights[entrant].tolist()
        return json.dumps({"players": players[::-1] if swapped else players, "rules": stored(matchup.rules)})[
            1:-1
        ]

    first = int.from_bytes(hashlib.blake2b(str(job.seed).encode(), digest_size=4).digest())
    for match, (a, b) in zip(job.matches, pairs_of(job).tolist(), strict=True):
        yield MatchRequest(
            match, _scrambled(first + match), settings(a, b, matchup.game.symmetric and match % 2 == 1)
        )


def read_answer(
    game: ExternalGame, order: MatchRequest, answer: Mapping[str, Any] | Failure
) -> MatchResult | Failure:
    if not isinstance(answer, Failure):
        try:
            return _report(game, answer)
        except _UnsoundError as error:
            shown = json.dumps({key: value for key, value in answer.items() if key not in _UNSHOWN})
            kind, reason = error.args
            answer = Failure(kind, reason, f"Result: {shown[:1000]}")
    return placed(answer, order)


def placed(failure: Failure, order: MatchRequest) -> Failure:
    return replace(failure, match=order.match, seed=order.seed, job=order.line(1))


def _scrambled(number: int) -> int:
    """One to one, so a run never repeats a seed. Simple generators give alike matches for alike seeds."""
    for factor in 0x2C1B3C6D, 0x297A2D39, 0x45D9F3B5:
        number %= _SEEDS
        number = (number ^ number >> 15) * factor
    return number % _SEEDS ^ number % _SEEDS >> 16


def _report(game: ExternalGame, answer: Mapping[str, Any]) -> MatchResult:
    scores = tuple(_number(score, "a score") for score in _by_seat(answer.get("scores"), "scores"))
    seconds = _number(answer["seconds"], "seconds", least=0) if "seconds" in answer else None
    tables = _by_seat(answer.get("metrics") or [{}, {}], "metrics")
    totals = tuple(_totals(game.role(seat), tables[seat], seconds) for seat in range(2))
    return MatchResult(scores, seconds, totals, answer.get("draws", 0) if isinstance(game, PythonGame) else 0)


def _totals(role: ExternalRole, table: object, seconds: float | None) -> tuple[float, ...]:
    if not isinstance(table, dict):
        raise _UnsoundError(FailureKind.MALFORMED, f"a seat's metrics must be an object, not {quoted(table)}")
    if absent := [name for name in role.totals if name not in table]:
        raise _UnsoundError(FailureKind.MALFORMED, f"the {role.name}'s metrics lack {', '.join(absent)}")
    totals = {REPORTED + name: _number(table[name], name) for name in role.totals}
    known = totals | {"matches": 1, "seconds": seconds or 0}
    for metric in role.own_metrics:
        count, per = known[metric.count], known[metric.per]
        if seconds is None and "seconds" in (metric.count, metric.per):
            raise _UnsoundError(FailureKind.MALFORMED, f"it has no seconds, which {metric.name} needs")
        if per < 0 or (metric.share and not 0 <= count <= per):
            raise _UnsoundError(
                FailureKind.MALFORMED, f"{metric.name} is out of bounds: {count:g} of {per:g}"
            )
    return tuple(totals.values())


def _by_seat(given: object, name: str) -> list[Any]:
    if not isinstance(given, list) or len(given) != 2:
        raise _UnsoundError(FailureKind.MALFORMED, f"{name} must be a list of two, not {quoted(given)}")
    return given


def _number(given: object, name: str, least: float = -_LARGEST) -> float:
    # Many JSON writers turn NaN into null.
    if given is None or given != given or given in (float("inf"), float("-inf")):
        raise _UnsoundError(FailureKind.NAN, f"{name} is {json.dumps(given)}")
    if not isinstance(given, int | float) or not least <= given <= _LARGEST:
        raise _UnsoundError(
            FailureKind.MALFORMED,
            f"{name} must be a number from {least:g} to {_LARGEST:g}, not {quoted(given)}",
        )
    return float(given)
