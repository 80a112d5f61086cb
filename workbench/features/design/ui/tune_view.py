"""Searches for parameters that meet the design, and shows them beside those it began from."""

from functools import partial

from PySide6.QtWidgets import QInputDialog

from workbench.features.design.api import follow_tuning, plan_tuning
from workbench.features.design.outcomes import Tuned
from workbench.features.design.scorecards import Scorecard
from workbench.features.design.ui.findings import findings, other_question
from workbench.features.design.ui.search_view import (
    BudgetChooser,
    SearchReport,
    SearchView,
    TimeChooser,
)
from workbench.features.design.ui.sliders import for_game, is_on_sliders
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.tables import SIGNS, Cell, FindingsTable, figure_cell, parameter_text
from workbench.features.design.ui.targets import (
    brief_text,
    can_estimate,
    goal_title,
    verdict_colour,
    wish_text,
)
from workbench.features.design.ui.trade_off import TradeOffPlot
from workbench.features.design.wording import conflict_text, expectation, tuned_text
from workbench.gui.session.document import reporting
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets.basic import Caption, enable, push_button
from workbench.gui.widgets.layouts import Item, column, row
from workbench.model.knobs import RULES
from workbench.model.presets import Preset
from workbench.stats.sequential import Verdict
from workbench.stats.wording import band_text

_HINT = (
    "Tune searches for the parameters nearest to the sliders that meet every target, and confirms them on "
    "fresh seeds.\n\nThe sliders stay as they are until you apply the result."
)
_IMPLIED = (
    "The search added this, so that it cannot meet a target by running out the clock. "
    "To allow more, give time-outs a target of their own."
)


class TuneView(SearchView[Tuned]):
    def __init__(self, state: DesignState) -> None:
        super().__init__(state, state.tuning, "Tune", _HINT)
        self.budget = BudgetChooser(state.backend, state.document)
        self.minutes = TimeChooser()
        self.plot = TradeOffPlot()
        self.plot.picked.connect(partial(self._apply, "apply a compromise"))
        self.parameters = FindingsTable(["Parameter", "Before", "After"], (130, 130))
        self.targets = FindingsTable(["Target", "Wanted", "Before", "After", ""], (110, 80, 80, 100))
        self._note = Caption(style="small")
        about = "Put these parameters on the sliders. Undo takes them off again."
        self.apply_button = push_button("Apply", lambda: self._apply("apply the tuned parameters"), about)
        about = "Save the result as a new preset, with any rules that were tuned, and put it on the sliders."
        self.save_button = push_button("Save as preset…", self._save, about)
        about = "Put the result on the sliders, and into the project's own files. You see the changes first."
        self.project_button = push_button("Apply to project…", self._apply_to_project, about)
        form = [row(self.button, None, self.budget, self.minutes, spacing=TIGHT)]
        actions: list[Item] = [self._note, self.save_button, self.apply_button]
        if state.document.setup.game.can.take_values:
            self.apply_button.setText("Try it")
            actions = [column(self._note, row(None, *actions[1:], self.project_button, spacing=TIGHT))]
        self.lay_out(form, [self.plot, self.parameters, self.targets], actions)
        state.scoring.changed.connect(self.refresh)

    def begin(self) -> None:
        seed = self.state.document.setup.job.seed
        first = plan_tuning(self.present_design(), seed, self.budget.value)
        self.slot.start(first, self.minutes.limiting(follow_tuning))

    def outdated(self, tuned: Tuned) -> str:
        other = other_question(tuned.design, self.state.scoring.design)
        return other and f"This result is for another {other}. Tune again, or undo the change."

    def report(self, tuned: Tuned) -> SearchReport:
        verdict = tuned.scorecard.verdict if tuned.scorecard else Verdict.UNDECIDED
        text = f"{tuned_text(tuned)} {conflict_text(tuned)}".rstrip()
        return SearchReport(tuned.stage, tuned.search_matches / tuned.budget, verdict, text)

    def draw(self, tuned: Tuned) -> None:
        self.parameters.show_rows(_parameter_rows(tuned))
        self.targets.show_rows(_target_rows(tuned, self.state.untuned))
        design = tuned.design
        is_tried = partial(is_on_sliders, self.state.document.setup, design.side)
        self.plot.show_conflict(design, tuned.conflict, is_tried)
        enable(self.apply_button, not is_tried(tuned.result))
        enable(self.project_button, design.side == 0)  # The player's sliders are not in the project.
        moved = "" if is_tried(design.start) else "The sliders have moved since."
        self._note.setText("This is on the sliders." if is_tried(tuned.result) else moved)

    def _apply(self, what: str, result: Preset | None = None) -> None:
        if tuned := self.slot.latest:
            self.put_on_sliders(tuned.design, result or tuned.result, what)

    def _apply_to_project(self) -> None:
        if tuned := self.slot.latest:
            self._apply("apply the tuned parameters")
            self.state.apply_wanted.emit(tuned.preset("Tuned"))

    def _save(self) -> None:
        document = self.state.document
        if tuned := self.slot.latest:
            name = document.project.library.free_name("Tuned")
            name, accepted = QInputDialog.getText(self, "Save as preset", "Name", text=name)
            if accepted and name.strip():
                with reporting(document):
                    saved = self.state.files.add_preset(
                        for_game(document.setup.game, tuned.preset(name.strip()))
                    )
                    document.edit(
                        document.setup.with_preset(tuned.design.side, saved), "apply the tuned preset"
                    )


