"""Seeks the nearest point that meets some goals, a few small batches at a time. docs/tuning.md explains."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from workbench.model.costs import Cost
from workbench.model.designs import Design, Goal
from workbench.optimize.acquisition import Outlook
from workbench.optimize.candidates import LIKELY, SURE, Distance, Shortlist, evolved
from workbench.optimize.observations import SMALLEST_BATCH, Evidence, Plan, cut_to
from workbench.stats.intervals import Estimate, Floats

_PULL = 2.0  # towards the anchor at first, in log-chance for the length of a slider
_ELBOW_ROOM = 0.2  # between the points of a round, so that together they show slopes
# With no better chance than this anywhere, or after so many matches, each round also tries elsewhere.
_LOST, _STUCK = 0.05, 5000
_FAR = 0.5
_HUMILITY = 2  # times the doubt that the forecasts admit, when judging whether to give up
_BATCH = 0.4  # of the matches that a point's forecast is worth
_LEAST_BATCH = {Cost.LOW: SMALLEST_BATCH, Cost.HIGH: 24}  # Each round may start a program anew.
_BATCH_SHARES = 1 / 120, 1 / 25  # of the search so far. Batches grow, which keeps the points few


@dataclass(frozen=True, eq=False)
class Lead:
    """The best point so far."""

    point: Floats
    forecast: tuple[Estimate, ...]  # for each goal
    misses: dict[Goal, float]  # as `Outlook.misses`
    chance: float  # of meeting every goal with a margin
    plain_chance: float  # of meeting them at all
    best_chance: float  # likewise, anywhere
    hope: float  # the same, if the forecasts are too sure of themselves
    anchor_hope: float  # and that at the anchor
    gain: float  # how much nearer one more try is expected to get, as a share of its distance
    matches_to_confirm: float
    questioned: bool  # whether each of its changes has been tried without


class Seeker:
    def __init__(
        self,
        evidence: Evidence,
        design: Design,
        budget: int,
        anchor: Floats | None = None,
        distance: Distance | None = None,
    ) -> None:
        """`design` may have other targets than that of the evidence, as each rung of a ladder does."""
        self.evidence, self._space = evidence, evidence.space
        self.design = design
        self.goals: Sequence[Goal] = design.goals
        self.anchor = self._space.origin if anchor is None else anchor
        self.confirming = min(
            budget, Cost.LOW.budgets.check
        )  # the most matches of a confirmation, for each opponent
        self._distance = distance or partial(self._space.distance, anchor=self.anchor)
        self._weights: Sequence[float] = ()
        self._budget, self._matches_before, self._played = budget, evidence.matches, 0

    @property
    def matches(self) -> int:
        """All since it began, whoever played them."""
        return self.evidence.matches - self._matches_before

    @property
    def left(self) -> int:
        """Of its budget."""
        return max(0, self._budget - self.matches)

    def branch(self, goals: Sequence[Goal], matches: int, weights: Sequence[float] = ()) -> "Seeker":
        """For other goals, from the same anchor, with all that is known and some of the matches left.

        With `weights` for their misses it seeks a compromise, in which nearness hardly counts.
        """
        branch = copy(self)
        branch.goals, branch._weights, branch._played = goals, weights, 0
        branch._budget = self.matches + min(matches, self.left)
        return branch

    def leads(self) -> Iterator[Lead]:
        """At least one, and then until the budget is spent. Asking for the next plays a round of batches."""
        evidence, elite, questioned = self.evidence, self.anchor[None], set[bytes]()
        if not evidence.matches:
            evidence.survey(self.anchor, self.left // 2)
        while True:
            outlook = Outlook(evidence, self.goals, self._weights, self.confirming)
            known = outlook.prospects(np.vstack([self.anchor, elite, evidence.points]))
            pull = (_PULL / 20 if self._weights else _PULL) / (
                1 + self._played / 1000
            ) ** 0.75  # less, as near points keep disappointing
            shortlist = evolved(
                Shortlist(self._space, known, self.anchor, self._distance, pull), outlook, evidence.random
            )
            elite = shortlist.elite
            changes = self._space.changed(shortlist.found.points[[shortlist.best]], self.anchor).tobytes()
            yield (lead := self._lead(outlook, shortlist, changes in questioned))
            plan = [self._batches(outlook, shortlist, each) for each in self._picks(outlook, shortlist)]
            if lead.hope < _LOST or (self._played > _STUCK and lead.chance < SURE):
                plan += self._elsewhere(outlook, shortlist)
            elif lead.chance > SURE and not lead.questioned:
                questioned.add(changes)
                sizes = {goal.opponent: self._size(0) for goal in self.goals}
                plan += [
                    (point, sizes)
                    for point in filter(self._space.allows, self._space.put_back(lead.point, self.anchor))
                ]
            if not (plan := cut_to(plan, self.left)):
                return
            self._played += sum(each.matches for each in evidence.play(plan))

    def _lead(self, outlook: Outlook, shortlist: Shortlist, questioned: bool) -> Lead:
        found, best = shortlist.found, shortlist.best
        plain, means = np.prod(1 - outlook.risks(found.means, found.doubts), axis=1), found.means[best]
        humble = np.prod(1 - outlook.risks(found.means, _HUMILITY * found.doubts), axis=1)
        by_column = outlook.misses(means).tolist()
        misses = {goal: by_column[column] for goal, column in outlook.columns.items()}
        return Lead(
            point=found.points[best],
            forecast=outlook.estimates(means, found.doubts[best]),
            misses={goal: misses.get(goal, np.inf) for goal in self.goals},  # or it has no cases
            chance=float(np.exp(found.log_chance[best])),
            plain_chance=float(plain[best]),
            anchor_hope=float(humble[0]),
            best_chance=float(plain.max()),
            hope=float(humble.max()),
            gain=float(np.exp(shortlist.log_gains.max()) / max(shortlist.distances[best], 0.2)),
            matches_to_confirm=outlook.matches_to_confirm(means),
            questioned=questioned,
        )

    def _picks(self, outlook: Outlook, shortlist: Shortlist) -> list[int]:
        """The best, and three that may prove likelier or, once it is likely, nearer."""
        found, best = shortlist.found, shortlist.best
        nearer, pulled = shortlist.log_gains, shortlist.pull * shortlist.distances
        # While the goals seem out of reach, a point need only be likely to get halfway to them.
        halfway = outlook.log_chance_within(found, max(0.0, outlook.misses(found.means[best]).max()) / 2)
        humble = outlook.log_chance_within(found._replace(doubts=_HUMILITY * found.doubts), 0)
        wishes = [found.log_chance - pulled, halfway - pulled, humble - pulled]
        if found.log_chance[best] > LIKELY:
            wishes = [nearer] * 3 if found.log_chance[best] > np.log(SURE) else [nearer, *wishes[:2]]
        picks, crowding = [best], np.zeros(len(nearer))
        for scores in wishes:
            gaps = self._space.distance(found.points, found.points[picks[-1]])
            crowding += 3 * np.exp(-((gaps / _ELBOW_ROOM) ** 2))
            picks.append(shortlist.top(scores - crowding))
        return picks

    def _batches(self, outlook: Outlook, shortlist: Shortlist, pick: int) -> tuple[Floats, dict[int, int]]:
        """Small where little is known, and none against an opponent whose goals are safe there."""
        point, means, doubts, *_ = (each[pick] for each in shortlist.found)
        risks, opponents = (
            outlook.risks(means, doubts) + 1e-9,
            np.array([goal.opponent for goal in outlook.goals]),
        )
        log_worth = 2 * np.log(outlook.noises / doubts)
        return point, {
            opponent: self._size(_BATCH * np.exp(np.average(log_worth, weights=weights)))
            for opponent in sorted(set(opponents.tolist()))
            if (weights := risks * (opponents == opponent)).sum() >= 0.1 * risks.max()
        }

    def _elsewhere(self, outlook: Outlook, shortlist: Shortlist) -> Plan:
        """Small batches at a random point, and at the most hopeful ones far from the best."""
        space, found = self._space, shortlist.found
        points = space.spread(self.evidence.random.random((8, space.width)))
        points = outlook.improved(points, np.full(len(points), 300.0), np.ones_like(points))
        chosen, last = [*islice(filter(space.allows, points), 1)], found.points[shortlist.best]
        scores = outlook.log_chance_within(found._replace(doubts=_HUMILITY * found.doubts), 1)
        for _ in range(2):
            scores = scores - 10 * np.exp(-((space.distance(found.points, last) / _FAR) ** 2))
            chosen.append(last := found.points[shortlist.top(scores)])
        return [(point, {goal.opponent: self._size(0) for goal in self.goals}) for point in chosen]

    def _size(self, wanted: float) -> int:
        """It is even, so that both seatings count alike."""
        smallest = _LEAST_BATCH[self.evidence.design.game.assumed_cost]
        least, most = (max(smallest, self._played * share) for share in _BATCH_SHARES)
        return int(np.clip(wanted, least, most)) // 2 * 2
