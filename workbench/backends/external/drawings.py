"""The scenes that a program reports, and the shapes that they stand for."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from workbench.model.errors import GameError
from workbench.model.scenes import (
    Circle,
    Ink,
    Label,
    Line,
    Point,
    Polygon,
    Shape,
    Sprite,
    Stage,
    Tint,
    rectangle,
)

MAX_FRAMES = 200_000

_HALF = 10  # of the stage's longer side, whatever the game's units
_FAR = 1e5

_Number = Annotated[float, Field(allow_inf_nan=False)]
_Text = Annotated[str, Field(max_length=1000)]
_Score = Annotated[int, Field(ge=0, le=10**9)]
_Four = tuple[_Number, _Number, _Number, _Number]
_KINDS = ("circle", "rect", "polygon", "line", "text", "event", "scores")


class Item(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    circle: tuple[_Number, _Number, _Number] | None = None
    rect: _Four | None = None
    polygon: Annotated[list[_Number], Field(min_length=6)] | None = None
    line: _Four | None = None
    text: _Text | None = None
    at: tuple[_Number, _Number] | None = None
    event: _Text | None = None
    scores: tuple[_Score, _Score] | None = None
    seat: Annotated[int, Field(ge=0, le=1)] | None = None
    ink: Annotated[str, Field(pattern="^(floor|marking|hazard|warning|text|#[0-9a-fA-F]{6})$")] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in _KINDS) != 1:
            raise ValueError(f"an item has one of {', '.join(_KINDS)}")
        if (self.text is None) != (self.at is None) or len(self.polygon or ()) % 2:
            raise ValueError('"text" goes with "at", and a polygon has an x and a y for each corner')
        return self

    @property
    def paint(self) -> Ink:
        ink: Any = self.ink or ("marking" if self.text is None else "text")
        return "player" if self.seat is not None else Tint(ink, ink) if ink.startswith("#") else ink


class Drawings(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    view: _Four
    fps: int = Field(60, ge=1, le=1000)
    stage: list[Item] = []
    frames: list[list[Item]] = Field(min_length=1, max_length=MAX_FRAMES)

    @classmethod
    def read(cls, scenes: object) -> Self:
        try:
            return cls.model_validate(scenes)
        except ValidationError as error:
            first = error.errors()[0]
            raise GameError(f"{'.'.join(map(str, ('scenes', *first['loc'])))}: {first['msg']}") from None

    @model_validator(mode="after")
    def _check(self) -> Self:
        width, height = self._size
        if not (0 < width < 1000 * height and 0 < height < 1000 * width):
            raise ValueError("view is the left, top, right and bottom of an area")
        return self

    def backdrop(self) -> Stage:
        shapes = (shape for item in self.stage if item.seat is None for _, shape in self._shape(item, (0, 0)))
        width, height = self._size
        return Stage(self._scale * width / 2, self._scale * height / 2, tuple(shapes))

    def scores(self) -> Iterator[tuple[int, int] | None]:
        """The scoreboard in each frame."""
        scores = None
        for items in self.frames:
            yield (scores := next((item.scores for item in items if item.scores), scores))

    def sprites(self, frame: int) -> Iterator[Sprite]:
        """An item glides from its like in the frame before, unless the number of those has changed."""
        items = [*(item for item in self.stage if item.seat is not None), *self.frames[frame]]
        drawn = [
            (f"{type(shape).__name__} {item.seat} {item.ink}", item, at, shape)
            for item in items
            for at, shape in self._shape(item)
        ]
        alike, seen = Counter(kind for kind, *_ in drawn), Counter[str]()
        for kind, item, position, shape in drawn:
            seen[kind] += 1
            yield Sprite(f"{kind} {seen[kind]}/{alike[kind]}", position, (shape,), item.seat or 0)

    @property
    def _size(self) -> tuple[float, float]:
        left, top, right, bottom = self.view
        return abs(right - left), abs(bottom - top)

    @property
    def _scale(self) -> float:
        return 2 * _HALF / max(self._size)

    def _place(self, x: float, y: float) -> Point:
        left, top, right, bottom = self.view
        across = (x - (left + right) / 2) * self._scale * (1 if right > left else -1)
        up = (y - (top + bottom) / 2) * self._scale * (1 if top > bottom else -1)
        return max(-_FAR, min(_FAR, across)), max(-_FAR, min(_FAR, up))

    def _shape(self, item: Item, origin: Point | None = None) -> Iterator[tuple[Point, Shape]]:
        """If it is one, with the origin that it is placed from: by default, its first point."""
        places: Any = item.polygon or item.line or item.at or (item.circle or ())[:2]
        if item.rect:
            x, y, width, height = item.rect
            places = x, y, x + width, y + height
        if not places:
            return
        placed = list(map(self._place, places[::2], places[1::2]))
        origin = origin or placed[0]
        points, ink = [(x - origin[0], y - origin[1]) for x, y in placed], item.paint
        if item.circle:
            yield origin, Circle(points[0], min(_FAR, abs(item.circle[2]) * self._scale), ink)
        elif item.rect:
            yield origin, rectangle(points[0], points[1], ink)
        elif item.line:
            yield origin, Line(points[0], points[1], ink)
        elif item.polygon:
            yield origin, Polygon(tuple(points), ink)
        else:
            yield origin, Label(points[0], item.text or "", ink)
