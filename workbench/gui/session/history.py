"""The settings that were tried, with their results."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from workbench.gui.session.document import Document
from workbench.model.jobs import Setup
from workbench.stats.headlines import headline
from workbench.stats.results import Result
from workbench.storage.unsaved_work import HistoryEntry

MAX_ENTRIES = 100


class History(QObject):
    changed = Signal()

    def __init__(self, document: Document, entries: Iterable[HistoryEntry], parent: QObject) -> None:
        super().__init__(parent)
        self.entries = list(entries)  # The oldest comes first.
        self._document = document

    @property
    def current(self) -> int | None:
        """Returns the position of the present settings among the entries."""
        return self._position(self._document.setup)

    def go_back(self, number: int) -> None:
        self._document.edit(self.entries[number].setup, "go back to earlier settings")

    def add(self, setup: Setup) -> None:
        """Enters settings that have no figures yet. Those that the user has rated are the last to go."""
        kept = list(self.entries)
        if len(kept) >= MAX_ENTRIES:
            del kept[next((number for number, entry in enumerate(kept) if not entry.felt), 0)]
        self.replace_entries([*kept, HistoryEntry(setup, 0, {})])

    def note_feeling(self, setup: Setup, felt: str) -> None:
        if (known := self._position(setup)) is None:
            self.add(setup)
            known = -1
        self.entries[known] = replace(self.entries[known], felt=felt)
        self.changed.emit()

    def replace_entries(self, entries: Iterable[HistoryEntry]) -> None:
        self.entries = list(entries)
        self.changed.emit()

    def record(self, result: Result | None) -> None:
        """Enters the present settings, with their figures if there are any yet."""
        if self.current is None:
            self.add(self._document.setup)
        setup = self._document.setup
        known = self.current
        if result and known is not None and result.matches >= self.entries[known].matches:
            figures = {gauge.name: result.reading.estimate(gauge) for gauge in headline(setup.game)}
            felt = self.entries[known].felt
            self.entries[known] = HistoryEntry(setup, result.matches, figures, len(result.failures), felt)
            self.changed.emit()

    def _position(self, setup: Setup) -> int | None:
        return next((at for at, entry in enumerate(self.entries) if entry.setup.job == setup.job), None)
