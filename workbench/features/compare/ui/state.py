"""The comparison that the Compare tab shows. It is always of the present settings."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.features.compare.api import contest_under, start_comparison
from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.contests import Contest, Entrant
from workbench.features.run.ui.measurements import Measurements
from workbench.gui.notice import Notice
from workbench.gui.session.document import Document
from workbench.gui.session.project_files import ProjectFiles
from workbench.gui.timers import timer
from workbench.model.errors import InputError, explained
from workbench.model.game import SIDES
from workbench.model.setups import Setup
from workbench.stats.background import Background

Key = int | Path  # a side, for its sliders, or the file of a preset

_POLL_MS = 50
_SETTLE_MS = 150  # nothing is played between the moves of a drag, which needs the time more
_FIRST_CHOICE = 3  # presets, beside the sliders


class CompareState(QObject):
    """A comparison starts only while the tab is on show, and then goes on behind other tabs."""

    changed = Signal()
    noticed = Signal(Notice)
    matches_wanted = Signal(Setup)  # the user asks to watch those of one pairing

    def __init__(
        self, document: Document, storage: ProjectFiles, measurements: Measurements, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._document, self._storage, self.loader = document, storage, measurements.loader
        sides = range(len(document.setup.game.roles))
        files = [key for key in self.candidates() if isinstance(key, Path)]
        self.chosen: set[Key] = {*sides, *files[:_FIRST_CHOICE]}
        self.opponent: Key | None = None
        self.comparison: Comparison | None = None
        self.problem = ""  # why there is no comparison
        self._on_show = self._stopped = False
        self._played: Comparison | None = None  # the pairings that need not be played again
        self._batch: Background[Comparison] | None = None
        self._poll = timer(self, _POLL_MS, self._collect)
        self._settling = timer(self, _SETTLE_MS, lambda: None, once=True)
        document.changed.connect(self._settling.start)
        document.changed.connect(self._follow_settings)
        storage.changed.connect(self._follow_settings)

    @property
    def running(self) -> bool:
        return self._poll.isActive()

    def candidates(self) -> dict[Key, Entrant]:
        setup = self._document.setup
        found: dict[Key, Entrant] = {
            side: Entrant(f"Sliders {SIDES[side].upper()}", setup.presets[side], player)
            for side, player in enumerate(setup.matchup.players)
        }
        for entry in self._storage.entries:
            if preset := entry.preset:
                found[entry.path] = Entrant(preset.name, preset, preset.behaviour)
        return found

    def choose(self, chosen: Iterable[Key], opponent: Key | None) -> None:
        self.chosen, self.opponent = set(chosen), opponent
        self._follow_settings()

    def set_on_show(self, on_show: bool) -> None:
        self._on_show = on_show
        self._follow_settings()

    def stop(self) -> None:
        """Until `resume`, or until the settings change."""
        self._stopped = True
        self._cancel()

    def resume(self) -> None:
        self._stopped = False
        self._poll.start()
        self.changed.emit()

    def watch(self, row: int, column: int) -> None:
        if self.comparison:
            contest = self.comparison.contest
            self.matches_wanted.emit(contest.setup(contest.places[row, column][0]))

    def close(self) -> None:
        self._poll.stop()
        self._settling.stop()
        self.stop()
        if self._batch:
            self._batch.join()

    def _contest(self) -> Contest:
        candidates = self.candidates()
        entrants = [each for key, each in candidates.items() if key in self.chosen - {self.opponent}]
        opponent = None if self.opponent is None else candidates[self.opponent]
        return contest_under(self._document.setup, entrants, opponent)

    def _follow_settings(self) -> None:
        if self.opponent is not None and self.opponent not in self.candidates():  # its file may have gone
            self.opponent = None
        if not (self._on_show or self.running):
            return
        try:
            contest, self.problem = self._contest(), ""
        except InputError as error:
            contest, self.problem = None, str(error)
        if contest is None or self.comparison is None or contest != self.comparison.contest:
            self._cancel()
            self.comparison = None
            if contest and self._on_show:
                self._played = start = Comparison.of(contest, self._played)
                # With every pairing there it would be analysed when drawn, which is the batch's work.
                self.comparison = Comparison.of(contest) if all(start.pairings) else start
                self._stopped = False
                if not self.running:  # restarting the timer at every move of a slider would starve it
                    self._poll.start()
        self.changed.emit()

    def _cancel(self) -> None:
        if self._batch:
            self._batch.cancel()

    def _collect(self) -> None:
        batch, shown = self._batch, self.comparison
        running = batch is not None and batch.running  # asked first, so that no result is missed
        if batch and batch.latest and shown and batch.latest.contest is shown.contest:
            self.comparison = self._played = batch.latest
        if not running:
            self._batch = None
            self._go_on(self.loader.error or (batch.error if batch else None))
        if self.comparison is not shown or not self.running:
            self.changed.emit()

    def _go_on(self, error: Exception | None) -> None:
        if error:
            self._stopped = True
            self.noticed.emit(Notice("comparison", f"The comparison failed: {explained(error)}"))
        if self._stopped or self.comparison is None or self.comparison.finished:
            self._poll.stop()
        elif self.loader.ready and self._played and not self._settling.isActive():
            self.noticed.emit(Notice("comparison"))
            self._batch = start_comparison(self._played, self.loader.workers)
