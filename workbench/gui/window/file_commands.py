"""What the File menu does with presets and projects. Bad input raised here becomes a notice."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QWidget,
)

from workbench.gui.session.document import reporting
from workbench.gui.session.manager import SessionManager
from workbench.gui.session.session import Session
from workbench.gui.theme import GAP
from workbench.gui.widgets.basic import Caption, label, row, tip
from workbench.model.errors import InputError
from workbench.model.names import plain
from workbench.model.presets import Preset
from workbench.storage.presets import PresetLibrary
from workbench.storage.projects import enclosing_project, project_file, write_project


class PresetCommands(QObject):
    def __init__(self, session: Session, side: int, window: QWidget) -> None:
        super().__init__(session)
        self.side = side
        self._session = session
        self._window = window

    def add_to(self, menu: QMenu, shortcuts: bool = False) -> None:
        for text, keys, command in (
            ("&Open preset or design…", "Ctrl+O", self.open),
            ("&Save preset", "Ctrl+S", self.save),
            ("Save preset &as…", "Ctrl+Shift+S", self.save_as),
            ("&Duplicate preset", "Ctrl+D", self.duplicate),
        ):
            menu.addAction(text, command).setShortcut(keys if shortcuts else "")

    def open(self) -> None:
        start = self._session.document.project.library.free_path("").parent
        path, _ = QFileDialog.getOpenFileName(
            self._window, "Open preset or design", str(start), "Presets and designs (*.toml *.json)"
        )
        if path:
            self.load(Path(path))

    def load(self, path: Path) -> None:
        with reporting(self._session.document):
            if not self._session.open_file(path):
                self._session.files.open_preset(self.side, path)

    def save(self) -> None:
        if not self._session.files.can_save(self.side):
            self.save_as()
            return
        with reporting(self._session.document):
            self._session.files.save_preset(self.side)

    def save_as(self) -> None:
        with reporting(self._session.document):
            document = self._session.document
            preset = document.setup.presets[self.side]
            dialog = SavePresetDialog(document.project.library, preset, self._window)
            accepted = dialog.exec()
            dialog.deleteLater()
            if accepted:
                name = dialog.name.text().strip()
                notes = dialog.notes.text().strip()
                self._session.files.save_preset(self.side, dialog.path, name, notes)

    def duplicate(self) -> None:
        with reporting(self._session.document):
            self._session.files.duplicate_preset(self.side)


class ProjectCommands(QObject):
    def __init__(self, sessions: SessionManager, window: QWidget) -> None:
        super().__init__(window)
        self._sessions = sessions
        self._window = window

    @property
    def _session(self) -> Session:
        return self._sessions.current

    def new_project(self) -> None:
        title = "Pick or make a folder for the new project"
        if folder := QFileDialog.getExistingDirectory(self._window, title, str(Path.home())):
            with reporting(self._session.document):
                self._create_project(Path(folder).resolve())

    def ask_for_project(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self._window, "Open project"):
            self._sessions.open(enclosing_project(Path(folder)) or Path(folder))

    def save_project(self) -> None:
        if self._session.document.project.folder is None:
            self.new_project()
            return
        with reporting(self._session.document):
            self._session.files.save_project()

    def close_project(self) -> None:
        self._sessions.open(None, self._session.game)

    def _create_project(self, folder: Path) -> None:
        if project_file(folder).exists():
            raise InputError(f"{folder} is a project already; open it, or pick another folder")
        project = self._session.document.project
        entries = self._session.history.entries
        snapshot = self._session.snapshot()
        write_project(folder, project)
        self._sessions.open(folder)
        self._session.document.show(replace(project, folder=folder))
        self._session.restore(snapshot)
        self._session.history.replace_entries(entries)
        if self._session.files.project_unsaved:  # Its design has yet to be saved in it.
            self.save_project()


class SavePresetDialog(QDialog):
    """It always picks a file that is not there yet, so no preset is ever overwritten from here."""

    def __init__(self, library: PresetLibrary, preset: Preset, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save preset as")
        self.setMinimumWidth(480)
        self._library = library
        self._folder = library.free_path("").parent
        self._taken = library.taken_names()
        shipped = library.is_shipped(preset)
        self.name = QLineEdit(library.free_name(f"My {preset.name.lower()}" if shipped else preset.name))
        self.name.setMaxLength(200)
        self.name.selectAll()
        self.notes = QLineEdit("" if shipped else preset.notes)
        self.notes.setPlaceholderText("How it should feel (optional)")
        self._place = Caption(style="small")
        self.problem = label(style="problem")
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
