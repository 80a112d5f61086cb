"""Draws a sensitivity: one metric's swings or Sobol indices as bars, and every metric as a shaded table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from workbench.features.explore.sensitivities import Effect, EffectRanking, Sensitivity
from workbench.features.explore.wording import (
    effect_lines,
    extreme_texts,
    index_texts,
    size_text,
    swing_texts,
)
from workbench.model.gauges import Gauge
from workbench.plotting.axes import AXIS_DEPTH, SLANT, Axes, Scale, slant_depth
from workbench.plotting.marks import SMALL, Box, Drawing, Mark, Polyline, Text, fitted, small_text, text_width
from workbench.stats.intervals import Estimate
from workbench.stats.wording import DASH, value_text

_TOP = 20
_LONGEST_NAME = 190
_TABLE_ROW = 21
_NARROWEST_TITLED = 14  # Narrower columns of the table have no titles.
_NARROWEST_FIGURE = 34
_WIDEST_CELL = 150
_OVERHANG = 70  # This is left free for the last title, in case it is set aslant.
_INDEX_FIGURES = 158  # the width beside the bars of indices
_TOTAL_OPACITY = 0.9
_FIRST_ORDER_OPACITY = 0.4


def effects_of(found: Sensitivity, ranking: EffectRanking) -> list[Effect]:
    """Returns blank effects while there is no ranking."""
    return ranking.effects or [Effect(knob) for knob in found.study.knobs]


def draw_tornado(found: Sensitivity, ranking: EffectRanking, width: float) -> Drawing:
    """Each parameter has a bar from the metric's lowest to its highest, and the longest comes first."""
    gauge = ranking.gauge
    effects = effects_of(found, ranking)
    ends = [each.estimate.value for effect in effects for each in (effect.lowest, effect.highest) if each]
    scale = Scale.of_gauge(gauge, [*ends, ranking.now.value] if ends else [])
    axes, drawing = _effect_rows(found, ranking, scale, width, figures_width=116)
    drawing.add(Text(width - 4, 7, "Swing", "muted", anchor="end"))
    if ends and ranking.now.value is not None:
        x = axes.x(ranking.now.value)
        drawing.add(Text(x, 7, f"Now {value_text(gauge.metric, ranking.now)}", anchor="middle"))
        for row in range(len(effects)):  # The line breaks off under each bar, where its figures are written.
            drawing.add(Polyline([(x, axes.y(row - 0.5)), (x, axes.y(row + 0.05))], "text"))
    for row, effect in enumerate(effects):
        upper, lower = axes.y(row - 0.2), axes.y(row + 0.2)
        swing, interval = swing_texts(gauge, effect.swing)
        drawing.add(
            axes.name_beside(row - 0.2, effect.knob.title),
            *_swing_bar(gauge, effect, axes, row),
            Text(width - 4, upper, swing, anchor="end"),
            small_text(width - 4, lower, interval),
        )
        if effect.failed:
            drawing.add(small_text(axes.left - 8, lower, f"{effect.failed:,} failed", "warning"))
    return drawing


def draw_indices(found: Sensitivity, ranking: EffectRanking, width: float) -> Drawing:
    scale = Scale.around(0, 1, "Share of the variance, %", most=5, factor=100)
    axes, drawing = _effect_rows(found, ranking, scale, width, figures_width=_INDEX_FIGURES)
    legend = ("Total: with the others", _TOTAL_OPACITY), ("First order: by itself", _FIRST_ORDER_OPACITY)
    for number, (name, opacity) in enumerate(legend):
        x = axes.left + 170 * number
        drawing.add(Box(x, 3, 14, 9, "a", opacity=opacity), Text(x + 19, 7, name, "muted"))
    for row, effect in enumerate(effects_of(found, ranking)):
        drawing.add(axes.name_beside(row, effect.knob.title))
        drawing.add(*_index_bar(effect.total, axes, row - 0.18, _TOTAL_OPACITY, "text"))
        drawing.add(*_index_bar(effect.first_order, axes, row + 0.18, _FIRST_ORDER_OPACITY, "muted"))
    return drawing


