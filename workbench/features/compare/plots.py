"""Draws ratings and metrics as dots with their intervals, and distributions as curves."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import (
    entrant_verdict,
    rating_interval_text,
    rating_text,
    share_text,
)
from workbench.features.compare.contests import Contest, Pair
from workbench.features.compare.distributions import Histogram
from workbench.model.metrics import WIN_RATE, Metric
from workbench.stats.intervals import Estimate
from workbench.stats.marks import (
    DASHES,
    SERIES,
    USUAL_ROOM,
    Box,
    Drawing,
    Polyline,
    Text,
    fitted,
    linear,
    text_width,
    tick_text,
)
from workbench.stats.scales import round_ticks
from workbench.stats.wording import failed_text, interval_text, matches_text, value_text

_ROW, _TALLEST_ROW, _AXIS = 20, 72, 22  # heights
_LOWEST_CURVES = 160
_FEW = 5  # rows
_LONGEST_NAME = 130


class _Row(NamedTuple):
    entrant: int
    estimate: Estimate
    value: str
    interval: str


def draw_ratings(comparison: Comparison, width: float, room: float = USUAL_ROOM) -> Drawing:
    standings, everyone = comparison.standings, range(len(comparison.names))
    rows = []
    for entrant in standings.ranked(everyone) if standings else everyone:
        rating = standings.ratings[entrant] if standings else Estimate()
        rows.append(_Row(entrant, rating, rating_text(rating), rating_interval_text(rating)))
    down = max(_ROW, min(_TALLEST_ROW, (room - _AXIS) // len(rows)))
    return _draw_rows(comparison, "win_rate", rows, width, 1, "", down)


def draw_metric(comparison: Comparison, metric: Metric, width: float) -> Drawing:
    contest, standings, rows = comparison.contest, comparison.standings, []
    for entrant in contest.compared:
        if metric.name in contest.game.role(contest.sides[entrant]).metrics:
            found = standings.metrics[entrant][metric.name] if standings else Estimate()
            rows.append(_Row(entrant, found, value_text(metric, found), interval_text(metric, found)))
    scale, unit = (100, "%") if metric.share else (1, f" {metric.unit}".rstrip())
    return _draw_rows(comparison, metric.name, rows, width, scale, unit, _ROW)


def draw_distribution(
    comparison: Comparison, distribution: Histogram, width: float, room: float = USUAL_ROOM
) -> Drawing:
    drawing, values = Drawing(width, 0), distribution.values.tolist()
    names = comparison.names[: len(distribution.shares)]
    below = _add_legend(Drawing(width, 0), names, 48)
    left, right, top, bottom = 46, width - 14, 8, max(_LOWEST_CURVES, room - below)
    step = values[1] - values[0] if len(values) > 1 else 2 * values[0]
    low, high = values[0] - step / 2, values[-1] + step / 2
    heights = round_ticks(0, 100 * distribution.shares.max())
    to_x, to_y = linear(low, high, left, right), linear(0, heights[-1], bottom, top)
    for tick in heights:
        drawing.add(
            Polyline([(left, to_y(tick)), (right, to_y(tick))], "border"),
            Text(left - 6, to_y(tick), tick_text(tick), "muted", anchor="end", size=10),
        )
    for tick in round_ticks(low, high, most=8):
        if low - 1e-9 <= tick <= high + 1e-9 and (step != 1 or tick % 1 == 0):
            drawing.add(
                Polyline([(to_x(tick), bottom), (to_x(tick), bottom + 3)], "border"),
                Text(to_x(tick), bottom + 11, tick_text(tick), "muted", anchor="middle", size=10),
            )
    drawing.add(
        Text(
            8, (top + bottom) / 2, f"{distribution.counted}, %", "muted", anchor="middle", size=10, angle=-90
        ),
        Text((left + right) / 2, bottom + 26, distribution.axis, "muted", anchor="middle", size=10),
    )
    for entrant, shares in enumerate(distribution.shares.tolist()):
        points = [(to_x(value), to_y(100 * share)) for value, share in zip(values, shares, strict=True)]
        drawing.add(_curve(entrant, points))
    drawing.height = _add_legend(drawing, names, bottom + 48)
    return with_failures(drawing, comparison)


def _draw_rows(
    comparison: Comparison,
    metric: str,
    rows: Sequence[_Row],
    width: float,
    scale: float,
    unit: str,
    down: float,
) -> Drawing:
    """The axis shows values times `scale`."""
    names, bottom = comparison.names, down * len(rows)
    drawing = Drawing(width, bottom + _AXIS)
    room = min(_LONGEST_NAME, 0.28 * width, max(text_width(names[row.entrant]) for row in rows))
    values_end = width - max(text_width(row.interval, 10) for row in rows) - 8
    left, right = room + 14, values_end - max(text_width(row.value) for row in rows) - 14
    figures = [scale * each for row in rows for each in vars(row.estimate).values() if each is not None]
    low, high = min(figures, default=0), max(figures, default=1)
    if len({row.estimate.value for row in rows}) == 1:  # or the axis would magnify a difference of nothing
        low, high = (low - 1, high) if low > 1 else (low, high + 1)
    ticks = round_ticks(low, high, most=3 if right - left < 170 else 5)
    to_x = linear(ticks[0], ticks[-1], left, right)
    labels = [tick_text(tick) + unit * (tick == ticks[-1]) for tick in ticks]
    crowded = max(text_width(label, 10) for label in labels) > (right - left) / (len(ticks) - 1)
    for tick, label in zip(ticks, labels, strict=True) if figures else ():
        drawing.add(Polyline([(to_x(tick), 0), (to_x(tick), bottom + 3)], "border"))
        if not crowded or tick in (ticks[0], ticks[-1]):
            drawing.add(Text(to_x(tick), bottom + 12, label, "muted", anchor="middle", size=10))

    for place, (entrant, estimate, value, interval) in enumerate(rows):
        y, ink = (place + 0.5) * down, SERIES[entrant % len(SERIES)]
        drawing.add(
            Text(0, y, fitted(names[entrant], room)),
            Text(values_end, y, value, anchor="end"),
            Text(width, y, interval, "muted", anchor="end", size=10),
        )
        if estimate.low is not None and estimate.high is not None:
            drawing.add(
                Polyline([(to_x(scale * estimate.low), y), (to_x(scale * estimate.high), y)], ink, width=2)
            )
        if estimate.value is not None:
            drawing.add(Box(to_x(scale * estimate.value) - 4, y - 4, 8, 8, ink, radius=4))
        band = "muted" * (len(rows) > _FEW and place % 2)  # leads the eye along a row
        tip = partial(_describe, comparison, entrant, metric)
        drawing.add(Box(0, y - down / 2, width, down, band, opacity=0.07, tip=tip))
    return with_failures(drawing, comparison)


def _describe(comparison: Comparison, entrant: int, metric: str) -> list[str]:
    standings = comparison.standings
    return [comparison.names[entrant], *(entrant_verdict(standings, entrant, metric) if standings else [])]


def _add_legend(drawing: Drawing, names: Sequence[str], y: float) -> float:
    """Returns its lower edge."""
    x = 0.0
    for entrant, name in enumerate(names):
        shown = fitted(name, 1.5 * _LONGEST_NAME)
        width = 26 + text_width(shown) + 10
        if x and x + width > drawing.width:
            x, y = 0, y + _ROW
        drawing.add(
            _curve(entrant, [(x + 1, y), (x + 21, y)]),
            Text(x + 26, y, shown),
            Box(x, y - _ROW / 2, width, _ROW, tip=name.splitlines, series=entrant),
        )
        x += width
    return y + _ROW / 2


def _curve(entrant: int, points: list[tuple[float, float]]) -> Polyline:
    turn, colour = divmod(entrant, len(SERIES))
    return Polyline(points, SERIES[colour], width=1.8, dashes=DASHES[turn % len(DASHES)], series=entrant)


MATRIX_NOTE = "Row against column. ~ could be an even match."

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
    tip = partial(_describe_cell, comparison, cell)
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


def _describe_cell(comparison: Comparison, cell: Pair) -> list[str]:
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
