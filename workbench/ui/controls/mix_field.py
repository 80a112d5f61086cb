"""Linked sliders whose shares always total 100%."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from workbench.model.errors import InputError
from workbench.model.parameters import Mix, Whole
from workbench.ui.controls.curve_strip import CurveStrip, SliderUnderCurve
from workbench.ui.controls.fields import Field
from workbench.ui.controls.inputs import Slider, ValueBox
from workbench.ui.theme import TIGHT
from workbench.ui.widgets import column, label, row


class MixField(Field):
    def __init__(self, parameter: Mix, curves: Sequence[CurveStrip]) -> None:
        super().__init__(parameter)
        self._options = parameter.options
        self._shares = self._ratio = [0.0] * len(parameter.options)
        self._last_move = -1, self._shares
        self.sliders, self.boxes = [Slider(100) for _ in self._options], [ValueBox(42) for _ in self._options]
        self.curves, rows = curves, []
        for number, (option, slider, box) in enumerate(
            zip(self._options, self.sliders, self.boxes, strict=True)
        ):
            slider.setAccessibleName(f"{parameter.label}: {option}")
            box.setAccessibleName(f"{parameter.label}: {option} value")
            slider.moved.connect(partial(self._set, number))
            slider.held.connect(self.held)
            curves[number].picked.connect(partial(self._pick, number))
            box.typed.connect(partial(self._type, number))
            box.returnPressed.connect(slider.setFocus)
            name = label(option.capitalize(), "small")
            name.setFixedWidth(58)
            rows.append(
                row(name, SliderUnderCurve(slider, curves[number]), box, label("%", "small"), spacing=TIGHT)
            )
        self.setLayout(column(row(self.caption, self.reset_button), *rows, self.note, spacing=2))

    def show_value(self, value: Any, home: Any) -> None:
        super().show_value(value, home)
        self._shares = list(value)
        for slider, box, percent in zip(self.sliders, self.boxes, _apportion(value, 100), strict=True):
            slider.show_position(percent)
            box.show_text(str(percent))

    def _set(self, number: int, percent: int, continued: bool = False) -> None:
        """The others share the rest in the ratio they had when this slider was first moved."""
        if (number, self._shares) != self._last_move:
            self._ratio = [share for other, share in enumerate(self._shares) if other != number]
        percents = _apportion(self._ratio, 100 - percent)
        percents.insert(number, percent)
        self._give(percents, continued)
        self._last_move = number, self._shares

    def _pick(self, number: int, share: float) -> None:
        self._set(number, round(100 * share))

    def _type(self, number: int, text: str) -> None:
        percent = Whole(0, 0, 100, unit="%").named(f"The {self._options[number]} share")
        try:
            self._set(number, percent.read(text))
        except InputError as error:
            self.refused.emit(self.parameter.name, error)


def _apportion(weights: Sequence[float], total: int) -> list[int]:
    """Whole numbers that add up to `total`, as near to the ratio of `weights` as can be."""
    weights = weights if any(weights) else [1] * len(weights)
    exact = [total * weight / sum(weights) for weight in weights]
    parts = [int(part) for part in exact]
    for number in sorted(range(len(parts)), key=lambda n: parts[n] - exact[n])[: total - sum(parts)]:
        parts[number] += 1
    return parts
