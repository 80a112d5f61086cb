"""A `Sheet` holds presets as rows and their parameters and tuned rules as fields. A `Format` writes one."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from workbench.features.export.formats.naming import Language, distinct_stems, identifiers, pascal
from workbench.model.errors import InputError, located
from workbench.model.game import Brain, Game
from workbench.model.knobs import RULES
from workbench.model.names import plain
from workbench.model.parameters import Choice, Mix, Number, Order, Parameter, Ranged, Switch, Value, Whole
from workbench.model.presets import Preset
from workbench.model.settings import Values
from workbench.model.weights import Weights

ABOUT = ("name", "notes", "game", "game_version", "brain", "rules")  # Every format adds these.

RULE = f"{RULES}."  # It comes before the name in the key of a rule's field.

_ABOUT_TEXT = "what the export says about each preset"


@dataclass(frozen=True)
class SheetField:
    """A parameter, or a rule that a preset brings, under its name in the user's code."""

    name: str
    parameter: Parameter[Any]
    is_rule: bool = False

    @property
    def key(self) -> str:
        return RULE * self.is_rule + self.parameter.name

    @property
    def is_list(self) -> bool:
        return isinstance(self.parameter, Order | Mix | Weights)

    @property
    def is_vector(self) -> bool:
        """Tells whether it is a list whose length may differ from one preset to the next."""
        return isinstance(self.parameter, Weights)

    @cached_property
    def options(self) -> tuple[str, ...]:
        """Returns the members of its enum, if its values are names."""
        item = self.parameter
        if isinstance(item, Order) and any(isinstance(each, str) for each in item.default):
            return tuple(map(str, item.default))
        return item.options if isinstance(item, Choice) and not isinstance(item, Switch) else ()

    def member(self, option: object) -> str:
        """Returns the name in code of one of its options."""
        return identifiers(self.options)[self.options.index(str(option))]

    @property
    def enum(self) -> str:
        return f"{pascal(self.name)}Option"

    @property
    def element(self) -> Literal["real", "whole", "long", "bool", "enum"]:
        """Returns the type of its value, or of each item of its list."""
        item = self.parameter
        if isinstance(item, Number | Mix | Weights):
            return "real"
        if isinstance(item, Whole) and max(-item.low, item.high) >= 2**31:
            return "long"
        return "enum" if self.options else "bool" if isinstance(item, Switch) else "whole"

    @property
    def comment(self) -> str:
        """Returns one line, which ends in a full stop and so cannot run on into the next."""
        item = self.parameter
        if isinstance(item, Mix):
            allowed = f"Shares of {', '.join(item.options)}, which add up to 1."
        elif isinstance(item, Ranged):
            allowed = f"From {item.show(item.low)} to {item.show(item.high)} {item.unit}".rstrip() + "."
        else:
            allowed = ""
        return " ".join(f"{(item.help or item.label).rstrip('.')}. {allowed}".split())

    def numbered(self, value: Value) -> Any:
        """Returns the value with each name replaced by its place in the enum."""
        if self.options:
            return self.parameter.encode(value)
        return list(value) if self.is_list else value


@dataclass(frozen=True)
class Row:
    stem: str  # This names its file.
    about: dict[str, Any]  # It has a value for each of ABOUT.
    own: Values  # These are its parameters and the rules that it brings, by the keys of their fields.

    def value(self, field: SheetField) -> Value:
        """A field of another brain has its default. Another preset's rule is as this one was tuned under."""
        item = field.parameter
        recorded = item.convert(self.about["rules"].get(item.name)) if field.is_rule else None
        return self.own.get(field.key, item.default if recorded is None else recorded)

    @property
    def rules_text(self) -> str:
        """Returns the rules as one text, for engines that cannot load a dictionary."""
        return "; ".join(f"{name}={value}" for name, value in self.about["rules"].items())


@dataclass(frozen=True)
class Sheet:
    game: Game
    class_name: str
    fields: tuple[SheetField, ...]
    rows: tuple[Row, ...]
    folder: Path | None

    def values(self, row: Row) -> list[tuple[SheetField, Value]]:
        """Lists the fields of the row's own brain and of all the rules, with their values."""
        return [(field, row.value(field)) for field in self.fields if field.is_rule or field.key in row.own]

    @property
    def sample_name(self) -> str:
        return self.sample.name if self.sample else "name"

    @property
    def sample(self) -> SheetField | None:
        """Picks a field of the first row, to show in a line of code. It is a plain number if there is one."""
        fields = [field for field in self.fields if field.key in self.rows[0].own]
        return min(fields, key=lambda field: (field.is_list, bool(field.options)), default=None)


