"""Cancels matches from another thread."""

import numpy as np


class CancelToken:
    """Compiled code reads its flag as it plays, so that even slow matches stop at once."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, bool)

    def cancel(self) -> None:
        self.flag[0] = True

    @property
    def cancelled(self) -> bool:
        return bool(self.flag[0])

    def raise_if_cancelled(self) -> None:
        if self.cancelled:
            raise CancelledError


class CancelledError(Exception):
    """Unwinds work that was cancelled midway."""
