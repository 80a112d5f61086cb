"""Says which stocks or matches to look for: the notable ones, or those behind a figure."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.backends.rows import Rows, places_of, points_of
from workbench.model.game import LETTERS, Game
from workbench.model.metrics import MATCH_TIMEOUTS
from workbench.model.scenes import Point
from workbench.stats.bins import map_cells
from workbench.stats.intervals import Estimate
from workbench.stats.results import Result
from workbench.stats.wording import place_text, value_text

Ranks = NDArray[Any]


@dataclass(frozen=True)
class Query:
    title: str
    of_stocks: bool  # Otherwise it looks for whole matches.
    # It gives each stock or match a rank, or NaN to leave it out. The highest come first, then the earliest.
    # Where one is as good as another, all are 0.
    rank: Callable[[Rows], Ranks]
    # It says something of a find, given its rank. By default a find says how it ended.
    note: Callable[[float], str] | None = None


def notable(game: Game) -> dict[str, Query]:
    has_stocks = game.can.be_stepped
    unit = "stocks" if has_stocks and game.rules.pack(game.rules.defaults()).max_stocks > 1 else "matches"
    searches = {
        "longest": Query(f"Longest {unit}", True, lambda rows: rows.stock_ticks),
        "shortest": Query(f"Shortest {unit}", True, lambda rows: -rows.stock_ticks),
        "shutouts": Query(
            "Shutouts", False, lambda rows: _only(sum(rows.totals(side)["shutouts"] for side in game.sides))
        ),
        "comebacks": Query(
            "Biggest comebacks", False, _deficits_overcome, lambda rank: f"Won from {rank:g} behind"
        ),
        "timeouts": Query("Out of time", False, lambda rows: _only(rows.outcomes["timeouts"])),
        "won": _won_by(game, game.player_side or 0),
        "lost": _won_by(game, 1 - (game.player_side or 0)),
        "all": Query("All matches", False, lambda rows: np.zeros(len(rows.outcomes))),
    }
    applies = {"comebacks": has_stocks, "shutouts": game.seats == 2, "timeouts": not has_stocks}
    applies |= dict.fromkeys(("won", "lost"), game.player_side is not None)
    return {name: search for name, search in searches.items() if applies.get(name, True)}


def offered(game: Game, result: Result | None) -> list[Query]:
    """Lists the searches to pick from. Only a `result` can tell how an external game ends its matches."""

    def means_something(metric: str) -> bool:
        return game.can.be_stepped or (result is not None and result.is_meaningful(metric))

    wanted = {"timeouts": result is not None and result.timeouts > 0}
    wanted |= {"shutouts": game.seats == 2 and means_something("shutout_rate")}
    wanted |= {"won": bool(result and result.count("win_rate", game.player_side or 0))}
    wanted |= {"lost": means_something("win_rate")}
    queries = [query for name, query in notable(game).items() if wanted.get(name, True)]
    if game.player_side is None:
        metrics = ((side, each) for side in game.sides for each in game.role(side).metrics.values())
        return queries + [
            behind(game, side, each.name) for side, each in metrics if each.cause or each.name == "win_rate"
        ]
    return queries + ([behind(game, game.player_side, "score")] if means_something("score") else [])


def lasting(low: float, high: float = math.inf) -> Query:
    """Looks for stocks of more than `low` seconds, and at most `high`."""

    def rank(rows: Rows) -> Ranks:
        seconds = rows.stock_ticks / rows.job.matchup.game.tick_rate
        return _only((seconds > low) & (seconds <= high))

    title = f"Lasting over {low:g} s" if high == math.inf else f"Lasting {low:g} to {high:g} s"
    return Query(title, True, rank)


def dying(game: Game, side: int, cause: str = "", near: Point | None = None) -> Query:
    """Looks for stocks in which this side died. `near` picks a cell of the death map."""

    def rank(rows: Rows) -> Ranks:
        deaths = rows.deaths
        stage = rows.job.matchup.stage
        wanted = deaths["side"] == side
        if cause:
            wanted &= deaths["cause"] == game.causes.index(cause)
        if near:
            x, y = np.array([near], np.float32).T
            wanted &= map_cells(stage, deaths["x"], deaths["y"]) == map_cells(stage, x, y)
        return _only(np.bincount(deaths["stock"][wanted], minlength=len(rows.stock_ticks)))

    place = f" near {near[0]:z.1f}, {near[1]:z.1f}" if near else ""
    return Query(f"{LETTERS[side]} dies{place}{cause and f': {cause.lower()}'}", True, rank)


def with_margin(margin: int) -> Query:
    """Looks for matches in which A scored this many more than B."""
    title = f"{LETTERS[margin < 0]} ahead by {abs(margin)}" if margin else "Level scores"
    return Query(title, False, lambda rows: _only(rows.outcomes["scores"] @ [1, -1] == margin))


def placed(place: int) -> Query:
    """Looks for matches in which A had or shared this place. The winner's is 0."""

    def rank(rows: Rows) -> Ranks:
        better, level = (each[np.arange(len(each)), rows.seats] for each in places_of(rows.standings()))
        return _only((better <= place) & (place < better + level))

    return Query(f"A comes {place_text(place)}", False, rank)


