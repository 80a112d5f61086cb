"""Fixtures that open the real window."""

import gc
import os
import random

import pytest

from tests.support import tag
from tests.support.driver import Driver
from tests.support.helpers import write
from tests.support.jitter import jitter
from workbench.backends.compiled.compilation import compiled_loop
from workbench.features.explore.ui import curves
from workbench.gui.session import project_files, recovery, session
from workbench.gui.tasks import wait_for_calls
from workbench.gui.window.main_window import Window
from workbench.storage.games import find_game


@pytest.fixture(scope="session")
def styled(qapp):
    qapp.setStyle("Fusion")
    return qapp


@pytest.fixture
def timing(request, monkeypatch):
    if seed := os.environ.get("WORKBENCH_TEST_JITTER"):
        jitter(monkeypatch, random.Random(seed + request.node.nodeid))


@pytest.fixture(autouse=True)
def idle_curves(monkeypatch):
    """Response curves would keep a core busy behind every window. Tests that look at them override this."""
    monkeypatch.setattr(curves, "_IDLE_MS", 3_600_000)


@pytest.fixture
def launch(qtbot, styled, timing):
    """Opens windows. Afterwards it closes all that are there, since each would slow every later test."""
    compiled_loop(find_game("bump"))
    gc.disable()  # as in the application: a worker thread must never collect a Qt object
    gc.freeze()  # so that the collection at the end walks only what the test made

    def open_window(project=None):
        window = Window(project)
        window.showNormal()
        window.resize(1280, 720)
        window.activateWindow()
        app = Driver(window, qtbot)
        app.until(window.isActiveWindow)
        return app

    yield open_window
    for window in (each for each in styled.topLevelWidgets() if isinstance(each, Window)):
        window.close()
        window.deleteLater()
    wait_for_calls()
    qtbot.wait(1)
    gc.enable()
    gc.collect()
    gc.unfreeze()


@pytest.fixture
def app(launch):
    return launch()


@pytest.fixture
def two_roles(launch, monkeypatch):
    """Opens a window on Tag."""
    compiled_loop(tag.GAME)
    for module in session, recovery, project_files:
        monkeypatch.setattr(module, "find_game", lambda name: tag.GAME)
    return launch(write("workbench.toml", "format = 1\nmatches = 300").parent)
