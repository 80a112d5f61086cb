"""What the menus do with projects."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.gui.session.document import reporting
from workbench.gui.session.manager import SessionManager
from workbench.gui.session.session import Session
from workbench.model.errors import InputError
from workbench.storage.projects import enclosing_project, project_file, write_project


class ProjectCommands(QObject):
    def __init__(self, sessions: SessionManager, window: QWidget) -> None:
        super().__init__(window)
        self._sessions, self._window = sessions, window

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
        self._sessions.open(None, self._session.document.setup.game)

    def _create_project(self, folder: Path) -> None:
        if project_file(folder).exists():
            raise InputError(f"{folder} is a project already; open it, or pick another folder")
        project, entries = self._session.document.project, self._session.history.entries
        snapshot = self._session.snapshot()
        write_project(folder, project)
        self._sessions.open(folder)
        self._session.document.show(replace(project, folder=folder))
        self._session.restore(snapshot)
        self._session.history.entries = entries
        self._session.history.changed.emit()
        if self._session.files.project_unsaved:  # its design has yet to be saved in it
            self.save_project()
