"""A match in progress is one record. This is its layout, and how a matchup is written into it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.model.jobs import Job, Matchup, Tournament
from workbench.model.memos import remembered
from workbench.model.records import Pair, Record, dtype_of, record_type, require_attributes
from workbench.model.stepped import SteppedGame, SteppedRole, stepped
from workbench.model.streams import Stream
from workbench.model.weights import Weights

Records = NDArray[Any]

SEATS = ("first_seat", "second_seat")
DRAW = -1


class Seat(Record):
    side: int
    brain: int  # a position among the role's brains
    wakes_at: int  # how many ticks of the stock are played before it thinks again
    stream: Stream
    seen: Any  # its view
    minds: Any  # for each brain of the role, its params and memory


class Outcome(Record):
    """A match so far. Pairs are by side: A, then B."""

    swapped: int  # 1 if A sits in the second seat
    winner: int  # a side or DRAW, once the match is over
    scores: Pair[int]
    stocks: int
    timeouts: int
    ticks: int
    refused: int  # illegal actions, by either side
    tallies: Any


class Match(Record):
    rules: Any
    tick_limit: int
    stream: Stream
    state: Any
    first_seat: Seat
    second_seat: Seat
    outcome: Outcome
    stock_over: bool
    over: bool


class DeathRow(Record):
    """The place is mirrored if the seats were swapped, so that A always starts in the same one."""

    stock: np.int32  # a position among all the stocks of the block
    side: np.int16
    cause: np.int16
    x: np.float32
    y: np.float32


def mind_field(brain: int) -> str:
    return f"brain_{brain}"


@remembered
def match_dtype(game: SteppedGame) -> np.dtype[Any]:
    """The classes above, with the game's own records wherever they say `Any`."""
    outcome = _filled(Outcome, tallies=Pair[game.tally])  # type: ignore[name-defined]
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
    """The records from which even and odd matches start. In a tournament, each entrant's against itself."""
    matches = np.zeros(2, match_dtype(stepped(matchup.game)))
    matches[1].outcome.swapped = matchup.game.symmetric
    write_matchup(matches, matchup)
    if tournament:
        brain = matchup.players[0].brain
        declared, field = (
            brain.params.parameters()[tournament.parameter],
            mind_field(matchup.game.role(0).all_brains.index(brain)),
        )
        assert isinstance(declared, Weights)
        matches = np.tile(matches.view(np.uint8), len(tournament.weights)).view(matches.dtype)
        for seat in SEATS:
            matches[seat]["minds"][field]["params"][declared.name] = declared.encode_rows(
                tournament.weights.repeat(2, axis=0)
            )
    return matches


def pairs_of(job: Job) -> Records:
    """For each match, the entrants that are A and B. An ordinary job has only one."""
    if job.tournament:
        return job.tournament.pairs_of(np.arange(job.matches.start, job.matches.stop))
    return np.zeros((len(job.matches), 2), np.int64)


def write_matchup(matches: Records, matchup: Matchup) -> None:
    game = matchup.game
    matches["rules"], matches["tick_limit"] = matchup.packed_rules, matchup.tick_limit
    for side, player in enumerate(matchup.players):
        brain, params = (
            game.role(side).all_brains.index(player.brain),
            player.brain.params.pack(player.params),
        )
        for match in matches:
            seat = match[SEATS[side ^ match.outcome.swapped]]
            seat.side, seat.brain = side, brain
            seat.minds[mind_field(brain)].params = params
