"""A list to put in order, by dragging or by keyboard."""

from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QListWidget

from workbench.gui.controls.fields import Field
from workbench.gui.theme import TIGHT
from workbench.gui.widgets import column, label, row, tip
from workbench.model.parameters import Order

_HEIGHT = 28


class OrderField(Field):
    def __init__(self, parameter: Order) -> None:
        super().__init__(parameter)
        self.items = _Items()
        self.items.setAccessibleName(parameter.label)
        self.items.setToolTip(tip(parameter.help, "Drag an item, or move it with Shift and the arrow keys."))
        self.items.addItems(list(map(str, parameter.default)))
        self.items.reordered.connect(self._give)
        self.items.held.connect(self.held)
        top = row(self.caption, label("first to last", "small"), self.reset_button, spacing=TIGHT)
        self.setLayout(column(top, self.items, self.note, spacing=2))

    def show_value(self, value: Any, home: Any) -> None:
        super().show_value(value, home)
        for place, name in enumerate(value):
            self.items.item(place).setText(str(name))


class _Items(QListWidget):
    """The cells stay put and their texts move, so an item follows the pointer while it is dragged."""

    reordered = Signal(object, bool)  # the new order, and whether it continues a drag
    held = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("order")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setFixedHeight(_HEIGHT)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self._continuing = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        for place in range(self.count()):
            self.item(place).setSizeHint(QSize(self.viewport().width() // self.count(), _HEIGHT))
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
        place, start = max(0, min(self.count() - 1, place)), self.currentRow()
        if start >= 0 and place != start:
            order = [self.item(each).text() for each in range(self.count())]
            order.insert(place, order.pop(start))
            self.setCurrentRow(place)
            continued, self._continuing = self._continuing, True
            self.reordered.emit(order, continued)
