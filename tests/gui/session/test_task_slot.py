"""A slot plays one long task at a time, and shows only the results of the last that was started."""

import threading
import time

import pytest
from PySide6.QtCore import QObject, Signal

from tests.support.driver import PATIENCE_MS
from workbench.gui.session.task_slot import TaskSlot
from workbench.gui.tasks import TaskRunner
from workbench.model.errors import InputError

pytestmark = pytest.mark.quick


class BackendWithoutGame(QObject):
    changed = Signal()

    def __init__(self):
        super().__init__()
        self.tasks = TaskRunner(self)
        self.workers = None
        self.ready = True
        self.error = None


@pytest.fixture
def slot(qapp):
    backend = BackendWithoutGame()
    slot = TaskSlot(backend, backend)
    yield slot
    backend.tasks.close()
    slot.close()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


def finishing(first, workers, token):
    yield f"{first}, finished"


def endless(first, workers, token):
    yield f"{first}, begun"
    while not token.cancelled:
        time.sleep(0.001)
    yield f"{first}, stopped"


def test_stopping_keeps_the_last_result(slot, until):
    slot.start("A", endless)
    assert (slot.latest, slot.running) == ("A", True)
    until(lambda: slot.latest == "A, begun")
    slot.stop()
    assert slot.running
    until(lambda: not slot.running)
    assert (slot.latest, slot.problem) == ("A, stopped", "")


def test_a_new_task_waits_for_the_last_and_shows_none_of_its_results(slot, until):
    shown, others = [], []

    def looking_around(first, workers, token):
        others.extend(each for each in threading.enumerate() if each.name == "task" and not each.daemon)
        return finishing(first, workers, token)

    slot.start("A", endless)
    slot.changed.connect(lambda: shown.append(slot.latest))
    slot.start("B", looking_around)
    until(lambda: not slot.running)
    assert (set(shown), len(others)) == ({"B", "B, finished"}, 1)


def test_a_replaced_task_stays_unseen_even_if_its_successor_never_begins(slot, until):
    slot.start("A", endless)
    slot.start("B", finishing)
    slot.stop()
    until(lambda: not slot.running)
    assert slot.latest == "B"


@pytest.mark.parametrize(
    ("error", "expected"), [(None, ("A, finished", "")), (InputError("no game"), ("A", "no game"))]
)
def test_it_waits_until_the_game_has_loaded_or_failed_to(slot, until, error, expected):
    backend = slot.backend
    backend.ready = False
    slot.start("A", finishing)
    backend.changed.emit()
    assert (slot.running, slot.latest) == (True, "A")
    backend.ready = error is None
    backend.error = error
    backend.changed.emit()
    until(lambda: not slot.running)
    assert (slot.latest, slot.problem) == expected


def test_a_fault_is_told_until_the_next_start(slot, until):
    slot.start("A", lambda *_: 1 / 0)
    until(lambda: not slot.running)
    assert slot.problem.startswith("the matches stopped: ZeroDivisionError")
    slot.start("B", finishing)
    assert slot.problem == ""


def test_an_earlier_result_takes_the_place_of_a_task(slot, until):
    slot.start("A", endless)
    slot.show("earlier")
    assert not slot.running
    slot.backend.tasks.call(lambda task: None).join()  # Its end is told after that of the slot's task.
    until(lambda: not slot.backend.tasks.busy)
    assert slot.latest == "earlier"
