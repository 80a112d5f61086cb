"""Starts and ends the window's process."""

import gc
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtWidgets import QApplication

from workbench.api.catalogue import find_game, game_names
from workbench.api.runs import warm_up
from workbench.files.designs import is_design, read_design
from workbench.files.presets import game_of_preset, read_preset
from workbench.files.projects import PROJECT_FILE, enclosing_project
from workbench.files.replays.archives import SUFFIX, read_synopsis
from workbench.model.errors import InputError, located
from workbench.ui.desk.chores import wait_for_chores
from workbench.ui.desk.notice import Notice
from workbench.ui.preferences import Preferences
from workbench.ui.window import Window


def run_window(path: Path | None) -> int:
    application = QApplication(sys.argv[:1])
    window = open_window(path)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    signal.signal(signal.SIGTERM, lambda *_: window.close())
    status = application.exec()
    wait_for_chores()
    if any(thread.daemon for thread in threading.enumerate()):
        os._exit(status)  # all is saved, and a game that is still being loaded is not worth waiting for
    return status


def open_window(path: Path | None) -> Window:
    """Show the window on a project, a preset, a design, a replay, or whatever was open last."""
    QApplication.setApplicationName("Behaviour Workbench")
    QApplication.setStyle("Fusion")
    if path and path.is_file() and path.name != PROJECT_FILE:
        window = _window_on_file(path)
    else:
        window = _restored_window(path)
    warm_up(window.desk.document.setup.game)
    _keep_fluid(window)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, InputError):
            window.notices.post(Notice("file", str(error)))
        else:
            traceback.print_exception(kind, error, trace)
            window.notices.post(Notice("fault", f"Something went wrong: {kind.__name__}: {error}"))

    sys.excepthook = report
    window.show()
    return window


def _window_on_file(path: Path) -> Window:
    if path.suffix.lower() == SUFFIX:
        return _window_on_replay(path)
    return _window_on_design(path) if is_design(path) else _window_on_preset(path)


def _window_on_design(path: Path) -> Window:
    project = enclosing_project(path)
    window = Window(project, read_design(path, project, find_game).game)
    window.open_design(path)
    return window


def _window_on_preset(path: Path) -> Window:
    name = game_of_preset(path)
    with located(path):
        game = find_game(name)
    read_preset(path, game)  # a bad one is refused before any window opens
    window = Window(enclosing_project(path), game)
    window.preset_commands[0].load(path)
    return window


def _window_on_replay(path: Path) -> Window:
    name = read_synopsis(path).game
    window = Window(enclosing_project(path), find_game(name) if name in game_names() else None)
    window.open_replay(path)
    return window


def _restored_window(path: Path | None) -> Window:
    preferences, project = Preferences(), enclosing_project(path or Path())
    if path and project is None:
        raise InputError(f"{path} has no {PROJECT_FILE}; make a project there with File > New project")
    last, name = preferences.get("project", ""), preferences.get("game", "")
    game = find_game(name) if name in game_names() else None
    if project:
        return Window(project, game if str(project) == last and path is None else None)
    try:
        return Window(Path(last) if last else None, game)
    except InputError as error:
        window = Window(None, game)
        window.notices.post(Notice("file", f"The last project did not open. {error}"))
        return window


def _keep_fluid(window: Window) -> None:
    # A frame takes the GIL back many times, and by default each time may cost 5 ms.
    sys.setswitchinterval(0.0002)
    # Left to itself, the collector could destroy a Qt object on a worker thread.
    gc.freeze()
    window.setProperty("collector", GarbageCollector(interval=1.0))
