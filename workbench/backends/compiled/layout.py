"""A match in progress is one record. This is its layout, and how a matchup is written into it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.model.jobs import Job, Matchup, Tournament
from workbench.model.memos import memoized
from workbench.model.records import Pair, Record, dtype_of, record_type, require_attributes
from workbench.model.stepped import SteppedGame, SteppedRole, stepped
from workbench.model.streams import Stream
from workbench.model.weights import Weights

Records = NDArray[Any]

SEATS = ("first_seat", "second_seat")
DRAW = -1


class Seat(Record):
    side: int
    brain: int  # It is an index among the role's brains.
    wakes_at: int  # So many ticks of the stock are played before it thinks again.
    stream: Stream
    seen: Any  # This is its view.
    minds: Any  # They hold the params and the memory of each brain of the role.


class MatchOutcome(Record):
    """Describes the match so far. Pairs are by side: A, then B."""

    swapped: int  # It is 1 if A sits in the second seat.
    winner: int  # It is a side or DRAW, once the match is over.
    scores: Pair[int]
    stocks: int
    timeouts: int
    ticks: int
    refused: int  # It counts the illegal actions of both sides.
    tallies: Any


class Match(Record):
    rules: Any
    tick_limit: int
    stream: Stream
    state: Any
    first_seat: Seat
    second_seat: Seat
    outcome: MatchOutcome
    stock_over: bool
    over: bool


class DeathRow(Record):
    """The place is mirrored if the seats were swapped, so that A always starts in the same one."""

    stock: np.int32  # It is an index among all the stocks of the block.
    side: np.int16
    cause: np.int16
    x: np.float32
    y: np.float32


def mind_field(brain: int) -> str:
    return f"brain_{brain}"


@memoized
def match_dtype(game: SteppedGame) -> np.dtype[Any]:
    """Lays out the classes above, with the game's own records wherever they say `Any`."""
    outcome = _filled(MatchOutcome, tallies=Pair[game.tally])  # type: ignore[name-defined]
    seats = {name: _seat_type(game.role(seat)) for seat, name in enumerate(SEATS)}
    layout = dtype_of(_filled(Match, rules=game.rules, state=game.state, outcome=outcome, **seats))
    require_attributes(layout)
    return layout


def _seat_type(role: SteppedRole) -> type[Record]:
    minds = {
        mind_field(number): record_type("Mind", params=brain.params, memory=brain.memory)
        for number, brain in enumerate(role.all_brains)
    }
    return _filled(Seat, seen=role.view, minds=record_type("Minds", **minds))


def _filled(outline: type[Record], **fields: Any) -> type[Record]:
    return record_type(outline.__name__, **(outline.fields() | fields))


def seatings(matchup: Matchup, tournament: Tournament | None = None) -> Records:
    """Returns the records that even and odd matches start from, for each entrant if it is a tournament."""
    matches = np.zeros(2, match_dtype(stepped(matchup.game)))
    matches[1].outcome.swapped = matchup.game.symmetric
    write_matchup(matches, matchup)
    if tournament:
        brain = matchup.players[0].brain
        declared = brain.params.parameters()[tournament.parameter]
        field = mind_field(matchup.game.role(0).all_brains.index(brain))
        assert isinstance(declared, Weights)
        matches = np.tile(matches.view(np.uint8), len(tournament.weights)).view(matches.dtype)
        weights = declared.encode_rows(tournament.weights.repeat(2, axis=0))
        for seat in SEATS:
            matches[seat]["minds"][field]["params"][declared.name] = weights
    return matches


def pairs_of(job: Job) -> Records:
    """Returns, for each match, the entrants that are A and B. An ordinary job has only one."""
    if job.tournament:
        return job.tournament.pairs_of(np.arange(job.matches.start, job.matches.stop))
    return np.zeros((len(job.matches), 2), np.int64)


def write_matchup(matches: Records, matchup: Matchup) -> None:
    game = matchup.game
    matches["rules"] = matchup.packed_rules
    matches["tick_limit"] = matchup.tick_limit
    for side, player in enumerate(matchup.players):
        brain = game.role(side).all_brains.index(player.brain)
        params = player.brain.params.pack(player.params)
        for match in matches:
            seat = match[SEATS[side ^ match.outcome.swapped]]
            seat.side = side
            seat.brain = brain
            seat.minds[mind_field(brain)].params = params
