"""Validates the scenes that a program reports, and turns them into a stage and sprites."""

import cmath
import math
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise, product
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from workbench.model.errors import GameError
from workbench.model.scenes import (
    Circle,
    Figure,
    Ink,
    Label,
    LegendEntry,
    Line,
    Point,
    Polygon,
    Shape,
    Sprite,
    Stage,
    Tint,
    extremes,
)

_MAX_FRAMES = 200_000
_STAGE_HALF = 10  # This is half the stage's longer side, whatever the game's units.
_FAR = 1e5
_SMALLEST_DOT = 0.06  # A figure's circle has at least this radius on the stage, so that a bullet is seen.
_RING = [cmath.rect(1, math.tau * step / 48) for step in range(48)]
_DOTS_APART = 6
_DOT = Figure(0.1, (Circle((0, 0), 0.07, "hazard"),))
# The theme's own marking is for the lines of a pitch, and too faint for what a program draws with it.
_INKS = {"ground": Tint("#cbd9cb", "#374b42"), "marking": Tint("#aeb7c5", "#515b6e")}
# These tell figures apart. None is blue or orange, as the sides are, and the first few are the clearest.
_CLEAREST = 5
_KIND_TINTS = (
    Tint("#0a8f8f", "#3fd6d0"), Tint("#b5359c", "#f078d2"), Tint("#4a8f1c", "#9be05a"),
    Tint("#6a45d0", "#a892ff"), Tint("#cf2438", "#ff5c6c"), Tint("#2a2f3a", "#eef0f5"),
    Tint("#948600", "#f0e862"), Tint("#7a5238", "#bd9478"), Tint("#14603c", "#2fa86b"),
    Tint("#d9788f", "#ffc2cf"),
)  # fmt: skip

_Number = Annotated[float, Field(allow_inf_nan=False)]
_Text = Annotated[str, Field(max_length=1000)]
_Score = Annotated[int, Field(ge=0, le=10**9)]
_Four = tuple[_Number, _Number, _Number, _Number]
_KINDS = ("circle", "rect", "polygon", "line", "text", "event", "scores", "place", "camera")
_Index = Annotated[int, Field(ge=0)]
_Row = tuple[int, _Index, _Number, _Number, _Number]  # It has an id, a figure, x, y and a turn.


def _seats(info: ValidationInfo) -> int:
    assert isinstance(info.context, int)
    return info.context


class _Coloured(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    seat: _Index | None = None
    ink: (
        Annotated[str, Field(pattern="^(floor|ground|marking|hazard|warning|text|#[0-9a-fA-F]{6})$")] | None
    ) = None

    @field_validator("seat")
    @classmethod
    def _check_seat(cls, seat: int | None, info: ValidationInfo) -> int | None:
        if seat is not None and seat >= (seats := _seats(info)):
            allowed = "0, as the game has one" if seats == 1 else f"from 0 to {seats - 1}"
            raise ValueError(f"seat must be {allowed}; give anything else an ink")
        return seat

    def paint(self, default: Ink) -> Ink:
        if self.seat is not None:
            return "player"
        ink: Any = self.ink or default
        is_rgb = isinstance(ink, str) and ink.startswith("#")
        return Tint(ink, ink) if is_rgb else _INKS.get(ink, ink)


class DrawnItem(_Coloured):
    circle: tuple[_Number, _Number, _Number] | None = None
    rect: _Four | None = None
    polygon: Annotated[list[_Number], Field(min_length=6)] | None = None
    line: _Four | None = None
    text: _Text | None = None
    at: tuple[_Number, _Number] | None = None
    event: _Text | None = None
    scores: tuple[_Score, ...] | None = None
    place: list[_Row] | None = None
    camera: tuple[_Number, _Number] | None = None
    hollow: bool = False

    @field_validator("scores")
    @classmethod
    def _check_scores(cls, scores: tuple[int, ...] | None, info: ValidationInfo) -> tuple[int, ...] | None:
        if scores is not None and len(scores) != _seats(info):
            raise ValueError(f"scores must be a list of {_seats(info)}, one for each seat")
        return scores

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in _KINDS) != 1:
            raise ValueError(f"an item has one of {', '.join(_KINDS)}")
        if (self.text is None) != (self.at is None) or len(self.polygon or ()) % 2:
            raise ValueError('"text" goes with "at", and a polygon has an x and a y for each corner')
        return self

    @property
    def kind(self) -> str:
        return next(each for each in _KINDS if getattr(self, each) is not None)

    @property
    def colour(self) -> Ink:
        return self.paint("marking" if self.text is None else "text")

    @property
    def points(self) -> list[Point]:
        if self.rect:
            x, y, width, height = self.rect
            return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
        places: Any = self.polygon or self.line or self.at or (self.circle or ())[:2]
        return list(zip(places[::2], places[1::2], strict=True))


