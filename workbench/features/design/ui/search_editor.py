"""The sections that steer a search: what it may change, and what it makes as low or as high as it can."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.features.design.scorecards import Scorecard
from workbench.features.design.ui.edits import moved_end, read_typed, read_typed_step
from workbench.features.design.ui.parts import (
    TITLE_WIDTH,
    Ends,
    GaugeChooser,
    RowList,
    Section,
    gauge_options,
    rule_options,
)
from workbench.features.design.ui.state import DesignState
from workbench.features.design.wording import objective_text
from workbench.gui.session.document import Document
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import Caption, enable, icon_button, label, release_focus, tip
from workbench.gui.widgets.inputs import ValueBox
from workbench.gui.widgets.layouts import panel, row
from workbench.gui.widgets.pickers import Chooser
from workbench.model.designs import Band, Design, Objective
from workbench.model.game import Brain
from workbench.model.gauges import Gauge
from workbench.model.knobs import RULES
from workbench.model.parameters import Mix, Parameter, Ranged
from workbench.stats.wording import value_text

T = TypeVar("T")

_FEW_RULES = 6  # Up to so many are all listed. Of more, only those that the design names.
_DIRECTIONS = [("Minimise", False, ""), ("Maximise", True, "")]

_STEP_WIDTH = 58  # It has room for 0.001.


class ObjectiveEditor(Section):
    def __init__(self, state: DesignState) -> None:
        super().__init__(state.document)
        self._state = state
        self.adder = Chooser("Minimise or maximise a metric", "Choose a metric…", on_choice=self._choose)
        self._hint = Caption("As low or as high as the targets allow.", "small")
        self.direction = Chooser("Direction", on_choice=self._turn)
        self.direction.setMinimumContentsLength(8)
        self.gauge = GaugeChooser(self._choose)
        self.value = Caption(right=True)
        self.remove_button = icon_button("close", "Remove the objective", self._remove)
        line = row(self.direction, self.gauge, self.value, self.remove_button, spacing=TIGHT)
        line.setStretch(1, 3)
        self._line = panel(line)
        self.fill(row(label("Objective", "heading"), self._hint, self.adder), self._line, self.problem)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        objective = design.objective
        self.adder.setVisible(not objective)
        self._line.setVisible(bool(objective))
        if objective:
            self.direction.offer({"": _DIRECTIONS}, objective.maximize)
            self.gauge.show_gauge(self._state.gauges_of(design.side), design, objective.gauge)
        else:
            self.adder.offer(gauge_options(design, self._state.gauges_of(design.side)))

    def show_card(self, card: Scorecard | None, veiled: bool) -> None:
        objective = self.design.objective
        enable(self.value, not veiled)
        if objective and card and card.matches and card.design.objective == objective:
            self.value.setText(value_text(objective.gauge.metric, card.objective))
            self.value.setToolTip(tip(objective_text(card)))
        else:
            self.value.clear()

    def _choose(self, gauge: Gauge) -> None:
        earlier = self.design.objective
        self.edit("change the objective", objective=Objective(gauge, bool(earlier and earlier.maximize)))
        if not earlier:
            self.direction.setFocus()

    def _turn(self, maximize: bool) -> None:
        if objective := self.design.objective:
            self.edit("change the objective", objective=objective._replace(maximize=maximize))

    def _remove(self) -> None:
        release_focus(self._line)
        self.edit("remove the objective", objective=None)


class VariedParameters(Section):
    """It says which parameters of the brain on the sliders, and which rules, a search may change, and how."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._present: Design  # This is the design with the player on the sliders.
        self.rows: RowList[tuple[Brain, str], VariedRow] = RowList(self._make_row)
        self.rule_rows: RowList[tuple[Brain, str], VariedRow] = RowList(self._make_row)
        self._rules_heading = label("Rules", "muted")
        self.adder = Chooser(
            "Tune a rule", "Tune a rule…", on_choice=lambda name: self.set_free(f"{RULES}.{name}", True)
        )
        self._hint = Caption(style="small")
        heading = row(label("May vary", "heading"), self._hint, self.adder)
        self.fill(heading, self.rows, self._rules_heading, self.rule_rows, self.problem)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        matchup = self.document.setup.matchup
        self._present = present = design.with_player(matchup.players[design.side])
        brain = present.player.brain
        rules = design.game.rules.searchable()
        named = {*present.varied, *design.limits, *design.steps}
        listed = [name for name in rules if len(rules) <= _FEW_RULES or f"{RULES}.{name}" in named]
        others = {name: design.game.rules.parameters()[name] for name in rules if name not in listed}
        self.adder.offer(rule_options(others))
        self.adder.setVisible(bool(others))
        self._rules_heading.setVisible(bool(listed))
        self.rows.keep((brain, name) for name in brain.params.searchable())
        self.rule_rows.keep((brain, f"{RULES}.{name}") for name in listed)
        hint = "A search changes only what is ticked, within these limits."
        self._hint.setText(hint if self.rows.of or listed else "This brain has no parameters.")
        values = (self.document.design or present).settings()
        for (_, name), line in (self.rows.of | self.rule_rows.of).items():
            limits = design.limits.get(name, Band())
            line.show_state(name in present.varied, limits, design.steps.get(name), values[name])

    def set_free(self, name: str, free: bool) -> None:
        others = [each for each in self._present.varied if each != name]
        vary = replace(self._present, vary=(*others, name) if free else tuple(others)).varied
        is_usual = vary == self._present.player.brain.params.searchable()
        self.edit(f"{'unlock' if free else 'lock'} a parameter", vary=None if is_usual else tuple(vary))

    def move_end(self, name: str, parameter: Ranged[Any], end: str, text: str) -> None:
        with self.showing_refusal():
            value = read_typed(parameter, text) if text else None
            allowed = Band(parameter.low, parameter.high)
            band = moved_end(self.design.limits.get(name, Band()), end, value, allowed)
            limits = self._with(self.design.limits, name, band if band != Band() else None)
            self.edit(f"change the limits of {parameter.title}", limits=limits)

    def set_step(self, name: str, parameter: Parameter[Any], text: str) -> None:
        with self.showing_refusal():
            step = read_typed_step(parameter, text.strip()) if text.strip() else None
            self.edit(
                f"change the step of {parameter.title}", steps=self._with(self.design.steps, name, step)
            )

    def _with(self, table: Mapping[str, T], name: str, value: T | None) -> dict[str, T]:
        """What was said of another brain's parameters goes."""
        known = self._present.settings()
        return {
            key: each for key, each in {**table, name: value}.items() if key in known and each is not None
        }

    def _make_row(self, key: tuple[Brain, str]) -> "VariedRow":
        return VariedRow(self, key[1], self._present.knob(key[1]).parameter)


