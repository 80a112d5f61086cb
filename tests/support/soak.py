"""Random actions in the real window, as a new user in an empty folder.

    python -m tests.support.soak --minutes 10 --seed 1

With --shapes it also has the two example games, one with one seat and one with four.

It fails on an exception, a warning from Qt, a stale result, a leaked thread or growing memory.
"""

import argparse
import faulthandler
import os
import shutil
import tempfile
import threading
import time
from collections import Counter
from contextlib import chdir, suppress
from importlib import import_module
from pathlib import Path
from random import Random

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from tests.support.driver import PAGES, Driver
from tests.support.helpers import ROOT
from tests.support.soak_actions import Monkey
from tests.support.soak_checks import Footprint, noting_faults, require_fresh, require_no_caught_error
from workbench.features.explore.ui.curve_strip import CurvePicker
from workbench.gui.application import open_window
from workbench.gui.tasks import wait_for_calls
from workbench.storage.games import game_titles

_IMPORTED_LATE = "scipy.stats", "filelock", "tomlkit", "PIL.GifImagePlugin"
_EXAMPLES = "waves", "pig"
_BETWEEN_CHECKS = 12  # actions, on average
_PAUSES_MS = 1, 1, 1, 10, 10, 30, 100, 300
_BATCH_MS = 700  # a longer batch is stopped, and checked as far as it got


class Soak:
    """The seed fixes the choices, but what there is to choose from also depends on timing."""

    def __init__(self, app, seed):
        self.app = app
        self.random = Random(seed)
        self.log = []
        self.checks = 0
        self.places = Counter()  # actions by game and tab
        self._monkey = Monkey(app, self.random)
        self._faults = []

    def run(self, more):
        """Acts for as long as `more()`."""
        with noting_faults(self._faults), self._monkey.answering_dialogs():
            while more():
                self.places[where := f"{self.app.setup.game.name} {self.app.page.current}"] += 1
                self.log.append(f"{where}: {self._monkey.act()}")
                self._pause(self.random.choice(_PAUSES_MS))
                if self.random.randrange(_BETWEEN_CHECKS) == 0:
                    self.check()
            self.check()

    def check(self):
        app = self.app
        app.until(lambda: app.session.backend.ready)
        with suppress(QtBot.TimeoutError):
            app.qtbot.waitUntil(lambda: not app.measurements.running, timeout=_BATCH_MS)
        if app.measurements.running:
            app.click(app.results.bar.progress.button)
        app.until(lambda: not app.measurements.running and app.results.settled)
        require_fresh(app)
        self._pause(1)
        self.checks += 1

    def tour(self):
        """Goes through every game and tab, so that all is loaded that ever will be."""
        for library in _IMPORTED_LATE:
            import_module(library)
        for game in game_titles():
            self.app.window.switch_game(game)
            self.app.until(
                lambda game=game: self.app.setup.game.name == game and self.app.measurements.result
            )
            for tab in PAGES:
                self.app.page.turn_to(tab)
                self._pause(30)

    def footprint(self):
        """Measures it on a session of its own, with nothing playing."""
        app = self.app
        app.page.turn_to("Tune")
        app.window.project_commands.close_project()
        app.window.switch_game("bump")
        app.window.sessions.reload_game()
        app.curves.set_gauge(None)
        app.measurements.stop()
        wait_for_calls()
        app.until(lambda: not (app.measurements.running or app.designing.busy))
        app.until(lambda: app.results.settled)
        footprint = Footprint.beside(app.page)
        app.curves.set_gauge(app.page.findChild(CurvePicker).gauge)
        app.measurements.resume()
        return footprint

    def _pause(self, milliseconds):
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the main loop would
        self.app.qtbot.wait(milliseconds)
        assert not self._faults, "\n".join(self._faults)
        require_no_caught_error(self.app)


def copy_examples(folder):
    """Returns the paths of the copies. The window may save over their designs."""
    return [shutil.copytree(ROOT / "examples" / name, Path(folder, name)) / "game.py" for name in _EXAMPLES]


def soak_for(minutes, seed, games=()):
    window = open_window(None, list(games))
    window.showNormal()
    window.resize(1280, 720)
    window.activateWindow()
    soak = Soak(Driver(window, QtBot(None)), seed)
    try:
        soak.tour()
        footprints = [soak.footprint()]
        began = time.monotonic()
        print(f"Start: {footprints[0]}", flush=True)
        for fifth in range(1, 6):
            soak.run(lambda end=began + 12 * minutes * fifth: time.monotonic() < end)
            footprints.append(soak.footprint())
            print(f"{len(soak.log):,} actions, {soak.checks} checks: {footprints[-1]}", flush=True)
        print(*(f"{where}: {count}" for where, count in sorted(soak.places.items())), sep="; ")
        footprints[-1].require_like(footprints[1])  # the first fifth warms it up
    except BaseException:
        print("The last actions:", *soak.log[-15:], sep="\n  ")
        raise
    finally:
        window.close()
        wait_for_calls()
    assert threading.active_count() == 1, f"leaked threads: {threading.enumerate()}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shapes", action="store_true")
    options = parser.parse_args()
    faulthandler.enable()
    qt_api.set_qt_api("pyside6")
    with tempfile.TemporaryDirectory() as scratch:
        (work := Path(scratch, "work")).mkdir()
        os.environ["WORKBENCH_HOME"] = str(Path(scratch, "home"))
        with chdir(work):
            application = QApplication([])
            soak_for(options.minutes, options.seed, copy_examples(scratch) if options.shapes else ())
    print("No fault found.")
