"""A field for each kind of parameter."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QListWidget, QWidget

from workbench.gui.plots.canvas import Canvas
from workbench.gui.theme import TIGHT, colours, mixed
from workbench.gui.widgets.basic import Caption, enable, icon_button, label, tip
from workbench.gui.widgets.inputs import Picker, Slider, ValueBox
from workbench.gui.widgets.layouts import column, row
from workbench.model.errors import InputError, quoted
from workbench.model.knobs import Knob, shares_of
from workbench.model.parameters import Choice, Mix, Number, Order, Parameter, Ranged, Value
from workbench.model.weights import Weights

_SLIDER_HEIGHT = 18
_OVERLAP = 7  # A strip reaches so far into the empty top of its slider.
_ORDER_HEIGHT = 28
_WEIGHTS_ROW_HEIGHT = 7
_WEIGHTS_COLUMNS = 16
_WEIGHTS_MAX_HEIGHT = 84
_PERCENT = 100  # Shares are counted in whole parts, so that they add up exactly.
_WHOLE = 10_000


class Strip(Canvas):
    """A picture that a feature may draw along a slider, such as a response curve."""

    picked = Signal(object)  # It carries a value of the parameter.
    toggled = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.wanted = False
        self.hide()

    def refresh(self) -> None:
        """It is called once the strip has a parent, since showing it sooner would open a window."""

    def set_wanted(self, wanted: bool) -> None:
        if wanted != self.wanted:
            self.wanted = wanted
            self.setVisible(wanted)
            self.toggled.emit()


class _SliderUnderStrip(QWidget):
    def __init__(self, slider: QWidget, strip: Strip) -> None:
        super().__init__()
        self._strip = strip
        grid = QGridLayout(self)  # They share a cell, since the strip reaches down to the groove.
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(strip, 0, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(slider, 0, 0, Qt.AlignmentFlag.AlignBottom)
        strip.toggled.connect(self._fit)
        strip.refresh()
        self._fit()

    def _fit(self) -> None:
        above = self._strip.minimumHeight() - _OVERLAP if self._strip.wanted else 0
        self.setFixedHeight(_SLIDER_HEIGHT + above)


class Field(QWidget):
    edited = Signal(str, object, bool)  # It carries the name, the value as given, and whether a drag goes on.
    refused = Signal(str, object)  # It carries the name and the error.
    held = Signal(bool)

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self.parameter = parameter
        # Under the heading Bat there is little room, and no need, for more than the end of "Bat speed".
        short = parameter.label.removeprefix(f"{parameter.group} ")
        self.caption = Caption(short if short == parameter.label else short[:1].upper() + short[1:])
        self.reset_button = icon_button("reset", f"Reset {parameter.label}", self._reset)
        self.note = label(style="small")
        self.note.hide()
        self._reset_value = parameter.default
        self.setToolTip(tip(parameter.help, f"{parameter.name}: {parameter.allowed}"))

    def show_value(self, value: Value, reset_value: Value) -> None:
        self._reset_value = reset_value
        enable(self.reset_button, value != reset_value)
        self.reset_button.setToolTip(f"Reset to {self.parameter.show(reset_value)} {self.parameter.unit}")

    def show_note(self, why_idle: str) -> None:
        self.note.setText(why_idle)
        self.note.setVisible(bool(why_idle))

    def _submit(self, value: object, continued: bool = False) -> None:
        self.edited.emit(self.parameter.name, value, continued)

    def _reset(self) -> None:
        self._submit(self._reset_value)

    def _slider_and_box(self, name: str, steps: int, box_width: int) -> tuple[Slider, ValueBox]:
        slider = Slider(steps, name)
        box = ValueBox(box_width, f"{name} value")
        slider.held.connect(self.held)
        box.returnPressed.connect(slider.setFocus)  # Then the arena's keys work again.
        return slider, box


class NumberField(Field):
    def __init__(self, parameter: Ranged[Any], strip: Strip) -> None:
        super().__init__(parameter)
        self._step = parameter.step
        self._low, high = parameter.track
        steps = round((high - self._low) / self._step)
        self.slider, self.box = self._slider_and_box(parameter.label, steps, 58)
        self.slider.moved.connect(self._slide)
        self.box.typed.connect(self._submit)
        unit = label(parameter.unit, "small")
        unit.setMinimumWidth(24)
        top = row(self.caption, self.reset_button, self.box, unit, spacing=TIGHT)
        self.strip = strip
        strip.picked.connect(self._submit)
        self.setLayout(column(top, _SliderUnderStrip(self.slider, strip), self.note, spacing=0))

    def show_value(self, value: Value, reset_value: Value) -> None:
        super().show_value(value, reset_value)
        self.box.show_text(self.parameter.show(value))
        self.slider.show_position(round((float(value) - self._low) / self._step))

    def _slide(self, position: int, continued: bool) -> None:
        self._submit(round(self._low + position * self._step, 9), continued)


class ChoiceField(Field):
    def __init__(self, parameter: Choice, strip: Strip) -> None:
        super().__init__(parameter)
        self.picker = Picker(parameter.label, lambda number: self._submit(parameter.options[number]))
        self.picker.addItems(list(map(parameter.show, parameter.options)))
        self.picker.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.strip = strip
        strip.picked.connect(self._submit)
        top = row(self.caption, strip, self.reset_button, self.picker, spacing=TIGHT)
        self.setLayout(column(top, self.note, spacing=0))
        strip.refresh()

    def show_value(self, value: Value, reset_value: Value) -> None:
        super().show_value(value, reset_value)
        self.picker.setCurrentIndex(self.parameter.encode(value))


class OrderField(Field):
    def __init__(self, parameter: Order) -> None:
        super().__init__(parameter)
        self.items = _OrderList()
        self.items.setAccessibleName(parameter.label)
        self.items.setToolTip(tip(parameter.help, "Drag an item, or move it with Shift and the arrow keys."))
        self.items.addItems(list(map(str, parameter.default)))
        self.items.reordered.connect(self._submit)
        self.items.held.connect(self.held)
        top = row(self.caption, label("first to last", "small"), self.reset_button, spacing=TIGHT)
        self.setLayout(column(top, self.items, self.note, spacing=2))

    def show_value(self, value: Any, reset_value: Any) -> None:
        super().show_value(value, reset_value)
        for place, name in enumerate(value):
            self.items.item(place).setText(str(name))


class _OrderList(QListWidget):
    """The cells stay put and their texts move, so an item follows the pointer while it is dragged."""

    reordered = Signal(object, bool)  # It carries the new order, and whether a drag goes on.
    held = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("order")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setFixedHeight(_ORDER_HEIGHT)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self._continuing = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        for place in range(self.count()):
            self.item(place).setSizeHint(QSize(self.viewport().width() // self.count(), _ORDER_HEIGHT))
            self.item(place).setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._continuing = False
        self.held.emit(True)
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._move_to(int(event.position().x() * self.count() / self.viewport().width()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.held.emit(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            self._continuing = False
            self._move_to(self.currentRow() + step)
        else:
            super().keyPressEvent(event)

    def _move_to(self, place: int) -> None:
        place = max(0, min(self.count() - 1, place))
        start = self.currentRow()
        if start >= 0 and place != start:
            order = [self.item(each).text() for each in range(self.count())]
            order.insert(place, order.pop(start))
            self.setCurrentRow(place)
            continued = self._continuing
            self._continuing = True
            self.reordered.emit(order, continued)


class WeightsField(Field):
    def __init__(self, parameter: Weights) -> None:
        super().__init__(parameter)
        self.summary = label(style="small")
        self._picture = _WeightsPicture(parameter)
        top = row(self.caption, self.reset_button, self.summary, spacing=TIGHT)
        self.setLayout(column(top, self._picture, spacing=2))

    def show_value(self, value: Value, reset_value: Value) -> None:
        super().show_value(value, reset_value)
        self.summary.setText(self.parameter.show(value))
        self._picture.show_weights(value)


class _WeightsPicture(QWidget):
    """It has a row for each hidden unit."""

    def __init__(self, parameter: Weights) -> None:
        super().__init__()
        self._columns = parameter.per_unit or _WEIGHTS_COLUMNS
        self._skipped = parameter.shared if parameter.per_unit else 0
        self._weights: tuple[float, ...] = ()
        self.setToolTip(tip("Green is above 0 and red below. Breed others in the Evolve tab."))

    def show_weights(self, weights: tuple[float, ...]) -> None:
        self._weights = weights[self._skipped :]
        self._rows = math.ceil(len(self._weights) / self._columns)
        self.setFixedHeight(min(_WEIGHTS_MAX_HEIGHT, _WEIGHTS_ROW_HEIGHT * self._rows))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        largest = max(map(abs, self._weights), default=0) or 1
        with QPainter(self) as painter:
            for number, weight in enumerate(self._weights):
                line, place = divmod(number, self._columns)
                width, height = self.width() / self._columns, self.height() / self._rows
                colour = colours().good if weight > 0 else colours().warning
                ink = mixed(colours().field, colour, abs(weight) / largest)
                painter.fillRect(QRectF(place * width, line * height, width - 1, max(1, height - 1)), ink)


class MixField(Field):
    def __init__(self, parameter: Mix, strips: Sequence[Strip]) -> None:
        super().__init__(parameter)
        self._options = parameter.options
        self._shares = self._ratio = [0.0] * len(parameter.options)
        self._last_move = -1, self._shares
        self._typed: dict[int, int] = {}  # These are the parts of each typed share, the latest first.
        pairs = [self._slider_and_box(f"{parameter.label}: {option}", 100, 56) for option in self._options]
        self.sliders, self.boxes = zip(*pairs, strict=True)
        self.strips = strips
        rows = []
        for number, (slider, box) in enumerate(pairs):
            slider.moved.connect(partial(self._slide, number))
            strips[number].picked.connect(partial(self._pick, number))
            box.typed.connect(partial(self._type, number))
            name = label(self._options[number].capitalize(), "small", width=58)
            track = _SliderUnderStrip(slider, strips[number])
            rows.append(row(name, track, box, label("%", "small"), spacing=TIGHT))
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


def field_for(knob: Knob, strip_for: Callable[[Knob], Strip]) -> Field:
    match parameter := knob.parameter:
        case Ranged():
            return NumberField(parameter, strip_for(knob))
        case Choice():
            return ChoiceField(parameter, strip_for(knob))
        case Order():
            return OrderField(parameter)
        case Mix():
            return MixField(parameter, [strip_for(share) for share in shares_of(knob)])
        case Weights():
            return WeightsField(parameter)
    raise TypeError(f"no field for a {parameter.kind}")
