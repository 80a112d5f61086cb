"""Judges whether a player meets a design, with a sequential test for each goal.

`Scorecard.score` is the one place where a goal gets its verdict, for checks, tuning and sweeps alike.
"""

from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any, NamedTuple, Self

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.model.designs import Design, Goal, Scenario
from workbench.model.jobs import Job
from workbench.model.settings import stored
from workbench.stats.intervals import AtLeast, Estimate, average, rarest_seen
from workbench.stats.readings import Reading, readings
from workbench.stats.results import as_dicts
from workbench.stats.sequential import SequentialTest, Verdict, hint_bounds, next_look
from workbench.stats.wording import FEW_CASES, too_early_text

_MATCHES_FOR_OBJECTIVE = 400  # So many give an interval for any metric.
_FEWEST_SHOWN, _MOST_SHOWN = 4, 16  # A slow look is shown in parts of so many matches, and so many parts.
_MATCHES_FOR_HINT = 8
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
    budget: int  # At most so many matches are played under each condition.
    readings: tuple[Reading, ...]  # Each condition has one.
    risk: float | None = None  # This is the risk for each goal. Without it, they share RISK.
    least: int = 1  # So many matches are played under each condition, even once its goals are decided.
    interim: bool = False  # It is from between two looks. Its verdicts hold, but more matches follow.

    @classmethod
    def of(cls, design: Design, seed: int = 0, budget: int | None = None, risk: float | None = None) -> Self:
        """Returns the scorecard before any match."""
        empty = (Reading.empty(design.game, design.side),) * len(design.conditions)
        return cls(design, seed, budget or design.game.budgets.check, empty, risk)

    def __repr__(self) -> str:
        return f"<Scorecard: {self.verdict} after {self.matches} matches>"

    @cached_property
    def lines(self) -> list[GoalScore]:
        return [self.score(goal) for goal in self.design.goals]

    def score(self, goal: Goal) -> GoalScore:
        reading = self.readings[goal.condition]
        bounds = self._test.bounds(reading, goal.gauge)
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
        """They are measured against the first opponent, in the first scenario if only those are played."""
        return self.readings[self.design.played[0]].estimates()

    @property
    def objective(self) -> Estimate:
        """Returns what the design minimises or maximises, on average over its conditions."""
        if not (objective := self.design.objective):
            return Estimate()
        return average([self.readings[each].estimate(objective.gauge) for each in self.design.played])

    @property
    def matches(self) -> int:
        return sum(reading.matches for reading in self.readings)

    @property
    def failed(self) -> int:
        return sum(reading.failed for reading in self.readings)

    @property
    def matches_wanted(self) -> int:
        """This is an upper limit, which falls as targets are decided."""
        return self.matches + sum(self.budget - self.readings[each].matches for each in self.open_conditions)

    @cached_property
    def open_conditions(self) -> list[int]:
        """More matches are to be played under these."""
        undecided = {line.goal.condition for line in self.lines if self._can_be_decided(line)}
        least = max(self.least, _MATCHES_FOR_OBJECTIVE if self.design.objective else 0)
        readings = ((number, self.readings[number]) for number in self.design.played)
        return [
            number
            for number, reading in readings
            if (number in undecided or reading.matches < least)
            and reading.matches < self.budget
            and not reading.all_failed
        ]

    @property
    def finished(self) -> bool:
        return not self.open_conditions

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
            **({"against": self._readings_dict(None)} if design.opponents else {}),
            **(
                {"scenarios": {each.name: self._scenario_dict(each) for each in design.scenarios}}
                if design.scenarios
                else {}
            ),
            **self._objective_dict(),
            **design.player.to_dict(),
            "rules": stored(design.matchup(0).rules),
        }

    def rough_bounds(self, goal: Goal) -> Estimate:
        return self._test.rough_bounds(self.readings[goal.condition], goal.gauge)

    def is_likely_missed(self, line: GoalScore) -> bool:
        """A verdict may take hundreds of matches. Where those are slow, this hints at a plain miss."""
        reading = self.readings[line.goal.condition]
        is_early = reading.moments(line.goal.gauge).matches < _MATCHES_FOR_HINT
        if line.verdict is not Verdict.UNDECIDED or self.design.game.can.be_stepped or is_early:
            return False
        return Verdict.of(hint_bounds(reading, line.goal.gauge), line.goal.band) is Verdict.MISSED

    def why_undecided(self, line: GoalScore) -> str:
        """The reason is empty if the goal is decided."""
        reading = self.readings[line.goal.condition]
        if line.verdict is not Verdict.UNDECIDED or not reading.matches:
            return ""
        if reading.failed:
            return "it depends on what the failed matches would have given"
        if line.bounds.value is None:
            return "it has had no cases"
        if isinstance(line.bounds, AtLeast) or line.bounds.high == inf:
            cut_off = reading.histogram(line.goal.gauge).cut_off.any()
            if cut_off and line.bounds.value in line.goal.band:
                return "too many matches ran out of time to tell; raise the game's time limit"
        if line.bounds.low is None:
            needed = 0 if line.goal.gauge.bounded else self._test.matches_needed
            return too_early_text(needed) if reading.matches < needed else FEW_CASES
        return "its bounds reach over an end of the target; more matches narrow them"

    def could_miss(self, line: GoalScore) -> float | None:
        """A verdict may not have seen what happens in less than this share of matches."""
        if line.verdict is Verdict.UNDECIDED or line.goal.gauge.bounded:
            return None
        return rarest_seen(line.matches, self._test.risk)

    @property
    def _test(self) -> SequentialTest:
        return SequentialTest.of(self.design, self.risk or RISK / (len(self.design.goals) or 1))

    def _readings_dict(self, scenario: Scenario | None) -> dict[str, Any]:
        """Returns the figures against each opponent, by its name. With one seat, that name is empty."""
        return {
            opponent.name if opponent else "": {
                "matches": reading.matches,
                "failed": reading.failed,
                "metrics": as_dicts(reading.estimates()),
                **({"opponent_metrics": as_dicts(reading.estimates(of_opponent=True))} if opponent else {}),
            }
            for (opponent, where), reading in zip(self.design.conditions, self.readings, strict=True)
            if where is scenario
        }

    def _scenario_dict(self, scenario: Scenario) -> dict[str, Any]:
        found = self._readings_dict(scenario)
        return {"rules": stored(scenario.rules)} | (
            {"against": found} if self.design.opponents else found[""]
        )

    def _objective_dict(self) -> dict[str, Any]:
        objective = self.design.objective
        return (
            {objective.key: {"metric": objective.gauge.name, **self.objective.to_dict()}} if objective else {}
        )

    def _line_dict(self, line: GoalScore) -> dict[str, Any]:
        return {
            **self.design.goal_dict(line.goal),
            **line.bounds.to_dict(),
            "verdict": line.verdict.value,
            "matches": line.matches,
            "failed": self.readings[line.goal.condition].failed,
            "why_undecided": self.why_undecided(line) or None,
            "could_miss": self.could_miss(line),
        }

    def _can_be_decided(self, line: GoalScore) -> bool:
        """One failed match could have given any value of a metric that has no limit."""
        spoilt = self.readings[line.goal.condition].failed and not line.goal.gauge.bounded
        # A percentile that surely lies among the matches that were cut off will never get an upper bound.
        hidden = isinstance(line.bounds, AtLeast) and line.bounds.low == line.bounds.value
        return line.verdict is Verdict.UNDECIDED and not (spoilt or hidden)


