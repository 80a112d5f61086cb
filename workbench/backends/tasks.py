"""Long work is a generator of ever fuller results. These follow one: to its end, or on a thread."""

import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from typing import Generic, TypeVar

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.external.result_store import resumable

T = TypeVar("T")

_NICENESS = 10  # The caller, often a window, gets a core whenever it wants one.
_SECONDS_BETWEEN_ANALYSES = 0.25
_REST_PER_ANALYSIS = 8  # Analysing a large result must leave most of the time to its matches.


def paced(results: Iterable[T], analyse: Callable[[T], object]) -> Iterator[T]:
    """Yields the first, the last and a few a second between. Each is analysed, so showing it costs little."""
    due = 0.0
    unseen = []
    for result in results:
        unseen = [result]
        if (began := time.monotonic()) >= due:
            analyse(result)
            yield unseen.pop()
            due = began + max(_SECONDS_BETWEEN_ANALYSES, _REST_PER_ANALYSIS * (time.monotonic() - began))
    for result in unseen:
        analyse(result)
        yield result


class Task(Generic[T]):
    """Starts work at once, on a thread of its own. Any thread may read `latest` and `error`."""

    def __init__(
        self,
        work: Callable[["Task[T]"], object],
        earlier: T | None = None,
        daemon: bool = False,
        urgent: bool = False,
    ) -> None:
        """`work` is given this task, to report to. A `daemon` is abandoned when the program ends.

        Unless it is `urgent`, it gives way to the caller, and so does any process that it starts.
        """
        self.latest = earlier
        self.error: Exception | None = None
        self.cancelled = False  # Only the caller sets this, whereas the work may cancel its own token.
        self.token = CancelToken()
        self._thread = threading.Thread(target=self._run, args=(work, urgent), name="task", daemon=daemon)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def follow(self, results: Iterable[T]) -> None:
        """The work calls this to make each result the `latest` in turn."""
        for result in results:
            self.latest = result

    def report(self, progress: T) -> None:
        """Work that has no use for the token calls this often. It stops here once it is cancelled."""
        if self.cancelled:
            raise CancelledError
        self.latest = progress

    def cancel(self) -> None:
        """Matches stop within a stock, and `latest` keeps what has been counted."""
        self.cancelled = True
        self.token.cancel()

    def join(self) -> None:
        self._thread.join()

    def wait(self) -> T | None:
        """Returns the final result, or the last before a cancel. It raises what the work raised."""
        self.join()
        if self.error:
            raise self.error
        return self.latest

    def _run(self, work: Callable[["Task[T]"], object], urgent: bool) -> None:
        if sys.platform == "linux" and not urgent:  # There it lowers only this thread and its workers.
            os.nice(_NICENESS)
        try:
            work(self)
        except Exception as error:
            self.error = error


def last_of(results: Iterable[T], progress: Callable[[T], object] | None, latest: T | None = None) -> T:
    """Follows the results to their end, and returns the last. Without any it returns `latest`."""
    with resumable():
        for result in results:
            latest = result
            if progress:
                progress(latest)
    assert latest is not None
    return latest


def best_so_far(latest: T, states: Generator[T, None, None], progress: Callable[[T], object] | None) -> T:
    """Returns the last of the states after `latest`. Ctrl+C ends the search, and loses nothing."""
    with suppress(KeyboardInterrupt), resumable(), closing(states):
        for state in states:
            latest = state
            if progress:
                progress(latest)
    return latest
