"""Edits all that a design's file says. Most of its sections are in the other `_editor` files."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QScrollArea, QWidget

from workbench.features.design.ui.curve_editor import CurveEditor
from workbench.features.design.ui.curves import in_order
from workbench.features.design.ui.edits import free_scenario_name, plus_opponent
from workbench.features.design.ui.parts import RowList, Section
from workbench.features.design.ui.rule_editor import FixedRules
from workbench.features.design.ui.search_editor import ObjectiveEditor, VariedParameters
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.target_editor import (
    OpponentGroup,
    ScenarioGroup,
    TargetGroup,
    opponent_options,
)
from workbench.gui.session.document import Document, reporting
from workbench.gui.theme import GAP
from workbench.gui.widgets.basic import Caption, enable, label, one_line, push_button, tip
from workbench.gui.widgets.inputs import ValueBox
from workbench.gui.widgets.layouts import column, row, tab_after
from workbench.gui.widgets.pickers import Chooser
from workbench.model.designs import MAX_OPPONENTS, MAX_SCENARIOS, Design, Scenario
from workbench.model.presets import Preset


class Editor(QWidget):
    """It follows the document only while it is on show."""

    def __init__(self, state: DesignState, follows: QWidget) -> None:
        """Tab leads here from `follows`."""
        super().__init__()
        self._state = state
        self._follows = follows
        self._widgets: object = None  # When their number or order changes, the order of Tab is set again.
        self._design: Design
        self.opponents: RowList[int, OpponentGroup] = RowList(partial(OpponentGroup, state), GAP)
        self.adder = Chooser("Add an opponent", "Add an opponent…", on_choice=self._add_opponent)
        self.curve = CurveEditor(state)
        self.shared = TargetGroup(state)
        self.scenarios: RowList[int, ScenarioGroup] = RowList(partial(ScenarioGroup, state), GAP)
        about = "A level, a wave or another set of rules, with targets of its own."
        self.scenario_button = push_button("Add a scenario", self._add_scenario, about)
        self.objective = ObjectiveEditor(state)
        self.freedoms = VariedParameters(state.document)
        self.rules = FixedRules(state.document)
        self.about = About(state.document)
        last = self.objective, self.freedoms, self.rules, self.about
        self._sections = self.curve, self.shared, *last
        targets = self.opponents, row(self.adder, None), self.shared, self.scenarios
        self.setLayout(
            column(self.curve, *targets, row(self.scenario_button, self.curve.adder, None), *last, None)
        )
        game = state.document.setup.game
        self.adder.setVisible(game.seats > 1)
        self.scenario_button.setVisible(bool(game.rules.parameters()))
        state.document.changed.connect(self._refresh)
        state.files.changed.connect(self._refresh)
        state.gauges_changed.connect(self._refresh)
        state.scoring.changed.connect(self._refresh_card)
        self.curve.begun.connect(self._reveal_curve)

    def hideEvent(self, event: QHideEvent) -> None:
        self._state.reaching.look_at(None)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible() and (design := self._state.document.written_design):
            self._design = design
            self.opponents.keep(range(len(design.opponents)))
            self.scenarios.keep(in_order(design))
            for section in *self.opponents.of.values(), *self.scenarios.of.values(), *self._sections:
                section.show_design(design)
            if design.opponents:
                self.adder.offer(opponent_options(design, self._state.files.entries))
            enable(self.scenario_button, len(design.scenarios) < MAX_SCENARIOS)
            enable(self.adder, len(design.opponents) < MAX_OPPONENTS)
            self._refresh_card()
            widgets = len([*self.findChildren(QWidget)]), list(self.scenarios.of)
            if widgets != self._widgets:
                self._widgets = widgets
                tab_after(self._follows, self)

    def _refresh_card(self) -> None:
        scoring = self._state.scoring
        # If the design has changed, `_refresh` comes next.
        if self.isVisible() and self._design == self._state.document.written_design:
            for group in *self.opponents.of.values(), self.shared, *self.scenarios.of.values():
                group.show_card(scoring.shown, scoring.veiled)
            self.objective.show_card(scoring.shown, scoring.veiled)
            self.curve.show_figures()

    def _reveal_curve(self) -> None:
        if (viewport := self.parentWidget()) and isinstance(area := viewport.parentWidget(), QScrollArea):
            area.verticalScrollBar().setValue(0)

    def _add_scenario(self) -> None:
        with reporting(self._state.document):
            earlier = self._design.scenarios
            added = Scenario(free_scenario_name(f"scenario_{len(earlier) + 1}", earlier))
            self._state.document.edit_design("add a scenario", scenarios=(*earlier, added))
            self.scenarios.of[len(earlier)].name.setFocus(Qt.FocusReason.TabFocusReason)

    def _add_opponent(self, preset: Preset) -> None:
        with reporting(self._state.document):
            opponents = plus_opponent(self._design, preset)
            self._state.document.edit_design("add an opponent", opponents=opponents)


class About(Section):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name = ValueBox(0, "Name", self._rename)
        self.name.setMaximumWidth(10_000)
        self.name.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.notes = QPlainTextEdit()
        self.notes.setPlaceholderText("How the AI should feel, in words (optional)")
        self.notes.setAccessibleName("Notes")
        self.notes.setTabChangesFocus(True)
        self.notes.setFixedHeight(76)
        self.notes.textChanged.connect(self._take_notes)
        self.start_button = push_button("Use the sliders' preset", self._take_start)
        self._start = Caption()
        about = "The preset that commands check, and that opening the design puts on the sliders."
        self._start.setToolTip(tip(about))
        name, notes, start = (label(text, "muted", width=46) for text in ("Name", "Notes", "Start"))
        start_row = row(start, self._start, self.start_button)
        self.fill(row(name, self.name), row(notes, self.notes), start_row, self.problem)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        self.name.show_text(design.name)
        if design.notes != self.notes.toPlainText():
            with QSignalBlocker(self.notes):
                self.notes.setPlainText(design.notes)
        self._start.setText(one_line(design.start.name))
        enable(self.start_button, self.document.setup.presets[design.side].path != design.start.path)

    def _rename(self, text: str) -> None:
        if text.strip():
            self.edit("rename the design", name=text.strip())

    def _take_notes(self) -> None:
        self.document.edit_design("change the notes", continued=True, notes=self.notes.toPlainText())

    def _take_start(self) -> None:
        self.edit("change the design's start", start=self.document.setup.presets[self.design.side])
