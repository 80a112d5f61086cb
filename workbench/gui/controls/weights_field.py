"""Weights, which can be seen but are set only by evolution."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.gui.controls.fields import Field
from workbench.gui.theme import TIGHT, colours, mixed
from workbench.gui.widgets import column, label, row, tip
from workbench.model.parameters import Value
from workbench.model.weights import Weights

_ROW_HEIGHT, _PLAIN_COLUMNS, _MOST_HEIGHT = 7, 16, 84


class WeightsField(Field):
    def __init__(self, parameter: Weights) -> None:
        super().__init__(parameter)
        self.summary, self._picture = label(style="small"), _Picture(parameter)
        self.setLayout(
            column(
                row(self.caption, self.reset_button, self.summary, spacing=TIGHT), self._picture, spacing=2
            )
        )

    def show_value(self, value: Value, home: Value) -> None:
        super().show_value(value, home)
        self.summary.setText(self.parameter.show(value))
        self._picture.show_weights(value)


class _Picture(QWidget):
    """A row for each hidden unit."""

    def __init__(self, parameter: Weights) -> None:
        super().__init__()
        self._columns = parameter.per_unit or _PLAIN_COLUMNS
        self._skipped = parameter.shared if parameter.per_unit else 0
        self._weights: tuple[float, ...] = ()
        self.setToolTip(tip("Green is above 0 and red below. Breed others in the Evolve tab."))

    def show_weights(self, weights: tuple[float, ...]) -> None:
        self._weights = weights[self._skipped :]
        self._rows = math.ceil(len(self._weights) / self._columns)
        self.setFixedHeight(min(_MOST_HEIGHT, _ROW_HEIGHT * self._rows))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        largest = max(map(abs, self._weights), default=0) or 1
        with QPainter(self) as painter:
            for number, weight in enumerate(self._weights):
                line, place = divmod(number, self._columns)
                width, height = self.width() / self._columns, self.height() / self._rows
                ink = mixed(
                    colours().field,
                    colours().good if weight > 0 else colours().warning,
                    abs(weight) / largest,
                )
                painter.fillRect(QRectF(place * width, line * height, width - 1, max(1, height - 1)), ink)
