"""All that a design's file says, to edit."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from workbench.features.design.ui.edits import new_opponent
from workbench.features.design.ui.options import opponent_options
from workbench.features.design.ui.parts import RowList, Section
from workbench.features.design.ui.search_editor import FixedRules, Freedoms
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.target_editor import OpponentGroup, TargetGroup
from workbench.gui.controls.chooser import Chooser
from workbench.gui.controls.inputs import ValueBox
from workbench.gui.session.document import Document, reporting
from workbench.gui.theme import GAP
from workbench.gui.widgets import Caption, column, enable, label, one_line, row, tab_after, tip
from workbench.model.designs import MAX_OPPONENTS, Design
from workbench.model.presets import Preset


class Editor(QWidget):
    """It follows the document only while it is on show."""

    def __init__(self, state: DesignState, follows: QWidget) -> None:
        """Tab leads here from `follows`."""
        super().__init__()
        self._state, self._follows, self._widgets = state, follows, 0
        self._design: Design
        self.opponents: RowList[int, OpponentGroup] = RowList(partial(OpponentGroup, state), GAP)
        self.adder = Chooser("Add an opponent", "Add an opponent…")
        self.adder.chosen.connect(self._add_opponent)
        self.shared = TargetGroup(state, None, label("Against every opponent", "heading"))
        self.freedoms, self.rules = Freedoms(state.document), FixedRules(state.document)
        self.about = About(state.document)
        self.setLayout(
            column(
                self.opponents,
                row(self.adder, None),
                self.shared,
                self.freedoms,
                self.rules,
                self.about,
                None,
            )
        )
        state.document.changed.connect(self._refresh)
        state.files.changed.connect(self._refresh)
        state.scoring.changed.connect(self._refresh_card)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible() and (design := self._state.document.written_design):
            self._design = design
            self.opponents.keep(range(len(design.opponents)))
            for section in *self.opponents.of.values(), self.shared, self.freedoms, self.rules, self.about:
                section.show_design(design)
            self.adder.offer(opponent_options(design, self._state.files.entries))
            enable(self.adder, len(design.opponents) < MAX_OPPONENTS)
            self._refresh_card()
            if self._widgets != (count := len([*self.findChildren(QWidget)])):
                self._widgets = count
                tab_after(self._follows, self)

    def _refresh_card(self) -> None:
        scoring = self._state.scoring
        if (
            self.isVisible() and self._design == self._state.document.written_design
        ):  # else `_refresh` is next
            for group in *self.opponents.of.values(), self.shared:
                group.show_card(scoring.shown, scoring.veiled)

    def _add_opponent(self, preset: Preset) -> None:
        with reporting(self._state.document):
            others = self._design.opponents
            self._state.document.edit_design(
                "add an opponent", opponents=(*others, new_opponent(preset, others))
            )


class About(Section):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name, self.notes = ValueBox(0), QPlainTextEdit()
        self.name.setMaximumWidth(10_000)
        self.name.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.name.setAccessibleName("Name")
        self.name.typed.connect(self._rename)
        self.notes.setPlaceholderText("How the AI should feel, in words (optional)")
        self.notes.setAccessibleName("Notes")
        self.notes.setTabChangesFocus(True)
        self.notes.setFixedHeight(76)
        self.notes.textChanged.connect(self._take_notes)
        self._start, self.start_button = Caption(), QPushButton("Use the sliders' preset")
        self._start.setToolTip(
            tip("The preset that commands check, and that opening the design puts on the sliders.")
        )
        self.start_button.clicked.connect(self._take_start)
        lines: dict[str, list[QWidget]] = {
            "Name": [self.name],
            "Notes": [self.notes],
            "Start": [self._start, self.start_button],
        }
        self.fill(*(row(_title(name), *parts) for name, parts in lines.items()), self.problem)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        chosen = self.document.setup.presets[design.side]
        self.name.show_text(design.name)
        if design.notes != self.notes.toPlainText():
            with QSignalBlocker(self.notes):
                self.notes.setPlainText(design.notes)
        self._start.setText(one_line(design.start.name))
        enable(self.start_button, chosen.path != design.start.path)

    def _rename(self, text: str) -> None:
        if text.strip():
            self.edit("rename the design", lambda: {"name": text.strip()})

    def _take_notes(self) -> None:
        self.document.edit_design("change the notes", continued=True, notes=self.notes.toPlainText())

    def _take_start(self) -> None:
        self.edit(
            "change the design's start", lambda: {"start": self.document.setup.presets[self.design.side]}
        )


def _title(text: str) -> QWidget:
    title = label(text, "muted")
    title.setFixedWidth(46)
    return title
