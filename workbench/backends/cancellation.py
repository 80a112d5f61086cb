"""Stops matches from another thread."""

import numpy as np


class Halt:
    """A flag that compiled code reads between stocks, so that even slow matches stop at once."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, bool)

    def set(self) -> None:
        self.flag[0] = True

    def __bool__(self) -> bool:
        return bool(self.flag[0])


class HaltedError(Exception):
    """Unwinds work that was halted midway."""
