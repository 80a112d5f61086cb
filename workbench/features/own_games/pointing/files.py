"""Reads the choices from a project's game.toml, and writes them there with the add-on and a first design."""

import hashlib
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

import tomlkit

from workbench.backends.external.godot.installs import find_godot
from workbench.backends.external.godot.projects import text_of
from workbench.features.own_games.pointing.choices import NamedPlace, ProjectChoices
from workbench.features.own_games.pointing.numbers import find_tunable, names_for, snake
from workbench.features.own_games.pointing.surveys import Survey
from workbench.features.own_games.scaffolds.templates import Lineup, template
from workbench.model.errors import InputError, located, quoted
from workbench.model.external import role_of
from workbench.model.pointing import ROOT, PointedMatch
from workbench.model.settings import Settings
from workbench.storage.disk import read_text
from workbench.storage.game_files import GAME_FILE, GameFile, MetricTable, ParameterTable, read_game
from workbench.storage.tables import read_toml

DESIGN_FILE = "design.toml"

_ADDON = "addons/workbench/"
_MATCH = "pointed/match.gd"
_LEAST_TIMEOUT = 60
_TABLES = """
[match]

[roles.enemy]
# These are the numbers to tune. Each one's default is the value in the project.

[roles.player]
# This is the simulated player.
"""
_WINNABLE = """\
# The player wins about as often as not.
player.win_rate = { min = 0.35, max = 0.65 }
"""
_ENDLESS = """\
# The game cannot be won, so this says how long the player usually lasts.
match_seconds.median = {{ min = {:g}, max = {:g} }}
"""
_DESIGN = """\
format = 1
game = "{name}"
name = "A fair challenge"
start = "default"
against = ["regular"]

[targets]
{targets}"""


def stored_game(project: Path) -> GameFile | None:
    if not (path := project / GAME_FILE).exists():
        return None
    with located(path):
        return GameFile.read(read_toml(path))


def stored_choices(game: GameFile | None) -> ProjectChoices:
    if not game or not game.match or len(game.roles) != 2:
        return ProjectChoices()

    def places(tables: Mapping[str, ParameterTable | MetricTable]) -> tuple[NamedPlace, ...]:
        return tuple(NamedPlace(name, table.at) for name, table in tables.items() if table.at)

    match = game.match.match()
    enemy, player = game.roles.values()
    endings = match.start, match.won, match.lost
    return ProjectChoices(
        match.scene,
        match.player,
        *endings,
        match.seconds,
        match.score,
        places(enemy.params),
        places(player.metrics),
    )


def game_text(name: str, survey: Survey, choices: ProjectChoices) -> str:
    """Changes only what differs in the project's game.toml, if it has one."""
    path = survey.project / GAME_FILE
    seconds = choices.seconds or PointedMatch.seconds
    if path.exists():
        document: Any = tomlkit.parse(read_text(path))
    else:
        heading = template("godot", name, Lineup(two_roles=True))[GAME_FILE].partition("\n[")[0]
        document = tomlkit.parse(heading.replace("workbench_match.gd", _ADDON + _MATCH) + _TABLES)
        document["timeout_seconds"] = max(_LEAST_TIMEOUT, round(seconds))
    match = document["match"]
    for key, value in (choices.to_dict() | {"seconds": seconds if seconds % 1 else int(seconds)}).items():
        if key in ("tune", "metric") or match.get(key) == value:
            continue
        if value:
            match[key] = value
        else:
            match.pop(key, None)

    def parameter(at: str) -> tuple[dict[str, Any], list[str]]:
        with located(f"--tune {quoted(at)}"):
            found = find_tunable(survey, at)
        is_of_level = found.address.file in (
            choices.scene,
            *survey.files[choices.scene or ""][ROOT].own.scripts,
        )
        names = [found.label] * is_of_level + [f"{found.group} {found.label}", str(found.address)]
        return found.table(survey), names

    enemy, player = document["roles"].values()
    _set_tables(enemy, "params", choices.tune or (), parameter)
    _set_tables(player, "metrics", choices.metric or (), _metric)
    spaced = re.sub(r"(?m)^(\w+ = .*?(\r?\n))(?=\[roles\.)", r"\1\2", tomlkit.dumps(document))
    return with_godot(re.sub(r"\r?\n", "\r\n", spaced) if "\r\n" in spaced else spaced, survey.godot)


