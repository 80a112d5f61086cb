"""Drives the real window, and notes when its widgets are painted."""

import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui.application import open_window

PATIENCE = 600  # seconds


class Paints(QObject):
    def __init__(self, widget, note=lambda: None):
        super().__init__()
        self.seen, self._note = [], note
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.seen.append((time.perf_counter(), self._note()))
        return False

    def gaps(self):
        """In milliseconds."""
        return 1000 * np.diff([moment for moment, _ in self.seen])


@contextmanager
def opened(project=None):
    application = QApplication.instance() or QApplication([])
    window = open_window(project)
    window.showNormal()
    window.resize(1280, 720)
    try:
        yield window
    finally:
        window.close()
        window.deleteLater()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait(seconds=PATIENCE, until=lambda: False, each_frame=lambda: None):
    loop, end = QEventLoop(), time.perf_counter() + seconds
    poll = QTimer(interval=16)
    poll.timeout.connect(lambda: loop.quit() if until() or time.perf_counter() > end else each_frame())
    poll.start()
    loop.exec()
    poll.stop()
    assert seconds < PATIENCE or until(), "it never happened"


def settle(session):
    """Until nothing is played in the background."""
    wait(until=lambda: session.plugins["run"].state.measurements.result)
    for _ in range(2):  # the curves begin a moment after the rest has ended
        wait(0.3)
        wait(
            until=lambda: (
                not (
                    session.plugins["run"].state.measurements.running
                    or session.plugins["design"].state.busy
                    or session.plugins["explore"].curves.running
                )
            )
        )


def wiggle(slider):
    slider.setValue(15 + abs(int(60 * time.perf_counter()) % 100 - 50))
