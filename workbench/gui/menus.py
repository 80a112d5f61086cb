"""The menu bar, which is also the list of keyboard shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from workbench.features.design.ui.commands import save_design
from workbench.gui.arena.clock import Clock
from workbench.gui.main_view import PAGES
from workbench.gui.preset_commands import commit_typing
from workbench.gui.theme import THEMES
from workbench.gui.widgets import one_line
from workbench.storage.catalogue import game_titles

if TYPE_CHECKING:
    from workbench.gui.window import Window


def menu_bar(window: Window) -> QMenuBar:
    bar, document, projects = QMenuBar(), window.desk.document, window.project_commands

    file = bar.addMenu("&File")
    window.preset_commands[0].add_to(file, shortcuts=True)
    window.preset_commands[1].add_to(file.addMenu("Player &B"))
    file.addSeparator()
    _add(file, "Save d&esign", "Ctrl+E", partial(save_design, window.desk, window))
    _add(file, "Open &replay…", "Ctrl+R", projects.ask_for_replay)
    file.addSeparator()
    _add(file, "&New project from these settings…", "Ctrl+N", projects.new_project)
    _add(file, "Open &project…", "Ctrl+Shift+O", projects.ask_for_project)
    _add(file, "Sa&ve project", "Ctrl+Alt+S", projects.save_project)
    _add(file, "&Close project", "", projects.close_project).setEnabled(document.project.folder is not None)
    file.addSeparator()
    window.game_commands.add_to(file.addMenu("&Game"), shortcuts=True)
    file.addSeparator()
    _add(file, "&Quit", "Ctrl+Q", window.close)

    edit = bar.addMenu("&Edit")
    undo = document.undo_stack.createUndoAction(edit, "&Undo")
    undo.setShortcuts(QKeySequence.StandardKey.Undo)
    redo = document.undo_stack.createRedoAction(edit, "&Redo")
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
    edit.addActions([undo, redo])
    edit.addSeparator()
    _add(edit, "Pin &baseline", "Ctrl+B", lambda: document.pin(document.setup))
    _add(edit, "Re&move baseline", "Ctrl+Shift+B", lambda: document.pin(None))

    bar.addMenu(arena := QMenu("&Arena", bar))  # made here, as the actions in `_add` are
    _fill_arena_menu(arena, window)

    view = bar.addMenu("&View")
    for number, name in enumerate(PAGES, start=1):
        _add(view, name, f"F{number}", partial(window.page.ask_for, name))
    view.addSeparator()
    for number, (name, title) in enumerate(game_titles().items(), start=1):
        _add(
            view,
            one_line(title).replace("&", "&&"),
            f"Ctrl+{number}" if number < 10 else "",
            partial(window.switch_game, name),
        )
    view.addSeparator()
    themes = QActionGroup(view)
    for name in THEMES:
        action = _add(view, f"&{name} theme", "", partial(window.set_theme, name))
        action.setCheckable(True)
        action.setChecked(name == window.theme)
        themes.addAction(action)
    return bar


def _fill_arena_menu(menu: QMenu, window: Window) -> None:
    """It acts on the arena of whichever tab is open."""

    def add(text: str, keys: str, command: Callable[[Clock], object], adjusts: bool = True) -> None:
        def possible() -> bool:
            return (clock := window.page.clock) is not None and (clock.adjustable or not adjusts)

        action = _add(
            menu, text, keys, lambda: possible() and window.page.clock and command(window.page.clock)
        )
        menu.aboutToShow.connect(lambda: action.setEnabled(possible()))
        menu.aboutToHide.connect(lambda: action.setEnabled(True))  # or its key would stay dead

    add("&Pause or play", "P", lambda clock: clock.toggle(), adjusts=False)
    add("Step one &tick", ".", lambda clock: clock.step())
    add("&Restart", "R", lambda clock: clock.restart())
    add("&Slower", "[", lambda clock: clock.change_speed(-1))
    add("&Faster", "]", lambda clock: clock.change_speed(1))
    add("Show or hide &why", "W", lambda clock: clock.set_why(not clock.why), adjusts=False)


def _add(menu: QMenu, text: str, keys: str, command: Callable[[], object]) -> QAction:
    menu.addAction(action := QAction(text, menu))  # PySide would keep for ever one that the menu made
    action.setShortcut(keys)
    action.triggered.connect(commit_typing)
    action.triggered.connect(lambda: command())  # without the argument that Qt would pass
    return action
