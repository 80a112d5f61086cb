"""The main window: one desk at a time, its page, its menus and its notices."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QMainWindow, QWidget

from workbench.api.catalogue import adopt, find_game, game_names, own_path
from workbench.engine.compilation import is_compiling
from workbench.engine.outside.editions import edition_of
from workbench.files.designs import game_of_design
from workbench.files.projects import (
    enclosing_project,
    name_of_game,
    project_file,
    write_project,
)
from workbench.files.replays.archives import SUFFIX, SavedReplay, read_replay
from workbench.model.errors import InputError, located
from workbench.model.game import Game
from workbench.ui.bench import Bench
from workbench.ui.desk.desk import Choices, Desk
from workbench.ui.desk.notice import Notice
from workbench.ui.file_commands import PresetCommands, commit_typing, reporting
from workbench.ui.menus import menu_bar
from workbench.ui.notices import Notices
from workbench.ui.own_games.commands import GameCommands
from workbench.ui.own_games.keeper import Keeper
from workbench.ui.preferences import Preferences, WorkerSettings
from workbench.ui.theme import apply_theme, logo
from workbench.ui.timers import timer
from workbench.ui.widgets import column, row

_REMEMBER_MS = 1500  # how much of a change of layout a crash can lose
_MENUS_WIDTH = 264  # so that the tabs begin where their pages do


class Window(QMainWindow):
    def __init__(self, project: Path | None = None, game: Game | None = None) -> None:
        self.preferences = Preferences()
        self._workers = [self.preferences.workers.hire()]
        desk = Desk(project, game, self._workers[-1])
        super().__init__()
        self.keeper, self.game_commands = Keeper(self), GameCommands(self)
        self.keeper.saved.connect(self._take_saved)
        self._choices: dict[tuple[Path | None, str], Choices] = {}
        self.theme: str = self.preferences.get("theme", "System")
        apply_theme(self, self.theme)
        self.setWindowIcon(logo())
        self.notices = Notices()
        self.keeper.noticed.connect(self.notices.post)
        self._column = column(self.notices, spacing=0)
        self.setCentralWidget(central := QWidget())
        central.setLayout(self._column)
        self.preferences.restore_window(self)
        self._take(desk)
        self._remembering = timer(self, _REMEMBER_MS, self._remember)
        self._remembering.start()

    def open(self, project: Path | None, game: Game | None = None) -> None:
        """Switch projects or games. What was unsaved in this one is there again when it is next opened."""
        now = self.desk.document.project
        with reporting(self.desk):
            if game is None and project != now.folder:
                self.open_when_sound(project, name_of_game(project) if project else None)
            elif game and (project != now.folder or game is not now.setup.game):
                self._change_desk(project, game)

    def open_when_sound(self, project: Path | None, name: str | None) -> None:
        """If the game has an error, that is shown, and it opens once it is saved without."""
        self._with_game(name, lambda game: self.open(project, game))

    def switch_game(self, name: str, then: Callable[[], object] = lambda: None) -> None:
        """The user's own may take a while to load. `then` follows once it is there."""

        def switch(game: Game) -> None:
            self.open(self.desk.document.project.folder, game)
            if game is self.desk.document.setup.game:
                then()

        self._with_game(name, switch)
        self.page.games.show_game(self.desk.document.setup.game)  # in case it is not there yet

    def add_game(self, path: Path) -> None:
        self.keeper.load(path, self._take_version)

    def reload_game(self) -> None:
        game = self.desk.document.setup.game
        if game.origin:
            self.keeper.load(game.origin.path, partial(self._take_version, anyway=True))
        else:
            self._change_desk(self.desk.document.project.folder, game)

    def hire(self, settings: WorkerSettings, resume: bool) -> None:
        self.preferences.workers = settings
        self._workers.append(settings.hire(resume))  # the old ones may yet have work to finish
        self.desk.measurements.replace_workers(self._workers[-1])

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
                self.switch_game(replay.synopsis.game, lambda: self.desk.replays.show(replay))
            else:
                self.desk.replays.show(replay)

        self.notices.post(Notice("file"))
        self.desk.chores.start(lambda chore: read_replay(path.resolve(), chore.report), show, "Opening")

    def open_design(self, path: Path) -> None:
        """Change to its game too."""

        def show() -> None:
            self.desk.storage.designs.open(path)
            self.page.turn_to("Design")

        with reporting(self.desk):
            name = game_of_design(path)
            with located(path):
                self.switch_game(name, show)

    def new_project(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder for the new project"):
            self.create_project(Path(folder).resolve())

    def create_project(self, folder: Path) -> None:
        try:
            commit_typing()
            if project_file(folder).exists():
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
        self.preferences.set("theme", name)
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
            self.keeper.close()
            dialogs: Iterable[QDialog] = self.findChildren(QDialog)
            for dialog in dialogs:
                dialog.reject()
            self._close_desk()

    def _with_game(self, name: str | None, then: Callable[[Game], object]) -> None:
        def adopted(game: Game) -> None:
            adopt(game)
            then(game)

        if name and (now := self.desk.document.setup.game).answers_to(name):
            then(now)
        elif name and (path := own_path(name)):
            self.keeper.load(path, adopted)
        else:
            then(find_game(name))

    def _take_saved(self, game: Game) -> None:
        desk = self.desk
        self._take_version(game)
        if self.desk is not desk:
            self.notices.post_briefly(f"{game.title} has changed, so its matches are played anew.")

    def _take_version(self, game: Game, anyway: bool = False) -> None:
        """Of the user's own game, which has just been added or saved."""
        project = self.desk.document.project
        with reporting(self.desk):
            same = game is project.setup.game and edition_of(game) == self.desk.edition
            adopt(game, for_good=True)
            if anyway or not same:
                self._change_desk(project.folder, game)

    def _change_desk(self, project: Path | None, game: Game) -> None:
        """The old desk goes first, because the new one may have to carry on with its unsaved work."""
        before, problem = self.desk.document.project, None
        self._choices[before.folder, before.setup.game.name] = self.desk.choices
        self._drop_page()
        self._close_desk()
        self._workers = [self.preferences.workers.hire()]
        try:
            desk = Desk(project, game, self._workers[-1])
        except InputError as error:
            if before.setup.game.origin:
                adopt(before.setup.game)
            desk, problem = Desk(before.folder, before.setup.game, self._workers[-1]), error
        if choices := self._choices.get((desk.document.project.folder, desk.document.setup.game.name)):
            desk.restore(choices)
        self._take(desk)
        if problem:
            self.notices.post(Notice("file", str(problem)))

    def _close_desk(self) -> None:
        self.desk.close()
        for workers in self._workers:
            workers.close()

    def _pick_game(self, name: str) -> None:
        with reporting(self.desk):
            self.switch_game(name)

    def _take(self, desk: Desk) -> None:
        self.desk = desk
        desk.setParent(self)
        self.preset_commands = [PresetCommands(desk, side, self) for side in range(2)]
        self.preferences.set("project", str(desk.document.project.folder or ""))
        self.preferences.set("game", desk.document.setup.game.name)
        self.notices.clear()
        self.notices.post(Notice("opening", desk.opening_problem))
        if not (is_compiling() or desk.document.setup.game.slow):
            text = "Games run uncompiled, which is slow."
            self.notices.post(Notice("uncompiled", text, "Compile them", self.game_commands.toggle_compiling))
        desk.noticed.connect(self.notices.post)
        desk.replay_file_wanted.connect(self.ask_for_replay)
        desk.design_wanted.connect(self.open_design)
        desk.document.changed.connect(self._show_title)
        desk.storage.changed.connect(self._show_title)
        desk.storage.resume()
        self.keeper.follow(desk.document.setup.game)
        self._build_page()

    def _build_page(self) -> None:
        self.page = Bench(self.desk, self.preset_commands)
        self.page.games.chosen.connect(self._pick_game)
        self.game_commands.add_to(self.page.game_menu)
        self._column.addWidget(self.page, stretch=1)
        self.preferences.restore_page(self.page)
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
        self.preferences.remember(self, self.page)

    def _show_title(self) -> None:
        project = self.desk.document.project
        unsaved = " (unsaved)" if self.desk.storage.project_unsaved else ""
        if other := self.desk.storage.other_game:
            unsaved = f" (a project of {other.title})"
        place = f"{project.folder.name}{unsaved} – " if project.folder else ""
        self.setWindowTitle(f"{place}{project.setup.game.title} – Behaviour Workbench")
