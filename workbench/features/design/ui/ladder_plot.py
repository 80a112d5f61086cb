"""Draws how each parameter moves from rung to rung."""

from collections.abc import Iterator
from itertools import accumulate, cycle
from typing import Any

from workbench.features.design.outcomes import Ladder
from workbench.features.design.ui.tables import parameter_text
from workbench.model.game import SIDES
from workbench.model.parameters import Mix, Parameter, Ranged, Value
from workbench.plotting.marks import SERIES, SMALL, Box, Drawing, Mark, Polyline, Text, dot, fitted

_TITLES = 124  # the width of the first column
_PICTURE_ROW = 44
_TEXT_ROW = 24

Column = tuple[float, Value]  # the middle of a rung's column, and the rung's value


def draw_ladder(ladder: Ladder, width: float) -> Drawing:
    """It has a row for each parameter that may vary, and a column for each rung."""
    design = ladder.design
    step = (width - _TITLES) / len(ladder.rungs)
    rungs = {_TITLES + step * (number + 0.5): rung for number, rung in enumerate(ladder.rungs)}
    drawing = Drawing(width, _TEXT_ROW, [Text(5, 12, "Parameter", "muted")])
    drawing.add(
        *(Text(x, 12, fitted(rung.name, step), "muted", anchor="middle") for x, rung in rungs.items())
    )
    for name in design.varied:
        parameter = design.player.brain.params.parameters()[name]
        top = drawing.height
        columns = [(x, rung.tuned.params[name]) for x, rung in rungs.items() if rung.tuned]
        moves = len({value for _, value in columns}) > 1
        height = _PICTURE_ROW if moves and isinstance(parameter, Ranged | Mix) else _TEXT_ROW
        middle = top + height / 2
        drawing.add(
            Polyline([(0, top), (width, top)], "border"),
            Text(5, middle, fitted(parameter.title, _TITLES), size=12),
        )
        if moves:
            drawing.add(*_moves(parameter, columns, middle, step, SIDES[design.side]))
        elif columns:
            text = f"{parameter_text(parameter, columns[0][1])} throughout"
            drawing.add(Text((_TITLES + width) / 2, middle, text, "muted", anchor="middle"))
        for x, value in columns:
            about = [rungs[x].name, f"{parameter.title}: {parameter_text(parameter, value)}", parameter.help]
            drawing.add(Box(x - step / 2, top, step, height, tip=about.copy))
        drawing.height += height
    return drawing


def _moves(
    parameter: Parameter[Any], columns: list[Column], middle: float, step: float, ink: str
) -> Iterator[Mark]:
    """Yields a curve for a number, bars for a mix, and the values in words."""
    heights = [middle] * len(columns)
    if isinstance(parameter, Ranged):
        low, high = (end(value for _, value in columns) for end in (min, max))
        # A slight move must look slight.
        span = max(high - low, (parameter.track[1] - parameter.track[0]) / 5)
        dots = [(x, middle + 6 - 18 * (value - (low + high) / 2) / span) for x, value in columns]
        yield Polyline(dots, ink, width=1.5)
        yield from (dot(x, y, 3, ink) for x, y in dots)
        heights = [y - 10 for _, y in dots]
    elif isinstance(parameter, Mix):
        heights = [middle - 8] * len(columns)
        length = 0.85 * step
        for x, shares in columns:
            for share, reached, colour in zip(shares, accumulate(shares), cycle(SERIES), strict=False):
                yield Box(x + length * (reached - share - 0.5), middle + 2, length * share, 9, colour)
    for (x, value), y in zip(columns, heights, strict=True):
        yield Text(x, y, fitted(parameter_text(parameter, value), step, SMALL), anchor="middle", size=SMALL)
