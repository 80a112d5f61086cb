"""Drop-down lists of any values, and of a game's metrics."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from workbench.gui.widgets.basic import one_line
from workbench.gui.widgets.inputs import Picker
from workbench.model.game import Game
from workbench.model.gauges import Gauge, gauges
from workbench.storage.lookup import Scope

_KEY = Qt.Key
_STEPS = _KEY.Key_Up, _KEY.Key_Down, _KEY.Key_PageUp, _KEY.Key_PageDown, _KEY.Key_Home, _KEY.Key_End

Option = tuple[str, Any, str]  # It has a text, the value that it stands for, and a tooltip.
SCOPE_TITLES = {
    Scope.PROJECT: "This project",
    Scope.USER: "My presets",
    Scope.SHIPPED: "Shipped (read-only)",
    Scope.GAME: "Beside the game",
}


class Chooser(Picker):
    """It lists choices in groups. With a `prompt` it shows that in place of a choice, as a menu would."""

    chosen = Signal(object)

    def __init__(
        self,
        purpose: str,
        prompt: str = "",
        *,
        on_choice: Callable[[Any], object] | None = None,
        about: str = "",
    ) -> None:
        super().__init__(purpose, about=about)
        self._prompt = prompt
        self._groups: Mapping[str, list[Option]] = {}
        self._values: dict[int, Any] = {}
        self.setPlaceholderText(prompt)
        self.setMinimumContentsLength(max(6, len(prompt) * 3 // 4))
        self.activated.connect(self._choose)
        if on_choice:
            self.chosen.connect(on_choice)

    @property
    def value(self) -> Any:
        return self._values.get(self.currentIndex())

    def offer(self, groups: Mapping[str, list[Option]], current: object = None) -> None:
        if groups != self._groups:
            self._groups = groups
            self._values = {}
            self.clear()
            for heading, options in groups.items():
                if heading and options:
                    self.add_heading(heading)
                for text, value, about in options:
                    self._values[self.count()] = value
                    self.add_choice(one_line(text), None, about)
        self.setCurrentIndex(next((place for place, value in self._values.items() if value == current), -1))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(360, self.view().sizeHintForColumn(0) + 24))
        super().showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Closed, a list takes each step or letter for a choice, which here would add something.
        if self._prompt and (event.text().strip() or event.key() in _STEPS):
            self.showPopup()
        else:
            super().keyPressEvent(event)

    def _choose(self) -> None:
        value = self.value
        if self._prompt:
            self.setCurrentIndex(-1)
        if value is not None:
            self.chosen.emit(value)


class GaugePicker(Picker):
    """Each item's data is the name of a gauge, as A sees them."""

    def __init__(self, purpose: str, game: Game, none: str = "") -> None:
        super().__init__(purpose)
        self._gauges = gauges(game)
        self.view().setMinimumWidth(280)
        if none:
            self.addItem(none, "")
        for name, gauge in self._gauges.items():
            self.add_choice(gauge.label, name, gauge.metric.help)

    @property
    def gauge(self) -> Gauge | None:
        return self._gauges.get(self.currentData())

    def show_gauge(self, gauge: Gauge | None) -> None:
        self.setCurrentIndex(self.findData(gauge.name if gauge else ""))
