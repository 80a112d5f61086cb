"""Linked sliders whose shares always total 100%."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from workbench.gui.controls.fields import Field, SliderUnderStrip, Strip
from workbench.gui.controls.inputs import Slider, ValueBox
from workbench.gui.theme import TIGHT
from workbench.gui.widgets import column, label, row
from workbench.model.errors import InputError, quoted
from workbench.model.parameters import Mix, Number

_PERCENT = 100  # Shares are counted in whole parts, so that they add up exactly.
_WHOLE = 10_000


class MixField(Field):
    def __init__(self, parameter: Mix, strips: Sequence[Strip]) -> None:
        super().__init__(parameter)
        self._options = parameter.options
        self._shares = self._ratio = [0.0] * len(parameter.options)
        self._last_move = -1, self._shares
        self._typed: dict[int, int] = {}  # These are the parts of each typed share, the latest first.
        self.sliders = [Slider(100) for _ in self._options]
        self.boxes = [ValueBox(56) for _ in self._options]
        self.strips = strips
        rows = []
        for number, option in enumerate(self._options):
            slider = self.sliders[number]
            box = self.boxes[number]
            slider.setAccessibleName(f"{parameter.label}: {option}")
            box.setAccessibleName(f"{parameter.label}: {option} value")
            slider.moved.connect(partial(self._slide, number))
            slider.held.connect(self.held)
            strips[number].picked.connect(partial(self._pick, number))
            box.typed.connect(partial(self._type, number))
            box.returnPressed.connect(slider.setFocus)
            name = label(option.capitalize(), "small")
            name.setFixedWidth(58)
            rows.append(
                row(name, SliderUnderStrip(slider, strips[number]), box, label("%", "small"), spacing=TIGHT)
            )
        self.setLayout(column(row(self.caption, self.reset_button), *rows, self.note, spacing=2))

    def show_value(self, value: Any, reset_value: Any) -> None:
        super().show_value(value, reset_value)
        self._shares = list(value)
        is_exact = all(abs(share * _WHOLE - round(share * _WHOLE)) < 1e-6 for share in value)
        percents = [round(100 * share, 2) for share in value] if is_exact else _apportion(value, 100)
        for slider, box, percent in zip(self.sliders, self.boxes, percents, strict=True):
            slider.show_position(round(percent))
            box.show_text(f"{percent:g}")

    def _slide(self, number: int, percent: int, continued: bool = False) -> None:
        self._typed = {}
        self._set(number, {number: percent * _PERCENT}, continued)

    def _pick(self, number: int, share: float) -> None:
        self._slide(number, round(100 * share))

    def _type(self, number: int, text: str) -> None:
        """Shares that were typed just before stay, so that a whole mix can be typed in any order."""
        parameter = Number(0, 0, 100, unit="%").named(f"The {self._options[number]} share")
        try:
            if (percent := parameter.read(text)) != round(percent, 2):
                raise InputError(f"{parameter.name} can have two decimals at most, unlike {quoted(text)}")
        except InputError as error:
            self.refused.emit(self.parameter.name, error)
            return
        earlier = self._typed if self._shares == self._last_move[1] else {}
        others = {other: parts for other, parts in earlier.items() if other != number}
        self._typed = {number: round(percent * _PERCENT)} | others
        self._set(number, self._typed)

    def _set(self, number: int, wanted: dict[int, int], continued: bool = False) -> None:
        """The others share the rest in the ratio they had when this share was first moved."""
        if (number, self._shares) != self._last_move:
            self._ratio = self._shares
        self._submit(_completed(wanted, self._ratio), continued)
        self._last_move = number, self._shares


def _completed(wanted: dict[int, int], ratio: Sequence[float]) -> list[int]:
    """Returns the parts of every share. Where not all of `wanted` can be met, its later entries give way."""
    parts = [0] * len(ratio)
    left = _WHOLE
    for number, amount in wanted.items():
        parts[number] = min(amount, left)
        left -= parts[number]
    free = [number for number in range(len(ratio)) if number not in wanted] or list(wanted)[-1:]
    percents, fraction = divmod(left, _PERCENT)
    for number, percent in zip(free, _apportion([ratio[each] for each in free], percents), strict=True):
        parts[number] += percent * _PERCENT
    parts[max(free, key=lambda each: ratio[each])] += fraction
    return parts


def _apportion(weights: Sequence[float], total: int) -> list[int]:
    """Returns whole numbers that add up to `total`, as near to the ratio of `weights` as can be."""
    weights = weights if any(weights) else [1] * len(weights)
    exact = [total * weight / sum(weights) for weight in weights]
    parts = [int(part) for part in exact]
    for number in sorted(range(len(parts)), key=lambda n: parts[n] - exact[n])[: total - sum(parts)]:
        parts[number] += 1
    return parts
