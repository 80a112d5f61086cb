"""How the window does slow work. Workers touch no Qt object, so a timer brings their news."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from workbench.backends.tasks import Task
from workbench.gui.notices import Notice
from workbench.gui.timers import FRAME_MS, timer
from workbench.model.errors import GameError, InputError

T = TypeVar("T")

# A first result is awaited and later ones differ little, so a task is polled less often as it ages.
_BEFORE_RESULT_MS = 4
_AFTER_RESULT_MS = 2 * FRAME_MS
_SLOWEST_MS = 100

_calls_under_way: WeakSet[Task[Any]] = WeakSet()


@dataclass
class _Watch:
    task: Task[Any]
    notify: Callable[[], object]
    is_call: bool = False
    label: str = ""
    vital: bool = False
    seen: object = None  # This is the last result that `notify` was told of.
    began: float = field(default_factory=time.monotonic)

    @property
    def interval_ms(self) -> int:
        shortest = _BEFORE_RESULT_MS if self.task.latest is None else _AFTER_RESULT_MS
        age_ms = 1000 * (time.monotonic() - self.began)
        return round(min(_SLOWEST_MS, max(shortest, age_ms / 4)))


class TaskRunner(QObject):
    """To the window, a task is running until the runner has told of its end. So no result is missed."""

    changed = Signal()  # A task has made progress or has ended, or one with a label has begun.
    noticed = Signal(Notice)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._watches: dict[Task[Any], _Watch] = {}
        self._closed = False
        self._timer = timer(self, _BEFORE_RESULT_MS, self._poll, once=True)

    @property
    def busy(self) -> bool:
        """Tells whether any `call` is under way."""
        return any(watch.is_call for watch in self._watches.values())

    @property
    def shown(self) -> tuple[Task[Any], str] | None:
        """Returns the newest call that has a label to show, and that label."""
        labelled = (each for each in reversed(self._watches.values()) if each.label)
        return next(((each.task, each.label) for each in labelled if not each.task.cancelled), None)

    def is_running(self, task: Task[Any] | None) -> bool:
        return task in self._watches

    def watch(self, task: Task[Any], notify: Callable[[], object]) -> None:
        """Calls `notify` whenever the task has a new result, and once more when it has ended."""
        self._add(_Watch(task, notify))

    def call(
        self,
        work: Callable[[Task[Any]], T],
        then: Callable[[T], object] = lambda _: None,
        label: str = "",
        *,
        vital: bool = False,
        urgent: bool = False,
        failed: Callable[[Exception], object] | None = None,
    ) -> Task[Any]:
        """Runs `work` on a thread, and gives what it returns to `then`, unless it has been cancelled.

        A `label` is shown with its progress. A `vital` call, such as a save, goes on if the window closes.
        An error that users are meant to see goes to `failed`, or else becomes a notice.
        """
        returned: list[T] = []
        task = Task[Any](lambda task: returned.append(work(task)), urgent=urgent)

        def finish() -> None:
            if not self.is_running(task) and not task.cancelled:
                try:
                    task.wait()
                    then(returned.pop())
                except (InputError, GameError) as error:
                    (failed or self._report)(error)

        _calls_under_way.add(task)
        self._add(_Watch(task, finish, is_call=True, label=label, vital=vital))
        if label:
            self.changed.emit()
        return task

    def close(self) -> None:
        """Cancels the calls that are not vital, and tells no more news. It ends no other task."""
        self._closed = True
        self._timer.stop()
        for watch in self._watches.values():
            if watch.is_call and not watch.vital:
                watch.task.cancel()
        self._watches.clear()

    def _add(self, watch: _Watch) -> None:
        self._watches[watch.task] = watch
        if self._closed:
            self.close()
        elif not self._timer.isActive() or self._timer.remainingTime() > _BEFORE_RESULT_MS:
            self._timer.start(_BEFORE_RESULT_MS)

    def _poll(self) -> None:
        watches = list(self._watches.values())
        # A task's end is noted before its result is read, or a last result could slip in between.
        ended = {each.task for each in watches if not each.task.running}
        news = [each for each in watches if each.task in ended or each.task.latest is not each.seen]
        # The next poll is arranged first, since a `notify` may raise or may wait in a dialog.
        if watches:
            self._timer.start(min(each.interval_ms for each in watches))
        try:
            for watch in news:
                if self.is_running(watch.task):  # An earlier `notify` may have closed the runner.
                    watch.seen = watch.task.latest
                    if watch.task in ended:
                        del self._watches[watch.task]
                    watch.notify()
        finally:
            if news and not self._closed:
                self.changed.emit()

    def _report(self, error: Exception) -> None:
        self.noticed.emit(Notice("file", str(error)))


def wait_for_calls() -> None:
    """Is called before the program ends, so that every save is whole."""
    for task in list(_calls_under_way):
        task.join()
