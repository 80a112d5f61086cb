"""A CSV file with one row for each match."""

import csv
import heapq
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import compress
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from workbench.backends.compiled.layout import DRAW
from workbench.backends.rows import Rows
from workbench.model.game import SIDES, Game
from workbench.storage.disk import replacing

Columns = dict[str, NDArray[Any]]


@contextmanager
def match_table(path: Path, game: Game) -> Iterator[Callable[[Rows], None]]:
    """Yields a function that adds rows to the table. The file appears only if all of them get written."""
    with replacing(path) as file, tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as draft:
        table = _Table(file if game.can.be_stepped else draft)
        yield table.add
        table.flush()
        if not game.can.be_stepped:
            _copy_filled_columns(draft, file)


def _copy_filled_columns(draft: TextIO, file: TextIO) -> None:
    """Only all its matches can show that a game never reports some figure."""
    draft.seek(0)
    rows = csv.reader(draft)
    headers = next(rows)
    is_filled = np.array(["stocks" in headers] * len(headers))  # A duel always has the same columns.
    for row in rows:
        is_filled |= [*map(bool, row)]
    draft.seek(0)
    csv.writer(file, lineterminator="\n").writerows(compress(row, is_filled) for row in csv.reader(draft))


class _Table:
    """The first results choose the columns, so any failed matches before them have to wait."""

    def __init__(self, file: TextIO) -> None:
        self._writer = csv.writer(file, lineterminator="\n")
        self._waiting: list[Rows] = []
        self._columns_of: Callable[[Rows], Columns] | None = None

    def add(self, rows: Rows) -> None:
        self._waiting.append(rows)
        if self._columns_of or len(rows.outcomes):
            self.flush()

    def flush(self) -> None:
        for rows in self._waiting:
            is_first = self._columns_of is None
            self._columns_of = self._columns_of or _layout(self._waiting[-1])
            columns = {"match": rows.numbers, **self._columns_of(rows), **_tallies(rows)}
            if is_first:
                self._writer.writerow(columns)
            tidy = (column.round(6) if column.dtype == float else column for column in columns.values())
            played = zip(*(column.tolist() for column in tidy), strict=True)
            failed = [(each.match, each.kind.value, *[""] * (len(columns) - 2)) for each in rows.failures]
            self._writer.writerows(heapq.merge(played, failed) if failed else played)
        self._waiting.clear()


def _layout(rows: Rows) -> Callable[[Rows], Columns]:
    game = rows.job.matchup.game
    if game.seats == 1 or (game.player_side is not None and rows.stated_outcomes):
        return _of_a_player
    return _of_a_duel if game.seats == 2 else _of_a_field


def _of_a_duel(rows: Rows) -> Columns:
    outcomes = rows.outcomes
    return {
        "result": _endings(rows, 0, "win", "loss"),
        "a_score": outcomes["scores"][:, 0],
        "b_score": outcomes["scores"][:, 1],
        "a_seat": outcomes["swapped"],
        **{name: rows.totals(0)[name] for name in ("stocks", "timeouts", "seconds")},
    }


def _of_a_player(rows: Rows) -> Columns:
    game = rows.job.matchup.game
    return {
        "outcome": _endings(rows, game.player_side or 0, "won", "lost"),
        **{f"{SIDES[side]}_score": _given(rows, side, "score", "scored_matches") for side in game.sides},
        "seconds": _given(rows, 0, "seconds", "timed_matches"),
    }


def _of_a_field(rows: Rows) -> Columns:
    """B's figures are the means over its seats."""
    return {
        "result": _endings(rows, 0, "win", "loss"),
        "a_placing": _given(rows, 0, "placing", "ranked_matches"),
        **{f"{name}_score": _given(rows, side, "score", "scored_matches") for side, name in enumerate(SIDES)},
        "a_seat": rows.seats,
        "seconds": _given(rows, 0, "seconds", "timed_matches"),
    }


def _tallies(rows: Rows) -> Columns:
    sides = rows.job.matchup.game.sides
    return {f"{SIDES[side]}_{name}": total for side in sides for name, total in rows.tallies(side).items()}


def _endings(rows: Rows, side: int, won: str, lost: str) -> NDArray[Any]:
    """A match that has only one player's score gets no word."""
    winner = rows.outcomes["winner"]
    cases = [winner == side, winner == 1 - side, winner == DRAW, rows.outcomes["timeouts"] > 0]
    return np.select(cases, [won, lost, "draw", "timeout"], "")


def _given(rows: Rows, side: int, total: str, cases: str) -> NDArray[Any]:
    """Its cells are empty where a match has no such figure."""
    totals = rows.totals(side)
    return np.where(totals[cases], totals[total].round(6).astype(object), "")
