"""What the File menu does with presets and projects. Bad input raised here becomes a notice."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLineEdit, QMenu, QWidget

from workbench.gui.session.document import reporting
from workbench.gui.session.manager import SessionManager
from workbench.gui.session.session import Session
from workbench.gui.theme import GAP
from workbench.gui.widgets.basic import Caption, label, line_edit, push_button, tip
from workbench.gui.widgets.dialogs import ask_what_to_open, dialog_buttons
from workbench.gui.widgets.layouts import row
from workbench.model.errors import InputError
from workbench.model.names import plain
from workbench.model.presets import Preset
from workbench.storage.presets import PresetLibrary
from workbench.storage.projects import enclosing_project, project_file, write_project


@dataclass
class PresetCommands:
    session: Session
    side: int
    window: QWidget

    def add_to(self, menu: QMenu, shortcuts: bool = False) -> None:
        for text, keys, command in (
            ("&Open preset or design…", "Ctrl+O", self.open),
            ("&Save preset", "Ctrl+S", self.save),
            ("Save preset &as…", "Ctrl+Shift+S", self.save_as),
            ("&Duplicate preset", "Ctrl+D", self.duplicate),
        ):
            menu.addAction(text, command).setShortcut(keys if shortcuts else "")

    def open(self) -> None:
        start = self.session.document.project.library.free_path("").parent
        kinds = "Presets and designs (*.toml *.json)"
        if path := ask_what_to_open(self.window, "Open preset or design", kinds, start):
            self.load(path)

    def load(self, path: Path) -> None:
        with reporting(self.session.document):
            if not self.session.open_file(path):
                self.session.files.open_preset(self.side, path)

    def save(self) -> None:
        if not self.session.files.can_save(self.side):
            self.save_as()
            return
        with reporting(self.session.document):
            self.session.files.save_preset(self.side)

    def save_as(self) -> None:
        document = self.session.document
        with reporting(document):
            preset = document.setup.presets[self.side]
            dialog = SavePresetDialog(document.project.library, preset, self.window)
            accepted = dialog.exec()
            dialog.deleteLater()
            if accepted:
                name = dialog.name.text().strip()
                notes = dialog.notes.text().strip()
                self.session.files.save_preset(self.side, dialog.path, name, notes)

    def duplicate(self) -> None:
        with reporting(self.session.document):
            self.session.files.duplicate_preset(self.side)


@dataclass
class ProjectCommands:
    sessions: SessionManager
    window: QWidget

    @property
    def session(self) -> Session:
        return self.sessions.current

    def new_project(self) -> None:
        title = "Pick or make a folder for the new project"
        if folder := QFileDialog.getExistingDirectory(self.window, title, str(Path.home())):
            with reporting(self.session.document):
                self._create_project(Path(folder).resolve())

    def ask_for_project(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self.window, "Open project"):
            self.sessions.open(enclosing_project(Path(folder)) or Path(folder))

    def save_project(self) -> None:
        if self.session.document.project.folder is None:
            self.new_project()
            return
        with reporting(self.session.document):
            self.session.files.save_project()

    def close_project(self) -> None:
        self.sessions.open(None, self.session.game)

    def _create_project(self, folder: Path) -> None:
        if project_file(folder).exists():
            raise InputError(f"{folder} is a project already; open it, or pick another folder")
        project = self.session.document.project
        entries = self.session.history.entries
        snapshot = self.session.snapshot()
        write_project(folder, project)
        self.sessions.open(folder)
        self.session.document.show(replace(project, folder=folder))
        self.session.restore(snapshot)
        self.session.history.replace_entries(entries)
        if self.session.files.project_unsaved:  # Its design has yet to be saved in it.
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
        self.notes = line_edit("" if shipped else preset.notes, placeholder="How it should feel (optional)")
        self._place = Caption(style="small")
        self.problem = label(style="problem")
        browse = push_button("Folder…", self._browse)
        browse.setAutoDefault(False)
        buttons = dialog_buttons(self, "Save", "Cancel")
        self.save_button = buttons.button(buttons.StandardButton.Save)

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
