"""A sweep of a choice, an order or a whole mix, as ranked bars."""

from workbench.features.explore.ui.frames import (
    BELOW,
    TARGET_OPACITY,
    Ruler,
    Subject,
    SweepPicture,
    axis_below,
    failure_marks,
    point_marks,
)
from workbench.model.jobs import Matchup
from workbench.stats.marks import Box, Mark, Polyline, Text, fitted, text_width
from workbench.stats.wording import interval_text, value_text

_TOP = 18
_LOWEST_ROW, _TALLEST_ROW = 15, 56
_FIGURES, _INTERVALS = 184, 108  # widths, from the right edge


def draw_bars(subject: Subject, width: float, height: float) -> SweepPicture:
    sweep, gauge, band = subject
    knob, values = sweep.grid.axes[0]
    ranks = {point.place: rank for rank, point in enumerate(sweep.ranked)}
    places = sorted(sweep.grid.places, key=lambda place: ranks.get(place, len(ranks)))
    down = max(_LOWEST_ROW, min(_TALLEST_ROW, (height - _TOP - BELOW) // len(places)))
    bottom = _TOP + down * len(places)
    picture = SweepPicture(width, bottom + BELOW)
    title = sweep.grid.axes[0].label
    names = min(0.36 * width, max(text_width(text) for text in (title, *map(knob.show, values))))
    left, right = names + 44, width - _FIGURES - 12
    estimates = {point.place: point.estimate(gauge) for point in sweep.points}
    figures = [end for each in estimates.values() for end in vars(each).values()]
    ruler = Ruler(gauge, band, [0, *figures] if figures else [], left, right)
    picture.add(
        Text(left - 8, 7, fitted(title, left - 8), "muted", anchor="end"),
        *(Polyline([(x, _TOP), (x, bottom)], "border") for x, _ in ruler.ticks),
        *axis_below(ruler.ticks if figures else [], ruler.label, (left + right) / 2, bottom),
    )
    if ruler.target:
        start, end = ruler.target
        picture.add(
            Box(start, _TOP, max(1, end - start), bottom - _TOP, "good", opacity=TARGET_OPACITY),
            Text((start + end) / 2, 7, "Target", "good", anchor="middle"),
        )
    for row, place in enumerate(places):
        y, thickness = _TOP + (row + 0.5) * down, round(0.62 * down)
        picture.add(Text(left - 8, y, fitted(knob.show(values[place[0]]), names), anchor="end"))
        if point := sweep.reached.get(place):
            estimate = estimates[place]
            start, end = sorted((ruler.at(0), ruler.at(estimate.value or 0)))
            figure = "Not valid" if point.problem else value_text(gauge.metric, estimate)
            picture.add(
                Box(start, y - thickness / 2, end - start, thickness, "a", opacity=0.8),
                *point_marks(point, width - _FIGURES + 6, y, ""),
                *failure_marks(point, width - _FIGURES - 6, y),
                Text(width - _INTERVALS - 8, y, figure, anchor="end"),
                Text(width - 6, y, interval_text(gauge.metric, estimate), "muted", anchor="end", size=10),
            )
            if estimate.low is not None and estimate.high is not None:
                picture.add(
                    Polyline([(ruler.at(estimate.low), y), (ruler.at(estimate.high), y)], "text", width=1.5)
                )
        picture.add_place(subject, place, (row, 0), 1, y - down / 2, width - 2, down)

    def sliders(matchup: Matchup) -> list[Mark]:
        rows = (row for row, (at,) in enumerate(places) if values[at] == knob.value_in(matchup))
        if (row := next(rows, None)) is None:
            return []
        top = _TOP + row * down
        return [Box(0, top, width, down, "text", opacity=0.09), Text(4, top + down / 2, "Now", bold=True)]

    picture.sliders = sliders
    return picture
