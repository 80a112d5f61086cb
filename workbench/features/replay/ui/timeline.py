"""Two tracks to scrub: the whole match by its stocks, and the present stock with its events."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.gui.arena.clocks import ReplayClock
from workbench.gui.theme import GAP, colours, faded, font, mixed
from workbench.gui.widgets.basic import tip
from workbench.model.replays import Event
from workbench.stats.wording import DASH

_NAMES_WIDTH = 58
_MATCH_HEIGHT = 16
_STOCK_HEIGHT = 28
_INSET = 6
_NEAR_PIXELS = 5
_MOST_IN_TOOLTIP = 8


class _Track(NamedTuple):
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
        self._held: _Track | None = None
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
    def tracks(self) -> list[_Track]:
        """The last is the one with every event."""
        viewer = self._viewer
        width = self.width() - _NAMES_WIDTH - 1
        lower = QRectF(_NAMES_WIDTH, 2 + _MATCH_HEIGHT + GAP, width, _STOCK_HEIGHT)
        whole = _Track("Match", QRectF(_NAMES_WIDTH, 2, width, _MATCH_HEIGHT), 0, viewer.synopsis.frames - 1)
        if len(viewer.synopsis.stocks) == 1:
            return [whole._replace(box=lower.adjusted(0, -_MATCH_HEIGHT, 0, 0))]
        return [whole, _Track(f"Stock {viewer.stock + 1}", lower, viewer.span.first, viewer.span.last)]

    def paintEvent(self, event: QPaintEvent) -> None:
        viewer = self._viewer
        tracks = self.tracks
        ratio = self.devicePixelRatioF()
        state = viewer.replay, viewer.events, viewer.kind, tracks, ratio, self.hasFocus()
        if state != self._backdrop_of:
            self._backdrop_of = state
            self._backdrop = self._painted(tracks, ratio)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().text), 2))
            for track in tracks:
                x = track.x_of(viewer.frame)
                painter.drawLine(QLineF(x, track.box.top() - 1, x, track.box.bottom() + 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and event.position().x() >= _NAMES_WIDTH:
            self._held = self._track_at(event.position())
            self._was_paused = self._viewer.paused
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
        track = self._track_at(point)
        synopsis = self._viewer.synopsis
        if track == self.tracks[-1]:
            events = self._events_of(track)
            near = [each for each in events if abs(track.x_of(each.frame) - point.x()) < _NEAR_PIXELS]
            return [
                f"{(each.frame - track.first) / synopsis.tick_rate:.2f} s {DASH} {each}"
                for each in near[:_MOST_IN_TOOLTIP]
            ]
        number = synopsis.stock_at(track.frame_at(point.x()))
        span = synopsis.stocks[number]
        length = f"Stock {number + 1}, {(span.last - span.first) / synopsis.tick_rate:.2f} s"
        return [length, *(str(each) for each in synopsis.endings if each.frame == span.last)]

    def _track_at(self, point: QPointF) -> _Track:
        tracks = self.tracks
        return tracks[0] if point.y() < tracks[0].box.bottom() + GAP / 2 else tracks[-1]

    def _events_of(self, track: _Track) -> list[Event]:
        return [each for each in self._viewer.events if track.first <= each.frame <= track.last]

    def _painted(self, tracks: list[_Track], ratio: float) -> QPixmap:
        backdrop = QPixmap(self.size() * ratio)
        backdrop.setDevicePixelRatio(ratio)
        backdrop.fill(colours().card)
        with QPainter(backdrop) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(11))
            painter.setPen(QColor(colours().muted))
            for track in tracks:
                name_box = QRectF(0, track.box.top(), _NAMES_WIDTH, track.box.height())
                painter.drawText(name_box, Qt.AlignmentFlag.AlignVCenter, track.name)
            if len(tracks) > 1:
                self._paint_stocks(painter, tracks[0])
                for each in filter(self._viewer.is_wanted, self._viewer.events if self._viewer.kind else ()):
                    spot = QPointF(tracks[0].x_of(each.frame), tracks[0].box.center().y())
                    _paint_mark(painter, spot, colours().text, 3.5)
            self._paint_events(painter, tracks[-1])
        return backdrop

    def _paint_stocks(self, painter: QPainter, track: _Track) -> None:
        """Paints each in the colour of whoever took it."""
        painter.setPen(Qt.PenStyle.NoPen)
        for span in self._viewer.synopsis.stocks:
            colour = colours().muted if span.scorer is None else colours().side(span.scorer)
            painter.setBrush(mixed(colours().card, colour, 0.9 if span == self._viewer.span else 0.45))
            left, right = track.x_of(span.first), track.x_of(span.last)
            box = QRectF(left, track.box.top(), max(0.5, right - left - 1), track.box.height())
            painter.drawRoundedRect(box, 2, 2)

    def _paint_events(self, painter: QPainter, track: _Track) -> None:
        """A's go above the middle and B's below it. Endings are diamonds."""
        box = track.box
        endings = set(self._viewer.synopsis.endings)
        painter.setPen(QColor(colours().muted if self.hasFocus() else colours().border))
        painter.setBrush(QColor(colours().field))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        for each in self._events_of(track):
            colour = colours().muted if each.side is None else colours().side(each.side)
            height = 0 if each.side is None else (each.side - 0.5) * 0.45 * box.height()
            spot = QPointF(track.x_of(each.frame), box.center().y() + height)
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
