"""The games that the user has added on this machine, and so allows a file to name."""

from pathlib import Path

from workbench.files.tables import File, Table
from workbench.files.toml import read_toml, write_toml
from workbench.folders import home_folder
from workbench.model.errors import located


class AddedGame(Table):
    title: str
    path: Path


class _ListFile(File):
    games: dict[str, AddedGame] = {}


def added_games() -> dict[str, AddedGame]:
    with located(path := _path()):
        return _ListFile.read(read_toml(path)).games if path.exists() else {}


def write_added_games(games: dict[str, AddedGame]) -> None:
    write_toml(_path(), _ListFile(format=_ListFile.FORMAT, games=games).model_dump(mode="json"))


def _path() -> Path:
    return home_folder() / "games.toml"
