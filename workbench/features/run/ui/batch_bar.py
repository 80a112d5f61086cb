"""Above the results: how many matches to play, how far they have got, and the baseline."""

from PySide6.QtWidgets import QWidget

from workbench.features.run.api import set_up
from workbench.features.run.ui.state import RunState
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document, reporting
from workbench.gui.theme import colours
from workbench.gui.widgets.basic import Caption, enable, icon_button, label, push_button, tip
from workbench.gui.widgets.inputs import Picker, RunProgress, ValueBox
from workbench.gui.widgets.layouts import column, row
from workbench.model.costs import Cost
from workbench.model.jobs import RunSettings
from workbench.stats.baselines import also_changed_text, between_text
from workbench.stats.intervals import Estimate
from workbench.stats.pace import Pace
from workbench.stats.results import Result
from workbench.stats.wording import matches_text, setup_text

_COMMON_TIMEOUTS = 0.05  # Beyond this share of stocks, the other figures say little.
_COUNTS = {
    Cost.LOW: (1_000, 10_000, 100_000, 1_000_000, 10_000_000),
    Cost.MEDIUM: (300, 1_000, 3_000, 10_000, 100_000),
    Cost.HIGH: (30, 100, 300, 1_000, 3_000, 10_000),
}
_PRECISIONS = (0.05, 0.02, 0.01)


class BatchBar(QWidget):
    def __init__(self, state: RunState) -> None:
        super().__init__()
        document = self._document = state.document
        measurements = self._measurements = state.measurements
        self.inputs = RunInputs(document, measurements.backend)
        self._pace = Pace()
        about = "Keep this result, to see how later ones differ from it (Ctrl+B)."
        self.pin_button = push_button("Pin baseline", lambda: document.pin(document.setup), about, sign="pin")
        self.unpin_button = icon_button("close", "Remove the baseline", lambda: document.pin(None))
        self.baseline = Caption(style="small", right=True)
        self.progress = RunProgress(measurements.stop, measurements.resume, self.baseline, self.unpin_button)
        self.also_changed = Caption(style="small")
        top = row(self.inputs, None, self.pin_button)
        self.setLayout(column(top, self.progress, self.also_changed, spacing=2))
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
        played = latest.played if latest else 0
        wanted = latest.matches_wanted if latest else len(self._document.setup.job.matches)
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


def _warning(result: Result) -> str:
    if result.failures:
        return f"{len(result.failures):,} failed"
    timeouts = result.metrics.get("timeout_rate", Estimate()).value or 0
    return f"{timeouts:.0%} time-outs" if timeouts > _COMMON_TIMEOUTS else ""


class RunInputs(QWidget):
    def __init__(self, document: Document, backend: Backend, title: str = "Matches") -> None:
        super().__init__()
        self._document = document
        self._backend = backend
        declared = RunSettings.parameters()
        self.matches = Picker(title, self._pick_count)
        self.matches.setFixedWidth(108)
        about_precision = "“To ±2%” stops once the win rate is known that well."
        self.matches.setToolTip(tip(declared["matches"].help, about_precision))
        self.seed = ValueBox(56, "Seed", self._type_seed, declared["seed"].help)
        self.seed.returnPressed.connect(self.seed.clearFocus)
        self.setLayout(row(label(title, "muted"), self.matches, label("Seed", "muted"), self.seed))
        self._document.changed.connect(self._show_settings)
        backend.cost_changed.connect(self._list_counts)
        self._show_settings()

    def _list_counts(self) -> None:
        job = self._document.setup.job
        self.matches.clear()
        for count in sorted({*_COUNTS[self._backend.cost], *([] if job.precision else [len(job.matches)])}):
            self.matches.addItem(f"{count:,}", count)
        for precision in sorted({*_PRECISIONS, job.precision} - {0}, reverse=True):
            self.matches.addItem(f"To ±{100 * precision:g}%", precision)
        self.matches.setCurrentIndex(self.matches.findData(job.precision or len(job.matches)))

    def _show_settings(self) -> None:
        job = self._document.setup.job
        if self.matches.currentData() != (job.precision or len(job.matches)):
            self._list_counts()
        self.seed.show_text(str(job.seed))

    def _pick_count(self) -> None:
        chosen = self.matches.currentData()
        matches, precision = (None, chosen) if chosen < 1 else (chosen, 0)
        setup = set_up(self._document.setup, matches=matches, precision=precision)
        self._document.edit(setup, "change matches")

    def _type_seed(self, text: str) -> None:
        with reporting(self._document, "seed"):
            self._document.edit(set_up(self._document.setup, seed=text), "change seed")
