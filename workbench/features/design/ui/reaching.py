"""Finds how far the sliders can move the target that is being written."""

from collections.abc import Callable, Hashable, Iterator
from math import inf

from PySide6.QtCore import QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers, usable_cores
from workbench.features.design.api import follow_reach, plan_reach
from workbench.features.design.outcomes import Reach
from workbench.features.design.ui.targets import TargetPlace
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.task_slot import TaskSlot
from workbench.gui.timers import timer
from workbench.model.costs import Cost
from workbench.model.designs import Band, Design
from workbench.model.errors import InputError
from workbench.model.gauges import Gauge

_PAUSE_MS = 500  # Tabbing past a target, or dragging a slider, starts no search.
_UNASKED_SECONDS = 30  # Matches that take one core longer than this are played only on request.
_REMEMBERED = 128


class Reaching(QObject):
    """It gives way to all other matches of the design, and in a slow game waits to be asked."""

    changed = Signal()

    def __init__(
        self, document: Document, backend: Backend, is_busy: Callable[[], bool], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.target: tuple[TargetPlace, Gauge] | None = None
        self._document = document
        self._is_busy = is_busy
        self._design: Design | None = None
        self._questions: dict[int, Hashable] = {}  # Each condition of the target has one.
        self._answers: dict[Hashable, Reach] = {}
        self._asked: Hashable = None  # The slot is working on this question.
        self._insisted = False
        self.problem = ""
        self._pause = timer(self, _PAUSE_MS, self.wake, once=True)
        self._slot: TaskSlot[Reach] = TaskSlot(backend, self)
        self._slot.changed.connect(self._collect)
        document.changed.connect(self._follow)

    @property
    def found(self) -> dict[int, Reach]:
        """Has the answers so far, by their conditions."""
        return {each: self._answers[key] for each, key in self._questions.items() if key in self._answers}

    @property
    def pending(self) -> bool:
        return not self.problem and len(self.found) < len(self._questions)

    @property
    def waits_to_be_asked(self) -> bool:
        backend = self._slot.backend
        seconds = backend.workers.costs.seconds(self._document.setup.matchup)
        matches = backend.game.budgets.reach * len(self._questions)
        is_slow = backend.cost is Cost.HIGH if seconds is None else seconds * matches > _UNASKED_SECONDS
        return self.pending and is_slow and not (self._insisted or self._asked)

    def look_at(self, target: tuple[TargetPlace, Gauge] | None) -> None:
        if target != self.target:
            self.target = target
            self._follow()

    def insist(self) -> None:
        self._insisted = True
        self.wake()

    def wake(self) -> None:
        is_held = self._pause.isActive() or self._slot.running or self.waits_to_be_asked or self._is_busy()
        if self._design and self.target and self.pending and not is_held:
            condition = next(each for each in self._questions if each not in self.found)
            try:
                first = plan_reach(self._design, self.target[1], condition, self._document.setup.job.seed)
            except InputError as error:
                self.problem = str(error)
            else:
                self._asked = self._questions[condition]
                self._slot.start(first, _follow_reach)
        self.changed.emit()

    def close(self) -> None:
        self._pause.stop()
        self.target = None
        self._slot.close()

    def _follow(self) -> None:
        self._design = design = self._document.design if self.target else None
        questions = {}
        if design and self.target and self.target[1] in self.target[0].targets(design):
            place, gauge = self.target
            seed = self._document.setup.job.seed
            questions = {each: (_question(design, each), gauge, seed) for each in place.conditions(design)}
        else:
            self.target = None
        if questions != self._questions:
            self._questions = dict(questions)
            self._insisted = False
            self.problem = ""
            self._pause.start()
            if self._asked not in questions.values():
                self._asked = None
                self._slot.stop()
        self.changed.emit()

    def _collect(self) -> None:
        reach = self._slot.latest
        if self._asked and not self._slot.running:
            self.problem = self._slot.problem
            if reach and reach.finished:
                self._answers[self._asked] = reach
                for key in list(self._answers)[:-_REMEMBERED]:
                    del self._answers[key]
            self._asked = None
        self.wake()


def is_beyond(reach: Reach, band: Band) -> bool:
    """Tells whether the band lies outside all that was found, with its intervals."""
    ends = [end.value for end in (reach.least, reach.most) if end]
    known = [each for end in ends for each in (end.low, end.value, end.high) if each is not None]
    return band.low > max(known, default=inf) or band.high < min(known, default=-inf)


def _follow_reach(first: Reach, workers: Workers, token: CancelToken) -> Iterator[Reach]:
    return follow_reach(first, workers.at_most(usable_cores() // 2), token)


def _question(design: Design, condition: int) -> Hashable:
    """Has all that decides a reach. The targets do not, nor where the sliders that may vary stand."""
    opponent, scenario = design.conditions[condition]
    locked = {name: value for name, value in design.settings().items() if name not in design.varied}
    tables = locked, design.limits, design.steps, scenario.rules if scenario else {}
    foe = opponent and (opponent.preset.behaviour, frozenset(opponent.preset.rules.items()))
    return design.player.brain, foe, *(frozenset(table.items()) for table in tables)
