"""The runner brings a task's news to the window's thread, and loses none."""

import threading

import pytest
from PySide6.QtCore import QObject

from tests.support.driver import PATIENCE_MS
from workbench.backends.tasks import Task
from workbench.gui.tasks import TaskRunner, wait_for_calls
from workbench.model.errors import InputError

pytestmark = pytest.mark.quick


@pytest.fixture
def gate():
    """Work that waits for it is under way for as long as the test likes."""
    return threading.Event()


@pytest.fixture
def runner(qapp, gate):
    owner = QObject()
    runner = TaskRunner(owner)
    yield runner
    runner.close()
    gate.set()
    wait_for_calls()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


def refuse(task):
    raise InputError("it is no good")


def test_a_call_works_on_another_thread_and_answers_on_this_one(runner, until):
    threads = []
    task = runner.call(
        lambda task: threading.get_ident(), lambda there: threads.extend([there, threading.get_ident()])
    )
    task.join()
    assert (runner.busy, runner.is_running(task), threads) == (True, True, [])
    until(lambda: not runner.busy)
    assert threads[0] != threads[1] == threading.get_ident()


def test_a_result_from_before_the_watch_began_is_told(runner, gate, until):
    reported, told = threading.Event(), []
    task = Task(lambda task: (task.report("first"), reported.set(), gate.wait(), task.report("last")))
    reported.wait()
    runner.watch(task, lambda: told.append((task.latest, runner.is_running(task))))
    until(lambda: told)
    assert (told, runner.busy) == ([("first", True)], False)
    gate.set()
    until(lambda: not runner.is_running(task))
    assert told[-1] == ("last", False)


def test_a_labelled_call_is_shown_at_once_and_until_it_is_cancelled(runner, gate, until):
    shown, answers = [], []
    runner.changed.connect(lambda: shown.append(runner.shown))
    task = runner.call(lambda task: gate.wait(), answers.append, "Opening")
    assert shown == [(task, "Opening")]
    task.cancel()
    assert runner.shown is None
    gate.set()
    until(lambda: not runner.busy)
    assert answers == []


def test_bad_input_goes_to_the_caller_or_else_becomes_a_notice(runner, until):
    notices, errors = [], []
    runner.noticed.connect(notices.append)
    runner.call(refuse)
    runner.call(refuse, failed=errors.append)
    until(lambda: not runner.busy)
    assert [each.text for each in notices] == [str(each) for each in errors] == ["it is no good"]


def test_a_fault_in_one_answer_loses_no_other_news(runner, qtbot, until):
    answers, changes = [], []
    runner.changed.connect(lambda: changes.append(len(answers)))
    with qtbot.captureExceptions() as faults:
        runner.call(lambda task: 0, lambda zero: 1 / zero).join()
        runner.call(lambda task: "second", answers.append).join()
        until(lambda: not runner.busy)
    assert ([kind for kind, *_ in faults], answers, changes) == ([ZeroDivisionError], ["second"], [0, 1])


def test_news_goes_on_while_an_answer_waits_in_a_dialog_and_is_told_once(runner, until):
    answers = []

    def wait_in_a_dialog(answer):
        until(lambda: answers)
        answers.append(answer)

    runner.call(lambda task: "first", wait_in_a_dialog).join()
    runner.call(lambda task: "second", answers.append).join()
    until(lambda: "first" in answers)
    assert answers == ["second", "first"]


def test_an_answer_that_closes_the_runner_is_the_last_news(runner, qtbot, until):
    news = []
    runner.changed.connect(lambda: news.append("changed"))
    runner.call(lambda task: None, lambda _: runner.close()).join()
    runner.call(lambda task: "second", news.append).join()
    until(lambda: not runner.busy)
    qtbot.wait(50)
    assert news == []


@pytest.mark.parametrize("is_late", [False, True])
def test_closing_cancels_every_call_but_a_vital_one(runner, gate, is_late):
    if is_late:
        runner.close()
    tasks = [runner.call(lambda task: gate.wait(), vital=vital) for vital in (False, True)]
    if not is_late:
        runner.close()
    assert ([task.cancelled for task in tasks], runner.busy) == ([True, False], False)
