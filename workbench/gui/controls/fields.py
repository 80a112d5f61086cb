"""A field for each kind of parameter."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.gui.controls.inputs import Picker, Slider, ValueBox
from workbench.gui.plots.canvas import Canvas
from workbench.gui.theme import TIGHT
from workbench.gui.widgets import Caption, column, enable, icon_button, label, row, tip
from workbench.model.parameters import Choice, Parameter, Ranged, Value

_SLIDER_HEIGHT = 18
_OVERLAP = 7  # A strip reaches so far into the empty top of its slider.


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


class SliderUnderStrip(QWidget):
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
    edited = Signal(str, object, bool)  # name, value as given, and whether it continues a drag
    refused = Signal(str, object)  # name, and the error
    held = Signal(bool)

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self.parameter = parameter
        self.caption = Caption(parameter.label)
        self.reset_button = icon_button("reset", f"Reset {parameter.label}", self._reset)
        self.note = label(style="small")
        self.note.hide()
        self._home = parameter.default
        self.setToolTip(tip(parameter.help, f"{parameter.name}: {parameter.allowed}"))

    def show_value(self, value: Value, home: Value) -> None:
        """`home` is the value that resetting returns to."""
        self._home = home
        enable(self.reset_button, value != home)
        self.reset_button.setToolTip(f"Reset to {self.parameter.show(home)} {self.parameter.unit}")

    def show_note(self, why_idle: str) -> None:
        self.note.setText(why_idle)
        self.note.setVisible(bool(why_idle))

    def _give(self, value: object, continued: bool = False) -> None:
        self.edited.emit(self.parameter.name, value, continued)

    def _reset(self) -> None:
        self._give(self._home)


class NumberField(Field):
    def __init__(self, parameter: Ranged[Any], strip: Strip) -> None:
        super().__init__(parameter)
        self._step = parameter.step
        self._low, high = parameter.track
        self.slider, self.box = Slider(round((high - self._low) / self._step)), ValueBox(58)
        self.slider.setAccessibleName(parameter.label)
        self.box.setAccessibleName(f"{parameter.label} value")
        self.slider.moved.connect(self._slide)
        self.slider.held.connect(self.held)
        self.box.returnPressed.connect(self.slider.setFocus)  # so that the arena's keys work again
        self.box.typed.connect(self._give)
        unit = label(parameter.unit, "small")
        unit.setMinimumWidth(24)
        top = row(self.caption, self.reset_button, self.box, unit, spacing=TIGHT)
        self.strip = strip
        strip.picked.connect(self._give)
        self.setLayout(column(top, SliderUnderStrip(self.slider, strip), self.note, spacing=0))

    def show_value(self, value: Value, home: Value) -> None:
        super().show_value(value, home)
        self.box.show_text(self.parameter.show(value))
        self.slider.show_position(round((float(value) - self._low) / self._step))

    def _slide(self, position: int, continued: bool) -> None:
        self._give(round(self._low + position * self._step, 9), continued)


class ChoiceField(Field):
    def __init__(self, parameter: Choice, strip: Strip) -> None:
        super().__init__(parameter)
        self._options = parameter.options
        self.picker = Picker(parameter.label)
        self.picker.addItems(list(map(parameter.show, parameter.options)))
        self.picker.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.picker.activated.connect(self._pick)
        self.strip = strip
        strip.picked.connect(self._give)
        top = row(self.caption, strip, self.reset_button, self.picker, spacing=TIGHT)
        self.setLayout(column(top, self.note, spacing=0))
        strip.refresh()

    def show_value(self, value: Value, home: Value) -> None:
        super().show_value(value, home)
        self.picker.setCurrentIndex(self.parameter.encode(value))

    def _pick(self, number: int) -> None:
        self._give(self._options[number])
