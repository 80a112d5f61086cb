"""What the class and its fields are called in the user's code."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.features.export.format_table import (
    FORMATS,
    checked_class_name,
    usual_class_name,
    usual_field_name,
)
from workbench.features.export.ui.code import code_font
from workbench.features.export.ui.state import ExportState
from workbench.gui.theme import GAP, TIGHT
from workbench.gui.widgets import Card, column, label, row, scrolling, tip
from workbench.model.errors import InputError
from workbench.model.game import Brain

_LABEL_WIDTH = 112


class Names(Card):
    """Each parameter of the game has a box, which is on show while a chosen preset has that parameter."""

    def __init__(self, exporting: ExportState) -> None:
        super().__init__()
        self._exporting = exporting
        self._form = column(spacing=TIGHT)
        self._lines: dict[QLineEdit, QWidget] = {}
        self.class_box = self._add("Class", "The class that holds a preset's values.", self._name_class)
        brains = exporting.draft.game.brains.values()
        parameters = {name: item for brain in brains for name, item in brain.params.parameters().items()}
        self.boxes = {
            name: self._add(item.title, item.help, partial(self._name_field, name))
            for name, item in parameters.items()
        }
        self._hint, content = label(style="small", wrap=True), QWidget()
        content.setLayout(column(self._form, self._hint, None))
        area = scrolling(content)
        area.setObjectName("inset")
        self.fill(label("Names in your code", "heading"), area, spacing=GAP)

    def show_brains(self, brains: list[Brain]) -> None:
        draft = self._exporting.draft
        format, used = FORMATS[draft.format], {name for brain in brains for name in brain.params.parameters()}
        self._lines[self.class_box].setVisible(format.has_class)
        usual = usual_class_name(format, draft.game, brains)
        _show(self.class_box, draft.class_name, usual, partial(checked_class_name, format))
        for name, box in self.boxes.items():
            self._lines[box].setVisible(name in used)
            _show(box, draft.fields.get(name, ""), usual_field_name(format, name), format.language.checked)
        self._hint.setText(
            "Type over a name to match your code."
            if used
            else "Tick a preset that has parameters to name them."
        )

    def _add(self, title: str, help: str, rename: Callable[[str], None]) -> QLineEdit:
        box, caption, line = QLineEdit(), label(title, wrap=True), QWidget()
        box.setFont(code_font())
        box.setAccessibleName(f"Name for {title}")
        box.textEdited.connect(lambda text: rename(text.strip()))
        caption.setFixedWidth(_LABEL_WIDTH)
        caption.setToolTip(tip(title, help))
        line.setLayout(row(caption, box))
        self._form.addWidget(line)
        self._lines[box] = line
        return box

    def _name_class(self, name: str) -> None:
        self._exporting.edit(class_name=name)

    def _name_field(self, parameter: str, name: str) -> None:
        fields = {**self._exporting.draft.fields, parameter: name}
        self._exporting.edit(fields={key: text for key, text in fields.items() if text})


def _show(box: QLineEdit, name: str, usual: str, check: Callable[[str], str]) -> None:
    if box.text().strip() != name:
        box.setText(name)
    box.setPlaceholderText(usual)
    refused = True
    with suppress(InputError):  # the plan reports it
        refused = not check(name or usual)
    if box.property("refused") != refused:
        box.setProperty("refused", refused)
        box.style().polish(box)
