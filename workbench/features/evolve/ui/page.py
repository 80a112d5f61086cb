"""The Evolve tab: settings, a network in the arena over its generation, and how the evolution has gone."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.features.evolve.evolutions import Evolution
from workbench.features.evolve.ui.progress import ProgressPlots
from workbench.features.evolve.ui.settings import SettingsCard
from workbench.features.evolve.ui.state import EvolveState
from workbench.features.evolve.ui.watching import WatchPanel
from workbench.gui.arena.clocks import Clock
from workbench.gui.theme import TIGHT
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import Caption
from workbench.gui.widgets.layouts import column, panel, row, splitter
from workbench.stats.pace import Pace
from workbench.stats.wording import played_text

_PART_MS = 80  # One part is drawn at a time, so that no frame pays for them all.


class EvolvePage(QWidget):
    def __init__(self, state: EvolveState) -> None:
        super().__init__()
        self._state = state
        self._pace = Pace()
        self.settings = SettingsCard(state)
        self.watch = WatchPanel(state)
        self.plots = ProgressPlots(state.document.setup.game)
        self.status = Caption(style="small")
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        results = panel(column(column(self.status, self._bar, spacing=2), self.plots, spacing=TIGHT))
        results.setMinimumWidth(330)
        sides = splitter(Qt.Orientation.Horizontal, (self.watch, 400, 1), (results, 380, 1))
        self.setLayout(row(self.settings, sides))
        self.setFocusProxy(self.settings.button)
        self._drawn: Evolution | None = None
        self._due: deque[Callable[[], None]] = deque()
        self._drawing = timer(self, _PART_MS, self._draw_next)
        state.changed.connect(self._refresh)
        if state.evolution is None and (runs := state.runs()):
            self.settings.runs.open(runs[0])
        self._refresh()

    @property
    def clock(self) -> Clock | None:
        return self.watch.clock

    @property
    def settled(self) -> bool:
        return not self._drawing.isActive()

    def showEvent(self, event: QShowEvent) -> None:
        self._drawing.start()

    def _refresh(self) -> None:
        evolution = self._state.evolution
        running = self._state.slot.running
        self._pace = self._pace if running else Pace()
        if evolution:
            done, wanted = evolution.generation, evolution.generations
            status = self._pace.time_left(done, wanted) if running else "" if evolution.finished else "paused"
            played = played_text(evolution.matches, evolution.failed)
            parts = f"Generation {done:,} of {wanted:,}", played, status
            self.status.setText(" · ".join(filter(None, parts)))
            self._bar.setValue(100 * done // wanted)
        else:
            self.status.setText("Nothing has evolved yet")
            self._bar.reset()
        if not self._drawing.isActive():
            self._drawing.start()

    def _draw_next(self) -> None:
        evolution = self._state.evolution
        if not self._due and evolution is not self._drawn and self.isVisible():
            self._drawn = evolution
            self._due.append(partial(self.watch.draw, evolution))
            self._due.extend(partial(self.plots.draw, evolution, chart) for chart in self.plots.charts)
        if self._due:
            self._due.popleft()()
        else:
            self._drawing.stop()
