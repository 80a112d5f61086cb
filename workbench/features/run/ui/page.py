"""The Tune tab: the arena over the history, and results on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.features.run.ui.arena import arena_panel
from workbench.features.run.ui.history import HistoryPanel
from workbench.features.run.ui.results import ResultsPanel
from workbench.features.run.ui.state import RunState
from workbench.gui.arena.clock import Clock
from workbench.gui.preferences import Preferences
from workbench.gui.widgets import column, splitter


class TunePage(QWidget):
    def __init__(self, state: RunState, preferences: Preferences) -> None:
        super().__init__()
        self._playback = state.playback
        self.arena = arena_panel(state)
        self.history = HistoryPanel(state.history, state.document, state.files)
        self.results = ResultsPanel(state)
        self.results.setMinimumWidth(420)
        self.rows = splitter(Qt.Orientation.Vertical, (self.arena, 470, 3), (self.history, 210, 1))
        self.columns = splitter(Qt.Orientation.Horizontal, (self.rows, 520, 3), (self.results, 472, 2))
        self.setLayout(column(self.columns))
        self.setFocusProxy(self.arena)
        preferences.keep_splitter("tuning_columns", self.columns)
        preferences.keep_splitter("rows", self.rows)
        preferences.keep_checked("why", self.arena.why)
        speed = self.arena.speed
        preferences.keep("speed", speed, speed.value, speed.setValue)
        tabs = self.results.tabs
        preferences.keep("results_tab", tabs, tabs.currentIndex, tabs.setCurrentIndex)

    @property
    def clock(self) -> Clock | None:
        return self._playback if self._playback.trails.scenes else None
