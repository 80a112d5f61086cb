"""Cancels matches from another thread, or when their time is up."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from workbench.model.parameters import Number


class CancelToken:
    """Compiled code reads its flag as it plays, so that even slow matches stop at once."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, bool)
        self.deadline = math.inf  # It cancels itself at this time of `time.monotonic`.

    def cancel(self) -> None:
        self.flag[0] = True

    @property
    def cancelled(self) -> bool:
        return bool(self.flag[0])

    def raise_if_cancelled(self) -> None:
        if self.cancelled:
            raise CancelledError


@contextmanager
def time_limit(minutes: float | str | None, token: CancelToken | None = None) -> Iterator[CancelToken]:
    """Yields a token that is cancelled after so many minutes. None sets no limit."""
    token = token or CancelToken()
    if minutes is None:
        yield token
        return
    seconds = 60 * Number(1, 0.001, 10_000).named("minutes").read(minutes)
    token.deadline = time.monotonic() + seconds
    timer = threading.Timer(seconds, token.cancel)
    timer.start()
    try:
        yield token
    finally:
        timer.cancel()
        timer.join()


class CancelledError(Exception):
    """Unwinds work that was cancelled midway."""
