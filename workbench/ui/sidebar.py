"""The column that all tabs share: the sliders, over the scorecard."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from workbench.ui.design.scorecard import ScorecardPanel
from workbench.ui.theme import GAP
from workbench.ui.widgets import column, scrolling


class Sidebar(QWidget):
    """The sliders scroll and the scorecard stays. It takes only the room that `kept_in_view` leaves."""

    def __init__(self, controls: Sequence[QWidget], kept_in_view: QWidget, scorecard: ScorecardPanel) -> None:
        super().__init__()
        self._kept_in_view, self._scorecard = kept_in_view, scorecard
        scrolled = QWidget()
        scrolled.setLayout(column(*controls, None))
        self.setLayout(column(scrolling(scrolled), scorecard))
        self.setMinimumWidth(236)
        for watched in self, kept_in_view:
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._scorecard.keep_within(self.height() - self._kept_in_view.geometry().bottom() - GAP)
        return False
