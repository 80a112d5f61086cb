"""Scenes as JSON arrays. Each stage and figure is stored once, and frames refer to it by position."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cache
from typing import Annotated, Any, Literal, Union

from pydantic import AfterValidator, Discriminator, Field, GetPydanticSchema, Tag, TypeAdapter, ValidationInfo
from pydantic_core import core_schema

from workbench.model.game import MAX_SEATS
from workbench.model.scenes import (
    Circle,
    Death,
    Dial,
    Figure,
    Label,
    LegendEntry,
    Line,
    Polygon,
    Scene,
    Shape,
    Sprite,
    Stage,
    Tint,
)

_DECIMALS = 4

# The bounds are far beyond any real scene. They keep a damaged one from reaching the painter.
Text = Annotated[str, Field(max_length=10_000)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Side = Literal[0, 1]
_Seat = Annotated[int, Field(ge=0, lt=MAX_SEATS)]
_Number = Annotated[float, Field(ge=-1e7, le=1e7)]
_Size = Annotated[float, Field(ge=1e-4, le=1e7)]
_Share = Annotated[float, Field(ge=-100, le=100)]
_Pixels = Annotated[float, Field(ge=0, le=1000)]
_Point = tuple[_Number, _Number]
_Colour = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
_Ink = (
    Literal["player", "floor", "marking", "hazard", "warning", "text"]
    | Annotated[tuple[_Colour, _Colour], AfterValidator(Tint._make)]
)

# This is what follows the tag in the array of each shape.
_SHAPES: dict[type, tuple[Any, ...]] = {
    Circle: (_Point, _Number, _Ink),
    Polygon: (tuple[_Point, ...], _Ink, _Share),
    Line: (_Point, _Point, _Ink, bool, _Pixels),
    Dial: (_Point, _Number, _Share, _Ink),
    Label: (_Point, Text, _Ink, bool),
}


class SceneWriter:
    def __init__(self) -> None:
        self.figures: list[Any] = []
        self.stages: list[Any] = []
        self._positions: dict[Figure, int] = {}
        self._stage: Stage | None = None

    def frame(self, scene: Scene) -> list[Any]:
        if (stage := scene.stage) != self._stage:
            self._stage = stage
            row = [stage.half_width, stage.half_height, self._shapes(stage.shapes), stage.floor]
            self.stages.append([*row, stage.cropped, stage.legend] if stage.cropped or stage.legend else row)
        return [
            len(self.stages) - 1, self._sprites(scene.sprites), self._sprites(scene.reasons),
            scene.sides, scene.names, scene.scores, scene.stock, _plain(scene.seconds),
            [[each.seat, each.cause, _plain(each.position)] for each in scene.deaths],
            scene.stock_over, scene.match_over, scene.winner,
        ]  # fmt: skip

    def _sprites(self, sprites: Iterable[Sprite]) -> list[Any]:
        rows = []
        for each in sprites:
            seat, trail = _plain((each.seat, each.trail))
            shapes = self._shapes(each.shapes)
            row = [each.name, _plain(each.position), shapes, seat, trail, each.about]
            rows.append([*row, _plain(each.turn)] if each.turn else row)
        return rows

    def _shapes(self, shapes: Iterable[Shape]) -> list[Any]:
        return [
            ["figure", self._position(shape)]
            if isinstance(shape, Figure)
            else [_tag(type(shape)), *map(_plain, vars(shape).values())]
            for shape in shapes
        ]

    def _position(self, figure: Figure) -> int:
        if figure not in self._positions:
            self._positions[figure] = len(self.figures)
            self.figures.append([figure.radius, self._shapes(_flattened(figure))])
        return self._positions[figure]


class SceneReader:
    """Raises `ValidationError` for anything that `SceneWriter` would not have written."""

    def __init__(self, figures: list[Any], stages: list[Any]) -> None:
        figure_list, stage_list, self._frame = _adapters()
        self._definitions: dict[type, Sequence[object]] = {Figure: ()}
        self._definitions[Figure] = figure_list.validate_python(figures, context=self._definitions)
        self._definitions[Stage] = stage_list.validate_python(stages, context=self._definitions)

    def scene(self, line: bytes) -> Scene:
        scene: Scene = self._frame.validate_json(line, context=self._definitions)
        return scene


def _tag(kind: type) -> str:
    return kind.__name__.lower()


def _plain(value: Any) -> Any:
    """Turns NumPy's numbers into Python's own, with no more decimals than can be seen."""
    if isinstance(value, float):
        return round(float(value), _DECIMALS)
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.item() if hasattr(value, "item") else value


def _flattened(figure: Figure) -> Iterator[Shape]:
    for shape in figure.shapes:
        yield from _flattened(shape) if isinstance(shape, Figure) else [shape]


def _array(kind: type, *items: Any) -> Any:
    """Returns the type of an array that is read as a `kind`. Any items too many are at its start."""
    skipped = max(0, len(items) - len(fields(kind)))
    return Annotated[tuple.__class_getitem__(items), AfterValidator(lambda row: kind(*row[skipped:]))]


def _optional(item: Any, default: object) -> Any:
    """Returns the type of an item that may be missing from the end of an array."""
    schema = GetPydanticSchema(
        lambda kind, make: core_schema.with_default_schema(make(kind), default=default)
    )
    return Annotated[item, schema]


def _reference(kind: type) -> Any:
    def look_up(position: int, info: ValidationInfo) -> object:
        if not info.context or position >= len(info.context[kind]):
            raise ValueError(f"there is no {_tag(kind)} {position}")
        return info.context[kind][position]

    return Annotated[Count, AfterValidator(look_up)]


def _with_its_seats(scene: Scene) -> Scene:
    seats = len(scene.sides)
    seated: tuple[Sprite | Death | LegendEntry, ...]
    seated = *scene.sprites, *scene.reasons, *scene.deaths, *scene.stage.legend
    named = scene.winner or 0, *(each.seat for each in seated)
    counts = {len(scene.names), len(scene.scores or scene.sides)}
    if counts != {seats} or not max(named) < seats <= MAX_SEATS or sum(scene.sides) == MAX_SEATS:
        raise ValueError("its seats do not agree")
    return scene


def _tag_of(row: object) -> str:
    return str(row[0]) if isinstance(row, list) and row else ""


@cache
def _adapters() -> tuple[TypeAdapter[Any], TypeAdapter[Any], TypeAdapter[Any]]:
    """Returns the validators of the list of figures, the list of stages, and a frame."""

    def many(item: Any) -> Any:
        return tuple.__class_getitem__((item, ...))

    kinds = {kind: _array(kind, str, *items) for kind, items in _SHAPES.items()}
    reference = tuple.__class_getitem__((str, _reference(Figure)))
    kinds[Figure] = Annotated[reference, AfterValidator(lambda row: row[1])]
    tagged = tuple(Annotated[row, Tag(_tag(kind))] for kind, row in kinds.items())
    shapes = many(Annotated[Union[tagged], Discriminator(_tag_of)])  # noqa: UP007
    sprites = many(_array(Sprite, Text, _Point, shapes, _Seat, _Number, Text, _optional(_Number, 0.0)))
    frame = _array(
        Scene, _reference(Stage), sprites, sprites, many(Side), many(Text),
        many(Count) | None, Count | None, _Number, many(_array(Death, _Seat, Text, _Point)),
        bool, bool, _Seat | None,
    )  # fmt: skip
    checked = Annotated[frame, AfterValidator(_with_its_seats)]  # type: ignore[valid-type]
    figure = _array(Figure, _Size, shapes)
    legend = many(Annotated[tuple[Text, _Ink, _Seat], AfterValidator(LegendEntry._make)])
    stage = _array(Stage, _Size, _Size, shapes, _Ink, _optional(bool, False), _optional(legend, ()))
    return TypeAdapter(many(figure)), TypeAdapter(many(stage)), TypeAdapter(checked)
