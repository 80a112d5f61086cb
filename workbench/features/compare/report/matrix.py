"""Draws the win-rate matrix."""

import math
from functools import partial

from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import share_text
from workbench.features.compare.contests import Contest, Pair
from workbench.model.metrics import WIN_RATE
from workbench.stats.marks import USUAL_ROOM, Box, Drawing, Text, fitted, text_width
from workbench.stats.wording import failed_text, interval_text, matches_text, value_text

MATRIX_NOTE = "Row against column. ~ could be an even match."

_LONGEST_NAME = 130
_WIDEST_CELL, _TALLEST_CELL, _LOWEST_CELL = 130, 72, 20
_ROOM_FOR_INTERVALS, _ROOM_FOR_DECIMALS, _ROOM_FOR_FIGURES = 76, 48, 24  # widths of a cell
_SLANT = 50  # degrees, for the names of narrow columns


def is_wide(contest: Contest) -> bool:
    """Whether the matrix needs the whole width of a page."""
    return len(contest.columns) > 8


def draw_matrix(comparison: Comparison, width: float, room: float = USUAL_ROOM) -> Drawing:
    """It is higher than `room` only if its figures would not fit."""
    contest, names = comparison.contest, comparison.names
    rows, columns = contest.rows, contest.columns
    longest = min(_LONGEST_NAME, 0.22 * width)
    left = min(longest, max(text_width(names[row]) for row in rows)) + 8
    heading = min(longest, max(text_width(names[column]) for column in columns))
    slanted = heading > min(_WIDEST_CELL, (width - left) / len(columns)) and len(columns) > 3
    overhang = heading * math.cos(math.radians(_SLANT)) / 2 if slanted else 0
    across = min(_WIDEST_CELL if len(columns) > 1 else width, (width - left - overhang) / len(columns))
    top = heading * math.sin(math.radians(_SLANT)) + 14 if slanted else 20
    down = min(across, max(_LOWEST_CELL, min(_TALLEST_CELL, (room - top) // len(rows))))
    drawing, size = Drawing(width, top + down * len(rows)), min(11, int(down))

    for place, column in enumerate(columns):
        x = left + (place + 0.5) * across
        if slanted:
            length = min(heading, (width - x) / math.cos(math.radians(_SLANT)))
            drawing.add(
                Text(x, top - 6, fitted(names[column], length, size), "muted", size=size, angle=-_SLANT)
            )
        else:
            drawing.add(Text(x, top - 10, fitted(names[column], across), "muted", anchor="middle"))
    for line, row in enumerate(rows):
        y = top + line * down
        drawing.add(Text(left - 8, y + down / 2, fitted(names[row], left - 8, size), anchor="end", size=size))
        for place, column in enumerate(columns):
            if row != column:
                frame = left + place * across + 1, y + 1, across - 2, down - 2
                drawing.add(*_cell(comparison, (row, column), frame))
    return with_failures(drawing, comparison)


def with_failures(drawing: Drawing, comparison: Comparison) -> Drawing:
    """A plot may be saved and shown by itself, so each says how many matches it lacks."""
    if comparison.failed:
        drawing.add(Text(0, drawing.height + 8, failed_text(comparison.failed, comparison.played), "warning"))
        drawing.height += 16
    return drawing


def _cell(comparison: Comparison, cell: Pair, frame: tuple[float, float, float, float]) -> list[Box | Text]:
    rate, standings = comparison.cells[cell], comparison.standings
    noise = standings is not None and not standings.decided(*cell)
    lead = 0 if noise or rate.value is None else rate.value - 0.5
    ink = "a" if lead > 0 else "b" if lead < 0 else "muted"
    tip = partial(_describe, comparison, cell)
    box = Box(*frame, ink, opacity=0.16 + 0.8 * abs(lead), radius=3, tip=tip, cell=cell)
    if rate.value is None or box.width < _ROOM_FOR_FIGURES:
        return [box]
    x, y, mark = box.x + box.width / 2, box.y + box.height / 2, "~" * noise
    if box.width < _ROOM_FOR_DECIMALS:
        return [box, Text(x, y, mark + _whole_percent(rate.value), anchor="middle", size=10)]
    if box.width > _WIDEST_CELL:
        return [box, Text(x, y, mark + share_text(rate), anchor="middle", size=12)]
    text = mark + value_text(WIN_RATE, rate)
    if box.width < _ROOM_FOR_INTERVALS or box.height < 34:
        text = text if len(text) <= len("100.0%") else f"{mark}{_whole_percent(rate.value)}%"
        return [box, Text(x, y, text, anchor="middle")]
    interval = interval_text(WIN_RATE, rate).replace(" to ", "–").rstrip("%")
    return [
        box,
        Text(x, y - 7, text, anchor="middle", size=12, bold=True),
        Text(x, y + 8, interval, anchor="middle", size=10),
    ]


def _describe(comparison: Comparison, cell: Pair) -> list[str]:
    names = [comparison.names[each] for each in cell]
    if (result := comparison.result(*names)) is None:
        return [" against ".join(names), "Not played yet."]
    said = [
        " against ".join(names),
        f"Wins {share_text(comparison.cells[cell])} of {matches_text(result.matches)}.",
    ]
    if result.failures:
        said.append(f"{failed_text(len(result.failures), result.played)}.")
    if standings := comparison.standings:
        said.append(
            "The winner's edge is real." if standings.decided(*cell) else "That could be an even match."
        )
    return said


def _whole_percent(share: float) -> str:
    """Never 0 or 100 unless it is exactly that."""
    return "<1" if 0 < share < 0.01 else ">99" if 0.99 < share < 1 else f"{100 * share:.0f}"
