"""Tunes a design: seeks a player that meets it, and says so only once fresh seeds agree."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.analysis.designing.axes import Floats
from workbench.analysis.designing.conflicts import compromises, conflicting, nearest
from workbench.analysis.designing.evidence import Evidence, HaltedError, searching
from workbench.analysis.designing.outcomes import Conflict, Stage, Tuned
from workbench.analysis.designing.scorecards import BUDGET, RISK, Line, Scorecard, Verdict, scorecards
from workbench.analysis.designing.seeking import SURE, Lead, Seeker
from workbench.analysis.designing.spaces import Space
from workbench.engine.halts import Halt
from workbench.engine.workers import Workers
from workbench.model.designs import Design, Goal

SEARCH_BUDGET = 200_000  # matches

_WORTH_A_CERTAINTY, _ROUNDS_WITHOUT_HOPE = 1_000_000, 15  # matches, and rounds
_SMALL_GAIN = 0.03
_OVERRUN = 3  # times the matches that a confirmation should take
_LUCK = 0.4  # of the way to a bound. An estimate is given this much benefit of the doubt
_MEASURING = 10_000  # matches against each opponent, for a result that is not expected to meet the design


def begin_tuning(design: Design, seed: int = 0, budget: int = SEARCH_BUDGET) -> Tuned:
    design.require_goals()
    Space(design).some_point()
    return Tuned(design, seed, budget, Stage.SEARCHING, design.player)


def tunings(first: Tuned, workers: Workers, halt: Halt) -> Generator[Tuned, None, None]:
    """The best so far, until it is finished or halted."""
    with searching():
        evidence = Evidence(first.design, first.seed, workers, halt)
        yield from Tuner(first, Seeker(evidence, first.design.goals))


class Tuner:
    def __init__(self, first: Tuned, seeker: Seeker) -> None:
        self.tuned, self.point = first, seeker.anchor
        self._seeker, self._evidence = seeker, seeker.evidence
        self._confirmations = 0

    def __iter__(self) -> Iterator[Tuned]:
        hopeless, patience = 0, np.inf
        for lead in self._seeker.leads():
            yield self._follow(lead, Stage.SEARCHING)
            hopeless = hopeless + 1 if self._hopeless(lead) else 0
            spent = self._seeker.matches >= self.tuned.budget
            if hopeless == _ROUNDS_WITHOUT_HOPE or (hopeless and spent):
                yield self._follow(lead, Stage.EXPLAINING)
                clash = conflicting(self._seeker, lead)
                # Trying the goals apart has explored other parts, where there may be an answer after all.
                if self._hopeless(lead := nearest(self._seeker, clash)):
                    yield from self._give_up(lead, clash)
                    break
                hopeless = 0
            if spent:
                yield from self._give_up(lead, ())
                break
            if not self._worth_confirming(lead):
                continue
            # Once there is an answer, a nearer one is worth only so many more matches.
            patience = min(patience, 1.3 * self._seeker.matches + 1500)
            if lead.gain < _SMALL_GAIN or self._seeker.matches > patience:
                # A start that meets the design should stay as it is, even if it has no margin.
                if not self._confirmations and lead.anchor_chance > 0.1:
                    yield from self._confirm(self._seeker.anchor, BUDGET)
                else:
                    yield from self._confirm(lead.point, 2000 + _OVERRUN * lead.matches_to_confirm)
                if self.tuned.met:
                    break
        yield self._update(stage=Stage.DONE)

    def _hopeless(self, lead: Lead) -> bool:
        """The longer a search has gone on, the better the chance it must have left."""
        # A very narrow target also leaves little chance, but is no conflict.
        lines = zip(lead.forecast, self._seeker.goals, strict=True)
        misses = any(at.value is None or Verdict.of(at, goal.band) is Verdict.MISSED for at, goal in lines)
        return misses and lead.hope < min(self._seeker.matches / _WORTH_A_CERTAINTY, 0.1)

    def _worth_confirming(self, lead: Lead) -> bool:
        """Where there is no room for a margin, searching on must not cost more than a long confirmation."""
        affordable = lead.matches_to_confirm <= min(2 * self._seeker.matches, BUDGET / 2)
        return lead.chance >= SURE or (lead.plain_chance >= 0.9 and affordable)

    def _confirm(self, point: Floats, allowance: float) -> Iterator[Tuned]:
        """Gives up if more than `allowance` further matches seem needed. The search then learns from them."""
        for tuned in self._measure(point, BUDGET):
            yield tuned
            assert tuned.scorecard
            if any(_futile(line, allowance) for line in tuned.scorecard.lines):
                break
        assert self.tuned.scorecard
        if not self.tuned.met:
            for opponent, reading in enumerate(self.tuned.scorecard.readings):
                self._evidence.add(point, opponent, reading)

    def _measure(self, point: Floats, budget: int, least: int = 1) -> Iterator[Tuned]:
        self._confirmations += 1
        evidence, self.point = self._evidence, point
        player = evidence.space.player(point)
        # A false "met" needs an error at the one end that is really passed, which is half of a goal's risk.
        # So all tries together stay within RISK.
        risk = 2 * RISK / (self._confirmations * (self._confirmations + 1))
        first = Scorecard.of(self.tuned.design.with_player(player), evidence.fresh_seed(), budget, risk)
        for card in scorecards(replace(first, least=least), evidence.workers, evidence.halt):
            yield self._update(stage=Stage.CONFIRMING, player=player, scorecard=card)
        if evidence.halt:
            raise HaltedError

    def _give_up(self, lead: Lead, clash: tuple[Goal, ...]) -> Iterator[Tuned]:
        """Measures the nearest result, and what could be had instead."""
        trade_off = []
        for compromise in compromises(self._seeker, clash):
            trade_off.append(compromise)
            yield self._follow(lead, Stage.EXPLAINING)
        self._follow(lead, Stage.CONFIRMING)
        yield from self._measure(
            lead.point, BUDGET if lead.plain_chance > 0.5 else _MEASURING, _MEASURING // 5
        )
        if clash and not self.tuned.met:
            self._update(conflict=Conflict(clash, tuple(trade_off)))

    def _follow(self, lead: Lead, stage: Stage) -> Tuned:
        self.point = lead.point
        player = self._evidence.space.player(lead.point)
        return self._update(stage=stage, player=player, forecast=lead.forecast, scorecard=None)

    def _update(self, **changes: Any) -> Tuned:
        self.tuned = replace(self.tuned, search_matches=self._seeker.matches, **changes)
        return self.tuned


def _futile(line: Line, more: float) -> bool:
    """Whether a target would be in doubt after so many `more` matches, even if its luck so far was poor."""
    at, band = line.bounds, line.goal.band
    if at.value is None or at.low is None or at.high is None:
        return line.matches > more / 4
    reach = np.sqrt(line.matches / min(line.matches + more, BUDGET)) - (
        1 if line.matches < more / 40 else _LUCK
    )
    low, high = (at.value + (end - at.value) * reach for end in (at.low, at.high))
    return bool(low < band.low or high > band.high)
