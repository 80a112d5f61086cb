"""Paints the shapes of a scene. Sizes of text and lines are in pixels, so they read at any scale."""

import itertools
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QFontMetrics, QImage, QPainter, QPen, QPolygonF

from workbench.gui.theme import DARK, Colours, colours, faded, font, mixed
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
    extremes,
)

_ROUND = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
_NO_PEN = Qt.PenStyle.NoPen
_LARGEST_CACHED = 128  # This is a figure's radius in pixels.
_RUN = 8  # So many shapes of a large figure are left out together when they are out of sight.
_WIDEST_LABEL = 600
_CLEARANCE = 3  # Labels side by side keep this gap, so that they do not read as one.
# Where a label may go, in pixels. Any further, and it would seem to belong to something else.
_SIDESTEPS = tuple(QPointF(*step) for step in ((0, 0), (0, -8), (0, 8), (-14, 0), (14, 0), (0, -16), (0, 16)))
# B's first seat is orange, and its others have these. None is blue, so that A stands out.
_FIELD = (
    Tint("#2e8b3d", "#6fcf6f"), Tint("#b5359c", "#f078d2"), Tint("#8f7d00", "#e8dc5a"),
    Tint("#cf3a2a", "#ff6b57"), Tint("#7a5238", "#c49a7a"), Tint("#3d4350", "#dcdfe6"),
)  # fmt: skip


def players_of(sides: Sequence[int]) -> list[int]:
    """Numbers whoever sits in each seat: A is 0, and B's seats count from 1."""
    return [side and count for side, count in zip(sides, itertools.accumulate(sides), strict=True)]


def player_colour(player: int) -> str:
    return colours().side(player) if player < 2 else colour_of(_FIELD[player - 2], player)


class Viewport:
    """Fits `stage` into `area`."""

    def __init__(self, stage: Stage, area: QRectF) -> None:
        self._x, self._y = area.center().x(), area.center().y()
        self._scale = min(area.width() / stage.half_width, area.height() / stage.half_height) / 2
        corner = self.place((-stage.half_width, stage.half_height))
        self.bounds = QRectF(corner, self.place((stage.half_width, -stage.half_height)))

    def place(self, point: Point, origin: Point = (0, 0)) -> QPointF:
        x, y = self._scale * (point[0] + origin[0]), self._scale * (point[1] + origin[1])
        return QPointF(self._x + x, self._y - y)

    def point_at(self, place: QPointF) -> Point:
        return (place.x() - self._x) / self._scale, (self._y - place.y()) / self._scale


