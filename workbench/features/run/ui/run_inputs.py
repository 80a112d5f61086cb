"""How many matches to play, and from which seed."""

from PySide6.QtWidgets import QWidget

from workbench.features.run.api import set_up
from workbench.gui.controls.inputs import Picker, ValueBox
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.widgets import label, row, tip
from workbench.model.costs import Cost
from workbench.model.errors import InputError
from workbench.model.jobs import RunSettings

_COUNTS = {
    Cost.LOW: (1_000, 10_000, 100_000, 1_000_000, 10_000_000),
    Cost.MEDIUM: (300, 1_000, 3_000, 10_000, 100_000),
    Cost.HIGH: (30, 100, 300, 1_000, 3_000, 10_000),
}
_PRECISIONS = (0.05, 0.02, 0.01)


class RunInputs(QWidget):
    def __init__(self, document: Document, backend: Backend, title: str = "Matches") -> None:
        super().__init__()
        self._document = document
        self._backend = backend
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
        backend.cost_changed.connect(self._list_counts)
        self._show_settings()

    def _list_counts(self) -> None:
        job = self._document.setup.job
        self.matches.clear()
        for count in sorted({*_COUNTS[self._backend.cost], *([] if job.precision else [len(job.matches)])}):
            self.matches.addItem(f"{count:,}", count)
        for precision in sorted({*_PRECISIONS, job.precision} - {0}, reverse=True):
            self.matches.addItem(f"To ±{100 * precision:g}%", precision)
        self.matches.setCurrentIndex(self.matches.findData(job.precision or len(job.matches)))

    def _show_settings(self) -> None:
        job = self._document.setup.job
        if self.matches.currentData() != (job.precision or len(job.matches)):
            self._list_counts()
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
            self._document.notify("seed")
        except InputError as error:
            self._document.notify("seed", str(error))
