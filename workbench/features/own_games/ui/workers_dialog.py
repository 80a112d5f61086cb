"""Asks who is to play the matches."""

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from workbench.backends.workers import WORKERS, usable_cores
from workbench.gui.dialogs import GrowingDialog
from workbench.gui.preferences import WorkerSettings
from workbench.gui.theme import GAP
from workbench.gui.widgets import label, sentence
from workbench.model.errors import InputError


class WorkersDialog(GrowingDialog):
    def __init__(self, settings: WorkerSettings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Workers")
        self.setMinimumWidth(480)
        self.finished.connect(self.deleteLater)
        self.count = QLineEdit(str(settings.workers or ""))
        self.count.setPlaceholderText(f"One for each core ({usable_cores()})")
        self.problem = label(style="problem", wrap=True)
        self.problem.hide()
        self.scheduler = QLineEdit(settings.scheduler)
        self.scheduler.setPlaceholderText("None. Or an address, such as tcp://HOST:8786")
        self.scheduler.textChanged.connect(self._refresh)
        self.resume = QCheckBox("Reuse results also of earlier work that finished")
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        form = QFormLayout(self)
        form.setSpacing(GAP)
        form.addRow("On this &machine", self.count)
        form.addRow("", self.problem)
        form.addRow("Dask &scheduler", self.scheduler)
        needs = "Its workers need the workbench, and your own game at the same path."
        form.addRow("", label(needs, "small", wrap=True))
        form.addRow("This &once", self.resume)
        form.addRow(buttons)
        self._refresh()

    @property
    def settings(self) -> WorkerSettings:
        count = self.count.text().strip()
        scheduler = self.scheduler.text().strip()
        return WorkerSettings(WORKERS.read(count) if count else 0, scheduler)

    def accept(self) -> None:
        try:
            _ = self.settings
        except InputError as error:
            self.problem.setText(sentence(str(error)))
            self.problem.show()
            self.count.setEnabled(True)
        else:
            super().accept()

    def _refresh(self) -> None:
        self.count.setEnabled(not self.scheduler.text().strip())
