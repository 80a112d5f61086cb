"""The settings that were tried, with their results."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from workbench.features.run.ui.measurements import Measurements
from workbench.gui.session.document import Document
from workbench.gui.timers import timer
from workbench.model.setups import Setup
from workbench.storage.workspaces import HistoryEntry

MAX_ENTRIES = 100
_DWELL_MS = 300  # settings that are left sooner were only passed through
_GROWTH = 1.25  # of a running batch, before its entry is worth writing again


class History(QObject):
    changed = Signal()

    def __init__(
        self, document: Document, measurements: Measurements, entries: Iterable[HistoryEntry], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.entries = list(entries)  # oldest first
        self._document, self._measurements = document, measurements
        self._dwell = timer(self, _DWELL_MS, self._record)
        self._dwell.start()
        document.changed.connect(self._dwell.start)
        measurements.changed.connect(self._take_results)

    @property
    def current(self) -> int | None:
        """The position of the present settings among the trials."""
        job = self._document.setup.job
        return next((number for number, trial in enumerate(self.entries) if trial.setup.job == job), None)

    def go_back(self, number: int) -> None:
        self._document.edit(self.entries[number].setup, "go back to earlier settings")

    def set_aside(self, setup: Setup) -> None:
        """Settings that have no figures yet, to go to later."""
        self.entries = [*self.entries, HistoryEntry(setup, 0, {})][-MAX_ENTRIES:]
        self.changed.emit()

    def _take_results(self) -> None:
        if not self._measurements.running and self.current is not None:
            self._record()  # its entry may be from before the batch had finished
        elif not self._dwell.isActive() and self._has_news():
            self._dwell.start()

    def _has_news(self) -> bool:
        result, known = self._measurements.result, self.current
        return known is None or (
            result is not None and result.matches > _GROWTH * self.entries[known].matches
        )

    def _record(self) -> None:
        if self._document.dragging:
            return
        self._dwell.stop()
        if self.current is None:  # also without figures, as while the game compiles
            self.set_aside(self._document.setup)
        setup, known, result = self._document.setup, self.current, self._measurements.result
        if result and known is not None and result.matches >= self.entries[known].matches:
            figures = {name: result.metrics[name] for name in setup.game.headline}
            self.entries[known] = HistoryEntry(setup, result.matches, figures, len(result.failures))
            self.changed.emit()
