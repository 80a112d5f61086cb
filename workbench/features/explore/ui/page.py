"""The Explore tab: a sweep or a sensitivity, each with its options on the left."""

from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget
from shiboken6 import isValid

from workbench.features.explore.api import save_csv
from workbench.features.explore.ui.options import SensitivityOptions, SweepOptions
from workbench.features.explore.ui.pickers import SweptGaugePicker
from workbench.features.explore.ui.state import AxisChoice, ExploreState
from workbench.features.explore.ui.views import SensitivityView, SweepView
from workbench.gui.session.live_result import LiveResult
from workbench.gui.theme import TIGHT, WIDE
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.basic import enable, hint_label, label, push_button, sentence, tip
from workbench.gui.widgets.inputs import RunProgress
from workbench.gui.widgets.layouts import card, column, row
from workbench.gui.widgets.pickers import GaugePicker
from workbench.stats.wording import matches_text

_OPTIONS_WIDTH = 216


class ExplorePage(QTabWidget):
    def __init__(self, state: ExploreState) -> None:
        super().__init__()
        self._state = state
        rankings = SensitivityView(state)
        self.sweep = Pane(state, "sweep", state.sweep, SweepOptions(state), SweepView(state))
        self.sensitivity = Pane(state, "sensitivity", state.sensitivity, SensitivityOptions(state), rankings)
        self.addTab(self.sweep, "Sweep")
        self.addTab(self.sensitivity, "Sensitivity")
        self.setTabToolTip(0, tip("How a metric changes along one parameter, or across two."))
        self.setTabToolTip(1, tip("Which parameters matter most to each metric."))
        rankings.sweep_wanted.connect(self._sweep_along)

    def _sweep_along(self, key: str) -> None:
        self._state.choose(across=AxisChoice(key), up=AxisChoice())
        self.setCurrentWidget(self.sweep)


class Pane(QWidget):
    def __init__(
        self,
        state: ExploreState,
        name: str,
        live: LiveResult[Any],
        options: SweepOptions | SensitivityOptions,
        view: SweepView | SensitivityView,
    ) -> None:
        super().__init__()
        self._state = state
        self._name = name
        self._live = live
        self.options = options
        self.view = view
        self._is_sweep = isinstance(view, SweepView)
        document = state.document
        self.metric_picker = (
            SweptGaugePicker("Metric", document)
            if self._is_sweep
            else GaugePicker("Metric", document.setup.game)
        )
        self.metric_picker.activated.connect(lambda: state.choose(metric=self.metric_picker.currentData()))
        metric = column(label("Metric", "heading"), self.metric_picker, spacing=TIGHT)
        left = card(metric, options, spacing=WIDE)
        left.setFixedWidth(_OPTIONS_WIDTH)

        about = "Save every figure, for a spreadsheet."
        self.csv_button = push_button("CSV…", self._save, about, sign="save")
        self.progress = RunProgress(live.stop, live.resume)
        self.hint = hint_label()
        self._empty = card(self.hint)
        bar = row(self.progress, self.csv_button)
        bar.setStretch(0, 1)
        right = column(bar)
        for part in view, self._empty:
            right.addWidget(part, stretch=1)
        self.setLayout(row(left, right))
        live.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._live.set_on_show(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._live.set_on_show(False)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        shown = self._live.shown
        problem = self._live.problem
        self.metric_picker.show_gauge(self._state.swept_gauge if self._is_sweep else self._state.ranked_gauge)
        self.options.refresh()
        self.hint.setText(sentence(problem))
        self._empty.setVisible(bool(problem))
        self.view.setVisible(not problem)
        self.view.refresh()
        finished = shown is not None and shown.finished
        share = 1 if finished else min(0.999, shown.matches / max(1, shown.matches_wanted)) if shown else 0
        running = self._live.running and not finished
        self.progress.show_progress(self._status(), share, running, bool(shown))
        enable(self.csv_button, shown is not None and shown.matches > 0)

    def _status(self) -> str:
        shown = self._live.shown
        running = self._live.running
        if shown is None:
            return "Nothing to play"
        if shown.finished:
            return f"{matches_text(shown.matches)}, seed {self._state.document.setup.job.seed}"
        if not shown.matches:
            backend = self._state.backend
            return ("Starting…" if backend.ready else backend.activity) if running else "Stopped"
        played = f"{shown.matches:,} of {matches_text(shown.matches_wanted)}"
        return f"{played}…" if running else f"Stopped at {played}"

    def _save(self) -> None:
        shown = self._live.shown  # More may be played while the dialog is open.
        project = self._state.document.project
        name = f"{project.setup.game.name} {self._name}"
        if shown and (path := dialogs.ask_where_to_save(self, name, "CSV table", "csv", project.folder)):
            tasks = self._state.backend.tasks
            tasks.call(lambda _: save_csv(shown, path), lambda _: self._confirm(path.name), vital=True)

    def _confirm(self, name: str) -> None:
        if isValid(self):  # A change of theme builds the page anew.
            self.progress.status.setText(f"Saved {name}")
