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

_DEBOUNCE_MS = 200  # So that a drag does not start a search at every move.


class ClipFinder(QObject):
    """It searches the present settings, or one pairing that was asked for, and only while it is seen."""

    changed = Signal()
    answered = Signal(Clip)  # It carries the first find of a search that the user asked for.

    def __init__(self, document: Document, measurements: Measurements, parent: QObject) -> None:
        super().__init__(parent)
        self.query = next(iter(notable(document.setup.game).values()))
        self.pairing: Setup | None = None
        self.findings: Clips | None = None  # They are always of `setup`.
        self.awaited = True  # The user is still waiting for something to watch.
        self._document = document
        self._measurements = measurements
        self._backend = measurements.backend
        self._task: Task[Any] | None = None
        self._job = self.setup.job
        self._seen = False
        self._debounce = timer(self, _DEBOUNCE_MS, self._start, once=True)
        document.changed.connect(self._follow_settings)
        measurements.changed.connect(self._follow_matches)
        self._backend.tasks.changed.connect(self._collect)

    @property
    def setup(self) -> Setup:
        return self.pairing or self._document.setup

    @property
    def finished(self) -> bool:
        return self.findings is not None and self.findings.finished

    def look_for(self, query: Query, pairing: Setup | None = None) -> None:
        self.query = query
        self.pairing = pairing
        self.awaited = True
        self._cancel_search()
        self._start()

    def set_seen(self, seen: bool) -> None:
        self._seen = seen
        if seen:
            self._start()
        elif not self.finished:
            self._cancel_search()

    def _follow_settings(self) -> None:
        if self.setup.job != self._job:
            self._cancel_search()
            self._debounce.start()

    @property
    def _follows_results(self) -> bool:
        """Tells whether it searches only the matches that the results have reached."""
        return not self.pairing and bool(
            self.setup.game.assumed_cost is Cost.HIGH or self.setup.job.precision
        )

    def _follow_matches(self) -> None:
        played = self._measurements.latest
        found = self.findings
        ended = self._follows_results and not self._measurements.running
        if ended and played and found and found.matches_wanted < played.played:
            self._cancel_search()
        if not self._debounce.isActive():
            self._start()

    def _cancel_search(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None
        self.findings = None
        self._job = self.setup.job
        self.changed.emit()

    def _start(self) -> None:
        job = self._job
        query = self.query
        workers = self._backend.workers
        if self._follows_results:
            played = self._measurements.latest
            job = replace(job, matches=range(played.played if played else 0), precision=0)

        if self._seen and job.matches and self._backend.ready and self._task is None:
            self._task = self._backend.tasks.call(
                lambda task: task.follow(find_clips(job, query, workers, task.token))
            )

    def _collect(self) -> None:
        if self._task and self._task.latest is not self.findings:
            self.findings = self._task.latest
            self.changed.emit()
            if self.awaited and self.findings and self.findings.first:
                self.answered.emit(self.findings.first)
