"""A place for one search, sweep or other long play, which goes on behind other tabs."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.backends.tasks import Task
from workbench.backends.workers import Workers
from workbench.gui.session.backend import Backend
from workbench.model.errors import InputError, explained

T = TypeVar("T")
Follow = Callable[[T, Workers, CancelToken], Iterable[T]]  # It yields ever fuller results after a first.


class TaskSlot(QObject, Generic[T]):
    """A new task replaces the last. It waits until that has ended, and until the game is ready."""

    changed = Signal()

    def __init__(self, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self.backend = backend
        self.latest: T | None = None
        self.error: Exception | None = None
        self._waiting: Callable[[CancelToken], Iterable[T]] | None = None
        self._task: Task[T] | None = None
        self._is_replaced = False  # The results of a task that has been replaced are of no use.
        backend.changed.connect(self._update)

    @property
    def running(self) -> bool:
        return bool(self._task or self._waiting)

    @property
    def problem(self) -> str:
        """Returns the error as text, or nothing."""
        if self.error is None:
            return ""
        return ("" if isinstance(self.error, InputError) else "the matches stopped: ") + explained(self.error)

    def start(self, first: T, follow: Follow[T]) -> None:
        self._cancel()
        self._is_replaced = True
        self.latest = first
        self.error = None
        self._waiting = lambda token: follow(first, self.backend.workers, token)
        self._start_waiting()
        self.changed.emit()

    def show(self, result: T | None) -> None:
        """Holds a result that was found earlier, in place of a task."""
        self.close()
        self.latest = result
        self.error = None

    def stop(self) -> None:
        """`changed` follows once it has stopped."""
        was_only_waiting = self._waiting and not self._task
        self._cancel()
        if was_only_waiting:
            self.changed.emit()

    def close(self) -> None:
        self._cancel()
        if self._task:
            self._task.join()
            self._task = None

    def _cancel(self) -> None:
        self._waiting = None
        if self._task:
            self._task.cancel()

    def _update(self) -> None:
        if not self.running:
            return
        if task := self._task:
            if not self.backend.tasks.is_running(task):
                self._task = None
            if not self._is_replaced:
                self.latest = task.latest or self.latest
                self.error = None if self._task else task.error
        self._start_waiting()
        self.changed.emit()

    def _start_waiting(self) -> None:
        follow = self._waiting
        if self._task or not follow:
            return
        if self.backend.error:
            self._waiting = None
            self.error = self.backend.error
        elif self.backend.ready:
            self._waiting = None
            self._is_replaced = False
            self._task = Task(lambda task: task.follow(follow(task.token)))
            self.backend.tasks.watch(self._task, self._update)
