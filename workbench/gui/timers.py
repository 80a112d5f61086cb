"""Timers on the window's thread."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer

FRAME_MS = 16
VEIL_MS = 90  # The veil over old figures stays down between the moves of a drag, or it would flicker.


def timer(owner: QObject, milliseconds: int, action: Callable[[], object], *, once: bool = False) -> QTimer:
    """Returns a timer that has not been started."""
    result = QTimer(owner)
    result.setTimerType(Qt.TimerType.PreciseTimer)
    result.setInterval(milliseconds)
    result.setSingleShot(once)
    result.timeout.connect(action)
    return result