class ScenePainter(Viewport):
    def __init__(self, painter: QPainter, stage: Stage, area: QRectF) -> None:
        super().__init__(stage, area)
        self._painter = painter
        self._floor = colour_of(stage.floor, 0)
        self._ratio = painter.device().devicePixelRatioF()
        self._edges = self.bounds.left(), self.bounds.top(), self.bounds.right(), self.bounds.bottom()
        self._labels: list[QRectF] = []
        self._bodies: list[tuple[QPointF, float]] = []  # Each is a centre and a radius.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def sprites(self, sprites: Iterable[Sprite], players: Sequence[int]) -> None:
        """Shapes lie in the game's order. Labels go over them all, and A's come first."""
        labels: list[list[tuple[Label, Point]]] = [[] for _ in players]
        for sprite in sprites:
            player = players[sprite.seat]
            for shape in sprite.shapes:
                if isinstance(shape, Label):
                    labels[player].append((shape, sprite.position))
                elif isinstance(shape, Figure) and sprite.turn:
                    self._turned(shape, sprite, player)
                else:
                    self._shape(shape, sprite.position, player)
        for player, own in enumerate(labels):
            for label, origin in own:
                self._label(label, origin, player)

    def keep_clear(self, sprites: Iterable[Sprite]) -> None:
        """Later labels stay off the discs of these that are in a player's colour."""
        self._bodies = [
            (self.place(shape.centre, sprite.position), shape.radius * self._scale)
            for sprite in sprites
            for shape in sprite.shapes
            if isinstance(shape, Circle) and shape.ink == "player"
        ]

    def shapes(self, shapes: Iterable[Shape], origin: Point = (0, 0), player: int = 0) -> None:
        for shape in shapes:
            self._shape(shape, origin, player)

    def scenery(self, shapes: Iterable[Shape], origin: Point = (0, 0), player: int = 0) -> None:
        """Gives solid polygons a thin edge, so that no seam shows between those that touch."""
        for shape in shapes:
            if isinstance(shape, Polygon) and shape.opacity == 1:
                colour = colour_of(shape.ink, player)
                self._painter.setPen(_pen(colour))
                self._painter.setBrush(_brush(colour))
                self._painter.drawPolygon([self.place(point, origin) for point in shape.points])
            else:
                self._shape(shape, origin, player)

    def trail(self, points: Sequence[tuple[Point, float]], width: float, player: int) -> None:
        """`points` run from the oldest to the newest, each with its freshness from 0 to 1."""
        colour = player_colour(player)
        places = ((self.place(point), round(freshness, 2)) for point, freshness in points)
        for (start, _), (end, freshness) in itertools.pairwise(places):
            self._painter.setPen(_trail_pen(self._floor, colour, width * self._scale, freshness))
            self._painter.drawLine(start, end)

    def death(self, position: Point, text: str, player: int, age: float) -> None:
        """Paints a ring that spreads from the spot, and the cause beside it."""
        painter = self._painter
        colour = player_colour(player)
        spot = self.place(position)
        painter.setOpacity(min(1.0, 4 * (1 - age)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(faded(colour, 1 - age), 2))
        radius = self.bounds.height() * (0.075 + 0.06 * math.sqrt(age))
        painter.drawEllipse(spot, radius, radius)

        painter.setFont(font(11, bold=True))
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 16, 20)
        inwards = 1 if spot.y() < self._y else -1
        beside = spot + QPointF(0, inwards * (self.bounds.height() * 0.09 + 14))
        margin = QPointF(box.width() / 2 + self.bounds.height() * 0.06, 10)
        box.moveCenter(self._within_bounds(beside, margin))
        _paint_pill(painter, box, text, colours().card, colour)
        painter.setOpacity(1)

    def banner(self, text: str, colour: str, pixels: int = 16, drop: float = 0.0) -> None:
        """`drop` is how far below the middle it lies, in heights of the stage."""
        self._painter.setFont(font(pixels, bold=True))
        box = QRectF(0, 0, self._painter.fontMetrics().horizontalAdvance(text) + 2.5 * pixels, 2.1 * pixels)
        box.moveCenter(self.bounds.center() + QPointF(0, drop * self.bounds.height()))
        _paint_pill(self._painter, box, text, colours().card, colour)

    def _shape(self, shape: Shape, origin: Point, player: int) -> None:
        match shape:
            case Figure():
                self._figure(shape, origin, player)
            case Label():
                self._label(shape, origin, player)
            case Line():
                self._line(shape, origin, colour_of(shape.ink, player))
            case Dial():
                self._dial(shape, origin, colour_of(shape.ink, player))
            case Circle(centre, radius, ink):
                _fill_with(self._painter, colour_of(ink, player))
                radius *= self._scale
                self._painter.drawEllipse(self.place(centre, origin), radius, radius)
            case Polygon(points, ink, opacity):
                _fill_with(self._painter, colour_of(ink, player), opacity)
                self._painter.drawPolygon([self.place(point, origin) for point in points])

    def _figure(self, figure: Figure, origin: Point, player: int) -> None:
        if (half := figure.radius * self._scale) > _LARGEST_CACHED:
            self._large_figure(figure, origin, player)
        else:
            picture = figure_image(figure, half, self._ratio, player, colours())
            self._painter.drawImage(self.place(origin) - QPointF(half, half), picture)

    def _large_figure(self, figure: Figure, origin: Point, player: int) -> None:
        """It may be a whole level, of which little is in sight."""
        painter = self._painter
        seen = painter.clipBoundingRect()
        corner, opposite = self.point_at(seen.bottomLeft()), self.point_at(seen.topRight())
        sight = QRectF(QPointF(*corner), QPointF(*opposite)).translated(-QPointF(*origin))
        for box, run in _runs(figure):
            if not painter.hasClipping() or box.intersects(sight):
                self.scenery(run, origin, player)

    def _turned(self, figure: Figure, sprite: Sprite, player: int) -> None:
        painter = self._painter
        centre = self.place(sprite.position)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.translate(centre)
        painter.rotate(-math.degrees(sprite.turn))
        painter.translate(-centre)
        self._figure(figure, sprite.position, player)
        painter.restore()

    def _label(self, label: Label, origin: Point, player: int) -> None:
        """If backed, it stays on the stage, and steps aside for what it would hide or else is left out."""
        backing = self._floor if label.backed else ""
        picture, half = _label_image(label.text, colour_of(label.ink, player), backing, self._ratio)
        centre = self.place(label.centre, origin)
        if backing:
            places = (self._within_bounds(centre + step, half) for step in _SIDESTEPS)
            box = next(filter(self._is_free, (QRectF(each - half, each + half) for each in places)), None)
            if box is None:
                return
            self._labels.append(box.adjusted(-_CLEARANCE, 0, _CLEARANCE, 0))
            centre = box.center()
        self._painter.drawImage(centre - half, picture)

    def _is_free(self, box: QRectF) -> bool:
        return not any(map(box.intersects, self._labels)) and all(
            _distance(centre, box) >= radius for centre, radius in self._bodies
        )

    def _within_bounds(self, point: QPointF, margin: QPointF) -> QPointF:
        left, top, right, bottom = self._edges
        across, down = margin.x(), margin.y()
        x, y = min(right - across, point.x()), min(bottom - down, point.y())
        return QPointF(max(left + across, x), max(top + down, y))

    def _line(self, shape: Line, origin: Point, colour: str) -> None:
        line = QLineF(self.place(shape.start, origin), self.place(shape.end, origin))
        self._painter.setPen(_pen(colour, shape.pixels))
        self._painter.drawLine(line)
        if shape.arrow:
            tip = line.p2()
            barbs = (tip + QLineF.fromPolar(6, line.angle() + turn).p2() for turn in (145, -145))
            self._painter.setBrush(_brush(colour))
            self._painter.drawPolygon([tip, *barbs])

    def _dial(self, dial: Dial, origin: Point, colour: str) -> None:
        centre = self.place(dial.centre, origin)
        radius = dial.radius * self._scale
        box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        turn = round(-dial.filled * 360 * 16)  # Qt counts in sixteenths of a degree.
        self._painter.setPen(_pen(colour, 2.5, 0.25))
        self._painter.drawArc(box, 90 * 16, 360 * 16 + turn)
        self._painter.setPen(_pen(colour, 2.5))
        self._painter.drawArc(box, 90 * 16, turn)


