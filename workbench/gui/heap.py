"""Keeps a window that is open for hours from holding memory that it no longer uses. Only glibc needs it."""

import ctypes
import sys

from PySide6.QtCore import QCoreApplication

from workbench.gui.timers import timer

_M_ARENA_MAX = -8  # from malloc.h
_TRIM_MS = 30_000  # a trim takes up to half a frame


def keep_heap_small() -> None:
    owner = QCoreApplication.instance()
    if owner and sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.mallopt(_M_ARENA_MAX, 1)  # or each worker would get a heap, which stays as large as it ever was
        timer(owner, _TRIM_MS, lambda: libc.malloc_trim(0)).start()  # gives back the gaps in it
