"""The board, all of which both players can see, and placing bugs on it.

Each player counts columns from its own back edge, so both sides are computed alike to the last digit.
"""

from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np

from workbench.games.nectar.bugs import NAMES
from workbench.games.nectar.plays import (
    KINDS,
    LONGEST_PLAY,
    NO_BUG,
    NO_PLAY,
    PLAY_BUGS,
    PLAY_FAMILIES,
    PLAY_KINDS,
)
from workbench.games.nectar.rules import COLUMNS, OWN_COLUMNS, ROWS, TICK_RATE, Rules
from workbench.model import (
    Array,
    Pair,
    Record,
    Stock,
    Stream,
    allowed,
    below,
    clear,
    kernel,
    large_kernel,
    overwrite,
    to_ticks,
)

TILES = ROWS * OWN_COLUMNS  # tile = row * OWN_COLUMNS + column
NO_TILE, NO_FAMILY = -1, -1
LANE_ROOM = 12

# It makes a bug 64 bytes instead of 88. Bugs are most of the view, which is cleared for every look.
if TYPE_CHECKING:
    Int32 = int
else:
    Int32 = np.int32


class Placement(NamedTuple):
    play: int
    tile: int


class Bug(Record):
    species: Int32
    serial: Int32
    at: float  # It is so many tiles from its own back edge.
    health: float
    hatches_in: Int32  # For so many ticks it is an egg, which nothing can touch.
    hops: Int32
    vigour: float  # Slowing has left it this share of its speed and damage.
    # What a tick's fighting has decided, before anything moves.
    slowed: float
    shove: float
    hop: Int32
    engaged: bool


class Lane(Record):
    """One player's bugs in one row."""

    count: int
    healing: float
    rally: float
    bugs: Annotated[Array[Bug], LANE_ROOM]


class Camp(Record):
    health: int
    resources: float
    income: float
    family: int  # Its first play settles this.
    lanes: Annotated[Array[Lane], ROWS]


class Counters(Record):
    plays: Annotated[Array[int], KINDS]
    damage: Annotated[Array[int], NAMES]
    walkers_lost: int
    walkers_through: int
    resource_ticks: float
    worst_deficit: int  # This counts health.
    last_play: int


class State(Stock):
    camps: Pair[Camp]
    counters: Pair[Counters]
    placed: int


class View(Record):
    seat: int
    mine: Camp
    theirs: Camp


@kernel
def start(state: State, rules: Rules) -> None:
    for seat in range(2):
        camp = state.camps[seat]
        camp.health = rules.start_health
        camp.resources = rules.start_resources
        camp.income = rules.income
        camp.family = NO_FAMILY


@kernel
def observe(state: State, rules: Rules, seat: int, view: View) -> None:
    view.seat = seat
    copy_camp(view.mine, state.camps[seat])
    copy_camp(view.theirs, state.camps[1 - seat])


@large_kernel
def copy_camp(target: Camp, source: Camp) -> None:
    """Copies only the bugs that are there, since lanes are mostly empty."""
    target.health = source.health
    target.resources = source.resources
    target.income = source.income
    target.family = source.family
    for row in range(ROWS):
        copy, lane = target.lanes[row], source.lanes[row]
        copy.count = lane.count
        copy.healing = lane.healing
        copy.rally = lane.rally
        for number in range(lane.count):
            overwrite(copy.bugs[number], lane.bugs[number])


@large_kernel
def free_tiles(mine: Camp, theirs: Camp) -> int:
    """A bit for each of my tiles that no bug is on, in the rows that have room for any play."""
    free = 0
    for row in range(ROWS):
        ours = mine.lanes[row]
        enemies = theirs.lanes[row]
        taken = 0
        for number in range(ours.count):
            taken |= 1 << int(ours.bugs[number].at)
        for number in range(enemies.count):
            taken |= 1 << int(COLUMNS - enemies.bugs[number].at)
        if ours.count + LONGEST_PLAY <= LANE_ROOM:
            free |= (~taken & (1 << OWN_COLUMNS) - 1) << row * OWN_COLUMNS
    return free


@large_kernel
def random_member(bits: int, stream: Stream) -> int:
    """The position of one of the set bits, or -1 if there is none."""
    members = 0
    for position in range(TILES):
        members += bits >> position & 1
    skip = below(stream, members)
    for position in range(TILES):
        skip -= bits >> position & 1
        if skip < 0:
            return position
    return -1


@large_kernel
def place(state: State, rules: Rules, seat: int, placement: Placement) -> None:
    play, tile = placement
    if play == NO_PLAY:
        return
    camp = state.camps[seat]
    known = 0 <= play < len(PLAY_KINDS) and 0 <= tile < TILES
    ours = known and (camp.family == NO_FAMILY or camp.family == PLAY_FAMILIES[play])
    affordable = ours and camp.resources >= rules.play_costs[play]
    if not allowed(state, affordable and free_tiles(camp, state.camps[1 - seat]) >> tile & 1 == 1):
        return
    camp.resources -= rules.play_costs[play]
    camp.family = PLAY_FAMILIES[play]
    state.counters[seat].plays[PLAY_KINDS[play]] += 1
    state.counters[seat].last_play = play
    lane = camp.lanes[tile // OWN_COLUMNS]
    for turn in range(LONGEST_PLAY):
        species = PLAY_BUGS[play, turn]
        if species != NO_BUG:
            bug = lane.bugs[lane.count]
            clear(bug)
            bug.species = species
            bug.serial = state.placed
            bug.at = tile % OWN_COLUMNS + 0.5
            bug.health = rules.stats[species].health
            bug.hatches_in = turn * to_ticks(rules.entry_interval, TICK_RATE)
            bug.vigour = 1.0
            lane.count += 1
            state.placed += 1
