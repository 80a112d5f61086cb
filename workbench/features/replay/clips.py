"""The stocks or matches that a search finds, and how a search is written."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.backends.compiled.layout import DRAW
from workbench.backends.compiled.recordings import TIME_OUT
from workbench.backends.rows import Rows
from workbench.model.errors import InputError
from workbench.model.game import SIDES, Game
from workbench.model.names import find_name, plain
from workbench.model.plots import Spread
from workbench.model.replays import Event
from workbench.stats.queries import Query, behind, dying, lasting, notable, with_margin, with_total
from workbench.stats.wording import matches_text, winner_text

MAX_CLIPS = 200


@dataclass(frozen=True)
class Clip:
    match: int
    stock: int | None  # It counts from 1, as on the scoreboard, and is None for a whole match.
    seconds: float
    scores: tuple[float, ...]  # They are A's final score and the best of B's, as far as there are any.
    note: str
    rank: float


@dataclass(frozen=True)
class Clips:
    title: str
    matches_wanted: int
    matches: int  # So many have been searched so far.
    count: int  # So many clips were found in them.
    clips: tuple[Clip, ...]  # These are the best of those.
    failed: int = 0  # Matches that failed could not be searched.

    @property
    def finished(self) -> bool:
        return self.matches == self.matches_wanted

    @property
    def first(self) -> Clip | None:
        """Returns the best clip, as soon as no later find can take its place."""
        return self.clips[0] if self.clips and (self.finished or self.clips[0].rank == 0) else None

    @property
    def summary(self) -> str:
        among = matches_text(self.matches) + ("" if self.finished else " so far…")
        shown = f"The first {len(self.clips)} of " if self.count > len(self.clips) else ""
        found = f"{shown}{self.count:,} found in {among}" if self.count else f"None in {among}"
        return f"{found} ({self.failed:,} failed)" if self.failed else found

    def __add__(self, later: "Clips") -> "Clips":
        clips = sorted(self.clips + later.clips, key=lambda clip: -clip.rank)[:MAX_CLIPS]
        return replace(
            self,
            matches=self.matches + later.matches,
            count=self.count + later.count,
            clips=tuple(clips),
            failed=self.failed + later.failed,
        )

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench find --json` prints."""
        clips = [{key: value for key, value in vars(clip).items() if key != "rank"} for clip in self.clips]
        counts = {"matches": self.matches, "failed": self.failed, "count": self.count}
        return {"title": self.title, **counts, "clips": clips}


def search_block(query: Query, rows: Rows) -> Clips:
    """Returns the best clips in one block of matches. It runs on the worker that played them."""
    ranks = query.rank(rows).astype(float)
    wanted = np.flatnonzero(~np.isnan(ranks))
    best = wanted[np.argsort(-ranks[wanted], kind="stable")[:MAX_CLIPS]]
    first = rows.first_stocks
    outcomes = rows.outcomes
    game = rows.job.matchup.game
    if query.of_stocks and game.can.be_stepped:
        matches = first.searchsorted(best, "right") - 1
        stocks = (best - first[matches] + 1).tolist()
        ticks = rows.stock_ticks[best]
        notes = _endings(rows, best)
    else:
        matches = best
        stocks = [None] * len(best)
        ticks = outcomes["ticks"][best]
        winners = (None if side == DRAW else side for side in outcomes["winner"][best].tolist())
        notes = [rows.result_text(at) or winner_text(side) for at, side in zip(best, winners, strict=True)]
    numbers = rows.numbers.tolist()
    columns = matches.tolist(), stocks, ticks.tolist(), _scores(rows, matches), notes
    clips = []
    for match, stock, length, scores, ending, rank in zip(*columns, ranks[best].tolist(), strict=True):
        note = query.note(rank) if query.note else ending
        clips.append(Clip(numbers[match], stock, length / game.tick_rate, scores, note, rank))
    played = len(rows.job.matches)
    return Clips(query.title, played, played, len(wanted), tuple(clips), len(rows.failures))


def _scores(rows: Rows, matches: Any) -> list[tuple[float, ...]]:
    game = rows.job.matchup.game
    scores = rows.outcomes["scores"][matches, : len(game.sides)].tolist()
    given = [True] * len(scores) if game.can.be_stepped else rows.totals(0)["scored_matches"][matches]
    return [tuple(each) if scored else () for each, scored in zip(scores, given, strict=True)]


def _endings(rows: Rows, stocks: Any) -> list[str]:
    causes = rows.job.matchup.game.causes
    endings: dict[int, list[str]] = {}
    for stock, side, cause, *_ in rows.deaths[np.isin(rows.deaths["stock"], stocks)].tolist():
        endings.setdefault(stock, []).append(str(Event(0, causes[cause], side)))
    return [", ".join(sorted(endings.get(stock, [TIME_OUT]))) for stock in stocks.tolist()]


def parse_query(game: Game, text: str) -> Query:
    """Reads a search as `workbench find` takes it, such as `longest` or `b.deaths=1,2`."""
    key, _, value = text.partition("=")
    spreads = [plot.total for plot in game.plots if isinstance(plot, Spread)]
    own = {plain(name) for name in ("deaths", *game.role(0).metrics) if not (value and name in spreads)}
    prefix, dot, name = (f"a.{key}" if plain(key) in own else key).partition(".")
    if dot:
        side = _side_named(game, prefix)
        name = find_name(name, ["deaths", *game.role(side).metrics], "metric")
        cause = "" if name == "deaths" else game.role(side).metrics[name].cause
        if name == "deaths" or cause:
            place = _numbers(value, ",", f"{key}=X,Y") if value else None
            return dying(game, side, cause, place)
        query = behind(game, side, name)
    else:
        margin = ["margin"] if game.seats > 1 else []
        metrics = (f"{SIDES[side]}.METRIC" for side in game.sides)
        searches = [*notable(game), "seconds", *margin, *spreads, *metrics]
        name = find_name(key, searches, "search")
        if name == "seconds":
            ends = f"{value}inf" if value.endswith(":") else value
            low, high = _numbers(ends, ":", "seconds=2:3 or seconds=10:")
            if low >= high:
                raise InputError("give the shorter length first")
            return lasting(low, high)
        if name == "margin":
            return with_margin(_whole(value, name))
        if name in spreads:
            return with_total(name, _whole(value, name))
        query = notable(game)[name]
    if value:
        raise InputError(f"{name} takes no value")
    return query


def _side_named(game: Game, prefix: str) -> int:
    """In a game that has a player, a role's name does as well as its letter."""
    if plain(prefix) == SIDES[1]:
        game.require_b()
    sides = {SIDES[side]: side for side in game.sides}
    if game.player_side is not None:
        sides = {"player": game.player_side} | {game.role(side).name: side for side in game.sides} | sides
    return sides[find_name(prefix, sides, "prefix")]


def _numbers(text: str, separator: str, example: str) -> tuple[float, float]:
    with suppress(ValueError):
        first, second = map(float, text.split(separator))
        if abs(first) < 1e9 and (abs(second) < 1e9 or (second == math.inf and separator == ":")):
            return first, second
    raise InputError(f"give two numbers, as in {example}")


def _whole(text: str, name: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(f"give a whole number, as in {name}=-2") from None
