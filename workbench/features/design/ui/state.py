"""What the Design tab holds: the design's file, its scorecard, and the searches."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from workbench.features.design.outcomes import Calibration, Ladder, Tuned
from workbench.features.design.scorecards import Scorecard
from workbench.features.design.ui.edits import against_person, new_design
from workbench.features.design.ui.files import DesignLibrary
from workbench.features.design.ui.fitting import Fitting
from workbench.features.design.ui.reaching import Reaching
from workbench.features.design.ui.scoring import Scoring
from workbench.features.replay.ui.library import ReplayLibrary
from workbench.features.run.ui.measurements import Measurements
from workbench.gui.session.document import Document
from workbench.gui.session.project_files import ProjectFiles
from workbench.gui.session.task_slot import SlotWork, TaskSlot
from workbench.model.designs import Design
from workbench.model.gauges import Gauge, gauges
from workbench.model.jobs import Job, Setup
from workbench.model.presets import Preset

_FIRST_ESTIMATE = 24  # So many matches of the main batch are played before it gives way to a search.
_PROMPT_MATCHES = 5_000  # Nobody waits for a scorecard beyond so many matches against an opponent.


class SearchResults(NamedTuple):
    tuned: Tuned | None
    untuned: Scorecard | None
    ladder: Ladder | None
    calibration: Calibration | None

    @property
    def presets(self) -> list[tuple[Design, Preset]]:
        """Each comes with the design that it was found for."""
        rungs = self.ladder.rungs if self.ladder else ()
        found = [(each.design, each.result) for each in (*(rung.tuned for rung in rungs), self.tuned) if each]
        if self.calibration:
            found.append((self.calibration.design, self.calibration.preset))
        return found


class Searches(NamedTuple):
    """These run on a snapshot of the game, so they outlast a reload."""

    tuning: SlotWork[Tuned]
    untuned: Scorecard | None
    ladder: SlotWork[Ladder]


class DesignState(QObject):
    page_wanted = Signal(str)  # It carries the title of a tab.
    file_wanted = Signal(Path)  # A design may be of another game, and so need another session.
    gauges_changed = Signal()
    export_wanted = Signal(object)  # It carries the paths of some presets.
    apply_wanted = Signal(object)  # It carries a preset to write into the game's project.

    def __init__(
        self,
        document: Document,
        files: ProjectFiles,
        measurements: Measurements,
        replays: ReplayLibrary,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self.document = document
        self.files = files
        self.backend = measurements.backend
        self.designs = DesignLibrary(document, self)
        files.before_saving.append(self.designs.save_with_project)
        self.scoring = Scoring(document, measurements, self)
        self.tuning: TaskSlot[Tuned] = TaskSlot(self.backend, self)
        self.ladder: TaskSlot[Ladder] = TaskSlot(self.backend, self)
        self.fitting = Fitting(document, self.backend, replays, self)
        self.untuned: Scorecard | None = None  # It scores the player that the tuning began from.
        self._searches = self.tuning, self.ladder, self.fitting
        self._parts = self.scoring, *self._searches
        self.reaching = Reaching(document, self.backend, lambda: self.awaited, self)
        self._meaningless: set[str] = set()  # The game's matches have shown that these metrics say nothing.
        self._measurements = measurements
        self._paused: Job | None = None  # The main batch for this has given way to a search.
        measurements.changed.connect(self._note_meaningless)
        for source in measurements, *self._searches:
            source.changed.connect(self._make_room)
        for part in self._parts:
            part.changed.connect(self._keep_untuned)
            part.changed.connect(self.reaching.wake)

    @property
    def busy(self) -> bool:
        return any(part.running for part in self._parts)

    @property
    def awaited(self) -> bool:
        """This is `busy`, except for a scorecard that lingers over a value at the very end of a band."""
        card = self.scoring.card
        lingering = card is not None and max(each.matches for each in card.readings) > _PROMPT_MATCHES
        return any(part.running for part in self._parts if not (lingering and part is self.scoring))

    @property
    def findings(self) -> SearchResults:
        return SearchResults(self.tuning.latest, self.untuned, self.ladder.latest, self.fitting.slot.latest)

    def gauges_of(self, side: int) -> list[Gauge]:
        """Lists the means that are worth a target. A player's are written with the name of its role."""
        game = self.document.setup.game
        prefix = game.role(1 - side).name if game.player_side else ""
        alike = () if game.can.be_stepped else ("seconds", "draws", "timeouts")  # Both sides have the same.
        return [
            replace(gauge, prefix=prefix) if gauge.of_opponent else gauge
            for gauge in gauges(game, side).values()
            if gauge.metric.name not in self._meaningless
            and not (gauge.of_opponent and gauge.metric.count in alike)
        ]

    def begin_design(self, setup: Setup, side: int) -> None:
        self.designs.begin(new_design(setup, side, self.gauges_of(side)))

    def design_for(self, person: Preset, wins: float | None) -> None:
        """Makes a model of a person the design's opponent, who should win that share."""
        setup = self.document.setup
        side = 0 if setup.game.symmetric else 1 - setup.game.side_of(person.behaviour.brain)
        design = self.document.written_design
        if design and design.side == side:
            design = against_person(design, person, wins)
            self.document.edit_design("tune for me", opponents=design.opponents, targets=design.targets)
        else:
            self.designs.begin(against_person(new_design(setup, side, ()), person, wins))
        self.page_wanted.emit("Design")

    def restore(self, findings: SearchResults) -> None:
        self.untuned = findings.untuned
        self.tuning.show(findings.tuned)
        self.ladder.show(findings.ladder)
        self.fitting.slot.show(findings.calibration)

    def hand_over(self) -> Searches:
        self._measurements.changed.disconnect(self._make_room)
        for search in self._searches:
            search.changed.disconnect(self._make_room)
        return Searches(self.tuning.hand_over(), self.untuned, self.ladder.hand_over())

    def take_over(self, searches: Searches, game_changed: bool) -> None:
        self.untuned = searches.untuned
        self.tuning.take_over(searches.tuning, Tuned.for_earlier_game if game_changed else None)
        self.ladder.take_over(searches.ladder, Ladder.for_earlier_game if game_changed else None)

    def close(self) -> None:
        for part in self.reaching, *self._parts:
            part.close()

    def _note_meaningless(self) -> None:
        result = self._measurements.result
        if result and not self._measurements.running:
            names = {gauge.metric.name for gauge in gauges(self.document.setup.game).values()}
            meaningless = {name for name in names if not result.is_meaningful(name)}
            if meaningless != self._meaningless:
                self._meaningless = meaningless
                self.gauges_changed.emit()

    def _make_room(self) -> None:
        """A slow game's main batch would halve a search's pace, so it pauses once it has a first estimate."""
        main = self._measurements
        if not any(each.running for each in self._searches):
            paused, self._paused = self._paused, None
            if paused and main.stopped:
                main.resume()
        elif (result := main.latest) and not (self.backend.game.can.be_stepped or main.stopped):
            is_new = result.job != self._paused  # The user may start it again, so it pauses only once.
            if is_new and main.running and result.played >= _FIRST_ESTIMATE:
                self._paused = result.job
                main.stop()

    def _keep_untuned(self) -> None:
        card = self.scoring.card
        tuned = self.tuning.latest
        is_same_start = card and tuned and card.design.start == tuned.design.start  # This is the cheap test.
        is_same_start = is_same_start and tuned and not tuned.game_changed
        if card and tuned and is_same_start and card.design == replace(tuned.design, extra_goals=()):
            self.untuned = card
