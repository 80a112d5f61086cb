"""One metric's Sobol indices as bars, and the effects on every metric as a table of shades."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

from workbench.features.explore.explanations import (
    effect_lines,
    index_interval_text,
    index_text,
    swing_text,
)
from workbench.features.explore.sensitivities import Effect, EffectRanking, Sensitivity
from workbench.features.explore.ui.frames import BELOW, SLANT, axis_below, is_crowded, slant_depth
from workbench.stats.marks import Box, Drawing, Mark, Polyline, Text, fitted, linear, text_width
from workbench.stats.wording import DASH

_TOP, _ROW = 20, 32
_FIGURES, _INTERVALS = 150, 96  # widths, from the right edge
_LONGEST_NAME, _TABLE_ROW = 190, 21
_NARROWEST_TITLED, _NARROWEST_FIGURE, _WIDEST_CELL = 14, 34, 150
_OVERHANG = 70  # for the last title, if it is set aslant
_KINDS = ("Total: with the others", 0.9), ("First order: by itself", 0.4)  # and the opacity of each


def effects_of(found: Sensitivity, ranking: EffectRanking) -> list[Effect]:
    """Blank ones, while there is no ranking."""
    return ranking.effects or [Effect(knob) for knob in found.study.knobs]


def draw_ranking(found: Sensitivity, ranking: EffectRanking, width: float) -> Drawing:
    effects = effects_of(found, ranking)
    bottom = _TOP + _ROW * len(effects)
    names = min(_LONGEST_NAME, max(text_width(effect.knob.title) for effect in effects))
    left, right = names + 14, width - _FIGURES - 8
    to_x, drawing = linear(0, 1, left, right), Drawing(width, bottom + BELOW)
    ticks = [(to_x(percent / 100), str(percent)) for percent in range(0, 101, 20)]
    drawing.add(
        *(Polyline([(x, _TOP), (x, bottom)], "border") for x, _ in ticks),
        *axis_below(ticks, "Share of the variance, %", (left + right) / 2, bottom),
    )
    for number, (name, opacity) in enumerate(_KINDS):
        x = left + 170 * number
        drawing.add(Box(x, 3, 14, 9, "a", opacity=opacity), Text(x + 19, 7, name, "muted"))
    for row, effect in enumerate(effects):
        top = _TOP + row * _ROW
        drawing.add(Text(left - 8, top + _ROW / 2, fitted(effect.knob.title, names), anchor="end"))
        for number, index in enumerate((effect.total, effect.first_order)):
            y, ink = top + 10 + 12 * number, "muted" if number else "text"
            if index.value is not None:
                drawing.add(
                    Box(left, y - 5, to_x(index.value) - left, 10, "a", opacity=_KINDS[number][1]),
                    Text(width - _INTERVALS - 4, y, index_text(index), ink, anchor="end"),
                    Text(width - 4, y, index_interval_text(index), "muted", anchor="end", size=10),
                )
            if index.low is not None and index.high is not None:
                drawing.add(Polyline([(to_x(index.low), y), (to_x(index.high), y)], "text", width=1.5))
        tip = partial(effect_lines, found, ranking, effect)
        drawing.add(Box(1, top, width - 2, _ROW, tip=tip, cell=(row, 0)))
    return drawing


def listed(found: Sensitivity, chosen: EffectRanking) -> list[EffectRanking]:
    """The rows of the table: the metrics of the player whose metric is chosen."""
    return [each for each in found.rankings.values() if each.gauge.of_opponent == chosen.gauge.of_opponent]


def draw_table(found: Sensitivity, chosen: EffectRanking, width: float) -> Drawing:
    rankings, knobs = listed(found, chosen), found.study.knobs
    names = min(_LONGEST_NAME, max(text_width(each.gauge.label) for each in rankings))
    left = names + 14
    across = min(_WIDEST_CELL, (width - left - _OVERHANG) / len(knobs))
    middles = [left + (column + 0.5) * across for column in range(len(knobs))]
    titles = [(x, fitted(knob.title, 2 * _OVERHANG, 10)) for x, knob in zip(middles, knobs, strict=True)]
    titles = titles if across >= _NARROWEST_TITLED else []
    top, slanted = 18 + slant_depth(titles), is_crowded(titles)
    drawing = Drawing(width, top + _TABLE_ROW * len(rankings))
    for x, title in titles:
        anchor: Literal["start", "middle"] = "start" if slanted else "middle"
        drawing.add(Text(x, top - 9, title, "muted", anchor=anchor, size=10, angle=SLANT * slanted))
    for row, ranking in enumerate(rankings):
        y, ink = top + (row + 0.5) * _TABLE_ROW, "text" if ranking is chosen else "muted"
        drawing.add(Text(left - 8, y, fitted(ranking.gauge.label, names), ink, anchor="end"))
        for effect in effects_of(found, ranking):
            column = knobs.index(effect.knob)
            box = Box(middles[column] - across / 2 + 1, y - _TABLE_ROW / 2 + 1, across - 2, _TABLE_ROW - 2)
            tip = partial(effect_lines, found, ranking, effect)
            drawing.add(*_shaded(replace(box, radius=3, tip=tip, cell=(row, column)), ranking, effect))
    return drawing


def _shaded(box: Box, ranking: EffectRanking, effect: Effect) -> Iterator[Mark]:
    share = effect.total.value
    if effect.lowest:
        text, clear = swing_text(ranking.gauge, effect.swing), bool(effect.swing.low)
        text = text if text_width(text) <= box.width else text.partition(" ")[0]
    else:
        text, clear = DASH if share is None else f"{share:.0%}", (share or 0) >= 0.05
    if share is None or (effect.lowest and not clear):
        yield replace(box, ink="muted", opacity=0.06)
    else:
        yield replace(box, ink="a", opacity=0.05 + 0.6 * share)
    if box.width >= max(_NARROWEST_FIGURE, text_width(text)):
        yield Text(
            box.x + box.width / 2, box.y + box.height / 2, text, "text" if clear else "muted", anchor="middle"
        )
