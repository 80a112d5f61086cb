"""Finds designs, and the one that a project is about: its file, and any edits that the file lacks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.model.designs import Design
from workbench.model.errors import InputError, quoted
from workbench.model.game import Game
from workbench.model.names import plain
from workbench.model.presets import Preset
from workbench.storage.library import Library
from workbench.storage.lookup import Lookup, Scope, relocated
from workbench.storage.paths import in_any_case, stored_path, typed_path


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


def find_draft(reference: str, library: Library) -> Draft:
    """The file is not read, so that a broken design keeps no project from opening."""
    if not reference:
        return Draft()
    if not reference.lower().endswith(".toml"):
        shipped = [path for path in shipped_designs(library.game) if plain(path.stem) == plain(reference)]
        reference = str(shipped[0]) if shipped else f"designs/{reference}.toml"
    return Draft(relocated(stored_path(reference, library.project), library.game))


def shared_reference(draft: Draft, library: Library) -> str:
    """Returns what leads to the draft's file in any clone of the project. It is empty if nothing does."""
    if draft.path and draft.path in shipped_designs(library.game):
        return draft.path.stem
    if draft.path and library.project and draft.path.is_relative_to(library.project):
        return draft.path.relative_to(library.project).as_posix()
    return ""


def says_the_same(one: Design, other: Design) -> bool:
    """Tells whether the two would be saved alike. The values of their presets are in other files."""

    def identity(preset: Preset) -> object:
        return preset.path or preset

    def content(design: Design) -> object:
        opponents = [(identity(each.preset), each.targets) for each in design.opponents]
        search = design.vary and set(design.vary), design.limits
        return (
            design.name,
            design.notes,
            identity(design.start),
            opponents,
            design.targets,
            search,
            design.rules,
        )

    return content(one) == content(other)
