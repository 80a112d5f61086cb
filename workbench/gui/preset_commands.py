"""What the menus do with one player's preset. Bad input raised here becomes a notice."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from workbench.gui.save_dialog import SavePresetDialog
from workbench.gui.session.document import reporting
from workbench.gui.session.session import Session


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
            dialog = SavePresetDialog(
                document.project.library, document.setup.presets[self.side], self._window
            )
            accepted = dialog.exec()
            dialog.deleteLater()
            if accepted:
                name, notes = dialog.name.text().strip(), dialog.notes.text().strip()
                self._session.files.save_preset(self.side, dialog.path, name, notes)

    def duplicate(self) -> None:
        with reporting(self._session.document):
            self._session.files.duplicate_preset(self.side)
