"""The main window: the present desk's page, menus and notices."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QWidget

from workbench.backends.compiled.compilation import is_compiling
from workbench.features.own_games.ui.commands import GameCommands
from workbench.gui.main_view import MainView
from workbench.gui.menus import menu_bar
from workbench.gui.notice import Notice
from workbench.gui.notice_bar import Notices
from workbench.gui.preferences import Preferences
from workbench.gui.preset_commands import PresetCommands, commit_typing, reporting
from workbench.gui.project_commands import ProjectCommands
from workbench.gui.session.manager import SessionManager
from workbench.gui.session.session import Session
from workbench.gui.theme import apply_theme, empty_style_cache, logo
from workbench.gui.timers import timer
from workbench.gui.widgets import column, row
from workbench.model.game import Game

_REMEMBER_MS = 1500  # how much of a change of layout a crash can lose
_MENUS_WIDTH = 264  # so that the tabs begin where their pages do


class Window(QMainWindow):
    def __init__(self, project: Path | None = None, game: Game | None = None) -> None:
        self.preferences = Preferences()
        self.desks = SessionManager(project, game, self.preferences)
        super().__init__()
        self.desks.setParent(self)
        self.desks.leaving.connect(self._drop_page)
        self.desks.opened.connect(self._show_desk)
        self.game_commands, self.project_commands = GameCommands(self), ProjectCommands(self.desks, self)
        self.theme: str = self.preferences.get("theme", "System")
        apply_theme(self, self.theme)
        self.setWindowIcon(logo())
        self.notices = Notices()
        self.desks.noticed.connect(self.notices.post)
        self._column = column(self.notices, spacing=0)
        self.setCentralWidget(central := QWidget())
        central.setLayout(self._column)
        self.preferences.restore_window(self)
        self._show_desk()
        self._remembering = timer(self, _REMEMBER_MS, self._remember)
        self._remembering.start()

    @property
    def desk(self) -> Session:
        return self.desks.current

    def switch_game(self, name: str) -> None:
        with reporting(self.desk):
            self.desks.switch_game(name)
        self.page.games.show_game(self.desk.document.setup.game)  # in case it is not there yet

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
            dialogs: Iterable[QDialog] = self.findChildren(QDialog)
            for dialog in dialogs:
                dialog.reject()
            self._drop_page()  # its timers must not outlive the desk
            self.desks.close()

    def _show_desk(self) -> None:
        desk = self.desk
        self.preset_commands = [PresetCommands(desk, side, self) for side in range(2)]
        self.preferences.set("project", str(desk.document.project.folder or ""))
        self.preferences.set("game", desk.document.setup.game.name)
        self.notices.clear()
        self.notices.post(Notice("opening", desk.opening_problem))
        if not (is_compiling() or desk.document.setup.game.slow):
            text = "Games run uncompiled, which is slow."
            self.notices.post(Notice("uncompiled", text, "Compile them", self.game_commands.toggle_compiling))
        desk.noticed.connect(self.notices.post)
        desk.replay_file_wanted.connect(self.project_commands.ask_for_replay)
        desk.design_wanted.connect(self.project_commands.open_design)
        desk.document.changed.connect(self._show_title)
        desk.storage.changed.connect(self._show_title)
        desk.storage.resume()
        self._build_page()

    def _build_page(self) -> None:
        empty_style_cache(self)
        self.page = MainView(self.desk, self.preset_commands)
        self.page.games.chosen.connect(self.switch_game)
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
