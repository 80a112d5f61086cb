"""Response curves: a small sweep along each slider on show, played only while nothing else is."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from math import isinf, sqrt
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.explore.api import follow_sweep, plan_sweep
from workbench.features.explore.figures import usual_gauge
from workbench.features.explore.grids import Grid, read_axis
from workbench.features.explore.sweeps import Sweep
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.task_slot import TaskSlot
from workbench.gui.timers import timer
from workbench.model.costs import Cost
from workbench.model.designs import Band
from workbench.model.errors import InputError
from workbench.model.gauges import Gauge
from workbench.model.knobs import OWNERS, Knob, with_values

STEPS = 21  # A curve has so many points.
MATCHES = {Cost.LOW: 400, Cost.MEDIUM: 120, Cost.HIGH: 60}  # Each point gets so many.

_IDLE_MS = 250
_FLAT = 4  # A curve is at least so many times as high as a 95% interval is wide.


class Curve(NamedTuple):
    sweep: Sweep
    gauge: Gauge
    fresh: bool  # This tells whether it is true of the other sliders as they stand.
    band: Band | None


class Curves(QObject):
    changed = Signal()

    def __init__(
        self, document: Document, backend: Backend, busy: Callable[[], bool], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._document = document
        self._busy = busy
        # Without a gauge they are off, as they are at first unless matches are cheap.
        is_cheap = backend.game.assumed_cost is Cost.LOW
        self.gauge: Gauge | None = usual_gauge(backend.game) if is_cheap else None
        self.shown: dict[Knob, Curve] = {}
        self.extent = 0.0, 1.0  # They are drawn between these values.
        self._on_show: list[Knob] = []
        self._sweeps: dict[Knob, Sweep] = {}
        self._slot: TaskSlot[Sweep] = TaskSlot(backend, self)
        self._slot.changed.connect(self._collect)
        self._waiting = timer(self, _IDLE_MS, self._go_on, once=True)
        document.changed.connect(self._start_again)

    @property
    def running(self) -> bool:
        """Waiting for its turn counts too."""
        return self._slot.running or self._waiting.isActive()

    def set_gauge(self, gauge: Gauge | None) -> None:
        self.gauge = gauge
        self._sweeps = {knob: sweep for knob, sweep in self._sweeps.items() if self._suits(sweep)}
        self._start_again()
        self.changed.emit()

    def set_on_show(self, knob: Knob, on_show: bool) -> None:
        self._on_show = [each for each in self._on_show if each != knob] + ([knob] if on_show else [])
        self._start_again()

    def close(self) -> None:
        self.gauge = None
        self._waiting.stop()
        self._slot.close()

    def _start_again(self) -> None:
        self._slot.stop()
        self._slot.error = None
        if self.gauge:
            self._waiting.start()
        self._show()

    def _collect(self) -> None:
        if (sweep := self._slot.latest) and sweep.covered and self._suits(sweep):
            self._sweeps[sweep.grid.knobs[0]] = sweep
        if self._busy():
            self._slot.stop()
        if self._slot.problem:
            self._document.notify("curves", f"No response curves: {self._slot.problem}")
        elif not self.running:
            self._go_on()
        self._show()

    def _go_on(self) -> None:
        unfinished = (one for one in self._on_show if not (self._holds(one) and self._sweeps[one].finished))
        knob = min(unfinished, key=lambda knob: OWNERS.index(knob.owner), default=None)
        if not (self.gauge and knob) or self._slot.running:
            return
        if self._busy() or self._document.dragging:
            self._waiting.start()
            self._show()  # Letting go of a slider is no edit, but what it pushed then stays pushed.
            return
        matches = MATCHES[self._slot.backend.cost]
        job = replace(self._document.setup.job, precision=0)
        blank = plan_sweep(job, [read_axis(knob, steps=STEPS)], matches, self.gauge.name, None, pushing=True)
        self._document.notify("curves")
        self._slot.start(self._sweeps[knob] if self._holds(knob) else blank, _follow)

    def _suits(self, sweep: Sweep) -> bool:
        """A sweep has every mean, but only the percentile that it was played for."""
        return not (self.gauge and self.gauge.percentile) or self.gauge in sweep.grid.percentiles

    def _holds(self, knob: Knob) -> bool:
        job = self._document.setup.job
        if knob not in self._sweeps or (grid := self._sweeps[knob].grid).job.seed != job.seed:
            return False
        return grid.holds(job.matchup) or (self._document.dragging and self._has_pushed(knob, grid))

    def _has_pushed(self, knob: Knob, grid: Grid) -> bool:
        """Until its slider is let go, a value that it pushed aside springs back, as the curve has it."""
        now = self._document.setup.matchup
        try:
            return with_values(grid.job.matchup, {knob: knob.value_in(now)}, pushing=True) == now
        except InputError:
            return False

    def _show(self) -> None:
        gauge = self.gauge
        design = self._document.design
        shown = {}
        for knob in self._on_show:
            if gauge and (sweep := self._sweeps.get(knob)):
                shown[knob] = Curve(sweep, gauge, self._holds(knob), sweep.grid.band(gauge, design))
        if shown != self.shown:
            self.shown = shown
            self.extent = _extent(shown.values())
            self.changed.emit()


def _extent(curves: Collection[Curve]) -> tuple[float, float]:
    """It takes in the targets, and is wide enough that chance does not look like a slope."""
    found = [(point, curve.gauge) for curve in curves for point in curve.sweep.points]
    known = [(value, point, gauge) for point, gauge in found if (value := point.value(gauge)) is not None]
    if not known:
        return 0.0, 1.0
    values = [value for value, _, _ in known]
    values += [end for curve in curves if curve.band for end in curve.band.to_dict().values()]
    _, point, gauge = known[len(known) // 2]
    typical = point.estimate(gauge)
    low, high = min(values), max(values)
    if typical.low is None or typical.high is None or isinf(typical.high - typical.low):
        chance = 4 * sqrt(point.readings[0].moments(gauge).variance)  # It is two standard errors either way.
    else:
        chance = typical.high - typical.low
    spare = max(0.0, _FLAT * chance - (high - low), 1e-9) / 2
    return low - spare, high + spare


def _follow(first: Sweep, workers: Workers, token: CancelToken) -> Iterator[Sweep]:
    """Nobody is waiting for these, so a core is left alone."""
    return follow_sweep(first, workers.at_most(workers.count - 1), token)
