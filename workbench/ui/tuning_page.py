"""The Tune tab: the arena over the history, and results on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.ui.arena.panel import arena_panel
from workbench.ui.desk.clock import Clock
from workbench.ui.desk.desk import Desk
from workbench.ui.results.history import HistoryPanel
from workbench.ui.results.panel import ResultsPanel
from workbench.ui.widgets import column, splitter


class TuningPage(QWidget):
    def __init__(self, desk: Desk) -> None:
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
        return self._playback if self._playback.afterimage.scenes else None