def _distance(point: QPointF, box: QRectF) -> float:
    x, y = point.x(), point.y()
    return math.hypot(max(box.left() - x, 0, x - box.right()), max(box.top() - y, 0, y - box.bottom()))


def _fill_with(painter: QPainter, colour: str, opacity: float = 1.0) -> None:
    painter.setPen(_NO_PEN)
    painter.setBrush(_brush(colour, opacity))


def _paint_pill(painter: QPainter, box: QRectF, text: str, ink: str, backing: str) -> None:
    if backing:
        _fill_with(painter, backing)
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    painter.setPen(_pen(ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


# Making Qt's objects costs more than painting with them, so all of these are kept.


@lru_cache(256)
def _brush(colour: str, opacity: float = 1.0) -> QBrush:
    return QBrush(faded(colour, opacity))


@lru_cache(256)
def _pen(colour: str, width: float = 1.0, opacity: float = 1.0) -> QPen:
    return QPen(_brush(colour, opacity), width, *_ROUND)


@lru_cache(512)
def _trail_pen(floor: str, colour: str, width: float, freshness: float) -> QPen:
    return QPen(mixed(floor, colour, 0.4 * freshness), width * (0.3 + 0.9 * freshness), *_ROUND)


@lru_cache(512)
def _label_image(text: str, ink: str, backing: str, ratio: float) -> tuple[QImage, QPointF]:
    """Returns the image and its centre."""
    lettering = font(11, bold=True)
    width = min(_WIDEST_LABEL, QFontMetrics(lettering).horizontalAdvance(text) + 4)
    box = QRectF(0, 0, width, 14 if backing else 20)
    picture = _blank_image(box.width(), box.height(), ratio)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(lettering)
        _paint_pill(painter, box, text, ink, backing)
    return picture, box.center()


@lru_cache(256)
def _runs(figure: Figure) -> list[tuple[QRectF, tuple[Shape, ...]]]:
    """Returns its shapes a few at a time, each few with a box around them."""
    runs = [figure.shapes[start : start + _RUN] for start in range(0, len(figure.shapes), _RUN)]
    boxes = (
        QPolygonF([QPointF(*point) for shape in run for point in extremes(shape)]).boundingRect()
        for run in runs
    )
    return [(box.adjusted(-1, -1, 1, 1), run) for box, run in zip(boxes, runs, strict=True)]


@lru_cache(256)
def figure_image(figure: Figure, half: float, ratio: float, player: int, theme: Colours) -> QImage:
    """`theme` is here only to keep the pictures of each apart."""
    picture = _blank_image(2 * half, 2 * half, ratio)
    with QPainter(picture) as painter:
        area = QRectF(0, 0, 2 * half, 2 * half)
        ScenePainter(painter, Stage(figure.radius, figure.radius), area).shapes(figure.shapes, player=player)
    return picture


def _blank_image(width: float, height: float, ratio: float) -> QImage:
    size = QSize(max(1, math.ceil(width * ratio)), max(1, math.ceil(height * ratio)))
    picture = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    return picture


def colour_of(ink: Ink, player: int) -> str:
    if isinstance(ink, Tint):
        return ink.dark if colours() is DARK else ink.light
    colour: str = player_colour(player) if ink == "player" else getattr(colours(), ink)
    return colour
