"""The Design tab: the design on the left, and the searches that serve it on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.features.design.ui.bar import DesignBar
from workbench.features.design.ui.calibrate_view import CalibrateView
from workbench.features.design.ui.editor import Editor
from workbench.features.design.ui.ladder_view import LadderView
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.tune_view import TuneView
from workbench.gui.widgets.basic import Card, column, label, scrolling, sentence, splitter

_INTRODUCTION = (
    "A design says how the AI should feel, as ranges that its metrics must keep against some opponents.\n"
    "Pick one above, or press New."
)


class DesignPage(QWidget):
    def __init__(self, state: DesignState) -> None:
        super().__init__()
        self._document = state.document
        self.bar = DesignBar(state)
        self.editor = Editor(state, self.bar.more)
        self._editing = scrolling(self.editor)
        self._empty = Card()
        self.hint = label(style="muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.fill(self.hint)
        left = QWidget()
        layout = column(self.bar)
        left.setLayout(layout)
        for part in self._editing, self._empty:
            layout.addWidget(part, stretch=1)
        left.setMinimumWidth(550)

        self.tabs = QTabWidget()
        self.tuning = TuneView(state)
        self.ladder = LadderView(state)
        self.calibration = CalibrateView(state)
        self.tabs.addTab(self.tuning, "Meet the targets")
        self.tabs.addTab(self.ladder, "Ladder")
        self.tabs.addTab(self.calibration, "Calibrate")
        self.tabs.setTabVisible(2, state.document.setup.game.can.be_played)
        self.setLayout(column(splitter(Qt.Orientation.Horizontal, (left, 570, 1), (self.tabs, 422, 1))))
        self.setFocusProxy(self.bar.picker)
        state.document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        design = self._document.written_design
        problem = self._document.design_problem
        self._editing.setVisible(design is not None)
        self._empty.setVisible(design is None)
        self.hint.setText(sentence(problem) if problem else _INTRODUCTION)
