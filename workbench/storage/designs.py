"""Design files, how they are found by name, and the draft that holds a design's unsaved edits."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.model.designs import (
    MAX_OPPONENTS,
    Band,
    Design,
    Opponent,
    Targets,
    read_band,
    read_limit,
    short_names,
)
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import SIDES, Game
from workbench.model.gauges import OPPONENT, Gauge, find_gauge
from workbench.model.names import plain, respelled
from workbench.model.presets import Preset
from workbench.model.settings import stored
from workbench.storage.disk import in_any_case, stored_path, typed_path
from workbench.storage.games import GameFinder
from workbench.storage.lookup import Lookup, Scope, relocated
from workbench.storage.presets import DEFAULT, PresetLibrary, is_preset_path
from workbench.storage.tables import FileTable, TextList, inline, read_toml, write_toml


class DesignFile(FileTable):
    game: str
    name: str = ""
    notes: str = ""
    start: str = DEFAULT
    against: TextList
    vary: TextList | None = None
    limits: dict[str, Any] = {}
    rules: dict[str, Any] = {}
    targets: dict[str, Any] = {}
    targets_against: dict[str, dict[str, Any]] = {}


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
    if len(file.against) > MAX_OPPONENTS:
        raise InputError(f"against can name {MAX_OPPONENTS} opponents, not {len(file.against):,}")
    with located("against"):
        presets = [_find(name, library, folder, 1 - side) for name in file.against]
    with located("targets_against"):
        own = respelled(file.targets_against, file.against, "opponent", short_names(file.against))
    opponents = tuple(
        Opponent(name, preset, _targets(own.get(name, {}), game, side, f"targets_against.{name}"))
        for name, preset in zip(file.against, presets, strict=True)
    )
    params = start.behaviour.brain.params
    with located("vary"):
        vary = None if file.vary is None else tuple(dict.fromkeys(map(params.require_searchable, file.vary)))
    with located("limits"):
        parameters = params.parameters()
        given = params.respelled(file.limits)
        limits = {name: read_limit(parameters[name], band) for name, band in given.items()}
    with located("rules"):
        declared = game.rules.parameters()
        given = game.rules.respelled(file.rules)
        rules = {name: declared[name].read(value) for name, value in given.items()}
    return Design(
        game, start, opponents, _targets(file.targets, game, side, "targets"), vary, limits, rules,
        {}, file.name.strip() or (path.stem if path else Design.name), file.notes, path,
    )  # fmt: skip


def design_table(design: Design, library: PresetLibrary, folder: Path | None) -> dict[str, Any]:
    """Paths in the table lead from `folder`. Without one they are absolute."""
    names = [_reference(each.preset, library, folder, each.name) for each in design.opponents]
    own = {name: _targets_table(each.targets) for name, each in zip(names, design.opponents, strict=True)}
    limits = {name: band for name, band in design.limits.items() if name in design.player.params}
    table = {
        "format": DesignFile.FORMAT,
        "game": design.game.name,
        "name": design.name,
        "notes": design.notes,
        "start": _reference(design.start, library, folder),
        "against": names,
        "vary": None if design.vary is None else design.varied,
        "limits": {name: inline(band.to_dict()) for name, band in limits.items()},
        "rules": stored(design.rules),
        "targets": _targets_table(design.targets),
        "targets_against": {name: targets for name, targets in own.items() if targets},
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
    write_toml(path, table, fresh=path != design.path)
    return replace(saved, other_rules=design.other_rules)


def _is_design(content: Mapping[str, Any]) -> bool:
    return not {"against", "targets", "targetsagainst"}.isdisjoint(map(plain, content))


def _read(path: Path) -> DesignFile:
    content = read_toml(path)
    if not _is_design(content) and "brain" in map(plain, content):
        raise InputError("this is a preset; give a design, which has `against` and `[targets]`")
    _require_keys_on_top(content)
    return DesignFile.read(content)


def _require_keys_on_top(content: Mapping[str, Any]) -> None:
    """In TOML a line belongs to the last heading above it. Limits and targets are never texts or lists."""
    content = {plain(key): table for key, table in content.items()}
    tables = {key: content.get(key) for key in ("limits", "targets", "rules")}
    if isinstance(own := content.get("targetsagainst"), Mapping):
        tables |= {f"targets_against.{name}": table for name, table in own.items()}
    for heading, table in tables.items():
        for key, given in table.items() if isinstance(table, Mapping) else ():
            # A game may well have a rule called `start`.
            strays = ("vary", "against") if heading == "rules" else DesignFile.model_fields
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
    entries = []
    for key, given in table.items():
        # Without quotes around it, TOML takes opponent.accuracy for a table.
        prefix = plain(key) in (OPPONENT, *SIDES) and key not in game.role(side).metrics
        nested = prefix and isinstance(given, Mapping)
        entries += [(f"{key}.{name}", band) for name, band in given.items()] if nested else [(key, given)]
    targets: dict[Gauge, Band] = {}
    for key, given in entries:
        with located(place):
            if (gauge := find_gauge(game, key, side)) in targets:
                raise InputError(f"{gauge.name} is given twice; remove one")
            targets[gauge] = read_band(gauge, given)
    return targets


def _targets_table(targets: Targets) -> dict[str, Any]:
    own: dict[str, Any] = {}
    theirs: dict[str, Any] = {}
    for gauge, band in targets.items():
        table = theirs if gauge.of_opponent else own
        table[gauge.metric.name] = inline(band.to_dict())
    return own | ({OPPONENT: theirs} if theirs else {})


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
        search = design.vary and set(design.vary), design.limits
        return design.name, design.notes, start, opponents, design.targets, search, design.rules

    return content(one) == content(other)
