"""Design files, how they are found by name, and the draft that holds a design's unsaved edits."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import Path
from typing import Any, TypeVar

import tomlkit

from workbench.model.designs import (
    MAX_OPPONENTS,
    MAX_SCENARIOS,
    Band,
    Design,
    Objective,
    Opponent,
    Scenario,
    Targets,
    find_setting,
    read_band,
    read_limit,
    read_step,
    setting_knob,
    short_names,
)
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Brain, Game
from workbench.model.gauges import Gauge, find_gauge
from workbench.model.knobs import RULES
from workbench.model.names import plain, respelled
from workbench.model.parameters import Parameter
from workbench.model.presets import Preset
from workbench.model.settings import stored
from workbench.storage.disk import in_any_case, stored_path, typed_path
from workbench.storage.games import GameFinder
from workbench.storage.lookup import Lookup, Scope, relocated
from workbench.storage.presets import DEFAULT, PresetLibrary, is_preset_path
from workbench.storage.tables import FileTable, Table, TextList, inline, read_toml, write_toml

T = TypeVar("T")


class ScenarioTable(Table):
    rules: dict[str, Any] = {}
    targets: dict[str, Any] = {}


class DesignFile(FileTable):
    game: str
    name: str = ""
    notes: str = ""
    start: str = DEFAULT
    against: TextList | None = None
    vary: TextList | None = None
    minimize: str = ""
    maximize: str = ""
    limits: dict[str, Any] = {}
    steps: dict[str, Any] = {}
    rules: dict[str, Any] = {}
    targets: dict[str, Any] = {}
    targets_against: dict[str, dict[str, Any]] = {}
    scenarios: dict[str, ScenarioTable] = {}


def is_design(path: Path) -> bool:
    """Tells a design's file from a preset's."""
    with located(path):
        return path.suffix.lower() == ".toml" and _is_design(read_toml(path))


def game_of_design(path: Path) -> str:
    with located(path):
        return _read(path).game


def read_design(path: Path, project: Path | None, find_game: GameFinder) -> Design:
    """Presets that it gives by name are looked for as by a command run in `project`."""
    with located(path):
        file = _read(path)
        return design_from(file, PresetLibrary(find_game(file.game), project), path.resolve())


def design_from(file: DesignFile, library: PresetLibrary, path: Path | None) -> Design:
    """Without a `path`, the paths in it lead from the working folder."""
    game = library.game
    folder = path.parent if path else Path()
    with located("start"):
        start = _find(file.start, library, folder, 0)
    side = game.side_of(start.behaviour.brain)
    brain = start.behaviour.brain
    with located("vary"):
        vary = file.vary and [find_setting(game, brain, name) for name in file.vary]
    with located("limits"):
        limits = _by_setting(file.limits, game, brain, read_limit)
    with located("steps"):
        steps = _by_setting(file.steps, game, brain, read_step)
    with located("rules"):
        rules = game.rules.read_some(file.rules)
    if len(file.scenarios) > MAX_SCENARIOS:
        raise InputError(f"a design can have {MAX_SCENARIOS} scenarios, not {len(file.scenarios):,}")
    return Design(
        game,
        start,
        _opponents(file, library, folder, side),
        _targets(file.targets, game, side, "targets"),
        vary=None if vary is None else tuple(dict.fromkeys(vary)),
        limits=limits,
        steps=steps,
        rules=rules,
        scenarios=tuple(_scenario(name, table, game, side) for name, table in file.scenarios.items()),
        objective=_objective(file, game, side),
        name=file.name.strip() or (path.stem if path else Design.name),
        notes=file.notes,
        path=path,
    )


def _opponents(file: DesignFile, library: PresetLibrary, folder: Path, side: int) -> tuple[Opponent, ...]:
    game = library.game
    names = file.against or []
    if names or file.targets_against:
        with located("against" if names else "targets_against"):
            game.require_b()
    if file.against is None and game.seats > 1:
        raise InputError("against is missing; add it")
    if len(names) > MAX_OPPONENTS:
        raise InputError(f"against can name {MAX_OPPONENTS} opponents, not {len(names):,}")
    with located("against"):
        presets = [_find(name, library, folder, 1 - side) for name in names]
    with located("targets_against"):
        own = respelled(file.targets_against, names, "opponent", short_names(names))
    return tuple(
        Opponent(name, preset, _targets(own.get(name, {}), game, side, f"targets_against.{name}"))
        for name, preset in zip(names, presets, strict=True)
    )


def _scenario(name: str, table: ScenarioTable, game: Game, side: int) -> Scenario:
    with located(f"scenarios.{name}.rules"):
        rules = game.rules.read_some(table.rules)
    return Scenario(name, rules, _targets(table.targets, game, side, f"scenarios.{name}.targets"))


def _objective(file: DesignFile, game: Game, side: int) -> Objective | None:
    if file.minimize and file.maximize:
        raise InputError("give minimize or maximize, not both; make the other one a target")
    if not (name := file.minimize or file.maximize):
        return None
    with located("maximize" if file.maximize else "minimize"):
        return Objective(find_gauge(game, name, side), bool(file.maximize))


def _by_setting(
    table: Mapping[str, Any], game: Game, brain: Brain, read: Callable[[Parameter[Any], object], T]
) -> dict[str, T]:
    found: dict[str, T] = {}
    for key, given in _dotted(table):
        if (name := find_setting(game, brain, key)) in found:
            raise InputError(f"{name} is given twice; remove one")
        found[name] = read(setting_knob(game, brain, name).parameter, given)
    return found


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Without quotes around it, TOML takes opponent.accuracy for a table. This undoes that."""
    for key, given in table.items():
        name = f"{prefix}{key}"
        inner = given.items() if isinstance(given, Mapping) else ()
        are_rules = plain(name) == RULES and {"min", "max"}.isdisjoint(plain(each) for each, _ in inner)
        nested = {each: item for each, item in inner if are_rules or isinstance(item, Mapping)}
        if not nested or len(nested) < len(given):
            yield name, {each: item for each, item in inner if each not in nested} if nested else given
        yield from _dotted(nested, f"{name}.")


