"""Asks who is to play the matches."""

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from workbench.engine.workers import MAX_WORKERS, usable_cores
from workbench.ui.preferences import WorkerSettings
from workbench.ui.theme import GAP
from workbench.ui.widgets import label


class WorkersDialog(QDialog):
    def __init__(self, settings: WorkerSettings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Workers")
        self.setMinimumWidth(480)
        self.finished.connect(self.deleteLater)
        self.count = QSpinBox()
        self.count.setRange(0, MAX_WORKERS)
        self.count.setSpecialValueText(f"One for each core ({usable_cores()})")
        self.count.setValue(settings.workers)
        self.scheduler = QLineEdit(settings.scheduler)
        self.scheduler.setPlaceholderText("None. Or an address, such as tcp://HOST:8786")
        self.scheduler.textChanged.connect(self._refresh)
        self.resume = QCheckBox("Reuse the last results of a game that lists no sources")
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        form = QFormLayout(self)
        form.setSpacing(GAP)
        form.addRow("On this &machine", self.count)
        form.addRow("Dask &scheduler", self.scheduler)
        form.addRow(
            "",
            label("Its workers need the workbench, and your own game at the same path.", "small", wrap=True),
        )
        form.addRow("This &once", self.resume)
        form.addRow(buttons)
        self._refresh()

    @property
    def settings(self) -> WorkerSettings:
        return WorkerSettings(self.count.value(), self.scheduler.text().strip())

    def _refresh(self) -> None:
        self.count.setEnabled(not self.settings.scheduler)
