"""The column that all tabs share: the sliders, over a footer."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QLinearGradient, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QScrollBar, QWidget

from workbench.gui.theme import GAP, colours, faded
from workbench.gui.widgets import Card, column, scrolling

_FADE = 28  # pixels


class Footer(Card):
    """A card that stays in view under the sliders."""

    def keep_within(self, height: int) -> None:
        raise NotImplementedError


class Sidebar(QWidget):
    """The sliders scroll and the footer stays. It takes only the room that `kept_in_view` leaves."""

    def __init__(self, controls: Sequence[QWidget], kept_in_view: QWidget, footer: Footer | None) -> None:
        super().__init__()
        self._kept_in_view = kept_in_view
        self._footer = footer
        self._scrolled = QWidget()
        self._scrolled.setLayout(column(*controls, None))
        self.setLayout(column(area := scrolling(self._scrolled), *([footer] if footer else [])))
        self.fade = _Fade(area)
        self.setMinimumWidth(236)
        for watched in self, *controls:
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._footer and event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            kept = self._kept_in_view.mapTo(self._scrolled, QPoint(0, self._kept_in_view.height()))
            self._footer.keep_within(self.height() - int(kept.y()) - _FADE - GAP)
        return False


class _Fade(QWidget):
    """Over the foot of an area while there is more below, so that what the edge cuts is seen to go on."""

    def __init__(self, area: QScrollArea) -> None:
        super().__init__(area)
        self._bar = QScrollBar()  # PySide would keep for ever one that the area made
        area.setVerticalScrollBar(self._bar)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        area.viewport().installEventFilter(self)
        self._bar.valueChanged.connect(self._refresh)
        self._bar.rangeChanged.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.setVisible(self._bar.value() < self._bar.maximum())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.setGeometry(0, event.size().height() - _FADE, event.size().width(), _FADE)
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        gradient = QLinearGradient(0, 0, 0, _FADE)
        for end in 0, 1:
            gradient.setColorAt(end, faded(colours().window, end))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), gradient)
