"""Which parameters a search may change and how far, and the rules that a design fixes."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.features.design.ui.edits import moved_end, read_typed
from workbench.features.design.ui.parts import BOX_WIDTH, TITLE_WIDTH, Ends, RowList, Section
from workbench.gui.controls.chooser import Chooser, Option
from workbench.gui.controls.inputs import ValueBox
from workbench.gui.session.document import Document
from workbench.gui.theme import TIGHT
from workbench.gui.widgets import Caption, icon_button, label, row, tip
from workbench.model.designs import Band, Design
from workbench.model.parameters import Choice, Parameter, Ranged
from workbench.model.presets import Behaviour


class Freedoms(Section):
    """Of the brain that is on the sliders."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._player: Behaviour
        self.rows: RowList[tuple[object, str], FreedomRow] = RowList(self._new_row)
        self._hint = Caption(style="small")
        self.fill(row(label("May vary", "heading"), self._hint), self.rows, self.problem)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        self._player = self.document.setup.matchup.players[design.side]
        params = {name: self._player.params[name] for name in self._player.brain.params.searchable()}
        self._hint.setText(
            "A search changes only what is ticked, within these limits."
            if params
            else "This brain has no parameters."
        )
        self.rows.keep((self._player.brain, name) for name in params)
        for (_, name), freedom in self.rows.of.items():
            freedom.show_state(
                design.vary is None or name in design.vary, design.limits.get(name, Band()), params[name]
            )

    def set_free(self, name: str, free: bool) -> None:
        varied = self.design.with_player(self._player).varied
        names = self._player.brain.params.searchable()
        vary = tuple(each for each in names if (free if each == name else each in varied))
        everything = len(vary) == len(names)
        self.edit(
            "unlock a parameter" if free else "lock a parameter",
            lambda: {"vary": None if everything else vary},
        )

    def move_end(self, parameter: Ranged[Any], end: str, text: str) -> None:
        def changes() -> dict[str, Any]:
            limits = {name: band for name, band in self.design.limits.items() if name in self._player.params}
            value = read_typed(parameter, text) if text else None
            band = moved_end(
                limits.pop(parameter.name, Band()), end, value, Band(parameter.low, parameter.high)
            )
            return {"limits": limits | ({parameter.name: band} if band != Band() else {})}

        self.edit(f"change the limits of {parameter.title}", changes)

    def _new_row(self, key: tuple[object, str]) -> "FreedomRow":
        return FreedomRow(self, self._player.brain.params.parameters()[key[1]])


class FreedomRow(QWidget):
    def __init__(self, section: Freedoms, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._parameter = parameter
        self.free = QCheckBox(parameter.title.replace("&", "&&"))
        self.free.setMinimumWidth(TITLE_WIDTH)
        self.free.clicked.connect(lambda: section.set_free(parameter.name, self.free.isChecked()))
        self.ends, self._note = None, Caption(style="small")
        if isinstance(parameter, Ranged):
            typed, hints = partial(section.move_end, parameter), map(parameter.show, parameter.track)
            self.ends = Ends(parameter.title, parameter.unit, typed, hints)
            self.ends.setToolTip(tip("Left empty, a limit is the end of the slider.", parameter.allowed))
        self.setLayout(row(self.free, *filter(None, [self.ends]), self._note, spacing=TIGHT))
        self.setMinimumHeight(24)
        self.setToolTip(tip(parameter.help))

    def show_state(self, free: bool, limits: Band, value: object) -> None:
        parameter = self._parameter
        self.free.setChecked(free)
        self._note.setText(
            ("" if self.ends else f"any {parameter.kind}")
            if free
            else f"locked at {parameter.show(value)} {parameter.unit}"
        )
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
        self.edit(
            f"fix {parameter.title}",
            lambda: {"rules": {**self.design.rules, name: read_typed(parameter, given)}},
        )

    def release(self, name: str) -> None:
        others = {key: value for key, value in self.design.rules.items() if key != name}
        self.adder.setFocus()
        self.edit("release a rule", lambda: {"rules": others})


class RuleRow(QWidget):
    def __init__(self, section: FixedRules, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._parameter, give = parameter, partial(section.set_rule, parameter.name)
        self.input: Chooser | ValueBox
        if isinstance(parameter, Choice):
            self.input = Chooser(parameter.title)
            self.input.chosen.connect(give)
        else:
            self.input = ValueBox(BOX_WIDTH)
            self.input.setAccessibleName(parameter.title)
            self.input.typed.connect(give)
        self.input.setFixedWidth(BOX_WIDTH if isinstance(parameter, Ranged) else 128)
        title, self._note = Caption(parameter.title), Caption(style="small")
        title.setFixedWidth(TITLE_WIDTH)
        self.remove_button = icon_button(
            "close", f"Release {parameter.title}", lambda: section.release(parameter.name)
        )
        self.setLayout(
            row(
                title,
                self.input,
                label(parameter.unit, "small"),
                self._note,
                self.remove_button,
                spacing=TIGHT,
            )
        )
        self.setToolTip(tip(parameter.title, parameter.help, f"{parameter.name}: {parameter.allowed}"))

    def show_value(self, value: object, on_the_left: object) -> None:
        parameter = self._parameter
        if isinstance(self.input, ValueBox):
            self.input.show_text(parameter.show(value))
        elif isinstance(parameter, Choice):
            self.input.offer({"": [(parameter.show(each), each, "") for each in parameter.options]}, value)
        self._note.setText(f"The arena plays with {parameter.show(on_the_left)}." * (value != on_the_left))
