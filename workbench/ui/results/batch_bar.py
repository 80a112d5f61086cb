"""Above the results: how many matches to play, how far they have got, and the baseline."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from workbench.analysis.intervals import Estimate
from workbench.analysis.pace import Pace
from workbench.analysis.results import Result
from workbench.analysis.wording import matches_text, setup_text
from workbench.ui.controls.run_inputs import RunInputs
from workbench.ui.controls.run_progress import RunProgress
from workbench.ui.desk.desk import Desk
from workbench.ui.theme import colours, icon
from workbench.ui.widgets import Caption, column, enable, icon_button, row, tip

_COMMON_TIMEOUTS = 0.05  # beyond this share of stocks, the other figures say little


class BatchBar(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._document, self._measurements = desk.document, desk.measurements
        self.inputs, self._pace = RunInputs(desk), Pace()
        self.pin_button = QPushButton(icon("pin"), "Pin baseline")
        self.pin_button.setToolTip(tip("Keep this result, to see how later ones differ from it (Ctrl+B)."))
        self.pin_button.clicked.connect(self._pin)
        self.unpin_button = icon_button("close", "Remove the baseline", self._unpin)
        self.baseline = Caption(style="small")
        self.progress = RunProgress(
            desk.measurements.stop, desk.measurements.resume, self.baseline, self.unpin_button
        )
        self.baseline.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(column(row(self.inputs, None, self.pin_button), self.progress, spacing=2))
        self._document.changed.connect(self._show_settings)
        self._measurements.changed.connect(self._show_progress)
        self._show_settings()
        self._show_progress()

    def _show_settings(self) -> None:
        job, pinned = self._document.setup.job, self._document.project.baseline
        pinned = pinned and self._document.as_of_now(pinned)
        enable(self.pin_button, pinned is None or pinned.job != job)
        self.unpin_button.setVisible(pinned is not None)
        self.baseline.setVisible(pinned is not None)
        self.baseline.setText(f"Baseline: {setup_text(pinned)}" if pinned else "")
        self.baseline.setToolTip(
            tip(setup_text(pinned), "The plots show it as a thin line.") if pinned else ""
        )

    def _show_progress(self) -> None:
        measurements, setup = self._measurements, self._document.setup
        latest = measurements.latest
        played, wanted = (latest.played, latest.matches_wanted) if latest else (0, len(setup.job.matches))
        self._pace = self._pace if latest and measurements.running else Pace()
        if measurements.error:
            status = "The matches stopped"
        elif not measurements.loader.ready:
            status = measurements.loader.activity
        elif played == wanted:
            pinned = measurements.baseline
            status = (
                f"Baseline: {pinned.matches:,} so far…"
                if pinned and not pinned.finished
                else matches_text(played)
            )
        else:
            so_far = f"{played:,} so far… {self._pace.time_left(played, wanted)}".rstrip()
            status = so_far if measurements.running else f"Stopped at {played:,}"
        warning = _warning(latest) if latest else ""
        self.progress.status.ink = colours().warning if warning else None
        status = f"{warning} · {status}" if warning else status
        self.progress.show_progress(status, played / wanted, measurements.running, measurements.loader.ready)

    def _pin(self) -> None:
        self._document.pin(self._document.setup)

    def _unpin(self) -> None:
        self._document.pin(None)


def _warning(result: Result) -> str:
    if result.failures:
        return f"{len(result.failures):,} failed"
    timeouts = result.metrics.get("timeout_rate", Estimate()).value or 0
    return f"{timeouts:.0%} time-outs" if timeouts > _COMMON_TIMEOUTS else ""