def design_table(design: Design, library: PresetLibrary, folder: Path | None) -> dict[str, Any]:
    """Paths in the table lead from `folder`. Without one they are absolute."""
    names = [_reference(each.preset, library, folder, each.name) for each in design.opponents]
    own = {name: _targets_table(each.targets) for name, each in zip(names, design.opponents, strict=True)}
    known = design.settings()
    table = {
        "format": DesignFile.FORMAT,
        "game": design.game.name,
        "name": design.name,
        "notes": design.notes,
        "start": _reference(design.start, library, folder),
        "against": names or None,
        "vary": None if design.vary is None else design.varied,
        **({design.objective.key: design.objective.gauge.name} if design.objective else {}),
        "limits": _nested(
            {name: inline(band.to_dict()) for name, band in design.limits.items() if name in known}
        ),
        "steps": _nested({name: step for name, step in design.steps.items() if name in known}),
        "rules": stored(design.rules),
        "targets": _targets_table(design.targets),
        "targets_against": {name: targets for name, targets in own.items() if targets},
        "scenarios": {each.name: _scenario_table(each) for each in design.scenarios},
    }
    return {key: value for key, value in table.items() if value or value == []}


def write_design(path: Path, design: Design, project: Path | None) -> Design:
    """Returns the design as it now reads. Its own file keeps its comments; any other is replaced."""
    game = design.game
    path = path.resolve()
    if game.designs and path.is_relative_to(game.designs.resolve()):
        raise InputError(f"{path}: shipped designs are read-only; save yours in another folder")
    library = PresetLibrary(game, project)
    table = design_table(design, library, path.parent)
    saved = design_from(DesignFile.read(table), library, path)  # What would not open is never written.
    write_toml(path, table, fresh=path != design.path, prepare=partial(_renamed, design.scenarios))
    return replace(saved, other_rules=design.other_rules)


