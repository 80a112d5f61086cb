"""Work on a thread reports its progress, its error, and stops when it is cancelled."""

import threading

import pytest

from workbench.backends.cancellation import CancelledError
from workbench.backends.tasks import Task

pytestmark = pytest.mark.quick


@pytest.fixture
def paused():
    """Starts a task that reports 1, waits, and goes on to do `rest` once the test calls `resume`."""
    has_reported, may_go_on = threading.Event(), threading.Event()

    def start(rest):
        def work(task):
            task.report(1)
            has_reported.set()
            may_go_on.wait()
            rest(task)

        task = Task(work)
        assert has_reported.wait(60)
        return task, may_go_on.set

    yield start
    may_go_on.set()


def test_the_latest_result_can_be_read_while_it_runs(paused):
    task, resume = paused(lambda task: task.follow([2, 3]))
    assert (task.running, task.latest) == (True, 1)
    resume()
    assert (task.wait(), task.running, task.error, task.cancelled) == (3, False, None, False)


def test_an_error_is_raised_by_wait_and_the_last_result_stays(paused):
    task, resume = paused(lambda task: 1 / 0)
    resume()
    task.join()
    assert task.latest == 1
    with pytest.raises(ZeroDivisionError) as raised:
        task.wait()
    assert raised.value is task.error


def test_a_cancel_reaches_work_that_reads_the_token(paused):
    task, resume = paused(lambda task: task.follow([] if task.token.cancelled else [2]))
    task.cancel()
    resume()
    assert (task.wait(), task.cancelled) == (1, True)


def test_a_cancel_stops_work_at_its_next_report(paused):
    task, resume = paused(lambda task: task.report(2))
    task.cancel()
    resume()
    task.join()
    assert (task.latest, type(task.error)) == (1, CancelledError)


def test_work_that_cancels_its_own_token_was_not_cancelled_by_its_caller():
    task = Task(lambda task: task.token.cancel(), earlier=7)
    assert (task.wait(), task.token.cancelled, task.cancelled) == (7, True, False)
