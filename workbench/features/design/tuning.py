"""Tunes a design: seeks a player that meets it, and says so only once fresh seeds agree."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from workbench.backends.cancellation import CancelledError
from workbench.features.design.conflicts import compromises, conflicting, nearest, pareto_front
from workbench.features.design.outcomes import Compromise, Conflict, Phase, Tuned
from workbench.features.design.scorecards import RISK, GoalScore, Scorecard, look
from workbench.model.costs import Cost
from workbench.model.designs import Design, Goal
from workbench.model.errors import InputError
from workbench.optimize.candidates import FEASIBLE_CHANCE
from workbench.optimize.optimizer import Incumbent, Optimizer
from workbench.optimize.search_space import SearchSpace
from workbench.stats.intervals import Floats
from workbench.stats.readings import Reading
from workbench.stats.sequential import Verdict

# A round is hopeless if its optimistic chance is below matches / (_BUDGETS_FOR_CERTAINTY * budget).
_BUDGETS_FOR_CERTAINTY = 5
_MOST_HOPELESS_CHANCE = 0.1  # It is never hopeless with a better chance than this.
_EXPLAINING_SHARE = 0.6  # With only this share of the budget left, one hopeless round is enough.
_LEAST_TO_EXPLAIN = 1000  # Looking for a conflict needs so many matches.
_NARROW_CHANCE = 0.9  # Where there is no room for a margin, this chance is worth confirming.
_ANCHOR_CHANCE = 0.1  # With this optimistic chance, the start itself is confirmed first.
_IDLE_MATCHES = 8  # A change that alters none of so many matches is undone.
_SMALL_IMPROVEMENT = 0.03  # Below this, an answer is confirmed and no nearer one is sought.
# A confirmation that should take n matches has an allowance of _OVERRUN_FACTOR * n + `overrun_matches`.
_OVERRUN_FACTOR = 3
# It is stopped for futility if a goal would still be in doubt after playing that many more.
_FUTILITY_DRIFT = 0.4  # That forecast lets an estimate improve by this share of the distance to its bound.
_WARM_UP_DIVISOR = 40  # For the first allowance / _WARM_UP_DIVISOR matches, that share is 1.
_UNMET_BUDGET = 10_000  # A result that is expected to miss gets at most so many matches under a condition.
# An objective is pursued until so many rounds in a row promise less than this share of its range.
_SETTLED_ROUNDS = 4
_SMALL_GAIN = 0.002
_OBJECTIVE_SHARE = 0.7  # After a first answer, it takes at most this share of the matches that are left.


class _Patience(NamedTuple):
    hopeless_rounds: int  # After so many in a row, the search looks for a conflict.
    # With a first answer after n matches, it goes on to search_factor * n + search_matches at most.
    search_factor: float
    search_matches: int
    overrun_matches: int


_THOROUGH = _Patience(15, 1.1, 1200, 2000)
_FRUGAL = _Patience(3, 0, 0, 300)


def begin_tuning(design: Design, seed: int = 0, budget: int | None = None) -> Tuned:
    """Returns the tuning before any match. It refuses a design that cannot be searched."""
    design.require_goals()
    SearchSpace.of(design).feasible_point()
    if stuck := [name for name in design.outside_limits if name not in design.varied]:
        raise InputError(f"{stuck[0]} is locked at a value outside its limits; let it vary, or widen them")
    return Tuned(design, seed, budget or design.search_budget, Phase.SEARCHING, design.start)


class Tuner:
    """Drives an optimiser, and yields the best so far. It decides when to confirm, and when to give up."""

    def __init__(self, first: Tuned, optimizer: Optimizer) -> None:
        self.tuned = first
        self.point = optimizer.anchor
        self._optimizer = optimizer
        self._observations = optimizer.observations
        design = first.design
        is_slow = design.game.assumed_cost is Cost.HIGH and first.budget < Cost.MEDIUM.budgets.search
        optimizer.is_frugal = is_slow and not design.objective
        self._patience = _FRUGAL if optimizer.is_frugal else _THOROUGH
        self._confirmations = 0

    def __iter__(self) -> Iterator[Tuned]:
        yield from self._begin()
        yield from self._search()
        yield self._update(stage=Phase.DONE)

    def _begin(self) -> Iterator[Tuned]:
        """The first batches of a slow game take minutes. Meanwhile the start's values are the forecast."""
        design = self.tuned.design
        is_shown = not design.game.can.be_stepped and self._observations.space.allows(self.point)
        of_start: list[Reading] = []
        for reading in self._optimizer.play_initial():
            of_start = [*of_start, reading][: len(design.played)]
            if is_shown and len(of_start) == len(design.played) and not reading.all_failed:
                found = (
                    of_start[design.played.index(goal.condition)].estimate(goal.gauge)
                    for goal in design.goals
                )
                yield self._update(result=self._observations.preset(self.point), forecast=tuple(found))

    def _search(self) -> Iterator[Tuned]:
        optimizer = self._optimizer
        hopeless = settled = 0
        patience = np.inf
        clash: tuple[Goal, ...] = ()
        for incumbent in optimizer.incumbents():
            yield self._adopt(incumbent, Phase.SEARCHING)
            hopeless = hopeless + 1 if self._hopeless(incumbent) else 0
            late = not clash and optimizer.matches_left < _EXPLAINING_SHARE * self.tuned.budget
            enough = 1 if late else self._patience.hopeless_rounds
            if hopeless >= enough and optimizer.matches_left >= _LEAST_TO_EXPLAIN:
                yield self._adopt(incumbent, Phase.EXPLAINING)
                clash = conflicting(optimizer, incumbent)
                # Trying the goals apart has explored other parts, where there may be an answer after all.
                incumbent = nearest(optimizer, clash)
                if self._hopeless(incumbent):
                    break
                hopeless = 0
            if not self._worth_confirming(incumbent):
                continue
            share = _OBJECTIVE_SHARE if optimizer.design.objective else 1 / 2
            patience = min(patience, optimizer.matches + share * optimizer.matches_left)
            if optimizer.design.objective:
                settled = settled + 1 if incumbent.improvement < _SMALL_GAIN else 0
                is_final = settled >= _SETTLED_ROUNDS
            else:  # Once there is an answer, a nearer one is worth only so many more matches.
                most = self._patience.search_factor * optimizer.matches + self._patience.search_matches
                patience = min(patience, most)
                is_tried = incumbent.ablated or incumbent.margin_chance < FEASIBLE_CHANCE
                is_final = is_tried and incumbent.improvement < _SMALL_IMPROVEMENT
            if is_final or optimizer.matches > patience:
                yield from self._confirm(incumbent)
                if self.tuned.scorecard:
                    return
        yield from self._give_up(incumbent, clash if self._hopeless(incumbent) else ())

    def _hopeless(self, incumbent: Incumbent) -> bool:
        """The longer a search has gone on, the better the chance it must have left."""
        # A very narrow target also leaves little chance, but is no conflict.
        lines = zip(incumbent.forecast, self._optimizer.goals, strict=True)
        misses = any(at.value is None or Verdict.of(at, goal.band) is Verdict.MISSED for at, goal in lines)
        spent = self._optimizer.matches / (_BUDGETS_FOR_CERTAINTY * self.tuned.budget)
        return misses and incumbent.optimistic_chance < min(spent, _MOST_HOPELESS_CHANCE)

    def _worth_confirming(self, incumbent: Incumbent) -> bool:
        """Where there is no room for a margin, searching on must not cost more than a long confirmation."""
        affordable = min(2 * self._optimizer.matches, self._optimizer.confirmation_budget / 2)
        is_quick = incumbent.matches_to_confirm <= affordable
        return incumbent.margin_chance >= FEASIBLE_CHANCE or (incumbent.chance >= _NARROW_CHANCE and is_quick)

    def _confirm(self, incumbent: Incumbent) -> Iterator[Tuned]:
        """It leaves a scorecard only at the end: all is met, or the budget has no room for a failure."""
        optimizer = self._optimizer
        point = incumbent.point
        most = optimizer.confirmation_budget
        allowance = self._patience.overrun_matches + _OVERRUN_FACTOR * incumbent.matches_to_confirm
        # A start that meets the design should stay as it is, even if it has no margin.
        spare = min(most, optimizer.matches_left // (2 * len(optimizer.design.played)))
        may_stay = not (self._confirmations or optimizer.design.objective)
        if may_stay and incumbent.anchor_chance > _ANCHOR_CHANCE and spare:
            space = self._observations.space
            point = space.unrounded if optimizer.anchor is space.origin else optimizer.anchor
            most = allowance = spare
        elif optimizer.design.game.can.take_values and len(self._observations.space.distributions) > 1:
            # A number that these matches never use, such as a late boss's, must stay as it is.
            matches = _IDLE_MATCHES * (self._confirmations + 1)
            point = self._observations.without_idle_changes(point, optimizer.anchor, matches)
        for tuned in self._measure(point, most):
            yield tuned
            assert tuned.scorecard
            if tuned.scorecard.interim:
                continue
            # Going on with a doubtful one would spend what a second try needs.
            if tuned.scorecard.matches > (left := optimizer.matches_left):
                if tuned.scorecard.verdict is Verdict.MISSED:
                    break
                continue  # There can be no second try, so this one is the last chance.
            can_just_retry = left / 4 < tuned.scorecard.matches <= left / 2
            drift = 0 if can_just_retry else _FUTILITY_DRIFT
            if any(_futile(tuned.scorecard, line, allowance, most, drift) for line in tuned.scorecard.lines):
                break
        card = self.tuned.scorecard
        if card and not card.met and card.matches <= optimizer.matches_left:
            for condition in card.design.played:
                self._observations.add(point, condition, card.readings[condition])
            self._update(scorecard=None)

    def _measure(self, point: Floats, budget: int, least: int = 1) -> Iterator[Tuned]:
        self._confirmations += 1
        self.point = point
        observations = self._observations
        result = observations.preset(point)
        # A false "met" needs an error at the one end that is really passed, which is half of a goal's risk.
        # So all tries together stay within RISK.
        risk = 2 * RISK / (self._confirmations * (self._confirmations + 1))
        design = replace(self._optimizer.design, start=result)
        card = replace(Scorecard.of(design, observations.fresh_seed(), budget, risk), least=least)
        while not card.finished:
            before = card
            for fuller in look(before, before.open_conditions, observations.workers, observations.token):
                # Time-outs may show for the first time only now.
                is_timed_out = any(each.has_timeouts for each in fuller.readings)
                card = replace(fuller, design=design.guarded) if is_timed_out else fuller
                yield self._update(stage=Phase.CONFIRMING, result=result, scorecard=card)
            if card is before or card.interim:
                raise CancelledError

    def _give_up(self, incumbent: Incumbent, clash: tuple[Goal, ...]) -> Iterator[Tuned]:
        """Measures the nearest result, and what could be had instead."""
        trade_off = []
        for compromise in compromises(self._optimizer, clash):
            if compromise:
                trade_off.append(compromise)
            yield self._adopt(incumbent, Phase.EXPLAINING)
        self._adopt(incumbent, Phase.CONFIRMING)
        unmet_budget = min(_UNMET_BUDGET, self.tuned.budget // 4 + 1)
        most = self._optimizer.confirmation_budget if incumbent.chance > 0.5 else unmet_budget
        yield from self._measure(incumbent.point, max(most, 1), unmet_budget // 5 + 1)
        if clash and (card := self.tuned.scorecard) and not card.met:
            if trade_off:
                result = Compromise.of(self.tuned.design, clash, self.tuned.result, card.readings)
                others = (each for each in trade_off if each.result != result.result)
                trade_off = [*pareto_front(clash, [result._replace(nearest=True), *others])]
            self._update(conflict=Conflict(clash, tuple(trade_off)))

    def _adopt(self, incumbent: Incumbent, stage: Phase) -> Tuned:
        self.point = incumbent.point
        result = self._observations.preset(incumbent.point)
        design = self._optimizer.design
        return self._update(
            design=design, stage=stage, result=result, forecast=incumbent.forecast, scorecard=None
        )

    def _update(self, **changes: Any) -> Tuned:
        optimizer = self._optimizer
        self.tuned = replace(
            self.tuned, search_matches=optimizer.matches, out_of_time=optimizer.is_out_of_time, **changes
        )
        return self.tuned


def _futile(card: Scorecard, line: GoalScore, more: float, most: int, drift: float) -> bool:
    """Tells whether a target would be in doubt after so many `more` matches, despite a favourable `drift`."""
    at = card.rough_bounds(line.goal) if line.bounds.low is None else line.bounds
    band = line.goal.band
    if at.value is None or at.low is None or at.high is None or at.high - at.low == np.inf:
        return line.verdict is not Verdict.MET and line.matches > more / 4
    drift = 1 if line.matches < more / _WARM_UP_DIVISOR else drift
    reach = np.sqrt(line.matches / min(line.matches + more, most)) - drift
    low, high = (at.value + (end - at.value) * reach for end in (at.low, at.high))
    return line.verdict is not Verdict.MET and bool(low < band.low or high > band.high)
