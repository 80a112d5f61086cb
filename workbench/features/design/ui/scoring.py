"""Keeps a scorecard of the design for the present settings."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from workbench.backends.workers import usable_cores
from workbench.features.design.scorecards import Scorecard, scorecards
from workbench.features.run.ui.measurements import Measurements
from workbench.gui.session.document import Document
from workbench.gui.timers import FRAME_MS, VEIL_MS, timer
from workbench.model.jobs import Matchup
from workbench.stats.background import Background
from workbench.stats.readings import Reading

_REMEMBERED = 256  # readings, so that editing a target or going back to earlier settings costs nothing


class Scoring(QObject):
    """It waits for a drag to pause and for the main batch's first estimate, and takes half the cores."""

    changed = Signal()

    def __init__(self, document: Document, measurements: Measurements, parent: QObject) -> None:
        super().__init__(parent)
        self.card: Scorecard | None = None  # always of the present design, sliders, rules and seed
        self.error: Exception | None = None
        self._earlier: Scorecard | None = None  # the last with figures, if it has the same goals
        self._settling = timer(self, VEIL_MS, self._lift_veil, once=True)
        self._document, self._measurements = document, measurements
        self._readings: dict[tuple[Matchup, int], Reading] = {}
        self._batch: Background[Scorecard] | None = None
        self._poll = timer(self, 2 * FRAME_MS, self._collect)
        document.changed.connect(self._follow_settings)
        measurements.changed.connect(self._wake)
        self._follow_settings()

    @property
    def running(self) -> bool:
        return self._poll.isActive()

    @property
    def veiled(self) -> bool:
        """Whether `shown` may be of the settings before."""
        return self._settling.isActive()

    @property
    def shown(self) -> Scorecard | None:
        """Just after a change there are no figures yet, and the last ones may stay under the veil."""
        return (
            (self._earlier or self.card) if self.veiled and self.card and not self.card.matches else self.card
        )

    @property
    def _wanted(self) -> bool:
        held = self.error or self._measurements.error or self._measurements.stopped
        return self.card is not None and not held and not self.card.finished

    def close(self) -> None:
        self._poll.stop()
        self._settling.stop()
        self.card = None
        if self._batch:
            self._batch.cancel()
            self._batch.join()

    def _follow_settings(self) -> None:
        design, seed, card = self._document.design, self._document.setup.job.seed, self.card
        if card and (card.design, card.seed) == (design, seed):
            return
        if self._batch:
            self._batch.cancel()
        earlier, self.card, self.error = self.shown, None, None
        self._earlier = earlier if earlier and design and earlier.design.goals == design.goals else None
        self._settling.start()
        if design:
            card = Scorecard.of(design, seed)
            known = map(self._readings.get, _keys(card), card.readings)
            self.card = replace(card, readings=tuple(known))
        self._wake()
        self.changed.emit()

    def _lift_veil(self) -> None:
        self._wake()
        self.changed.emit()

    def _wake(self) -> None:
        if self._wanted and not self.running:
            self._poll.start()
        # A slow game's main batch needs every core, and often plays the very matches that are wanted here.
        its_turn = (self._measurements.result or self._measurements.all_failed) and not (
            self._document.setup.game.slow and self._measurements.running
        )
        if self._wanted and its_turn and not (self.veiled or self._batch) and (card := self.card):
            workers = self._measurements.loader.workers.at_most(usable_cores() // 2)
            self._batch = Background(lambda token: scorecards(card, workers, token))

    def _collect(self) -> None:
        batch, shown = self._batch, self.card
        running = batch is not None and batch.running  # asked first, so that no result is missed
        if batch and not batch.cancelled:
            self.error = batch.error
            if batch.latest and batch.latest is not shown:
                self._take(batch.latest)
            if self._measurements.stopped:
                batch.cancel()
        if not running:
            self._batch = None
            if not self._wanted:
                self._poll.stop()
            self._wake()
        if self.card is not shown or not self.running:
            self.changed.emit()

    def _take(self, card: Scorecard) -> None:
        self.card = card
        self._readings.update(zip(_keys(card), card.readings, strict=True))
        for key in list(self._readings)[:-_REMEMBERED]:
            del self._readings[key]


def _keys(card: Scorecard) -> list[tuple[Matchup, int]]:
    design = card.design
    return [(design.matchup(design.player, number), card.seed) for number in range(len(design.opponents))]
