"""What a game in another process is asked and may answer, as in docs/programs.md, and its answers as rows."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, islice
from math import nan
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.backends.compiled.layout import DRAW, DeathRow, pairs_of
from workbench.backends.rows import NOBODY, Rows, places_of, points_of
from workbench.model.errors import quoted
from workbench.model.external import REPORTED, ExternalGame, ExternalRole, Outcome, PythonGame
from workbench.model.failures import Failure, FailureKind
from workbench.model.game import MAX_SEATS, Game
from workbench.model.jobs import Job
from workbench.model.names import plain
from workbench.model.records import dtype_of
from workbench.model.settings import stored

JOBS, RESULTS, LIVE = "WORKBENCH_JOBS", "WORKBENCH_RESULTS", "WORKBENCH_LIVE"

_BULKY_KEYS = "scenes", "draws", "files"  # A message about an invalid result leaves these out.
_SEEDS = 2**31
_LARGEST = 1e15  # Sums of squares must stay finite.
# It is like `MatchOutcome`, but its scores and ticks need not be whole. A match is one stock, `swapped` is
# A's seat, and B's score is the best of its seats.
_OUTCOME = np.dtype([
    ("swapped", int), ("winner", int), ("scores", float, 2), ("stocks", int), ("timeouts", int),
    ("ticks", float), ("timed", bool), ("scored", bool), ("stated", bool),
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
    """Tuples are by seat."""

    scores: tuple[float, ...]  # It is empty if there is only an outcome.
    seconds: float | None
    totals: tuple[tuple[float, ...], ...]  # Each seat's are in the order of its role's `totals`.
    draws: float = 0  # It marks how a Python game left the seeded generators, and is 0 if it drew nothing.
    outcome: Outcome | None = None  # It is the player's, who has the last seat.

    @classmethod
    def from_json(cls, text: str) -> "MatchResult":
        scores, seconds, totals, draws, outcome = json.loads(text)
        return cls(tuple(scores), seconds, tuple(map(tuple, totals)), draws, outcome and Outcome(outcome))

    @property
    def standings(self) -> tuple[float, ...]:
        """Ranks the seats, or one player and the level, as `Rows.standings` does. An outcome beats scores."""
        seats = len(self.totals)
        if self.outcome in (Outcome.WON, Outcome.LOST):
            player = float(self.outcome is Outcome.WON)
            return (player, 1 - player) if seats == 1 else (1 - player, player)
        return (nan,) * max(2, seats) if self.outcome or seats == 1 else self.scores

    @property
    def ending(self) -> tuple[float, ...]:
        """Returns 1, 0 or -1 for how the first seat did, and then a score for each seat."""
        first, *others = self.standings
        return (first > max(others)) - (first < max(others)), *(self.scores or [0] * len(self.totals))

    @property
    def measures(self) -> list[float | None]:
        """Returns all that it reports besides its ending."""
        return [self.seconds, *chain(*self.totals)]

    def without(self, indices: Container[int]) -> "MatchResult":
        """Returns a copy with 0 at these indices of its `measures`."""
        kept = (0 if index in indices else each or 0 for index, each in enumerate(self.measures))
        return self._replace(
            seconds=next(kept), totals=tuple(tuple(islice(kept, len(each))) for each in self.totals)
        )


class PlayedMatch(NamedTuple):
    request: MatchRequest
    result: MatchResult


Answer = MatchResult | Failure
ResultsByRequest = dict[MatchRequest, MatchResult]


@dataclass(frozen=True, kw_only=True)
class ExternalRows(Rows):
    """They read as a stepped game's do, so that no analysis needs to know how a game is played."""

    reported: Mapping[
        str, NDArray[np.float64]
    ]  # Each total is by match and seat, and 0 in a role without it.
    ranks: NDArray[np.float64]  # These are the `standings`.
    scores: NDArray[np.float64]  # They are by match and seat.

    @classmethod
    def of(cls, job: Job, answers: Sequence[Answer]) -> Self:
        game = job.matchup.game
        numbered = list(zip(job.matches, answers, strict=True))
        assert isinstance(game, ExternalGame)
        played = {match: each for match, each in numbered if isinstance(each, MatchResult)}
        table = np.array([_outcome(game, *each) for each in played.items()], _OUTCOME)
        reported = defaultdict[str, NDArray[np.float64]](lambda: np.zeros((len(played), game.seats)))
        for seat in range(game.seats):
            for place, name in enumerate(game.role(seat).totals):
                reported[name][:, seat] = [each.totals[seat][place] for each in played.values()]
        return cls(
            job,
            table,
            np.ceil(table["ticks"].clip(0, _LONGEST_SECONDS * game.tick_rate).round(6)).astype(np.int32),
            np.empty(0, dtype_of(DeathRow)),
            tuple(replace(each, match=match) for match, each in numbered if isinstance(each, Failure)),
            reported=dict(reported),
            ranks=np.array([each.standings for each in played.values()], float).reshape(-1, game.rotation),
            scores=np.array([each.ending[1:] for each in played.values()], float).reshape(-1, game.seats),
        )

    @property
    def stated_outcomes(self) -> int:
        return int(self.outcomes["stated"].sum())

    def standings(self) -> NDArray[np.float64]:
        return self.ranks

    def result_text(self, index: int) -> str:
        game = self.job.matchup.game
        outcome = self.outcomes[index]
        if outcome["timeouts"]:
            return "Out of time"
        if outcome["winner"] == NOBODY:
            return f"Score {score_text(self.scores[index, 0])}"
        if game.player_side is not None and outcome["winner"] != DRAW:
            word = "won" if outcome["winner"] == game.player_side else "lost"
            player = game.role(1).name.replace("_", " ") if game.seats == 2 else ""
            return f"{player} {word}".strip().capitalize()
        return _placing_text(self.ranks[index], outcome["swapped"]) if game.seats > 2 else ""

    def final_scores(self) -> Counter[tuple[int, int]]:
        """They may be any numbers, which would be too many to count."""
        return Counter()

    def totals(self, side: int) -> dict[str, NDArray[Any]]:
        """Where B has several seats, each of its totals is the mean over them."""
        return self._totals_in(self._seats_of(side), side)

    def tallies(self, side: int) -> dict[str, NDArray[Any]]:
        totals = self.totals(side)
        return {
            name.removeprefix(REPORTED): each for name, each in totals.items() if name.startswith(REPORTED)
        }

    def totals_of_one(self, side: int) -> dict[str, NDArray[Any]]:
        """B's seats take turns to stand for it, since their mean would vary less than any of them."""
        seats = self.job.matchup.game.seats
        if not side or seats == 2:
            return self.totals(side)
        chosen = (self.seats + 1 + self.numbers // seats % (seats - 1)) % seats
        return self._totals_in(chosen[:, None] == range(seats), side)

    def _seats_of(self, side: int) -> NDArray[np.bool_]:
        own: NDArray[np.bool_] = self.seats[:, None] == range(self.job.matchup.game.seats)
        return ~own if side else own

    def _totals_in(self, seats: NDArray[np.bool_], side: int) -> dict[str, NDArray[Any]]:
        game = self.job.matchup.game
        assert isinstance(game, ExternalGame)
        by_seat = self._by_seat | {REPORTED + name: self.reported[name] for name in game.role(side).totals}
        outcomes = self.outcomes
        common = self._common_totals(side)
        return common | {
            **{name: (values * seats).sum(axis=1) / seats.sum(axis=1) for name, values in by_seat.items()},
            "shutouts": common["shutouts"] & outcomes["scored"],
            "timed_matches": outcomes["timed"],
            "scored_matches": outcomes["scored"],
            "ranked_matches": outcomes["winner"] != NOBODY,
            "outcomes": outcomes["stated"],
        }

    @cached_property
    def _by_seat(self) -> dict[str, NDArray[Any]]:
        better, level = places_of(self.ranks)
        found = {
            "points": points_of(self.ranks),
            "draws": (better == 0) & (level > 1),
            "placing": np.where(level > 0, better + (level + 1) / 2, 0),
            "score": self.scores,
        }
        return {name: values[:, : self.job.matchup.game.seats] for name, values in found.items()}


def _outcome(game: Game, match: int, result: MatchResult) -> tuple[Any, ...]:
    """Returns a row of `_OUTCOME`."""
    seat = game.seating(match).index(0)
    own, best = _own_and_best(result.standings, seat)
    winner = 0 if own > best else 1 if own < best else DRAW if own == best else NOBODY
    scores = _own_and_best(result.ending[1:], seat)
    ticks = (result.seconds or 0) * game.tick_rate
    given = result.seconds is not None, bool(result.scores), bool(result.outcome)
    return seat, winner, scores, 1, result.outcome is Outcome.TIMEOUT, ticks, *given


def score_text(score: float) -> str:
    return f"{round(score, 2):,.15g}"


def _placing_text(standings: NDArray[np.float64], seat: int) -> str:
    better, level = (int(each[0, seat]) for each in places_of(standings[None]))
    if better == 0 and level == 1:
        return "A wins"
    place = f"{better + 1}{('st', 'nd', 'rd', 'th')[min(better, 3)]}"
    return f"A {'ties for' if level > 1 else 'is'} {place} of {len(standings)}"


def _own_and_best(by_seat: tuple[float, ...], seat: int) -> tuple[float, float]:
    return by_seat[seat], max(by_seat[:seat] + by_seat[seat + 1 :], default=0)


class _InvalidResultError(Exception):
    def __init__(self, reason: str, kind: FailureKind = FailureKind.MALFORMED) -> None:
        super().__init__(reason)
        self.kind = kind


def requests_of(job: Job) -> Iterator[MatchRequest]:
    matchup = job.matchup
    tournament = job.tournament

    @cache
    def settings(a: int, b: int, seating: tuple[int, ...]) -> str:
        players = [stored(each.params) for each in matchup.players]
        if tournament:
            for player, entrant in zip(players, (a, b), strict=False):
                player[tournament.parameter] = tournament.weights[entrant].tolist()
        by_seat = [players[side] for side in seating]
        return json.dumps({"players": by_seat, "rules": stored(matchup.rules)})[1:-1]

    first = int.from_bytes(hashlib.blake2b(str(job.seed).encode(), digest_size=4).digest())
    for match, (a, b) in zip(job.matches, pairs_of(job).tolist(), strict=True):
        yield MatchRequest(match, _scrambled(first + match), settings(a, b, matchup.game.seating(match)))


def read_answer(game: ExternalGame, request: MatchRequest, answer: Mapping[str, Any] | Failure) -> Answer:
    if not isinstance(answer, Failure):
        try:
            return _parse_result(game, answer)
        except _InvalidResultError as error:
            shown = json.dumps({key: value for key, value in answer.items() if key not in _BULKY_KEYS})
            answer = Failure(error.kind, str(error), f"Result: {shown[:1000]}")
    return request.failed_with(answer)


def _scrambled(number: int) -> int:
    """Simple generators give alike matches for alike seeds. This is one to one, so no seed comes twice."""
    for factor in 0x2C1B3C6D, 0x297A2D39, 0x45D9F3B5:
        number %= _SEEDS
        number = (number ^ number >> 15) * factor
    return number % _SEEDS ^ number % _SEEDS >> 16


def _parse_result(game: ExternalGame, answer: Mapping[str, Any]) -> MatchResult:
    outcome = _parse_outcome(game, answer)
    if game.player_side is not None and outcome is None and "scores" not in answer:
        raise _InvalidResultError('it needs "scores", or an "outcome" of "won", "lost" or "timeout"')
    given = [] if outcome and "scores" not in answer else _by_seat(game, answer.get("scores"), "scores")
    scores = tuple(_number(score, "a score") for score in given)
    seconds = _number(answer["seconds"], "seconds", least=0) if "seconds" in answer else None
    tables = _by_seat(game, answer.get("metrics") or [{}] * game.seats, "metrics")
    totals = tuple(_totals(game.role(seat), table, seconds) for seat, table in enumerate(tables))
    draws = answer.get("draws", 0) if isinstance(game, PythonGame) else 0
    return MatchResult(scores, seconds, totals, draws, outcome)


def _parse_outcome(game: ExternalGame, answer: Mapping[str, Any]) -> Outcome | None:
    given = answer.get("outcome")
    word = plain(str(given))
    if word in ([Outcome.TIMEOUT] if game.symmetric else [*Outcome]):
        return Outcome(word)
    # The scores of a duel say all, so there the key may hold a note of the game's own.
    if given is None or (game.seats == 2 and "scores" in answer):
        return None
    if word in [*Outcome]:
        raise _InvalidResultError(
            f'"{word}" does not say who, as the game has {game.seats} seats of one role. Give "scores", '
            "or declare seats = 1 or two roles"
        )
    raise _InvalidResultError(f'outcome must be "won", "lost" or "timeout", not {quoted(given)}')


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


def _by_seat(game: Game, given: object, name: str) -> list[Any]:
    """With one seat, the brackets may be left out."""
    listed = [given] if game.seats == 1 and not isinstance(given, list) else given
    if isinstance(listed, list) and len(listed) == game.seats:
        return listed
    count = len(listed) if isinstance(listed, list) and len(game.roles) == 1 else 0
    remedy = f"; or else declare seats = {count}" if 1 <= count <= MAX_SEATS else ""
    raise _InvalidResultError(
        f"{name} must be a list of {game.seats}, one for each seat, not {quoted(given)}{remedy}"
    )


def _number(given: object, name: str, least: float = -_LARGEST) -> float:
    # Many JSON writers turn NaN into null.
    if given is None or given != given or given in (float("inf"), float("-inf")):
        raise _InvalidResultError(f"{name} is {json.dumps(given)}", FailureKind.NAN)
    if not isinstance(given, int | float) or not least <= given <= _LARGEST:
        raise _InvalidResultError(
            f"{name} must be a number from {least:g} to {_LARGEST:g}, not {quoted(given)}"
        )
    return float(given)
