"""The main window: the present session's page, menus and notices."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup, QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QMenuBar

from workbench.gui.arena.clocks import Clock
from workbench.gui.notices import Notice, NoticeArea
from workbench.gui.plugins import tabs
from workbench.gui.preferences import Preferences
from workbench.gui.session.document import reporting
from workbench.gui.session.manager import SessionManager
from workbench.gui.session.session import Session
from workbench.gui.theme import THEMES, apply_theme, empty_style_cache, logo
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import add_command, commit_typing, one_line
from workbench.gui.widgets.layouts import column, panel, row
from workbench.gui.window.file_commands import PresetCommands, ProjectCommands
from workbench.gui.window.main_view import MainView
from workbench.model.game import Game
from workbench.storage.games import game_titles

_REMEMBER_MS = 1500  # The layout is saved this often, so that a crash loses little.
_MENUS_WIDTH = 264  # With this the tabs begin where their pages do.


class Window(QMainWindow):
    def __init__(self, project: Path | None = None, game: Game | None = None) -> None:
        self.preferences = Preferences()
        self.sessions = SessionManager(project, game, self.preferences)
        super().__init__()
        self.sessions.setParent(self)
        self.sessions.leaving.connect(self._drop_page)
        self.sessions.opened.connect(self._show_session)
        self.project_commands = ProjectCommands(self.sessions, self)
        self.theme: str = self.preferences.get("theme", "System")
        apply_theme(self, self.theme)
        self.setWindowIcon(logo())
        self.notices = NoticeArea()
        self.sessions.noticed.connect(self.notices.post)
        self._column = column(self.notices, spacing=0)
        self.setCentralWidget(panel(self._column))
        self.preferences.restore_window(self)
        self._show_session()
        self._remembering = timer(self, _REMEMBER_MS, self._remember)
        self._remembering.start()

    @property
    def session(self) -> Session:
        return self.sessions.current

    def switch_game(self, name: str) -> None:
        with reporting(self.session.document):
            self.sessions.switch_game(name)
        self.page.games.show_game(self.session.game)  # The new game may still be loading.

    def set_theme(self, name: str) -> None:
        self.theme = name
        self.preferences.set("theme", name)
        self._drop_page()
        apply_theme(self, name)
        self._build_page()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, so that a button with the focus still gets its Space.
        is_plain = not (event.isAutoRepeat() or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier)
        if is_plain and event.key() == Qt.Key.Key_Space and self.page.clock:
            self.page.clock.toggle()
        elif not (is_plain and self.page.take_key(event.text())):
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._remembering.isActive():
            self._remembering.stop()
            commit_typing()
            dialogs: Iterable[QDialog] = self.findChildren(QDialog)
            for dialog in dialogs:
                dialog.reject()
            self._drop_page()  # Its timers must not outlive the session.
            self.sessions.close()

    def _show_session(self) -> None:
        session = self.session
        self.preset_commands = [PresetCommands(session, side, self) for side in session.game.sides]
        self.preferences.set("project", str(session.document.project.folder or ""))
        self.preferences.set("game", session.game.name)
        self.notices.clear()
        self.notices.post(Notice("opening", session.opening_problem))
        session.document.noticed.connect(self.notices.post)
        session.document.changed.connect(self._show_title)
        session.files.changed.connect(self._show_title)
        session.start()
        self._build_page()

    def _build_page(self) -> None:
        empty_style_cache(self)
        self.page = MainView(self.session, self.preset_commands)
        self.page.games.chosen.connect(self.switch_game)
        self._column.addWidget(self.page, stretch=1)
        self.preferences.keep_splitter("columns", self.page.columns)
        self.preferences.keep_checked("rules_unfolded", self.page.rules.fold)
        page = self.page
        self.preferences.keep("tab", page, lambda: page.current, page.turn_to)
        self.menus = _menu_bar(self)
        self.menus.setFixedWidth(_MENUS_WIDTH)
        self.setMenuWidget(panel(row(self.menus, self.page.tabs, None)))
        self.page.pages[self.page.current].setFocus()

    def _drop_page(self) -> None:
        self._remember()
        self.page.hide()
        self.page.deleteLater()

    def _remember(self) -> None:
        self.preferences.remember(self)

    def _show_title(self) -> None:
        project = self.session.document.project
        unsaved = " (unsaved)" if self.session.files.project_unsaved else ""
        if other := self.session.files.other_game:
            unsaved = f" (a project of {other.title})"
        place = f"{project.folder.name}{unsaved} – " if project.folder else ""
        self.setWindowTitle(f"{place}{project.setup.game.title} – Behaviour Workbench")


def _menu_bar(window: Window) -> QMenuBar:
    """It is also the list of keyboard shortcuts."""
    bar = QMenuBar()
    document = window.session.document
    projects = window.project_commands

    file = bar.addMenu("&File")
    window.preset_commands[0].add_to(file, shortcuts=True)
    for commands in window.preset_commands[1:]:
        commands.add_to(file.addMenu("Player &B"))
    file.addSeparator()
    add_command(file, "&New project from these settings…", "Ctrl+N", projects.new_project)
    add_command(file, "Open &project…", "Ctrl+Shift+O", projects.ask_for_project)
    add_command(file, "Sa&ve project", "Ctrl+Alt+S", projects.save_project)
    close = add_command(file, "&Close project", "", projects.close_project)
    close.setEnabled(document.project.folder is not None)
    file.addSeparator()
    for plugin in window.session.plugins.values():
        plugin.extend_menus(file, window.page.game_menu, window)
    file.addSeparator()
    add_command(file, "&Quit", "Ctrl+Q", window.close)

    edit = bar.addMenu("&Edit")
    undo = document.undo_stack.createUndoAction(edit, "&Undo")
    undo.setShortcuts(QKeySequence.StandardKey.Undo)
    redo = document.undo_stack.createRedoAction(edit, "&Redo")
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
    edit.addActions([undo, redo])
    edit.addSeparator()
    add_command(edit, "Pin &baseline", "Ctrl+B", lambda: document.pin(document.setup))
    add_command(edit, "Re&move baseline", "Ctrl+Shift+B", lambda: document.pin(None))

    arena = QMenu("&Arena", bar)  # PySide would keep for ever one that the bar made.
    bar.addMenu(arena)
    _fill_arena_menu(arena, window)

    view = bar.addMenu("&View")
    for tab in tabs():
        add_command(view, tab.title, f"F{tab.key}", partial(window.page.ask_for, tab))
    view.addSeparator()
    for number, (name, title) in enumerate(game_titles().items(), start=1):
        keys = f"Ctrl+{number}" if number < 10 else ""
        add_command(view, one_line(title).replace("&", "&&"), keys, partial(window.switch_game, name))
    view.addSeparator()
    themes = QActionGroup(view)
    for name in THEMES:
        action = add_command(view, f"&{name} theme", "", partial(window.set_theme, name))
        action.setCheckable(True)
        action.setChecked(name == window.theme)
        themes.addAction(action)
    return bar


def _fill_arena_menu(menu: QMenu, window: Window) -> None:
    """It acts on the arena of whichever tab is open."""

    def add(text: str, keys: str, command: Callable[[Clock], object], adjusts: bool = True) -> None:
        def usable_clock() -> Clock | None:
            clock = window.page.clock
            return clock if clock and (clock.adjustable or not adjusts) else None

        def run() -> None:
            if clock := usable_clock():
                command(clock)
            else:
                window.page.take_key(keys)

        action = add_command(menu, text, keys, run)
        menu.aboutToShow.connect(lambda: action.setEnabled(usable_clock() is not None))
        menu.aboutToHide.connect(lambda: action.setEnabled(True))  # Otherwise its key would stay dead.

    add("&Pause or play", "P", lambda clock: clock.toggle(), adjusts=False)
    add("Step one &tick", ".", lambda clock: clock.step())
    add("&Restart", "R", lambda clock: clock.restart())
    add("&Slower", "[", lambda clock: clock.change_speed(-1))
    add("&Faster", "]", lambda clock: clock.change_speed(1))
    add("Show or hide &why", "W", lambda clock: clock.set_why(not clock.why), adjusts=False)