def _parameter_rows(tuned: Tuned) -> list[list[Cell]]:
    """Rules are listed only if they were tuned."""
    design = tuned.design
    old, new = design.settings(), design.settings(tuned.result)
    rows = []
    for name in dict.fromkeys([*tuned.params, *design.varied]):
        knob = design.knob(name)
        parameter = knob.parameter
        before, after = (parameter_text(parameter, values[name]) for values in (old, new))
        unchanged = Cell("the same" if name in design.varied else "locked", ink=colours().muted)
        title = Cell(f"{parameter.title} (rule)" if knob.owner == RULES else parameter.title, parameter.help)
        rows.append([title, Cell(before), unchanged if after == before else Cell(after)])
    return rows


def _target_rows(tuned: Tuned, before: Scorecard | None) -> list[list[Cell]]:
    design = tuned.design
    before = before if before and before.design.conditions == design.conditions else None
    rows = []
    for goal, after, verdict in findings(tuned):
        metric = goal.gauge.metric
        if verdict:
            mark = Cell(SIGNS[verdict], verdict, verdict_colour(verdict))
        elif tuned.forecast:
            verdict, word = expectation(after, goal)
            about = f"The search expects this, but has not measured it: {word}."
            mark = Cell(word.replace(verdict, SIGNS[verdict]), about, verdict_colour(verdict))
        else:
            mark = Cell("")
        is_known = before and can_estimate(before.readings[goal.condition], goal.gauge)
        earlier = before.score(goal).bounds if before and is_known else None
        title = Cell(goal_title(design, goal), metric.help)
        if goal.implied:
            title = Cell(f"{title.text} (added)", _IMPLIED, colours().muted)
        figures = (figure_cell(metric, each) for each in (earlier, after))
        rows.append([title, Cell(brief_text(band_text(metric, goal.band))), *figures, mark])
    if objective := design.objective:
        metric = objective.gauge.metric
        cards = (
            each if each and each.design.objective == objective else None
            for each in (before, tuned.scorecard)
        )
        figures = (figure_cell(metric, card.objective if card else None) for card in cards)
        wanted = Cell("highest" if objective.maximize else "lowest", wish_text(objective))
        rows.append([Cell(objective.gauge.label, metric.help), wanted, *figures, Cell("")])
    return rows
