"""What the menus do with one player's preset. Bad input raised here becomes a notice."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QWidget

from workbench.gui.notice import Notice
from workbench.gui.save_dialog import SavePresetDialog
from workbench.gui.session.session import Session
from workbench.model.errors import InputError
from workbench.storage.designs import is_design


def commit_typing() -> None:
    """A value that is typed but not yet entered counts, before anything is saved."""
    if isinstance(box := QApplication.focusWidget(), QLineEdit):
        box.editingFinished.emit()


@contextmanager
def reporting(desk: Session) -> Iterator[None]:
    commit_typing()
    desk.noticed.emit(Notice("file"))
    try:
        yield
    except InputError as error:
        desk.noticed.emit(Notice("file", str(error)))


class PresetCommands(QObject):
    def __init__(self, desk: Session, side: int, window: QWidget) -> None:
        super().__init__(desk)
        self._desk, self.side, self._window = desk, side, window

    def add_to(self, menu: QMenu, shortcuts: bool = False) -> None:
        for text, keys, command in (
            ("&Open preset or design…", "Ctrl+O", self.open),
            ("&Save preset", "Ctrl+S", self.save),
            ("Save preset &as…", "Ctrl+Shift+S", self.save_as),
            ("&Duplicate preset", "Ctrl+D", self.duplicate),
        ):
            menu.addAction(text, command).setShortcut(keys if shortcuts else "")

    def open(self) -> None:
        start = self._desk.document.project.library.free_path("").parent
        path, _ = QFileDialog.getOpenFileName(
            self._window, "Open preset or design", str(start), "Presets and designs (*.toml *.json)"
        )
        if path:
            self.load(Path(path))

    def load(self, path: Path) -> None:
        with reporting(self._desk):
            if is_design(path):
                self._desk.design_wanted.emit(path)
            else:
                self._desk.storage.open_preset(self.side, path)

    def save(self) -> None:
        if not self._desk.storage.can_save(self.side):
            self.save_as()
            return
        with reporting(self._desk):
            self._desk.storage.save_preset(self.side)

    def save_as(self) -> None:
        with reporting(self._desk):
            document = self._desk.document
            dialog = SavePresetDialog(
                document.project.library, document.setup.presets[self.side], self._window
            )
            accepted = dialog.exec()
            dialog.deleteLater()
            if accepted:
                name, notes = dialog.name.text().strip(), dialog.notes.text().strip()
                self._desk.storage.save_preset(self.side, dialog.path, name, notes)

    def duplicate(self) -> None:
        with reporting(self._desk):
            self._desk.storage.duplicate_preset(self.side)
