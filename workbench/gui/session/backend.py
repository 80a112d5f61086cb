"""What plays a session's matches: its workers, and its game's compiled loop once that is ready."""

import gc
import os
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from importlib import import_module

from PySide6.QtCore import QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.compilation import compiled_loop, is_cached, is_compiling, is_loaded
from workbench.backends.loading import reference_to
from workbench.backends.processes import child_process
from workbench.backends.tasks import Task
from workbench.backends.workers import Workers
from workbench.gui.tasks import TaskRunner
from workbench.gui.timers import FRAME_MS, timer
from workbench.model.errors import GameError, InputError
from workbench.model.game import Game
from workbench.model.jobs import Matchup
from workbench.model.stepped import stepped

_TIMEOUT_SECONDS = {True: 900, False: 30}  # The key tells whether games are being compiled.


class Backend(QObject):
    """Compiling holds the GIL, so a child process does it into the cache, and a thread loads it."""

    changed = Signal()  # The game has become ready or has failed to, or there are new workers.
    cost_changed = Signal()

    def __init__(self, game: Game, workers: Workers, tasks: TaskRunner, parent: QObject) -> None:
        super().__init__(parent)
        self.game = game
        self.workers = workers
        self.tasks = tasks
        self.cost = game.assumed_cost  # The measured cost replaces it, and decides what sizes are offered.
        self.activity = "Loading…" if is_cached(game) else "Compiling…"  # This is shown until it is ready.
        self._loading: Task[None] | None = None
        # It begins a frame later, so that it does not slow the building of the page.
        self._delay = timer(self, FRAME_MS, self._start_loading, once=True)
        if self.ready:
            _import_statistics()
        else:
            self._delay.start()

    @property
    def ready(self) -> bool:
        return is_loaded(self.game)

    @property
    def error(self) -> Exception | None:
        return self._loading.error if self._loading else None

    def replace_workers(self, workers: Workers) -> None:
        self.workers = workers
        self.changed.emit()

    def update_cost(self, matchup: Matchup) -> None:
        if (cost := self.workers.costs.cost(matchup)) is not self.cost:
            self.cost = cost
            self.cost_changed.emit()

    def close(self) -> None:
        self._delay.stop()
        if self._loading:
            self._loading.cancel()

    def _start_loading(self) -> None:
        self._loading = Task(partial(_load, self.game), daemon=True)
        self.tasks.watch(self._loading, self.changed.emit)


def _load(game: Game, task: Task[None]) -> None:
    if not is_cached(game):
        with suppress(InputError, GameError, OSError):
            precompile(reference_to(game), task.token)
    if not task.cancelled:
        _import_statistics()
        compiled_loop(stepped(game))  # If the child failed, this meets the error where it can be shown.
        gc.freeze()  # This spares every later collection a walk through Numba's objects.


def _import_statistics() -> None:
    """Otherwise the first estimate would import it, in the middle of a frame."""
    import_module("scipy.special")


def precompile(game: str, token: CancelToken) -> None:
    """Compiles a game, by name or path, in a child process. Uncompiled games are only tried briefly.

    They may hold breakpoints, which Numba would refuse.
    """
    trial = ["compile", game] if is_compiling() else ["compile", game, "--uncompiled"]
    # With -P, a project's own Python files are not importable just because we run in its folder.
    command = [sys.executable, "-P", "-m", "workbench", *trial]
    timeout = _TIMEOUT_SECONDS[is_compiling()]
    deadline = time.monotonic() + timeout
    quiet = os.environ | {"PYTHONBREAKPOINT": "0"}
    with (
        tempfile.TemporaryFile() as output,
        child_process(command, stdout=output, stderr=output, env=quiet) as child,
    ):
        while child.poll() is None:
            if token.cancelled:
                raise GameError("it was cancelled")
            if time.monotonic() > deadline:
                raise InputError(f"{game} did not end in {timeout} s; look for an endless loop")
            time.sleep(0.02)
        if child.returncode:
            output.seek(0)
            last_line = output.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(last_line.removeprefix("Error: ") or f"{game} crashed Python as it was loaded")
