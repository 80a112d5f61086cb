"""The sweep and the sensitivity that the Explore tab shows. They are always true of the present settings."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from workbench.features.explore.api import follow_sensitivity, follow_sweep, plan_sensitivity, plan_sweep
from workbench.features.explore.axes import SweepAxis, read_axis, read_factor
from workbench.features.explore.grids import Place
from workbench.features.explore.sensitivities import Sensitivity
from workbench.features.explore.sweeps import Sweep
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.task_slot import Follow, TaskSlot
from workbench.gui.timers import timer
from workbench.model.costs import Cost
from workbench.model.errors import InputError
from workbench.model.gauges import Gauge, gauges
from workbench.model.knobs import OWNERS, Knob, knobs_of, shares_of

T = TypeVar("T", Sweep, Sensitivity)

_SETTLE_MS = 150  # Nothing is played between the moves of a drag, which needs the time more.
_REMEMBERED = 8  # So many results are kept, so that going back to earlier choices costs nothing.
_SIZES = "matches", "samples", "setting_matches", "steps"


class AxisChoice(NamedTuple):
    """An axis as it was asked for."""

    key: str = ""
    low: str = ""  # The ends are as typed. An empty one stands for that end of the slider.
    high: str = ""


class ExploreOptions(NamedTuple):
    """What was picked and typed in the tab."""

    matches: int
    samples: int
    setting_matches: int
    steps: int
    metric: str = "win_rate"
    across: AxisChoice = AxisChoice()
    up: AxisChoice = AxisChoice()
    judged: bool = True  # With this, the design judges each point.
    factors: frozenset[str] | None = None  # None stands for all of A's.
    together: bool = False  # With this they are drawn at random together, and otherwise each is moved alone.


class Exploration(QObject, Generic[T]):
    """It starts only while it is on show, and then goes on behind other tabs."""

    changed = Signal()

    def __init__(self, plan: Callable[[], T], follow: Follow[T], backend: Backend, parent: QObject) -> None:
        """`plan` gives the one that the present settings ask for, before any match."""
        super().__init__(parent)
        self.shown: T | None = None
        self.backend = backend
        self._plan: Callable[[], T] = plan
        self._follow: Follow[T] = follow
        self._on_show = False
        self._refusal = ""
        self._earlier: deque[T] = deque(maxlen=_REMEMBERED)
        self._slot: TaskSlot[T] = TaskSlot(backend, self)
        self._slot.changed.connect(self._collect)
        self._settling = timer(self, _SETTLE_MS, self.resume, once=True)

    @property
    def running(self) -> bool:
        return self._slot.running or self._settling.isActive()

    @property
    def problem(self) -> str:
        return self._refusal or self._slot.problem

    def set_on_show(self, on_show: bool) -> None:
        self._on_show = on_show
        self.follow_settings()

    def stop(self) -> None:
        """It stays stopped until `resume`, or until the settings change."""
        self._settling.stop()
        self._slot.stop()
        self.changed.emit()

    def resume(self) -> None:
        if self.shown:
            self._slot.start(self.shown, self._follow)

    def close(self) -> None:
        self._settling.stop()
        self._slot.close()

    def follow_settings(self) -> None:
        if not (self._on_show or self.running):
            return
        self._refusal = ""
        try:
            wanted = self._plan()
        except InputError as error:
            wanted = None
            self._refusal = str(error)
        if not (wanted and self.shown and self.shown.answers(wanted)):
            self._settling.stop()
            self._slot.stop()
            if self.shown and self.shown.matches:
                self._earlier.appendleft(self.shown)
            self.shown = self._slot.error = None
            if wanted and self._on_show:
                self.shown = next((each for each in self._earlier if each.answers(wanted)), wanted)
                if not self.shown.finished:
                    self._settling.start()
        self.changed.emit()

    def _collect(self) -> None:
        if (latest := self._slot.latest) and self.shown and latest.matches >= self.shown.matches:
            self.shown = latest if latest.answers(self.shown) else self.shown
        self.changed.emit()


class ExploreState(QObject):
    options_changed = Signal()

    def __init__(self, document: Document, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.backend = backend
        self._usual = _usual_options(backend.cost)
        self.options = self._usual
        backend.cost_changed.connect(self._follow_cost)
        self.sweep = Exploration(self._plan_sweep, partial(follow_sweep, shown=True), backend, self)
        self.sensitivity = Exploration(
            self._plan_sensitivity, partial(follow_sensitivity, shown=True), backend, self
        )
        for signal in document.changed, self.options_changed:
            signal.connect(self.sweep.follow_settings)
            signal.connect(self.sensitivity.follow_settings)

    @property
    def busy(self) -> bool:
        return self.sweep.running or self.sensitivity.running

    @property
    def gauge(self) -> Gauge:
        return gauges(self.document.setup.game)[self.options.metric]

    @property
    def knobs(self) -> list[Knob]:
        return [knob for owner in OWNERS for knob in knobs_of(self.document.setup.matchup, owner)]

    @property
    def sweepable(self) -> dict[str, Knob]:
        return {each.key: each for knob in self.knobs for each in (*shares_of(knob), knob)}

    @property
    def swept(self) -> list[tuple[Knob, AxisChoice]]:
        """Across comes first, and then up. A choice of a parameter of another brain is passed over."""
        known = self.sweepable
        across, up = self.options.across, self.options.up
        if known and across.key not in known:
            # Most of the slider of a lower bound lies above its upper bound.
            lower = {name for knob in known.values() for name, _ in knob.settings.ordered_pairs()}
            across = AxisChoice(next(key for key, knob in known.items() if knob.name not in lower))
        alongs = [across] if up.key == across.key else [across, up]
        return [(known[along.key], along) for along in alongs if along.key in known]

    @property
    def studied(self) -> list[Knob]:
        ticked = self.options.factors
        return [
            knob for knob in self.knobs if (knob.owner == OWNERS[0] if ticked is None else knob.key in ticked)
        ]

    def choose(self, **changes: Any) -> None:
        self.options = self.options._replace(**changes)
        self.options_changed.emit()

    def set_sliders(self, place: Place) -> None:
        """Sets them to a point of the sweep, unless it is not valid."""
        if sweep := self.sweep.shown:
            try:
                matchup = sweep.grid.matchup(place)
            except InputError:
                return
            what = f"set {' and '.join(knob.title for knob in sweep.grid.knobs)} from the sweep"
            self.document.edit(self.document.setup.with_matchup(matchup), what)

    def close(self) -> None:
        self.sweep.close()
        self.sensitivity.close()

    def _follow_cost(self) -> None:
        """Sizes that the user has left as they were offered follow what a match is found to cost."""
        before = self._usual
        self._usual = _usual_options(self.backend.cost)
        untouched = (name for name in _SIZES if getattr(self.options, name) == getattr(before, name))
        self.choose(**{name: getattr(self._usual, name) for name in untouched})

    def _plan_sweep(self) -> Sweep:
        if not (axes := tuple(self._axis(knob, along) for knob, along in self.swept)):
            raise InputError("these brains and this game have no parameters to sweep")
        design = self.document.design
        judge = design if design and design.goals and self.options.judged else None
        return plan_sweep(self.document.setup.job, axes, self.options.matches, self.options.metric, judge)

    def _axis(self, knob: Knob, along: AxisChoice) -> SweepAxis:
        whole = read_axis(knob, steps=self.options.steps)
        if not (knob.is_number and (along.low or along.high)):
            return whole
        low, high = knob.read(along.low or whole.values[0]), knob.read(along.high or whole.values[-1])
        return read_axis(knob, f"{low}:{high}", self.options.steps)

    def _plan_sensitivity(self) -> Sensitivity:
        if not (factors := tuple(map(read_factor, self.studied))):
            raise InputError("tick the parameters to rank, in the list on the left")
        job = self.document.setup.job
        options = self.options
        return plan_sensitivity(job, factors, options.samples, options.setting_matches, options.together)


def _usual_options(cost: Cost) -> ExploreOptions:
    usual = cost.budgets
    return ExploreOptions(usual.point, usual.samples, usual.setting, steps=21 if cost is Cost.LOW else 11)
