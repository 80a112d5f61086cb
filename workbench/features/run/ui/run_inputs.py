"""How many matches to play, and from which seed."""

from PySide6.QtWidgets import QWidget

from workbench.features.run.api import set_up
from workbench.gui.controls.inputs import Picker, ValueBox
from workbench.gui.notice import Notice
from workbench.gui.session.session import Session
from workbench.gui.widgets import label, row, tip
from workbench.model.errors import InputError
from workbench.model.jobs import RunSettings

_COUNTS = (1_000, 10_000, 100_000, 1_000_000, 10_000_000)
_SLOW_COUNTS = (30, 100, 300, 1_000, 3_000, 10_000)
_PRECISIONS = (0.05, 0.02, 0.01)


class RunInputs(QWidget):
    def __init__(self, desk: Session, title: str = "Matches") -> None:
        super().__init__()
        self._desk, self._document = desk, desk.document
        declared = RunSettings.parameters()
        self.matches = Picker(title)
        self.matches.setFixedWidth(108)
        self.matches.setToolTip(
            tip(declared["matches"].help, "“To ±2%” stops once A's win rate is known that well.")
        )
        self.matches.activated.connect(self._pick_count)
        self.seed = ValueBox(56)
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip(tip(declared["seed"].help))
        self.seed.typed.connect(self._type_seed)
        self.seed.returnPressed.connect(self.seed.clearFocus)
        self.setLayout(row(label(title, "muted"), self.matches, label("Seed", "muted"), self.seed))
        self._document.changed.connect(self._show_settings)
        self._show_settings()

    def _show_settings(self) -> None:
        job = self._document.setup.job
        if self.matches.currentData() != (chosen := job.precision or len(job.matches)):
            self.matches.clear()
            counts = _SLOW_COUNTS if job.matchup.game.slow else _COUNTS
            for count in sorted({*counts, *([] if job.precision else [len(job.matches)])}):
                self.matches.addItem(f"{count:,}", count)
            for precision in sorted({*_PRECISIONS, job.precision} - {0}, reverse=True):
                self.matches.addItem(f"To ±{100 * precision:g}%", precision)
            self.matches.setCurrentIndex(self.matches.findData(chosen))
        self.seed.show_text(str(job.seed))

    def _pick_count(self) -> None:
        chosen = self.matches.currentData()
        matches, precision = (None, chosen) if chosen < 1 else (chosen, 0)
        self._document.edit(
            set_up(self._document.setup, matches=matches, precision=precision), "change matches"
        )

    def _type_seed(self, text: str) -> None:
        try:
            self._document.edit(set_up(self._document.setup, seed=text), "change seed")
            self._desk.noticed.emit(Notice("seed"))
        except InputError as error:
            self._desk.noticed.emit(Notice("seed", str(error)))
