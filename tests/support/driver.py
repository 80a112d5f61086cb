"""Uses a window as a person would: with the mouse and the keyboard, and by looking."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import workbench
from workbench.gui.plugins import Footer, tabs

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 300_000  # a game compiles at low priority, so on a busy machine it takes minutes
PAGES = [tab.title for tab in tabs()]
ENDLESS = 10**9  # matches


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def painted_in(widget, colour):
    """Returns where the widget has this colour, as rows of (y, x)."""
    return np.argwhere(np.abs(pixels(widget) - QColor(colour).getRgb()[:3]).max(axis=2) < 12)


def stalling(follow, far_enough):
    """Returns a `follow` that stands still at the first result that is far enough, until it is cancelled.

    So a test can look at work in progress, however fast the machine is.
    """

    def stalled(first, workers, token, *more):
        for result in follow(first, workers, token, *more):
            yield result
            while far_enough(result) and not token.cancelled:
                time.sleep(0.005)

    return stalled


class Driver:
    def __init__(self, window, qtbot):
        self.window = window
        self.qtbot = qtbot

    page = property(lambda self: self.window.page)
    session = property(lambda self: self.window.session)
    setup = property(lambda self: self.window.session.document.setup)
    results = property(lambda self: self.tuning.results)
    tuning = property(lambda self: self.page.pages["Tune"])
    scorecard = property(lambda self: self.page.findChild(Footer))
    measurements = property(lambda self: self._state("run").measurements)
    playback = property(lambda self: self._state("run").playback)
    replays = property(lambda self: self._state("replay"))
    playing = property(lambda self: self._state("play"))
    designing = property(lambda self: self._state("design"))
    exploring = property(lambda self: self._state("explore"))
    curves = property(lambda self: self.session.plugins["explore"].curves)
    evolving = property(lambda self: self._state("evolve"))
    comparing = property(lambda self: self._state("compare"))
    exporting = property(lambda self: self._state("export"))
    notices = property(lambda self: [bar.notice.text for bar in self.window.notices.shown.values()])

    def _state(self, feature):
        return self.session.plugins[feature].state

    def params(self, side=0):
        return self.setup.matchup.players[side].params

    def field(self, name, side=0):
        return (self.page.rules if side == "rules" else self.page.players[side]).form.fields[name]

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def finish(self):
        """Waits until the final result is on show, and returns it."""
        measurements = self.measurements
        self.until(lambda: measurements.result and not measurements.running and self.results.settled)
        return measurements.result

    def set_up(self, **changes):
        """Edits as `workbench.set_up` does. Few `matches` keep a test quick, and ENDLESS keep it busy."""
        self.session.document.edit(workbench.set_up(self.setup, **changes), "")

    def dwell(self):
        self.finish()
        self.until(lambda: self.session.history.current is not None)

    def click(self, widget, point=None):
        QTest.mouseClick(widget, LEFT, pos=point or widget.rect().center())

    def press(self, keys):
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the event loop would have by now
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))

    def turn_to(self, tab):
        self.press(next(f"F{each.key}" for each in tabs() if each.title == tab))
        return self.page.pages[tab]

    def type_into(self, box, text, enter=True):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        if enter:
            QTest.keyClick(box, Qt.Key.Key_Return)

    def enter(self, name, text, side=0):
        self.type_into(self.field(name, side).box, text)

    def drag(self, slider, *shares, release=True):
        """Takes the handle through these shares of the slider's length."""

        def point(share):
            return QPoint(round(8 + share * (slider.width() - 16)), slider.height() // 2)

        QTest.mousePress(slider, LEFT, pos=point(slider.value() / slider.maximum()))
        for share in shares:
            QTest.mouseMove(slider, point(share))
        if release:
            QTest.mouseRelease(slider, LEFT, pos=point(shares[-1]))

    def pick(self, picker, text):
        picker.showPopup()
        index = picker.model().index(picker.findText(text), 0)
        assert index.isValid()
        picker.view().setCurrentIndex(index)
        QTest.keyClick(picker.view(), Qt.Key.Key_Return)
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def accept_offer(self):
        (bar,) = self.window.notices.shown.values()
        self.click(bar.button)