class VariedRow(QWidget):
    def __init__(self, section: VariedParameters, name: str, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._parameter = parameter
        self.free = QCheckBox(parameter.title.replace("&", "&&"))
        self.free.setMinimumWidth(TITLE_WIDTH)
        self.free.clicked.connect(lambda: section.set_free(name, self.free.isChecked()))
        self.ends = None
        self.step = None
        self._note = Caption(style="small")
        parts: list[QWidget] = [self.free, self._note]
        if isinstance(parameter, Ranged):
            hints = map(parameter.show, parameter.track)
            self.ends = Ends(
                parameter.title, parameter.unit, partial(section.move_end, name, parameter), hints
            )
            self.ends.setToolTip(tip("Left empty, a limit is the end of the slider.", parameter.allowed))
            parts.insert(1, self.ends)
        if isinstance(parameter, Ranged | Mix):
            example = " 0.1 gives a mix in tenths." if isinstance(parameter, Mix) else ""
            about = f"A search answers in multiples of this.{example}"
            self.step = ValueBox(
                _STEP_WIDTH, f"{parameter.title} step", partial(section.set_step, name, parameter), about
            )
            self.step.setPlaceholderText(f"{parameter.step:g}")
            parts += label("step", "small"), self.step
        self.setLayout(row(*parts, spacing=TIGHT))
        self.setMinimumHeight(24)
        self.setToolTip(tip(parameter.help))

    def show_state(self, free: bool, limits: Band, step: float | None, value: object) -> None:
        parameter = self._parameter
        self.free.setChecked(free)
        free_note = "" if self.ends else f"any {parameter.kind}"
        self._note.setText(free_note if free else f"locked at {parameter.show(value)} {parameter.unit}")
        if self.ends:
            self.ends.show_ends(limits.to_dict())
        if self.step:
            self.step.show_text(f"{step:.10g}" if step else "")
