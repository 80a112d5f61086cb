"""Starts and ends the window's process."""

import ctypes
import gc
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication

from workbench.gui.notice import Notice
from workbench.gui.opening import first_window
from workbench.gui.tasks import wait_for_calls
from workbench.gui.timers import timer
from workbench.gui.window.main_window import Window
from workbench.model.errors import GameError, InputError
from workbench.storage.games import follow_edits

_COLLECT_MS = 1000
_M_ARENA_MAX = -8  # This is glibc's, from malloc.h.
_TRIM_MS = 30_000  # A trim takes up to half a frame.


def run_window(path: Path | None, games: list[Path]) -> int:
    application = QApplication(sys.argv[:1])
    window = open_window(path, games)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    signal.signal(signal.SIGTERM, lambda *_: window.close())
    status = application.exec()
    wait_for_calls()
    if any(thread.daemon for thread in threading.enumerate()):
        os._exit(status)  # All is saved, and a game that is still being loaded is not worth waiting for.
    return status


def open_window(path: Path | None, games: list[Path] | None = None) -> Window:
    QApplication.setApplicationName("Behaviour Workbench")
    QApplication.setStyle("Fusion")
    follow_edits(False)
    _keep_heap_small()
    window = first_window(path, games or [])
    _keep_responsive(window)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, InputError | GameError):
            window.notices.post(Notice("file", str(error)))
        else:
            traceback.print_exception(kind, error, trace)
            window.notices.post(Notice("fault", f"Something went wrong: {kind.__name__}: {error}"))

    sys.excepthook = report
    window.show()
    return window


def _keep_responsive(window: Window) -> None:
    # A frame takes the GIL back many times, and by default each time may cost 5 ms.
    sys.setswitchinterval(0.0002)
    # Left to itself, the collector could destroy a Qt object on a worker thread.
    gc.freeze()
    gc.disable()
    timer(window, _COLLECT_MS, _collect_garbage).start()


def _collect_garbage() -> None:
    """Collects each generation that is due, from the youngest on, as Python itself would have."""
    for generation, (count, threshold) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True)):
        if count <= threshold:
            return
        gc.collect(generation)


def _keep_heap_small() -> None:
    """Keeps a window open for hours from holding memory that it no longer uses. Only glibc needs it."""
    owner = QCoreApplication.instance()
    if owner and sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.mallopt(_M_ARENA_MAX, 1)  # Each worker's own heap would stay as large as it ever was.
        timer(owner, _TRIM_MS, lambda: libc.malloc_trim(0)).start()  # A trim gives back the gaps in the heap.
