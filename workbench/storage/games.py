"""Finds games. A name, as in a file, leads only to one that is installed, or that the user added or gave."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from workbench.backends import loading
from workbench.folders import home_folder
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Game
from workbench.model.names import find_name, plain, require_once
from workbench.storage.disk import in_any_case, locked, real_path
from workbench.storage.game_files import GAME_FILE, read_game
from workbench.storage.tables import FileTable, Table, read_toml, write_toml

GameChoice = str | Path | Game
GameFinder = Callable[[str | None], Game]  # None asks for the first game.


class AddedGame(NamedTuple):
    title: str
    path: Path

    def to_dict(self) -> dict[str, str]:
        return {"title": self.title, "path": str(self.path)}


_given: dict[str, AddedGame] = {}  # These were given by their paths, since this process began.
_registered: dict[Path, Game] = {}  # Names lead to these versions. A newer one may yet fail its trial.
_following_edits = True


class _GameTable(Table):
    title: str = ""
    path: str


class _ListFile(FileTable):
    games: dict[str, _GameTable] = {}


def added_games() -> dict[str, AddedGame]:
    """Returns the games that the user has added on this machine, and so allows a file to name."""
    path = _list_path()
    with located(path):
        games = _ListFile.read(read_toml(path)).games if path.exists() else {}
        require_once(games)
        return {
            name: AddedGame(each.title or name, real_path(each.path, path.parent))
            for name, each in games.items()
        }


@contextmanager
def editing_added_games() -> Iterator[dict[str, AddedGame]]:
    """Saves the list afterwards. No other window or command can change it meanwhile."""
    with locked(_list_path()):
        games = added_games()
        yield games
        tables = {name: each.to_dict() for name, each in games.items()}
        write_toml(_list_path(), {"format": _ListFile.FORMAT, "games": tables})


def _list_path() -> Path:
    return home_folder() / "games.toml"


def own_games() -> dict[str, AddedGame]:
    """A game with the name of an installed one stands in for it, as when it adds a brain."""
    return added_games() | _given


def game_names() -> list[str]:
    return list(loading.installed() | own_games())


def game_titles() -> dict[str, str]:
    """It runs none of the user's own games."""
    own = own_games()
    titles = {name: own[name].title if name in own else name for name in game_names()}
    for name in titles.keys() - own.keys():
        with suppress(InputError):  # A broken game is reported when it is asked for.
            titles[name] = loading.load_game(name).title
    return titles


def own_path(name: str) -> Path | None:
    """Returns the file of the user's own game of this name."""
    return next((each.path for known, each in own_games().items() if plain(known) == plain(name)), None)


def loaded_games() -> list[Game]:
    """Lists the games that are installed or loaded. A broken package spoils no other."""
    games = []
    for name in loading.installed():
        with suppress(InputError):
            games.append(loading.load_game(name))
    return [*games, *_registered.values()]


def find_game(name: str | None) -> Game:
    """Returns the game of this name, or the first. It never takes a path, so files may ask for any name."""
    name = loading.default_game() if name is None else _known_name(name)
    own = own_games()
    if name not in own:
        return loading.load_game(name)
    path = own[name].path
    if path not in _registered and not path.is_file():
        raise InputError(f"{name} is no longer at {path}; add it again, or use remove-game {name}")
    if _following_edits or path not in _registered:
        _registered[path] = read_own_game(path)
    game = _registered[path]
    if plain(game.name) != plain(name):
        raise InputError(f"{path} is now named {quoted(game.name)}, not {quoted(name)}; add it again")
    return game


def _known_name(typed: str) -> str:
    try:
        return find_name(typed.rstrip("!"), game_names(), "game")
    except InputError as error:
        raise InputError(f"{error}. To make your own known, use --game PATH or add-game PATH") from None


def require_game(wanted: GameChoice) -> None:
    """Checks that there is a game to load, sound or not."""
    if not isinstance(wanted, str | Path):
        load_game(wanted)
    elif (path := game_path(wanted)) is None:
        _known_name(str(wanted))
    elif not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"there is no file {path}")


def load_game(wanted: GameChoice) -> Game:
    """Loads the `wanted` game: by its name, or by the path of a .py file, a game.toml or their folder.

    For the rest of this process, presets and designs may name it too.
    """
    if isinstance(wanted, Game):
        return wanted
    if not isinstance(wanted, str | Path):
        raise InputError(f"a game is given by its name or its path, not as {quoted(wanted)}")
    if (path := game_path(wanted)) is None:
        return find_game(str(wanted))
    game = read_own_game(path)
    register_game(game)
    return game


def read_own_game(path: Path) -> Game:
    """Reads the game as its file is. Its name leads to this version only once that is registered."""
    if game := current_version(path):
        return game
    return read_game(path) if path.suffix.lower() == ".toml" else loading.load_game(str(path))


def current_version(path: Path) -> Game | None:
    """Returns the version in use, if its file has not changed since."""
    return _registered[path] if path in _registered and not loading.is_outdated(_registered[path]) else None


def register_game(game: Game, permanently: bool = False) -> None:
    """Lets the game's name lead to this version: in this process, or also in later ones."""
    assert game.origin
    entry = AddedGame(title=game.title, path=game.origin.path)
    for name in [name for name, each in _given.items() if each.path == entry.path]:
        del _given[name]
    _registered[entry.path] = game
    _given[game.name] = entry
    if permanently and added_games().get(game.name) != entry:
        with editing_added_games() as games:
            for name, each in [*games.items()]:
                if each.path == entry.path or plain(name) == plain(game.name):
                    del games[name]
            games[game.name] = entry


def game_path(wanted: str | Path) -> Path | None:
    """Returns the game's file, or None for a name. A name is taken for a folder only if no game has it."""
    path = Path(os.path.expanduser(wanted))  # noqa: PTH111, because it never raises
    if path.suffix.lower() in (".py", ".toml"):
        return path.resolve()
    files = (in_any_case(path, name) for name in (GAME_FILE, "game.py"))
    inside = list(filter(os.path.isfile, files))
    if inside and wanted not in game_names():
        return inside[0].resolve()
    if isinstance(wanted, Path) or len(path.parts) > 1:
        raise InputError(
            f"{wanted} is no game; give a .py file, a {GAME_FILE}, or a folder with one or game.py"
        )
    return None


def add_game(path: str | Path) -> Game:
    """Makes the game at `path` known by name from now on, also in the window, and returns it.

    The path is that of a .py file, a game.toml or their folder. It replaces any added game of that name.
    """
    game = load_game(Path(path))
    register_game(game, permanently=True)
    return game


def remove_game(name: str) -> None:
    """Takes the game of this `name` off the list of added games. Its files stay."""
    with editing_added_games() as games:
        name = find_name(name, games, "added game")
        del games[name]
    _given.pop(name, None)


def follow_edits(follow: bool) -> None:
    """Sets whether a name leads to the game as its file is. A window reloads by path, when it is ready to."""
    global _following_edits
    _following_edits = follow
