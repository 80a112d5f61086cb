"""The Tune tab: the arena over the history, and results on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.features.run.ui.arena import arena_panel
from workbench.features.run.ui.history import HistoryPanel
from workbench.features.run.ui.results import ResultsPanel
from workbench.gui.arena.clock import Clock
from workbench.gui.session.session import Session
from workbench.gui.widgets import column, splitter


class TunePage(QWidget):
    def __init__(self, desk: Session) -> None:
        super().__init__()
        self._playback = desk.playback
        self.arena, self.history = arena_panel(desk), HistoryPanel(desk)
        self.results = ResultsPanel(desk)
        self.results.setMinimumWidth(420)
        self.rows = splitter(Qt.Orientation.Vertical, (self.arena, 470, 3), (self.history, 210, 1))
        self.columns = splitter(Qt.Orientation.Horizontal, (self.rows, 520, 3), (self.results, 472, 2))
        self.setLayout(column(self.columns))
        self.setFocusProxy(self.arena)

    @property
    def clock(self) -> Clock | None:
        return self._playback if self._playback.trails.scenes else None