def _scenario_table(scenario: Scenario) -> dict[str, Any]:
    table = {"rules": inline(stored(scenario.rules)), "targets": _targets_table(scenario.targets)}
    return {key: value for key, value in table.items() if value}


def _renamed(scenarios: Sequence[Scenario], text: str) -> str:
    """A new scenario with the rules of one that has gone takes over its headings, and so its comments."""
    earlier = tomllib.loads(text).get("scenarios")
    if not isinstance(earlier, dict):
        return text
    names = [each.name for each in scenarios]
    gone = {
        name: table.get("rules", {})
        for name, table in earlier.items()
        if name not in names and isinstance(table, dict)
    }
    for new in (each for each in scenarios if each.name not in earlier):
        if old := next((name for name, rules in gone.items() if rules == stored(new.rules)), None):
            del gone[old]
            heading = rf"""(?m)(?<=^\[scenarios\.)(["']?){re.escape(old)}\1(?=[.\]])"""
            text = re.sub(heading, tomlkit.key(new.name).as_string().replace("\\", "\\\\"), text)
    return text


def _is_design(content: Mapping[str, Any]) -> bool:
    return not {"against", "targets", "targetsagainst", "scenarios", "minimize", "maximize"}.isdisjoint(
        map(plain, content)
    )


def _read(path: Path) -> DesignFile:
    content = read_toml(path)
    if not _is_design(content) and "brain" in map(plain, content):
        raise InputError("this is a preset; give a design, which has `[targets]`")
    _require_keys_on_top(content)
    return DesignFile.read(content)


def _require_keys_on_top(content: Mapping[str, Any]) -> None:
    """In TOML a line belongs to the last heading above it. Limits and targets are never texts or lists."""
    content = {plain(key): table for key, table in content.items()}
    tables = {key: content.get(key) for key in ("limits", "steps", "targets", "rules")}
    if isinstance(own := content.get("targetsagainst"), Mapping):
        tables |= {f"targets_against.{name}": table for name, table in own.items()}
    if isinstance(scenarios := content.get("scenarios"), Mapping):
        for name, table in scenarios.items():
            tables[f"scenarios.{name}.targets"] = table.get("targets") if isinstance(table, Mapping) else None
    for heading, table in tables.items():
        for key, given in table.items() if isinstance(table, Mapping) else ():
            # A game may well have a rule called `start`.
            strays = (
                ("vary", "against", "minimize", "maximize") if heading == "rules" else DesignFile.model_fields
            )
            if plain(key) in strays and isinstance(given, str | list):
                raise InputError(f"{key} stands below [{heading}]; move it above the first heading")


def _find(name: str, library: PresetLibrary, folder: Path, side: int) -> Preset:
    return library.find(stored_path(name, folder) if is_preset_path(name) else name, side)


def _reference(preset: Preset, library: PresetLibrary, folder: Path | None, earlier: str = "") -> str:
    """Names a preset as `earlier` did, if that still leads to it. Otherwise a path is safer than a name."""
    side = library.game.side_of(preset.behaviour.brain)
    by_name = preset.path.stem if preset.path and library.is_shipped(preset) else DEFAULT
    for name in filter(None, (earlier, by_name)):
        with suppress(InputError):
            found = _find(name, library, folder or Path(), side)
            same = found.path == preset.path if preset.path else found == preset
            if same and (folder or not is_preset_path(name)):
                return name
    if preset.path is None:
        raise InputError(f"the design names {quoted(preset.name)}, which has no file; save that preset first")
    with suppress(ValueError):  # It may be on another drive.
        return Path(os.path.relpath(preset.path, folder)).as_posix() if folder else str(preset.path)
    return str(preset.path)


def _targets(table: Mapping[str, Any], game: Game, side: int, place: str) -> Targets:
    targets: dict[Gauge, Band] = {}
    for key, given in _dotted(table):
        with located(place):
            if (gauge := find_gauge(game, key, side)) in targets:
                raise InputError(f"{gauge.name} is given twice; remove one")
            targets[gauge] = read_band(gauge, given)
    return targets


