"""Tunes a design: seeks a player that meets it, and says so only once fresh seeds agree."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.workers import Workers
from workbench.features.design.conflicts import compromises, conflicting, front, nearest
from workbench.features.design.outcomes import Compromise, Conflict, Phase, Tuned
from workbench.features.design.scorecards import RISK, GoalScore, Scorecard, Verdict, scorecards
from workbench.model.designs import Design, Goal
from workbench.model.errors import InputError
from workbench.optimize.candidates import SURE
from workbench.optimize.observations import Evidence, searching
from workbench.optimize.optimizer import Lead, Seeker
from workbench.optimize.search_space import Space
from workbench.stats.intervals import Floats

_WORTH_A_CERTAINTY, _ROUNDS_WITHOUT_HOPE = 5, 15  # budgets, and rounds
_FOR_EXPLAINING, _LEAST_TO_EXPLAIN = 0.6, 1000  # a share of the budget, and matches
_SMALL_GAIN = 0.03
_OVERRUN = 3  # times the matches that a confirmation should take
_LUCK = 0.4  # of the way to a bound. An estimate is given this much benefit of the doubt
_MEASURING = 10_000  # the most matches against each opponent, for a result that is expected to miss


def begin_tuning(design: Design, seed: int = 0, budget: int | None = None) -> Tuned:
    design.require_goals()
    Space(design).some_point()
    if stuck := [name for name in design.outside_limits if name not in design.varied]:
        raise InputError(f"{stuck[0]} is locked at a value outside its limits; let it vary, or widen them")
    return Tuned(design, seed, budget or design.game.budgets.search, Phase.SEARCHING, design.player)


def tunings(first: Tuned, workers: Workers, token: CancelToken) -> Generator[Tuned, None, None]:
    """The best so far, until it is finished or halted."""
    with searching():
        evidence = Evidence(first.design, first.seed, workers, token)
        yield from Tuner(first, Seeker(evidence, first.design, first.budget))


class Tuner:
    def __init__(self, first: Tuned, seeker: Seeker) -> None:
        self.tuned, self.point = first, seeker.anchor
        self._seeker, self._evidence = seeker, seeker.evidence
        self._confirmations = 0

    def __iter__(self) -> Iterator[Tuned]:
        yield from self._search()
        yield self._update(stage=Phase.DONE)

    def _search(self) -> Iterator[Tuned]:
        seeker, hopeless, patience = self._seeker, 0, np.inf
        clash: tuple[Goal, ...] = ()
        for lead in seeker.leads():
            yield self._follow(lead, Phase.SEARCHING)
            hopeless = hopeless + 1 if self._hopeless(lead) else 0
            late = not clash and seeker.left < _FOR_EXPLAINING * self.tuned.budget
            if hopeless >= (1 if late else _ROUNDS_WITHOUT_HOPE) and seeker.left >= _LEAST_TO_EXPLAIN:
                yield self._follow(lead, Phase.EXPLAINING)
                clash = conflicting(seeker, lead)
                # Trying the goals apart has explored other parts, where there may be an answer after all.
                if self._hopeless(lead := nearest(seeker, clash)):
                    break
                hopeless = 0
            if not self._worth_confirming(lead):
                continue
            # Once there is an answer, a nearer one is worth only so many more matches.
            patience = min(patience, 1.1 * seeker.matches + 1200, seeker.matches + seeker.left / 2)
            if (
                lead.gain < _SMALL_GAIN and (lead.questioned or lead.chance < SURE)
            ) or seeker.matches > patience:
                yield from self._confirm(lead)
                if self.tuned.scorecard:
                    return
        yield from self._give_up(lead, clash if self._hopeless(lead) else ())

    def _hopeless(self, lead: Lead) -> bool:
        """The longer a search has gone on, the better the chance it must have left."""
        # A very narrow target also leaves little chance, but is no conflict.
        lines = zip(lead.forecast, self._seeker.goals, strict=True)
        misses = any(at.value is None or Verdict.of(at, goal.band) is Verdict.MISSED for at, goal in lines)
        return misses and lead.hope < min(
            self._seeker.matches / (_WORTH_A_CERTAINTY * self.tuned.budget), 0.1
        )

    def _worth_confirming(self, lead: Lead) -> bool:
        """Where there is no room for a margin, searching on must not cost more than a long confirmation."""
        affordable = lead.matches_to_confirm <= min(2 * self._seeker.matches, self._seeker.confirming / 2)
        return lead.chance >= SURE or (lead.plain_chance >= 0.9 and affordable)

    def _confirm(self, lead: Lead) -> Iterator[Tuned]:
        """It leaves a scorecard only at the end: all is met, or the budget has no room for a failure."""
        seeker = self._seeker
        point, most, allowance = lead.point, seeker.confirming, 2000 + _OVERRUN * lead.matches_to_confirm
        # A start that meets the design should stay as it is, even if it has no margin.
        spare = min(most, seeker.left // (2 * len(self.tuned.design.opponents)))
        if not self._confirmations and lead.anchor_hope > 0.1 and spare:
            point, most, allowance = seeker.anchor, spare, spare
        for tuned in self._measure(point, most):
            yield tuned
            assert tuned.scorecard
            # Going on with a doubtful one would spend what a second try needs.
            last_call = seeker.left / 4 < tuned.scorecard.matches <= seeker.left / 2
            luck = 0 if last_call else _LUCK
            if any(_futile(tuned.scorecard, line, allowance, most, luck) for line in tuned.scorecard.lines):
                break
        card = self.tuned.scorecard
        if card and not card.met and card.matches <= seeker.left:
            for opponent, reading in enumerate(card.readings):
                self._evidence.add(point, opponent, reading)
            self._update(scorecard=None)

    def _measure(self, point: Floats, budget: int, least: int = 1) -> Iterator[Tuned]:
        self._confirmations += 1
        evidence, self.point = self._evidence, point
        player = evidence.space.player(point)
        # A false "met" needs an error at the one end that is really passed, which is half of a goal's risk.
        # So all tries together stay within RISK.
        risk = 2 * RISK / (self._confirmations * (self._confirmations + 1))
        first = Scorecard.of(self.tuned.design.with_player(player), evidence.fresh_seed(), budget, risk)
        for card in scorecards(replace(first, least=least), evidence.workers, evidence.token):
            yield self._update(stage=Phase.CONFIRMING, player=player, scorecard=card)
        if evidence.token.cancelled:
            raise CancelledError

    def _give_up(self, lead: Lead, clash: tuple[Goal, ...]) -> Iterator[Tuned]:
        """Measures the nearest result, and what could be had instead."""
        trade_off = []
        for compromise in compromises(self._seeker, clash):
            trade_off += [compromise] if compromise else []
            yield self._follow(lead, Phase.EXPLAINING)
        self._follow(lead, Phase.CONFIRMING)
        measuring = min(_MEASURING, self.tuned.budget // 4 + 1)
        most = self._seeker.confirming if lead.plain_chance > 0.5 else measuring
        yield from self._measure(lead.point, max(most, 1), measuring // 5 + 1)
        if clash and (card := self.tuned.scorecard) and not card.met:
            if trade_off:
                result = Compromise.of(self.tuned.design, clash, self.tuned.player, card.readings)
                others = (each for each in trade_off if each.player != result.player)
                trade_off = [*front(clash, [result._replace(nearest=True), *others])]
            self._update(conflict=Conflict(clash, tuple(trade_off)))

    def _follow(self, lead: Lead, stage: Phase) -> Tuned:
        self.point = lead.point
        player = self._evidence.space.player(lead.point)
        return self._update(stage=stage, player=player, forecast=lead.forecast, scorecard=None)

    def _update(self, **changes: Any) -> Tuned:
        self.tuned = replace(self.tuned, search_matches=self._seeker.matches, **changes)
        return self.tuned


def _futile(card: Scorecard, line: GoalScore, more: float, most: int, luck: float) -> bool:
    """Whether a target would be in doubt after so many `more` matches, with some `luck` to come."""
    at = card.rough_bounds(line.goal) if line.bounds.low is None else line.bounds
    band = line.goal.band
    if at.value is None or at.low is None or at.high is None:
        return line.matches > more / 4
    reach = np.sqrt(line.matches / min(line.matches + more, most)) - (1 if line.matches < more / 40 else luck)
    low, high = (at.value + (end - at.value) * reach for end in (at.low, at.high))
    return bool(low < band.low or high > band.high)
