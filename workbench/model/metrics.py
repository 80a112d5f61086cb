"""Metrics, declared once. Each is one total divided by another, both summed over matches."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Metric:
    """`count` and `per` each name a field of the game's tally, or a total that every match has:
    matches, stocks, seconds, points (1 for a win, half for a draw), draws, timeouts or shutouts.
    """

    name: str
    label: str
    _: KW_ONLY
    count: str = ""  # By default it is the metric's name.
    per: str = "matches"
    unit: str = ""
    share: bool = False  # A share lies between 0 and 1, and is shown as a percentage.
    help: str = ""
    brief: str = ""  # This is its name among others of its kind, in a plot of them.
    cause: str = ""  # It counts the deaths by this one of `Game.causes`.

    def __post_init__(self) -> None:
        object.__setattr__(self, "count", self.count or self.name)

    @property
    def bounded(self) -> bool:
        """Tells whether it is a share of each match, so that no match can move it more than any other."""
        return self.share and self.per in ("matches", "outcomes")


COMMON_METRICS = (
    Metric(
        "win_rate", "Win rate", count="points", per="matches", share=True,
        help="Share of matches won. A draw counts half.",
    ),
    Metric(
        "draw_rate", "Draws", count="draws", per="matches", share=True,
        help="Share of matches that ended without a winner.",
    ),
    Metric(
        "stock_seconds", "Stock length", count="seconds", per="stocks", unit="s",
        help="Mean length of a stock: one point, from the start to a death.",
    ),
    Metric(
        "match_seconds", "Match length", count="seconds", per="matches", unit="s",
        help="Mean playing time of a match.",
    ),
    Metric(
        "timeout_rate", "Time-outs", count="timeouts", per="stocks", share=True,
        help="Share of stocks that hit the time limit.",
    ),
    Metric(
        "shutout_rate", "Shutouts", count="shutouts", per="matches", share=True,
        help="Share of matches that this player won with the loser on nothing.",
    ),
)  # fmt: skip
(WIN_RATE,) = (metric for metric in COMMON_METRICS if metric.name == "win_rate")
# A game that plays by itself has no stocks, so there it is a whole match that runs out of time.
MATCH_TIMEOUTS = Metric(
    "timeout_rate", "Time-outs", count="timeouts", share=True,
    help="Share of matches that ran out of time. Nobody wins those.",
)  # fmt: skip
