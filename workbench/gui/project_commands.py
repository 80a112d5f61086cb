"""What the menus do with projects, and with files that may be of another game."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.features.replay.archives import SUFFIX, SavedReplay, read_replay
from workbench.gui.notice import Notice
from workbench.gui.preset_commands import reporting
from workbench.gui.session.manager import SessionManager
from workbench.gui.session.session import Session
from workbench.model.errors import InputError, located
from workbench.storage.catalogue import game_names
from workbench.storage.designs import game_of_design
from workbench.storage.projects import enclosing_project, project_file, write_project


class ProjectCommands(QObject):
    def __init__(self, desks: SessionManager, window: QWidget) -> None:
        super().__init__(window)
        self._desks, self._window = desks, window

    @property
    def _desk(self) -> Session:
        return self._desks.current

    def new_project(self) -> None:
        title = "Pick or make a folder for the new project"
        if folder := QFileDialog.getExistingDirectory(self._window, title, str(Path.home())):
            with reporting(self._desk):
                self._create_project(Path(folder).resolve())

    def ask_for_project(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self._window, "Open project"):
            self._desks.open(enclosing_project(Path(folder)) or Path(folder))

    def save_project(self) -> None:
        if self._desk.document.project.folder is None:
            self.new_project()
            return
        with reporting(self._desk):
            self._desk.storage.save_project()

    def close_project(self) -> None:
        self._desks.open(None, self._desk.document.setup.game)

    def ask_for_replay(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self._window, "Open replay", "", f"Replays (*{SUFFIX})")
        if path:
            self.open_replay(Path(path))

    def open_replay(self, path: Path) -> None:
        """Change to its game if that is installed, so that it can be taken over."""

        def show(replay: SavedReplay) -> None:
            if replay.synopsis.game in game_names():
                self._desks.switch_game(replay.synopsis.game, lambda: self._desk.replays.show(replay))
            else:
                self._desk.replays.show(replay)

        self._desk.noticed.emit(Notice("file"))
        self._desk.chores.start(lambda chore: read_replay(path.resolve(), chore.report), show, "Opening")

    def open_design(self, path: Path) -> None:
        """Change to its game too."""

        def show() -> None:
            with reporting(self._desk):
                self._desk.storage.designs.open(path)
                self._desk.page_wanted.emit("Design")

        with reporting(self._desk):
            name = game_of_design(path)
            with located(path):
                self._desks.switch_game(name, show)

    def _create_project(self, folder: Path) -> None:
        if project_file(folder).exists():
            raise InputError(f"{folder} is a project already; open it, or pick another folder")
        project, entries, choices = (
            self._desk.document.project,
            self._desk.history.entries,
            self._desk.choices,
        )
        write_project(folder, project)
        self._desks.open(folder)
        self._desk.document.show(replace(project, folder=folder))
        self._desk.restore(choices)
        self._desk.history.entries = entries
        self._desk.history.changed.emit()
        if self._desk.storage.project_unsaved:  # its design has yet to be saved in it
            self.save_project()
