"""Paints the shapes of a scene. Sizes of text and lines are in pixels, so they read at any scale."""

import itertools
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from workbench.model.scenes import (
    Circle,
    Dial,
    Figure,
    Ink,
    Label,
    Line,
    Point,
    Polygon,
    Shape,
    Sprite,
    Stage,
    Tint,
)
from workbench.ui.theme import DARK, Colours, colours, faded, font, mixed

_ROUND = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
_LARGEST_CACHED = 128  # a figure's radius, in pixels


class Viewport:
    """Fits `stage` into `area`."""

    def __init__(self, stage: Stage, area: QRectF) -> None:
        self._centre = area.center()
        self._scale = min(area.width() / stage.half_width, area.height() / stage.half_height) / 2
        corner = self.place((-stage.half_width, stage.half_height))
        self.bounds = QRectF(corner, self.place((stage.half_width, -stage.half_height)))

    def place(self, point: Point, origin: Point = (0, 0)) -> QPointF:
        x, y = self._scale * (point[0] + origin[0]), self._scale * (point[1] + origin[1])
        return QPointF(self._centre.x() + x, self._centre.y() - y)

    def point_at(self, place: QPointF) -> Point:
        return (place.x() - self._centre.x()) / self._scale, (self._centre.y() - place.y()) / self._scale


