"""Two strips to scrub: the whole match by its stocks, and the present stock with its events."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.gui.arena.clock import ReplayClock
from workbench.gui.theme import GAP, colours, faded, font, mixed
from workbench.gui.widgets import tip
from workbench.model.replays import Event
from workbench.stats.wording import DASH

_NAMES_WIDTH, _MATCH_HEIGHT, _STOCK_HEIGHT, _INSET = 58, 16, 28, 6
_NEAR_PIXELS, _MOST_TOLD = 5, 8


class Strip(NamedTuple):
    name: str
    box: QRectF
    first: int
    last: int

    def x_of(self, frame: float) -> float:
        share = (frame - self.first) / max(1, self.last - self.first)
        return self.box.left() + _INSET + share * (self.box.width() - 2 * _INSET)

    def frame_at(self, x: float) -> int:
        share = (x - self.box.left() - _INSET) / (self.box.width() - 2 * _INSET)
        return self.first + round(max(0.0, min(1.0, share)) * (self.last - self.first))


class Timeline(QWidget):
    def __init__(self, viewer: ReplayClock) -> None:
        super().__init__()
        self._viewer = viewer
        self._held: Strip | None = None
        self._was_paused = False
        self._backdrop = QPixmap()
        self._backdrop_of: object = None
        self.setAccessibleName("Timeline")
        self.setFixedHeight(_MATCH_HEIGHT + GAP + _STOCK_HEIGHT + 4)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        viewer.moved.connect(self.update)

    @property
    def strips(self) -> list[Strip]:
        """The last is the one with every event."""
        viewer, width = self._viewer, self.width() - _NAMES_WIDTH - 1
        lower = QRectF(_NAMES_WIDTH, 2 + _MATCH_HEIGHT + GAP, width, _STOCK_HEIGHT)
        whole = Strip("Match", QRectF(_NAMES_WIDTH, 2, width, _MATCH_HEIGHT), 0, viewer.synopsis.frames - 1)
        if len(viewer.synopsis.stocks) == 1:
            return [whole._replace(box=lower.adjusted(0, -_MATCH_HEIGHT, 0, 0))]
        return [whole, Strip(f"Stock {viewer.stock + 1}", lower, viewer.span.first, viewer.span.last)]

    def paintEvent(self, event: QPaintEvent) -> None:
        viewer, strips, ratio = self._viewer, self.strips, self.devicePixelRatioF()
        if self._backdrop_of != (
            state := (viewer.replay, viewer.events, viewer.kind, strips, ratio, self.hasFocus())
        ):
            self._backdrop_of, self._backdrop = state, self._painted(strips, ratio)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().text), 2))
            for strip in strips:
                x = strip.x_of(viewer.frame)
                painter.drawLine(QLineF(x, strip.box.top() - 1, x, strip.box.bottom() + 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and event.position().x() >= _NAMES_WIDTH:
            self._held, self._was_paused = self._strip_at(event.position()), self._viewer.paused
            self._viewer.set_paused(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held:
            self._viewer.seek(self._held.frame_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held:
            self._held = None
            self._viewer.set_paused(self._was_paused)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(*self.about(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def about(self, point: QPointF) -> list[str]:
        strip, synopsis = self._strip_at(point), self._viewer.synopsis
        if strip == self.strips[-1]:
            near = [
                each
                for each in self._events_of(strip)
                if abs(strip.x_of(each.frame) - point.x()) < _NEAR_PIXELS
            ]
            return [
                f"{(each.frame - strip.first) / synopsis.tick_rate:.2f} s {DASH} {each}"
                for each in near[:_MOST_TOLD]
            ]
        span = synopsis.stocks[number := synopsis.stock_at(strip.frame_at(point.x()))]
        length = f"Stock {number + 1}, {(span.last - span.first) / synopsis.tick_rate:.2f} s"
        return [length, *(str(each) for each in synopsis.endings if each.frame == span.last)]

    def _strip_at(self, point: QPointF) -> Strip:
        strips = self.strips
        return strips[0] if point.y() < strips[0].box.bottom() + GAP / 2 else strips[-1]

    def _events_of(self, strip: Strip) -> list[Event]:
        return [each for each in self._viewer.events if strip.first <= each.frame <= strip.last]

    def _painted(self, strips: list[Strip], ratio: float) -> QPixmap:
        backdrop, viewer = QPixmap(self.size() * ratio), self._viewer
        backdrop.setDevicePixelRatio(ratio)
        backdrop.fill(colours().card)
        with QPainter(backdrop) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(11))
            painter.setPen(QColor(colours().muted))
            for strip in strips:
                name_box = QRectF(0, strip.box.top(), _NAMES_WIDTH, strip.box.height())
                painter.drawText(name_box, Qt.AlignmentFlag.AlignVCenter, strip.name)
            if len(strips) > 1:
                self._paint_stocks(painter, strips[0])
                for each in filter(viewer.is_wanted, viewer.events if viewer.kind else ()):
                    _paint_mark(
                        painter,
                        QPointF(strips[0].x_of(each.frame), strips[0].box.center().y()),
                        colours().text,
                        3.5,
                    )
            self._paint_events(painter, strips[-1])
        return backdrop

    def _paint_stocks(self, painter: QPainter, strip: Strip) -> None:
        """Each in the colour of whoever took it."""
        painter.setPen(Qt.PenStyle.NoPen)
        for span in self._viewer.synopsis.stocks:
            colour = colours().muted if span.scorer is None else colours().side(span.scorer)
            painter.setBrush(mixed(colours().card, colour, 0.9 if span == self._viewer.span else 0.45))
            left, right = strip.x_of(span.first), strip.x_of(span.last)
            box = QRectF(left, strip.box.top(), max(0.5, right - left - 1), strip.box.height())
            painter.drawRoundedRect(box, 2, 2)

    def _paint_events(self, painter: QPainter, strip: Strip) -> None:
        """A's go above the middle and B's below it. Endings are diamonds."""
        box, endings = strip.box, set(self._viewer.synopsis.endings)
        painter.setPen(QColor(colours().muted if self.hasFocus() else colours().border))
        painter.setBrush(QColor(colours().field))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        for each in self._events_of(strip):
            colour = colours().muted if each.side is None else colours().side(each.side)
            height = 0 if each.side is None else (each.side - 0.5) * 0.45 * box.height()
            spot = QPointF(strip.x_of(each.frame), box.center().y() + height)
            if each in endings:
                _paint_mark(painter, spot, colour, 5.5)
            else:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(colour, 1 if self._viewer.is_wanted(each) else 0.25))
                painter.drawEllipse(spot, 2.8, 2.8)


def _paint_mark(painter: QPainter, spot: QPointF, colour: str, radius: float) -> None:
    corners = (radius, 0), (0, radius), (-radius, 0), (0, -radius)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(QPolygonF([spot + QPointF(*corner) for corner in corners]))
