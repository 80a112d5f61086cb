"""The comparison that the Compare tab shows. It is always of the present settings."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.features.compare.api import contest_under, follow_comparison
from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.contests import Entrant
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.live_result import LiveResult
from workbench.gui.session.project_files import ProjectFiles
from workbench.model.errors import InputError, explained
from workbench.model.jobs import Setup
from workbench.model.presets import RuleClashError

Key = int | Path  # A side stands for its sliders, and a file for its preset.

OWN_RULES = "Their own rules"

_FIRST_CHOICE = 3  # So many presets are ticked at first, beside the sliders.


class CompareState(LiveResult[Comparison]):
    matches_wanted = Signal(Setup)  # The user asks to watch the matches of one pairing.

    def __init__(self, document: Document, files: ProjectFiles, backend: Backend, parent: QObject) -> None:
        super().__init__(self._plan_comparison, follow_comparison, document, backend, parent)
        self.document = document
        self.backend = backend
        self._files = files
        sides = range(len(document.setup.game.roles))
        presets = [key for key in self.candidates() if isinstance(key, Path)]
        self.chosen: set[Key] = {*sides, *presets[:_FIRST_CHOICE]}
        self.opponent: Key | None = None
        self.own_rules = True  # Otherwise all play under the window's.
        files.changed.connect(self.follow_settings)

    def candidates(self) -> dict[Key, Entrant]:
        setup = self.document.setup
        found: dict[Key, Entrant] = {
            side: Entrant(name, setup.presets[side], setup.matchup.players[side], setup.own_rules(side))
            for side, name in enumerate(["Sliders A", "Sliders B"] if setup.game.seats > 1 else ["Sliders"])
        }
        for entry in self._files.entries:
            if preset := entry.preset:
                found[entry.path] = Entrant(preset.name, preset, preset.behaviour, preset.rules)
        return found

    def choose(self, chosen: Iterable[Key], opponent: Key | None) -> None:
        self.chosen = set(chosen)
        self.opponent = opponent
        self.follow_settings()

    def use_own_rules(self, own_rules: bool) -> None:
        self.own_rules = own_rules
        self.follow_settings()

    def watch(self, row: int, column: int) -> None:
        """With one seat, `row` is a place in the ranking."""
        if self.shown:
            contest = self.shown.contest
            if contest.is_solo:
                row = column = contest.names.index((self.shown.ranking or contest.names)[row])
            self.matches_wanted.emit(contest.setup(contest.places[row, column][0]))

    def follow_settings(self) -> None:
        if self.opponent is not None and self.opponent not in self.candidates():  # Its file may have gone.
            self.opponent = None
        super().follow_settings()

    def _plan_comparison(self) -> Comparison:
        candidates = self.candidates()
        entrants = [each for key, each in candidates.items() if key in self.chosen - {self.opponent}]
        opponent = None if self.opponent is None else candidates[self.opponent]
        setup = self.document.setup
        try:
            return Comparison.of(
                contest_under(setup, entrants, opponent, () if self.own_rules else setup.matchup.rules)
            )
        except RuleClashError as error:
            raise InputError(f"{error.cause}; untick “{OWN_RULES}” to play all under the window's") from None

    def _switch_to(self, wanted: Comparison | None) -> None:
        """Pairings that the last comparison had too are not played again."""
        self.shown = wanted
        if wanted:
            self._played = Comparison.of(wanted.contest, self._played)
            # With every pairing there it would be analysed when drawn, which is the task's work.
            self.shown = wanted if all(self._played.pairings) else self._played

    def _play(self, first: Comparison) -> None:
        self.document.notify("comparison")
        super()._play(first)

    def _collect(self) -> None:
        if error := self._slot.error:
            self._slot.error = None
            self.document.notify("comparison", f"The comparison failed: {explained(error)}")
        super()._collect()
