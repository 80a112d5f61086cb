"""What a game in another process is asked and may answer, as in docs/programs.md, and its answers as rows."""

import hashlib
import json
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.backends.compiled.layout import DRAW, DeathRow, pairs_of
from workbench.backends.rows import Rows
from workbench.model.errors import quoted
from workbench.model.external import REPORTED, ExternalGame, ExternalRole, PythonGame
from workbench.model.failures import Failure, FailureKind
from workbench.model.jobs import Job
from workbench.model.records import dtype_of
from workbench.model.settings import stored

JOBS, RESULTS = "WORKBENCH_JOBS", "WORKBENCH_RESULTS"

_BULKY_KEYS = "scenes", "draws", "files"  # A message about an invalid result leaves these out.
_SEEDS = 2**31
_LARGEST = 1e15  # Sums of squares must stay finite.
# It is like `MatchOutcome`, but its scores and ticks need not be whole. A match is one stock.
_OUTCOME = np.dtype([
    ("swapped", int), ("winner", int), ("scores", float, 2), ("stocks", int), ("timeouts", int),
    ("ticks", float), ("timed", bool),
])  # fmt: skip
_LONGEST_SECONDS = 4 * 3600  # In the histogram, longer matches count as this.


@dataclass(frozen=True)
class MatchRequest:
    match: int
    seed: int
    settings: str  # It holds the players and the rules, as the inside of a JSON object.

    @cached_property
    def key(self) -> bytes:
        return hashlib.blake2b(f"{self.seed} {self.settings}".encode(), digest_size=16).digest()

    def line(self, id: int, record: bool = False) -> str:
        return f'{{"id": {id}, "seed": {self.seed}, {self.settings}, "record": {json.dumps(record)}}}'

    def failed_with(self, failure: Failure) -> Failure:
        return replace(failure, match=self.match, seed=self.seed, job=self.line(1))


class MatchResult(NamedTuple):
    """Pairs are by seat."""

    scores: tuple[float, ...]
    seconds: float | None
    totals: tuple[tuple[float, ...], ...]  # Each seat's are in the order of its role's `totals`.
    draws: float = 0  # It marks how a Python game left the seeded generators, and is 0 if it drew nothing.

    @classmethod
    def from_json(cls, text: str) -> "MatchResult":
        scores, seconds, totals, draws = json.loads(text)
        return cls(tuple(scores), seconds, tuple(map(tuple, totals)), draws)

    @property
    def measures(self) -> list[float | None]:
        """Returns all that it reports besides the scores."""
        return [self.seconds, *self.totals[0], *self.totals[1]]

    def without(self, indices: Container[int]) -> "MatchResult":
        """Returns a copy with 0 at these indices of its `measures`."""
        seconds, *totals = (0 if index in indices else each or 0 for index, each in enumerate(self.measures))
        cut = len(self.totals[0])
        return self._replace(seconds=seconds, totals=(tuple(totals[:cut]), tuple(totals[cut:])))


class PlayedMatch(NamedTuple):
    request: MatchRequest
    result: MatchResult


Answer = MatchResult | Failure
ResultsByRequest = dict[MatchRequest, MatchResult]


@dataclass(frozen=True, kw_only=True)
class ExternalRows(Rows):
    """They read as a stepped game's do, so that no analysis needs to know how a game is played."""

    reported: tuple[dict[str, NDArray[Any]], ...]  # There is one for each side.

    @classmethod
    def of(cls, job: Job, answers: Sequence[Answer]) -> Self:
        game = job.matchup.game
        numbered = list(zip(job.matches, answers, strict=True))
        assert isinstance(game, ExternalGame)
        outcomes = []
        totals = (list[Sequence[float]](), list[Sequence[float]]())
        for match, result in numbered:
            if isinstance(result, MatchResult):
                swapped = match % 2 if game.symmetric else 0
                a, b = result.scores[swapped], result.scores[1 - swapped]
                winner = DRAW if a == b else int(b > a)
                ticks = (result.seconds or 0) * game.tick_rate
                outcomes.append((swapped, winner, (a, b), 1, 0, ticks, result.seconds is not None))
                for side in range(2):
                    totals[side].append(result.totals[side ^ swapped])
        table = np.array(outcomes, _OUTCOME)
        return cls(
            job,
            table,
            np.ceil(table["ticks"].clip(0, _LONGEST_SECONDS * game.tick_rate).round(6)).astype(np.int32),
            np.empty(0, dtype_of(DeathRow)),
            tuple(replace(each, match=match) for match, each in numbered if isinstance(each, Failure)),
            reported=tuple(_columns(game.role(side).totals, totals[side]) for side in range(2)),
        )

    def final_scores(self) -> Counter[tuple[int, int]]:
        """They may be any numbers, which would be too many to count."""
        return Counter()

    def totals(self, side: int) -> dict[str, NDArray[Any]]:
        own = {REPORTED + name: total for name, total in self.reported[side].items()}
        more = {"score": self.outcomes["scores"][:, side], "timed_matches": self.outcomes["timed"]}
        return self._common_totals(side) | more | own

    def tallies(self, side: int) -> dict[str, NDArray[Any]]:
        return self.reported[side]


