import gc

import pytest
from driver import Driver

from workbench.api.catalogue import find_game
from workbench.engine.compilation import compiled_loop
from workbench.ui.desk.chores import wait_for_chores
from workbench.ui.window import Window


@pytest.fixture
def launch(qtbot, qapp):
    """Opens windows, and closes them afterwards."""
    compiled_loop(find_game("bump"))
    qapp.setStyle("Fusion")
    gc.disable()  # as in the application: a worker thread must never collect a Qt object
    gc.freeze()  # so that the collection at the end walks only what the test made
    windows = []

    def open_window(project=None):
        windows.append(window := Window(project))
        window.showNormal()
        window.resize(1280, 720)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return Driver(window, qtbot)

    yield open_window
    for window in windows:
        window.close()
        window.deleteLater()
    wait_for_chores()
    qtbot.wait(1)
    gc.enable()
    gc.collect()
    gc.unfreeze()


@pytest.fixture
def app(launch):
    return launch()
