"""game.toml, which declares a game in another program. Reading it runs nothing."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from workbench.backends.loading import origin_of
from workbench.model.errors import InputError, located
from workbench.model.external import ExternalRole, ProgramGame, role_of
from workbench.model.names import plain
from workbench.model.settings import MatchRules, Settings
from workbench.storage.declarations import MetricTable, ParameterTable, declared_settings
from workbench.storage.tables import File, Table, Texts
from workbench.storage.toml import read_toml

GAME_FILE = "game.toml"


class RoleTable(Table):
    help: str = ""
    params: dict[str, ParameterTable] = {}
    metrics: dict[str, MetricTable] = {}


class GameFile(RoleTable, File):
    name: str
    title: str = ""
    version: int = Field(1, ge=0, lt=10**9)
    command: list[str]
    show: list[str] = []
    timeout_seconds: float = ProgramGame.timeout_seconds
    sources: Texts = []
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
    """By its name alone, so that what is opened as a preset or a design never turns out to run something."""
    return path.suffix.lower() == ".py" or path.name.lower() == GAME_FILE


def _is_game(content: Mapping[str, Any]) -> bool:
    return "command" in map(plain, content)


def read_game(path: Path) -> ProgramGame:
    origin = origin_of(path)
    with located(path):
        content = read_toml(path)
        if not _is_game(content) and "game" in map(plain, content):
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
