"""Unsaved edits to a design, as unsaved work holds them."""

from pathlib import Path
from typing import Any

from workbench.model.designs import Design, Opponent, Targets, read_band, read_limit
from workbench.model.gauges import find_gauge
from workbench.model.presets import Preset
from workbench.model.settings import stored
from workbench.storage.drafts import Draft
from workbench.storage.library import Library
from workbench.storage.setups import PlayerTable, player_table, read_origin
from workbench.storage.tables import Table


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
