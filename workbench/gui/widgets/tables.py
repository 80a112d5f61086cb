"""A table of text and figures, and a list of things to tick."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.gui.widgets.basic import one_line


class TextTable(QTreeWidget):
    """It has text in the first column, which takes the spare width, and figures in the others."""

    def __init__(self, headers: list[str], figure_widths: Iterable[int], purpose: str = "") -> None:
        super().__init__()
        self.setAccessibleName(purpose)
        self.setHeaderLabels(headers)
        self.setRootIsDecorated(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for number, width in enumerate(figure_widths, start=1):
            header.resizeSection(number, width)
        self._align(self.headerItem())

    def new_row(self, text: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem([text])
        self._align(item)
        return item

    def add_row(self, text: str) -> QTreeWidgetItem:
        item = self.new_row(text)
        self.addTopLevelItem(item)
        return item

    def _align(self, item: QTreeWidgetItem) -> None:
        for number in range(1, self.columnCount()):
            item.setTextAlignment(number, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


class Checklist(TextTable):
    """A click anywhere on a row ticks it, as Space does."""

    def __init__(self, purpose: str, note_widths: Iterable[int] = ()) -> None:
        widths = list(note_widths)
        super().__init__([""] * (1 + len(widths)), widths, purpose)
        self.setHeaderHidden(True)
        self.setObjectName("checklist")
        self.itemClicked.connect(_toggle)

    def add_row(self, text: str) -> QTreeWidgetItem:
        item = super().add_row(one_line(text))
        item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)  # The list ticks it, and not the box.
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
