"""The fields of the dialog that sets up a Godot project."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QTreeWidgetItem, QWidget

from workbench.features.own_games.pointing.choices import NamedPlace
from workbench.features.own_games.pointing.numbers import Tunable
from workbench.gui.theme import GAP, TIGHT
from workbench.gui.widgets.basic import icon_button, line_edit, tip
from workbench.gui.widgets.layouts import column, row, tab_after
from workbench.gui.widgets.tables import Checklist, is_ticked, tick


class OfferBox(QComboBox):
    """It lists what the project has, the likeliest first, and takes anything that is typed."""

    def __init__(self, if_empty: str, about: str, on_change: Callable[[], object] = lambda: None) -> None:
        super().__init__()
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip(tip(about))
        box, completer = self.lineEdit(), self.completer()
        assert box
        assert completer
        box.setPlaceholderText(if_empty)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self._known = ""
        self._on_change = on_change
        self.activated.connect(self._commit)
        box.editingFinished.connect(self._commit)

    def offer(self, offers: Iterable[str], chosen: str | None) -> None:
        self._known = chosen or ""
        self.clear()
        self.addItems(list(dict.fromkeys(offers)))
        self.setCurrentIndex(self.findText(self._known))
        self.setEditText(self._known)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _commit(self) -> None:
        if self.currentText() != self._known:
            self._known = self.currentText()
            self._on_change()


class OfferBoxes(QWidget):
    """It has a box for each of several choices. One that is emptied does not count."""

    def __init__(self, if_empty: str, about: str) -> None:
        super().__init__()
        self._about = about
        self._offers: list[str] = []
        self.boxes = [OfferBox(if_empty, about)]
        self._more = icon_button("add", "Add another", lambda: self._add("").setFocus())
        self._column = column(row(self.boxes[0], self._more, spacing=TIGHT), spacing=TIGHT)
        self.setLayout(self._column)
        self.setFocusProxy(self.boxes[0])

    @property
    def texts(self) -> list[str]:
        return [box.currentText() for box in self.boxes]

    def offer(self, offers: list[str], chosen: Sequence[str]) -> None:
        self._offers = offers
        while len(self.boxes) > 1:
            self.boxes.pop().deleteLater()
        self.boxes[0].offer(offers, next(iter(chosen), ""))
        for text in chosen[1:]:
            self._add(text)

    def _add(self, text: str) -> OfferBox:
        box = OfferBox("", self._about)
        box.offer(self._offers, text)
        self._column.addWidget(box)
        tab_after(self.boxes[-1] if len(self.boxes) > 1 else self._more, box)
        self.boxes.append(box)
        return box


class NumberList(QWidget):
    typed = Signal(str)  # It carries an address that the list may not have.

    def __init__(self) -> None:
        super().__init__()
        about = "For any other number, type its FILE:NODE:PROPERTY and press Enter."
        self.search = line_edit(
            placeholder="Search, or add a FILE:NODE:PROPERTY", about=about, purpose="Search"
        )
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._enter)
        self.list = Checklist("Numbers to tune", [52])
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._rows: dict[str, QTreeWidgetItem] = {}
        self.setLayout(column(self.search, self.list, spacing=GAP))

    @property
    def ticked(self) -> tuple[NamedPlace, ...]:
        return tuple(NamedPlace("", at) for at, item in self._rows.items() if is_ticked(item))

    def offer(self, numbers: Sequence[Tunable], chosen: Sequence[NamedPlace]) -> None:
        """Those that are chosen come first."""
        self._rows.clear()
        self.list.clear()
        known = {str(each.address): each for each in numbers}
        for name, at in chosen:
            tick(self._row(at, known.get(at), name), True)
        for each in numbers:
            self._row(str(each.address), each)
        self._filter()

    def add(self, number: Tunable) -> None:
        tick(item := self._row(str(number.address), number), True)
        self.search.clear()
        self.list.setCurrentItem(item)

    def _row(self, at: str, number: Tunable | None, name: str = "") -> QTreeWidgetItem:
        if at not in self._rows:
            self._rows[at] = item = self.list.add_row(
                f"{number.group}: {number.label.lower()}" if number else name or at
            )
            value = number.number.value if number else ""
            item.setText(
                1, f"{value:.4g}" if isinstance(value, float) and abs(value) < 1000 else str(value).lower()
            )
            item.setToolTip(0, tip(at))
            tick(item, False)
        return self._rows[at]

    def _filter(self) -> None:
        words = self.search.text().lower().split()
        for at, item in self._rows.items():
            item.setHidden(not all(word in f"{item.text(0)} {at}".lower() for word in words))

    def _enter(self) -> None:
        if ":" in self.search.text():
            self.typed.emit(self.search.text().strip())
