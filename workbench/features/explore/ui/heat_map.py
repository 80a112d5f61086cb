"""Draws a sweep of two parameters as a heat map, with the region that meets the design outlined."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import cos, sin, tau

import numpy as np

from workbench.features.explore.grids import Place
from workbench.features.explore.sweeps import Point, Sweep
from workbench.features.explore.ui.sweep_plots import SweepDrawing, SweepSubject, SweptScale, failure_marks
from workbench.gui.theme import mixed
from workbench.model.designs import Band
from workbench.model.jobs import Matchup
from workbench.plotting.axes import Axes, Scale
from workbench.plotting.marks import SMALL, Box, Mark, Polyline, Text, dot

# One or the other of these shows on every colour of the map.
OUTLINE = "#ffffff"
_CASING = "#14171c"

_Line = list[tuple[float, float]]

_LEGEND_WIDTH = 76
_SIDES = (-1, 0), (1, 0), (0, -1), (0, 1)
# Viridis grows lighter all the way, so it can be read without telling colours apart.
_VIRIDIS = "#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725"
_SHADES = [mixed(start, end, step / 8).name() for start, end in pairwise(_VIRIDIS) for step in range(8)]


def draw_heat_map(subject: SweepSubject, width: float, height: float) -> SweepDrawing:
    sweep, gauge, band = subject
    across, up = map(SweptScale, sweep.grid.axes)
    axes = Axes.filling(across.scale, up.scale, width - _LEGEND_WIDTH, height, top=8)
    values = {point: point.value(gauge) for point in sweep.reached.values()}
    scale = Scale.of_gauge(gauge, values.values(), band)
    drawing = SweepDrawing(width, height, [*axes.marks()])
    if sweep.matches:
        measured = any(each is not None for each in values.values())
        drawing.add(*_legend(axes, scale, band if measured else None))
    else:
        drawing.add(Box(*axes.rect(), "field"))
    columns = [axes.rect(across=span)[::2] for span in pairwise(across.edges)]
    rows = [axes.rect(up=span)[1::2] for span in pairwise(up.edges)]
    symbols: list[Mark] = []
    for place, point in _nearest(sweep).items():
        column, row = place
        x, cell_width = columns[column]
        y, cell_height = rows[row]
        value = values[point]
        box = Box(x, y, cell_width, cell_height, "field" if value is None else _shade(scale, value))
        drawing.add_place(subject, place, (-row, column), box)
        if point.place == place:
            symbols += _symbols(point, value, box)
    drawing.add(*symbols, *_cased(list(_borders(sweep, across, up, axes))))

    def sliders(matchup: Matchup) -> list[Mark]:
        first, second = across.position_in(matchup), up.position_in(matchup)
        if first is None or second is None:
            return []
        x, y = axes.pixel(first, second)
        ring = [(x + 7 * cos(step * tau / 24), y + 7 * sin(step * tau / 24)) for step in range(26)]
        arms = [[(x + 7 * dx, y + 7 * dy), (x + 13 * dx, y + 13 * dy)] for dx, dy in _SIDES]
        return _cased([ring, *arms])

    drawing.sliders = sliders
    return drawing


def _nearest(sweep: Sweep) -> dict[Place, Point]:
    """Returns for each place its own point or, until that is reached, the nearest one that is."""
    found = dict(sweep.reached)
    reached = list(found.values())
    if reached and (missing := [place for place in sweep.grid.places if place not in found]):
        theirs, ours = np.array(list(found)) @ (1, 1j), np.array(missing) @ (1, 1j)
        nearest = np.abs(ours[:, None] - theirs).argmin(axis=1).tolist()
        found |= {place: reached[number] for place, number in zip(missing, nearest, strict=True)}
    return found


def _symbols(point: Point, value: float | None, box: Box) -> Iterator[Mark]:
    middle = box.x + box.width / 2, box.y + box.height / 2
    if value is None:
        yield Text(*middle, "×" if point.problem else "–", "muted", anchor="middle", size=SMALL)
    elif point.met:
        yield from (dot(*middle, 3.5, _CASING), dot(*middle, 2.3, OUTLINE))
    yield from failure_marks(point, box.x + box.width - 6, box.y + 6)


def _borders(sweep: Sweep, across: SweptScale, up: SweptScale, axes: Axes) -> Iterator[_Line]:
    """Yields the sides of cells that part those on target from the others."""
    xs = [round(axes.x(edge)) for edge in across.edges]
    ys = [round(axes.y(edge)) for edge in up.edges]
    inside = {place for place, point in sweep.reached.items() if point.on_target}
    for column, row in inside:
        for dx, dy in _SIDES:
            if (column + dx, row + dy) not in inside:
                yield [
                    (xs[column + (dx > 0)], ys[row + (dy > 0)]),
                    (xs[column + (dx >= 0)], ys[row + (dy >= 0)]),
                ]


def _cased(lines: list[_Line]) -> list[Mark]:
    return [Polyline(line, ink, width=width) for ink, width in ((_CASING, 4), (OUTLINE, 2)) for line in lines]


def _legend(beside: Axes, scale: Scale, band: Band | None) -> Iterator[Mark]:
    title = f"{scale.title} (the bracket is the target)" if band else scale.title
    x = beside.right + 16
    axes = replace(beside, up=replace(scale, title=title), left=x, right=x + 12)
    edges = np.linspace(scale.low, scale.high, len(_SHADES) + 1).tolist()
    for span, ink in zip(pairwise(edges), _SHADES, strict=True):
        yield Box(*axes.rect(up=span), ink)
    yield from axes.labels_beside(on_the_right=True)
    if band:
        _, top, _, height = axes.rect(up=(band.low, band.high))
        bracket = [(x - 2, top), (x - 7, top), (x - 7, top + height), (x - 2, top + height)]
        yield Polyline(bracket, "good", width=2)


def _shade(scale: Scale, value: float) -> str:
    share = (value - scale.low) / (scale.high - scale.low)
    return _SHADES[min(len(_SHADES) - 1, int(share * len(_SHADES)))]
