"""A sheet: presets as rows and their parameters as fields, whatever the format."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from workbench.features.export.formats.naming import Language, distinct_stems, identifiers, pascal
from workbench.model.errors import InputError
from workbench.model.game import Brain, Game
from workbench.model.parameters import Choice, Mix, Number, Order, Parameter, Ranged, Switch, Value, Whole
from workbench.model.presets import Preset
from workbench.model.settings import Values
from workbench.model.weights import Weights

ABOUT = ("name", "notes", "game", "game_version", "brain", "rules")  # what every format adds to the fields


@dataclass(frozen=True)
class Column:
    name: str
    parameter: Parameter[Any]

    @property
    def is_list(self) -> bool:
        return isinstance(self.parameter, Order | Mix | Weights)

    @property
    def is_vector(self) -> bool:
        """A list whose length may differ from one preset to the next."""
        return isinstance(self.parameter, Weights)

    @cached_property
    def options(self) -> tuple[str, ...]:
        """The members of its enum, if its values are names."""
        item = self.parameter
        if isinstance(item, Order) and any(isinstance(each, str) for each in item.default):
            return tuple(map(str, item.default))
        return item.options if isinstance(item, Choice) and not isinstance(item, Switch) else ()

    def member(self, option: object) -> str:
        """The name in code of one of its options."""
        return identifiers(self.options)[self.options.index(str(option))]

    @property
    def enum(self) -> str:
        return f"{pascal(self.name)}Option"

    @property
    def element(self) -> Literal["real", "whole", "long", "bool", "enum"]:
        """The type of its value, or of each item of its list."""
        item = self.parameter
        if isinstance(item, Number | Mix | Weights):
            return "real"
        if isinstance(item, Whole) and max(-item.low, item.high) >= 2**31:
            return "long"
        return "enum" if self.options else "bool" if isinstance(item, Switch) else "whole"

    @property
    def comment(self) -> str:
        """One line, which ends in a full stop and so cannot run on into the next."""
        item = self.parameter
        if isinstance(item, Mix):
            allowed = f"Shares of {', '.join(item.options)}, which add up to 1."
        elif isinstance(item, Ranged):
            allowed = f"From {item.show(item.low)} to {item.show(item.high)} {item.unit}".rstrip() + "."
        else:
            allowed = ""
        return " ".join(f"{(item.help or item.label).rstrip('.')}. {allowed}".split())

    def numbered(self, value: Value) -> Any:
        """The value with each name replaced by its place in the enum."""
        if self.options:
            return self.parameter.encode(value)
        return list(value) if self.is_list else value


@dataclass(frozen=True)
class Row:
    stem: str  # of its file
    about: dict[str, Any]  # a value for each of ABOUT
    params: Values

    def value(self, field: Column) -> Value:
        """The default, for a field of another brain."""
        return self.params.get(field.parameter.name, field.parameter.default)

    @property
    def rules_text(self) -> str:
        """For engines that cannot load a dictionary."""
        return "; ".join(f"{name}={value}" for name, value in self.about["rules"].items())


@dataclass(frozen=True)
class Sheet:
    class_name: str
    fields: tuple[Column, ...]
    rows: tuple[Row, ...]
    folder: Path | None

    def values(self, row: Row) -> list[tuple[Column, Value]]:
        """Those of the row's own brain."""
        return [(field, row.value(field)) for field in self.fields if field.parameter.name in row.params]

    @property
    def sample(self) -> Column | None:
        """A field of the first row, to show in a line of code. It is a plain number if there is one."""
        fields = [field for field, _ in self.values(self.rows[0])]
        return min(fields, key=lambda field: (field.is_list, bool(field.options)), default=None)


@dataclass(frozen=True, kw_only=True)
class Format:
    title: str
    help: str
    language: Language
    has_class: bool = False
    own_names: tuple[str, ...] = ()  # that it uses besides ABOUT
    members: Callable[[Column], Iterable[str]] = lambda field: [field.name]  # all that a field declares
    files: Callable[[Sheet], dict[str, str]]  # by name, with any class last. Each has a place for a checksum
    field_pattern: str = ""  # finds the fields in the file of its class
    row_pattern: str = ""  # finds the presets in its first file, if that holds them all
    is_project: Callable[[Path], bool] = lambda folder: False  # whether all classes below it share one scope
    loading: Callable[[Sheet], str]  # the few lines that load the first row

    def project_around(self, folder: Path) -> Path | None:
        return next(filter(self.is_project, (folder, *folder.parents)), None)


def with_enum(field: Column) -> list[str]:
    return [field.name, field.enum] if field.options else [field.name]


def parameters_of(brains: Iterable[Brain]) -> dict[str, Parameter[Any]]:
    """Those of all the brains. Where two share a name, their field covers both ranges."""
    found: dict[str, Parameter[Any]] = {}
    for brain in dict.fromkeys(brains):
        for name, item in brain.params.parameters().items():
            known = found.setdefault(name, copy.copy(item))
            if isinstance(known, Ranged) and isinstance(item, Ranged) and known.kind == item.kind:
                known.low, known.high = min(known.low, item.low), max(known.high, item.high)
            elif known.allowed != item.allowed:
                raise InputError(f"{name} is of another kind in the brain {brain.name}; export it on its own")
    return found


def rows_of(game: Game, presets: list[tuple[str, Preset]]) -> tuple[Row, ...]:
    """Each preset comes with what to call its file, and knows what it was tuned under."""
    rows = []
    for stem, (_, preset) in zip(distinct_stems(name for name, _ in presets), presets, strict=True):
        tuning, brain = preset.tuned_under, preset.behaviour.brain
        assert tuning is not None
        about = preset.name, preset.notes, game.name, tuning.game_version, brain.name, tuning.rules
        rows.append(Row(stem, dict(zip(ABOUT, map(_portable, about), strict=True)), preset.behaviour.params))
    return tuple(rows)


def _portable(value: object) -> Any:
    """As every format can hold it. The record of a preset's rules may be anything that TOML allows."""
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return {_portable(key): _portable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_portable(item) for item in value]
    return str(value).replace("\0", "\ufffd").encode(errors="replace").decode()
