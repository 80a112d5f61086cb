"""The part of a stock in progress that the engine reads."""

from workbench.model.kernels import kernel
from workbench.model.records import Pair, Record
from workbench.model.streams import Stream

FOREVER = 2**40  # A wait of so many ticks outlasts any stock.


class Fate(Record):
    dead: bool
    cause: int  # It is an index into `Game.causes`.
    x: float
    y: float


class Stock(Record):
    """A game's state extends this. Every stock starts from zeros."""

    tick: int  # The engine counts the ticks that have been played.
    fates: Pair[Fate]
    stream: Stream  # This is the rules' own randomness.
    refused: int


@kernel
def kill(stock: Stock, seat: int, cause: int, x: float, y: float) -> None:
    """Ends the stock with this tick. The other seat scores unless it dies too.

    Args:
        stock: The game's state.
        seat: The seat that dies, 0 or 1.
        cause: An index into the game's `causes`.
        x: Where it dies, across the stage.
        y: Where it dies, up the stage.
    """
    fate = stock.fates[seat]
    fate.dead, fate.cause, fate.x, fate.y = True, cause, x, y


@kernel
def allowed(stock: Stock, legal: bool) -> bool:
    """Returns `legal`, for use in `act`. The `stock` counts illegal actions, to find brains that try them."""
    stock.refused += not legal
    return legal


@kernel
def someone_died(stock: Stock) -> bool:
    """Tells whether either seat has died in this `stock`."""
    return stock.fates[0].dead | stock.fates[1].dead


@kernel
def to_ticks(seconds: float, tick_rate: int) -> int:
    """Rounds `seconds` to ticks, of which `tick_rate` make a second. Halves go up, and the least is one."""
    return max(1, int(seconds * tick_rate + 0.5))
