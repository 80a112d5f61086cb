"""A short soak, and proof that each of its checks can fail."""

import gc
import threading
from collections import Counter
from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer, qWarning
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QWidget
from shiboken6 import isValid

import workbench
from tests.support.driver import PAGES
from tests.support.soak import Soak
from tests.support.soak_checks import SPARE_MEGABYTES
from workbench.backends.compiled.compilation import compiled_loop
from workbench.storage.games import find_game


@pytest.fixture
def idle_curves():
    """The curves play here, as they do for a user."""


@pytest.fixture
def soak(app):
    return Soak(app, seed=0)


def test_random_actions_leave_nothing_wrong_stale_or_behind(soak):
    for game in "dodgeball", "nectar":
        compiled_loop(find_game(game))
    before = soak.footprint()
    soak.run(lambda: len(soak.log) < 60)
    assert soak.checks > 1
    # So short a run is all warming up, so its megabytes say nothing.
    soak.footprint()._replace(megabytes=0, resident_megabytes=0).require_like(before)


def test_a_page_that_is_replaced_leaves_no_wrappers_of_deleted_objects(soak, app):
    def left_after_replacing():
        for tab in PAGES:
            app.page.turn_to(tab)
        soak.footprint()
        return Counter(type(each) for each in gc.get_objects() if is_dead(each))

    def is_dead(each):
        return issubclass(type(each), QWidget | QAction) and not isValid(each)

    earlier = left_after_replacing()
    assert not left_after_replacing() - earlier


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: threading.Thread(target=[].pop).start(), "IndexError"),
        (lambda: qWarning("a timer on the wrong thread"), "wrong thread"),
    ],
)
def test_it_notices_exceptions_and_warnings(soak, fault, told):
    QTimer.singleShot(0, fault)
    with pytest.raises(AssertionError, match=told):
        soak.run(lambda: not soak.log)


def test_it_notices_a_stale_result(soak, app, monkeypatch):
    app.pick(app.results.bar.inputs.matches, "1,000")
    old = app.finish()
    monkeypatch.setattr(
        "workbench.features.run.ui.measurements.start",
        lambda setup, **options: workbench.start(setup, after=replace(old, job=setup.job)),
    )
    app.enter("max_t", "0.6")
    with pytest.raises(AssertionError, match="stale result"):
        soak.check()


def test_it_notices_what_is_left_behind(soak, app):
    def require_failure(told):
        with pytest.raises(AssertionError, match=told):
            soak.footprint().require_like(before)

    before, ending = soak.footprint(), threading.Event()
    kept = [b"x" * 2 * SPARE_MEGABYTES * 2**20]
    require_failure("growing memory: Footprint")
    kept += [QLabel() for _ in range(300)]
    require_failure("widgets are kept")
    kept.append(app.session)
    require_failure("sessions are kept")
    (thread := threading.Thread(target=ending.wait, args=[60])).start()
    require_failure("leaked threads")
    ending.set()
    thread.join()
