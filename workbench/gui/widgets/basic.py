"""Small pieces that the panels share. Text given to them is always shown as text, never as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMenu, QPushButton, QToolButton, QWidget

from workbench.gui.theme import icon
from workbench.model.game import SIDES


def tip(*paragraphs: str) -> str:
    """Returns a tooltip. Qt guesses whether one is HTML, so this always makes it so."""
    return "".join(f"<p style='margin: 2px'>{html.escape(text)}</p>" for text in paragraphs if text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def sentence(message: str) -> str:
    """Returns the message of an error as a sentence of its own."""
    return f"{message[:1].upper()}{message[1:]}."


def label(text: str = "", style: str = "", *, wrap: bool = False, width: int = 0) -> QLabel:
    widget = QLabel()
    widget.setObjectName(style)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setText(text)
    if width:
        widget.setFixedWidth(width)
    return widget


class Caption(QLabel):
    """A label that never makes its panel wider, however its text changes: it ends in an ellipsis instead."""

    def __init__(self, text: str = "", style: str = "", *, right: bool = False) -> None:
        super().__init__(text)
        self.ink: str | None = None  # This colour replaces that of its style.
        self.setObjectName(style)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(self.sizePolicy().Policy.Ignored, self.sizePolicy().Policy.Fixed)
        if right:
            self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def write(self, text: str, ink: str | None) -> None:
        self.setText(text)
        if ink != self.ink:
            self.ink = ink
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            if self.ink:
                painter.setPen(QColor(self.ink))
            painter.drawText(self.rect(), self.alignment(), text)


def badge(side: int) -> QLabel:
    widget = label(SIDES[side].upper(), f"badge_{SIDES[side]}")
    widget.setFixedSize(18, 18)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def push_button(
    text: str, action: Callable[[], object] | None = None, about: str = "", *, sign: str = "", style: str = ""
) -> QPushButton:
    """Returns a button with the tooltip `about`, and the icon that is named `sign`."""
    button = QPushButton(icon(sign), text) if sign else QPushButton(text)
    button.setObjectName(style)
    button.setToolTip(tip(about))
    if action:
        button.clicked.connect(action)
    return button


def line_edit(text: str = "", *, placeholder: str = "", about: str = "", purpose: str = "") -> QLineEdit:
    """Returns a box with the tooltip `about`, which a screen reader calls `purpose`."""
    box = QLineEdit(text)
    box.setPlaceholderText(placeholder)
    box.setToolTip(tip(about))
    box.setAccessibleName(purpose)
    return box


def icon_button(name: str, purpose: str, action: Callable[[], object] | None = None) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(name))
    button.setToolTip(purpose)
    button.setAccessibleName(purpose)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        button.clicked.connect(action)
    return button


def menu_button(purpose: str, menu: QMenu) -> QToolButton:
    button = icon_button("more", purpose)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(menu)
    return button


def show_icon(button: QToolButton, name: str) -> None:
    """Qt would lay the panel out again even for the same one."""
    if button.icon().cacheKey() != icon(name).cacheKey():
        button.setIcon(icon(name))


def release_focus(part: QWidget) -> None:
    """Call it before the part is disabled or hidden, or Qt passes the keys on to whatever control is next."""
    focused = part.window().focusWidget()
    holder = part.parentWidget()
    while holder and holder.focusProxy():
        holder = holder.parentWidget()
    if holder and focused and (focused is part or part.isAncestorOf(focused)):
        holder.setFocus()


def enable(part: QWidget, enabled: bool) -> None:
    """Enables or disables a part that may have the focus."""
    if not enabled:
        release_focus(part)
    part.setEnabled(enabled)


def is_click(event: QMouseEvent, widget: QWidget) -> bool:
    """Tells whether the left button has just been let go over the widget."""
    released = event.type() == event.Type.MouseButtonRelease and event.button() == Qt.MouseButton.LeftButton
    return released and widget.rect().contains(event.position().toPoint())


def hint_label(text: str = "") -> QLabel:
    """Returns a label for the middle of a place that has nothing else to show."""
    widget = label(text, "muted", wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def commit_typing() -> None:
    """A value that is typed but not yet entered counts, before anything is saved."""
    if isinstance(box := QApplication.focusWidget(), QLineEdit):
        box.editingFinished.emit()


def add_command(menu: QMenu, text: str, keys: str, command: Callable[[], object]) -> QAction:
    """Adds an entry that first enters whatever is half typed."""
    action = QAction(text, menu)  # PySide would keep for ever one that the menu made.
    menu.addAction(action)
    action.setShortcut(keys)
    action.triggered.connect(commit_typing)
    action.triggered.connect(lambda: command())  # This drops the argument that Qt would pass.
    return action
