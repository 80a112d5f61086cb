"""A CSV file with one row for each figure of a comparison."""

import csv
from collections.abc import Iterator
from typing import TextIO

from workbench.features.compare.comparisons import Comparison
from workbench.stats.intervals import Estimate

_HEADER = "preset", "opponent", "metric", "value", "low", "high", "matches", "real", "failed"


def write_table(file: TextIO, comparison: Comparison) -> None:
    if not all(name.isascii() for name in comparison.names):
        file.write("\ufeff")  # without it, Excel reads the names in a local encoding
    csv.writer(file).writerows([_HEADER, *_rows(comparison)])


def _rows(comparison: Comparison) -> Iterator[tuple[object, ...]]:
    contest, standings, names = comparison.contest, comparison.standings, list(map(_text, comparison.names))
    assert standings, "a comparison is saved only once every pairing has begun"
    for entrant, places in enumerate(standings.places):
        matches = sum(pairing.result.matches for pairing, _ in places)
        overall = standings.metrics[entrant] if entrant in contest.compared else {}
        for metric, estimate in ({"rating": standings.ratings[entrant]} | overall).items():
            yield names[entrant], "", metric, *_figures(estimate), matches, "", standings.failures_of(entrant)
    for (entrant, opponent), (number, side) in sorted(contest.places.items()):
        result = standings.pairings[number].result
        for metric, estimate in result.metrics_of(side).items():
            real = str(standings.decided(entrant, opponent)).lower() if metric == "win_rate" else ""
            figures = *_figures(estimate), result.matches, real, len(result.failures)
            yield names[entrant], names[opponent], metric, *figures


def _figures(estimate: Estimate) -> list[float | None]:
    return [None if figure is None else round(figure, 9) + 0.0 for figure in vars(estimate).values()]


def _text(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
