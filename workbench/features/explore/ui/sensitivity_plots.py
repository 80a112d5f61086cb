"""One metric's Sobol indices as bars, and the effects on every metric as a table of shades."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

from workbench.features.explore.explanations import (
    effect_lines,
    extreme_text,
    index_interval_text,
    index_text,
    swing_interval_text,
    swing_text,
)
from workbench.features.explore.sensitivities import Effect, EffectRanking, Sensitivity
from workbench.features.explore.ui.sweep_plots import BELOW, SLANT, Ruler, axis_below, is_crowded, slant_depth
from workbench.model.gauges import Gauge
from workbench.stats.marks import Box, Drawing, Mark, Polyline, Text, fitted, linear, text_width
from workbench.stats.wording import DASH, value_text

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


_SWING_ROW, _BAR = 34, 11
_SWINGS = 108


def draw_tornado(found: Sensitivity, ranking: EffectRanking, width: float) -> Drawing:
    gauge, effects = ranking.gauge, effects_of(found, ranking)
    bottom = _TOP + _SWING_ROW * len(effects)
    names = min(_LONGEST_NAME, max(text_width(effect.knob.title) for effect in effects))
    left, right = names + 14, width - _SWINGS - 8
    ends = [each.estimate.value for effect in effects for each in (effect.lowest, effect.highest) if each]
    ruler = Ruler(gauge, None, [*ends, ranking.now.value], left, right)
    drawing = Drawing(width, bottom + BELOW)
    drawing.add(
        *(Polyline([(x, _TOP), (x, bottom)], "border") for x, _ in ruler.ticks),
        *axis_below(ruler.ticks if ends else [], ruler.label, (left + right) / 2, bottom),
        Text(width - 4, 7, "Swing", "muted", anchor="end"),
    )
    if ends and ranking.now.value is not None:
        x = ruler.at(ranking.now.value)
        # The line breaks off under each bar, where the bar's figures are written.
        strokes = (
            [(x, top), (x, top + _SWING_ROW // 2 + 2)] for top in map(float, range(_TOP, bottom, _SWING_ROW))
        )
        drawing.add(
            *(Polyline(stroke, "text") for stroke in strokes),
            Text(x, 7, f"Now {value_text(gauge.metric, ranking.now)}", anchor="middle"),
        )
    for row, effect in enumerate(effects):
        top = _TOP + row * _SWING_ROW
        drawing.add(
            Text(left - 8, top + 10, fitted(effect.knob.title, names), anchor="end"),
            *_bar(gauge, effect, ruler, top + 10),
            Text(width - 4, top + 10, swing_text(gauge, effect.swing), anchor="end"),
            Text(
                width - 4, top + 24, swing_interval_text(gauge, effect.swing), "muted", anchor="end", size=10
            ),
        )
        if effect.failed:
            drawing.add(
                Text(left - 8, top + 24, f"{effect.failed:,} failed", "warning", anchor="end", size=10)
            )
        drawing.add(
            Box(
                1,
                top,
                width - 2,
                _SWING_ROW,
                tip=partial(effect_lines, found, ranking, effect),
                cell=(row, 0),
            )
        )
    return drawing


def _bar(gauge: Gauge, effect: Effect, ruler: Ruler, y: float) -> Iterator[Mark]:
    """It is pale unless the swing is surely more than chance."""
    if not (effect.lowest and effect.highest):
        return
    start, end = (ruler.at(each.estimate.value or 0) for each in (effect.lowest, effect.highest))
    yield Box(start, y - _BAR / 2, max(1, end - start), _BAR, "a", opacity=0.9 if effect.swing.low else 0.35)
    if effect.swing.value:
        left, right = ruler.at(ruler.low), ruler.at(ruler.high)
        ends = (extreme_text(gauge, effect, each) for each in (effect.lowest, effect.highest))
        text = fitted("From {} to {}".format(*ends), right - left, 10)
        yield Text(min(start, right - text_width(text, 10)), y + 14, text, "muted", size=10)
