"""An arena that takes a person's keys and clicks, and their buttons that are on the screen too."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFocusEvent, QIcon, QKeyEvent, QKeySequence, QMouseEvent, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from workbench.features.play.ui.state import PlayClock
from workbench.gui.arena.painting import figure_image
from workbench.gui.arena.view import ArenaView
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets.basic import label, tip
from workbench.model.people import Button

_COMMAND_KEYS = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)
_COLUMNS = 4
_ICON = 28


class PlayView(ArenaView):
    clock: PlayClock

    def __init__(self, clock: PlayClock) -> None:
        super().__init__(clock)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if clock.controls.clicks:
            self.setCursor(Qt.CursorShape.CrossCursor)

    def event(self, event: QEvent) -> bool:
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and isinstance(event, QKeyEvent) and self._button(event):
            event.accept()  # Here W is a move, not the menu's Why.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clock.set_paused(True)
        elif (button := self._button(event)) is None or self.clock.match.over:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.clock.press(button.code)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clock.click(self.viewport.point_at(event.position()))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.clock.set_paused(True)  # Their keys would go elsewhere.

    def _button(self, event: QKeyEvent) -> Button | None:
        key = "" if event.modifiers() & _COMMAND_KEYS else QKeySequence(event.key()).toString()
        return next((button for button in self.clock.match.buttons if key in button.keys), None)


class ButtonPalette(QWidget):
    def __init__(self, clock: PlayClock) -> None:
        super().__init__()
        self._clock = clock
        self._shown: object = None
        self.buttons: dict[int, QToolButton] = {}
        self._headings: list[QWidget] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(TIGHT)
        for number in range(_COLUMNS):
            self._grid.setColumnStretch(number, 1)
        clock.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        clock = self._clock
        wanted = [button for button in clock.match.buttons if button.figure]
        if self._shown != (wanted, clock.side):
            self._shown = wanted, clock.side
            self._lay_out(wanted)
        for number, (code, widget) in enumerate(self.buttons.items()):
            widget.setChecked(number == 0 if clock.chosen is None else code == clock.chosen)

    def _lay_out(self, buttons: list[Button]) -> None:
        for old in *self._headings, *self.buttons.values():
            old.hide()
            old.deleteLater()
        self._headings = []
        self.buttons = {}
        line = 0
        for heading, group in groupby(buttons, lambda button: button.group):
            if heading:
                self._headings.append(label(heading, "small"))
                self._grid.addWidget(self._headings[-1], line, 0, 1, _COLUMNS)
            for number, button in enumerate(group):
                if number % _COLUMNS == 0:
                    line += 1
                self.buttons[button.code] = self._widget_for(button)
                self._grid.addWidget(self.buttons[button.code], line, number % _COLUMNS)
            line += 1

    def _widget_for(self, button: Button) -> QToolButton:
        assert button.figure is not None
        widget = QToolButton()
        widget.setObjectName("choice")
        image = figure_image(button.figure, _ICON / 2, self.devicePixelRatioF(), self._clock.side, colours())
        widget.setIcon(QIcon(QPixmap.fromImage(image)))
        widget.setIconSize(QSize(_ICON, _ICON))
        widget.setText(f"{button.label.replace('&', '&&')} · key {button.keys[0]}")
        widget.setToolTip(tip(button.help))
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        widget.setCheckable(True)
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The arena keeps the focus.
        widget.clicked.connect(partial(self._clock.press, button.code))
        return widget
