"""Cancels matches from another thread."""

import numpy as np


class CancelToken:
    """A flag that compiled code reads between stocks, so that even slow matches stop at once."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, bool)

    def cancel(self) -> None:
        self.flag[0] = True

    @property
    def cancelled(self) -> bool:
        return bool(self.flag[0])


class CancelledError(Exception):
    """Unwinds work that was cancelled midway."""
