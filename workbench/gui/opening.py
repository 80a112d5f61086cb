"""Decides what the first window shows."""

import sys
from pathlib import Path

from workbench.backends.cancellation import CancelToken
from workbench.folders import PROJECT_FILE
from workbench.gui.notice import Notice
from workbench.gui.plugins import plugin_classes
from workbench.gui.preferences import Preferences
from workbench.gui.session.reloader import load_checked_game
from workbench.gui.window.main_window import Window
from workbench.model.errors import InputError, located
from workbench.model.game import Game
from workbench.model.names import plain, printable
from workbench.storage.game_files import is_game_file
from workbench.storage.games import find_game, game_names, game_path, own_path, register_game
from workbench.storage.presets import game_of_preset, read_preset
from workbench.storage.projects import enclosing_project, game_of_project, name_of_game


def first_window(path: Path | None, games: list[Path]) -> Window:
    """Opens it on a game, a project, a feature's file, a preset or what was open last. `games` are added."""
    added = [_add_game(each) for each in games]
    if path is None:
        return Window(_project_around(Path()), added[-1]) if added else _restored_window()
    if path.is_dir() or path.name.lower() == PROJECT_FILE:
        return _window_on_folder(path)
    if is_game_file(path):
        return Window(_project_around(path), _add_game(path))
    for plugin in plugin_classes().values():
        if plugin.opens(path):
            game = plugin.game_of_file(path, _find_game)
            window = Window(_project_around(path), game)
            window.session.open_file(path)
            return window
    return _window_on_preset(path)


def _add_game(path: Path) -> Game:
    found = game_path(path)
    assert found
    game = _load_game(found)
    register_game(game, permanently=True)
    return game


def _find_game(name: str | None) -> Game:
    if name and (path := own_path(name)):
        game = _load_game(path)
        register_game(game)
        return game
    return find_game(name)


def _load_game(path: Path) -> Game:
    if path.suffix.lower() == ".py":
        name = printable(path.name)
        print(f"Loading {name}. The first time after a change takes a few seconds.", file=sys.stderr)
    return load_checked_game(path, CancelToken())


def _project_around(path: Path) -> Path | None:
    """Returns None if its game is unknown here, which must not keep a file in it from opening."""
    project = enclosing_project(path)
    name = project and name_of_game(project)
    return project if not name or plain(name.rstrip("!")) in map(plain, game_names()) else None


def _window_on_folder(path: Path) -> Window:
    """It runs no game that it finds there: the user may have meant only to look at the project."""
    if project := enclosing_project(path):
        return Window(project, game_of_project(project, _find_game))
    raise InputError(
        f"{path} has no {PROJECT_FILE}; make a project there with File > New project, "
        "or name a game's .py or game.toml"
    )


def _window_on_preset(path: Path) -> Window:
    name = game_of_preset(path)
    with located(path):
        game = _find_game(name)
    read_preset(path, game)  # A bad one is refused before any window opens.
    window = Window(_project_around(path), game)
    window.preset_commands[0].load(path)
    return window


def _restored_window() -> Window:
    preferences = Preferences()
    project = enclosing_project(Path())
    last = preferences.get("project", "")
    name = preferences.get("game", "")
    if project and str(project) != last:
        return _window_on_folder(project)
    folder = Path(last) if last else None
    game = None
    try:
        game = _find_game(name) if name in game_names() else None
        return Window(folder, game or (game_of_project(folder, _find_game) if folder else None))
    except InputError as error:
        if project and game:
            raise
        window = Window(None, game or find_game(None))
        if game is None and (path := own_path(name)) and path.exists():
            window.sessions.open_once_loaded(folder, name)
        else:
            window.notices.post(Notice("file", f"What was open last did not open. {error}"))
        return window
