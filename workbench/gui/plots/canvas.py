"""Paints a drawing, with tooltips for what is under the pointer."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.gui.theme import colours, faded, font
from workbench.gui.widgets import tip
from workbench.stats.marks import Box, Drawing, Polyline, Text

_SHIFTS = {"start": 0, "middle": 0.5, "end": 1}  # of a text's width, to the left
_DIMMED = 0.15  # the opacity of the curves that are not picked out


def area(box: Box) -> QRectF:
    return QRectF(box.x, box.y, box.width, box.height)


class Canvas(QWidget):
    """It is as high as its drawing. That is made only once it is seen, so plots out of view cost nothing."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.pointed: Box | None = None
        self._draw: Callable[[float], Drawing] = lambda width: Drawing(width, 1)
        self._drawing: Drawing | None = None
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setMinimumHeight(1)

    @property
    def drawing(self) -> Drawing:
        if self._drawing is None:
            self._drawing = self._draw(self.width())
            self.setFixedHeight(round(self._drawing.height))
        return self._drawing

    def set_source(self, draw: Callable[[float], Drawing]) -> None:
        """`draw` makes the drawing for a width."""
        self._draw, self._drawing = draw, None
        self.update()

    def box_at(self, point: QPointF) -> Box | None:
        boxes = (mark for mark in reversed(self.drawing.marks) if isinstance(mark, Box))
        return next((box for box in boxes if area(box).contains(point)), None)

    def tip_for(self, box: Box) -> list[str]:
        return box.tip()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            box = self.box_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tip(*self.tip_for(box)) if box else "", self)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._drawing = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self.box_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        picked = self.pointed.series if self.pointed else None
        top, bottom = event.rect().top(), event.rect().bottom() + 1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for mark in self.drawing.marks:
                if isinstance(mark, Polyline):
                    dimmed = None not in (picked, mark.series) and mark.series != picked
                    _paint_line(painter, mark, _DIMMED if dimmed else 1)
                elif isinstance(mark, Box):
                    if mark.ink and top < mark.y + mark.height and mark.y < bottom:
                        _paint_box(painter, mark)
                elif mark.angle or top - mark.size < mark.y < bottom + mark.size:
                    _paint_text(painter, mark)

    def _point_at(self, box: Box | None) -> None:
        if box is not self.pointed:
            self.pointed = box
            self.update()


def _colour(ink: str) -> str:
    return ink if ink.startswith("#") else str(getattr(colours(), ink))


def _paint_box(painter: QPainter, box: Box) -> None:
    if not box.radius:
        painter.fillRect(area(box), faded(_colour(box.ink), box.opacity))
        return
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(_colour(box.ink), box.opacity))
    painter.drawRoundedRect(area(box), box.radius, box.radius)


def _paint_line(painter: QPainter, line: Polyline, opacity: float) -> None:
    if line.fill:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(_colour(line.ink), line.fill))
        painter.drawPolygon([QPointF(x, y) for x, y in line.points])
        return
    pen = QPen(faded(_colour(line.ink), opacity), line.width, c=Qt.PenCapStyle.FlatCap)
    if line.dashes:
        pen.setDashPattern([dash / line.width for dash in line.dashes])
    painter.setPen(pen)
    hairline = line.width == 1  # sharp only through the middles of pixels
    painter.drawPolyline(
        [QPointF(x // 1 + 0.5, y // 1 + 0.5) if hairline else QPointF(x, y) for x, y in line.points]
    )


def _paint_text(painter: QPainter, text: Text) -> None:
    painter.setFont(font(text.size, text.bold))
    painter.setPen(faded(_colour(text.ink), 1))
    painter.save()
    painter.translate(text.x, text.y)
    painter.rotate(text.angle)
    shift = _SHIFTS[text.anchor] * painter.fontMetrics().horizontalAdvance(text.text)
    painter.drawText(QPointF(-shift, 0.35 * text.size), text.text)
    painter.restore()
