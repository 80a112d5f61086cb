"""Edits all that a design's file says. The sections for its targets are in target_editor.py."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from workbench.features.design.ui.edits import moved_end, plus_opponent, read_typed
from workbench.features.design.ui.parts import BOX_WIDTH, TITLE_WIDTH, Ends, RowList, Section
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.target_editor import OpponentGroup, TargetGroup, opponent_options
from workbench.gui.session.document import Document, reporting
from workbench.gui.theme import GAP, TIGHT
from workbench.gui.widgets.basic import Caption, enable, icon_button, label, one_line, push_button, tip
from workbench.gui.widgets.inputs import ValueBox
from workbench.gui.widgets.layouts import column, row, tab_after
from workbench.gui.widgets.pickers import Chooser, Option
from workbench.model.designs import MAX_OPPONENTS, Band, Design
from workbench.model.game import Brain
from workbench.model.parameters import Choice, Parameter, Ranged
from workbench.model.presets import Behaviour, Preset


class Editor(QWidget):
    """It follows the document only while it is on show."""

    def __init__(self, state: DesignState, follows: QWidget) -> None:
        """Tab leads here from `follows`."""
        super().__init__()
        self._state = state
        self._follows = follows
        self._widgets = 0  # When their number changes, the order of Tab is set again.
        self._design: Design
        self.opponents: RowList[int, OpponentGroup] = RowList(partial(OpponentGroup, state), GAP)
        self.adder = Chooser("Add an opponent", "Add an opponent…", on_choice=self._add_opponent)
        self.shared = TargetGroup(state)
        self.freedoms = VariedParameters(state.document)
        self.rules = FixedRules(state.document)
        self.about = About(state.document)
        self._sections = self.shared, self.freedoms, self.rules, self.about
        self.setLayout(column(self.opponents, row(self.adder, None), *self._sections, None))
        state.document.changed.connect(self._refresh)
        state.files.changed.connect(self._refresh)
        state.scoring.changed.connect(self._refresh_card)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible() and (design := self._state.document.written_design):
            self._design = design
            self.opponents.keep(range(len(design.opponents)))
            for section in *self.opponents.of.values(), *self._sections:
                section.show_design(design)
            self.adder.offer(opponent_options(design, self._state.files.entries))
            enable(self.adder, len(design.opponents) < MAX_OPPONENTS)
            self._refresh_card()
            count = len([*self.findChildren(QWidget)])
            if count != self._widgets:
                self._widgets = count
                tab_after(self._follows, self)

    def _refresh_card(self) -> None:
        scoring = self._state.scoring
        # If the design has changed, `_refresh` comes next.
        if self.isVisible() and self._design == self._state.document.written_design:
            for group in *self.opponents.of.values(), self.shared:
                group.show_card(scoring.shown, scoring.veiled)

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


class VariedParameters(Section):
    """It says which parameters of the brain on the sliders a search may change, and how far."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._player: Behaviour
        self.rows: RowList[tuple[Brain, str], VariedRow] = RowList(lambda key: VariedRow(self, *key))
        self._hint = Caption(style="small")
        self.fill(row(label("May vary", "heading"), self._hint), self.rows, self.problem)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        self._player = self.document.setup.matchup.players[design.side]
        params = {name: self._player.params[name] for name in self._player.brain.params.searchable()}
        hint = "A search changes only what is ticked, within these limits."
        self._hint.setText(hint if params else "This brain has no parameters.")
        self.rows.keep((self._player.brain, name) for name in params)
        for (_, name), line in self.rows.of.items():
            free = design.vary is None or name in design.vary
            line.show_state(free, design.limits.get(name, Band()), params[name])

    def set_free(self, name: str, free: bool) -> None:
        varied = self.design.with_player(self._player).varied
        names = self._player.brain.params.searchable()
        vary = tuple(each for each in names if (free if each == name else each in varied))
        what = "unlock a parameter" if free else "lock a parameter"
        self.edit(what, vary=None if len(vary) == len(names) else vary)

    def move_end(self, parameter: Ranged[Any], end: str, text: str) -> None:
        with self.showing_refusal():
            limits = {name: band for name, band in self.design.limits.items() if name in self._player.params}
            value = read_typed(parameter, text) if text else None
            allowed = Band(parameter.low, parameter.high)
            band = moved_end(limits.pop(parameter.name, Band()), end, value, allowed)
            limits |= {parameter.name: band} if band != Band() else {}
            self.edit(f"change the limits of {parameter.title}", limits=limits)


