"""Scenes: what a game looks like, as plain data in the game's own units, with y up and 0 at the centre."""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

Point = tuple[float, float]

_SUDDEN_TURN = 2.0  # A sprite that turns so many radians in a tick has flipped, and does not swing round.


class Tint(NamedTuple):
    """A tint is a colour of the game's own, as "#rrggbb" for each theme."""

    light: str
    dark: str


# A named ink leaves the colour to the theme. "player" is the colour of the sprite's seat.
Ink = Literal["player", "floor", "marking", "hazard", "warning", "text"] | Tint


@dataclass(frozen=True)
class Circle:
    centre: Point
    radius: float
    ink: Ink


@dataclass(frozen=True)
class Polygon:
    points: tuple[Point, ...]
    ink: Ink
    opacity: float = 1.0


def rectangle(corner: Point, opposite: Point, ink: Ink, opacity: float = 1.0) -> Polygon:
    """Makes an upright rectangle.

    Args:
        corner: Any one of its corners.
        opposite: The corner across from that one.
        ink: Its colour.
        opacity: From 0, which is invisible, to 1.
    """
    return Polygon((corner, (opposite[0], corner[1]), opposite, (corner[0], opposite[1])), ink, opacity)


@dataclass(frozen=True)
class Line:
    start: Point
    end: Point
    ink: Ink
    arrow: bool = False
    pixels: float = 2.0  # This is its width.


@dataclass(frozen=True)
class Dial:
    """A dial is a ring, filled clockwise from the top."""

    centre: Point
    radius: float
    filled: float
    ink: Ink


@dataclass(frozen=True)
class Label:
    centre: Point
    text: str
    ink: Ink
    backed: bool = True  # A patch of floor behind it makes it readable on top of anything.


@dataclass(frozen=True, eq=False)
class Figure:
    """A figure is a detailed drawing within `radius` of 0. Reuse the object, and it is painted only once."""

    radius: float
    shapes: tuple["Shape", ...]


Shape = Circle | Polygon | Line | Dial | Label | Figure


def extremes(shape: Shape) -> tuple[Point, ...]:
    """Returns points that span it. Text counts as its centre alone."""
    match shape:
        case Polygon(points):
            return points
        case Line(start, end):
            return start, end
        case Label(centre):
            return (centre,)
    x, y = (0, 0) if isinstance(shape, Figure) else shape.centre
    return tuple((x + across * shape.radius, y + up * shape.radius) for across in (-1, 1) for up in (-1, 1))


class LegendEntry(NamedTuple):
    name: str
    ink: Ink
    seat: int = 0


@dataclass(frozen=True)
class Stage:
    """A stage is what never moves, and depends on the rules alone."""

    half_width: float
    half_height: float
    shapes: tuple[Shape, ...] = ()
    floor: Ink = "floor"  # Trails fade into this.
    cropped: bool = False  # It is a view of a larger world, so nothing is painted beyond its edges.
    legend: tuple[LegendEntry, ...] = ()


@dataclass(frozen=True)
class Sprite:
    """Its shapes move together, placed relative to `position`. `name` follows it from tick to tick."""

    name: str
    position: Point
    shapes: tuple[Shape, ...]
    seat: int = 0
    trail: float = 0.0  # It leaves a trail of this width.
    about: str = ""  # This is its tooltip.
    turn: float = 0.0  # Its figures are turned anticlockwise by so many radians.


@dataclass(frozen=True)
class Death:
    seat: int
    cause: str
    position: Point


@dataclass(frozen=True)
class Happening:
    """A happening is marked on the timeline of a replay."""

    kind: str  # Kinds are few and short, such as "Throw".
    seat: int | None = None
    detail: str = ""


@dataclass(frozen=True)
class Scene:
    """Shows one tick of a match. The sides, names and scores are by seat."""

    stage: Stage
    sprites: tuple[Sprite, ...]
    reasons: tuple[Sprite, ...]  # They show why the brains act.
    sides: tuple[int, ...]  # They say who sits in each seat: 0 for A, 1 for B.
    names: tuple[str, ...]
    scores: tuple[int, ...] | None  # There are none if the match is a single stock.
    stock: int | None  # It is None in a game that has no stocks.
    seconds: float
    deaths: tuple[Death, ...]
    stock_over: bool
    match_over: bool
    winner: int | None  # This is a seat.
    result: str = ""  # It words the end of a match where "A wins" or "Draw" would not do.


def between(before: Scene, after: Scene, share: float) -> Scene:
    """Returns `after` with its sprites only `share` of the way from `before`, so that slow motion glides."""

    def moved(earlier: tuple[Sprite, ...], later: tuple[Sprite, ...]) -> tuple[Sprite, ...]:
        origins = {(sprite.name, sprite.seat): sprite for sprite in earlier}
        sprites = []
        for sprite in later:
            origin = origins.get((sprite.name, sprite.seat), sprite)
            (x0, y0), (x1, y1) = origin.position, sprite.position
            swing = math.remainder(sprite.turn - origin.turn, math.tau)
            turn = sprite.turn - swing * (1 - share) if abs(swing) < _SUDDEN_TURN else sprite.turn
            sprites.append(
                replace(sprite, position=(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share), turn=turn)
            )
        return tuple(sprites)

    return replace(
        after, sprites=moved(before.sprites, after.sprites), reasons=moved(before.reasons, after.reasons)
    )
