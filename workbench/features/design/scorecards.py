"""Judges whether a player meets a design, with a sequential test for each goal.

`Scorecard.score` is the one place where a goal gets its verdict, for checks, tuning and sweeps alike.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.model.designs import Design, Goal
from workbench.model.jobs import Job
from workbench.model.settings import stored
from workbench.stats.intervals import Estimate, rarest_seen
from workbench.stats.readings import Reading, readings
from workbench.stats.results import as_dicts
from workbench.stats.sequential import SequentialTest, Verdict, next_look
from workbench.stats.wording import FEW_CASES, too_early_text

RISK = 0.05  # This is the chance that any verdict on a scorecard is ever wrong.


class GoalScore(NamedTuple):
    goal: Goal
    bounds: Estimate  # They are wider than a 95% interval, since they hold for all goals and at every look.
    verdict: Verdict
    matches: int


@dataclass(frozen=True, eq=False, repr=False)
class Scorecard:
    """The design's own `player` is judged on the matches that `run` plays from this seed."""

    design: Design
    seed: int
    budget: int  # At most so many matches are played against each opponent.
    readings: tuple[Reading, ...]  # Each opponent has one.
    risk: float | None = None  # This is the risk for each goal. Without it, they share RISK.
    least: int = 1  # So many matches are played against each opponent, even once its goals are decided.

    @classmethod
    def of(cls, design: Design, seed: int = 0, budget: int | None = None, risk: float | None = None) -> Self:
        """Returns the scorecard before any match."""
        empty = (Reading.empty(design.game, design.side),) * len(design.opponents)
        return cls(design, seed, budget or design.game.budgets.check, empty, risk)

    def __repr__(self) -> str:
        return f"<Scorecard: {self.verdict} after {self.matches} matches>"

    @cached_property
    def lines(self) -> list[GoalScore]:
        return [self.score(goal) for goal in self.design.goals]

    def score(self, goal: Goal) -> GoalScore:
        reading = self.readings[goal.opponent]
        bounds = self._test.bounds(reading.moments(goal.gauge), goal.gauge.metric)
        return GoalScore(goal, bounds, Verdict.of(bounds, goal.band), reading.matches)

    @property
    def verdict(self) -> Verdict:
        """This is the worst verdict. A player outside the design's limits misses it, however it plays."""
        if self.design.outside_limits:
            return Verdict.MISSED
        found = {line.verdict for line in self.lines}
        return next((each for each in (Verdict.MISSED, Verdict.UNDECIDED) if each in found), Verdict.MET)

    @property
    def met(self) -> bool:
        return self.verdict is Verdict.MET

    @property
    def metrics(self) -> dict[str, Estimate]:
        """They are measured against the first opponent."""
        return self.readings[0].estimates()

    @property
    def matches(self) -> int:
        return sum(reading.matches for reading in self.readings)

    @property
    def failed(self) -> int:
        return sum(reading.failed for reading in self.readings)

    @property
    def matches_wanted(self) -> int:
        """This is an upper limit, which falls as targets are decided."""
        return self.matches + sum(self.budget - self.readings[each].matches for each in self.open_opponents)

    @cached_property
    def open_opponents(self) -> list[int]:
        """More matches are to be played against these."""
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

    @property
    def out_of_matches(self) -> bool:
        """Tells whether it has ended undecided for want of a larger budget, not for failures."""
        return self.finished and self.verdict is Verdict.UNDECIDED and not self.failed

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench check --json` prints."""
        design = self.design
        return {
            "game": design.game.name,
            "seed": self.seed,
            "met": self.met,
            "matches": self.matches,
            "failed": self.failed,
            "outside_limits": design.outside_limits,
            "targets": [self._line_dict(line) for line in self.lines],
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
        return self._test.rough_bounds(self.readings[goal.opponent].moments(goal.gauge), goal.gauge.metric)

    def why_undecided(self, line: GoalScore) -> str:
        """The reason is empty if the goal is decided."""
        reading = self.readings[line.goal.opponent]
        if line.verdict is not Verdict.UNDECIDED or not reading.matches:
            return ""
        if reading.failed:
            return "it depends on what the failed matches would have given"
        if line.bounds.value is None:
            return "it has had no cases"
        if line.bounds.low is None:
            needed = self._test.matches_needed
            return too_early_text(needed) if reading.matches < needed else FEW_CASES
        return "its bounds reach over an end of the target; more matches narrow them"

    def could_miss(self, line: GoalScore) -> float | None:
        """A verdict may not have seen what happens in less than this share of matches."""
        if line.verdict is Verdict.UNDECIDED or line.goal.gauge.metric.bounded:
            return None
        return rarest_seen(line.matches, self._test.risk)

    @property
    def _test(self) -> SequentialTest:
        return SequentialTest(self.risk or RISK / len(self.design.goals), self.design.game.light_tails)

    def _line_dict(self, line: GoalScore) -> dict[str, Any]:
        return {
            **self.design.goal_dict(line.goal),
            **vars(line.bounds),
            "verdict": line.verdict.value,
            "matches": line.matches,
            "failed": self.readings[line.goal.opponent].failed,
            "why_undecided": self.why_undecided(line) or None,
            "could_miss": self.could_miss(line),
        }

    def _can_be_decided(self, line: GoalScore) -> bool:
        """One failed match could have given any value of a metric that has no limit."""
        spoilt = self.readings[line.goal.opponent].failed and not line.goal.gauge.metric.bounded
        return line.verdict is Verdict.UNDECIDED and not spoilt


def scorecards(card: Scorecard, workers: Workers, token: CancelToken) -> Iterator[Scorecard]:
    """Yields ever fuller ones after `card`, until each goal is decided or the budget is spent."""
    design = card.design
    while opponents := card.open_opponents:
        looks = {each: next_look(card.readings[each].matches, card.budget) for each in opponents}
        jobs = [Job(design.matchup(design.player, each), card.seed, look) for each, look in looks.items()]
        played = list(readings(jobs, workers, token, design.side))
        if len(played) < len(jobs):
            return
        totals = list(card.readings)
        for opponent, reading in zip(opponents, played, strict=True):
            totals[opponent] += reading
        card = replace(card, readings=tuple(totals))
        yield card
