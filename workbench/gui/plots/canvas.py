"""Paints a drawing, and answers the pointer for those of its boxes that have a tooltip."""

from collections.abc import Callable
from itertools import pairwise, starmap

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.gui.theme import colours, faded, font
from workbench.gui.widgets.basic import is_click, tip
from workbench.plotting.marks import Box, Drawing, Polyline, Raster, Text

_SHIFTS = {"start": 0, "middle": 0.5, "end": 1}  # how far each anchor moves a text left, in its own widths
_DIMMED = 0.15  # the opacity of the curves that are not picked out
_LONG_LINE = 100  # points


def area(mark: Box | Raster) -> QRectF:
    return QRectF(mark.x, mark.y, mark.width, mark.height)


class Canvas(QWidget):
    """A drawing is made only once it is seen, so plots that are out of view cost nothing.

    A canvas takes the height of its drawing, unless it is to `stretch` over the room that it is given.
    """

    activated = Signal(int, int)  # It carries the `cell` of the box that was clicked.

    def __init__(self, name: str, *, stretch: bool = False) -> None:
        super().__init__()
        self.pointed: Box | None = None
        self._stretch = stretch
        self._draw: Callable[[float], Drawing] = lambda width: Drawing(width, 1)
        self._drawing: Drawing | None = None
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setMinimumHeight(1)
        if stretch:
            self.setSizePolicy(self.sizePolicy().Policy.Ignored, self.sizePolicy().Policy.Ignored)

    @property
    def drawing(self) -> Drawing:
        if self._drawing is None:
            self._drawing = self._draw(self.width())
            if not self._stretch:
                self.setFixedHeight(round(self._drawing.height))
        return self._drawing

    @property
    def cells(self) -> dict[tuple[int, int], Box]:
        return {mark.cell: mark for mark in self.drawing.marks if isinstance(mark, Box) and mark.cell}

    def set_source(self, draw: Callable[[float], Drawing]) -> None:
        """`draw` makes the drawing for a width."""
        self._draw = draw
        self._drawing = None
        self.update()

    def box_at(self, point: QPointF) -> Box | None:
        boxes = (mark for mark in reversed(self.drawing.marks) if isinstance(mark, Box) and mark.tip)
        return next((box for box in boxes if area(box).contains(point)), None)

    def tip_for(self, box: Box) -> str:
        return tip(*box.tip()) if box.tip else ""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            if box := self.box_at(QPointF(event.pos())):
                QToolTip.showText(event.globalPos(), self.tip_for(box), self)
                return True
            QToolTip.hideText()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._stretch or event.size().width() != event.oldSize().width():
            self._drawing = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self.box_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if is_click(event, self) and (box := self.box_at(event.position())) and box.cell:
            self.activated.emit(*box.cell)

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
                elif isinstance(mark, Raster):
                    _paint_raster(painter, mark)
                elif mark.angle or top - mark.size < mark.y < bottom + mark.size:
                    _paint_text(painter, mark)

    def _point_at(self, box: Box | None) -> None:
        if box is not self.pointed:
            self.pointed = box
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if box and box.cell else Qt.CursorShape.ArrowCursor
            )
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
    # A level or upright hairline is sharp only through the middles of pixels.
    hairline = line.width == 1 and all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(line.points))
    pixels = [(x // 1 + 0.5, y // 1 + 0.5) for x, y in line.points] if hairline else line.points
    points = list(starmap(QPointF, pixels))
    wide = line.width * painter.device().devicePixelRatioF() > 1
    if wide and len(points) > _LONG_LINE and not line.dashes:  # Qt is very slow to stroke it in one piece.
        painter.drawLines([end for segment in pairwise(points) for end in segment])
    else:
        painter.drawPolyline(points)


def _paint_raster(painter: QPainter, raster: Raster) -> None:
    rows, columns = raster.opacities.shape
    alphas = np.ceil(255 * raster.opacities).astype(np.uint32)
    pixels = (alphas << 24 | QColor(_colour(raster.ink)).rgb() & 0xFFFFFF).tobytes()
    painter.drawImage(area(raster), QImage(pixels, columns, rows, QImage.Format.Format_ARGB32))


def _paint_text(painter: QPainter, text: Text) -> None:
    painter.setFont(font(text.size, text.bold))
    painter.setPen(faded(_colour(text.ink), 1))
    painter.save()
    painter.translate(text.x, text.y)
    painter.rotate(text.angle)
    shift = _SHIFTS[text.anchor] * painter.fontMetrics().horizontalAdvance(text.text)
    painter.drawText(QPointF(-shift, 0.35 * text.size), text.text)
    painter.restore()
