"""Rows that give rules their values, for the whole design or for one scenario."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from workbench.features.design.ui.edits import read_typed
from workbench.features.design.ui.parts import BOX_WIDTH, TITLE_WIDTH, RowList, Section, rule_options
from workbench.gui.session.document import Document
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import Caption, icon_button, label, tip
from workbench.gui.widgets.inputs import ValueBox
from workbench.gui.widgets.layouts import row
from workbench.gui.widgets.pickers import Chooser
from workbench.model.designs import Design
from workbench.model.parameters import Choice, Parameter, Ranged
from workbench.model.settings import Values


class RuleList(RowList[str, "RuleRow"]):
    """Its `adder` is for the section to place."""

    def __init__(self, section: Section, prompt: str, set_rules: Callable[[str, Values], None]) -> None:
        """`set_rules` is given the name of the edit, and all the rules."""
        self._parameters = section.document.setup.game.rules.parameters()
        super().__init__(lambda name: RuleRow(self, self._parameters[name]))
        self._section = section
        self._set_rules = set_rules
        self._rules: Values = {}
        self.adder = Chooser(prompt, f"{prompt}…")
        self.adder.chosen.connect(
            lambda name: self.set_rule(name, section.document.setup.matchup.rules[name])
        )

    def show_rules(self, rules: Values) -> None:
        self._rules = rules
        self.keep(rules)
        for name, rule in self.of.items():
            rule.show_value(rules[name])
        self.adder.offer(
            rule_options({key: item for key, item in self._parameters.items() if key not in rules})
        )

    def set_rule(self, name: str, given: object) -> None:
        parameter = self._parameters[name]
        with self._section.showing_refusal():
            self._set_rules(f"fix {parameter.title}", {**self._rules, name: read_typed(parameter, given)})

    def release(self, name: str) -> None:
        self.adder.setFocus()
        self._set_rules("release a rule", {key: value for key, value in self._rules.items() if key != name})


class RuleRow(QWidget):
    def __init__(self, rules: RuleList, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._parameter = parameter
        give = partial(rules.set_rule, parameter.name)
        self.input: Chooser | ValueBox
        if isinstance(parameter, Choice):
            self.input = Chooser(parameter.title, on_choice=give)
        else:
            self.input = ValueBox(BOX_WIDTH, parameter.title, give)
        self.input.setFixedWidth(BOX_WIDTH if isinstance(parameter, Ranged) else 128)
        self.note = Caption(style="small")
        title = Caption(parameter.title)
        title.setFixedWidth(TITLE_WIDTH)
        about = f"Release {parameter.title}"
        self.remove_button = icon_button("close", about, lambda: rules.release(parameter.name))
        self.remove_button.setToolTip(tip(about))
        unit = label(parameter.unit, "small")
        self.setLayout(row(title, self.input, unit, self.note, self.remove_button, spacing=TIGHT))
        self.setToolTip(tip(parameter.title, parameter.help, f"{parameter.name}: {parameter.allowed}"))

    def show_value(self, value: object) -> None:
        parameter = self._parameter
        if isinstance(self.input, ValueBox):
            self.input.show_text(parameter.show(value))
        elif isinstance(parameter, Choice):
            self.input.offer({"": [(parameter.show(each), each, "") for each in parameter.options]}, value)


class FixedRules(Section):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.rows = RuleList(self, "Fix a rule", lambda what, rules: self.edit(what, rules=rules))
        self.adder = self.rows.adder
        hint = Caption("The others are as on the left.", "small")
        self.fill(row(label("Fixed rules", "heading"), hint, self.adder), self.rows, self.problem)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        self.setVisible(bool(design.game.rules.parameters()))
        self.rows.show_rules(design.rules)
        setup = self.document.setup
        for name, rule in self.rows.of.items():
            in_arena = setup.matchup.rules[name]
            shown = design.game.rules.parameters()[name].show(in_arena)
            if name in design.tuned_rules:
                rule.note.setText("It may vary, so this is only its start.")
            elif name in setup.presets[design.side].rules:
                rule.note.setText(f"The preset brings its own, now {shown}.")
            else:
                rule.note.setText("" if design.rules[name] == in_arena else f"The arena plays with {shown}.")