class DrawnFigure(_Coloured):
    name: _Text = ""
    items: list[DrawnItem]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not all(
            (item.circle or item.rect or item.polygon or item.line) and item.seat is None
            for item in self.items
        ):
            raise ValueError(
                "a figure is made of circles, rects, polygons and lines, which have no seat of their own"
            )
        return self


class Drawings(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    view: _Four
    fps: int = Field(60, ge=1, le=1000)
    figures: list[DrawnFigure] = []
    stage: list[DrawnItem] = []
    frames: list[list[DrawnItem]] = Field(min_length=1, max_length=_MAX_FRAMES)

    @classmethod
    def read(cls, scenes: object, seats: int) -> Self:
        try:
            return cls.model_validate(scenes, context=seats)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, ("scenes", *first["loc"])))
            raise GameError(f"{place}: {first['msg'].removeprefix('Value error, ')}") from None

    @model_validator(mode="after")
    def _check(self) -> Self:
        width, height = self._size
        if not (0 < width < 1000 * height and 0 < height < 1000 * width):
            raise ValueError("view is the left, top, right and bottom of an area")
        placed = (row[1] for item in chain(self.stage, *self.frames) for row in item.place or ())
        if (last := max(placed, default=-1)) >= len(self.figures):
            raise ValueError(
                f"there is no figure {last} to place; they count from 0, and there are {len(self.figures)}"
            )
        return self

    def backdrop(self) -> Stage:
        width, height = self._size
        entries = (
            LegendEntry(each.name, ink, each.seat or 0)
            for each, ink in zip(self.figures, self._inks, strict=True)
            if each.name
        )
        # The seats come first, then the other figures, and the scenery last.
        legend = sorted(
            dict.fromkeys(entries),
            key=lambda each: (each.ink != "player", each.ink not in _KIND_TINTS, each.name),
        )
        return Stage(
            self._scale * width / 2,
            self._scale * height / 2,
            () if self._has_camera else self._scenery.shapes,
            cropped=self._has_camera or bool(self.figures),
            legend=tuple(legend),
        )

    def scores(self) -> Iterator[tuple[int, ...] | None]:
        """Yields the scoreboard of each frame."""
        scores = None
        for items in self.frames:
            scores = next((item.scores for item in items if item.scores), scores)
            yield scores

    def sprites(self, frame: int) -> Iterator[Sprite]:
        """An item glides from its like in the frame before, unless the number of those has changed."""
        camera = self._cameras[frame]
        if self._has_camera:
            origin = self._place(*self._centre, camera)
            yield from () if self._scenery.shapes else _dots(origin)
            yield Sprite("stage", origin, (self._scenery,))
        items = [*self._seated_stage, *self.frames[frame]]
        kinds = [f"{item.kind} {item.seat} {item.ink}" for item in items]
        alike = Counter(kinds)
        seen = Counter[str]()
        for kind, item in zip(kinds, items, strict=True):
            seen[kind] += 1
            if points := [self._place(*point, camera) for point in item.points]:
                x, y = points[0]
                shapes = self._shapes(item, [(across - x, up - y) for across, up in points], item.colour)
                yield Sprite(f"{kind} {seen[kind]}/{alike[kind]}", (x, y), shapes, item.seat or 0)
            for name, number, x, y, turn in item.place or ():
                about = self.figures[number]
                turn = math.remainder(turn, math.tau) * self._signs[0] * self._signs[1]
                yield Sprite(
                    str(name),
                    self._place(x, y, camera),
                    (self._figures[number],),
                    about.seat or 0,
                    about=about.name,
                    turn=turn,
                )

    @cached_property
    def _size(self) -> tuple[float, float]:
        left, top, right, bottom = self.view
        return abs(right - left), abs(bottom - top)

    @cached_property
    def _scale(self) -> float:
        return 2 * _STAGE_HALF / max(self._size)

    @cached_property
    def _signs(self) -> tuple[int, int]:
        left, top, right, bottom = self.view
        return 1 if right > left else -1, 1 if top > bottom else -1

    @cached_property
    def _centre(self) -> Point:
        left, top, right, bottom = self.view
        return (left + right) / 2, (top + bottom) / 2

    @cached_property
    def _cameras(self) -> list[Point]:
        """Returns the middle of the view in each frame."""
        cameras = [self._centre]
        for items in self.frames:
            cameras.append(next((item.camera for item in items if item.camera), cameras[-1]))
        return cameras[1:]

    @cached_property
    def _has_camera(self) -> bool:
        return any(camera != self._centre for camera in self._cameras)

    @cached_property
    def _inks(self) -> list[Ink]:
        """Returns the ink of each figure. Those with none get one by their names."""
        tints = _tints_of({each.name for each in self.figures if each.seat is None and not each.ink})
        return [each.paint(tints.get(each.name, "marking")) for each in self.figures]

    @cached_property
    def _figures(self) -> list[Figure]:
        return [
            _figure(tuple(self._figure_shapes(number, 0, 0, (0, 0)))) for number in range(len(self.figures))
        ]

    @cached_property
    def _seated_stage(self) -> list[DrawnItem]:
        """Returns what the stage has in a seat's colour, which only a sprite can show."""
        rows = [
            row for item in self.stage for row in item.place or () if self.figures[row[1]].seat is not None
        ]
        return [
            *(item for item in self.stage if item.seat is not None and not item.place),
            DrawnItem(place=rows),
        ]

    @cached_property
    def _scenery(self) -> Figure:
        """Returns the rest of the stage."""
        shapes: list[Shape] = []
        for item in self.stage:
            if item.seat is None and (points := item.points):
                placed = [self._place(*point, self._centre) for point in points]
                shapes += self._shapes(item, placed, item.colour)
            for _, number, x, y, turn in item.place or ():
                if self.figures[number].seat is None:
                    shapes += self._figure_shapes(number, complex(x, y), turn, self._centre)
        return _figure(tuple(shapes))

    def _figure_shapes(self, number: int, at: complex, turn: float, camera: Point) -> Iterator[Shape]:
        for item in self.figures[number].items:
            points = (at + complex(*point) * cmath.rect(1, turn) for point in item.points)
            placed = [self._place(point.real, point.imag, camera) for point in points]
            yield from self._shapes(item, placed, item.paint(self._inks[number]), _SMALLEST_DOT)

    def _place(self, x: float, y: float, camera: Point) -> Point:
        across = (x - camera[0]) * self._scale * self._signs[0]
        up = (y - camera[1]) * self._scale * self._signs[1]
        return max(-_FAR, min(_FAR, across)), max(-_FAR, min(_FAR, up))

    def _shapes(self, item: DrawnItem, points: list[Point], ink: Ink, least: float = 0) -> tuple[Shape, ...]:
        """Returns the item with its points there. A circle's radius is no less than `least`."""
        if item.line:
            return (Line(points[0], points[1], ink),)
        if item.text is not None:
            return (Label(points[0], item.text, ink),)
        if item.circle:
            radius = max(least, min(_FAR, abs(item.circle[2]) * self._scale))
            if not item.hollow:
                return (Circle(points[0], radius, ink),)
            points = [
                (points[0][0] + radius * each.real, points[0][1] + radius * each.imag) for each in _RING
            ]
        if item.hollow:
            return tuple(Line(start, end, ink, pixels=1) for start, end in pairwise([*points, points[0]]))
        return (Polygon(tuple(points), ink),)


def _tints_of(names: set[str]) -> dict[str, Tint]:
    """Each takes the tint that its name picks, if that is free, so that most keep theirs in every match."""
    tints = {}
    free: list[Tint] = []
    for name in sorted(names):
        free = free or list(_KIND_TINTS)
        picked = _KIND_TINTS[zlib.crc32(name.encode(errors="replace")) % _CLEAREST]
        tints[name] = free.pop(free.index(picked) if picked in free else 0)
    return tints


def _dots(origin: Point) -> Iterator[Sprite]:
    """They lie still around the stage's `origin`, to show that a camera moves where nothing else would."""
    reach = _STAGE_HALF // _DOTS_APART + 1
    nearest = (round(-each / _DOTS_APART) for each in origin)
    for column, row in product(*(range(each - reach, each + reach + 1) for each in nearest)):
        position = origin[0] + column * _DOTS_APART, origin[1] + row * _DOTS_APART
        yield Sprite(f"dot {column} {row}", position, (_DOT,))


def _figure(shapes: tuple[Shape, ...]) -> Figure:
    """It has a margin for the width of its lines."""
    reach = max((abs(each) for shape in shapes for point in extremes(shape) for each in point), default=0)
    return Figure(reach + 0.1, shapes)
