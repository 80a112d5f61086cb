"""What the window does about the user's own games: its Game menu, failed matches and reused results."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from workbench.backends.compiled.compilation import is_compiling, set_compiling
from workbench.backends.loading import installed
from workbench.features.own_games.ui.dialogs import CheckDialog, NewGameDialog, WorkersDialog
from workbench.features.own_games.ui.failures import FailuresButton
from workbench.features.own_games.ui.kept_results import ChangeWatch, ReusedCaption
from workbench.features.run.ui.plugin import RunPlugin
from workbench.gui.plugins import Plugin, SidebarExtras
from workbench.gui.session.document import reporting
from workbench.gui.session.session import Session
from workbench.gui.widgets.basic import add_command
from workbench.gui.widgets.dialogs import ask_what_to_open
from workbench.storage.games import find_game, remove_game


class OwnGamesPlugin(Plugin):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._host = session.host
        self._document = session.document
        self._backend = session.backend
        self._run = session.plugin(RunPlugin).state
        if session.game.can.change_unseen:
            watch = ChangeWatch(session.document, self._run.measurements, self)
            watch.changed.connect(self._host.mark_game_changed)

    def start(self) -> None:
        if self._backend.game.can.be_stepped and not is_compiling():
            text = "Games run uncompiled, which is slow."
            self._document.notify("uncompiled", text, "Compile them", self.toggle_compiling)

    def extend_sidebar(self, extras: SidebarExtras) -> None:
        if self._backend.game.can.fail:
            extras.under_game += [FailuresButton(self._backend), ReusedCaption(self._backend)]

    def extend_menus(self, file: QMenu, game: QMenu, window: QWidget) -> None:
        self._fill(file.addMenu("&Game"), window, shortcuts=True)
        self._fill(game, window, shortcuts=False)

    def new(self, window: QWidget) -> None:
        dialog = NewGameDialog(self._document.project.folder or Path.cwd(), window)
        dialog.made.connect(self._host.add_game)
        dialog.pointing_wanted.connect(partial(self.set_up_godot, window))
        dialog.open()

    def set_up_godot(self, window: QWidget, folder: str = "", name: str = "") -> None:
        """Other matches wait until the dialog closes. Only then is the game opened, if it was saved."""
        from workbench.features.own_games.ui.setup_dialog import SetupDialog

        def go_on() -> None:
            self._host.pause_reloading(False)
            release()
            if dialog.game:
                self._host.add_game(dialog.game)

        dialog = SetupDialog(self._backend.tasks, folder, name, window)
        dialog.finished.connect(go_on)
        self.destroyed.connect(dialog.deleteLater)
        self._host.pause_reloading(True)
        release = self._run.hold()
        dialog.open()

    def change_setup(self, window: QWidget) -> None:
        origin = self._backend.game.origin
        assert origin
        self.set_up_godot(window, str(origin.path.parent))

    def add(self, window: QWidget) -> None:
        if path := ask_what_to_open(window, "Add a game, and run it", "Games (*.py *.toml)"):
            self._host.add_game(path.resolve())

    def remove(self) -> None:
        name = self._backend.game.name
        with reporting(self._document):
            remove_game(name)
            self._host.open(None, find_game(name if name in installed() else None))

    def toggle_compiling(self) -> None:
        set_compiling(not is_compiling())
        self._host.reload_game()

    def choose_workers(self, window: QWidget) -> None:
        host = self._host
        dialog = WorkersDialog(host.preferences.workers, window)
        dialog.accepted.connect(lambda: host.set_workers(dialog.settings, dialog.resume.isChecked()))
        dialog.open()

    def _fill(self, menu: QMenu, window: QWidget, shortcuts: bool) -> None:
        game = self._backend.game
        for text, keys, command, possible in (
            ("&New game…", "", partial(self.new, window), True),
            ("Set up a &Godot project…", "Ctrl+Shift+G", partial(self.set_up_godot, window), True),
            ("&Add your own game…", "Ctrl+G", partial(self.add, window), True),
            (
                "Change its &setup…",
                "",
                partial(self.change_setup, window),
                game.can.train_bot or game.can.take_values,
            ),
            ("&Check it…", "", lambda: CheckDialog(self._backend, window).open(), True),
            ("&Reload", "Ctrl+Shift+R", self._host.reload_game, game.origin),
            ("Re&move from the list", "", self.remove, game.origin),
        ):
            add_command(menu, text, keys if shortcuts else "", command).setEnabled(bool(possible))
        menu.addSeparator()
        if game.can.be_stepped:
            uncompiled = add_command(menu, "Run &uncompiled, for a debugger", "", self.toggle_compiling)
            uncompiled.setCheckable(True)
            uncompiled.setChecked(not is_compiling())
        add_command(menu, "&Workers and cluster…", "", partial(self.choose_workers, window))


PLUGIN = OwnGamesPlugin