def _targets_table(targets: Targets) -> dict[str, Any]:
    return _nested({gauge.name: inline(band.to_dict()) for gauge, band in targets.items()})


def _nested(dotted: Mapping[str, Any]) -> dict[str, Any]:
    """Undoes `_dotted`. A percentile whose mean has a target too keeps its whole name as its key."""
    table: dict[str, Any] = {}
    for name, value in dotted.items():
        *owners, last = name.split(".")
        if ".".join(owners) in dotted:
            last = f"{owners.pop()}.{last}"
        reduce(lambda inner, owner: inner.setdefault(owner, {}), owners, table)[last] = value
    return table


def design_lookup(games: Iterable[Game], project: Path | None) -> Lookup:
    return Lookup.of("designs", ".toml", project, (game.designs for game in games))


def designs_beside(game: Game) -> list[Path]:
    """Lists the design.toml next to the user's own game, if there is one."""
    path = game.origin and in_any_case(game.origin.path.parent, "design.toml")
    return [path] if path and path.is_file() else []


def design_paths(games: Sequence[Game], project: Path | None) -> list[Path]:
    """Lists all designs. The project's and the user's may be for any game."""
    beside = [path for game in games for path in designs_beside(game)]
    return beside + design_lookup(games, project).files()


def find_design(wanted: str | Path, games: Iterable[Game], project: Path | None) -> Path:
    if isinstance(wanted, Path) or wanted.lower().endswith(".toml"):
        return typed_path(wanted)
    lookup = design_lookup(games, project)
    if found := lookup.find(lambda paths: [path for path in paths if plain(path.stem) == plain(wanted)]):
        return found
    names = dict.fromkeys(path.stem for path in lookup.files())
    raise InputError(
        f"unknown design {quoted(wanted)}; use the path of a .toml file, or one of: {', '.join(names)}"
    )


@dataclass(frozen=True)
class Draft:
    """A project's design: its file, and any edits that the file lacks. With neither, there is no design."""

    path: Path | None = None
    edited: Design | None = None  # Without one, the draft follows its file.
    stamp: str = ""  # This is the stamp of the file that the edits were made to.


def shipped_designs(game: Game) -> list[Path]:
    return design_lookup([game], None).files(Scope.SHIPPED)


def opening_draft(game: Game) -> Draft:
    """Returns the design that a new user finds chosen."""
    return Draft(next(iter(designs_beside(game) + shipped_designs(game)), None))


def find_draft(reference: str, library: PresetLibrary) -> Draft:
    """The file is not read, so that a broken design keeps no project from opening."""
    if not reference:
        return Draft()
    if not reference.lower().endswith(".toml"):
        shipped = [path for path in shipped_designs(library.game) if plain(path.stem) == plain(reference)]
        reference = str(shipped[0]) if shipped else f"designs/{reference}.toml"
    return Draft(relocated(stored_path(reference, library.project), library.game))


def shared_reference(draft: Draft, library: PresetLibrary) -> str:
    """Returns what leads to the draft's file in any clone of the project. It is empty if nothing does."""
    if draft.path and draft.path in shipped_designs(library.game):
        return draft.path.stem
    if draft.path and library.project and draft.path.is_relative_to(library.project):
        return draft.path.relative_to(library.project).as_posix()
    return ""


def same_design(one: Design, other: Design) -> bool:
    """Tells whether the two would be saved alike. The values of their presets are in other files."""

    def content(design: Design) -> object:
        start = design.start.path or design.start
        opponents = [(each.preset.path or each.preset, each.targets) for each in design.opponents]
        search = design.vary and set(design.vary), design.limits, design.steps, design.objective
        return (
            design.name,
            design.notes,
            start,
            opponents,
            design.targets,
            design.scenarios,
            search,
            design.rules,
        )

    return content(one) == content(other)
