"""What tuning, a ladder and calibration have found, so far or in the end."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from workbench.analysis.designing.scorecards import Scorecard
from workbench.analysis.intervals import Estimate
from workbench.model.designs import Design, Goal
from workbench.model.gauges import Gauge
from workbench.model.parameters import Value
from workbench.model.presets import Behaviour, Preset
from workbench.model.settings import Values


class Stage(StrEnum):
    SEARCHING = "Searching"
    CONFIRMING = "Confirming on fresh seeds"
    EXPLAINING = "Finding which targets conflict"
    DONE = "Done"


class Compromise(NamedTuple):
    player: Behaviour
    values: tuple[Estimate, Estimate]  # measured, for the two goals of its trade-off


@dataclass(frozen=True)
class Conflict:
    """Goals that the search could not meet together, though it could meet any fewer of them."""

    goals: tuple[Goal, ...]  # a single one is out of reach by itself. The first two are traded off
    trade_off: tuple[Compromise, ...] = ()  # from the best for the first goal to the best for the second


@dataclass(frozen=True, eq=False, repr=False)
class Tuned:
    design: Design
    seed: int
    budget: int  # matches of search
    stage: Stage
    player: Behaviour  # the best so far
    forecast: tuple[Estimate, ...] = ()  # what the search expects of it, for each goal. It proves nothing
    scorecard: Scorecard | None = None  # of `player` on fresh seeds
    conflict: Conflict | None = None
    search_matches: int = 0
    confirmation_matches: int = 0

    def __repr__(self) -> str:
        return f"<Tuned: {'met' if self.met else 'not met'} after {self.matches} matches>"

    @property
    def finished(self) -> bool:
        return self.stage is Stage.DONE

    @property
    def met(self) -> bool:
        return self.scorecard is not None and self.scorecard.met

    @property
    def params(self) -> Values:
        return self.player.params

    @property
    def matches(self) -> int:
        return self.search_matches + self.confirmation_matches


class Rung(NamedTuple):
    name: str
    value: float
    tuned: Tuned | None  # None until its turn comes


@dataclass(frozen=True, eq=False, repr=False)
class Ladder:
    design: Design
    gauge: Gauge
    opponent: int  # the one that the values are against
    rungs: tuple[Rung, ...]  # in the order given

    @property
    def finished(self) -> bool:
        return all(rung.tuned and rung.tuned.finished for rung in self.rungs)

    @property
    def met(self) -> bool:
        return all(rung.tuned and rung.tuned.met for rung in self.rungs)

    @property
    def matches(self) -> int:
        return sum(rung.tuned.matches for rung in self.rungs if rung.tuned)


class Pin(NamedTuple):
    """How far a person's matches pin one parameter down."""

    name: str
    plausible: tuple[Value, ...]  # the two ends for a number; otherwise the values that fit
    share: float  # of its slider, or of its options, that fits the matches
    verdict: str  # "pinned down", "loosely" or "not at all"


class Fit(NamedTuple):
    """One metric of the person beside the model's."""

    goal: Goal
    person: Estimate
    model: Estimate  # on fresh seeds
    agrees: bool


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    design: Design  # made from the person's matches
    replays: int  # those that count
    preset: Preset  # the best player model so far, ready to save
    matches: int = 0
    matches_wanted: int = 0
    fits: tuple[Fit, ...] = ()  # these two are empty until it is finished
    pins: tuple[Pin, ...] = ()

    @property
    def finished(self) -> bool:
        return bool(self.fits)