def require_readable(project: Path, text: str) -> None:
    """Refuses a game.toml that would not load, before it takes the place of one that does."""
    read_game(project / GAME_FILE, tomllib.loads(text))


def godot_for(project: Path, typed: str | Path | None) -> str:
    """The Godot that game.toml names stays for as long as it will do, even if it is not the first found."""
    csharp = any(project.glob("*.csproj"))
    if typed is None and (stored := stored_game(project)) and stored.command:
        program = stored.command[0]
        with suppress(InputError):
            find_godot(
                program if Path(program).name == program else project / Path(program).expanduser(),
                csharp=csharp,
            )
            return program
    return find_godot(typed, csharp=csharp)


def with_godot(text: str, godot: str) -> str:
    document: Any = tomlkit.parse(text)
    for key in "command", "show":
        if document.get(key) and document[key][0] != godot:
            document[key][0] = godot
    return tomlkit.dumps(document)


def _metric(at: str) -> tuple[dict[str, Any], list[str]]:
    *place, what = at.split(":")
    owner = " ".join(PurePosixPath(each).stem for each in place)
    is_taken = not owner.strip() and snake(what) in role_of(Settings).metrics
    return {"at": at}, [f"{'final' if is_taken else owner} {what}"]


def _set_tables(
    role: Any, key: str, places: Sequence[NamedPlace], make: Callable[[str], tuple[dict[str, Any], list[str]]]
) -> None:
    """A table that stays keeps the user's edits. Of two for one place or with one name, the later counts."""
    tables = role.get(key, {})
    stored = {table["at"]: name for name, table in tables.items() if "at" in table}
    wanted: dict[str, tuple[str, dict[str, Any], list[str]]] = {}
    for name, at in places:
        table, names = ({"at": at}, []) if at in stored else make(at)
        at = table["at"]
        if name and name in (
            each[0] for place, each in wanted.items() if place != at and place not in stored
        ):
            raise InputError(f"{quoted(name)} names two things; give one another name")
        wanted = {place: each for place, each in wanted.items() if not name or each[0] != name or place == at}
        wanted[at] = name or stored.get(at, ""), table, names
    earlier = {at: tables.pop(name) for at, name in stored.items() if wanted.get(at, ("",))[0] != name}
    unnamed = [at for at, (name, _, _) in wanted.items() if not name]
    taken = [*tables, *(name for name, _, _ in wanted.values())]
    chosen = dict(zip(unnamed, names_for([wanted[at][2] for at in unnamed], taken), strict=True))
    for at, (name, table, _) in wanted.items():
        if name and stored.get(at) == name:
            continue
        if name in tables:
            raise InputError(f"game.toml already has {quoted(name)}; give another name")
        if key not in role:
            role[key] = tomlkit.table(is_super_table=True)
        role[key][name or chosen[at]] = earlier.get(at, table)


def design_text(name: str, choices: ProjectChoices) -> str:
    """It is empty if every match is a timeout, as there is then nothing to aim at."""
    seconds = choices.seconds or PointedMatch.seconds
    targets = _WINNABLE if choices.won else _ENDLESS.format(seconds / 6, seconds / 3) if choices.lost else ""
    return targets and _DESIGN.format(name=name, targets=targets)


def addon_texts(project: Path) -> tuple[dict[str, str], tuple[str, ...]]:
    """Returns the files that would bring the add-on up to date, and a note if any replace others."""
    ours = {
        path: text for path, text in template("godot", "any", Lineup()).items() if path.startswith(_ADDON)
    }
    changed = {path: text for path, text in ours.items() if text_of(project / path) != text}
    # The user may have edited them.
    replaced = {path: text_of(project / path) for path in changed if (project / path).exists()}
    if not replaced:
        return changed, ()
    folder = f".workbench/addon-{hashlib.sha256(repr(replaced).encode()).hexdigest()[:8]}"
    copies = {f"{folder}/{path.removeprefix(_ADDON)}": text for path, text in replaced.items()}
    return changed | copies, (f"the add-on is updated, and {folder} has the files that were replaced",)
