"""How far each parameter moves one metric: a bar from its lowest to its highest, the longest first."""

from collections.abc import Iterator
from functools import partial

from workbench.features.explore.explanations import (
    effect_lines,
    extreme_text,
    swing_interval_text,
    swing_text,
)
from workbench.features.explore.sensitivities import Effect, EffectRanking, Sensitivity
from workbench.features.explore.ui.frames import BELOW, Ruler, axis_below
from workbench.features.explore.ui.indices import effects_of
from workbench.model.gauges import Gauge
from workbench.stats.marks import Box, Drawing, Mark, Polyline, Text, fitted, text_width
from workbench.stats.wording import value_text

_TOP, _ROW, _BAR = 20, 34, 11
_LONGEST_NAME, _FIGURES = 190, 108  # widths


def draw_tornado(found: Sensitivity, ranking: EffectRanking, width: float) -> Drawing:
    gauge, effects = ranking.gauge, effects_of(found, ranking)
    bottom = _TOP + _ROW * len(effects)
    names = min(_LONGEST_NAME, max(text_width(effect.knob.title) for effect in effects))
    left, right = names + 14, width - _FIGURES - 8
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
        strokes = ([(x, top), (x, top + _ROW // 2 + 2)] for top in map(float, range(_TOP, bottom, _ROW)))
        drawing.add(
            *(Polyline(stroke, "text") for stroke in strokes),
            Text(x, 7, f"Now {value_text(gauge.metric, ranking.now)}", anchor="middle"),
        )
    for row, effect in enumerate(effects):
        top = _TOP + row * _ROW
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
            Box(1, top, width - 2, _ROW, tip=partial(effect_lines, found, ranking, effect), cell=(row, 0))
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
