"""Qt's input widgets, adjusted for tuning."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEvent,
    QStandardItem,
    QStandardItemModel,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QProgressBar,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStyleOptionSlider,
    QStylePainter,
    QWidget,
)

from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import Caption, enable, icon_button, show_icon, tip
from workbench.gui.widgets.layouts import column, row

_PROGRESS_STEPS = 1000


class Slider(QSlider):
    """Goes straight to a click, and tells whether a move continues a drag or a held key."""

    moved = Signal(int, bool)
    held = Signal(bool)

    def __init__(self, steps: int, purpose: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(purpose)
        self.setRange(0, steps)
        self.setPageStep(max(1, steps // 10))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._continuing = False
        self.valueChanged.connect(self._report_move)
        self.sliderPressed.connect(self._report_hold)
        self.sliderReleased.connect(self._report_hold)

    def show_position(self, position: int) -> None:
        self.blockSignals(True)
        self.setValue(max(0, min(self.maximum(), position)))
        self.blockSignals(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._continuing = False
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        control = QStyle.ComplexControl.CC_Slider
        part = QStyle.SubControl.SC_SliderHandle
        handle = self.style().subControlRect(control, option, part, self)
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and not handle.left() <= point.x() <= handle.right():
            along = point.x() - handle.width() // 2
            span = self.width() - handle.width()
            wanted = QStyle.sliderValueFromPosition(0, self.maximum(), along, span)
            self.setValue(wanted)
            if self.value() != wanted:  # It was refused, so there is no handle here to drag.
                return
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._continuing = event.isAutoRepeat()
        super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the panel must not change the values that pass under the pointer.

    def _report_move(self, position: int) -> None:
        continued = self._continuing
        self._continuing = True
        self.moved.emit(position, continued)

    def _report_hold(self) -> None:
        self.held.emit(self.isSliderDown())


class ValueBox(QLineEdit):
    typed = Signal(str)

    def __init__(
        self, width: int, purpose: str = "", on_typed: Callable[[str], object] | None = None, about: str = ""
    ) -> None:
        super().__init__()
        self.setAccessibleName(purpose)
        self.setToolTip(tip(about))
        self.setFixedWidth(width)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._shown = ""
        self.editingFinished.connect(self._commit)
        if on_typed:
            self.typed.connect(on_typed)

    def show_text(self, text: str) -> None:
        # Otherwise it is there, or being typed over.
        untouched = text != self.text() and not self.isModified()
        if text != self._shown or untouched:
            self._shown = text
            self.setText(text)
            self.setCursorPosition(len(text) if self.hasFocus() else 0)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            undoing = any(map(event.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)))
            if undoing and not self.isModified():
                return False  # Nothing is being typed, so it is the document's to undo.
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        super().keyPressEvent(event)

    def _commit(self) -> None:
        text = self.text()
        if text != self._shown or self.isModified():  # What is shown may be rounded, so typing it counts.
            self.setText(self._shown)  # An accepted value comes back through `show_text`.
            self.typed.emit(text)


class Picker(QComboBox):
    def __init__(self, purpose: str, on_pick: Callable[..., object] | None = None, about: str = "") -> None:
        super().__init__()
        self.setToolTip(tip(about))
        self.setAccessibleName(purpose)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(20)
        if on_pick:
            self.activated.connect(on_pick)

    def add_choice(self, text: str, data: object, *tooltip: str) -> None:
        self.addItem(text, data)
        self.setItemData(self.count() - 1, tip(*tooltip), Qt.ItemDataRole.ToolTipRole)

    def add_heading(self, text: str) -> None:
        # It is made here and not fetched from the model. PySide would not notice Qt deleting an item of
        # its own, and would take the next object at that address for it.
        heading = QStandardItem(text)
        model = self.model()
        heading.setEnabled(False)
        assert isinstance(model, QStandardItemModel)
        model.appendRow(heading)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Text that does not fit ends in an ellipsis, where Qt would cut it off."""
        option = QStyleOptionComboBox()
        box = QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        text = self.currentText()
        if self.fontMetrics().horizontalAdvance(text) <= room:
            super().paintEvent(event)
            return
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        option.currentText = text  # type: ignore[attr-defined, unused-ignore]  # the stubs of 6.8 lack it
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class RunProgress(QWidget):
    """It shows how far some matches have got, with a button that stops them or goes on."""

    def __init__(self, stop: Callable[[], None], resume: Callable[[], None], *beside: QWidget) -> None:
        super().__init__()
        self._running = False
        self.button = icon_button(
            "stop", "Stop the matches, or go on", lambda: stop() if self._running else resume()
        )
        self.status = Caption(style="small")
        self.status.setMinimumHeight(self.button.sizeHint().height())
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setMaximum(_PROGRESS_STEPS)
        self.setLayout(column(row(self.button, self.status, *beside, spacing=TIGHT), self._bar, spacing=0))

    def show_progress(self, status: str, share: float, running: bool, ready: bool) -> None:
        self._running = running
        self.status.setText(status)
        self._bar.setValue(int(_PROGRESS_STEPS * share))
        show_icon(self.button, "stop" if running else "done" if share == 1 else "play")
        enable(self.button, ready and (running or share < 1))
