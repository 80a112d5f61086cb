"""Sobol indices: one metric's as bars, and every metric's as a table of shades."""

from functools import partial

from workbench.analysis.exploring.conclusions import effect_lines, index_interval_text, index_text
from workbench.analysis.exploring.sensitivities import Effect, Ranking, Sensitivity
from workbench.analysis.intervals import Estimate
from workbench.analysis.wording import DASH
from workbench.files.comparisons.marks import Box, Drawing, Line, Text, fitted, linear, text_width
from workbench.ui.explore.frames import axis_below, depth_below

_TOP, _BELOW, _ROW = 20, 36, 32
_FIGURES, _INTERVALS = 150, 96  # widths, from the right edge
_LONGEST_NAME, _TABLE_ROW, _WIDEST_CELL = 190, 21, 150
_KINDS = ("Total: with the others", 0.9), ("First order: by itself", 0.4)  # and the opacity of each


def effects_of(found: Sensitivity, ranking: Ranking) -> list[Effect]:
    """Blank ones, while there is no ranking."""
    return ranking.effects or [Effect(knob, Estimate(), Estimate()) for knob in found.study.knobs]


def draw_ranking(found: Sensitivity, ranking: Ranking, width: float) -> Drawing:
    effects = effects_of(found, ranking)
    bottom = _TOP + _ROW * len(effects)
    names = min(_LONGEST_NAME, max(text_width(effect.knob.title) for effect in effects))
    left, right = names + 14, width - _FIGURES - 8
    to_x, drawing = linear(0, 1, left, right), Drawing(width, bottom + _BELOW)
    ticks = [(to_x(percent / 100), str(percent)) for percent in range(0, 101, 20)]
    drawing.add(
        *(Line([(x, _TOP), (x, bottom)], "border") for x, _ in ticks),
        *axis_below(ticks, "Share of the variance, %", (left + right) / 2, bottom),
    )
    for number, (name, opacity) in enumerate(_KINDS):
        x = left + 170 * number
        drawing.add(Box(x, 3, 14, 9, "a", opacity=opacity), Text(x + 19, 7, name, "muted"))
    for row, effect in enumerate(effects):
        top = _TOP + row * _ROW
        drawing.add(Text(left - 8, top + _ROW / 2, fitted(effect.knob.title, names), anchor="end"))
        for y, index, (_, opacity) in zip(
            (top + 10, top + 22), (effect.total, effect.first_order), _KINDS, strict=True
        ):
            if index.value is not None and index.low is not None and index.high is not None:
                drawing.add(
                    Box(left, y - 5, to_x(index.value) - left, 10, "a", opacity=opacity),
                    Line([(to_x(index.low), y), (to_x(index.high), y)], "text", width=1.5),
                    Text(
                        width - _INTERVALS - 4,
                        y,
                        index_text(index),
                        "text" if index is effect.total else "muted",
                        anchor="end",
                    ),
                    Text(width - 4, y, index_interval_text(index), "muted", anchor="end", size=10),
                )
        tip = partial(effect_lines, found, ranking, effect)
        drawing.add(Box(1, top, width - 2, _ROW, tip=tip, cell=(row, 0)))
    return drawing


def listed(found: Sensitivity, chosen: Ranking) -> list[Ranking]:
    """The rows of the table: the metrics of the player whose metric is chosen."""
    return [each for each in found.rankings.values() if each.gauge.of_opponent == chosen.gauge.of_opponent]


def draw_table(found: Sensitivity, chosen: Ranking, width: float) -> Drawing:
    rankings, knobs = listed(found, chosen), found.study.knobs
    names = min(_LONGEST_NAME, max(text_width(each.gauge.label) for each in rankings))
    across = min(_WIDEST_CELL, (width - (left := names + 14) - 2) / len(knobs))
    ticks = [
        (left + (column + 0.5) * across, fitted(knob.title, _LONGEST_NAME))
        for column, knob in enumerate(knobs)
    ]
    ticks = ticks if across >= 14 else []
    bottom = _TABLE_ROW * len(rankings)
    drawing = Drawing(width, bottom + depth_below(ticks) - 14)
    drawing.add(*axis_below(ticks, "", 0, bottom))
    for row, ranking in enumerate(rankings):
        top, picked = row * _TABLE_ROW, ranking is chosen
        label = fitted(ranking.gauge.label, names)
        drawing.add(Text(left - 8, top + _TABLE_ROW / 2, label, "text" if picked else "muted", anchor="end"))
        for effect in effects_of(found, ranking):
            column, total = knobs.index(effect.knob), effect.total.value
            area = left + column * across + 1, top + 1, across - 2, _TABLE_ROW - 2
            tip = partial(effect_lines, found, ranking, effect)
            ink, opacity = ("muted", 0.06) if total is None else ("a", 0.05 + 0.6 * total)
            drawing.add(Box(*area, ink, opacity=opacity, radius=3, tip=tip, cell=(row, column)))
            if across > 36:
                text, ink = (
                    DASH if total is None else f"{total:.0%}",
                    "text" if (total or 0) >= 0.05 else "muted",
                )
                drawing.add(
                    Text(left + (column + 0.5) * across, top + _TABLE_ROW / 2, text, ink, anchor="middle")
                )
    return drawing
