"""Starts and ends the window's process, and decides what the first window shows."""

import ctypes
import gc
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication

from workbench.backends.cancellation import CancelToken
from workbench.folders import PROJECT_FILE
from workbench.gui.notices import Notice
from workbench.gui.plugins import plugin_classes
from workbench.gui.preferences import Preferences
from workbench.gui.session.reloader import load_checked_game
from workbench.gui.tasks import wait_for_calls
from workbench.gui.timers import timer
from workbench.gui.window.main_window import Window
from workbench.model.errors import GameError, InputError, located
from workbench.model.game import Game
from workbench.model.names import plain, printable
from workbench.storage.game_files import is_game_file
from workbench.storage.games import find_game, follow_edits, game_names, game_path, own_path, register_game
from workbench.storage.presets import game_of_preset, read_preset
from workbench.storage.projects import enclosing_project, game_of_project, name_of_game

_COLLECT_MS = 1000
_M_ARENA_MAX = -8  # This is glibc's, from malloc.h.
_TRIM_MS = 30_000  # A trim takes up to half a frame.


def run_window(path: Path | None, games: list[Path]) -> int:
    application = QApplication(sys.argv[:1])
    window = open_window(path, games)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    signal.signal(signal.SIGTERM, lambda *_: window.close())
    status = application.exec()
    wait_for_calls()
    if any(thread.daemon for thread in threading.enumerate()):
        os._exit(status)  # All is saved, and a game that is still being loaded is not worth waiting for.
    return status


def open_window(path: Path | None, games: list[Path] | None = None) -> Window:
    QApplication.setApplicationName("Behaviour Workbench")
    QApplication.setStyle("Fusion")
    follow_edits(False)
    _keep_heap_small()
    window = first_window(path, games or [])
    _keep_responsive(window)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, InputError | GameError):
            window.notices.post(Notice("file", str(error)))
        else:
            traceback.print_exception(kind, error, trace)
            window.notices.post(Notice("fault", f"Something went wrong: {kind.__name__}: {error}"))

    sys.excepthook = report
    window.show()
    return window


def _keep_responsive(window: Window) -> None:
    # A frame takes the GIL back many times, and by default each time may cost 5 ms.
    sys.setswitchinterval(0.0002)
    # Left to itself, the collector could destroy a Qt object on a worker thread.
    gc.freeze()
    gc.disable()
    timer(window, _COLLECT_MS, _collect_garbage).start()


def _collect_garbage() -> None:
    """Collects each generation that is due, from the youngest on, as Python itself would have."""
    for generation, (count, threshold) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True)):
        if count <= threshold:
            return
        gc.collect(generation)


def _keep_heap_small() -> None:
    """Keeps a window open for hours from holding memory that it no longer uses. Only glibc needs it."""
    owner = QCoreApplication.instance()
    if owner and sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.mallopt(_M_ARENA_MAX, 1)  # Each worker's own heap would stay as large as it ever was.
        timer(owner, _TRIM_MS, lambda: libc.malloc_trim(0)).start()  # A trim gives back the gaps in the heap.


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
