"""What the sections of the editor are made of, and what their lists offer."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QWidget

from workbench.gui.session.document import Document
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import Caption, label, sentence
from workbench.gui.widgets.inputs import ValueBox
from workbench.gui.widgets.layouts import Card, column, row
from workbench.gui.widgets.pickers import Option
from workbench.model.designs import Design
from workbench.model.errors import InputError
from workbench.model.gauges import Gauge, gauges

K = TypeVar("K", bound=Hashable)
W = TypeVar("W", bound=QWidget)

# Every row has these widths, so that those of all sections line up.
TITLE_WIDTH = 156
BOX_WIDTH = 48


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

    def edit(self, what: str, **changes: Any) -> None:
        """`changes` are to fields of the design."""
        with self.showing_refusal():
            self.document.edit_design(what, **changes)

    @contextmanager
    def showing_refusal(self) -> Iterator[None]:
        self.problem.hide()
        try:
            yield
        except InputError as error:
            self.problem.setText(sentence(str(error)))
            self.problem.show()


class RowList(QWidget, Generic[K, W]):
    """A widget for each key. One that stays is kept, with its focus and whatever is being typed in it."""

    def __init__(self, make: Callable[[K], W], spacing: int = 2) -> None:
        super().__init__()
        self.of: dict[K, W] = {}
        self._make = make
        self._column = column(spacing=spacing)
        self.setLayout(self._column)

    def keep(self, keys: Iterable[K]) -> None:
        keys = list(keys)
        if keys != list(self.of):
            earlier = self.of
            self.of = {key: self.of.get(key) or self._make(key) for key in keys}
            for key in earlier.keys() - keys:
                boxes: Iterable[ValueBox] = earlier[key].findChildren(ValueBox)
                for box in boxes:
                    box.blockSignals(True)  # Losing the focus must not enter what was typed.
                earlier[key].hide()
                earlier[key].deleteLater()
            for widget in self.of.values():
                self._column.removeWidget(widget)
                self._column.addWidget(widget)
                widget.raise_()  # This gives it its place among the children, which Tab follows.
                widget.show()
        self.setVisible(bool(keys))


class Ends(QWidget):
    """The two ends of a range. Either may be left empty."""

    def __init__(
        self, title: str, unit: str, typed: Callable[[str, str], None], hints: Iterable[str]
    ) -> None:
        """`typed` is given "min" or "max", and the text without its unit."""
        super().__init__()
        self.boxes = {end: ValueBox(BOX_WIDTH, f"{title} {end}") for end in ("min", "max")}
        for (end, box), hint in zip(self.boxes.items(), hints, strict=True):
            box.setPlaceholderText(hint)
            box.typed.connect(lambda text, end=end: typed(end, text.strip().removesuffix(unit).strip()))
        after = Caption(unit, "small")
        after.setFixedWidth(24)
        self.setLayout(row(self.boxes["min"], label("to", "small"), self.boxes["max"], after, spacing=TIGHT))
        self.setSizePolicy(self.sizePolicy().Policy.Fixed, self.sizePolicy().Policy.Fixed)

    def show_ends(self, ends: Mapping[str, float], scale: float = 1) -> None:
        for end, box in self.boxes.items():
            box.show_text(f"{ends[end] * scale:.10g}" if end in ends else "")


def gauge_options(design: Design, taken: Container[Gauge] = ()) -> dict[str, list[Option]]:
    free = [gauge for gauge in gauges(design.game, design.side).values() if gauge not in taken]
    return {
        heading: [(gauge.label, gauge, gauge.metric.help) for gauge in free if gauge.of_opponent == whose]
        for heading, whose in (("The AI's", False), ("Its opponent's", True))
    }
