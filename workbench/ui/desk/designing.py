"""All that plays matches for the design: its scorecard, and the searches of the Design tab."""

from PySide6.QtCore import QObject, Signal

from workbench.analysis.designing.outcomes import Calibration, Ladder, Tuned
from workbench.analysis.designing.scorecards import Scorecard
from workbench.model.replays import Synopsis
from workbench.ui.desk.document import Document
from workbench.ui.desk.measurements import Measurements
from workbench.ui.desk.quests import Quest
from workbench.ui.desk.scoring import Scoring

_PROMPT_MATCHES = 5_000  # against an opponent


class Designing(QObject):
    changed = Signal()  # in any of its parts

    def __init__(self, document: Document, measurements: Measurements, parent: QObject) -> None:
        super().__init__(parent)
        self.scoring = Scoring(document, measurements, self)
        self.tuning: Quest[Tuned] = Quest(measurements.loader, self)
        self.ladder: Quest[Ladder] = Quest(measurements.loader, self)
        self.calibration: Quest[Calibration] = Quest(measurements.loader, self)
        self.untuned: Scorecard | None = None  # of the player that the tuning began from
        self.chosen_matches: list[Synopsis] = []  # to calibrate on, in place of those played here
        self.calibrated_on: list[Synopsis] = []
        self.changed.connect(self._keep_untuned)
        self._parts = self.scoring, self.tuning, self.ladder, self.calibration
        for part in self._parts:
            part.changed.connect(self.changed)

    @property
    def busy(self) -> bool:
        return any(part.running for part in self._parts)

    @property
    def awaited(self) -> bool:
        """As `busy`, but for a scorecard that lingers over a value at the very end of a band."""
        card = self.scoring.card
        lingering = card is not None and max(each.matches for each in card.readings) > _PROMPT_MATCHES
        return any(part.running for part in self._parts if not (lingering and part is self.scoring))

    def choose_matches(self, synopses: list[Synopsis]) -> None:
        self.chosen_matches = synopses
        self.calibration.changed.emit()

    def close(self) -> None:
        for part in self._parts:
            part.close()

    def _keep_untuned(self) -> None:
        card, tuned = self.scoring.card, self.tuning.latest
        if card and tuned and card.design == tuned.design:
            self.untuned = card
