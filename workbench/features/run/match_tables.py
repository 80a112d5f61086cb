"""A CSV file with one row for each match."""

import csv
import heapq
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from workbench.backends.rows import Rows
from workbench.model.game import SIDES
from workbench.storage.disk import replacing

_RESULTS = np.array(["win", "loss", "draw"])  # `Outcome.winner` indexes this, and is -1 for a draw.


@contextmanager
def match_table(path: Path) -> Iterator[Callable[[Rows], None]]:
    """Yields a function that adds rows to the table. The file appears only if all of them get written."""
    with replacing(path) as file:
        writer = csv.writer(file, lineterminator="\n")

        def add(rows: Rows) -> None:
            outcomes = rows.outcomes
            columns = {
                "match": rows.numbers,
                "result": _RESULTS[outcomes["winner"]],
                "a_score": outcomes["scores"][:, 0],
                "b_score": outcomes["scores"][:, 1],
                "a_seat": outcomes["swapped"],
                **{name: rows.totals(0)[name] for name in ("stocks", "timeouts", "seconds")},
                **{f"{SIDES[s]}_{name}": total for s in range(2) for name, total in rows.tallies(s).items()},
            }
            if rows.job.matches.start == 0:
                writer.writerow(columns)
            tidy = (column.round(6) if column.dtype == float else column for column in columns.values())
            played = zip(*(column.tolist() for column in tidy), strict=True)
            failed = [(each.match, each.kind.value, *[""] * (len(columns) - 2)) for each in rows.failures]
            writer.writerows(heapq.merge(played, failed) if failed else played)

        yield add
