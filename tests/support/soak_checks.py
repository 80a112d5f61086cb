"""What must hold whatever was done in the window."""

import ctypes
import gc
import sys
import threading
import traceback
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import NamedTuple
from unittest.mock import patch

import psutil
import pytest
from PySide6.QtCore import QEvent, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QWidget

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.gui.forms.fields import NumberField
from workbench.gui.session.session import Session
from workbench.model.gauges import gauges
from workbench.model.jobs import Job
from workbench.stats.results import results
from workbench.stats.wording import value_text

_HARMLESS = "This plugin does not support", "QXcbConnection: XCB error", "XDG_RUNTIME_DIR"
SPARE_MEGABYTES = 25  # for caches that fill up

_SMALL_OBJECT_BYTES = 80  # on average. Python keeps those apart from the heap
_LONGEST_REPLAYED = 3_000  # matches, of anything but the main result


@contextmanager
def noting_faults(faults):
    """Notes exceptions on any thread, and Qt's warnings."""

    def note(error):
        faults.append("".join(traceback.format_exception(error)))

    def warn(kind, context, text):
        if kind != QtMsgType.QtDebugMsg and not any(each in text for each in _HARMLESS):
            faults.append(f"Qt: {text}")

    with ExitStack() as stack:
        stack.enter_context(patch.object(sys, "excepthook", lambda kind, error, trace: note(error)))
        for owner, hook in (sys, "unraisablehook"), (threading, "excepthook"):
            stack.enter_context(patch.object(owner, hook, lambda told: note(told.exc_value)))
        stack.callback(qInstallMessageHandler, qInstallMessageHandler(warn))
        yield


def require_no_caught_error(app):
    """Workers hand theirs to the window, which shows them and goes on."""
    design, explore = app.designing, app.exploring
    slots = design.tuning, design.ladder, design.fitting.slot, app.evolving.slot
    problems = [each.problem for each in (*slots, explore.sweep, explore.sensitivity)]
    assert not [each for each in problems if each.startswith("the matches stopped")], problems
    error = app.measurements.error or design.scoring.error
    assert not error, repr(error)


def require_fresh(app):
    """All that is shown equals what the present settings give anew. The main batch must have ended."""
    for check in _sliders, _arena, _results, _scorecard, _sweeps, _comparison:
        check(app)


def _sliders(app):
    matchup = app.setup.matchup
    panels = *app.page.players, app.page.rules
    for panel, values in zip(
        panels, (*(each.params for each in matchup.players), matchup.rules), strict=True
    ):
        for name, field in panel.form.fields.items():
            if isinstance(field, NumberField) and not field.box.isModified():
                assert field.box.text() == field.parameter.show(values[name]), f"stale field {name}"


def _arena(app):
    playback = app.playback
    if app.setup.game.can.be_watched:  # Any other says in a banner that its match is an earlier one.
        assert playback.taken_over or playback.match.setup.matchup == app.setup.matchup, "stale arena"


def _results(app):
    measurements, panel, pinned = app.measurements, app.results, app.session.document.project.baseline
    shown, baseline = measurements.result, measurements.baseline
    assert measurements.stopped or (shown and shown.finished), "stale result: it never came"
    fresh = shown and _played(app.setup.job, shown.played)
    assert not shown or shown.to_dict(True) == fresh.to_dict(True), "stale result"
    assert not baseline or (pinned and baseline.job == pinned.job), "stale baseline"
    for name, tile in panel.tiles.items():
        assert tile.result is shown, f"stale tile {name}"
        if shown:
            assert tile.value.text() == value_text(tile.gauge.metric, fresh.reading.estimate(tile.gauge)), (
                f"stale {name}"
            )
    for part in [panel.metrics] if panel.tabs.currentIndex() else panel.charts:
        assert part.result is shown, f"stale {type(part).__name__}"


def _scorecard(app):
    design, rows = app.session.document.design, app.scorecard.rows
    if not rows.veiled:
        assert (rows.card and rows.card.design) == design, "stale scorecard"
        if design:
            first = design.played[0]
            _require_reading(app, rows.card.readings[first], design.matchup(first), "scorecard")


