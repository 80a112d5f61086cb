"""Keeps batches running for the present settings and a baseline without figures, and for nothing else."""

from PySide6.QtCore import QObject, Signal

from workbench.backends.workers import Workers
from workbench.features.run.api import start
from workbench.gui.session.document import Document
from workbench.gui.session.loader import Loader
from workbench.gui.timers import FRAME_MS, timer
from workbench.model.setups import Setup
from workbench.stats.background import Batch
from workbench.stats.baselines import Pinned
from workbench.stats.results import Result

_SETTLE_MS = 200  # a program is not started at every move of a slider
_REST_MS = 50  # nor is a batch, whose start keeps the GIL from the window
_FIRST_LOOK_MS, _LAST_LOOK_MS = 4, 100  # the first estimate is awaited, and later ones differ little
_REMEMBERED = 32  # finished batches, so that going back to earlier settings costs nothing


class Measurements(QObject):
    """Workers touch no Qt object: a timer on the window's thread collects what they have counted."""

    changed = Signal()

    def __init__(self, document: Document, workers: Workers, edition: str, parent: QObject) -> None:
        super().__init__(parent)
        self.edition = edition  # of the game that it plays
        self.latest: Result | None = None  # always of the present settings
        self.baseline: Result | None = None
        self._document = document
        self._batches: list[Batch] = []
        self.stopped = False
        self._current: Batch | None = None
        self._pinned: Batch | None = None
        self._poll = timer(self, _FIRST_LOOK_MS, self._collect)
        self.loader = Loader(document.setup.game, workers, self)
        self.loader.finished.connect(self.resume)
        wait = _SETTLE_MS if document.setup.game.slow else _REST_MS
        self._settling = timer(self, wait, self._follow_settings, once=True)
        self._resting = timer(self, _REST_MS, lambda: None, once=True)
        document.changed.connect(self._notice_edit)
        self.resume()

    @property
    def result(self) -> Result | None:
        """`latest`, once a match of it has not failed."""
        return self.latest if self.latest and self.latest.matches else None

    @property
    def all_failed(self) -> bool:
        return bool(self.latest and self.latest.failures and not self.latest.matches)

    @property
    def running(self) -> bool:
        return self._poll.isActive() or self._settling.isActive()

    @property
    def error(self) -> Exception | None:
        errors = (each.error for each in (self.loader, self._current, self._pinned) if each)
        return next(filter(None, errors), None)

    def resume(self) -> None:
        self.stopped = False
        self._batches = [batch for batch in self._batches if not batch.error]
        self._follow_settings()

    def replace_workers(self, workers: Workers) -> None:
        self.stop()
        self.loader.workers = workers
        self.resume()

    def stop(self) -> None:
        """Until `resume`, or until the settings change."""
        self.stopped = True
        for batch in self._batches:
            batch.cancel()

    def close(self) -> None:
        self._poll.stop()
        self._settling.stop()
        self.loader.close()
        self.stop()
        for batch in self._batches:
            batch.join()
        self._keep_baseline()  # as far as it has got, since the game may never again be what it is now

    def _keep_baseline(self) -> None:
        batch, self._pinned = self._pinned, None
        if batch and not batch.error and batch.latest and batch.latest.matches:
            self._document.keep_figures(Pinned(batch.latest, batch.job.matchup.game.version, self.edition))

    def _notice_edit(self) -> None:
        setup = self._document.setup
        known = any(batch.job == setup.job and batch.finished for batch in self._batches)
        too_soon = setup.game.slow or (self._resting.isActive() and not known)
        if too_soon and not (self._current and self._current.job == setup.job):
            if self._current and self._current is not self._pinned:
                self._current.cancel()
            self._current = None
            self._settling.start()
            self._collect(announce=True)
        else:
            self._follow_settings()

    def _follow_settings(self) -> None:
        self._settling.stop()
        if self.loader.ready:
            project = self._document.project
            self.stopped &= self._current is not None and self._current.job == project.setup.job
            unplayed = None if project.pinned else project.baseline
            wanted = [setup.job for setup in (project.setup, unplayed) if setup]
            for batch in self._batches:
                if batch.job not in wanted:
                    batch.cancel()
            kept = [batch for batch in self._batches if batch.finished or batch.job in wanted][-_REMEMBERED:]
            self._batches = [batch for batch in self._batches if batch.running or batch in kept]
            self._current = self._batch_for(project.setup)
            self._pinned = self._batch_for(unplayed) if unplayed else None
            self._poll.start(_FIRST_LOOK_MS)
            self._resting.start()
        self._collect(announce=True)

    def _batch_for(self, setup: Setup) -> Batch:
        known = next((batch for batch in reversed(self._batches) if batch.job == setup.job), None)
        if known and (known.finished or self.stopped or not known.cancelled):
            return known
        self._batches.append(start(setup, workers=self.loader.workers, after=known.latest if known else None))
        return self._batches[-1]

    def _collect(self, announce: bool = False) -> None:
        batches = self._current, self._pinned
        if not any(batch and batch.running for batch in batches):  # asked first, so that no result is missed
            self._poll.stop()
            announce = True
        result, baseline = (batch.latest if batch else None for batch in batches)
        baseline = baseline if baseline and baseline.matches else None
        if pinned := self._document.project.pinned:
            baseline = pinned.result
        elif baseline and baseline.finished:
            self._keep_baseline()
        if announce or (result, baseline) != (self.latest, self.baseline):
            if result and self._poll.interval() < _LAST_LOOK_MS:
                self._poll.setInterval(min(_LAST_LOOK_MS, 2 * max(FRAME_MS, self._poll.interval())))
            self.latest, self.baseline = result, baseline
            self.changed.emit()
