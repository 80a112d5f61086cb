"""Unsaved work: all that the window holds, kept on this machine to outlive a quit or a crash."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from workbench.model.designs import Design, Opponent, Targets, read_band, read_limit
from workbench.model.errors import located
from workbench.model.gauges import find_gauge
from workbench.model.jobs import Setup
from workbench.model.presets import Preset
from workbench.model.settings import stored
from workbench.stats.intervals import Estimate
from workbench.stats.results import as_dicts
from workbench.storage.baselines import PinnedTable, pinned_from, pinned_table
from workbench.storage.designs import Draft, opening_draft
from workbench.storage.disk import MAX_KEPT_BYTES, write_text
from workbench.storage.games import GameFinder
from workbench.storage.presets import PresetLibrary
from workbench.storage.projects import Project, ProjectFile, project_from, project_table
from workbench.storage.setups import (
    Migration,
    PlayerTable,
    SetupTable,
    defaults_of,
    player_table,
    read_behaviour,
    read_player_preset,
    read_setup,
    setup_table,
)
from workbench.storage.tables import Table, read_json


class OpponentTable(Table):
    name: str
    player: PlayerTable
    targets: dict[str, Any]


class DesignEditsTable(Table):
    """Unsaved edits to a design. Unlike a design's file it has its presets' values, so it outlives them."""

    stamp: str
    name: str
    notes: str
    start: PlayerTable
    opponents: list[OpponentTable]
    targets: dict[str, Any]
    vary: tuple[str, ...] | None
    limits: dict[str, Any]
    rules: dict[str, Any]


def _design_edits_table(design: Design, stamp: str, library: PresetLibrary) -> dict[str, Any]:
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


def _read_design_edits(table: DesignEditsTable, path: Path | None, library: PresetLibrary) -> Draft:
    game = library.game
    start = read_player_preset(table.start, library, 0)
    side = game.side_of(start.behaviour.brain)

    def targets(given: dict[str, Any]) -> Targets:
        gauges = {name: find_gauge(game, name, side) for name in given}
        return {gauge: read_band(gauge, given[name]) for name, gauge in gauges.items()}

    opponents = tuple(
        Opponent(each.name, read_player_preset(each.player, library, 1 - side), targets(each.targets))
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


@dataclass(frozen=True)
class HistoryEntry:
    """Settings that were tried, and A's headline figures after so many matches."""

    setup: Setup
    matches: int
    figures: dict[str, Estimate]
    failed: int = 0


@dataclass(frozen=True)
class Workspace:
    """The window's work, with the state of its files, to tell what changed while the window was closed."""

    project: Project
    history: tuple[HistoryEntry, ...] = ()
    project_stamp: str = ""
    unsaved: bool = False  # It differed from the project's file.
    conflicts: tuple[str, ...] = ()  # These files had changed under unsaved edits.
    source_hash: str = ""  # The user's own game has no version to rely on, so this stands for one.
    lost: tuple[str, ...] = ()  # These edits were read, but no longer fit the game.


class HistoryTable(Table):
    setup: SetupTable
    matches: int
    figures: dict[str, Estimate]
    failed: int = 0


class WorkspaceFile(ProjectFile):
    game_version: int
    saved_presets: Annotated[tuple[PlayerTable, ...], Field(min_length=1, max_length=2)]
    project_stamp: str
    unsaved: bool
    conflicts: tuple[Literal["project", "a", "b"], ...]
    history: list[HistoryTable]
    pinned: PinnedTable | None = None
    design_edits: DesignEditsTable | None = None
    edition: str = ""  # This is the game's source hash.
    defaults: dict[str, dict[str, Any]] = {}

    def migrated(self, migration: Migration) -> tuple[Self, tuple[str, ...]]:
        """Returns the file as it fits the edited game, and the edits on the sliders that were lost."""
        fitted = migration.setup(self)
        lost = tuple(dict.fromkeys(migration.lost))
        # What was pinned or tried keeps its values, whatever has become of the defaults.
        keeping = Migration(migration.game)
        # Like the players themselves, they follow the defaults only if they have no file.
        origins = (
            saved.model_copy(update={"preset": player and player.preset})
            for saved, player in zip(
                self.saved_presets, (self.a, self.b)[: len(migration.game.sides)], strict=False
            )
        )
        tried = (keeping.setup(each.setup) for each in self.history)
        changes = {
            "baseline": self.baseline and keeping.setup(self.baseline),
            "saved_presets": tuple(migration.player(each, side) for side, each in enumerate(origins)),
            "history": [HistoryTable(setup=setup, matches=0, figures={}) for setup in tried],
        }
        return fitted.model_copy(update=changes), lost


def read_workspace(
    path: Path, folder: Path | None, find_game: GameFinder, source_hash: str = ""
) -> Workspace:
    with located(path):
        file = WorkspaceFile.read(read_json(path, MAX_KEPT_BYTES))
        lost: tuple[str, ...] = ()
        if file.edition != source_hash:
            file, lost = file.migrated(Migration(find_game(file.game), file.defaults))
        project = project_from(file, folder, find_game)
        if project.baseline and file.pinned:
            project = replace(project, pinned=pinned_from(file.pinned, project.baseline.job))
        if file.design_edits:
            draft = _read_design_edits(file.design_edits, project.draft.path, project.library)
            project = replace(project, draft=draft)
        elif file.design is None and folder is None:  # It was kept before there were designs.
            project = replace(project, draft=opening_draft(project.setup.game))
        setup = project.setup
        same_game = file.game_version == setup.game.version
        for side, saved in enumerate(file.saved_presets):
            preset = replace(setup.presets[side], behaviour=read_behaviour(saved, setup.game))
            setup = setup.with_origin(side, preset)
        history = tuple(
            HistoryEntry(
                read_setup(entry.setup, project.library),
                entry.matches,
                entry.figures if same_game else {},
                entry.failed,
            )
            for entry in file.history
        )
    project = replace(project, setup=setup)
    return Workspace(project, history, file.project_stamp, file.unsaved, file.conflicts, source_hash, lost)


def write_workspace(path: Path, workspace: Workspace) -> None:
    project = workspace.project
    table = project_table(project, shared=False) | {
        "game_version": project.setup.game.version,
        "saved_presets": [preset.behaviour.to_dict() for preset in project.setup.presets],
        "project_stamp": workspace.project_stamp,
        "unsaved": workspace.unsaved,
        "conflicts": workspace.conflicts,
        "history": [
            {
                "setup": setup_table(entry.setup, project.library, portable=False),
                "matches": entry.matches,
                "figures": as_dicts(entry.figures),
                "failed": entry.failed,
            }
            for entry in workspace.history
        ],
    }
    if project.pinned:
        table["pinned"] = pinned_table(project.pinned)
    if workspace.source_hash:
        table |= {"edition": workspace.source_hash, "defaults": defaults_of(project.setup.game)}
    if edited := project.draft.edited:
        table["design_edits"] = _design_edits_table(edited, project.draft.stamp, project.library)
    write_text(path, json.dumps(table), MAX_KEPT_BYTES)
