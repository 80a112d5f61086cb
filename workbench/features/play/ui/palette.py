"""The buttons of a person that are on the screen too, such as the bugs to pick from."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from workbench.features.play.ui.state import PlayClock
from workbench.gui.arena.painting import figure_image
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets import label, tip
from workbench.model.people import Button

_COLUMNS, _ICON = 4, 28


class Palette(QWidget):
    def __init__(self, playing: PlayClock) -> None:
        super().__init__()
        self._playing = playing
        self._shown: object = None
        self.buttons: dict[int, QToolButton] = {}
        self._headings: list[QWidget] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(TIGHT)
        for number in range(_COLUMNS):
            self._grid.setColumnStretch(number, 1)
        playing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        playing = self._playing
        wanted = [button for button in playing.match.buttons if button.figure]
        if self._shown != (wanted, playing.side):
            self._shown = wanted, playing.side
            self._lay_out(wanted)
        for number, (code, widget) in enumerate(self.buttons.items()):
            widget.setChecked(number == 0 if playing.chosen is None else code == playing.chosen)

    def _lay_out(self, buttons: list[Button]) -> None:
        for old in *self._headings, *self.buttons.values():
            old.hide()
            old.deleteLater()
        self._headings, self.buttons, line = [], {}, 0
        for heading, group in groupby(buttons, lambda button: button.group):
            if heading:
                self._headings.append(label(heading, "small"))
                self._grid.addWidget(self._headings[-1], line, 0, 1, _COLUMNS)
            for number, button in enumerate(group):
                line += number % _COLUMNS == 0
                self.buttons[button.code] = self._widget_for(button)
                self._grid.addWidget(self.buttons[button.code], line, number % _COLUMNS)
            line += 1

    def _widget_for(self, button: Button) -> QToolButton:
        assert button.figure is not None
        widget = QToolButton()
        widget.setObjectName("choice")
        image = figure_image(
            button.figure, _ICON / 2, self.devicePixelRatioF(), self._playing.side, colours()
        )
        widget.setIcon(QIcon(QPixmap.fromImage(image)))
        widget.setIconSize(QSize(_ICON, _ICON))
        widget.setText(f"{button.label.replace('&', '&&')} · key {button.keys[0]}")
        widget.setToolTip(tip(button.help))
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        widget.setCheckable(True)
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arena keeps it, and each has a key
        widget.clicked.connect(partial(self._press, button.code))
        return widget

    def _press(self, code: int) -> None:
        self._playing.press(code)