def draw_table(found: Sensitivity, chosen: EffectRanking, width: float) -> Drawing:
    rankings = found.beside(chosen)
    knobs = found.study.knobs
    left = _after_names(each.gauge.label for each in rankings)
    across = min(_WIDEST_CELL, (width - left - _OVERHANG) / len(knobs))
    titles = [
        (left + (column + 0.5) * across, fitted(knob.title, 2 * _OVERHANG, SMALL))
        for column, knob in enumerate(knobs)
        if across >= _NARROWEST_TITLED
    ]
    slant = slant_depth(titles)
    right = left + across * len(knobs)
    axes = Axes.of_rows(Scale(0, len(knobs)), len(rankings), _TABLE_ROW, left, 18 + slant, right)
    drawing = Drawing(width, axes.bottom)
    for x, title in titles:
        text = Text(x, axes.top - 9, title, "muted", anchor="middle", size=SMALL)
        drawing.add(replace(text, anchor="start", angle=SLANT) if slant else text)
    for row, ranking in enumerate(rankings):
        drawing.add(axes.name_beside(row, ranking.gauge.label, "text" if ranking is chosen else "muted"))
        for effect in effects_of(found, ranking):
            column = knobs.index(effect.knob)
            x, y = axes.pixel(column, row - 0.5)
            tip = partial(effect_lines, found, ranking, effect)
            box = Box(x + 1, y + 1, across - 2, _TABLE_ROW - 2, radius=3, tip=tip, cell=(row, column))
            drawing.add(*_shaded(box, ranking, effect))
    return drawing


def _after_names(names: Iterable[str]) -> float:
    return min(_LONGEST_NAME, max(map(text_width, names))) + 14


def _effect_rows(
    found: Sensitivity, ranking: EffectRanking, scale: Scale, width: float, figures_width: float
) -> tuple[Axes, Drawing]:
    """Begins a plot with a row for each parameter, which can be pointed at and clicked."""
    effects = effects_of(found, ranking)
    left = _after_names(effect.knob.title for effect in effects)
    axes = Axes.of_rows(scale, len(effects), 34, left, _TOP, width - figures_width)
    drawing = Drawing(width, axes.bottom + AXIS_DEPTH, [*axes.marks()])
    for row, effect in enumerate(effects):
        tip = partial(effect_lines, found, ranking, effect)
        drawing.add(replace(axes.row(row, width), tip=tip, cell=(row, 0)))
    return axes, drawing


def _index_bar(index: Estimate, axes: Axes, up: float, opacity: float, ink: str) -> Iterator[Mark]:
    if index.value is not None:
        yield Box(*axes.rect((0, index.value), (up - 0.15, up + 0.15)), "a", opacity=opacity)
        yield from axes.error_bars(index, up)
        value, interval = index_texts(index)
        yield Text(axes.right + 58, axes.y(up), value, ink, anchor="end")
        yield small_text(axes.right + _INDEX_FIGURES - 4, axes.y(up), interval)


def _swing_bar(gauge: Gauge, effect: Effect, axes: Axes, row: int) -> Iterator[Mark]:
    """The bar is pale unless the swing is surely more than chance."""
    if not (effect.lowest and effect.highest):
        return
    low, high = (each.estimate.value or 0 for each in (effect.lowest, effect.highest))
    x, y, width, height = axes.rect((low, high), (row - 0.36, row - 0.04))
    yield Box(x, y, max(1, width), height, "a", opacity=0.9 if effect.swing.low else 0.35)
    if effect.swing.value:
        text = fitted("From {} to {}".format(*extreme_texts(gauge, effect)), axes.right - axes.left, SMALL)
        yield Text(min(x, axes.right - text_width(text, SMALL)), axes.y(row + 0.2), text, "muted", size=SMALL)


def _shaded(box: Box, ranking: EffectRanking, effect: Effect) -> Iterator[Mark]:
    share = effect.total.value
    if effect.lowest:
        clear = bool(effect.swing.low)
        text = size_text(ranking.gauge, effect)
        text = text if text_width(text) <= box.width else text.partition(" ")[0]
    else:
        clear = (share or 0) >= 0.05
        text = DASH if share is None else f"{share:.0%}"
    if share is None or (effect.lowest and not clear):
        yield replace(box, ink="muted", opacity=0.06)
    else:
        yield replace(box, ink="a", opacity=0.05 + 0.6 * share)
    if box.width >= max(_NARROWEST_FIGURE, text_width(text)):
        middle = box.x + box.width / 2, box.y + box.height / 2
        yield Text(*middle, text, "text" if clear else "muted", anchor="middle")
