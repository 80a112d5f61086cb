"""Above the results: how many matches to play, how far they have got, and the baseline."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from workbench.features.run.ui.run_inputs import RunInputs
from workbench.features.run.ui.state import RunState
from workbench.gui.controls.run_progress import RunProgress
from workbench.gui.theme import colours, icon
from workbench.gui.widgets import Caption, column, enable, icon_button, row, tip
from workbench.stats.baselines import also_changed_text, between_text
from workbench.stats.intervals import Estimate
from workbench.stats.pace import Pace
from workbench.stats.results import Result
from workbench.stats.wording import matches_text, setup_text

_COMMON_TIMEOUTS = 0.05  # Beyond this share of stocks, the other figures say little.


class BatchBar(QWidget):
    def __init__(self, state: RunState) -> None:
        super().__init__()
        self._document = state.document
        self._measurements = state.measurements
        self.inputs = RunInputs(state.document, state.measurements.backend)
        self._pace = Pace()
        self.pin_button = QPushButton(icon("pin"), "Pin baseline")
        self.pin_button.setToolTip(tip("Keep this result, to see how later ones differ from it (Ctrl+B)."))
        self.pin_button.clicked.connect(self._pin)
        self.unpin_button = icon_button("close", "Remove the baseline", self._unpin)
        self.baseline = Caption(style="small")
        self.progress = RunProgress(
            state.measurements.stop, state.measurements.resume, self.baseline, self.unpin_button
        )
        self.baseline.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.also_changed = Caption(style="small")
        self.setLayout(
            column(row(self.inputs, None, self.pin_button), self.progress, self.also_changed, spacing=2)
        )
        self._document.changed.connect(self._show_settings)
        self._measurements.changed.connect(self._show_progress)
        self._measurements.changed.connect(self._offer_pinning)
        self._show_settings()
        self._show_progress()

    def _show_settings(self) -> None:
        project = self._document.project
        source_hash = self._measurements.source_hash
        pinned = project.pinned
        also_changed = also_changed_text(project.setup, pinned, source_hash) if pinned else ""
        self.also_changed.write(also_changed, colours().warning)
        self.also_changed.setVisible(bool(also_changed))
        self.unpin_button.setVisible(project.baseline is not None)
        self.baseline.setVisible(project.baseline is not None)
        if project.baseline:
            baseline = self._document.with_current_presets(project.baseline)
            failed = len(pinned.result.failures) if pinned else 0
            name = setup_text(baseline)
            self.baseline.setText(f"Baseline: {name} · {failed:,} failed" if failed else f"Baseline: {name}")
            about = between_text(project.setup, baseline, pinned, source_hash) if pinned else name
            for caption in self.baseline, self.also_changed:
                caption.setToolTip(tip(about, "The plots show the baseline as a thin line."))
        self._offer_pinning()

    def _offer_pinning(self) -> None:
        """The same settings can be pinned again, since the game may have changed under them."""
        project = self._document.project
        if project.pinned:
            is_pinned = project.pinned.result is self._measurements.latest
        else:
            is_pinned = project.baseline is not None and project.baseline.job == project.setup.job
        enable(self.pin_button, not is_pinned)

    def _show_progress(self) -> None:
        measurements = self._measurements
        latest = measurements.latest
        played, wanted = (
            (latest.played, latest.matches_wanted) if latest else (0, len(self._document.setup.job.matches))
        )
        self._pace = self._pace if latest and measurements.running else Pace()
        if measurements.error:
            status = "The matches stopped"
        elif not measurements.backend.ready:
            status = measurements.backend.activity
        elif played == wanted and measurements.baseline and not self._document.project.pinned:
            status = f"Baseline: {measurements.baseline.matches:,} so far…"
        elif played == wanted:
            status = matches_text(played)
        else:
            so_far = f"{played:,} so far… {self._pace.time_left(played, wanted)}".rstrip()
            status = so_far if measurements.running else f"Stopped at {played:,}"
        warning = _warning(latest) if latest else ""
        self.progress.status.ink = colours().warning if warning else None
        status = f"{warning} · {status}" if warning else status
        self.progress.show_progress(status, played / wanted, measurements.running, measurements.backend.ready)

    def _pin(self) -> None:
        self._document.pin(self._document.setup)

    def _unpin(self) -> None:
        self._document.pin(None)


def _warning(result: Result) -> str:
    if result.failures:
        return f"{len(result.failures):,} failed"
    timeouts = result.metrics.get("timeout_rate", Estimate()).value or 0
    return f"{timeouts:.0%} time-outs" if timeouts > _COMMON_TIMEOUTS else ""
