"""The main window: one desk at a time, its page, its menus and its notices."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QWidget

from workbench.api.catalogue import find_game, game_names
from workbench.files.designs import game_of_design
from workbench.files.projects import PROJECT_FILE, enclosing_project, write_project
from workbench.files.replays.archives import SUFFIX, SavedReplay, read_replay
from workbench.model.errors import InputError, located
from workbench.model.game import Game
from workbench.ui.bench import Bench
from workbench.ui.desk.desk import Choices, Desk
from workbench.ui.desk.notice import Notice
from workbench.ui.file_commands import PresetCommands, commit_typing, reporting
from workbench.ui.menus import menu_bar
from workbench.ui.notices import Notices
from workbench.ui.preferences import Preferences
from workbench.ui.theme import apply_theme, logo
from workbench.ui.timers import timer
from workbench.ui.widgets import column, row

_REMEMBER_MS = 1500  # how much of a change of layout a crash can lose
_MENUS_WIDTH = 264  # so that the tabs begin where their pages do


class Window(QMainWindow):
    def __init__(self, project: Path | None = None, game: Game | None = None) -> None:
        desk = Desk(project, game)
        super().__init__()
        self._preferences = Preferences()
        self._choices: dict[tuple[Path | None, Game], Choices] = {}
        self.theme: str = self._preferences.get("theme", "System")
        apply_theme(self, self.theme)
        self.setWindowIcon(logo())
        self.notices = Notices()
        self._column = column(self.notices, spacing=0)
        self.setCentralWidget(central := QWidget())
        central.setLayout(self._column)
        self._preferences.restore_window(self)
        self._take(desk)
        self._remembering = timer(self, _REMEMBER_MS, self._remember)
        self._remembering.start()

    def open(self, project: Path | None, game: Game | None = None) -> None:
        """Switch projects or games. What was unsaved in this one is there again when it is next opened."""
        now = self.desk.document.project
        with reporting(self.desk):
            if project != now.folder or game not in (None, now.setup.game):
                desk = Desk(project, game)
                self._choices[now.folder, now.setup.game] = self.desk.choices
                if choices := self._choices.get((project, desk.document.setup.game)):
                    desk.restore(choices)
                self._drop_page()
                self.desk.close()
                self._take(desk)

    def switch_game(self, name: str) -> None:
        self.open(self.desk.document.project.folder, find_game(name))
        self.page.games.show_game(self.desk.document.setup.game)  # in case that failed

    def close_project(self) -> None:
        self.open(None, self.desk.document.setup.game)

    def ask_for_project(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Open project"):
            self.open(enclosing_project(Path(folder)) or Path(folder))

    def ask_for_replay(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Open replay", "", f"Replays (*{SUFFIX})")
        if path:
            self.open_replay(Path(path))

    def open_replay(self, path: Path) -> None:
        """Change to its game if that is installed, so that it can be taken over."""

        def show(replay: SavedReplay) -> None:
            if replay.synopsis.game in game_names():
                self.switch_game(replay.synopsis.game)
            self.desk.replays.show_file(replay)

        self.notices.post(Notice("file"))
        self.desk.chores.start(lambda chore: read_replay(path.resolve(), chore.report), show, "Opening")

    def open_design(self, path: Path) -> None:
        """Change to its game too."""
        with reporting(self.desk):
            name = game_of_design(path)
            with located(path):
                self.switch_game(find_game(name).name)
            self.desk.storage.designs.open(path)
            self.page.turn_to("Design")

    def new_project(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder for the new project"):
            self.create_project(Path(folder).resolve())

    def create_project(self, folder: Path) -> None:
        try:
            commit_typing()
            if (folder / PROJECT_FILE).exists():
                raise InputError(f"{folder} is a project already; open it, or pick another folder")
            write_project(folder, self.desk.document.project)
        except InputError as error:
            self.notices.post(Notice("file", str(error)))
        else:
            project, trials = self.desk.document.project, self.desk.history.trials
            self.open(folder)
            self.desk.document.show(replace(project, folder=folder))
            self.desk.history.trials = trials
            self.desk.history.changed.emit()
            if self.desk.storage.project_unsaved:  # its design has yet to be saved in it
                self.save_project()

    def save_project(self) -> None:
        if self.desk.document.project.folder is None:
            self.new_project()
            return
        with reporting(self.desk):
            self.desk.storage.save_project()

    def set_theme(self, name: str) -> None:
        self.theme = name
        self._preferences.set("theme", name)
        self._drop_page()
        apply_theme(self, name)
        self._build_page()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, so that a button with the focus still gets its Space.
        if event.key() == Qt.Key.Key_Space and self.page.clock and not event.isAutoRepeat():
            self.page.clock.toggle()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._remembering.isActive():
            self._remembering.stop()
            commit_typing()
            self._remember()
            self.desk.close()

    def _take(self, desk: Desk) -> None:
        self.desk = desk
        desk.setParent(self)
        self.preset_commands = [PresetCommands(desk, side, self) for side in range(2)]
        self._preferences.set("project", str(desk.document.project.folder or ""))
        self._preferences.set("game", desk.document.setup.game.name)
        self.notices.clear()
        self.notices.post(Notice("opening", desk.opening_problem))
        desk.noticed.connect(self.notices.post)
        desk.replay_file_wanted.connect(self.ask_for_replay)
        desk.design_wanted.connect(self.open_design)
        desk.document.changed.connect(self._show_title)
        desk.storage.changed.connect(self._show_title)
        desk.storage.resume()
        self._build_page()

    def _build_page(self) -> None:
        self.page = Bench(self.desk, self.preset_commands)
        self.page.games.chosen.connect(self.switch_game)
        self._column.addWidget(self.page, stretch=1)
        self._preferences.restore_page(self.page)
        self.menus, header = menu_bar(self), QWidget()
        self.menus.setFixedWidth(_MENUS_WIDTH)
        header.setLayout(row(self.menus, self.page.tabs, None))
        self.setMenuWidget(header)
        self.page.pages[self.page.current].setFocus()

    def _drop_page(self) -> None:
        self._remember()
        self.page.hide()
        self.page.deleteLater()

    def _remember(self) -> None:
        self._preferences.remember(self, self.page)

    def _show_title(self) -> None:
        project = self.desk.document.project
        unsaved = " (unsaved)" if self.desk.storage.project_unsaved else ""
        if other := self.desk.storage.other_game:
            unsaved = f" (a project of {other.title})"
        place = f"{project.folder.name}{unsaved} – " if project.folder else ""
        self.setWindowTitle(f"{place}{project.setup.game.title} – Behaviour Workbench")
