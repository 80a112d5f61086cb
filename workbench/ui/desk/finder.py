"""The stocks or matches that the Replays tab lists."""

from PySide6.QtCore import QObject, Signal

from workbench.analysis.findings import Clip, Findings, findings
from workbench.analysis.searches import Search, notable
from workbench.model.setups import Setup
from workbench.ui.desk.chores import Chore, Chores
from workbench.ui.desk.document import Document
from workbench.ui.desk.loader import Loader
from workbench.ui.timers import timer

_DWELL_MS = 200  # so that a drag does not start a search at every move


class Finder(QObject):
    """It searches the present settings, or one pairing that was asked for, and only while it is seen."""

    changed = Signal()
    answered = Signal(Clip)  # the first find of a search that the user asked for

    def __init__(self, document: Document, loader: Loader, chores: Chores, parent: QObject) -> None:
        super().__init__(parent)
        self.search = next(iter(notable(document.setup.game).values()))
        self.pairing: Setup | None = None
        self.findings: Findings | None = None  # always of `setup`
        self.awaited = True  # whether the user still waits for something to watch
        self._document, self._loader, self._chores = document, loader, chores
        self._chore: Chore | None = None
        self._job, self._seen = self.setup.job, False
        self._dwell = timer(self, _DWELL_MS, self._start, once=True)
        document.changed.connect(self._follow_settings)
        loader.finished.connect(self._start)
        chores.changed.connect(self._collect)

    @property
    def setup(self) -> Setup:
        return self.pairing or self._document.setup

    @property
    def finished(self) -> bool:
        return self.findings is not None and self.findings.finished

    def look_for(self, search: Search, pairing: Setup | None = None) -> None:
        self.search, self.pairing, self.awaited = search, pairing, True
        self._drop()
        self._start()

    def set_seen(self, seen: bool) -> None:
        self._seen = seen
        if seen:
            self._start()
        elif not self.finished:
            self._drop()

    def _follow_settings(self) -> None:
        if self.setup.job != self._job:
            self._drop()
            self._dwell.start()

    def _drop(self) -> None:
        if self._chore:
            self._chore.cancel()
        self._chore, self.findings, self._job = None, None, self.setup.job
        self.changed.emit()

    def _start(self) -> None:
        job, search = self._job, self.search

        def work(chore: Chore) -> None:
            for found in findings(job, search, self._loader.workers, chore.halt):
                chore.report(found)

        if self._seen and self._loader.ready and self._chore is None:
            self._chore = self._chores.start(work, lambda _: None)

    def _collect(self) -> None:
        if self._chore and self._chore.latest is not self.findings:
            self.findings = self._chore.latest
            self.changed.emit()
            if self.awaited and self.findings and self.findings.first:
                self.answered.emit(self.findings.first)
