"""Upsets a window's timing, so that a race which would show once in a hundred runs shows in a few."""

import time
from functools import wraps

from PySide6.QtCore import QTimer

from tests.support.driver import Driver
from workbench.backends.tasks import Task
from workbench.gui import timers

_PACES = 0.25, 1, 1, 4  # of a timer, against everything else
_STALLS = 0, 0, 0, 0, 0.02, 0.1, 0.3  # seconds


def jitter(patch, random):
    class UnevenTimer(QTimer):
        def setInterval(self, milliseconds):
            super().setInterval(round(milliseconds * random.choice(_PACES)))

    def stalling(function):
        @wraps(function)
        def stalled(*arguments, **options):
            time.sleep(random.choice(_STALLS))
            result = function(*arguments, **options)
            time.sleep(random.choice(_STALLS))
            return result

        return stalled

    patch.setattr(timers, "QTimer", UnevenTimer)
    patch.setattr(Task, "_run", stalling(Task._run))
    for action in "until", "set_up", "click", "press", "type_into", "drag":
        patch.setattr(Driver, action, stalling(getattr(Driver, action)))
