"""An arena that takes a person's keys and clicks."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent

from workbench.features.play.ui.state import PlayClock
from workbench.gui.arena.view import ArenaView
from workbench.model.people import Button

_COMMAND_KEYS = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


class PlayView(ArenaView):
    def __init__(self, playing: PlayClock) -> None:
        super().__init__(playing)
        self._playing = playing
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if playing.controls.clicks:
            self.setCursor(Qt.CursorShape.CrossCursor)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self._button(event)
        ):
            event.accept()  # here W is a move, not the menu's Why
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._playing.set_paused(True)
        elif (button := self._button(event)) is None:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._playing.press(button.code)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._playing.click(self.viewport.point_at(event.position()))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._playing.set_paused(True)  # their keys would go elsewhere

    def _button(self, event: QKeyEvent) -> Button | None:
        key = "" if event.modifiers() & _COMMAND_KEYS else QKeySequence(event.key()).toString()
        return next((button for button in self._playing.match.buttons if key in button.keys), None)
