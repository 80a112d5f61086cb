"""Chooses the presets to compare, and whom they play."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QTreeWidgetItem

from workbench.features.compare.contests import Entrant
from workbench.features.compare.ui.state import CompareState, Key
from workbench.gui.controls.checklist import Checklist, is_ticked, tick
from workbench.gui.controls.inputs import Picker
from workbench.gui.theme import GAP, TIGHT
from workbench.gui.widgets import Card, column, label, row, tip
from workbench.model.game import SIDES


class PresetPicker(Card):
    def __init__(self, comparing: CompareState) -> None:
        super().__init__()
        self._comparing = comparing
        self._listed: dict[Key, tuple[str, str]] = {}
        self._items: dict[Key, QTreeWidgetItem] = {}
        self.opponent = Picker("Opponent")
        self.opponent.setToolTip(tip("A round robin, or one opponent for all."))
        self.opponent.activated.connect(self._choose)
        self.all, self.none = QPushButton("All"), QPushButton("None")
        self.all.clicked.connect(lambda: comparing.choose(self._listed, comparing.opponent))
        self.none.clicked.connect(lambda: comparing.choose([], comparing.opponent))
        self.list = Checklist("Presets to compare")
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.itemChanged.connect(self._choose)
        buttons = row(self.all, self.none, spacing=TIGHT)
        self.fill(
            column(label("Against", "heading"), self.opponent, spacing=TIGHT),
            column(label("Presets", "heading"), buttons, self.list, spacing=TIGHT),
            spacing=GAP,
        )
        comparing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        comparing = self._comparing
        listed = {
            key: (entrant.name, _about(key, entrant)) for key, entrant in comparing.candidates().items()
        }
        self.list.blockSignals(True)
        if listed != self._listed:
            self._listed = listed
            self._relist()
        for key, item in self._items.items():
            tick(item, key in comparing.chosen)
            item.setHidden(key == comparing.opponent)
        self.list.blockSignals(False)
        self.opponent.setCurrentIndex([None, *listed].index(comparing.opponent))

    def _relist(self) -> None:
        self.list.clear()
        self.opponent.clear()
        self.opponent.addItem("Each other")
        self._items = {key: self.list.add_row(name) for key, (name, _) in self._listed.items()}
        for key, item in self._items.items():
            item.setToolTip(0, tip(*self._listed[key]))
            self.opponent.addItem(item.text(0))

    def _choose(self) -> None:
        chosen = [key for key, item in self._items.items() if is_ticked(item)]
        self._comparing.choose(chosen, [None, *self._listed][self.opponent.currentIndex()])


def _about(key: Key, entrant: Entrant) -> str:
    sliders = isinstance(key, int) and f"Player {SIDES[key].upper()} as it now stands on the left."
    return sliders or entrant.preset.notes
