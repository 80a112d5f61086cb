"""A sweep of two parameters, as a heat map with the design's region outlined."""

from collections.abc import Iterator
from functools import cache
from math import cos, sin, tau

import numpy as np
import pyqtgraph as pg

from workbench.features.explore.grids import Place
from workbench.features.explore.points import Point
from workbench.features.explore.sweeps import Sweep
from workbench.features.explore.ui.sweep_plots import (
    BELOW,
    Ruler,
    Subject,
    SweepPicture,
    Track,
    axis_below,
    axis_beside,
    dot,
    failure_marks,
    slant_depth,
    widest,
)
from workbench.model.jobs import Matchup
from workbench.stats.marks import Box, Mark, Polyline, Text

OUTLINE, _CASING = "#ffffff", "#14171c"  # one or the other shows on every colour of the map

_TOP, _SCALE = 8, 96  # the scale is on the right
_SHADES = 64
_SIDES = (-1, 0), (1, 0), (0, -1), (0, 1)


def draw_heat_map(subject: Subject, width: float, height: float) -> SweepPicture:
    sweep, gauge, band = subject
    picture, right = SweepPicture(width, height), width - _SCALE
    left = 28 + widest(Track(sweep.grid.axes[1], 0, 1).ticks)
    across = Track(sweep.grid.axes[0], left, right)
    bottom = round(height - BELOW - slant_depth(across.ticks))
    up = Track(sweep.grid.axes[1], bottom, _TOP)
    values = {point: point.value(gauge) for point in sweep.reached.values()}
    ruler = Ruler(gauge, band, values.values(), bottom, _TOP)
    picture.add(
        *axis_below(across.ticks, across.axis.label, (left + right) / 2, bottom),
        *axis_beside(up.ticks, up.axis.label, left, (_TOP + bottom) / 2),
        *(
            _scale(ruler, right + 16, bottom)
            if sweep.matches
            else [Box(left, _TOP, right - left, bottom - _TOP, "field")]
        ),
    )
    over: list[Mark] = []
    for place, point in _nearest(sweep).items():
        column, row = place
        x, y = across.edges[column], up.edges[row + 1]
        size, value = (across.edges[column + 1] - x, up.edges[row] - y), values[point]
        ink = "field" if value is None else _shade((value - ruler.low) / (ruler.high - ruler.low))
        picture.add_place(subject, place, (-row, column), x, y, *size, ink=ink)
        middle = x + size[0] / 2, y + size[1] / 2
        if point.place == place and value is None:
            over.append(Text(*middle, "×" if point.problem else "–", "muted", anchor="middle", size=10))
        elif point.place == place and point.met:
            over += dot(*middle, 3.5, _CASING), dot(*middle, 2.3, OUTLINE)
        if point.place == place:
            over += failure_marks(point, x + size[0] - 6, y + 6)
    picture.add(*over, *_cased(list(_borders(sweep, across, up))))

    def sliders(matchup: Matchup) -> list[Mark]:
        x, y = (track.of(track.axis.knob.value_in(matchup)) for track in (across, up))
        if x is None or y is None:
            return []
        ring = [(x + 7 * cos(step * tau / 24), y + 7 * sin(step * tau / 24)) for step in range(26)]
        arms = [[(x + 7 * dx, y + 7 * dy), (x + 13 * dx, y + 13 * dy)] for dx, dy in _SIDES]
        return _cased([ring, *arms])

    picture.sliders = sliders
    return picture


def _nearest(sweep: Sweep) -> dict[Place, Point]:
    """For each place its own point or, until that is reached, the nearest one that is."""
    found, reached = dict(sweep.reached), list(sweep.reached.values())
    if reached and (missing := [place for place in sweep.grid.places if place not in found]):
        theirs, ours = np.array(list(found)) @ (1, 1j), np.array(missing) @ (1, 1j)
        nearest = np.abs(ours[:, None] - theirs).argmin(axis=1).tolist()
        found |= {place: reached[number] for place, number in zip(missing, nearest, strict=True)}
    return found


def _borders(sweep: Sweep, across: Track, up: Track) -> Iterator[list[tuple[float, float]]]:
    """The sides of cells that part those on target from the others."""
    inside = {place for place, point in sweep.reached.items() if point.on_target}
    for column, row in inside:
        for dx, dy in _SIDES:
            if (column + dx, row + dy) not in inside:
                yield [
                    (across.edges[column + (dx > 0)], up.edges[row + (dy > 0)]),
                    (across.edges[column + (dx >= 0)], up.edges[row + (dy >= 0)]),
                ]


def _cased(lines: list[list[tuple[float, float]]]) -> list[Mark]:
    return [Polyline(line, ink, width=width) for ink, width in ((_CASING, 4), (OUTLINE, 2)) for line in lines]


def _scale(ruler: Ruler, x: float, bottom: float) -> Iterator[Mark]:
    edges = np.linspace(bottom, _TOP, _SHADES + 1).round().tolist()
    for number, ink in enumerate(_shades()):
        yield Box(x, edges[number + 1], 12, edges[number] - edges[number + 1], ink)
    for y, text in ruler.ticks:
        yield Text(x + 17, y, text, "muted", size=10)
    label = f"{ruler.label} (the bracket is the target)" if ruler.target else ruler.label
    yield Text(x + 70, (_TOP + bottom) / 2, label, "muted", anchor="middle", angle=-90)
    if ruler.target:
        upper, lower = ruler.target
        yield Polyline([(x - 2, upper), (x - 7, upper), (x - 7, lower), (x - 2, lower)], "good", width=2)


def _shade(share: float) -> str:
    return _shades()[min(_SHADES - 1, int(share * _SHADES))]


@cache
def _shades() -> list[str]:
    """Viridis grows lighter all the way, so it can be read without telling colours apart."""
    table = pg.colormap.get("viridis").getLookupTable(nPts=_SHADES, mode="qcolor")
    return [colour.name() for colour in table]
