"""The sweep and the sensitivity that the Explore tab shows. They are always true of the present settings."""

from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject

from workbench.features.explore.api import follow_sensitivity, follow_sweep, plan_sensitivity, plan_sweep
from workbench.features.explore.figures import usual_gauge
from workbench.features.explore.grids import Place, SweepAxis, read_axis, read_factor
from workbench.features.explore.sensitivities import Sensitivity
from workbench.features.explore.sweeps import Sweep
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.live_result import LiveResult
from workbench.model.costs import Cost
from workbench.model.errors import InputError
from workbench.model.gauges import Gauge, find_gauge
from workbench.model.knobs import OWNERS, Knob, knobs_of, owners_of, shares_of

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
    metric: str | None = None  # Until one is picked, it is what suits the game.
    across: AxisChoice = AxisChoice()
    up: AxisChoice = AxisChoice()
    judged: bool = True  # With this, the design judges each point.
    factors: frozenset[str] | None = None  # None stands for all of A's.
    together: bool = False  # With this they are drawn at random together, and otherwise each is moved alone.


class ExploreState(QObject):
    def __init__(self, document: Document, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.backend = backend
        self._usual = _usual_options(backend.cost)
        self.options = self._usual
        backend.cost_changed.connect(self._follow_cost)
        self.sweep = LiveResult(self._plan_sweep, partial(follow_sweep, shown=True), document, backend, self)
        follow = partial(follow_sensitivity, shown=True)
        self.sensitivity = LiveResult(self._plan_sensitivity, follow, document, backend, self)

    @property
    def busy(self) -> bool:
        return self.sweep.running or self.sensitivity.running

    @property
    def asked(self) -> Gauge | None:
        with suppress(InputError):  # The game may have lost the metric since.
            return find_gauge(self.document.setup.game, self.options.metric) if self.options.metric else None
        return None

    @property
    def swept_gauge(self) -> Gauge:
        sweep = self.sweep.shown
        return self.asked or (sweep.gauge if sweep else usual_gauge(self.document.setup.game))

    @property
    def ranked_gauge(self) -> Gauge:
        """Sensitivity ranks only means."""
        if asked := self.asked:
            return asked.mean
        found = self.sensitivity.shown
        return usual_gauge(self.document.setup.game, found.occurred if found else ())

    @property
    def knobs(self) -> list[Knob]:
        matchup = self.document.setup.matchup
        return [knob for owner in owners_of(matchup.game) for knob in knobs_of(matchup, owner)]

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
        if ticked is None:
            return list(knobs_of(self.document.setup.matchup, OWNERS[0]))
        return [knob for knob in self.knobs if knob.key in ticked]

    def choose(self, **changes: Any) -> None:
        self.options = self.options._replace(**changes)
        self.sweep.follow_settings()
        self.sensitivity.follow_settings()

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
        metric = asked.name if (asked := self.asked) else None
        return plan_sweep(self.document.setup.job, axes, self.options.matches, metric, judge)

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
