"""Above the comparison: how many matches to play, how far they have got, and saving."""

from collections.abc import Callable
from typing import TextIO

from PySide6.QtWidgets import QPushButton, QWidget

from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.report.csv import write_table
from workbench.features.compare.report.html import write_report
from workbench.features.compare.ui.state import CompareState
from workbench.features.run.ui.run_inputs import RunInputs
from workbench.gui import dialogs
from workbench.gui.controls.run_progress import RunProgress
from workbench.gui.session.document import reporting
from workbench.gui.theme import colours, icon
from workbench.gui.widgets import column, enable, row, tip
from workbench.stats.wording import matches_text
from workbench.storage.disk import replacing


class CompareBar(QWidget):
    def __init__(self, state: CompareState) -> None:
        super().__init__()
        self._state = state
        self.inputs = RunInputs(state.document, state.backend, "Matches a pairing")
        self.csv_button = QPushButton(icon("save"), "CSV…")
        self.csv_button.setToolTip(tip("Save every figure, for a spreadsheet."))
        self.csv_button.clicked.connect(lambda: self._save("CSV table", "csv", write_table))
        self.report_button = QPushButton(icon("save"), "Report…")
        self.report_button.setToolTip(tip("Save one HTML file with the conclusions and all the plots."))
        self.report_button.clicked.connect(lambda: self._save("HTML report", "html", write_report))
        self.progress = RunProgress(self._state.stop, self._state.resume)
        self.setLayout(
            column(row(self.inputs, None, self.csv_button, self.report_button), self.progress, spacing=2)
        )
        self._state.changed.connect(self._show_progress)
        self._show_progress()

    def _show_progress(self) -> None:
        comparison = self._state.comparison
        status = self._status(comparison) if comparison else "Nothing to compare"
        failed = comparison.failed if comparison else 0
        self.progress.status.ink = colours().warning if failed else None
        status = f"{failed:,} failed · {status}" if failed else status
        share = comparison.played / comparison.matches_wanted if comparison else 0
        self.progress.show_progress(status, share, self._state.running and share < 1, comparison is not None)
        for button in self.csv_button, self.report_button:
            enable(button, comparison is not None and comparison.standings is not None)

    def _status(self, comparison: Comparison) -> str:
        pairings = len(comparison.pairings)
        if comparison.finished:
            return f"{matches_text(comparison.played)} in {pairings:,} pairing{'s' * (pairings > 1)}"
        if not self._state.backend.ready:
            return self._state.backend.activity
        played = f"{comparison.played:,} of {matches_text(comparison.matches_wanted)}"
        return f"{played}…" if self._state.running else f"Stopped at {played}"

    def _save(self, kind: str, suffix: str, write: Callable[[TextIO, Comparison], None]) -> None:
        comparison, project = self._state.comparison, self._state.document.project  # as when asked
        name = f"{project.setup.game.name} comparison"
        with reporting(self._state.document):
            if comparison and (path := dialogs.ask_where_to_save(self, name, kind, suffix, project.folder)):
                with replacing(path) as file:
                    write(file, comparison)
                self.progress.status.setText(f"Saved {path.name}")
