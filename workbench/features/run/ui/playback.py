"""The clock of the Tune tab, which plays the matches that the results count, in order."""

from PySide6.QtCore import QObject

from workbench.features.run.api import watch
from workbench.gui.arena.live_clock import LiveClock
from workbench.gui.session.document import Document
from workbench.model.setups import Setup


class Playback(LiveClock):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(document, parent)
        self.go_to(0)

    def go_to(self, index: int) -> None:
        setup = self._document.setup
        self.take(watch(setup, index if index in setup.job.matches else 0))

    @property
    def index(self) -> int:
        return self.match.index

    def restart(self) -> None:
        self.go_to(self.match.index)

    def _move_on(self) -> None:
        if self.match.over:
            self.go_to(self.match.index + 1)
        else:
            self._next_stock()

    def _follow(self, earlier: Setup, wanted: Setup) -> None:
        dropped = self.match.index not in wanted.job.matches and not self.taken_over
        if dropped or wanted.job.seed != earlier.job.seed or self.match.frame == 0:
            self.restart()
        else:
            super()._follow(earlier, wanted)
