"""A project: a folder with a workbench.toml and presets, to commit beside a game."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import field_validator

from workbench.backends.loading import default_game
from workbench.folders import BASELINE_FILE, PROJECT_FILE
from workbench.model.errors import located
from workbench.model.game import Game
from workbench.model.jobs import Setup
from workbench.model.names import plain
from workbench.stats.baselines import Pinned
from workbench.storage.baselines import read_baseline, write_baseline
from workbench.storage.designs import Draft, find_draft, shared_reference
from workbench.storage.disk import in_any_case, locked
from workbench.storage.games import GameFinder
from workbench.storage.presets import PresetLibrary
from workbench.storage.setups import SetupTable, read_setup, setup_table
from workbench.storage.tables import FileTable, Table, TextList, read_toml, toml_stamp, write_toml

EXPORTS = "exports"  # These tables are written as exports are made, apart from the rest of the file.


class ExportTable(Table):
    game: str | None = None
    format: str
    folder: str
    presets: TextList = []
    sliders: bool = False
    class_name: str = ""
    on_save: bool = False
    fields: dict[str, str] = {}
    set: dict[str, Any] = {}

    @field_validator("set", mode="before")
    @classmethod
    def _flatten(cls, given: Any) -> Any:
        """Without quotes around it, TOML takes rules.drag for a table."""
        if not isinstance(given, dict):
            return given
        groups = [key for key in given if plain(key) in ("a", "rules") and isinstance(given[key], dict)]
        nested = {f"{key}.{name}": value for key in groups for name, value in given[key].items()}
        return {key: value for key, value in given.items() if key not in groups} | nested


class ProjectFile(SetupTable, FileTable):
    game: str | None = None
    design: str | None = None
    baseline: SetupTable | None = None
    exports: dict[str, ExportTable] = {}


@dataclass(frozen=True)
class Project:
    """What the window works on. Without a `folder` it is only ever kept as unsaved work."""

    folder: Path | None
    setup: Setup
    baseline: Setup | None = None
    draft: Draft = field(default_factory=Draft)
    pinned: Pinned | None = None  # These are the baseline's figures, once it has been played.

    @cached_property
    def library(self) -> PresetLibrary:
        return PresetLibrary(self.setup.game, self.folder)

    def saves_same_as(self, other: "Project") -> bool:
        """Tells whether the two are the same in all that saving a project stores."""
        return self._saved_content() == other._saved_content()

    def _saved_content(self) -> object:
        paths = [preset.path for preset in self.setup.presets]
        inside = [path if path and self.folder in path.parents else None for path in paths]
        baseline = self.baseline and self.baseline.job, self.pinned and self.pinned.time
        return self.setup.job, inside, baseline, self.draft


def project_file(folder: Path) -> Path:
    return in_any_case(folder, PROJECT_FILE)


def project_stamp(folder: Path) -> str:
    """Returns a hash of all in the project's file that saving the project would replace."""
    return toml_stamp(project_file(folder), EXPORTS)


def enclosing_project(start: Path) -> Path | None:
    start = start.resolve()
    return next((folder for folder in (start, *start.parents) if project_file(folder).is_file()), None)


def read_project(folder: Path, find_game: GameFinder) -> Project:
    folder = folder.resolve()
    with _reading(folder) as file:
        project = project_from(file, folder, find_game)
    if file.baseline and (kept := read_baseline(folder, file.baseline, project.library)):
        return replace(project, baseline=kept[0], pinned=kept[1])
    return project


def game_of_project(folder: Path, find_game: GameFinder) -> Game:
    with _reading(folder) as file:
        return find_game(file.game)


def name_of_game(folder: Path) -> str | None:
    with _reading(folder) as file:
        return file.game


def read_project_rules(folder: Path, game: Game) -> dict[str, Any]:
    """Returns the project's rules if it is about `game`. Its players are not read, so they may be broken."""
    with _reading(folder) as file:
        about_game = game.answers_to(file.game or default_game())
        with located("rules"):
            return dict(game.rules.read(file.rules if about_game else {}))


def project_from(file: ProjectFile, folder: Path | None, find_game: GameFinder) -> Project:
    library = PresetLibrary(find_game(file.game), folder)
    setup = read_setup(file, library)
    with located("baseline"):
        baseline = read_setup(file.baseline, library) if file.baseline else None
    return Project(folder, setup, baseline, find_draft(file.design or "", library))


def project_table(project: Project, *, shared: bool) -> dict[str, Any]:
    """A `shared` table works in any clone of the folder. The other kind is for this machine."""
    library = project.library
    table = {"format": ProjectFile.FORMAT, "game": library.game.name}
    if not shared:
        table["design"] = shared_reference(project.draft, library) or str(project.draft.path or "")
    elif reference := shared_reference(project.draft, library):
        table["design"] = reference
    table |= setup_table(project.setup, library, follow=shared, portable=shared)
    if project.baseline:
        table["baseline"] = setup_table(project.baseline, library, portable=shared)
    return table


def write_project(folder: Path, project: Project) -> None:
    shared = replace(project, folder=folder.resolve())
    with locked(path := project_file(folder)):
        write_toml(path, project_table(shared, shared=True), keep=[EXPORTS])
        _write_figures(folder, shared)


def write_pinned(project: Project, settings_too: bool = False) -> None:
    """Saves the baseline's figures, and its settings if those are new. The rest of the project stays."""
    assert project.folder is not None
    with locked(path := project_file(project.folder)):
        if settings_too:
            table = project_table(project, shared=True)
            write_toml(path, {"baseline": table["baseline"]}, keep=ProjectFile.model_fields)
        _write_figures(project.folder, project)


def _write_figures(folder: Path, project: Project) -> None:
    with _reading(folder) as file:
        written = file.baseline
    if written and project.baseline and project.pinned:
        write_baseline(folder, written, project.library, project.baseline, project.pinned)
    else:
        (folder / BASELINE_FILE).unlink(missing_ok=True)


@contextmanager
def _reading(folder: Path) -> Iterator[ProjectFile]:
    """Reads the project's file, and names it in any mistake that is found meanwhile."""
    with located(path := project_file(folder)):
        yield ProjectFile.read(read_toml(path))
