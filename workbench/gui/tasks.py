"""How the window does slow work. Workers touch no Qt object, so a timer brings their news."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from workbench.backends.tasks import Task
from workbench.gui.notice import Notice
from workbench.gui.timers import FRAME_MS, timer
from workbench.model.errors import GameError, InputError

T = TypeVar("T")

# A first result is awaited, and later ones differ little, so a task is looked at less often as it ages.
_SOONEST_MS = 4
_LATEST_MS = 100
_AFTER_NEWS_MS = 2 * FRAME_MS

_calls_under_way: WeakSet[Task[Any]] = WeakSet()


@dataclass
class _Watch:
    notify: Callable[[], object]
    seen: object  # This is the task's latest result at the last look.
    began: float = field(default_factory=time.monotonic)


@dataclass
class _Call:
    label: str
    vital: bool


class TaskRunner(QObject):
    """To the window, a task is running until the runner has told of its end. So no result is missed."""

    changed = Signal()  # A task has made progress, or has ended.
    noticed = Signal(Notice)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._watches: dict[Task[Any], _Watch] = {}
        self._calls: dict[Task[Any], _Call] = {}
        self._timer = timer(self, _SOONEST_MS, self._look, once=True)

    @property
    def busy(self) -> bool:
        """Whether any `call` is under way."""
        return bool(self._calls)

    @property
    def shown(self) -> tuple[Task[Any], str] | None:
        """The newest call that has a label to show, and that label."""
        labelled = ((task, call.label) for task, call in reversed(self._calls.items()) if call.label)
        return next((each for each in labelled if not each[0].cancelled), None)

    def is_running(self, task: Task[Any] | None) -> bool:
        return task in self._watches

    def watch(self, task: Task[Any], notify: Callable[[], object]) -> None:
        """Calls `notify` whenever the task has a new result, and once more when it has ended."""
        self._watches[task] = _Watch(notify, task.latest)
        if not self._timer.isActive() or self._timer.remainingTime() > _SOONEST_MS:
            self._timer.start(_SOONEST_MS)

    def call(
        self,
        work: Callable[[Task[Any]], T],
        then: Callable[[T], object] = lambda _: None,
        label: str = "",
        *,
        vital: bool = False,
        failed: Callable[[Exception], object] | None = None,
    ) -> Task[Any]:
        """Runs `work` on a thread, and gives what it returns to `then`, unless it has been cancelled.

        A `label` is shown with its progress. A `vital` call, such as a save, goes on if the window closes.
        An error that users are meant to see goes to `failed`, or else becomes a notice.
        """
        returned: list[T] = []
        task = Task[Any](lambda task: returned.append(work(task)))

        def finish() -> None:
            if not self.is_running(task) and not task.cancelled:
                try:
                    task.wait()
                    then(returned.pop())
                except (InputError, GameError) as error:
                    (failed or self._tell)(error)

        self._calls[task] = _Call(label, vital)
        _calls_under_way.add(task)
        self.watch(task, finish)
        return task

    def close(self) -> None:
        """Whoever started a task that is only watched has to end it."""
        self._timer.stop()
        self._watches.clear()
        for task, call in self._calls.items():
            if not call.vital:
                task.cancel()

    def _look(self) -> None:
        # A task's end is noted before its result is read, or a last result could slip in between.
        ended = {task for task in self._watches if not task.running}
        news = [
            task for task, watch in self._watches.items() if task in ended or task.latest is not watch.seen
        ]
        self._look_again(
            bool(news), [each.began for task, each in self._watches.items() if task not in ended]
        )
        for task in news:
            if watch := self._watches.get(task):  # An earlier one may have closed the session.
                watch.seen = task.latest
                if task in ended:
                    del self._watches[task]
                    self._calls.pop(task, None)
                watch.notify()
        if news:
            self.changed.emit()

    def _look_again(self, after_news: bool, beginnings: list[float]) -> None:
        """It is arranged before anyone is notified, so that an exception there stops no other task's news."""
        if beginnings or after_news:
            age_ms = 1000 * (time.monotonic() - max(beginnings, default=0))
            soonest = _AFTER_NEWS_MS if after_news else _SOONEST_MS
            self._timer.start(round(min(_LATEST_MS, max(soonest, age_ms / 4))))

    def _tell(self, error: Exception) -> None:
        self.noticed.emit(Notice("file", str(error)))


def wait_for_calls() -> None:
    """Before the program ends, so that every save is whole."""
    for task in list(_calls_under_way):
        task.join()
