"""Draws a comparison, for the window and the report: the win-rate matrix, dot plots and distributions."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import (
    entrant_verdict,
    matrix_texts,
    player_of,
    rating_texts,
    share_text,
)
from workbench.features.compare.contests import Contest
from workbench.features.compare.distributions import Bars
from workbench.model.metrics import WIN_RATE, Metric
from workbench.plotting.axes import AXIS_DEPTH, Axes, Scale, extent, shown_unit
from workbench.plotting.marks import (
    DASHES,
    SERIES,
    SMALL,
    Box,
    Drawing,
    Polyline,
    Text,
    dot,
    fitted,
    small_text,
    text_width,
)
from workbench.stats.intervals import Estimate
from workbench.stats.ratings import Pair
from workbench.stats.wording import failed_text, interval_text, matches_text, value_text

_USUAL_ROOM = 290  # the height that a plot aims at
_LONGEST_NAME = 130
_LOWEST_ROW, _TALLEST_ROW = 20, 72
_WIDEST_CELL = 130
# A cell of the matrix must be so wide to show these.
_ROOM_FOR_INTERVALS = 76
_ROOM_FOR_DECIMALS = 48
_ROOM_FOR_FIGURES = 24
_SLANT = 50  # degrees, for the names of narrow columns
_UNDER_DOTS = 22  # the height of the axis of a dot plot
_MOST_UNSTRIPED = 5  # rows
_LOWEST_CURVES = 192


def is_wide(contest: Contest) -> bool:
    """Tells whether the matrix needs the whole width of a page."""
    return len(contest.columns) > 8 and not contest.is_solo


def matrix_note(contest: Contest) -> str:
    _, cells, mark = matrix_texts(contest)
    return f"{cells.replace('each ', '').capitalize()}. {mark}."


def draw_matrix(comparison: Comparison, width: float, room: float = _USUAL_ROOM) -> Drawing:
    """The matrix is higher than `room` only if its figures would not fit."""
    names = comparison.names
    rows, columns = comparison.contest.rows, comparison.contest.columns
    longest = min(_LONGEST_NAME, 0.22 * width)
    left = min(longest, max(text_width(names[row]) for row in rows)) + 8
    heading = min(longest, max(text_width(names[column]) for column in columns))
    slanted = heading > min(_WIDEST_CELL, (width - left) / len(columns)) and len(columns) > 3
    overhang = heading * math.cos(math.radians(_SLANT)) / 2 if slanted else 0
    across = min(_WIDEST_CELL if len(columns) > 1 else width, (width - left - overhang) / len(columns))
    top = heading * math.sin(math.radians(_SLANT)) + 14 if slanted else 20
    down = min(across, max(_LOWEST_ROW, min(_TALLEST_ROW, (room - top) // len(rows))))
    drawing = Drawing(width, top + down * len(rows))
    size = min(11, int(down))

    for place, column in enumerate(columns):
        x = left + (place + 0.5) * across
        if slanted:
            length = min(heading, (width - x) / math.cos(math.radians(_SLANT)))
            name = fitted(names[column], length, size)
            drawing.add(Text(x, top - 6, name, "muted", size=size, angle=-_SLANT))
        else:
            drawing.add(Text(x, top - 10, fitted(names[column], across), "muted", anchor="middle"))
    for line, row in enumerate(rows):
        y = top + line * down
        drawing.add(Text(left - 8, y + down / 2, fitted(names[row], left - 8, size), anchor="end", size=size))
        for place, column in enumerate(columns):
            if row != column:
                frame = left + place * across + 1, y + 1, across - 2, down - 2
                drawing.add(*_cell(comparison, (row, column), frame))
    return _with_failures(drawing, comparison)


def _cell(comparison: Comparison, cell: Pair, frame: tuple[float, float, float, float]) -> list[Box | Text]:
    rate = comparison.shown_rate(cell)
    standings = comparison.standings
    noise = standings is not None and not standings.decided(*cell)
    lead = 0 if noise else comparison.lead(cell)
    ink = "a" if lead > 0 else "b" if lead < 0 else "muted"
    tip = partial(_describe_cell, comparison, cell)
    box = Box(*frame, ink, opacity=0.16 + 0.4 * abs(lead), radius=3, tip=tip, cell=cell)
    if rate.value is None or box.width < _ROOM_FOR_FIGURES:
        return [box]
    x, y = box.x + box.width / 2, box.y + box.height / 2
    mark = "~" if noise else ""
    if box.width < _ROOM_FOR_DECIMALS:
        return [box, Text(x, y, mark + _whole_percent(rate.value), anchor="middle", size=SMALL)]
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
        Text(x, y + 8, interval, anchor="middle", size=SMALL),
    ]


def _describe_cell(comparison: Comparison, cell: Pair) -> list[str]:
    names = [comparison.names[each] for each in cell]
    contest = comparison.contest
    said = [contest.title(cell) if contest.has_fields else " against ".join(names)]
    if (result := comparison.result(*names)) is None:
        return [*said, "Not played yet."]
    wins = f"{player_of(contest)} wins".strip().capitalize()
    said.append(f"{wins} {share_text(comparison.shown_rate(cell))} of {matches_text(result.matches)}.")
    if result.timeouts:
        said.append(f"{result.timeouts:,} of them ran out of time.")
    if result.failures:
        said.append(f"{failed_text(len(result.failures), result.played)}.")
    if standings := comparison.standings:
        real = standings.decided(*cell)
        edge = "The difference from the field" if contest.has_fields else "The winner's edge"
        said.append(f"{edge} is real." if real else "That could be an even match.")
    return said


def _whole_percent(share: float) -> str:
    """It gives 0 or 100 only for exactly that."""
    return "<1" if 0 < share < 0.01 else ">99" if 0.99 < share < 1 else f"{100 * share:.0f}"


def draw_ratings(comparison: Comparison, width: float, room: float = _USUAL_ROOM) -> Drawing:
    ratings = comparison.ratings or dict.fromkeys(comparison.names, Estimate())
    return _dot_plot(comparison, None, ratings, width, _row_height(room, len(ratings)))


def draw_ranking(comparison: Comparison, width: float, room: float = _USUAL_ROOM) -> Drawing:
    """It stands for the matrix and the ratings in a game with one seat, and each of its rows is a cell."""
    metric = comparison.declared_metrics[comparison.ranked_by]
    known = comparison.metrics
    rows = {name: known[name][metric.name] for name in comparison.ranking}
    rows = rows or dict.fromkeys(comparison.names, Estimate())
    return _dot_plot(comparison, metric, rows, width, _row_height(room, len(rows)), as_cells=True)


def _row_height(room: float, rows: int) -> float:
    return max(_LOWEST_ROW, min(_TALLEST_ROW, (room - _UNDER_DOTS) // rows))


def draw_metric(comparison: Comparison, metric: Metric, width: float) -> Drawing:
    contest = comparison.contest
    names = (contest.names[each] for each in contest.compared if metric.name in contest.metrics_of(each))
    known = comparison.metrics
    estimates = {name: known[name][metric.name] if known else Estimate() for name in names}
    return _dot_plot(comparison, metric, estimates, width, _LOWEST_ROW)


def draw_distribution(
    comparison: Comparison, histogram: Bars, width: float, room: float = _USUAL_ROOM
) -> Drawing:
    values = histogram.values.tolist()
    step = values[1] - values[0] if len(values) > 1 else 2 * values[0]
    names = comparison.names[: len(histogram.shares)]
    legend_height = _add_legend(Drawing(width, 0), names, 15)
    axes = Axes.filling(
        Scale.within(values[0] - step / 2, values[-1] + step / 2, histogram.axis, most=8, whole=step == 1),
        Scale.around(0, histogram.shares.max(), f"{histogram.counted}, %", factor=100),
        width,
        max(_LOWEST_CURVES, room - legend_height),
    )
    drawing = Drawing(width, 0, [*axes.marks()])
    for entrant, shares in enumerate(histogram.shares):
        drawing.add(_curve(entrant, axes.points(histogram.values, shares)))
    drawing.height = _add_legend(drawing, names, axes.bottom + AXIS_DEPTH + 15)
    return _with_failures(drawing, comparison)


def _dot_plot(
    comparison: Comparison,
    metric: Metric | None,
    rows: dict[str, Estimate],
    width: float,
    row_height: float,
    as_cells: bool = False,
) -> Drawing:
    """Without a `metric` the rows are ratings."""
    texts = [
        (value_text(metric, each), interval_text(metric, each)) if metric else rating_texts(each)
        for each in rows.values()
    ]
    left = min(_LONGEST_NAME, 0.28 * width, max(map(text_width, rows))) + 14
    values_end = width - max(text_width(interval, SMALL) for _, interval in texts) - 8
    right = values_end - max(text_width(value) for value, _ in texts) - 14
    scale = _dot_scale(list(rows.values()), metric, most=3 if right - left < 170 else 5)
    axes = Axes.of_rows(scale, len(rows), row_height, left, 0, right)
    drawing = Drawing(width, axes.bottom + _UNDER_DOTS, [*axes.marks()])
    for row, (name, estimate) in enumerate(rows.items()):
        entrant = comparison.names.index(name)
        value, interval = texts[row]
        y = axes.y(row)
        ink = SERIES[entrant % len(SERIES)]
        drawing.add(
            axes.name_beside(row, name),
            Text(values_end, y, value, anchor="end"),
            small_text(width, y, interval),
            *axes.error_bars(estimate, row, ink, width=2),
        )
        if estimate.value is not None:
            drawing.add(dot(axes.x(estimate.value), y, 4, ink))
        stripe = "muted" if len(rows) > _MOST_UNSTRIPED and row % 2 else ""  # It leads the eye along a row.
        tip = partial(_describe_row, comparison, entrant, metric)
        cell = (row, 0) if as_cells else None
        drawing.add(replace(axes.row(row, width), ink=stripe, opacity=0.07, tip=tip, cell=cell))
    return _with_failures(drawing, comparison)


def _dot_scale(estimates: list[Estimate], metric: Metric | None, most: int) -> Scale:
    """The last tick has the unit, since a title would take a line more."""
    if not (figures := extent(estimates)):
        return Scale(0, 1)
    factor, unit = shown_unit(metric) if metric else (1, "")
    low, high = min(figures), max(figures)
    if len({each.value for each in estimates}) == 1:  # The axis would magnify a difference of nothing.
        one = 1 / factor
        low, high = (low - one, high) if low > one else (low, high + one)
    scale = Scale.around(low, high, most=most, factor=factor)
    *others, (last, label) = scale.ticks
    return replace(scale, ticks=[*others, (last, f"{label}%" if unit == "%" else f"{label} {unit}".rstrip())])


def _describe_row(comparison: Comparison, entrant: int, metric: Metric | None) -> list[str]:
    standings = comparison.standings
    said = (
        entrant_verdict(standings, entrant, metric.name if metric else standings.ranked_by)
        if standings
        else []
    )
    return [comparison.names[entrant], *said]


def _add_legend(drawing: Drawing, names: Sequence[str], y: float) -> float:
    """Returns the legend's lower edge."""
    x = 0.0
    for entrant, name in enumerate(names):
        shown = fitted(name, 1.5 * _LONGEST_NAME)
        width = 26 + text_width(shown) + 10
        if x and x + width > drawing.width:
            x, y = 0, y + _LOWEST_ROW
        drawing.add(
            _curve(entrant, [(x + 1, y), (x + 21, y)]),
            Text(x + 26, y, shown),
            Box(x, y - _LOWEST_ROW / 2, width, _LOWEST_ROW, tip=name.splitlines, series=entrant),
        )
        x += width
    return y + _LOWEST_ROW / 2


def _curve(entrant: int, points: list[tuple[float, float]]) -> Polyline:
    turn, colour = divmod(entrant, len(SERIES))
    return Polyline(points, SERIES[colour], width=1.8, dashes=DASHES[turn % len(DASHES)], series=entrant)


def _with_failures(drawing: Drawing, comparison: Comparison) -> Drawing:
    """A plot may be saved and shown by itself, so each says how many matches it lacks."""
    if comparison.failed:
        drawing.add(Text(0, drawing.height + 8, failed_text(comparison.failed, comparison.played), "warning"))
        drawing.height += 16
    return drawing
