"""Seeks the nearest point that meets some goals, a few small batches at a time. docs/tuning.md explains."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from workbench.analysis.designing.axes import Floats
from workbench.analysis.designing.evidence import SMALLEST_BATCH, Evidence
from workbench.analysis.designing.outlooks import Outlook, Prospects
from workbench.analysis.intervals import Estimate
from workbench.model.designs import Goal

SURE = 0.75  # the chance of meeting every goal with a margin at which a point is worth confirming

_BATCH_SHARES = 1 / 120, 1 / 25  # of all matches so far. Batches grow, which keeps the points few
_GENERATIONS, _BROOD, _PARENTS = 3, 120, 8
_PULL = 2.0  # towards the anchor, in log-chance for the length of a slider
_INIT = 2
_C = 0.4
_RELAX = 0.5
_REP = 0.15
_KEEP = 0.4
_Q = 2
_WILD = 0.05
_DECAY = 0.5


@dataclass(frozen=True, eq=False)
class Lead:
    """The best point so far."""

    point: Floats
    forecast: tuple[Estimate, ...]  # for each goal
    misses: dict[Goal, float]
    chance: float  # of meeting every goal with a margin
    plain_chance: float  # of meeting them at all
    anchor_chance: float  # likewise, at the anchor
    hope: float  # the best such chance anywhere
    gain: float  # how much nearer one more try is expected to get, as a share of its distance
    matches_to_confirm: float


class Seeker:
    def __init__(
        self,
        evidence: Evidence,
        goals: Sequence[Goal],
        anchor: Floats | None = None,
        distance: Callable[[Floats], Floats] | None = None,
        weights: Sequence[float] = (),
    ) -> None:
        self.evidence, self.goals, self._weights = evidence, goals, weights
        self._space, self._random = evidence.space, evidence.random
        self.anchor = self._space.origin if anchor is None else anchor
        self._distance = distance or partial(self._space.distance, anchor=self.anchor)
        self._elite, self._matches_before = self.anchor[None], evidence.matches
        self._played = 0  # in its own batches
        self._plan: list[tuple[Floats, dict[int, int]]] = []

    def branch(self, goals: Sequence[Goal], weights: Sequence[float] = ()) -> "Seeker":
        """For other goals, from the same anchor and with all that is known."""
        return Seeker(self.evidence, goals, self.anchor, self._distance, weights)

    @property
    def matches(self) -> int:
        """Since it began."""
        return self.evidence.matches - self._matches_before

    def leads(self) -> Iterator[Lead]:
        """Without end. Asking for the next plays a few more batches."""
        if not self.evidence.matches:
            self.evidence.survey(self.anchor)
        while True:
            yield self._look()
            self._played += sum(each.matches for each in self.evidence.play(self._plan))

    def _look(self) -> Lead:
        outlook = Outlook(self.evidence, self.goals, self._weights)
        found = self._bred(outlook)
        distances = self._distance(found.points)
        best = self._best(found, distances)
        risks = outlook.risks(found.means, found.doubts)
        plain = np.prod(1 - risks, axis=1)
        nearer = _nearer(found, distances, best)

        # While the goals seem out of reach, a point need only be likely to get halfway to them.
        slack = _RELAX * max(0.0, outlook.misses(found.means[best]).max())
        picks = [best]
        tries = [nearer] if found.log_chance[best] > np.log(0.1) else []
        tries *= 3 if found.log_chance[best] > np.log(SURE) else 1
        tries += [found.log_chance - self._pull * distances]
        tries += [outlook.log_chance_within(found, slack) - self._pull * distances] * _Q
        for scores in tries[:3]:
            crowding = sum(
                np.exp(-((self._space.distance(found.points, found.points[each]) / _REP) ** 2))
                for each in picks
            )
            picks.append(self._top(found, scores - 3 * crowding))
        self._plan = [
            (found.points[each], self._sizes(outlook, found.doubts[each], risks[each])) for each in picks
        ]
        if plain.max() < _WILD:
            far = self._space.spread(self._random.random((8, self._space.width)))
            far = outlook.improved(far, np.full(len(far), 300.0))
            self._plan += [
                (point, dict.fromkeys(self._plan[0][1], self._least))
                for point in islice(filter(self._space.allows, far), 1)
            ]
        self._elite = np.vstack([self._elite, found.points[picks]])
        return Lead(
            found.points[best],
            outlook.estimates(found.means[best], found.doubts[best]),
            dict.fromkeys(self.goals, np.inf)  # for those that have no cases
            | dict(zip(outlook.goals, outlook.misses(found.means[best]).tolist(), strict=True)),
            float(np.exp(found.log_chance[best])),
            float(plain[best]),
            float(plain[0]),
            float(plain.max()),
            float(np.exp(nearer.max()) / max(distances[best], 0.2)),
            outlook.matches_to_confirm(found.means[best]),
        )

    @property
    def _pull(self) -> float:
        """It weakens when the near points keep disappointing."""
        return float(_PULL / (1 + self._played / 1000) ** _DECAY)

    @property
    def _least(self) -> int:
        return max(SMALLEST_BATCH, int(self._played * _BATCH_SHARES[0] / 2) * 2)

    def _best(self, found: Prospects, distances: Floats) -> int:
        """The nearest of the likeliest points. While none is likely, the one expected to miss by least."""
        likeliest = found.log_chance.max()
        if likeliest < np.log(0.1):
            return self._top(found, -np.log(found.loss + 1e-9) - self._pull * distances)
        enough = likeliest * (1 + _KEEP / 2) - 0.03
        return self._top(found, np.where(found.log_chance >= enough, -distances, found.log_chance - 1e3))

    def _top(self, found: Prospects, scores: Floats) -> int:
        return next(
            int(each) for each in np.argsort(-scores, kind="stable") if self._space.allows(found.points[each])
        )

    def _bred(self, outlook: Outlook) -> Prospects:
        """Promising points, evolved on the forecasts alone. The first is the anchor."""
        space, random = self._space, self._random
        known = np.vstack([self.anchor, self._elite, self.evidence.points])
        found = outlook.prospects(known)
        brood = np.vstack(
            [
                known[random.integers(len(known), size=_BROOD // 2)],
                space.spread(random.random((_BROOD, space.width))),
            ]
        )
        for _ in range(_GENERATIONS + 1):
            slid = outlook.improved(brood, np.exp(random.uniform(2, 9, len(brood))))
            slid = outlook.improved(slid, np.exp(random.uniform(2, 7, len(brood))))
            found = found.joined(outlook.prospects(np.vstack([brood[::3], slid])))
            distances = self._distance(found.points)
            best = self._best(found, distances)
            rankings = (
                found.log_chance - self._pull * distances,
                -found.loss,
                _nearer(found, distances, best),
            )
            chosen = np.concatenate([[best] * _PARENTS, *(np.argsort(-each)[:_PARENTS] for each in rankings)])
            self._elite = found.points[np.unique(chosen)]
            parents = found.points[random.choice(chosen, _BROOD)]
            sizes = np.exp(random.uniform(np.log(0.003), np.log(0.4), (_BROOD, 1)))
            homeward = (self.anchor - parents) * random.uniform(-0.5, 0.5, (_BROOD, 1)).clip(0) ** 2 * 2
            brood = space.near(
                parents, sizes * random.normal(size=parents.shape) + homeward, self.anchor, random
            )
        return found

    def _sizes(self, outlook: Outlook, doubts: Floats, risks: Floats) -> dict[int, int]:
        """Against each opponent that matters at a point, about as many matches as its forecast is worth."""
        opponents = np.array([goal.opponent for goal in outlook.goals])
        worth = 2 * np.log(outlook.noises / doubts)
        most = max(self._least, self._played * _BATCH_SHARES[1])
        return {
            opponent: int(np.clip(_C * np.exp(np.average(worth, weights=weights)), self._least, most))
            // 2
            * 2
            for opponent in sorted(set(opponents.tolist()))
            if (weights := (risks + 1e-9) * (opponents == opponent)).sum() >= 0.1 * risks.max()
        }


def _nearer(found: Prospects, distances: Floats, best: int) -> Floats:
    """The logarithm of how much nearer than the best each point is expected to get."""
    gains: Floats = found.log_chance + np.log(np.maximum(distances[best] - distances, 1e-30))
    return gains
