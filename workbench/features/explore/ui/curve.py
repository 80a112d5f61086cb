"""A sweep of one number, as a curve in its 95% band."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from workbench.features.explore.ui.frames import (
    BELOW,
    TARGET_OPACITY,
    Ruler,
    Subject,
    SweepPicture,
    Track,
    axis_below,
    axis_beside,
    failure_marks,
    point_marks,
    widest,
)
from workbench.model.jobs import Matchup
from workbench.stats.intervals import Estimate
from workbench.stats.marks import Box, Mark, Polyline, Text

_TOP = 18


def draw_curve(subject: Subject, width: float, height: float) -> SweepPicture:
    sweep, gauge, band = subject
    (axis,), picture = sweep.grid.axes, SweepPicture(width, height)
    estimates = {point: point.estimate(gauge) for point in sweep.points}
    right, bottom = width - 8, height - BELOW
    ruler = Ruler(
        gauge, band, (end for each in estimates.values() for end in vars(each).values()), bottom, _TOP
    )
    track = Track(axis, left := 28 + widest(ruler.ticks), right)
    picture.add(
        *(Polyline([(left, y), (right, y)], "border") for y, _ in ruler.ticks),
        *axis_beside(ruler.ticks if sweep.matches else [], ruler.label, left, (_TOP + bottom) / 2),
        *axis_below(track.ticks, axis.label, (left + right) / 2, bottom),
        *_refusals(subject, track, bottom),
    )
    if ruler.target:
        upper, lower = ruler.target
        picture.add(
            Box(left, upper, right - left, max(1, lower - upper), "good", opacity=TARGET_OPACITY),
            Text(right - 4, upper + 9 if lower - upper > 18 else upper - 8, "Target", "good", anchor="end"),
        )
    for points in sweep.stretches(gauge):
        spots = [(track.middles[point.place[0]], estimates[point]) for point in points]
        line = [(x, ruler.at(each.value or 0)) for x, each in spots]
        picture.add(*_band(spots, ruler), Polyline(line, "a", width=2))
        for point, (x, y) in zip(points, line, strict=True):
            picture.add(*point_marks(point, x, y, "a"))
    for point in sweep.points:
        picture.add(*failure_marks(point, track.middles[point.place[0]], bottom - 8))
    for at, (start, end) in enumerate(pairwise(track.edges)):
        picture.add_place(subject, (at,), (0, at), start, _TOP, end - start, bottom - _TOP)

    def sliders(matchup: Matchup) -> list[Mark]:
        if (x := track.of(value := axis.knob.value_in(matchup))) is None:
            return []
        name = Text(min(x, right - 30), 7, f"Now {axis.knob.show(value)}", anchor="middle")
        return [Polyline([(x, _TOP - 3), (x, bottom)], "text", dashes=(4, 3)), name]

    picture.sliders = sliders
    return picture


def _band(spots: list[tuple[float, Estimate]], ruler: Ruler) -> Iterator[Mark]:
    """It breaks off at a point without an interval. A point whose neighbours have none gets a line."""
    for bounded, run in groupby(spots, lambda spot: spot[1].low is not None):
        if bounded:
            ends = [((x, ruler.at(each.low or 0)), (x, ruler.at(each.high or 0))) for x, each in run]
            lows, highs = zip(*ends, strict=True)
            yield Polyline([*lows, *highs[::-1]], "a", fill=0.25 if len(ends) > 1 else 0)


def _refusals(subject: Subject, track: Track, bottom: float) -> Iterator[Mark]:
    for refused, run in groupby(subject.sweep.points, lambda point: bool(point.problem)):
        if refused:
            places = [point.place[0] for point in run]
            start, end = track.edges[places[0]], track.edges[places[-1] + 1]
            yield Box(start, _TOP, end - start, bottom - _TOP, "muted", opacity=0.14)
            middle = (start + end) / 2, (_TOP + bottom) / 2
            yield Text(*middle, "Not valid", "muted", anchor="middle", angle=-90 * (end - start < 64))