def _sweeps(app):
    curves = [curve.sweep for curve in app.curves.shown.values() if curve.fresh]
    on_show = app.page.current == "Explore" and app.page.pages["Explore"].sweep.isVisible()
    explored = app.exploring.sweep.shown if on_show else None
    for sweep in filter(None, [*curves[:2], explored]):
        present = replace(sweep.grid, job=app.setup.job)
        for point in [each for each in sweep.points if each.matches][:1]:
            if not any(knob.share is not None for knob in sweep.grid.knobs):  # a mix keeps its old ratios
                _require_reading(app, point.readings[0], present.matchup(point.place), "sweep")


def _comparison(app):
    comparing, job = app.comparing, app.setup.job
    if app.page.current == "Compare" and (comparison := comparing.shown):
        contest, present = comparison.contest, [each.player for each in comparing.candidates().values()]
        assert (contest.rules, contest.seed) == (job.matchup.rules, job.seed), "stale comparison"
        assert all(each.player in present for each in contest.entrants), "stale entrant"
        if (pairing := comparison.pairings[0]) and pairing.result.played <= _LONGEST_REPLAYED:
            fresh = _played(contest.setup(0).job, pairing.result.played)
            assert pairing.result.metrics == fresh.metrics, "stale pairing"


def _require_reading(app, reading, matchup, what):
    if 0 < reading.matches <= _LONGEST_REPLAYED:
        fresh = _played(Job(matchup, app.setup.job.seed, range(reading.matches)), reading.matches)
        for name in matchup.game.headline if reading.side == 0 else ():
            value = reading.estimate(gauges(matchup.game)[name]).value
            assert value == pytest.approx(fresh.metrics[name].value), f"stale {what}"


def _played(job, matches):
    with Workers() as workers, closing(results(job, workers, CancelToken())) as ever_fuller:
        return next(result for result in ever_fuller if result.played >= matches)


class Footprint(NamedTuple):
    megabytes: int  # live
    resident_megabytes: int  # with what the allocators keep from the busiest moment so far
    threads: int
    native_threads: int  # with those of Qt and NumPy, whose pools come and go
    widgets: int  # outside the page, which has more or fewer as its panels are unfolded
    sessions: int

    @classmethod
    def beside(cls, page):
        for _ in range(3):  # each may free more for the other
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            gc.collect()
        sessions = sum(type(each) is Session for each in gc.get_objects())
        threads = threading.active_count(), psutil.Process().num_threads()
        widgets = len(QApplication.allWidgets()) - len(page.findChildren(QWidget))
        return cls(_live_bytes() >> 20, _resident_bytes() >> 20, *threads, widgets, sessions)

    def require_like(self, earlier):
        """Both are of an idle window that has just opened the same game."""
        assert self.threads <= earlier.threads, f"leaked threads: {threading.enumerate()}"
        assert self.native_threads <= earlier.native_threads + 2 * psutil.cpu_count(), "leaked threads"
        assert self.sessions <= earlier.sessions, "growing memory: closed sessions are kept"
        assert self.widgets <= earlier.widgets + 30, "growing memory: widgets are kept"
        assert self.megabytes <= earlier.megabytes + SPARE_MEGABYTES, f"growing memory: {earlier} to {self}"
        assert self.resident_megabytes <= 1.5 * earlier.resident_megabytes, "growing memory: resident"


class _Heap(ctypes.Structure):
    """This is glibc's `mallinfo2`."""

    _fields_ = [
        (name, ctypes.c_size_t) for name in ("a", "b", "c", "d", "mapped", "e", "f", "used", "g", "h")
    ]


def _resident_bytes():
    """Leaves out the libraries' files, where the system tells them apart."""
    memory = psutil.Process().memory_info()
    return memory.rss - getattr(memory, "shared", 0)


def _live_bytes():
    """Returns what is allocated. Only glibc tells, so elsewhere this is all that is resident."""
    try:
        ask = ctypes.CDLL(None).mallinfo2
    except (AttributeError, TypeError):
        return _resident_bytes()
    ask.restype = _Heap
    heap = ask()
    return heap.used + heap.mapped + _SMALL_OBJECT_BYTES * sys.getallocatedblocks()
