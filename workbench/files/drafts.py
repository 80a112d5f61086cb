"""The design that a project is about: its file, and any edits that the file does not have yet."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.files.design_shelves import designs_beside
from workbench.files.library import Library, toml_files
from workbench.files.setups import PlayerTable, player_table, read_origin
from workbench.files.tables import Table
from workbench.model.designs import Design, Opponent, Targets, read_band, read_limit
from workbench.model.game import Game
from workbench.model.gauges import find_gauge
from workbench.model.names import plain
from workbench.model.presets import Preset
from workbench.model.settings import stored


@dataclass(frozen=True)
class Draft:
    """With neither a file nor edits, there is no design."""

    path: Path | None = None
    edited: Design | None = None  # without one, it follows its file
    stamp: str = ""  # of the file that the edits were made to


def shipped_designs(game: Game) -> list[Path]:
    return toml_files(game.designs.resolve()) if game.designs else []


def opening_draft(game: Game) -> Draft:
    """What a new user finds chosen."""
    return Draft(next(iter(designs_beside(game) + shipped_designs(game)), None))


def find_draft(reference: str, library: Library) -> Draft:
    """The file is not read, so that a broken design keeps no project from opening."""
    if not reference:
        return Draft()
    if not reference.lower().endswith(".toml"):
        shipped = [path for path in shipped_designs(library.game) if plain(path.stem) == plain(reference)]
        reference = str(shipped[0]) if shipped else f"designs/{reference}.toml"
    return Draft(((library.project or Path()) / reference.replace("\\", "/")).resolve())


def shared_reference(draft: Draft, library: Library) -> str:
    """What leads to its file in any clone of the project. Empty if nothing does."""
    if draft.path and draft.path in shipped_designs(library.game):
        return draft.path.stem
    if draft.path and library.project and draft.path.is_relative_to(library.project):
        return draft.path.relative_to(library.project).as_posix()
    return ""


def says_the_same(one: Design, other: Design) -> bool:
    """Whether their files would. What a preset holds is its own file's affair."""

    def place(preset: Preset) -> object:
        return preset.path or preset

    def essence(design: Design) -> object:
        opponents = [(place(each.preset), each.targets) for each in design.opponents]
        search = design.vary and set(design.vary), design.limits
        return design.name, design.notes, place(design.start), opponents, design.targets, search, design.rules

    return essence(one) == essence(other)


class OpponentTable(Table):
    name: str
    player: PlayerTable
    targets: dict[str, Any]


class EditsTable(Table):
    """Unlike a design's file it has its presets' values, so it outlives their files."""

    stamp: str
    name: str
    notes: str
    start: PlayerTable
    opponents: list[OpponentTable]
    targets: dict[str, Any]
    vary: tuple[str, ...] | None
    limits: dict[str, Any]
    rules: dict[str, Any]


def edits_table(design: Design, stamp: str, library: Library) -> dict[str, Any]:
    def player(preset: Preset) -> dict[str, Any]:
        return player_table(preset, preset.behaviour, library, portable=False)

    def targets(given: Targets) -> dict[str, Any]:
        return {gauge.name: band.to_dict() for gauge, band in given.items()}

    return {
        "stamp": stamp,
        "name": design.name,
        "notes": design.notes,
        "start": player(design.start),
        "opponents": [
            {"name": each.name, "player": player(each.preset), "targets": targets(each.targets)}
            for each in design.opponents
        ],
        "targets": targets(design.targets),
        "vary": design.vary,
        "limits": {name: band.to_dict() for name, band in design.limits.items()},
        "rules": stored(design.rules),
    }


def read_edits(table: EditsTable, path: Path | None, library: Library) -> Draft:
    game, start = library.game, read_origin(table.start, library, 0)
    side = game.side_of(start.behaviour.brain)

    def targets(given: dict[str, Any]) -> Targets:
        return {(gauge := find_gauge(game, name, side)): read_band(gauge, given[name]) for name in given}

    opponents = tuple(
        Opponent(each.name, read_origin(each.player, library, 1 - side), targets(each.targets))
        for each in table.opponents
    )
    known = {
        name: item for brain in game.role(side).brains for name, item in brain.params.parameters().items()
    }
    limits = {name: read_limit(known[name], band) for name, band in table.limits.items() if name in known}
    rules = {name: value for name, value in game.rules.read(table.rules).items() if name in table.rules}
    design = Design(
        game, start, opponents, targets(table.targets), table.vary, limits, rules,
        name=table.name, notes=table.notes, path=path,
    )  # fmt: skip
    return Draft(path, design, table.stamp)
