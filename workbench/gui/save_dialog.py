"""Asks what to call a new preset, and where to keep it."""

from pathlib import Path

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from workbench.gui.theme import GAP
from workbench.gui.widgets import Caption, label, row, tip
from workbench.model.names import plain
from workbench.model.presets import Preset
from workbench.storage.library import Library


class SavePresetDialog(QDialog):
    """It always picks a file that is not there yet, so no preset is ever overwritten from here."""

    def __init__(self, library: Library, preset: Preset, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save preset as")
        self.setMinimumWidth(480)
        self._library, self._folder = library, library.free_path("").parent
        self._taken = library.taken_names()
        shipped = library.is_shipped(preset)
        self.name = QLineEdit(library.free_name(f"My {preset.name.lower()}" if shipped else preset.name))
        self.name.setMaxLength(200)
        self.name.selectAll()
        self.notes = QLineEdit("" if shipped else preset.notes)
        self.notes.setPlaceholderText("How it should feel (optional)")
        self._place, self.problem = Caption(style="small"), label(style="problem")
        browse = QPushButton("Folder…")
        browse.setAutoDefault(False)
        browse.clicked.connect(self._browse)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Save | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.save_button = buttons.button(standard.Save)

        form = QFormLayout(self)
        form.setSpacing(GAP)
        form.addRow("&Name", self.name)
        form.addRow("N&otes", self.notes)
        form.addRow("File", row(self._place, browse))
        form.addRow(row(self.problem, buttons))
        self.name.textChanged.connect(self._refresh)
        self._refresh()

    @property
    def path(self) -> Path:
        return self._library.free_path(self.name.text(), self._folder)

    def _refresh(self) -> None:
        name = plain(self.name.text())
        self.problem.setText("Another preset has this name." if name in self._taken else "")
        self.save_button.setEnabled(bool(name) and name not in self._taken)
        self._place.setText(str(Path("…", *self.path.parts[-4:])))
        self._place.setToolTip(tip(str(self.path)))

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder for the preset", str(self._folder)):
            self._folder = Path(folder)
            self._refresh()
