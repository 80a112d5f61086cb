"""The clocks of the Tune tab, which show the matches that the results count, in order."""

from typing import Any

from PySide6.QtCore import QObject

from workbench.backends.external.replays import ExternalReplay, NoScenesError
from workbench.backends.tasks import Task
from workbench.features.run.api import record_match, watch
from workbench.features.run.ui.game_window import GameWindow
from workbench.gui.arena.clocks import LiveClock, ReplayClock
from workbench.gui.session.document import Document
from workbench.gui.tasks import TaskRunner
from workbench.gui.timers import timer
from workbench.model.jobs import Setup
from workbench.model.replays import Replay, Script

_SETTLE_MS = 200  # A program is not started at every move of a slider.
_READING_MS = 4000  # A failure is shown for so long, and then the next match.
_MOST_SKIPPED = 4


class LivePlayback(LiveClock):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(document, parent)
        self.go_to(0)

    def go_to(self, index: int) -> None:
        setup = self._document.setup
        self.take(watch(setup, index if index in setup.job.matches else 0))

    @property
    def index(self) -> int:
        return self.match.index

    def restart(self) -> None:
        self.go_to(self.match.index)

    def _move_on(self) -> None:
        if self.match.over:
            self.go_to(self.match.index + 1)
        else:
            self._next_stock()

    def _follow(self, earlier: Setup, wanted: Setup) -> None:
        dropped = self.match.index not in wanted.job.matches and not self.taken_over
        if dropped or wanted.job.seed != earlier.job.seed or self.match.frame == 0:
            self.restart()
        else:
            super()._follow(earlier, wanted)


class ExternalPlayback(ReplayClock):
    """A game that plays by itself draws each match in the background, and then that is shown."""

    def __init__(self, document: Document, tasks: TaskRunner, parent: QObject) -> None:
        super().__init__(parent)
        self.index = 0  # This match is shown, or awaited.
        self.problem = ""  # It says why it cannot be shown.
        self.watchable = True
        self._document = document
        self._tasks = tasks
        self._setup = document.setup
        self._recording: Task[Any] | None = None
        self._settling = timer(self, _SETTLE_MS, lambda: self.go_to(self.index), once=True)
        self._failures_in_a_row = 0
        self._skipping = timer(self, _READING_MS, self._move_on, once=True)
        document.changed.connect(self._follow_settings)
        self.go_to(0)

    @property
    def banner(self) -> str:
        current = isinstance(self.replay, ExternalReplay) and self.replay.setup == self._setup
        return "" if current else "Playing it with the new settings…"

    def go_to(self, index: int) -> None:
        self.index = index if index in self._setup.job.matches else 0
        script = Script(self._setup, self.index)
        self._cancel_recording()
        if self.watchable:
            self._recording = self._tasks.call(
                lambda task: record_match(script, task.token), self._take, failed=self._fail
            )
        self.changed.emit()

    def show_in(self, window: GameWindow) -> None:
        is_drawn = not self.empty and not self.banner and self.synopsis.match == self.index
        window.show(self._setup, self.index, self.synopsis if is_drawn else None)

    def close(self) -> None:
        super().close()
        self._settling.stop()
        self._cancel_recording()

    def _take(self, replay: Replay) -> None:
        self._recording = None
        self._failures_in_a_row = 0
        self.problem = ""
        self.replay = replay
        self.events = replay.events()
        self.seek(0)
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._recording = None
        self._failures_in_a_row += 1
        self.problem = str(error)
        self.watchable = not (self.empty and isinstance(error, NoScenesError))
        if self._failures_in_a_row < _MOST_SKIPPED:
            self._skipping.start()
        self.changed.emit()

    def _move_on(self) -> None:
        if self.watchable and not (self._recording or self._settling.isActive()):
            self.go_to(self.index + 1)

    def _follow_settings(self) -> None:
        if self._setup != self._document.setup:
            self._setup = self._document.setup
            self._cancel_recording()
            self._settling.start()
            self._announce()

    def _cancel_recording(self) -> None:
        self._skipping.stop()
        if self._recording:
            self._recording.cancel()
            self._recording = None
