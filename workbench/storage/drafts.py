"""The design that a project is about: its file, and any edits that the file does not have yet."""

from dataclasses import dataclass
from pathlib import Path

from workbench.model.designs import Design
from workbench.model.game import Game
from workbench.model.names import plain
from workbench.model.presets import Preset
from workbench.storage.design_lookup import designs_beside
from workbench.storage.library import Library
from workbench.storage.paths import files_under, stored_path


@dataclass(frozen=True)
class Draft:
    """With neither a file nor edits, there is no design."""

    path: Path | None = None
    edited: Design | None = None  # without one, it follows its file
    stamp: str = ""  # of the file that the edits were made to


def shipped_designs(game: Game) -> list[Path]:
    return files_under(game.designs.resolve(), ".toml") if game.designs else []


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
    return Draft(stored_path(reference, library.project))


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