class VariedRow(QWidget):
    def __init__(self, section: VariedParameters, brain: Brain, name: str) -> None:
        super().__init__()
        self._parameter = parameter = brain.params.parameters()[name]
        self.free = QCheckBox(parameter.title.replace("&", "&&"))
        self.free.setMinimumWidth(TITLE_WIDTH)
        self.free.clicked.connect(lambda: section.set_free(name, self.free.isChecked()))
        self.ends = None
        self._note = Caption(style="small")
        if isinstance(parameter, Ranged):
            hints = map(parameter.show, parameter.track)
            self.ends = Ends(parameter.title, parameter.unit, partial(section.move_end, parameter), hints)
            self.ends.setToolTip(tip("Left empty, a limit is the end of the slider.", parameter.allowed))
        self.setLayout(row(self.free, *filter(None, [self.ends]), self._note, spacing=TIGHT))
        self.setMinimumHeight(24)
        self.setToolTip(tip(parameter.help))

    def show_state(self, free: bool, limits: Band, value: object) -> None:
        parameter = self._parameter
        self.free.setChecked(free)
        free_note = "" if self.ends else f"any {parameter.kind}"
        self._note.setText(free_note if free else f"locked at {parameter.show(value)} {parameter.unit}")
        if self.ends:
            self.ends.show_ends(limits.to_dict())


class FixedRules(Section):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._parameters = document.setup.game.rules.parameters()
        self.rows: RowList[str, RuleRow] = RowList(lambda name: RuleRow(self, self._parameters[name]))
        self.adder = Chooser("Fix a rule", "Fix a rule…")
        self.adder.chosen.connect(lambda name: self.set_rule(name, document.setup.matchup.rules[name]))
        hint = Caption("The others are as on the left.", "small")
        self.fill(row(label("Fixed rules", "heading"), hint, self.adder), self.rows, self.problem)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        self.rows.keep(design.rules)
        for name, rule in self.rows.of.items():
            rule.show_value(design.rules[name], self.document.setup.matchup.rules[name])
        groups: dict[str, list[Option]] = {}
        for name, item in self._parameters.items():
            if name not in design.rules:
                groups.setdefault(item.group, []).append((item.title, name, item.help))
        self.adder.offer(groups)

    def set_rule(self, name: str, given: object) -> None:
        parameter = self._parameters[name]
        with self.showing_refusal():
            value = read_typed(parameter, given)
            self.edit(f"fix {parameter.title}", rules={**self.design.rules, name: value})

    def release(self, name: str) -> None:
        others = {key: value for key, value in self.design.rules.items() if key != name}
        self.adder.setFocus()
        self.edit("release a rule", rules=others)


class RuleRow(QWidget):
    def __init__(self, section: FixedRules, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._parameter = parameter
        give = partial(section.set_rule, parameter.name)
        self.input: Chooser | ValueBox
        if isinstance(parameter, Choice):
            self.input = Chooser(parameter.title, on_choice=give)
        else:
            self.input = ValueBox(BOX_WIDTH, parameter.title, give)
        self.input.setFixedWidth(BOX_WIDTH if isinstance(parameter, Ranged) else 128)
        self._note = Caption(style="small")
        title = Caption(parameter.title)
        title.setFixedWidth(TITLE_WIDTH)
        about = f"Release {parameter.title}"
        self.remove_button = icon_button("close", about, lambda: section.release(parameter.name))
        unit = label(parameter.unit, "small")
        self.setLayout(row(title, self.input, unit, self._note, self.remove_button, spacing=TIGHT))
        self.setToolTip(tip(parameter.title, parameter.help, f"{parameter.name}: {parameter.allowed}"))

    def show_value(self, value: object, in_arena: object) -> None:
        parameter = self._parameter
        if isinstance(self.input, ValueBox):
            self.input.show_text(parameter.show(value))
        elif isinstance(parameter, Choice):
            self.input.offer({"": [(parameter.show(each), each, "") for each in parameter.options]}, value)
        self._note.setText("" if value == in_arena else f"The arena plays with {parameter.show(in_arena)}.")
