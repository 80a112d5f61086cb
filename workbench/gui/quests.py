"""A search on other threads, whose ever better results arrive on the window's."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.gui.session.loader import Loader
from workbench.gui.timers import timer
from workbench.model.errors import InputError, explained
from workbench.stats.background import Background

T = TypeVar("T")

_POLL_MS = 100


class Quest(QObject, Generic[T]):
    """A search that goes on behind other tabs. Its result says which settings it was made for."""

    changed = Signal()

    def __init__(self, loader: Loader, parent: QObject) -> None:
        super().__init__(parent)
        self.latest: T | None = None  # the best so far
        self.problem = ""
        self.loader = loader
        self._waiting: Callable[[CancelToken], Iterable[T]] | None = None
        self._batch: Background[T] | None = None
        self._poll = timer(self, _POLL_MS, self._collect)

    @property
    def running(self) -> bool:
        return self._poll.isActive()

    def start(self, first: T, follow: Callable[[T, Workers, CancelToken], Iterable[T]]) -> None:
        """`follow` yields ever better results after `first`."""
        self.stop()
        self.latest, self.problem = first, ""
        self._waiting = lambda token: follow(first, self.loader.workers, token)
        self._poll.start()
        self._collect()
        self.changed.emit()

    def show(self, result: T | None) -> None:
        """In place of a search."""
        self.close()
        self.latest, self.problem, self._batch = result, "", None

    def stop(self) -> None:
        self._waiting = None
        if self._batch:
            self._batch.cancel()

    def close(self) -> None:
        self._poll.stop()
        self.stop()
        if self._batch:
            self._batch.join()

    def _collect(self) -> None:
        batch, shown = self._batch, self.latest
        running = batch is not None and batch.running  # asked first, so that no result is missed
        if batch and not self._waiting:
            self.latest = batch.latest or shown
        if not running:
            self._batch = None
            self._go_on(self.loader.error or (batch.error if batch and not self._waiting else None))
        if self.latest is not shown or not self.running:
            self.changed.emit()

    def _go_on(self, error: Exception | None) -> None:
        if error:
            kind = "" if isinstance(error, InputError) else "the matches stopped: "
            self.problem, self._waiting = kind + explained(error), None
        if not self._waiting:
            self._poll.stop()
        elif self.loader.ready:
            self._batch, self._waiting = Background(self._waiting), None
