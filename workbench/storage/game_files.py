"""game.toml, which declares a game in another program. Reading it runs nothing."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import Field, field_validator

from workbench.backends.external.godot.starts import project_folder, uses_addon
from workbench.backends.external.godot.values import Literal, ProjectValues
from workbench.backends.loading import origin_of
from workbench.model.errors import InputError, located, quoted
from workbench.model.external import ExternalRole, ProgramGame, role_of
from workbench.model.metrics import Metric
from workbench.model.names import find_name, plain, require_name
from workbench.model.parameters import Choice, Mix, Number, Order, Parameter, Ranged, Switch, Whole
from workbench.model.pointing import (
    BOT_FILE,
    Address,
    BotLimits,
    PointedMatch,
    PointedValue,
    Pointing,
    project_path,
)
from workbench.model.settings import MatchRules, Settings
from workbench.model.weights import Weights
from workbench.stats.round_numbers import round_up
from workbench.storage.tables import FileTable, Table, TextList, read_toml

S = TypeVar("S", bound=Settings)

GAME_FILE = "game.toml"
BOT_PRESETS = Path(__file__).parents[1] / "templates" / "bot_presets"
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
    at: str = ""

    def metric(self, name: str) -> Metric:
        label = self.label or name.replace("_", " ").capitalize()
        return Metric(name, label, **self.model_dump(exclude={"label", "at"}))


class ParameterTable(Table):
    kind: str = ""
    at: str = ""
    default: Any = None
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
        if self.default is None:
            raise InputError(
                "default is missing" + ("; the project's files do not state it" if self.at else "")
            )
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

    def following(self, value: Literal | None) -> Self:
        """Returns it with the project's value, if that is known, as its default. The range widens to fit."""
        if self.options or plain(self.kind) not in ("", "number", "whole", "switch"):
            raise InputError("a parameter with at is a number, a whole number or a switch")
        if value is None or isinstance(value, bool):
            return self if value is None else self.model_copy(update={"default": value})
        if self.min is None or self.max is None:
            return self.model_copy(update={"default": value})
        # A variable that holds a whole number must go on doing so.
        is_whole = isinstance(value, int) and not any(
            each % 1 for each in (self.min, self.max, self.step or 1)
        )
        kind = self.kind or ("whole" if is_whole else "number")
        ends = {"min": min(self.min, value), "max": max(self.max, value)}
        return self.model_copy(update={"kind": kind, "default": value, **ends})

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


class MatchTable(Table):
    scene: str
    player: str
    start: TextList = []
    won: TextList = []
    lost: TextList = []
    seconds: float = Field(PointedMatch.seconds, gt=0, le=86_400)
    score: str = ""
    bot: str = BOT_FILE

    def match(self) -> PointedMatch:
        scene, bot = project_path(self.scene), project_path(self.bot)
        start, won, lost = map(tuple, (self.start, self.won, self.lost))
        return PointedMatch(scene, self.player, start, won, lost, self.seconds, self.score, bot)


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
    match: MatchTable | None = None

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


def read_game(path: Path, draft: dict[str, Any] | None = None) -> ProgramGame:
    """A `draft` is read in place of the file's content."""
    origin = origin_of(path)
    with located(path):
        content = read_toml(path) if draft is None else draft
        keys = set(map(plain, content))
        if "game" in keys and "command" not in keys:
            raise InputError(f"this is a preset or a design; give the game's {GAME_FILE} or .py file")
        file = GameFile.read(content)
        if not file.command:
            raise InputError('command is empty; name the program, as in ["./game"]')
        if file.roles and (file.params or file.metrics):
            raise InputError("with roles, params and metrics go under each, as in [roles.enemy.params.speed]")
        project = ProjectValues(project_folder(file.command, path))
        pointing = _pointing(file, project)
        has_bot = pointing.match is not None and pointing.match.has_supplied_bot
        roles: Any = tuple(
            _role(name, table, f"roles.{name}.", BotLimits if has_bot and side else Settings)
            for side, (name, table) in enumerate(file.roles.items())
        )
        # These files give the defaults and the bot's play, so the game is another once they change.
        read = [*project.originals, *([pointing.match.bot] if pointing.match else [])]
        return ProgramGame(
            name=file.name,
            title=file.title.strip() or file.name.replace("_", " ").capitalize(),
            help=file.help,
            version=file.version,
            origin=origin_of(path, (project.project / each for each in read)) if read else origin,
            roles=roles or (_role("player", file, ""),),
            seats=file.seats,
            seat_advantage=file.seat_advantage,
            rules=declared_settings(MatchRules, file.rules, "rules"),
            command=tuple(file.command),
            show=tuple(file.show),
            timeout_seconds=file.timeout_seconds,
            sources=tuple(file.sources),
            pointing=pointing,
            presets=BOT_PRESETS if has_bot else None,
            opening=("default", "regular" if has_bot else "default"),
        )


def _pointing(file: GameFile, project: ProjectValues) -> Pointing:
    """It also gives each table with an address the project's value as its default."""
    roles = {f"roles.{name}.": table for name, table in file.roles.items()} or {"": file}
    (prefix, first), *others = roles.items()
    for place, role in others if others or file.seats == 1 else roles.items():
        if name := next((name for name, table in role.params.items() if table.at), None):
            raise InputError(
                f"{place}params.{name}: a project has one value for all seats. "
                "Only rules can have at, and the parameters of a single seat or of the first of two roles"
            )
    params = _places(first.params, f"{prefix}params", project)
    rules = _places(file.rules, "rules", project)
    addresses = [project.find(each.address).home for each in (*params.values(), *rules.values())]
    if twice := [each for each, count in Counter(addresses).items() if count > 1]:
        raise InputError(f"two parameters are at {quoted(str(twice[0]))}; remove one")
    totals = tuple(
        {table.count or name: table.at for name, table in role.metrics.items() if table.at}
        for role in roles.values()
    )
    if (addresses or file.match) and not uses_addon(file.command):
        raise InputError("at and [match] are for Godot, and the command does not start its add-on")
    if any(totals) and not file.match:
        raise InputError(
            "a metric with at needs a [match] table; in a match script, give the total to finish"
        )
    if file.match and [*file.roles][1:] != ["player"]:
        raise InputError("[match] needs two roles: [roles.enemy], and then [roles.player]")
    with located("match"):
        return Pointing(params, rules, file.match.match() if file.match else None, totals)


def _places(tables: dict[str, ParameterTable], place: str, project: ProjectValues) -> dict[str, PointedValue]:
    found = {}
    for name, table in tables.items():
        if table.at:
            with located(f"{place}.{name}"):
                address = Address.read(table.at)
                tables[name] = table = table.following(project.get(address))
                found[name] = PointedValue(address, table.parameter().convert(table.default))
    return found


def _role(name: str, table: RoleTable, place: str, base: type[Settings] = Settings) -> ExternalRole:
    params = declared_settings(base, table.params, f"{place}params")
    with located(f"{place}metrics"):
        metrics = [each.metric(key) for key, each in table.metrics.items()]
        return role_of(params, metrics, name, table.help)
