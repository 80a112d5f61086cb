"""Searches for parameters that meet the design, and shows them beside those it began from."""

from functools import partial

from workbench.features.design.api import follow_tuning, plan_tuning
from workbench.features.design.outcomes import Tuned
from workbench.features.design.scorecards import Scorecard
from workbench.features.design.ui.search_view import BudgetChooser, SearchReport, SearchView, other_question
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.tables import SIGNS, Cell, FindingsTable, figure_cell, parameter_text
from workbench.features.design.ui.targets import goal_title, verdict_colour
from workbench.features.design.ui.trade_off import TradeOffPlot
from workbench.features.design.wording import conflict_text, expectation, tuned_text
from workbench.gui.theme import colours
from workbench.gui.widgets.basic import Caption, enable, push_button
from workbench.gui.widgets.layouts import row
from workbench.model.presets import Behaviour
from workbench.stats.intervals import Estimate
from workbench.stats.sequential import Verdict
from workbench.stats.wording import band_text

_HINT = (
    "Tune searches for the parameters nearest to the sliders that meet every target, and confirms them on "
    "fresh seeds.\n\nThe sliders stay as they are until you apply the result."
)


class TuneView(SearchView[Tuned]):
    def __init__(self, state: DesignState) -> None:
        super().__init__(state, state.tuning, "Tune", _HINT)
        self.budget = BudgetChooser(state.backend)
        self.plot = TradeOffPlot()
        self.plot.picked.connect(partial(self._apply, "apply a compromise"))
        self.parameters = FindingsTable(["Parameter", "Before", "After"], (130, 130))
        self.targets = FindingsTable(["Target", "Wanted", "Before", "After", ""], (110, 80, 80, 100))
        self._note = Caption(style="small")
        about = "Put these parameters on the sliders. Undo takes them off again."
        self.apply_button = push_button("Apply", lambda: self._apply("apply the tuned parameters"), about)
        form = [row(self.button, None, self.budget)]
        self.lay_out(form, [self.plot, self.parameters, self.targets], [self._note, self.apply_button])
        state.scoring.changed.connect(self.refresh)

    def begin(self) -> None:
        seed = self.state.document.setup.job.seed
        self.slot.start(plan_tuning(self.present_design(), seed, self.budget.value), follow_tuning)

    def outdated(self, tuned: Tuned) -> str:
        other = other_question(tuned.design, self.state.document.design)
        return other and f"This result is for another {other}. Tune again, or undo the change."

    def report(self, tuned: Tuned) -> SearchReport:
        verdict = tuned.scorecard.verdict if tuned.scorecard else Verdict.UNDECIDED
        text = f"{tuned_text(tuned)} {conflict_text(tuned)}".rstrip()
        return SearchReport(tuned.stage, tuned.search_matches / tuned.budget, verdict, text)

    def draw(self, tuned: Tuned) -> None:
        self.parameters.show_rows(_parameter_rows(tuned))
        self.targets.show_rows(_target_rows(tuned, self.state.untuned))
        on_sliders = self.state.document.setup.matchup.players[tuned.design.side]
        self.plot.show_conflict(tuned.design, tuned.conflict, on_sliders)
        enable(self.apply_button, on_sliders != tuned.player)
        moved = "" if on_sliders == tuned.design.player else "The sliders have moved since this search began."
        self._note.setText("This is on the sliders." if on_sliders == tuned.player else moved)

    def _apply(self, what: str, player: Behaviour | None = None) -> None:
        if tuned := self.slot.latest:
            self.put_on_sliders(tuned.design, player or tuned.player, what)


def _parameter_rows(tuned: Tuned) -> list[list[Cell]]:
    rows = []
    for name, parameter in tuned.player.brain.params.parameters().items():
        before = parameter_text(parameter, tuned.design.player.params[name])
        after = parameter_text(parameter, tuned.player.params[name])
        unchanged = Cell("the same" if name in tuned.design.varied else "locked", ink=colours().muted)
        change = unchanged if after == before else Cell(after)
        rows.append([Cell(parameter.title, parameter.help), Cell(before), change])
    return rows


def _band_sign(text: str) -> str:
    """The table is narrow."""
    return text.replace("at least", "≥").replace("at most", "≤").replace(" to ", "–")


def _target_rows(tuned: Tuned, before: Scorecard | None) -> list[list[Cell]]:
    rows = []
    for number, goal in enumerate(tuned.design.goals):
        metric = goal.gauge.metric
        if tuned.scorecard and tuned.scorecard.matches:
            _, after, verdict, _ = tuned.scorecard.lines[number]
            mark = Cell(SIGNS[verdict], verdict, verdict_colour(verdict))
        elif tuned.forecast:
            after = tuned.forecast[number]
            verdict, word = expectation(after, goal)
            about = f"The search expects this, but has not measured it: {word}."
            mark = Cell(word.replace(verdict, SIGNS[verdict]), about, verdict_colour(verdict))
        else:
            after = Estimate()
            mark = Cell("")
        earlier = before.lines[number].bounds if before else None
        title = Cell(goal_title(tuned.design, goal), metric.help)
        figures = (figure_cell(metric, each) for each in (earlier, after))
        rows.append([title, Cell(_band_sign(band_text(metric, goal.band))), *figures, mark])
    return rows
