"""The Compare tab: the presets on the left, then the views of their comparison over its conclusions."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.ui.bar import CompareBar
from workbench.features.compare.ui.conclusions import ConclusionsCard
from workbench.features.compare.ui.picker import PresetPicker
from workbench.features.compare.ui.state import CompareState
from workbench.features.compare.ui.views import DistributionsView, MetricsView, Overview, ParametersView
from workbench.gui.theme import TIGHT
from workbench.gui.widgets import Card, column, label, sentence, splitter


class ComparePage(QWidget):
    def __init__(self, state: CompareState) -> None:
        super().__init__()
        self._state = state
        self._shown: Comparison | None = None
        self.picker, self.bar = PresetPicker(state), CompareBar(state)
        self.tabs = QTabWidget()
        self.overview, self.metrics = Overview(), MetricsView()
        self.distributions, self.parameters = DistributionsView(), ParametersView()
        self._views: dict[str, Overview | MetricsView | DistributionsView | ParametersView] = {
            "Overview": self.overview,
            "Metrics": self.metrics,
            "Distributions": self.distributions,
            "Parameters": self.parameters,
        }
        for name, view in self._views.items():
            self.tabs.addTab(view, name)
        self.conclusions = ConclusionsCard()
        self._results = splitter(Qt.Orientation.Vertical, (self.tabs, 460, 1), (self.conclusions, 174, 0))

        self.hint, self._empty = label(style="muted", wrap=True), Card()
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.fill(self.hint)
        right = QWidget()
        right.setLayout(layout := column(self.bar, spacing=TIGHT))
        for part in self._results, self._empty:
            layout.addWidget(part, stretch=1)
        self.picker.setMinimumWidth(150)
        self.setLayout(column(splitter(Qt.Orientation.Horizontal, (self.picker, 160, 0), (right, 830, 1))))
        self.setFocusProxy(self.picker.list)

        self.overview.matrix.activated.connect(state.watch)
        self.tabs.currentChanged.connect(self._redraw)
        state.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._state.set_on_show(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._state.set_on_show(False)

    def _follow(self) -> None:
        comparison, problem = self._state.comparison, self._state.problem
        self._results.setVisible(comparison is not None)
        self._empty.setVisible(comparison is None)
        self.hint.setText(f"{sentence(problem)}\nChoose them in the list on the left.")
        if self.isVisible() and comparison is not self._shown:
            self._shown = comparison
            self._redraw()

    def _redraw(self) -> None:
        if self._shown:
            list(self._views.values())[self.tabs.currentIndex()].show_comparison(self._shown)
            self.conclusions.show_comparison(self._shown)
