"""Whether a player meets a design. The verdicts stay valid however often they are looked at."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.model.designs import Band, Design, Goal
from workbench.model.jobs import Job
from workbench.model.settings import stored
from workbench.stats.intervals import Estimate, estimate, lasting_z, matches_to_see_rare, rarest_seen
from workbench.stats.readings import Reading, readings
from workbench.stats.results import as_dicts
from workbench.stats.wording import FEW_CASES, too_early_text

RISK = 0.05  # that any verdict on a scorecard is ever wrong

_FIRST_LOOK, _MOST_BETWEEN_LOOKS = 64, 16_384  # matches


class Verdict(StrEnum):
    MET = "met"
    MISSED = "missed"
    UNDECIDED = "undecided"

    @classmethod
    def of(cls, bounds: Estimate, band: Band) -> "Verdict":
        if bounds.low is None or bounds.high is None:
            return cls.UNDECIDED
        if bounds.low in band and bounds.high in band:
            return cls.MET
        return cls.MISSED if bounds.high < band.low or bounds.low > band.high else cls.UNDECIDED


class GoalScore(NamedTuple):
    goal: Goal
    bounds: Estimate  # wider than a 95% interval, since they hold for all goals and at every look
    verdict: Verdict
    matches: int


@dataclass(frozen=True, eq=False, repr=False)
class Scorecard:
    """Of the design's own `player`, on the matches that `run` plays from this seed."""

    design: Design
    seed: int
    budget: int  # matches against each opponent
    readings: tuple[Reading, ...]  # for each opponent
    risk: float | None = None  # that one goal's bounds ever miss the truth. Usually they share RISK
    least: int = 1  # matches against each opponent, even once its goals are decided

    @classmethod
    def of(cls, design: Design, seed: int = 0, budget: int | None = None, risk: float | None = None) -> Self:
        """Before any match."""
        empty = (Reading.empty(design.game, design.side),) * len(design.opponents)
        return cls(design, seed, budget or design.game.budgets.check, empty, risk)

    def __repr__(self) -> str:
        return f"<Scorecard: {self.verdict} after {self.matches} matches>"

    @cached_property
    def lines(self) -> list[GoalScore]:
        return [self._line(goal) for goal in self.design.goals]

    @property
    def verdict(self) -> Verdict:
        """The worst of them. A player outside the design's limits misses it, however it plays."""
        if self.design.outside_limits:
            return Verdict.MISSED
        found = {line.verdict for line in self.lines}
        return next((each for each in (Verdict.MISSED, Verdict.UNDECIDED) if each in found), Verdict.MET)

    @property
    def met(self) -> bool:
        return self.verdict is Verdict.MET

    @property
    def metrics(self) -> dict[str, Estimate]:
        """Against the first opponent."""
        return self.readings[0].estimates()

    @property
    def matches(self) -> int:
        return sum(reading.matches for reading in self.readings)

    @property
    def failed(self) -> int:
        """Of those matches."""
        return sum(reading.failed for reading in self.readings)

    @property
    def matches_wanted(self) -> int:
        """At most. It falls as targets are decided."""
        return self.matches + sum(self.budget - self.readings[each].matches for each in self.open_opponents)

    @cached_property
    def open_opponents(self) -> list[int]:
        """Those that more matches are to be played against."""
        undecided = {line.goal.opponent for line in self.lines if self._can_be_decided(line)}
        return [
            number
            for number, reading in enumerate(self.readings)
            if (number in undecided or reading.matches < self.least)
            and reading.matches < self.budget
            and not reading.all_failed
        ]

    @property
    def finished(self) -> bool:
        return not self.open_opponents

    def to_dict(self) -> dict[str, Any]:
        """What `workbench check --json` prints."""
        design = self.design
        return {
            "game": design.game.name,
            "seed": self.seed,
            "met": self.met,
            "matches": self.matches,
            "failed": self.failed,
            "outside_limits": design.outside_limits,
            "targets": [
                design.goal_dict(line.goal)
                | vars(line.bounds)
                | {
                    "verdict": line.verdict.value,
                    "matches": line.matches,
                    "failed": self.readings[line.goal.opponent].failed,
                    "why_undecided": self.why_undecided(line) or None,
                    "could_miss": self.could_miss(line),
                }
                for line in self.lines
            ],
            "metrics": as_dicts(self.metrics),
            "against": {
                opponent.name: {
                    "matches": reading.matches,
                    "failed": reading.failed,
                    "metrics": as_dicts(reading.estimates()),
                    "opponent_metrics": as_dicts(reading.estimates(of_opponent=True)),
                }
                for opponent, reading in zip(design.opponents, self.readings, strict=True)
            },
            **design.player.to_dict(),
            "rules": stored(design.all_rules),
        }

    def rough_bounds(self, goal: Goal) -> Estimate:
        """As if no match could outweigh the others. They prove nothing, but tell early how a check goes."""
        return self._estimate(goal, light_tails=True)

    def why_undecided(self, line: GoalScore) -> str:
        """Empty if it is decided."""
        reading = self.readings[line.goal.opponent]
        if line.verdict is not Verdict.UNDECIDED or not reading.matches:
            return ""
        if reading.failed:
            return "it depends on what the failed matches would have given"
        if line.bounds.value is None:
            return "it has had no cases"
        if reading.matches < (needed := self._first_verdict) and line.bounds.low is None:
            return too_early_text(needed)
        if line.bounds.low is None:
            return FEW_CASES
        return "its bounds reach over an end of the target; more matches narrow them"

    def could_miss(self, line: GoalScore) -> float | None:
        """A verdict may not have seen what happens in less than this share of matches."""
        if line.verdict is Verdict.UNDECIDED or line.goal.gauge.metric.bounded:
            return None
        return rarest_seen(line.matches, self._goal_risk)

    @property
    def _goal_risk(self) -> float:
        return self.risk or RISK / len(self.design.goals)

    @property
    def _first_verdict(self) -> int:
        """The matches that it takes on a metric with no limit. A smaller risk needs more than an interval."""
        return 0 if self.design.game.light_tails else matches_to_see_rare(self._goal_risk)

    def _estimate(self, goal: Goal, light_tails: bool) -> Estimate:
        moments = self.readings[goal.opponent].moments(goal.gauge)
        z = lasting_z(moments.matches + moments.failed, self._goal_risk)
        return estimate(moments, goal.gauge.metric, light_tails, z)

    def _line(self, goal: Goal) -> GoalScore:
        reading, metric = self.readings[goal.opponent], goal.gauge.metric
        bounds = self._estimate(goal, self.design.game.light_tails)
        too_early = not metric.bounded and reading.matches < self._first_verdict
        # A handful of cases can agree by chance, and then their spread says nothing.
        too_few = not metric.share and reading.moments(goal.gauge).matches < _FIRST_LOOK
        if too_early or too_few:
            bounds = Estimate(bounds.value)
        return GoalScore(goal, bounds, Verdict.of(bounds, goal.band), reading.matches)

    def _can_be_decided(self, line: GoalScore) -> bool:
        """One failed match could have given any value of a metric that has no limit."""
        spoilt = self.readings[line.goal.opponent].failed and not line.goal.gauge.metric.bounded
        return line.verdict is Verdict.UNDECIDED and not spoilt


def scorecards(card: Scorecard, workers: Workers, token: CancelToken) -> Iterator[Scorecard]:
    """Ever fuller ones after `card`, until each goal is decided or the budget is spent."""
    design = card.design
    while opponents := card.open_opponents:
        jobs = [
            Job(design.matchup(design.player, each), card.seed, _next_matches(card, each))
            for each in opponents
        ]
        played = list(readings(jobs, workers, token, design.side))
        if len(played) < len(jobs):
            return
        totals = list(card.readings)
        for opponent, reading in zip(opponents, played, strict=True):
            totals[opponent] += reading
        yield (card := replace(card, readings=tuple(totals)))


def _next_matches(card: Scorecard, opponent: int) -> range:
    """A quarter more each time, in pairs so that both seatings count alike."""
    done = card.readings[opponent].matches
    more = min(max(_FIRST_LOOK, done // 8 * 2), _MOST_BETWEEN_LOOKS)
    return range(done, min(done + more, card.budget))
