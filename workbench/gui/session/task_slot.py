"""A place for one search, sweep or other long play, which goes on behind other tabs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.backends.tasks import Task
from workbench.backends.workers import Workers
from workbench.gui.session.backend import Backend
from workbench.model.errors import InputError, explained

T = TypeVar("T")
Follow = Callable[[T, Workers, CancelToken], Iterable[T]]  # It yields ever fuller results after a first.


@dataclass
class SlotWork(Generic[T]):
    """This is what one session's slot hands to the next one's."""

    latest: T | None
    task: Task[T] | None
    amend: Callable[[T], T] | None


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
        self._amend: Callable[[T], T] | None = None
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
        self._amend = None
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

    def hand_over(self) -> SlotWork[T]:
        """Leaves the slot empty, and its task running."""
        work = SlotWork(self.latest, None if self._is_replaced else self._task, self._amend)
        if work.task:
            self._task = None
        self.show(None)
        return work

    def take_over(self, work: SlotWork[T], amend: Callable[[T], T] | None) -> None:
        """`amend` is applied to the result, and to each that the task has yet to give."""
        self._amend = amend or work.amend
        self.show(self._amended(work.latest))
        self._task = work.task
        if work.task:
            self.backend.tasks.watch(work.task, self._update)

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

    def _amended(self, result: T | None) -> T | None:
        return self._amend(result) if result and self._amend else result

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
                self.latest = self._amended(task.latest) or self.latest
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
