"""Keeps unsaved work on disk moments after every change, and brings it back."""

import hashlib
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal

from workbench.backends.external.source_hash import source_hash_of
from workbench.folders import home_folder
from workbench.gui.notices import Notice
from workbench.gui.timers import timer
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.storage.designs import opening_draft
from workbench.storage.games import find_game
from workbench.storage.presets import PresetLibrary
from workbench.storage.projects import Project, project_stamp, read_project
from workbench.storage.setups import SetupTable, read_setup
from workbench.storage.unsaved_work import Workspace, read_workspace, write_workspace

_DELAY_MS = 250  # It waits for so much quiet, so that writing never competes with a drag.


class Recovery(QObject):
    noticed = Signal(Notice)

    def __init__(self, project: Path | None, game: Game, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._game = game
        self.source_hash = source_hash_of(game)
        self._path, self._lock = _claim_file(project, game)
        # A slow disk must not cost a frame. Tasks would not do, since the writes have to stay in order.
        self._writer = ThreadPoolExecutor(1, "recovery")
        self._written = self._writer.submit(lambda: None)
        self._timer = timer(self, _DELAY_MS, self._flush)
        self._snapshot: Callable[[], Workspace] | None = None

    def restore(self) -> tuple[Workspace, str]:
        """Returns the work to start from, and a message if some could not be brought back."""
        kept = None
        problem = ""
        # No list of sources is sure to be whole, so such a game's earlier figures are never trusted.
        source_hash = "" if self._game.can.change_unseen else self.source_hash
        try:
            if self._path.exists():
                kept = read_workspace(self._path, self._project, find_game, source_hash)
        except InputError as error:
            aside = self._path.replace(self._path.with_suffix(f".{self._path.stat().st_mtime_ns}.unread"))
            problem = f"Unsaved work could not be brought back, and is kept as {aside.name}. {error}"
        if kept and kept.lost:
            problem = f"{self._game.title} has changed, and no longer takes {', '.join(kept.lost)}."
        if kept and (kept.unsaved or self._project is None):
            return kept, problem
        setup = read_setup(SetupTable(), PresetLibrary(self._game))
        project = Project(self._project, setup, draft=opening_draft(self._game))
        if self._project is None:
            return Workspace(project), problem
        saved = read_project(self._project, find_game)
        if kept and (saved.saves_same_as(kept.project) or saved.setup.game is not self._game):
            # It knows presets outside the project, and games that the file is not about.
            project = kept.project
        elif saved.setup.game is self._game:
            project = saved
        return Workspace(project, kept.history if kept else (), project_stamp(self._project)), problem

    def keep(self, snapshot: Callable[[], Workspace]) -> None:
        self._snapshot = snapshot
        self._timer.start()

    def close(self) -> None:
        self._flush()
        self._timer.stop()
        self._writer.shutdown()
        self._lock.unlock()

    def _flush(self) -> None:
        if self._written.done():
            error = self._written.exception()
            self.noticed.emit(Notice("recovery", f"Unsaved work is not being kept. {error}" if error else ""))
            if self._snapshot is None:
                self._timer.stop()
        if self._snapshot:
            self._written = self._writer.submit(write_workspace, self._path, self._snapshot())
            self._snapshot = None


def _claim_file(project: Path | None, game: Game) -> tuple[Path, QLockFile]:
    """Locks and returns the first of this project's files that no other window is using."""
    folder = home_folder() / "unsaved"
    with suppress(OSError):  # The first write will report it.
        folder.mkdir(parents=True, exist_ok=True)
    key = f"{game.name}-{hashlib.sha256(os.fsencode(project or '')).hexdigest()[:12]}"
    for number in count(1):
        lock = QLockFile(str(folder / f"{key}-{number}.lock"))
        lock.setStaleLockTime(0)  # It is stale only when its process is gone.
        if lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError:
            break
    return folder / f"{key}-{number}.json", lock
