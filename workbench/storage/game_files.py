"""game.toml, which declares a game in another program. Reading it runs nothing."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field, field_validator

from workbench.backends.loading import origin_of
from workbench.model.errors import InputError, located, quoted
from workbench.model.external import ExternalRole, ProgramGame, role_of
from workbench.model.metrics import Metric
from workbench.model.names import find_name, plain, require_name
from workbench.model.parameters import Choice, Mix, Number, Order, Parameter, Ranged, Switch, Whole
from workbench.model.settings import MatchRules, Settings
from workbench.model.weights import Weights
from workbench.stats.round_numbers import round_up
from workbench.storage.tables import FileTable, Table, TextList, read_toml

S = TypeVar("S", bound=Settings)

GAME_FILE = "game.toml"
MAX_PARAMETERS = 500
MAX_OPTIONS = 100

_RANGE = {"min", "max", "step", "at_least"}
_KEYS = {
    "number": _RANGE,
    "whole": _RANGE,
    "switch": set(),
    "choice": {"options"},
    "order": set(),
    "mix": {"options", "step"},
    "weights": set(),
}
_MOST_SLIDER_STEPS = 200


class MetricTable(Table):
    label: str = ""
    help: str = ""
    unit: str = ""
    count: str = ""
    per: str = "matches"
    share: bool = False

    def metric(self, name: str) -> Metric:
        label = self.label or name.replace("_", " ").capitalize()
        return Metric(name, label, **self.model_dump(exclude={"label"}))


class ParameterTable(Table):
    kind: str = ""
    default: Any
    min: float | None = None
    max: float | None = None
    step: float | None = None
    at_least: str = ""
    options: list[str] = []
    label: str = ""
    help: str = ""
    unit: str = ""
    group: str = ""

    def parameter(self) -> Parameter[Any]:
        kind = find_name(self.kind, _KEYS, "kind") if self.kind else self._implied_kind()
        if foreign := sorted(self.model_fields_set & (_RANGE | {"options"}) - _KEYS[kind]):
            raise InputError(
                f"a parameter of the kind {kind} has no {foreign[0]}; remove it, or give another kind"
            )
        notes = self.model_dump(include={"label", "help", "unit", "group"})
        match kind:
            case "number" | "whole":
                return self._ranged(kind == "whole", notes | {"at_least": self.at_least})
            case "switch":
                return Switch(self.default, **notes)
            case "weights" if isinstance(self.default, list):
                return Weights(tuple(self.default), **notes)
            case "weights":
                raise InputError(f"default must be a list of numbers, not {quoted(self.default)}")
            case "order":
                return Order(_distinct(self.default, "default"), **notes)
            case "mix":
                step = Mix.step if self.step is None else self.step
                return Mix(self.default, _distinct(self.options, "options"), step=step, **notes)
        return Choice(self.default, _distinct(self.options, "options"), **notes)

    def _implied_kind(self) -> str:
        """It is never whole, since 1 must mean the same as 1.0."""
        if isinstance(self.default, list | dict):
            raise InputError('kind is missing; add kind = "order", "mix" or "weights"')
        return "switch" if isinstance(self.default, bool) else "choice" if self.options else "number"

    def _ranged(self, whole: bool, notes: dict[str, Any]) -> Parameter[Any]:
        low, high = self.min, self.max
        if low is None or high is None or not -1e15 <= low < high <= 1e15:
            raise InputError("give a min, and a max above it")
        if self.step is not None and not (high - low) / 1e6 <= self.step <= high - low:
            raise InputError("step must fit between min and max, and at most a million times")
        step = self.step or round_up((high - low) / _MOST_SLIDER_STEPS)
        if not whole:
            return Number(self.default, low, high, step=step, **notes)
        if any(each % 1 for each in (low, high, self.step or 1)):
            raise InputError("min, max and step must be whole numbers")
        return Whole(self.default, int(low), int(high), step=max(1, int(step)), **notes)


def declared_settings(base: type[S], tables: Mapping[str, ParameterTable], place: str) -> type[S]:
    if len(tables) > MAX_PARAMETERS:
        raise InputError(f"{place}: {len(tables):,} are over the limit of {MAX_PARAMETERS}")
    settings: type[S] = type(base.__name__, (base,), {})
    numbers = []
    taken = {"brain"}
    for name, table in tables.items():
        with located(f"{place}.{name}"):
            if plain(require_name(name, "a parameter's name")) in taken:
                raise InputError("that name is taken; use another")
            taken.add(plain(name))
            parameter = table.parameter()
            settings.declare({name: parameter})
            if isinstance(parameter, Ranged):
                numbers.append(parameter)
    with located(place):
        for each in numbers:
            if each.at_least:
                each.at_least = find_name(each.at_least, (one.name for one in numbers), "at_least")
        settings.read({})
    return settings


def _distinct(items: Any, key: str) -> tuple[Any, ...]:
    if isinstance(items, list):
        items = [int(each) if isinstance(each, float) and each.is_integer() else each for each in items]
    usable = isinstance(items, list) and all(type(each) in (str, int) and plain(str(each)) for each in items)
    if not usable or not 2 <= len({plain(str(each)) for each in items}) == len(items) <= MAX_OPTIONS:
        raise InputError(
            f"{key} must list 2 to {MAX_OPTIONS} different names, not {quoted(items)}; "
            "letter case and signs make no difference"
        )
    return tuple(items)


class RoleTable(Table):
    help: str = ""
    params: dict[str, ParameterTable] = {}
    metrics: dict[str, MetricTable] = {}


class GameFile(RoleTable, FileTable):
    name: str
    title: str = ""
    version: int = Field(1, ge=0, lt=10**9)
    seats: int = ProgramGame.seats
    seat_advantage: bool = False
    command: list[str]
    show: list[str] = []
    timeout_seconds: float = ProgramGame.timeout_seconds
    sources: TextList = []
    rules: dict[str, ParameterTable] = {}
    roles: dict[str, RoleTable] = {}

    @field_validator("command", "show", mode="before")
    @classmethod
    def _without_shell(cls, given: Any) -> Any:
        if isinstance(given, str) or (isinstance(given, list) and any("\0" in str(each) for each in given)):
            raise ValueError(
                'there is no shell, so give the program and each argument apart: ["game", "--fast"]'
            )
        return given


def is_game_file(path: Path) -> bool:
    """Goes by the name alone, so that what is opened as a preset or a design never runs anything."""
    return path.suffix.lower() == ".py" or path.name.lower() == GAME_FILE


def read_game(path: Path) -> ProgramGame:
    origin = origin_of(path)
    with located(path):
        content = read_toml(path)
        keys = set(map(plain, content))
        if "game" in keys and "command" not in keys:
            raise InputError(f"this is a preset or a design; give the game's {GAME_FILE} or .py file")
        file = GameFile.read(content)
        if not file.command:
            raise InputError('command is empty; name the program, as in ["./game"]')
        if file.roles and (file.params or file.metrics):
            raise InputError("with roles, params and metrics go under each, as in [roles.enemy.params.speed]")
        roles: Any = tuple(_role(name, table, f"roles.{name}.") for name, table in file.roles.items())
        return ProgramGame(
            name=file.name,
            title=file.title.strip() or file.name.replace("_", " ").capitalize(),
            help=file.help,
            version=file.version,
            origin=origin,
            roles=roles or (_role("player", file, ""),),
            seats=file.seats,
            seat_advantage=file.seat_advantage,
            rules=declared_settings(MatchRules, file.rules, "rules"),
            command=tuple(file.command),
            show=tuple(file.show),
            timeout_seconds=file.timeout_seconds,
            sources=tuple(file.sources),
        )


def _role(name: str, table: RoleTable, place: str) -> ExternalRole:
    params = declared_settings(Settings, table.params, f"{place}params")
    with located(f"{place}metrics"):
        metrics = [each.metric(key) for key, each in table.metrics.items()]
        return role_of(params, metrics, name, table.help)
