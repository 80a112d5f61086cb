"""Unsaved edits to a design. Unlike a design's file they have its presets' values, and so outlive them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from workbench.model.designs import (
    Design,
    Objective,
    Opponent,
    Scenario,
    Targets,
    read_band,
    read_limit,
    read_step,
)
from workbench.model.errors import InputError
from workbench.model.gauges import Gauge, find_gauge
from workbench.model.knobs import RULES
from workbench.model.parameters import Parameter
from workbench.model.presets import Preset
from workbench.model.settings import Values, stored
from workbench.storage.designs import Draft, ScenarioTable
from workbench.storage.presets import DEFAULT, PresetLibrary
from workbench.storage.setups import Migration, PlayerTable, player_table, read_player_preset
from workbench.storage.tables import Table

T = TypeVar("T")


class OpponentTable(Table):
    name: str
    player: PlayerTable
    targets: dict[str, Any]


class DesignEditsTable(Table):
    stamp: str
    name: str
    notes: str
    start: PlayerTable
    opponents: list[OpponentTable]
    targets: dict[str, Any]
    vary: tuple[str, ...] | None
    limits: dict[str, Any]
    rules: dict[str, Any]
    steps: dict[str, Any] = {}
    scenarios: dict[str, ScenarioTable] = {}
    objective: dict[str, bool] = {}  # Its gauge's name leads to whether that is to be maximised.


def design_edits_table(design: Design, stamp: str, library: PresetLibrary) -> dict[str, Any]:
    def player(preset: Preset) -> dict[str, Any]:
        table = player_table(preset, preset.behaviour, library, portable=False)
        return table | {"rules": stored(preset.rules)}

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
        "steps": dict(design.steps),
        "scenarios": {
            each.name: {"rules": stored(each.rules), "targets": targets(each.targets)}
            for each in design.scenarios
        },
        "objective": {design.objective.gauge.name: design.objective.maximize} if design.objective else {},
    }


def read_design_edits(
    table: DesignEditsTable, path: Path | None, library: PresetLibrary
) -> tuple[Draft, list[str]]:
    """The game may have been edited since. Returns what still fits it, and the names of what does not."""
    game = library.game
    brain = game.brains.get(table.start.brain or "")
    reader = _Reader(library, game.side_of(brain) if brain else 0, [])
    opponents = [
        Opponent(each.name, reader.preset(each.player, 1 - reader.side), reader.targets(each.targets))
        for each in table.opponents
        if game.seats > 1
    ]
    if not opponents and game.seats > 1:
        opponents = [Opponent(DEFAULT, library.find(DEFAULT, 1 - reader.side))]
    objectives = reader.fitting(table.objective, lambda name, most: Objective(reader.gauge(name), most))
    design = Design(
        game,
        reader.preset(table.start, reader.side),
        tuple(opponents),
        reader.targets(table.targets),
        table.vary,
        reader.by_setting(table.limits, read_limit),
        reader.rules(table.rules),
        name=table.name,
        notes=table.notes,
        path=path,
        scenarios=tuple(
            Scenario(name, reader.rules(each.rules), reader.targets(each.targets))
            for name, each in table.scenarios.items()
        ),
        objective=next(iter(objectives.values()), None),
        steps=reader.by_setting(table.steps, read_step),
    )
    return Draft(path, design, table.stamp), [f"the design's {name}" for name in dict.fromkeys(reader.lost)]


@dataclass
class _Reader:
    library: PresetLibrary
    side: int  # The design is for this one.
    lost: list[str]

    def fitting(self, given: Mapping[str, Any], read: Callable[[str, Any], T]) -> dict[str, T]:
        found = {}
        for name, value in given.items():
            try:
                found[name] = read(name, value)
            except InputError:
                self.lost.append(name)
        return found

    def gauge(self, name: str) -> Gauge:
        return find_gauge(self.library.game, name, self.side)

    def targets(self, given: Mapping[str, Any]) -> Targets:
        bands = self.fitting(given, lambda name, band: read_band(self.gauge(name), band))
        return {self.gauge(name): band for name, band in bands.items()}

    def rules(self, given: Mapping[str, Any]) -> Values:
        read = self.library.game.rules.read_some
        return read(self.fitting(given, lambda name, value: read({name: value})[name]))

    def by_setting(self, given: Mapping[str, Any], read: Callable[[Parameter[Any], Any], T]) -> dict[str, T]:
        game = self.library.game
        known = {f"{RULES}.{name}": item for name, item in game.rules.parameters().items()}
        for brain in game.role(self.side).brains:
            known |= brain.params.parameters()
        present = {name: value for name, value in given.items() if name in known}
        return self.fitting(present, lambda name, value: read(known[name], value))

    def preset(self, table: PlayerTable, side: int) -> Preset:
        return read_player_preset(Migration(self.library.game).player(table, side), self.library, side)