class ScenePainter(Viewport):
    def __init__(self, painter: QPainter, stage: Stage, area: QRectF) -> None:
        super().__init__(stage, area)
        self._painter, self._floor = painter, _colour(stage.floor, 0)
        self._labels: list[QRectF] = []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(11, bold=True))

    def sprites(self, sprites: Iterable[Sprite], sides: tuple[int, int]) -> None:
        """Shapes lie in the game's order. Labels go over them all, and A's come first."""
        given = list(sprites)
        by_side = sorted(given, key=lambda sprite: sides[sprite.seat])
        for labels, ordered in (False, given), (True, by_side):
            for sprite in ordered:
                shapes = (shape for shape in sprite.shapes if isinstance(shape, Label) == labels)
                self.shapes(shapes, sprite.position, sides[sprite.seat])

    def shapes(self, shapes: Iterable[Shape], origin: Point = (0, 0), side: int = 0) -> None:
        painter = self._painter
        for shape in shapes:
            if isinstance(shape, Figure):
                self._figure(shape, origin, side)
                continue
            colour = _colour(shape.ink, side)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            match shape:
                case Circle(centre, radius):
                    painter.drawEllipse(
                        self.place(centre, origin), radius * self._scale, radius * self._scale
                    )
                case Polygon(points):
                    painter.setBrush(faded(colour, shape.opacity))
                    painter.drawPolygon(QPolygonF([self.place(point, origin) for point in points]))
                case Line(start, end):
                    self._line(QLineF(self.place(start, origin), self.place(end, origin)), colour, shape)
                case Dial(centre, radius, filled):
                    self._dial(self.place(centre, origin), radius * self._scale, filled, colour)
                case Label(centre, text) if not shape.backed:
                    self._text(
                        QRectF(-200, -10, 400, 20).translated(self.place(centre, origin)), text, colour
                    )
                case Label(centre, text):
                    self._label(self.place(centre, origin), text, colour)

    def trail(self, points: Sequence[tuple[Point, float]], width: float, side: int) -> None:
        """`points` run from the oldest to the newest, each with its freshness from 0 to 1."""
        floor, colour = self._floor, colours().side(side)
        for (start, _), (end, freshness) in itertools.pairwise(points):
            thickness = width * self._scale * (0.3 + 0.9 * freshness)
            self._painter.setPen(QPen(mixed(floor, colour, 0.4 * freshness), thickness, *_ROUND))
            self._painter.drawLine(self.place(start), self.place(end))

    def death(self, position: Point, text: str, side: int, age: float) -> None:
        """A ring that spreads from the spot, and the cause beside it."""
        painter, colour, spot = self._painter, colours().side(side), self.place(position)
        painter.setOpacity(min(1.0, 4 * (1 - age)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(faded(colour, 1 - age), 2))
        radius = self.bounds.height() * (0.075 + 0.06 * math.sqrt(age))
        painter.drawEllipse(spot, radius, radius)

        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 16, 20)
        inwards = 1 if spot.y() < self._centre.y() else -1
        beside = spot + QPointF(0, inwards * (self.bounds.height() * 0.09 + 14))
        box.moveCenter(
            self._within_bounds(beside, QPointF(box.width() / 2 + self.bounds.height() * 0.06, 10))
        )
        self.pill(box, text, colour)
        painter.setOpacity(1)

    def pill(self, box: QRectF, text: str, colour: str, ink: str = "") -> None:
        painter = self._painter
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        self._text(box, text, ink or colours().card)

    def _text(self, box: QRectF, text: str, colour: str) -> None:
        self._painter.setPen(QColor(colour))
        self._painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _figure(self, figure: Figure, origin: Point, side: int) -> None:
        if (half := figure.radius * self._scale) > _LARGEST_CACHED:
            self.shapes(figure.shapes, origin, side)
        else:
            picture = figure_image(figure, half, self._painter.device().devicePixelRatioF(), side, colours())
            self._painter.drawImage(self.place(origin) - QPointF(half, half), picture)

    def _label(self, centre: QPointF, text: str, colour: str) -> None:
        """It stays on the stage, and gives way to earlier labels: two in one place say nothing."""
        half = QPointF(self._painter.fontMetrics().horizontalAdvance(text) / 2 + 2, 7)
        centre = self._within_bounds(centre, half)
        box = QRectF(centre - half, centre + half)
        if not any(box.intersects(other) for other in self._labels):
            self._labels.append(box)
            self.pill(box, text, self._floor, colour)

    def _within_bounds(self, point: QPointF, margin: QPointF) -> QPointF:
        low, high = self.bounds.topLeft() + margin, self.bounds.bottomRight() - margin
        return QPointF(max(low.x(), min(high.x(), point.x())), max(low.y(), min(high.y(), point.y())))

    def _line(self, line: QLineF, colour: str, shape: Line) -> None:
        self._painter.setPen(QPen(QColor(colour), shape.pixels, *_ROUND))
        self._painter.drawLine(line)
        if shape.arrow:
            barbs = (line.p2() + QLineF.fromPolar(6, line.angle() + turn).p2() for turn in (145, -145))
            self._painter.drawPolygon(QPolygonF([line.p2(), *barbs]))

    def _dial(self, centre: QPointF, radius: float, filled: float, colour: str) -> None:
        box = QRectF(centre - QPointF(radius, radius), centre + QPointF(radius, radius))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._painter.setPen(QPen(faded(colour, 0.25), 2.5))
        self._painter.drawEllipse(box)
        self._painter.setPen(QPen(QColor(colour), 2.5, *_ROUND))
        self._painter.drawArc(box, 90 * 16, round(-filled * 360 * 16))  # in sixteenths of a degree


@lru_cache(256)
def figure_image(figure: Figure, half: float, ratio: float, side: int, theme: Colours) -> QImage:
    """`theme` is here only to keep the pictures of each apart."""
    pixels = max(1, math.ceil(2 * half * ratio))
    picture = QImage(pixels, pixels, QImage.Format.Format_ARGB32_Premultiplied)
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        area = QRectF(0, 0, 2 * half, 2 * half)
        ScenePainter(painter, Stage(figure.radius, figure.radius), area).shapes(figure.shapes, side=side)
    return picture


def _colour(ink: Ink, side: int) -> str:
    if isinstance(ink, Tint):
        return ink.dark if colours() is DARK else ink.light
    colour: str = colours().side(side) if ink == "player" else getattr(colours(), ink)
    return colour
