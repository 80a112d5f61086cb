"""Looks for a file by name: in the project, then among the user's own, then among those shipped."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from workbench.folders import home_folder
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.storage.disk import files_under, in_any_case


class Scope(StrEnum):
    PROJECT = "project"
    USER = "user"
    SHIPPED = "shipped"
    GAME = "game"  # Only presets have this scope. They lie beside the file of the user's own game.


@dataclass(frozen=True)
class Lookup:
    """The folders for one kind of file, nearest first. A nearer file hides a farther one of the same name."""

    folders: tuple[tuple[Scope, Path], ...]
    suffix: str

    @classmethod
    def of(
        cls, kind: str, suffix: str, project: Path | None, shipped: Iterable[Path | None] = (), own: str = ""
    ) -> "Lookup":
        """`kind` names the project's folder and the user's. The user's files lie in its subfolder `own`."""
        places = [
            (Scope.PROJECT, project and in_any_case(project, kind)),
            (Scope.USER, home_folder() / kind / own),
            *((Scope.SHIPPED, folder) for folder in shipped),
        ]
        return cls(tuple((scope, folder.resolve()) for scope, folder in places if folder), suffix)

    @property
    def nearest(self) -> Path:
        """A new file belongs in this folder."""
        return self.paths[0]

    @property
    def paths(self) -> list[Path]:
        return [folder for _, folder in self.folders]

    def folder(self, scope: Scope) -> Path | None:
        return next((folder for its_scope, folder in self.folders if its_scope is scope), None)

    def files(self, scope: Scope | None = None) -> list[Path]:
        """Lists the files of one scope, or else all."""
        folders = (folder for its_scope, folder in self.folders if scope in (None, its_scope))
        return [path for folder in folders for path in files_under(folder, self.suffix)]

    def find(self, matching: Callable[[list[Path]], list[Path]]) -> Path | None:
        """Returns the one file that `matching` picks, from the nearest folder in which it picks any."""
        for folder in self.paths:
            if found := only_one(matching(files_under(folder, self.suffix))):
                return found
        return None


def only_one(found: list[Path]) -> Path | None:
    """`found` are the files that answer to a name."""
    if len(found) > 1:
        raise InputError(f"both {found[0]} and {found[1]} have that name; give the path of one")
    return found[0] if found else None


def relocated(path: Path, game: Game) -> Path:
    """Returns the shipped file that a stale path stands for. Any other path is returned as it is.

    Earlier releases shipped their files in workbench/games/GAME/presets and workbench/games/GAME/designs,
    and a design, a remembered export or the window's layout may hold such a path.
    """
    folder = {"presets": game.presets, "designs": game.designs}.get(path.parent.name)
    was_shipped = path.parts[-5:-2] == ("workbench", "games", game.name)
    if folder and was_shipped and not os.path.lexists(path) and os.path.lexists(folder / path.name):
        return (folder / path.name).resolve()
    return path