@dataclass(frozen=True, kw_only=True)
class Format:
    """All that the api, the command and the tab need to know about one format.

    Attributes:
        title: Its name on the tab and in messages.
        help: A sentence or two on what it writes, and where that belongs.
        language: How it spells names, and which names it refuses.
        files: Returns the text of each file by its name, with the file of any class last. Each text holds
            `NOTICE` or `CHECKSUM` of `model.checksums` once, so that a user's edits can be told.
        loading: Returns the few lines that load the first row.
        lexer: The Pygments lexer that colours those lines, and its files other than JSON and CSV.
        has_class: Whether it declares a class, which the user may name.
        own_names: The names that it uses besides `ABOUT`, and that no field can have.
        members: Returns all the names that a field declares.
        field_pattern: Finds the fields in the file of its class, to warn before one is lost.
        row_pattern: Finds the presets in its first file, if that holds them all.
        is_project: Tells whether all the classes below a folder share one scope.
        is_native: Tells whether a game is made in its engine, and so is offered this format first.
    """

    title: str
    help: str
    language: Language
    files: Callable[[Sheet], dict[str, str]]
    loading: Callable[[Sheet], str]
    lexer: str = "text"
    has_class: bool = False
    own_names: tuple[str, ...] = ()
    members: Callable[[SheetField], Iterable[str]] = lambda field: [field.name]
    field_pattern: str = ""
    row_pattern: str = ""
    is_project: Callable[[Path], bool] = lambda folder: False
    is_native: Callable[[Game], bool] = lambda game: False

    def project_around(self, folder: Path) -> Path | None:
        return next(filter(self.is_project, (folder, *folder.parents)), None)

    def default_class_name(self, game: Game, brains: Iterable[Brain]) -> str:
        """It names the brain, so that exports of different brains can share a folder."""
        names = {brain.name for brain in brains}
        brain = min(names) if len(names) == 1 else ""
        return self.language.class_prefix + pascal(f"{game.name} {brain} preset")

    def checked_class_name(self, name: str) -> str:
        with located("the class name"):
            name = self.language.checked_class(name)
            if self.language.fold(name) in self._taken_names:
                raise InputError(f"{name!r} is taken by {_ABOUT_TEXT}; pick another name")
        return name

    def default_field_name(self, key: str, keys: Iterable[str]) -> str:
        """A rule is named as a parameter would be, unless one among `keys` has that name."""
        parameter = key.removeprefix(RULE)
        if key != parameter and plain(parameter) in map(plain, keys):
            parameter = f"rule_{parameter}"
        name = self.language.style(parameter)
        taken = name in self.language.reserved or self.language.fold(name) in self._taken_names
        return self.language.style(f"{parameter}_value") if taken else name

    def fields(
        self, game: Game, presets: Sequence[Preset], names: Mapping[str, str], class_name: str
    ) -> tuple[SheetField, ...]:
        """Returns a field for each parameter and each rule of the presets. The user has given `names`."""
        fold = self.language.fold
        owners = dict.fromkeys(self._taken_names, _ABOUT_TEXT)
        if self.has_class:
            owners[fold(class_name)] = "the class"
        fields = []
        declared = _parameters_of(preset.behaviour.brain for preset in presets)
        for name, rule in game.rules.parameters().items():
            if any(name in preset.rules for preset in presets):
                declared[RULE + name] = rule
        for name, parameter in declared.items():
            with located(f"the field for {name}"):
                wanted = names.get(name) or self.default_field_name(name, declared)
                field = SheetField(self.language.checked(wanted), parameter, name.startswith(RULE))
                for member in self.members(field):
                    if owner := owners.get(fold(member)):
                        raise InputError(f"{member!r} is taken by {owner}; pick another name")
                    owners[fold(member)] = f"the field for {name}"
            fields.append(field)
        return tuple(fields)

    @property
    def _taken_names(self) -> set[str]:
        return {self.language.fold(self.language.style(name)) for name in (*ABOUT, *self.own_names)}


def with_enum(field: SheetField) -> list[str]:
    return [field.name, field.enum] if field.options else [field.name]


def _parameters_of(brains: Iterable[Brain]) -> dict[str, Parameter[Any]]:
    """Where two brains share a parameter's name, its field covers both ranges."""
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
        tuning = preset.tuned_under
        brain = preset.behaviour.brain
        assert tuning is not None
        about = preset.name, preset.notes, game.name, tuning.game_version, brain.name, tuning.rules
        rows.append(Row(stem, dict(zip(ABOUT, map(_portable, about), strict=True)), preset.values))
    return tuple(rows)


def _portable(value: object) -> Any:
    """Returns the value as every format can hold it. Recorded rules may be anything that TOML allows."""
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return {_portable(key): _portable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_portable(item) for item in value]
    return str(value).replace("\0", "\ufffd").encode(errors="replace").decode()
