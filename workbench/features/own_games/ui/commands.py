"""What the menus do about the user's own games."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMenu

from workbench.backends.compiled.compilation import is_compiling, set_compiling
from workbench.backends.loading import installed
from workbench.features.own_games.ui.check_dialog import CheckDialog
from workbench.features.own_games.ui.new_game_dialog import NewGameDialog
from workbench.features.own_games.ui.workers_dialog import WorkersDialog
from workbench.gui.preset_commands import reporting
from workbench.storage.catalogue import find_game, remove_game

if TYPE_CHECKING:
    from workbench.gui.window import Window


class GameCommands(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def add_to(self, menu: QMenu, shortcuts: bool = False) -> None:
        game = self._window.desk.document.setup.game
        for text, keys, command, possible in (
            ("&New game…", "", self.new, True),
            ("&Add your own game…", "Ctrl+G", self.add, True),
            ("&Check it…", "", self.check, True),
            ("&Reload", "Ctrl+Shift+R", self._window.desks.reload_game, game.origin),
            ("Re&move from the list", "", self.remove, game.origin),
        ):
            action = menu.addAction(text, command)
            action.setShortcut(keys if shortcuts else "")
            action.setEnabled(bool(possible))
        menu.addSeparator()
        if not game.slow:
            uncompiled = menu.addAction("Run &uncompiled, for a debugger", self.toggle_compiling)
            uncompiled.setCheckable(True)
            uncompiled.setChecked(not is_compiling())
        menu.addAction("&Workers and cluster…", self.choose_workers)

    def new(self) -> None:
        dialog = NewGameDialog(self._window.desk.document.project.folder or Path.cwd(), self._window)
        dialog.made.connect(self._window.desks.add_game)
        dialog.open()

    def add(self) -> None:
        path, _ = QFileDialog.getOpenFileName(
            self._window, "Add a game, and run it", "", "Games (*.py *.toml)"
        )
        if path:
            self._window.desks.add_game(Path(path).resolve())

    def check(self) -> None:
        desk = self._window.desk
        CheckDialog(desk.document.setup.game, desk.measurements.loader.workers, self._window).open()

    def remove(self) -> None:
        window, name = self._window, self._window.desk.document.setup.game.name
        with reporting(window.desk):
            remove_game(name)
            window.desks.open(None, find_game(name if name in installed() else None))

    def toggle_compiling(self) -> None:
        set_compiling(not is_compiling())
        self._window.desks.reload_game()

    def choose_workers(self) -> None:
        window = self._window
        dialog = WorkersDialog(window.preferences.workers, window)
        dialog.accepted.connect(lambda: window.desks.hire(dialog.settings, dialog.resume.isChecked()))
        dialog.open()
