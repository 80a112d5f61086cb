"""What tuning, the ladder and calibration look like in common: a form, progress, a verdict and findings."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from workbench.features.design.scorecards import Verdict
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.targets import verdict_icons
from workbench.gui.session.task_slot import TaskSlot
from workbench.gui.theme import TIGHT
from workbench.gui.widgets import (
    Caption,
    Card,
    Item,
    column,
    commit_typing,
    enable,
    label,
    row,
    scrolling,
    sentence,
)
from workbench.model.designs import Design
from workbench.model.errors import InputError
from workbench.model.presets import Behaviour

T = TypeVar("T")

_STEPS = 1000


class SearchReport(NamedTuple):
    progress: str
    share: float  # of the work that is done
    verdict: Verdict | None = None
    text: str = ""


class SearchView(Card, Generic[T]):
    """It follows its quest only while it is on show."""

    def __init__(self, state: DesignState, slot: TaskSlot[T], verb: str, hint: str) -> None:
        super().__init__()
        self.state, self.slot, self._verb = state, slot, verb
        self._drawn: object = None
        self._icons = verdict_icons()
        self.button = QPushButton(verb)
        self.button.setObjectName("primary")
        self.button.clicked.connect(self._press)
        self.status, self._bar = Caption(style="small"), QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setMaximum(_STEPS)
        self.problem, self.verdict, self._mark = label(style="problem", wrap=True), label(wrap=True), label()
        self._mark.setFixedWidth(16)
        self._mark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.hint = label(hint, "muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._progress, self.findings, self._actions = QWidget(), QWidget(), QWidget()
        self._area = scrolling(self.findings)
        self._area.setObjectName("inset")
        self._refusal = ""

    def lay_out(self, form: Iterable[Item], findings: Iterable[Item], actions: Iterable[Item]) -> None:
        """`form` must have the `button` in it."""
        self.findings.setLayout(column(row(self._mark, self.verdict, spacing=TIGHT), *findings, None))
        self._actions.setLayout(row(*actions))
        self._progress.setLayout(column(self.status, self._bar, spacing=2))
        layout = column(*form, self._progress, self.problem)
        for part in self.hint, self._area:
            layout.addWidget(part, stretch=1)
        layout.addWidget(self._actions)
        self.fill(layout)
        self.slot.changed.connect(self.refresh)
        self.state.document.changed.connect(self.forget_refusal)

    def begin(self) -> None:
        """Start the quest, or raise InputError."""
        raise NotImplementedError

    def report(self, result: T) -> SearchReport:
        raise NotImplementedError

    def draw(self, result: T) -> None:
        raise NotImplementedError

    def outdated(self, result: T) -> str:
        """Why the result is not one for the present settings. Empty if it is."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def forget_refusal(self) -> None:
        self._refusal = ""
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        result, running = self.slot.latest, self.slot.running
        outdated = self.outdated(result) if result else ""
        self.button.setText("Stop" if running else self._verb)
        problem = self._refusal or self.slot.problem
        self.problem.setText(sentence(problem) if problem else outdated)
        self.problem.setVisible(bool(problem or outdated))
        self.hint.setVisible(result is None)
        for part in self._progress, self._area, self._actions:
            part.setVisible(result is not None)
        for part in self.findings, self._actions:
            enable(part, not outdated)
        self._show_report(self.report(result) if result else SearchReport("", 0), bool(outdated))
        if result and self._drawn != (result, running):
            self._drawn = result, running
            self.draw(result)

    def present_design(self) -> Design:
        document = self.state.document
        if document.design is None:
            raise InputError(
                document.design_problem or "there is no design; pick one on the left, or press New"
            )
        return document.design

    def put_on_sliders(self, design: Design, player: Behaviour, what: str) -> None:
        self.state.document.edit(self.state.document.setup.with_player(design.side, player), what)

    def _show_report(self, report: SearchReport, outdated: bool) -> None:
        self.status.setText(
            self.slot.backend.activity
            if self.slot.running and not self.slot.backend.ready
            else report.progress
        )
        self._bar.setValue(round(_STEPS * min(1, report.share)))
        self.verdict.setText(report.text)
        self.verdict.setVisible(bool(report.text) and not outdated)
        self._mark.setVisible(report.verdict is not None and not outdated)
        if report.verdict:
            self._mark.setPixmap(self._icons[report.verdict].pixmap(16))

    def _press(self) -> None:
        commit_typing()
        self._refusal = ""
        try:
            self.slot.stop() if self.slot.running else self.begin()
        except InputError as error:
            self._refusal = str(error)
        self.refresh()


def other_question(then: Design, now: Design | None) -> str:
    """What a search would now be asked differently, apart from where it starts."""
    if now is None:
        return "design"
    locked = [name for name in then.player.params if name not in then.varied]
    same = {
        "brain": then.player.brain is now.player.brain,
        "list of opponents": _opponents(then) == _opponents(now),
        "set of targets": set(then.goals) == set(now.goals),
        "set of rules": then.all_rules == now.all_rules,
        "set of locks and limits": (then.varied, then.limits) == (now.varied, now.limits),
        "value of a locked parameter": all(
            then.player.params[name] == now.player.params.get(name) for name in locked
        ),
    }
    return next((what for what, is_same in same.items() if not is_same), "")


def _opponents(design: Design) -> list[Behaviour]:
    return [each.preset.behaviour for each in design.opponents]
