"""The designs that can be found by name: the project's, then the user's, then shipped."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from workbench.model.errors import InputError, quoted
from workbench.model.game import Game
from workbench.model.names import plain
from workbench.storage.folders import home_folder
from workbench.storage.paths import files_under, in_any_case, typed_path

_BESIDE = "design.toml"


def design_folders(games: Iterable[Game], project: Path | None) -> list[Path]:
    """A new design belongs in the first."""
    folders = (
        project and in_any_case(project, "designs"),
        home_folder() / "designs",
        *(game.designs for game in games),
    )
    return [folder.resolve() for folder in folders if folder]


def designs_beside(game: Game) -> list[Path]:
    """The design.toml next to the user's own game, if there is one."""
    path = game.origin and in_any_case(game.origin.path.parent, _BESIDE)
    return [path] if path and path.is_file() else []


def design_paths(games: Sequence[Game], project: Path | None) -> list[Path]:
    """The project's and the user's may be of any game."""
    beside = [path for game in games for path in designs_beside(game)]
    return beside + [
        path for folder in design_folders(games, project) for path in files_under(folder, ".toml")
    ]


def find_design(wanted: str | Path, games: Iterable[Game], project: Path | None) -> Path:
    if isinstance(wanted, Path) or wanted.lower().endswith(".toml"):
        return typed_path(wanted)
    shelves = [files_under(folder, ".toml") for folder in design_folders(games, project)]
    for paths in shelves:
        found = [path for path in paths if plain(path.stem) == plain(wanted)]
        if len(found) > 1:
            raise InputError(f"both {found[0]} and {found[1]} have that name; give the path of one")
        if found:
            return found[0]
    names = dict.fromkeys(path.stem for paths in shelves for path in paths)
    raise InputError(
        f"unknown design {quoted(wanted)}; use the path of a .toml file, or one of: {', '.join(names)}"
    )
