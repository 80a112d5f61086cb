"""Keeps a scorecard of the design for the present settings."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers, usable_cores
from workbench.features.design.api import follow_check, plan_check
from workbench.features.design.scorecards import Scorecard
from workbench.features.design.ui.targets import can_estimate
from workbench.features.run.ui.measurements import Measurements
from workbench.gui.session.document import Document
from workbench.gui.session.task_slot import TaskSlot
from workbench.gui.timers import VEIL_MS, timer
from workbench.model.designs import Design
from workbench.model.jobs import Matchup
from workbench.stats.readings import Reading

_REMEMBERED = 256  # So many readings are kept, so that editing a target or going back costs nothing.


class Scoring(QObject):
    """It waits for a drag to pause and for the main batch's first estimate, and takes half the cores.

    Where a match is slow, the main batch's matches count too, and are not played a second time.
    """

    changed = Signal()

    def __init__(self, document: Document, measurements: Measurements, parent: QObject) -> None:
        super().__init__(parent)
        self.card: Scorecard | None = None  # It is always of the present design, sliders, rules and seed.
        self._earlier: Scorecard | None = None  # This is the last with figures, if it has the same goals.
        self._settling = timer(self, VEIL_MS, self._announce, once=True)
        self._document = document
        self._measurements = measurements
        self._readings: dict[tuple[Matchup, int], Reading] = {}
        self._slot: TaskSlot[Scorecard] = TaskSlot(measurements.backend, self)
        self._slot.changed.connect(self._collect)
        document.changed.connect(self._follow_settings)
        measurements.changed.connect(self._follow_main)
        self._follow_settings()

    @property
    def design(self) -> Design | None:
        """Returns the design with all that is on the sliders as its start."""
        return self.card.design if self.card else None

    @property
    def running(self) -> bool:
        return self._wanted or self._slot.running

    @property
    def error(self) -> Exception | None:
        return self._slot.error if self._is_present(self._slot.latest) else None

    @property
    def veiled(self) -> bool:
        """Tells whether `shown` may be of the settings before."""
        return self._settling.isActive()

    @property
    def shown(self) -> Scorecard | None:
        """Just after a change there are no figures yet, and the last ones may stay under the veil."""
        is_blank = self.card and not self.card.matches
        return (self._earlier or self.card) if self.veiled and is_blank else self.card

    @property
    def _wanted(self) -> bool:
        held = self.error or self._measurements.error or self._measurements.stopped
        return self.card is not None and not held and not self.card.finished

    @property
    def _shares_matches(self) -> bool:
        """A stepped game's matches cost little, and its main batch has no histograms."""
        return not self._document.setup.game.can.be_stepped

    def close(self) -> None:
        self._settling.stop()
        self.card = None
        self._slot.close()

    def _follow_settings(self) -> None:
        design = self._document.design
        seed = self._document.setup.job.seed
        if self.card and (self.card.design, self.card.seed) == (design, seed):
            return
        self._slot.stop()
        earlier = self.shown
        self.card = None
        self._earlier = earlier if earlier and design and _layout(earlier.design) == _layout(design) else None
        self._settling.start()
        if design:
            self._note_main()
            self.card = self._with_remembered(plan_check(design, seed))
        self._announce()

    def _with_remembered(self, card: Scorecard) -> Scorecard:
        """Matches that were read without a histogram that the design now needs are played again."""
        readings = list(card.readings)
        for number, key in _keys(card).items():
            known = self._readings.get(key)
            if known and known.matches > readings[number].matches:
                known = known.seen_from(card.design.side)
                if all(can_estimate(known, gauge) for gauge in card.design.percentiles):
                    readings[number] = known
        return card if tuple(readings) == card.readings else replace(card, readings=tuple(readings))

    def _forget_oldest(self) -> None:
        for old in list(self._readings)[:-_REMEMBERED]:
            del self._readings[old]

    def _note_main(self) -> None:
        if (result := self._measurements.latest) and self._shares_matches:
            key = result.job.matchup, result.job.seed
            if key not in self._readings or result.played > self._readings[key].matches:
                self._readings[key] = result.reading
                self._forget_oldest()

    def _follow_main(self) -> None:
        earlier = self.card
        self._note_main()
        self.card = earlier and self._with_remembered(earlier)
        self._wake() if self.card is earlier else self._announce()

    def _announce(self) -> None:
        self._wake()
        self.changed.emit()

    def _is_present(self, card: Scorecard | None) -> bool:
        return bool(card and self.card and card.design is self.card.design and card.seed == self.card.seed)

    def _wake(self) -> None:
        main = self._measurements
        its_turn = main.result or main.all_failed
        if main.stopped or main.error:
            self._slot.stop()
        elif self.card and self._wanted and its_turn and not (self.veiled or self._slot.running):
            playing = self._document.setup.matchup if self._shares_matches and main.running else None
            shared = {number for number, (matchup, _) in _keys(self.card).items() if matchup == playing}
            if not shared.issuperset(self.card.open_conditions):
                self._slot.start(self.card, partial(_follow, shared))

    def _collect(self) -> None:
        latest = self._slot.latest
        if latest and self.card and self._is_present(latest):
            readings = tuple(
                max(pair, key=lambda each: each.matches)
                for pair in zip(self.card.readings, latest.readings, strict=True)
            )
            if readings != self.card.readings:
                self.card = replace(latest, readings=readings)
                self._readings.update((key, readings[each]) for each, key in _keys(latest).items())
                self._forget_oldest()
        self._announce()


def _layout(design: Design) -> object:
    return design.goals, len(design.opponents), len(design.scenarios)


def _follow(shared: set[int], first: Scorecard, workers: Workers, token: CancelToken) -> Iterator[Scorecard]:
    return follow_check(first, workers.at_most(usable_cores() // 2), token, shared)


def _keys(card: Scorecard) -> dict[int, tuple[Matchup, int]]:
    design = card.design
    return {number: (design.matchup(number), card.seed) for number in design.played}
