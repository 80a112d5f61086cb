"""A long play, such as a sweep or a comparison, that is kept true to the present settings."""

from collections import deque
from collections.abc import Callable
from typing import Generic, Protocol, Self, TypeVar

from PySide6.QtCore import QObject, Signal

from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.task_slot import Follow, TaskSlot
from workbench.gui.timers import timer
from workbench.model.errors import InputError

_SETTLE_MS = 150  # Nothing is played between the moves of a drag, which needs the time more.
_REMEMBERED = 8  # So many results are kept, so that going back to earlier choices costs nothing.


class Growing(Protocol):
    @property
    def matches(self) -> int: ...
    @property
    def finished(self) -> bool: ...
    def answers(self, other: Self) -> bool: ...


T = TypeVar("T", bound=Growing)


class LiveResult(QObject, Generic[T]):
    """It starts only while it is on show, and then goes on behind other tabs."""

    changed = Signal()

    def __init__(
        self, plan: Callable[[], T], follow: Follow[T], document: Document, backend: Backend, parent: QObject
    ) -> None:
        """`plan` gives the result that the present settings ask for, before any match."""
        super().__init__(parent)
        self.shown: T | None = None
        self._played: T | None = None  # Play goes on from this.
        self._plan = plan
        self._follow = follow
        self._on_show = False
        self._is_due = False
        self._refusal = ""
        self._earlier: deque[T] = deque(maxlen=_REMEMBERED)
        self._slot: TaskSlot[T] = TaskSlot(backend, self)
        self._slot.changed.connect(self._collect)
        self._settling = timer(self, _SETTLE_MS, self._play_if_due, once=True)
        document.changed.connect(self._settling.start)
        document.changed.connect(self.follow_settings)

    @property
    def running(self) -> bool:
        return self._is_due or self._slot.running

    @property
    def problem(self) -> str:
        return self._refusal or self._slot.problem

    def set_on_show(self, on_show: bool) -> None:
        self._on_show = on_show
        self.follow_settings()

    def stop(self) -> None:
        """It stays stopped until `resume`, or until the settings change."""
        self._is_due = False
        self._slot.stop()
        self.changed.emit()

    def resume(self) -> None:
        self._is_due = self.shown is not None
        self._play_if_due()
        self.changed.emit()

    def close(self) -> None:
        self._is_due = False
        self._slot.close()

    def follow_settings(self) -> None:
        if not (self._on_show or self.running):
            return
        self._refusal = ""
        try:
            wanted = self._plan()
        except InputError as error:
            wanted = None
            self._refusal = str(error)
        if not (wanted and self.shown and self.shown.answers(wanted)):
            self._slot.stop()
            self._slot.error = None
            self._switch_to(wanted if self._on_show else None)
            self._is_due = self.shown is not None and not self.shown.finished
            self._play_if_due()
        self.changed.emit()

    def _switch_to(self, wanted: T | None) -> None:
        """Shows what has already been played of `wanted`."""
        if self.shown and self.shown.matches:
            self._earlier.appendleft(self.shown)
        alike = (each for each in self._earlier if wanted and each.answers(wanted))
        self.shown = self._played = next(alike, wanted)

    def _play_if_due(self) -> None:
        if self._played and self._is_due and not self._settling.isActive():
            self._is_due = False
            self._play(self._played)

    def _play(self, first: T) -> None:
        self._slot.start(first, self._follow)

    def _collect(self) -> None:
        latest = self._slot.latest
        played = self._played
        is_news = self.shown and latest is not played
        if is_news and latest and played and latest.matches >= played.matches and latest.answers(played):
            self.shown = self._played = latest
        self.changed.emit()
