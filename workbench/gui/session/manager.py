"""Opens one session at a time: on another project, another game, or another version of the user's own."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.backends.external.source_hash import source_hash_of
from workbench.gui.notices import BRIEF, Notice
from workbench.gui.preferences import Preferences, WorkerSettings
from workbench.gui.session.document import reporting
from workbench.gui.session.reloader import GameReloader
from workbench.gui.session.session import Session, Snapshot
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.storage.games import find_game, own_path, register_game
from workbench.storage.projects import name_of_game

_MOST_FRUITLESS_RELOADS = 3


class SessionManager(QObject):
    leaving = Signal()  # The `current` one is about to be closed.
    opened = Signal()
    noticed = Signal(Notice)

    def __init__(self, project: Path | None, game: Game | None, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self._snapshots: dict[tuple[Path | None, str], Snapshot] = {}
        self._workers = [preferences.workers.make()]
        self._stale: Session | None = None  # Its figures are of an earlier version of its game.
        self._fruitless_reloads = 0  # So often in a row, the game has changed before giving a result.
        self.reloader = GameReloader(self)
        self.reloader.saved.connect(self._on_saved)
        self.reloader.noticed.connect(self.noticed)
        self._open_session(project, game)

    def open(self, project: Path | None, game: Game | None = None) -> None:
        """Switches project or game. What was unsaved in this one is there again when it is next opened."""
        with reporting(self.current.document):
            if game is None and project != self._project:
                self.open_once_loaded(project, name_of_game(project) if project else None)
            elif game and (project != self._project or game is not self._game):
                self._change(project, game)

    def open_once_loaded(self, project: Path | None, name: str | None) -> None:
        """If the game has an error, that is shown, and it opens once it is saved without."""
        self._with_game(name, lambda game: self.open(project, game))

    def switch_game(self, name: str, then: Callable[[Session], object] = lambda _: None) -> None:
        """The user's own game may take a while to load. `then` is given its session once it is there."""

        def switch(game: Game) -> None:
            self.open(self._project, game)
            if game is self._game:
                then(self.current)

        self._with_game(name, switch)

    def add_game(self, path: Path) -> None:
        self.reloader.load(path, self._use_version)

    def reload_game(self) -> None:
        self._fruitless_reloads = 0
        if origin := self._game.origin:
            self.reloader.load(origin.path, partial(self._use_version, anyway=True))
        else:
            self._change(self._project, self._game)

    def pause_reloading(self, paused: bool) -> None:
        self.reloader.pause(paused)

    def mark_game_changed(self) -> None:
        """The game no longer plays as it did, whether or not its files show that."""
        session = self.current
        if session is not self._stale:
            self._stale = session
            self._fruitless_reloads = 0 if session.has_final_result else self._fruitless_reloads + 1
        if self._fruitless_reloads > _MOST_FRUITLESS_RELOADS:  # It may never play the same twice.
            text = f"{self._game.title} keeps playing differently. Does it follow a clock or a saved file?"
            self.noticed.emit(Notice("matches", f"{text} Press Ctrl+Shift+R to try again."))
        elif self._game.origin:
            self.reloader.expect_edit()
        else:
            self._change(self._project, self._game)

    def set_workers(self, settings: WorkerSettings, resume: bool) -> None:
        self.preferences.workers = settings
        self._workers.append(settings.make(resume))  # The old ones may yet have work to finish.
        self.current.backend.replace_workers(self._workers[-1])

    def close(self) -> None:
        self.reloader.close()
        self._close_session()

    @property
    def _project(self) -> Path | None:
        return self.current.document.project.folder

    @property
    def _game(self) -> Game:
        return self.current.game

    def _with_game(self, name: str | None, then: Callable[[Game], object]) -> None:
        def adopted(game: Game) -> None:
            register_game(game)
            then(game)

        if name and self._game.answers_to(name):
            then(self._game)
        elif name and (path := own_path(name)):
            self.reloader.load(path, adopted)
        else:
            then(find_game(name))

    def _on_saved(self, game: Game) -> None:
        session = self.current
        self._use_version(game, anyway=session is self._stale)
        if self.current is not session:
            text = f"{game.title} has changed, so its matches are played anew."
            self.noticed.emit(Notice(BRIEF, text, informative=True))

    def _use_version(self, game: Game, anyway: bool = False) -> None:
        """Switches to a version of the user's own game, which has just been added or saved."""
        with reporting(self.current.document):
            same = game is self._game and source_hash_of(game) == self.current.source_hash
            register_game(game, permanently=True)
            if anyway or not same:
                self._change(self._project, game)

    def _change(self, project: Path | None, game: Game) -> None:
        """The old session goes first, because the new one may have to carry on with its unsaved work."""
        old_project = self._project
        old_game = self._game
        problem = ""
        self._snapshots[old_project, old_game.name] = self.current.snapshot()
        reloading = (project, game.name) == (old_project, old_game.name)
        work = self.current.hand_over() if reloading else {}
        source_hash = None if self.current is self._stale else self.current.source_hash
        reload_notice = _reload_notice(self.current) if reloading else Notice("reload")
        self.leaving.emit()
        self._close_session()
        self._workers = [self.preferences.workers.make()]
        try:
            self._open_session(project, game)
        except InputError as error:
            if old_game.origin:
                register_game(old_game)
            self._open_session(old_project, old_game)
            problem = str(error)
        self.current.take_over(work, game_changed=self.current.source_hash != source_hash)
        self.opened.emit()
        self.noticed.emit(reload_notice)
        if problem:
            self.noticed.emit(Notice("file", problem))

    def _open_session(self, project: Path | None, game: Game | None) -> None:
        self.current = session = Session(project, game, self._workers[-1], self)
        self._stale = None
        session.setParent(self)
        if snapshot := self._snapshots.get((self._project, self._game.name)):
            # What was found in such a game may no longer hold, even if its sources are the same.
            session.restore(snapshot._replace(source_hash="") if self._game.can.change_unseen else snapshot)
        self.reloader.follow(self._game)

    def _close_session(self) -> None:
        self.preferences.release()
        self.current.close()
        for workers in self._workers:
            workers.close()


def _reload_notice(session: Session) -> Notice:
    """Undo and a search's results hold the old version of the game."""
    effects = {
        "Undo starts afresh, and History has your earlier settings.": session.document.undo_stack.count(),
        "Parameters that you had found and not applied are now in History.": session.unapplied,
    }
    text = " ".join(effect for effect, applies in effects.items() if applies)
    return Notice("reload", text and f"{session.game.title} was reloaded. {text}", informative=True)
