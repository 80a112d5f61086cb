"""The replays that are kept on disk for this game, a person's matches among them."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.backends.tasks import Task
from workbench.features.replay.api import save_replay, write_feeling
from workbench.features.replay.library import (
    ReplayEntry,
    list_replays,
    path_for_played,
    played_folder,
    replay_lookup,
)
from workbench.features.run.api import record_match
from workbench.gui.files import FileWatcher, move_to_trash
from workbench.gui.session.document import Document
from workbench.gui.tasks import TaskRunner
from workbench.model.replays import Script


class ReplayLibrary(QObject):
    changed = Signal()

    def __init__(self, document: Document, tasks: TaskRunner, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[ReplayEntry] = []
        self._document = document
        self._game = document.setup.game
        self._project = document.project.folder
        self._tasks = tasks
        self._folders = replay_lookup(self._game, self._project).paths
        self._played_folder = played_folder(self._game)
        self._listing: Task[Any] | None = None
        self._writing: Task[Any] | None = None
        self._watcher = FileWatcher(self, self.reload)

    @property
    def played(self) -> list[ReplayEntry]:
        return [each for each in self.entries if each.path.parent == self._played_folder]

    def reload(self) -> None:
        if self._listing:
            self._listing.cancel()
        read = partial(list_replays, self._game, self._project)
        self._listing = self._tasks.call(lambda task: read(task.report), self._take)

    def folder_to_save_in(self) -> Path:
        with suppress(OSError):  # Saving there will report it.
            self._folders[0].mkdir(parents=True, exist_ok=True)
        return self._folders[0]

    def keep_played(self, script: Script, path: Path | None = None) -> Path:
        """Saves a match that the user has played. If that fails, a notice offers to try again."""
        file = path or path_for_played(self._game)

        def write(task: Task[Any]) -> None:
            save_replay(record_match(script, task.token), file, force=True)

        def offer_retry(error: Exception) -> None:
            retry = partial(self.keep_played, script, file)
            self._document.notify(file.name, f"Your match was not kept. {error}", "Try again", retry)

        self._writing = self._tasks.call(write, lambda _: self.reload(), vital=True, failed=offer_retry)
        return file

    def keep_feeling(self, path: Path, felt: str) -> None:
        earlier = self._writing

        def write(task: Task[Any]) -> None:
            if earlier:  # The match itself may not be on the disk yet.
                earlier.join()
            if path.exists():
                write_feeling(path, felt)

        self._writing = self._tasks.call(write, lambda _: self.reload(), vital=True)

    def discard(self, path: Path) -> None:
        move_to_trash(path)
        self.reload()

    def _take(self, entries: list[ReplayEntry]) -> None:
        self._watcher.watch([*self._folders, *{each.path.parent for each in entries}])
        if entries != self.entries:
            self.entries = entries
            self.changed.emit()
