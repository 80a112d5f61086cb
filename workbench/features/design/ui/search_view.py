"""What tuning, the ladder and calibration look like in common: a form, progress, a verdict and findings."""

from collections.abc import Iterable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.features.design.api import follow_for
from workbench.features.design.outcomes import Calibration, Ladder, Tuned
from workbench.features.design.ui.sliders import with_result
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.targets import verdict_icon
from workbench.features.design.wording import edit_text
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document, reporting
from workbench.gui.session.task_slot import Follow, TaskSlot
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import (
    Caption,
    commit_typing,
    enable,
    hint_label,
    label,
    push_button,
    sentence,
)
from workbench.gui.widgets.layouts import Card, Item, column, panel, row, scrolling
from workbench.gui.widgets.pickers import Chooser
from workbench.model.costs import Cost
from workbench.model.designs import Design
from workbench.model.errors import InputError
from workbench.model.presets import Preset
from workbench.stats.round_numbers import short
from workbench.stats.sequential import Verdict
from workbench.stats.wording import matches_text

T = TypeVar("T", bound=Tuned | Ladder | Calibration)

_STEPS = 1000
_MINUTES = 1, 2, 5, 15, 60


class SearchReport(NamedTuple):
    activity: str  # This is shown while the search runs.
    share: float  # This share of the work is done.
    verdict: Verdict | None  # It counts only once the search has finished.
    text: str


class SearchView(Card, Generic[T]):
    """It follows its task only while it is on show."""

    def __init__(self, state: DesignState, slot: TaskSlot[T], verb: str, hint: str) -> None:
        super().__init__()
        self.state = state
        self.slot = slot
        self._verb = verb
        self.button = push_button(verb, self._press, style="primary")
        self.status = Caption(style="small")
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setMaximum(_STEPS)
        self.problem = label(style="problem", wrap=True)
        self.verdict = label(wrap=True)
        self._mark = label(width=16)
        self._mark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.hint = hint_label(hint)
        self._progress = panel(column(self.status, self._bar, spacing=2))
        self.findings = QWidget()
        self._actions = QWidget()
        self._area = scrolling(self.findings)
        self._area.setObjectName("inset")
        self._refusal = ""

    def lay_out(self, form: Iterable[Item], findings: Iterable[Item], actions: Iterable[Item]) -> None:
        """`form` must have the `button` in it."""
        self.findings.setLayout(column(row(self._mark, self.verdict, spacing=TIGHT), *findings, None))
        self._actions.setLayout(row(*actions))
        layout = column(*form, self._progress, self.problem)
        for part in self.hint, self._area:
            layout.addWidget(part, stretch=1)
        layout.addWidget(self._actions)
        self.fill(layout)
        self.slot.changed.connect(self.refresh)
        self.state.document.changed.connect(self.forget_refusal)

    def begin(self) -> None:
        """Starts the task, or raises InputError."""
        raise NotImplementedError

    def show_form(self) -> None:
        """Brings the form up to date, if it depends on anything."""

    def report(self, result: T) -> SearchReport:
        raise NotImplementedError

    def draw(self, result: T) -> None:
        raise NotImplementedError

    def outdated(self, result: T) -> str:
        """Says why the result is not one for the present settings, or nothing if it is."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def forget_refusal(self) -> None:
        self._refusal = ""
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        self.show_form()
        result = self.slot.latest
        outdated = self.outdated(result) if result else ""
        self.button.setText("Stop" if self.slot.running else self._verb)
        problem = self._refusal or self.slot.problem
        edited = edit_text(result) if isinstance(result, Tuned | Ladder) else ""
        self.problem.setText(sentence(problem) if problem else outdated or edited)
        self.problem.setVisible(bool(problem or outdated or edited))
        self.hint.setVisible(result is None)
        for part in self._progress, self._area, self._actions:
            part.setVisible(result is not None)
        for part in self.findings, self._actions:
            enable(part, not outdated)
        if result:
            self._show_report(result, bool(outdated))
            self.draw(result)

    def present_design(self) -> Design:
        if (design := self.state.scoring.design) is None:
            missing = "there is no design; pick one on the left, or press New"
            raise InputError(self.state.document.design_problem or missing)
        return design

    def put_on_sliders(self, design: Design, result: Preset, what: str, name: str = "Tuned") -> None:
        document = self.state.document
        with reporting(document):
            document.edit(with_result(document.setup, design.side, result, name), what)

    def _show_report(self, result: T, outdated: bool) -> None:
        activity, share, verdict, text = self.report(result)
        status = matches_text(result.matches)
        if result.finished:
            share = 1
        elif self.slot.running:
            status = f"{activity}… {status}"
            verdict = None
            text = ""
        else:
            status = f"Stopped after {status}"
            verdict = Verdict.UNDECIDED
        is_waiting = self.slot.running and not self.slot.backend.ready
        self.status.setText(self.slot.backend.activity if is_waiting else status)
        self._bar.setValue(round(_STEPS * min(1, share)))
        self.verdict.setText(text)
        self.verdict.setVisible(bool(text) and not outdated)
        self._mark.setVisible(verdict is not None and not outdated)
        if verdict:
            self._mark.setPixmap(verdict_icon(verdict).pixmap(16))

    def _press(self) -> None:
        commit_typing()
        self._refusal = ""
        try:
            self.slot.stop() if self.slot.running else self.begin()
        except InputError as error:
            self._refusal = str(error)
        self.refresh()


class TimeChooser(Chooser):
    def __init__(self) -> None:
        super().__init__("Time limit", about="When the time is up, the search ends with the best so far.")
        self.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.offer({"": [("No time limit", None, ""), *((f"{each} min", each, "") for each in _MINUTES)]})

    def limiting(self, follow: Follow[T]) -> Follow[T]:
        return partial(follow_for, self.value, follow)


class BudgetChooser(Chooser):
    """It offers budgets that fit what a match is found to cost. One that the user has picked stays."""

    def __init__(self, backend: Backend, document: Document) -> None:
        about = "The most matches that one search may play. It usually ends long before."
        super().__init__("Most matches of search", on_choice=self._pick, about=about)
        self._backend = backend
        self._document = document
        self._picked: int | None = None
        self.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        backend.cost_changed.connect(self._list)
        document.changed.connect(self._list)
        self._list()

    def _pick(self, budget: int) -> None:
        self._picked = budget

    def _list(self) -> None:
        cost = self._backend.cost
        design = self._document.design
        usual = cost.budgets.search * (design.rule_sets if design else 1)
        chosen = self._picked or usual
        choices = sorted({usual // (5 if cost is Cost.HIGH else 10), usual, usual * 10, chosen})
        self.offer({"": [(f"Up to {short(each)} matches", each, "") for each in choices]}, chosen)
