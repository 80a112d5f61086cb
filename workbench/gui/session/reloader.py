"""Loads the user's own games off the window's thread, and again whenever one of their files is saved."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.compilation import is_cached
from workbench.backends.external.source_hash import files_of
from workbench.backends.opened_files import stamp_of
from workbench.backends.tasks import Task
from workbench.gui.files import FileWatcher
from workbench.gui.notices import Notice
from workbench.gui.session.backend import precompile
from workbench.gui.tasks import TaskRunner
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.storage.games import current_version, read_own_game

_TOPIC = "game"


class GameReloader(QObject):
    """A version is handed on only once it is known to be sound, so the last good one stays until then."""

    noticed = Signal(Notice)
    saved = Signal(Game)  # It carries a new version of the game that is followed.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = TaskRunner(self)
        self._watcher = FileWatcher(self, self._reload_if_changed)
        self._game: Game | None = None
        self._awaited: tuple[Path, Callable[[Game], object]] | None = None  # This game has yet to load.
        self._loading: Task[Any] | None = None
        self._stamps: object = None
        self._is_paused = False

    @property
    def busy(self) -> bool:
        return self._tasks.busy

    def follow(self, game: Game) -> None:
        self.close()
        self._game = game if game.origin else None
        self._stamps = self._watch_files()

    def load(self, path: Path, then: Callable[[Game], object]) -> None:
        """If it fails, it is tried again when the file is next saved."""
        self._cancel()
        self._awaited = path, then
        self._stamps = self._watch_files()
        self.noticed.emit(Notice(_TOPIC, f"Loading {Path(*path.parts[-2:])}…", informative=True))
        self._loading = self._tasks.call(
            lambda task: load_checked_game(path, task.token),
            partial(self._take, then),
            failed=partial(self._refuse, path),
        )

    def expect_edit(self) -> None:
        """A batch may meet an edit before the watcher does, or one that the watcher cannot see."""
        # Being told again must not put off the look that is already due.
        if not (self.busy or self._awaited or self._stamps is None):
            self._stamps = None
            self._watcher.disturb()

    def pause(self, paused: bool) -> None:
        """What is saved during a pause is loaded after it."""
        self._is_paused = paused
        if not paused:
            self._watcher.disturb()
        elif self.busy:
            self._cancel()
            self._stamps = None

    def close(self) -> None:
        self._cancel()
        self._is_paused = False
        self._game = self._awaited = None

    def _cancel(self) -> None:
        if self._loading:
            self._loading.cancel()

    def _take(self, then: Callable[[Game], object], game: Game) -> None:
        self._awaited = None
        self.noticed.emit(Notice(_TOPIC))
        then(game)

    def _refuse(self, path: Path, error: Exception) -> None:
        game = self._game
        plays_on = game and game.origin and game.origin.path == path and not game.can.change_unseen
        end = "The last good version is still playing." if plays_on else "It is tried again when you save it."
        self.noticed.emit(Notice(_TOPIC, f"{str(error).rstrip('.')}. {end}"))

    def _reload_if_changed(self) -> None:
        if not self._is_paused and self._watch_files() != self._stamps:
            if self._awaited:
                self.load(*self._awaited)
            elif self._game and self._game.origin:
                self.load(self._game.origin.path, self.saved.emit)

    def _watch_files(self) -> object:
        files = []
        with suppress(InputError):  # Loading it will say what is wrong.
            files += files_of(self._game) if self._game else []
        if self._awaited:  # It may have come to need a file that no good version did.
            files += [self._awaited[0], *self._awaited[0].parent.glob("*.py")]
        self._watcher.watch(files)
        return {file: stamp_of(file) for file in files}


def load_checked_game(path: Path, token: CancelToken) -> Game:
    """A Python file is run in a child process first, where it may hang or crash. That also compiles it."""
    known = current_version(path)
    if path.suffix.lower() == ".py" and not (known and is_cached(known)):
        precompile(str(path), token)
    game = read_own_game(path)
    files_of(game)
    if not is_cached(game):
        raise InputError(f"{path} changed while it was being compiled")
    return game
