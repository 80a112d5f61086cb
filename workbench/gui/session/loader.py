"""Gets a game's compiled loop ready without holding up the window."""

import gc
import threading
from contextlib import suppress
from importlib import import_module

from PySide6.QtCore import QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.compilation import compiled_loop, is_cached, is_loaded
from workbench.backends.loading import reference_to
from workbench.backends.workers import Workers
from workbench.gui.session.precompile import precompile
from workbench.gui.timers import FRAME_MS, timer
from workbench.model.errors import GameError, InputError
from workbench.model.game import Game
from workbench.model.stepped import stepped


class Loader(QObject):
    """Compiling holds the GIL, so a child process does it into the cache, and a thread loads it."""

    finished = Signal()

    def __init__(self, game: Game, workers: Workers, parent: QObject) -> None:
        super().__init__(parent)
        self.game, self.workers = game, workers
        self.error: Exception | None = None
        self.activity = "Loading…" if is_cached(game) else "Compiling…"  # to show until it is ready
        self._closed = CancelToken()
        # Not a QThread, whose stack on macOS is too small for the compiler.
        self._thread = threading.Thread(target=self._run, name="loader", daemon=True)
        self._poll = timer(self, FRAME_MS, self._check)
        if self.ready:
            _import_statistics()
        else:
            self._poll.start()

    @property
    def ready(self) -> bool:
        return is_loaded(self.game)

    def close(self) -> None:
        self._poll.stop()
        self._closed.cancel()

    def _check(self) -> None:
        if self._thread.ident is None:  # only now, so that it does not slow the building of the page
            self._thread.start()
        elif not self._thread.is_alive():
            self._poll.stop()
            self.finished.emit()

    def _run(self) -> None:
        try:
            if not is_cached(self.game):
                with suppress(InputError, GameError, OSError):
                    precompile(reference_to(self.game), self._closed)
            if not self._closed.cancelled:
                _import_statistics()
                # If the child failed, this meets the error where it can be shown.
                compiled_loop(stepped(self.game))
                gc.freeze()  # spares every later collection a walk through Numba's objects
        except Exception as error:
            self.error = error


def _import_statistics() -> None:
    """Or else the first estimate would, in the middle of a frame."""
    import_module("scipy.special")