def scorecards(
    card: Scorecard, workers: Workers, token: CancelToken, left_out: Container[int] = ()
) -> Iterator[Scorecard]:
    """Yields ever fuller ones after `card`, until each goal is decided or the budget is spent.

    The conditions that are `left_out` get no matches.
    """
    while conditions := [each for each in card.open_conditions if each not in left_out]:
        before = card
        for card in look(before, conditions, workers, token):
            yield card
        if card is before or card.interim:
            return


def look(card: Scorecard, conditions: list[int], workers: Workers, token: CancelToken) -> Iterator[Scorecard]:
    """Plays up to the next look. With slow matches it yields `interim` scorecards, and ends once decided."""
    design = card.design
    game = design.game
    looks = {each: next_look(game, card.readings[each].matches, card.budget) for each in conditions}
    longest = max(map(len, looks.values()))
    size = longest if game.can.be_stepped else game.in_rotations(max(_FEWEST_SHOWN, longest // _MOST_SHOWN))
    turns = [
        {each: matches[start : start + size] for each, matches in looks.items() if start < len(matches)}
        for start in range(0, longest, size)
    ]
    jobs = [Job(design.matchup(each), card.seed, part) for turn in turns for each, part in turn.items()]
    places = [(each, turn) for turn in turns for each in turn]
    totals = list(card.readings)
    done, is_over = 0, False
    with closing(readings(jobs, workers, token, design.side, design.percentiles)) as played:
        for done, reading in enumerate(played, start=1):
            condition, turn = places[done - 1]
            totals[condition] += reading
            if done < len(jobs) and places[done][1] is not turn:
                interim = replace(card, readings=tuple(totals), interim=True)
                # The first look is always played out, since the last audits come at its end.
                if is_over := bool(card.matches and interim.finished):
                    break
                yield interim
    if is_over or done == len(jobs):  # Closing a stepped game's readings any sooner would cancel the token.
        yield replace(card, readings=tuple(totals), interim=False)