def won_from(seat: int) -> Query:
    return Query(f"Won from seat {seat + 1}", False, lambda rows: _only(points_of(rows.standings())[:, seat]))


def with_total(name: str, value: int) -> Query:
    """Looks for matches in which a total of A's tally came to this."""
    title = f"{name.replace('_', ' ').capitalize()} of {value:+}"
    return Query(title, False, lambda rows: _only(rows.tallies(0)[name] == value))


def behind(game: Game, side: int, name: str) -> Query:
    """Looks for the stocks that a metric counts, or else the matches in which it is highest."""
    metric = game.role(side).metrics[name]
    letter = LETTERS[side]

    def rank(rows: Rows) -> Ranks:
        count, cases = (rows.totals(side)[total].astype(float) for total in (metric.count, metric.per))
        return np.where((count != 0) & (cases != 0), count / np.where(cases, cases, 1), np.nan)

    if metric.cause:
        return dying(game, side, metric.cause)
    match name:
        case "win_rate":
            return _won_by(game, side)
        case "timeout_rate" if metric == MATCH_TIMEOUTS:
            return notable(game)["timeouts"]
        case "placing" if metric not in game.role(side).own_metrics:
            return Query(f"Best placings of {letter}", False, lambda rows: -rank(rows))
        case "timeout_rate" if game.can.be_stepped:
            return Query(metric.label, True, lambda rows: _only(_deaths(rows, 0) + _deaths(rows, 1) == 0))
        case "stock_seconds":
            return notable(game)["longest"]
        case "draw_rate" | "timeout_rate":
            return Query(metric.label, False, rank)
        case "shutout_rate":
            return Query(f"Shutouts by {letter}", False, rank)
        case "match_seconds":
            return Query("Longest matches", False, rank)
    owner = letter if game.player_side is None else _role_text(game, side)
    title = f"{metric.label}{f' of {owner}' if game.seats > 1 else ''}, highest first"
    return Query(title, False, rank, lambda value: value_text(metric, Estimate(value)))


def _won_by(game: Game, side: int) -> Query:
    """With one seat, side 1 is the level that beat the player."""
    title = f"Won by {LETTERS[side]}"
    if (player := game.player_side) is not None:
        title = f"{'Won' if side == player else 'Lost'} by {_role_text(game, player)}"
    return Query(title, False, lambda rows: _only(rows.outcomes["winner"] == side))


def _role_text(game: Game, side: int) -> str:
    return "the player" if game.seats == 1 else f"the {game.role(side).name.replace('_', ' ')}"


def _only(wanted: Any) -> Ranks:
    return np.where(wanted, 0.0, np.nan)


def _deaths(rows: Rows, side: int) -> NDArray[Any]:
    """Returns, for each stock, 1 if this side died."""
    return np.bincount(rows.deaths["stock"][rows.deaths["side"] == side], minlength=len(rows.stock_ticks))


def _deficits_overcome(rows: Rows) -> Ranks:
    if "worst_deficit" in rows.tallies(0):
        deficits = [rows.tallies(side)["worst_deficit"] for side in range(2)]
    else:
        gains = _deaths(rows, 1) - _deaths(rows, 0)
        running = gains.cumsum()
        first = rows.first_stocks
        lead = running - np.repeat((running - gains)[first], rows.outcomes["stocks"])
        deficits = [-np.minimum.reduceat(lead, first), np.maximum.reduceat(lead, first)]
    overcome = np.select([rows.outcomes["winner"] == side for side in range(2)], deficits)
    return np.where(overcome > 0, overcome, np.nan)
