"""Slow work on other threads, whose progress and results arrive on the window's."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.gui.notice import Notice
from workbench.gui.timers import FRAME_MS, timer
from workbench.model.errors import GameError, InputError
from workbench.stats.background import Background

T = TypeVar("T")
Failed = Callable[[Exception], object]

_started: WeakSet["Chore"] = WeakSet()


class _CancelledError(Exception):
    pass


class Chore(Background[Any]):
    def __init__(
        self,
        work: Callable[["Chore"], T],
        then: Callable[[T], object],
        failed: Failed,
        label: str,
        vital: bool,
    ) -> None:
        self.failed, self.label, self.vital = failed, label, vital

        def follow(token: CancelToken) -> Iterable[None]:
            self.token = token
            result = work(self)
            self.finish: Callable[[], object] = lambda: then(result)
            return ()

        super().__init__(follow)
        _started.add(self)

    def report(self, progress: object) -> None:
        """For the work to call often. This is where it stops, once it is cancelled."""
        if self.cancelled:
            raise _CancelledError
        self.latest = progress


class Chores(QObject):
    changed = Signal()  # every frame, while there are any
    noticed = Signal(Notice)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Chore] = []
        self._poll = timer(self, FRAME_MS, self._collect)

    @property
    def shown(self) -> Chore | None:
        return next((chore for chore in reversed(self.running) if chore.label and not chore.cancelled), None)

    def start(
        self,
        work: Callable[[Chore], T],
        then: Callable[[T], object],
        label: str = "",
        *,
        vital: bool = False,
        failed: Failed | None = None,
    ) -> Chore:
        """`work` must touch no widget. A `vital` chore, such as a save, goes on even if the window closes.

        An error that users are meant to see goes to `failed`, or else becomes a notice.
        """
        self.running.append(chore := Chore(work, then, failed or self._tell, label, vital))
        if not self._poll.isActive():
            self._poll.start()
        return chore

    def close(self) -> None:
        self._poll.stop()
        for chore in self.running:
            if not chore.vital:
                chore.cancel()

    def _collect(self) -> None:
        while chore := next((chore for chore in self.running if not chore.running), None):
            self.running.remove(chore)
            if not chore.cancelled:
                self._finish(chore)
        if not self.running:
            self._poll.stop()
        self.changed.emit()

    def _finish(self, chore: Chore) -> None:
        try:
            chore.wait()
            chore.finish()
        except (InputError, GameError) as error:
            chore.failed(error)

    def _tell(self, error: Exception) -> None:
        self.noticed.emit(Notice("file", str(error)))


def wait_for_chores() -> None:
    for chore in list(_started):
        chore.join()
