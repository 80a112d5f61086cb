"""The games that the user has added on this machine, and so allows a file to name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from workbench.folders import home_folder
from workbench.model.errors import located
from workbench.model.names import require_once
from workbench.storage.locks import locked
from workbench.storage.paths import real_path
from workbench.storage.tables import File, Table
from workbench.storage.toml import read_toml, write_toml


class AddedGame(NamedTuple):
    title: str
    path: Path

    def to_dict(self) -> dict[str, str]:
        return {"title": self.title, "path": str(self.path)}


class _GameTable(Table):
    title: str = ""
    path: str


class _ListFile(File):
    games: dict[str, _GameTable] = {}


def added_games() -> dict[str, AddedGame]:
    with located(path := _path()):
        games = _ListFile.read(read_toml(path)).games if path.exists() else {}
        require_once(games)
        return {
            name: AddedGame(each.title or name, real_path(each.path, path.parent))
            for name, each in games.items()
        }


@contextmanager
def editing_added_games() -> Iterator[dict[str, AddedGame]]:
    """The list is saved afterwards, and no other window or command can change it meanwhile."""
    with locked(_path()):
        yield (games := added_games())
        tables = {name: each.to_dict() for name, each in games.items()}
        write_toml(_path(), {"format": _ListFile.FORMAT, "games": tables})


def _path() -> Path:
    return home_folder() / "games.toml"
