"""What the sections of the editor are made of."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from workbench.model.designs import Design
from workbench.model.errors import InputError
from workbench.ui.controls.inputs import Picker, ValueBox
from workbench.ui.desk.document import Document
from workbench.ui.theme import TIGHT
from workbench.ui.widgets import Caption, Card, column, label, one_line, row, sentence, tip

K = TypeVar("K", bound=Hashable)
W = TypeVar("W", bound=QWidget)

TITLE_WIDTH, BOX_WIDTH = 148, 48  # in a row, so that those of all sections line up

_STEPS = (
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_PageDown,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)

Option = tuple[str, Any, str]  # its text, what it stands for, and its tooltip


class Section(Card):
    """It says why an edit was refused, until the next change."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.problem = label(style="problem", wrap=True)
        self.problem.hide()
        document.changed.connect(self.problem.hide)

    def show_design(self, design: Design) -> None:
        self.design = design

    def edit(self, what: str, changes: Callable[[], Mapping[str, Any]]) -> None:
        """`changes` gives new fields for the design, or raises InputError."""
        self.problem.hide()
        try:
            self.document.edit_design(what, **changes())
        except InputError as error:
            self.problem.setText(sentence(str(error)))
            self.problem.show()


class Rows(QWidget, Generic[K, W]):
    """A widget for each key. One that stays is kept, with its focus and whatever is being typed in it."""

    def __init__(self, make: Callable[[K], W], spacing: int = 2) -> None:
        super().__init__()
        self.of: dict[K, W] = {}
        self._make, self._column = make, column(spacing=spacing)
        self.setLayout(self._column)

    def keep(self, keys: Iterable[K]) -> None:
        keys = list(keys)
        if keys != list(self.of):
            earlier, self.of = self.of, {key: self.of.get(key) or self._make(key) for key in keys}
            for key in earlier.keys() - keys:
                boxes: Iterable[ValueBox] = earlier[key].findChildren(ValueBox)
                for box in boxes:
                    box.blockSignals(True)  # losing the focus must not enter what was typed
                earlier[key].hide()
                earlier[key].deleteLater()
            for widget in self.of.values():
                self._column.removeWidget(widget)
                self._column.addWidget(widget)
                widget.raise_()  # to its place among the children, which Tab follows
                widget.show()
        self.setVisible(bool(keys))


class Chooser(Picker):
    """A list in groups. With a `prompt` it shows that in place of a choice, as a menu would."""

    chosen = Signal(object)

    def __init__(self, purpose: str, prompt: str = "") -> None:
        super().__init__(purpose)
        self._prompt = prompt
        self._groups: Mapping[str, list[Option]] = {}
        self._values: dict[int, Any] = {}
        self.setPlaceholderText(prompt)
        self.setMinimumContentsLength(max(6, len(prompt) * 3 // 4))
        self.activated.connect(self._choose)

    @property
    def value(self) -> Any:
        return self._values.get(self.currentIndex())

    def offer(self, groups: Mapping[str, list[Option]], current: object = None) -> None:
        if groups != self._groups:
            self._groups, self._values = groups, {}
            self.clear()
            for heading, options in groups.items():
                if heading and options:
                    self.add_heading(heading)
                for text, value, about in options:
                    self._values[self.count()] = value
                    self.addItem(one_line(text))
                    self.setItemData(self.count() - 1, tip(about), Qt.ItemDataRole.ToolTipRole)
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


class Ends(QWidget):
    """The two ends of a range. Either may be left empty."""

    def __init__(
        self, title: str, unit: str, typed: Callable[[str, str], None], hints: Iterable[str]
    ) -> None:
        """`typed` is given "min" or "max", and the text without its unit."""
        super().__init__()
        self.boxes = {"min": ValueBox(BOX_WIDTH), "max": ValueBox(BOX_WIDTH)}
        for (end, box), hint in zip(self.boxes.items(), hints, strict=True):
            box.setAccessibleName(f"{title} {end}")
            box.setPlaceholderText(hint)
            box.typed.connect(lambda text, end=end: typed(end, text.strip().removesuffix(unit).strip()))
        after = Caption(unit, "small")
        after.setFixedWidth(24)
        self.setLayout(row(self.boxes["min"], label("to", "small"), self.boxes["max"], after, spacing=TIGHT))
        self.setSizePolicy(self.sizePolicy().Policy.Fixed, self.sizePolicy().Policy.Fixed)

    def show_ends(self, ends: Mapping[str, float], scale: float = 1) -> None:
        for end, box in self.boxes.items():
            box.show_text(f"{ends[end] * scale:.10g}" if end in ends else "")
