"""Keeps batches running for the present settings and a baseline without figures, and for nothing else."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.features.run.api import start
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.timers import timer
from workbench.model.jobs import Setup
from workbench.stats.baselines import Pinned
from workbench.stats.results import Batch, Result

_SETTLE_MS = 200  # A program is not started at every move of a slider.
_THROTTLE_MS = 50  # Nor is a batch, whose start keeps the GIL from the window.
_REMEMBERED = 32  # So many finished batches are kept, so that going back to their settings costs nothing.


class Measurements(QObject):
    changed = Signal()

    def __init__(self, document: Document, backend: Backend, source_hash: str, parent: QObject) -> None:
        super().__init__(parent)
        self.source_hash = source_hash
        self.latest: Result | None = None  # It is always of the present settings.
        self.baseline: Result | None = None
        self._document = document
        self._batches: list[Batch] = []
        self.stopped = False
        self._current: Batch | None = None
        self._pinned: Batch | None = None
        self.backend = backend
        backend.changed.connect(self._restart)
        wait = _THROTTLE_MS if backend.game.can.be_stepped else _SETTLE_MS
        self._settling = timer(self, wait, self._follow_settings, once=True)
        self._throttle = timer(self, _THROTTLE_MS, lambda: None, once=True)
        document.changed.connect(self._notice_edit)
        self.resume()

    @property
    def result(self) -> Result | None:
        """Returns `latest`, unless every match of it has failed."""
        return self.latest if self.latest and self.latest.matches else None

    @property
    def all_failed(self) -> bool:
        return bool(self.latest and self.latest.failures and not self.latest.matches)

    @property
    def running(self) -> bool:
        is_running = self.backend.tasks.is_running
        return self._settling.isActive() or is_running(self._current) or is_running(self._pinned)

    @property
    def error(self) -> Exception | None:
        errors = (each.error for each in (self.backend, self._current, self._pinned) if each)
        return next(filter(None, errors), None)

    def resume(self) -> None:
        self.stopped = False
        self._batches = [batch for batch in self._batches if not batch.error]
        self._follow_settings()

    def stop(self) -> None:
        """Stops the matches until `resume`, or until the settings change."""
        self.stopped = True
        for batch in self._batches:
            batch.cancel()

    def close(self) -> None:
        self._document.changed.disconnect(self._notice_edit)  # Keeping the baseline must start no batch.
        self._settling.stop()
        self.stop()
        for batch in self._batches:
            batch.join()
        self._keep_baseline()  # It is kept as far as it has got, since the game may never be the same again.

    def _restart(self) -> None:
        self.stop()
        self.resume()

    def _keep_baseline(self) -> None:
        batch = self._pinned
        self._pinned = None
        if batch and not batch.error and batch.latest and batch.latest.matches:
            self._document.keep_figures(Pinned(batch.latest, self.backend.game.version, self.source_hash))

    def _notice_edit(self) -> None:
        setup = self._document.setup
        known = any(batch.job == setup.job and batch.finished for batch in self._batches)
        too_soon = not setup.game.can.be_stepped or (self._throttle.isActive() and not known)
        if too_soon and not (self._current and self._current.job == setup.job):
            if self._current and self._current is not self._pinned:
                self._current.cancel()
            self._current = None
            self._settling.start()
            self._collect()
        else:
            self._follow_settings()

    def _follow_settings(self) -> None:
        self._settling.stop()
        if self.backend.ready:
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
            self._throttle.start()
        self._collect()

    def _batch_for(self, setup: Setup) -> Batch:
        known = next((batch for batch in reversed(self._batches) if batch.job == setup.job), None)
        if known and (known.finished or self.stopped or not known.cancelled):
            return known
        batch = start(setup, workers=self.backend.workers, after=known.latest if known else None)
        self._batches.append(batch)
        self.backend.tasks.watch(batch, partial(self._on_progress, batch))
        return batch

    def _on_progress(self, batch: Batch) -> None:
        if batch in (self._current, self._pinned):
            self._collect()

    def _collect(self) -> None:
        result = self._current.latest if self._current else None
        baseline = self._pinned.latest if self._pinned else None
        baseline = baseline if baseline and baseline.matches else None
        if pinned := self._document.project.pinned:
            baseline = pinned.result
        elif baseline and baseline.finished:
            self._keep_baseline()
        self.latest = result
        self.baseline = baseline
        self.backend.update_cost(self._document.setup.matchup)
        self.changed.emit()
