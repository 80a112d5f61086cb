"""A list of things to tick."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTreeWidgetItem

from workbench.gui.widgets import TextTable, one_line


class Checklist(TextTable):
    """A click anywhere on a row ticks it, as Space does."""

    def __init__(self, purpose: str, note_widths: Iterable[int] = ()) -> None:
        widths = list(note_widths)
        super().__init__([""] * (1 + len(widths)), widths)
        self.setHeaderHidden(True)
        self.setObjectName("checklist")
        self.setAccessibleName(purpose)
        self.itemClicked.connect(_toggle)

    def add_row(self, text: str) -> QTreeWidgetItem:
        item = self.new_row(one_line(text))
        item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)  # The list ticks it, and not the box.
        self.addTopLevelItem(item)
        return item

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (item := self.currentItem()):
            _toggle(item)
        else:
            super().keyPressEvent(event)


def is_ticked(item: QTreeWidgetItem) -> bool:
    return item.checkState(0) == Qt.CheckState.Checked


def tick(item: QTreeWidgetItem, ticked: bool) -> None:
    item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)


def _toggle(item: QTreeWidgetItem) -> None:
    if not item.isDisabled():
        tick(item, not is_ticked(item))