class _InvalidResultError(Exception):
    def __init__(self, reason: str, kind: FailureKind = FailureKind.MALFORMED) -> None:
        super().__init__(reason)
        self.kind = kind


def requests_of(job: Job) -> Iterator[MatchRequest]:
    matchup = job.matchup
    tournament = job.tournament

    @cache
    def settings(a: int, b: int, swapped: bool) -> str:
        players = [stored(each.params) for each in matchup.players]
        if tournament:
            for player, entrant in zip(players, (a, b), strict=True):
                player[tournament.parameter] = tournament.weights[entrant].tolist()
        by_seat = players[::-1] if swapped else players
        return json.dumps({"players": by_seat, "rules": stored(matchup.rules)})[1:-1]

    first = int.from_bytes(hashlib.blake2b(str(job.seed).encode(), digest_size=4).digest())
    for match, (a, b) in zip(job.matches, pairs_of(job).tolist(), strict=True):
        swapped = matchup.game.symmetric and match % 2 == 1
        yield MatchRequest(match, _scrambled(first + match), settings(a, b, swapped))


def read_answer(game: ExternalGame, request: MatchRequest, answer: Mapping[str, Any] | Failure) -> Answer:
    if not isinstance(answer, Failure):
        try:
            return _parse_result(game, answer)
        except _InvalidResultError as error:
            shown = json.dumps({key: value for key, value in answer.items() if key not in _BULKY_KEYS})
            answer = Failure(error.kind, str(error), f"Result: {shown[:1000]}")
    return request.failed_with(answer)


def _columns(names: list[str], rows: list[Sequence[float]]) -> dict[str, NDArray[Any]]:
    return dict(zip(names, np.array(rows, float).reshape(len(rows), len(names)).T, strict=True))


def _scrambled(number: int) -> int:
    """Simple generators give alike matches for alike seeds. This is one to one, so no seed comes twice."""
    for factor in 0x2C1B3C6D, 0x297A2D39, 0x45D9F3B5:
        number %= _SEEDS
        number = (number ^ number >> 15) * factor
    return number % _SEEDS ^ number % _SEEDS >> 16


def _parse_result(game: ExternalGame, answer: Mapping[str, Any]) -> MatchResult:
    scores = tuple(_number(score, "a score") for score in _by_seat(answer.get("scores"), "scores"))
    seconds = _number(answer["seconds"], "seconds", least=0) if "seconds" in answer else None
    tables = _by_seat(answer.get("metrics") or [{}, {}], "metrics")
    totals = tuple(_totals(game.role(seat), tables[seat], seconds) for seat in range(2))
    return MatchResult(scores, seconds, totals, answer.get("draws", 0) if isinstance(game, PythonGame) else 0)


def _totals(role: ExternalRole, table: object, seconds: float | None) -> tuple[float, ...]:
    if not isinstance(table, dict):
        raise _InvalidResultError(f"a seat's metrics must be an object, not {quoted(table)}")
    if absent := [name for name in role.totals if name not in table]:
        raise _InvalidResultError(f"the {role.name}'s metrics lack {', '.join(absent)}")
    totals = {REPORTED + name: _number(table[name], name) for name in role.totals}
    known = totals | {"matches": 1, "seconds": seconds or 0}
    for metric in role.own_metrics:
        count, per = known[metric.count], known[metric.per]
        if seconds is None and "seconds" in (metric.count, metric.per):
            raise _InvalidResultError(f"it has no seconds, which {metric.name} needs")
        if per < 0 or (metric.share and not 0 <= count <= per):
            raise _InvalidResultError(f"{metric.name} is out of bounds: {count:g} of {per:g}")
    return tuple(totals.values())


def _by_seat(given: object, name: str) -> list[Any]:
    if not isinstance(given, list) or len(given) != 2:
        raise _InvalidResultError(f"{name} must be a list of two, not {quoted(given)}")
    return given


def _number(given: object, name: str, least: float = -_LARGEST) -> float:
    # Many JSON writers turn NaN into null.
    if given is None or given != given or given in (float("inf"), float("-inf")):
        raise _InvalidResultError(f"{name} is {json.dumps(given)}", FailureKind.NAN)
    if not isinstance(given, int | float) or not least <= given <= _LARGEST:
        raise _InvalidResultError(
            f"{name} must be a number from {least:g} to {_LARGEST:g}, not {quoted(given)}"
        )
    return float(given)
