"""Decides what the first window shows."""

import sys
from pathlib import Path

from workbench.backends.cancellation import CancelToken
from workbench.gui.notice import Notice
from workbench.gui.plugins import plugin_classes
from workbench.gui.preferences import Preferences
from workbench.gui.session.reloader import sound_game
from workbench.gui.window.main_window import Window
from workbench.model.errors import InputError, located
from workbench.model.game import Game
from workbench.model.names import plain, printable
from workbench.storage.catalogue import adopt, find_game, game_names, game_path, own_path
from workbench.storage.games import is_game_file
from workbench.storage.presets import game_of_preset, read_preset
from workbench.storage.projects import PROJECT_FILE, enclosing_project, game_of_project, name_of_game


def first_window(path: Path | None, games: list[Path]) -> Window:
    """On a game, a project, a preset, a design, a replay, or whatever was open last. `games` are added."""
    added = [_added(each) for each in games]
    if path is None:
        return Window(_project_around(Path()), added[-1]) if added else _restored_window()
    if path.is_dir() or path.name.lower() == PROJECT_FILE:
        return _window_on_folder(path)
    if is_game_file(path):
        return Window(_project_around(path), _added(path))
    for plugin in plugin_classes().values():
        if plugin.opens(path):
            game = plugin.game_of_file(path, _ready)
            window = Window(_project_around(path), game)
            window.session.open_file(path)
            return window
    return _window_on_preset(path)


def _added(path: Path) -> Game:
    found = game_path(path)
    assert found
    adopt(game := _loaded(found), for_good=True)
    return game


def _ready(name: str | None) -> Game:
    if name and (path := own_path(name)):
        adopt(game := _loaded(path))
        return game
    return find_game(name)


def _loaded(path: Path) -> Game:
    if path.suffix.lower() == ".py":
        print(
            f"Loading {printable(path.name)}. The first time after a change takes a few seconds.",
            file=sys.stderr,
        )
    return sound_game(path, CancelToken())


def _project_around(path: Path) -> Path | None:
    """None if its game is unknown here, which must not keep a file in it from opening."""
    project = enclosing_project(path)
    name = project and name_of_game(project)
    return project if not name or plain(name.rstrip("!")) in map(plain, game_names()) else None


def _window_on_folder(path: Path) -> Window:
    """It runs no game that it finds there: the user may have meant only to look at the project."""
    if project := enclosing_project(path):
        return Window(project, game_of_project(project, _ready))
    raise InputError(
        f"{path} has no {PROJECT_FILE}; make a project there with File > New project, "
        "or name a game's .py or game.toml"
    )


def _window_on_preset(path: Path) -> Window:
    name = game_of_preset(path)
    with located(path):
        game = _ready(name)
    read_preset(path, game)  # a bad one is refused before any window opens
    window = Window(_project_around(path), game)
    window.preset_commands[0].load(path)
    return window


def _restored_window() -> Window:
    preferences, project = Preferences(), enclosing_project(Path())
    last, name = preferences.get("project", ""), preferences.get("game", "")
    if project and str(project) != last:
        return _window_on_folder(project)
    game = None
    try:
        game = _ready(name) if name in game_names() else None
        folder = Path(last) if last else None
        return Window(folder, game or (game_of_project(folder, _ready) if folder else None))
    except InputError as error:
        if project and game:
            raise
        window = Window(None, game or find_game(None))
        if game is None and (path := own_path(name)) and path.exists():
            window.sessions.open_when_sound(Path(last) if last else None, name)
        else:
            window.notices.post(Notice("file", f"What was open last did not open. {error}"))
        return window
