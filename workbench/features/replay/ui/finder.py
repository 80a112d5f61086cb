"""The stocks or matches that the Replays tab lists."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.backends.tasks import Task
from workbench.features.replay.api import find_clips
from workbench.features.replay.clips import Clip, Clips
from workbench.features.run.ui.measurements import Measurements
from workbench.gui.session.document import Document
from workbench.gui.timers import timer
from workbench.model.costs import Cost
from workbench.model.setups import Setup
from workbench.stats.queries import Query, notable

_DWELL_MS = 200  # so that a drag does not start a search at every move


class Finder(QObject):
    """It searches the present settings, or one pairing that was asked for, and only while it is seen."""

    changed = Signal()
    answered = Signal(Clip)  # the first find of a search that the user asked for

    def __init__(self, document: Document, measurements: Measurements, parent: QObject) -> None:
        super().__init__(parent)
        self.search = next(iter(notable(document.setup.game).values()))
        self.pairing: Setup | None = None
        self.findings: Clips | None = None  # always of `setup`
        self.awaited = True  # whether the user still waits for something to watch
        self._document = document
        self._measurements = measurements
        self._backend = measurements.backend
        self._task: Task[Any] | None = None
        self._job, self._seen = self.setup.job, False
        self._dwell = timer(self, _DWELL_MS, self._start, once=True)
        document.changed.connect(self._follow_settings)
        measurements.changed.connect(self._follow_matches)
        self._backend.tasks.changed.connect(self._collect)

    @property
    def setup(self) -> Setup:
        return self.pairing or self._document.setup

    @property
    def finished(self) -> bool:
        return self.findings is not None and self.findings.finished

    def look_for(self, search: Query, pairing: Setup | None = None) -> None:
        self.search, self.pairing, self.awaited = search, pairing, True
        self._drop()
        self._start()

    def set_seen(self, seen: bool) -> None:
        self._seen = seen
        if seen:
            self._start()
        elif not self.finished:
            self._drop()

    def _follow_settings(self) -> None:
        if self.setup.job != self._job:
            self._drop()
            self._dwell.start()

    @property
    def _keeps_to_results(self) -> bool:
        """Whether it searches only the matches that the results have reached."""
        return not self.pairing and bool(
            self.setup.game.assumed_cost is Cost.HIGH or self.setup.job.precision
        )

    def _follow_matches(self) -> None:
        played, found = self._measurements.latest, self.findings
        ended = self._keeps_to_results and not self._measurements.running
        if ended and played and found and found.matches_wanted < played.played:
            self._drop()
        if not self._dwell.isActive():
            self._start()

    def _drop(self) -> None:
        if self._task:
            self._task.cancel()
        self._task, self.findings, self._job = None, None, self.setup.job
        self.changed.emit()

    def _start(self) -> None:
        job = self._job
        search = self.search
        workers = self._backend.workers
        if self._keeps_to_results:
            played = self._measurements.latest
            job = replace(job, matches=range(played.played if played else 0), precision=0)

        if self._seen and job.matches and self._backend.ready and self._task is None:
            self._task = self._backend.tasks.call(
                lambda task: task.follow(find_clips(job, search, workers, task.token))
            )

    def _collect(self) -> None:
        if self._task and self._task.latest is not self.findings:
            self.findings = self._task.latest
            self.changed.emit()
            if self.awaited and self.findings and self.findings.first:
                self.answered.emit(self.findings.first)
