"""Matches that are played while their caller does something else."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.model.jobs import Job
from workbench.stats.results import Result, results

T = TypeVar("T")

_NICENESS = 10  # so that the caller, often a window, gets a core whenever it wants one
_LEAST_REST = 0.25  # seconds between the analyses of results that are being watched
_REST_PER_ANALYSIS = 8  # so that analysing a large one leaves most of the time to its matches


def paced(results: Iterable[T], analyse: Callable[[T], object]) -> Iterator[T]:
    """The first, the last and a few a second between. Each is analysed, so that showing it costs little."""
    due, unseen = 0.0, []
    for result in results:
        unseen = [result]
        if (began := time.monotonic()) >= due:
            analyse(result)
            yield unseen.pop()
            due = began + max(_LEAST_REST, _REST_PER_ANALYSIS * (time.monotonic() - began))
    for result in unseen:
        analyse(result)
        yield result


class Background(Generic[T]):
    """Follows ever fuller results on a thread. `latest` and `error` may be read from any thread."""

    def __init__(self, follow: Callable[[CancelToken], Iterable[T]], earlier: T | None = None) -> None:
        self.latest = earlier
        self.error: Exception | None = None
        self.cancelled = False
        self._token = CancelToken()
        self._thread = threading.Thread(target=self._run, args=(follow,), name="batch")
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def cancel(self) -> None:
        """Stop within a stock. `latest` keeps what has been counted."""
        self.cancelled = True
        self._token.cancel()

    def join(self) -> None:
        self._thread.join()

    def wait(self) -> T | None:
        """The final result, or the last before a cancel. Raises what the workers raised."""
        self.join()
        if self.error:
            raise self.error
        return self.latest

    def _run(self, follow: Callable[[CancelToken], Iterable[T]]) -> None:
        if sys.platform == "linux":  # there it lowers only this thread and its workers
            os.nice(_NICENESS)
        try:
            for result in follow(self._token):
                self.latest = result
        except Exception as error:
            self.error = error


class Batch(Background[Result]):
    """One job. It starts at once, from where `earlier` stopped."""

    def __init__(self, job: Job, workers: Workers, earlier: Result | None = None) -> None:
        self.job = job
        super().__init__(lambda token: results(job, workers, token, result=earlier), earlier)

    @property
    def finished(self) -> bool:
        return self.latest is not None and self.latest.finished
