"""The comparison that the Compare tab shows. It is always of the present settings."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.features.compare.api import contest_under, follow_comparison
from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.contests import Contest, Entrant
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.project_files import ProjectFiles
from workbench.gui.session.task_slot import TaskSlot
from workbench.gui.timers import timer
from workbench.model.errors import InputError, explained
from workbench.model.game import SIDES
from workbench.model.jobs import Setup

Key = int | Path  # A side stands for its sliders, and a file for its preset.

_SETTLE_MS = 150  # Nothing is played between the moves of a drag, which needs the time more.
_FIRST_CHOICE = 3  # So many presets are ticked at first, beside the sliders.


class CompareState(QObject):
    """A comparison starts only while the tab is on show, and then goes on behind other tabs."""

    changed = Signal()
    matches_wanted = Signal(Setup)  # The user asks to watch the matches of one pairing.

    def __init__(self, document: Document, files: ProjectFiles, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.backend = backend
        self._files = files
        sides = range(len(document.setup.game.roles))
        presets = [key for key in self.candidates() if isinstance(key, Path)]
        self.chosen: set[Key] = {*sides, *presets[:_FIRST_CHOICE]}
        self.opponent: Key | None = None
        self.comparison: Comparison | None = None
        self.problem = ""  # why there is no comparison
        self._on_show = self._stopped = False
        self._played: Comparison | None = None  # the pairings that need not be played again
        self._slot: TaskSlot[Comparison] = TaskSlot(backend, self)
        self._slot.changed.connect(self._collect)
        self._settling = timer(self, _SETTLE_MS, self._play_if_due, once=True)
        document.changed.connect(self._settling.start)
        document.changed.connect(self._follow_settings)
        files.changed.connect(self._follow_settings)

    @property
    def running(self) -> bool:
        return self._is_due or self._slot.running

    @property
    def _is_due(self) -> bool:
        return not (self._stopped or self.comparison is None or self.comparison.finished)

    def candidates(self) -> dict[Key, Entrant]:
        setup = self.document.setup
        found: dict[Key, Entrant] = {
            side: Entrant(f"Sliders {SIDES[side].upper()}", setup.presets[side], player)
            for side, player in enumerate(setup.matchup.players)
        }
        for entry in self._files.entries:
            if preset := entry.preset:
                found[entry.path] = Entrant(preset.name, preset, preset.behaviour)
        return found

    def choose(self, chosen: Iterable[Key], opponent: Key | None) -> None:
        self.chosen = set(chosen)
        self.opponent = opponent
        self._follow_settings()

    def set_on_show(self, on_show: bool) -> None:
        self._on_show = on_show
        self._follow_settings()

    def stop(self) -> None:
        """Stops until `resume`, or until the settings change."""
        self._stopped = True
        self._slot.stop()
        self.changed.emit()

    def resume(self) -> None:
        self._stopped = False
        self._play_if_due()
        self.changed.emit()

    def watch(self, row: int, column: int) -> None:
        if self.comparison:
            contest = self.comparison.contest
            self.matches_wanted.emit(contest.setup(contest.places[row, column][0]))

    def close(self) -> None:
        self._settling.stop()
        self._stopped = True
        self._slot.close()

    def _contest(self) -> Contest:
        candidates = self.candidates()
        entrants = [each for key, each in candidates.items() if key in self.chosen - {self.opponent}]
        opponent = None if self.opponent is None else candidates[self.opponent]
        return contest_under(self.document.setup, entrants, opponent)

    def _follow_settings(self) -> None:
        if self.opponent is not None and self.opponent not in self.candidates():  # Its file may have gone.
            self.opponent = None
        if not (self._on_show or self.running):
            return
        self.problem = ""
        try:
            contest = self._contest()
        except InputError as error:
            contest = None
            self.problem = str(error)
        if contest is None or self.comparison is None or contest != self.comparison.contest:
            self.comparison = None
            self._slot.stop()
            if contest and self._on_show:
                self._played = start = Comparison.of(contest, self._played)
                # With every pairing there it would be analysed when drawn, which is the batch's work.
                self.comparison = Comparison.of(contest) if all(start.pairings) else start
                self._stopped = False
                self._play_if_due()
        self.changed.emit()

    def _collect(self) -> None:
        latest = self._slot.latest
        shown = self.comparison
        if latest and shown and latest is not self._played and latest.contest is shown.contest:
            self.comparison = self._played = latest
        if error := self._slot.error:
            self._stopped = True
            self._slot.error = None
            self.document.notify("comparison", f"The comparison failed: {explained(error)}")
        self._play_if_due()
        self.changed.emit()

    def _play_if_due(self) -> None:
        if self._played and self._is_due and not (self._slot.running or self._settling.isActive()):
            self.document.notify("comparison")
            self._slot.start(self._played, follow_comparison)
