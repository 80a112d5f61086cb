"""The plots that a game can ask for. The window draws them without knowing the game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WinRate:
    """Shows the win rate and its interval, narrowing as matches arrive. It is the player's, or else A's."""

    title: str = "Win rate"


@dataclass(frozen=True)
class StockLengths:
    """Shows a histogram, with a line at `mark` seconds if one is given."""

    mark: float | None = None
    title: str = "Stock length"
    counted: str = "Stocks"


@dataclass(frozen=True)
class Counts:
    """Shows the totals behind some metrics, as a bar for each player."""

    title: str
    axis: str
    metrics: tuple[str, ...]


@dataclass(frozen=True)
class Ranking:
    """Shows, for each player, a bar for each of these metrics that has cases."""

    title: str
    axis: str
    metrics: tuple[str, ...]


@dataclass(frozen=True)
class Spread:
    """Shows a histogram over matches of a whole-number field of A's tally, positive when A is ahead."""

    title: str
    axis: str
    total: str


@dataclass(frozen=True)
class FinalScores:
    title: str = "Final scores"


@dataclass(frozen=True)
class DeathMap:
    """Shows a map for each player, as if A always sat in the first seat. `seats` says where that is."""

    seats: tuple[str, str] = ("", "")
    title: str = "Where they die"


@dataclass(frozen=True)
class Survival:
    """Shows the share of players who have not lost yet, over time. It needs a game with a player."""

    title: str = "Survival"


@dataclass(frozen=True)
class Scores:
    """Shows a histogram of the player's score. It needs a game with one seat."""

    title: str = "Score"


@dataclass(frozen=True)
class Placings:
    """Shows how often A comes first, second and so on. It needs three seats or more."""

    title: str = "Placings"


@dataclass(frozen=True)
class SeatAdvantage:
    """Shows how often each seat wins, whoever sits there. It needs a game whose seats matter."""

    title: str = "Wins by seat"


Plot = (
    WinRate
    | StockLengths
    | Counts
    | Ranking
    | Spread
    | FinalScores
    | DeathMap
    | Survival
    | Scores
    | Placings
    | SeatAdvantage
)
