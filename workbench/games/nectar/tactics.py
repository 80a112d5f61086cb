"""What every brain of Nectar needs: a family, where each kind of play belongs, and how long to save."""

from workbench.games.nectar.board import TILES, Camp, View, free_tiles, random_member
from workbench.games.nectar.bugs import FAMILIES
from workbench.games.nectar.plays import DEFENSIVE, OFFENSIVE, PLAY_KINDS, SINGLE
from workbench.games.nectar.rules import OWN_COLUMNS, ROWS, TICK_RATE
from workbench.model import Choice, Settings, Stream, below, kernel, large_kernel

_BACK_TWO, _FRONT_TWO = 0b0011, 0b1100
_LONGEST_WAIT = 2 * TICK_RATE  # It must wake to notice when its income has grown.


class Allegiance(Settings):
    family = Choice(
        "beetle_brigade", FAMILIES, restarts=True,
        help="Whose eight bugs, and whose strategies, it plays.",
    )  # fmt: skip


@kernel
def tiles_in(row: int, kind: int) -> int:
    """Attacks start at the front, and defences at the back."""
    return (_FRONT_TWO if kind == OFFENSIVE else _BACK_TWO) << row * OWN_COLUMNS


@kernel
def suitable_tiles(view: View, kind: int) -> int:
    """A bit for each tile, free or not. Attacks suit rows without enemies, and defences rows with them."""
    if kind == SINGLE:
        return (1 << TILES) - 1
    tiles = 0
    for row in range(ROWS):
        if (view.theirs.lanes[row].count > 0) == (kind == DEFENSIVE):
            tiles |= tiles_in(row, kind)
    return tiles


@large_kernel
def choose_tile(view: View, kind: int, stream: Stream) -> int:
    """A suitable tile. If there is none, or it is taken, any free one, and failing that NO_TILE."""
    suitable, free = suitable_tiles(view, kind), free_tiles(view.mine, view.theirs)
    if kind == DEFENSIVE and suitable:
        suitable = tiles_in(_row_of_random_bug(view.theirs, stream), kind)
    tile = random_member(suitable, stream)
    return tile if tile >= 0 and free >> tile & 1 else random_member(free, stream)


def candidate_tiles(view: View, play: int) -> int:
    """Where `choose_tile` would rather go, for the overlay."""
    free = free_tiles(view.mine, view.theirs)
    return suitable_tiles(view, PLAY_KINDS[play]) & free or free


@kernel
def _row_of_random_bug(camp: Camp, stream: Stream) -> int:
    bugs = 0
    for row in range(ROWS):
        bugs += camp.lanes[row].count
    skip = below(stream, bugs)
    row = 0
    while skip >= camp.lanes[row].count:
        skip -= camp.lanes[row].count
        row += 1
    return row


@kernel
def ticks_to_afford(cost: float, camp: Camp) -> int:
    """It errs on the early side, since a brain that wakes too soon just waits again."""
    return max(1, int(min(_LONGEST_WAIT, (cost - camp.resources) / camp.income * TICK_RATE + 0.999)))
