"""Unsaved work: all that the window holds, kept on this machine to outlive a quit or a crash."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from workbench.model.errors import located
from workbench.model.game import SIDES
from workbench.model.jobs import Setup
from workbench.model.settings import stored
from workbench.stats.intervals import Estimate
from workbench.stats.results import as_dicts
from workbench.storage.baselines import PinnedTable, pinned_from, pinned_table
from workbench.storage.design_edits import DesignEditsTable, design_edits_table, read_design_edits
from workbench.storage.designs import opening_draft
from workbench.storage.disk import MAX_KEPT_BYTES, write_text
from workbench.storage.games import GameFinder
from workbench.storage.projects import Project, ProjectFile, project_from, project_table
from workbench.storage.setups import (
    Migration,
    PlayerTable,
    SetupTable,
    defaults_of,
    read_behaviour,
    read_setup,
    setup_table,
)
from workbench.storage.tables import Table, read_json


@dataclass(frozen=True)
class HistoryEntry:
    """Settings that were tried, and the headline figures after so many matches."""

    setup: Setup
    matches: int
    figures: dict[str, Estimate]
    failed: int = 0
    felt: str = ""  # The user said this after they last played against them.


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
    felt: str = ""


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
        sides = migration.game.sides
        fitted = migration.setup(self)
        lost = list(dict.fromkeys(migration.lost))
        if self.b and not fitted.b:
            saved = self.saved_presets[-1].params
            lost += [
                f"b.{name} = {value}" for name, value in self.b.params.items() if value != saved.get(name)
            ]
        # What was pinned or tried keeps its values, whatever has become of the defaults.
        keeping = Migration(migration.game)
        # Like the players themselves, they follow the defaults only if they have no file.
        origins = (
            migration.player(saved.model_copy(update={"preset": player and player.preset}), side)
            for side, saved, player in zip(sides, self.saved_presets, (self.a, self.b), strict=False)
        )
        tried = ((keeping.setup(each.setup), each.felt) for each in self.history)
        changes = {
            "baseline": self.baseline and keeping.setup(self.baseline),
            "saved_presets": tuple(origins),
            "history": [HistoryTable(setup=setup, matches=0, figures={}, felt=felt) for setup, felt in tried],
            # A project's file that names a B cannot be read once the game has one seat.
            "unsaved": self.unsaved or len(sides) < len(self.saved_presets),
            "conflicts": tuple(each for each in self.conflicts if each not in SIDES[len(sides) :]),
        }
        return fitted.model_copy(update=changes), tuple(lost)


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
            draft, unfit = read_design_edits(file.design_edits, project.draft.path, project.library)
            lost += tuple(unfit)
            project = replace(project, draft=draft)
        elif file.design is None and folder is None:  # It was kept before there were designs.
            project = replace(project, draft=opening_draft(project.setup.game))
        setup = project.setup
        same_game = file.game_version == setup.game.version
        for side, saved in enumerate(file.saved_presets):
            behaviour, rules = read_behaviour(saved, setup.game), setup.game.rules.read_some(saved.rules)
            setup = setup.with_origin(side, replace(setup.presets[side], behaviour=behaviour, rules=rules))
        history = tuple(
            HistoryEntry(
                read_setup(entry.setup, project.library),
                entry.matches,
                entry.figures if same_game else {},
                entry.failed,
                entry.felt,
            )
            for entry in file.history
        )
    project = replace(project, setup=setup)
    return Workspace(project, history, file.project_stamp, file.unsaved, file.conflicts, source_hash, lost)


def write_workspace(path: Path, workspace: Workspace) -> None:
    project = workspace.project
    table = project_table(project, shared=False) | {
        "game_version": project.setup.game.version,
        "saved_presets": [
            preset.behaviour.to_dict() | {"rules": stored(preset.rules)} for preset in project.setup.presets
        ],
        "project_stamp": workspace.project_stamp,
        "unsaved": workspace.unsaved,
        "conflicts": workspace.conflicts,
        "history": [
            {
                "setup": setup_table(entry.setup, project.library, portable=False),
                "matches": entry.matches,
                "figures": as_dicts(entry.figures),
                "failed": entry.failed,
                "felt": entry.felt,
            }
            for entry in workspace.history
        ],
    }
    if project.pinned:
        table["pinned"] = pinned_table(project.pinned)
    if workspace.source_hash:
        table |= {"edition": workspace.source_hash, "defaults": defaults_of(project.setup.game)}
    if edited := project.draft.edited:
        table["design_edits"] = design_edits_table(edited, project.draft.stamp, project.library)
    write_text(path, json.dumps(table), MAX_KEPT_BYTES)
