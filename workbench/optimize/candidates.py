"""The most promising points, evolved on the forecasts alone. This costs no matches."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.optimize.acquisition import Outlook, Prospects
from workbench.optimize.search_space import Space
from workbench.stats.intervals import Floats

Distance = Callable[[Floats], Floats]

LIKELY = np.log(0.1)
SURE = 0.75  # the chance of meeting every goal with a margin at which a point is worth confirming

_GENERATIONS, _BROOD, _PARENTS = 4, 120, 8
_CLUTTER = 0.15  # added to a distance for each changed parameter


@dataclass(frozen=True, eq=False)
class Shortlist:
    space: Space
    found: Prospects
    anchor: Floats  # where the answer should lie
    distance: Distance  # from there
    pull: float  # what a distance of 1 takes from a log-chance

    @cached_property
    def distances(self) -> Floats:
        """Fewer changes count once there is an answer. Any sooner, that would hold the search back."""
        points, clutter = self.found.points, _CLUTTER * (self.found.log_chance.max() > np.log(SURE))
        distances: Floats = self.distance(points) + clutter * self.space.changed(points, self.anchor).sum(
            axis=1
        )
        return distances

    @cached_property
    def best(self) -> int:
        """The nearest of the likeliest points. While none is likely, the one expected to miss by least."""
        log_chances = self.found.log_chance
        if (likeliest := log_chances.max()) < LIKELY:
            return self.top(-np.log(self.found.loss + 1e-9) - self.pull * self.distances)
        # One that is less likely, though sure enough, must be nearer by nearly a whole change.
        sure = np.where(log_chances >= np.log(SURE), -self.distances - 0.9 * _CLUTTER, log_chances - 1e3)
        return self.top(np.where(log_chances >= 1.2 * likeliest - 0.03, -self.distances, sure))

    @cached_property
    def log_gains(self) -> Floats:
        """Of how much nearer than the best each point is expected to get."""
        nearer = np.maximum(self.distances[self.best] - self.distances, 1e-30)
        gains: Floats = self.found.log_chance + np.log(nearer)
        return gains

    @cached_property
    def elite(self) -> Floats:
        """The best, several times, and the first few by each measure of promise."""
        measures = self.found.log_chance - self.pull * self.distances, -self.found.loss, self.log_gains
        chosen = [np.full(_PARENTS, self.best), *(np.argsort(-each)[:_PARENTS] for each in measures)]
        return self.found.points.take(np.concatenate(chosen), axis=0)

    def top(self, scores: Floats) -> int:
        """The allowed point with the highest score."""
        ranked = np.argsort(-scores, kind="stable").tolist()
        return int(next(each for each in ranked if self.space.allows(self.found.points[each])))


def evolved(first: Shortlist, outlook: Outlook, random: np.random.Generator) -> Shortlist:
    """Narrow targets are met only on thin sheets, which chance alone would miss, so offspring slide there."""
    space, anchor, known, shortlist = first.space, first.anchor, first.found.points, first
    brood = np.vstack([random.choice(known, _BROOD // 2), space.spread(random.random((_BROOD, space.width)))])
    for _ in range(_GENERATIONS):
        held = random.random((len(brood), len(space.axes))) < random.uniform(-0.3, 0.6, (len(brood), 1))
        slid, free = brood, np.where(held[:, space.owners], 0.0, 1.0)
        for most in 9, 7:
            slid = outlook.improved(slid, np.exp(random.uniform(2, most, len(brood))), free)
        found = shortlist.found.joined(outlook.prospects(np.vstack([brood[::3], slid])))
        shortlist = replace(shortlist, found=found)
        parents = random.choice(shortlist.elite, _BROOD)
        sizes = np.exp(random.uniform(np.log(0.003), np.log(0.4), (_BROOD, 1)))
        homeward = (anchor - parents) * 2 * random.uniform(-0.5, 0.5, (_BROOD, 1)).clip(0) ** 2
        brood = space.near(parents, sizes * random.normal(size=parents.shape) + homeward, anchor, random)
    return _plainer(shortlist, outlook)


def _plainer(shortlist: Shortlist, outlook: Outlook) -> Shortlist:
    """Adds the likeliest way to do with one change fewer than the best, then with two fewer, and so on."""
    space, anchor, point = shortlist.space, shortlist.anchor, shortlist.found.points[shortlist.best]
    if shortlist.found.log_chance[shortlist.best] < np.log(SURE):
        return shortlist
    while len(tries := space.put_back(point, anchor)):
        free, slid = space.changed(tries, anchor)[:, space.owners].astype(float), tries
        for damping in 100.0, 30.0:  # the changes that remain make up for it
            slid = outlook.improved(slid, np.full(len(tries), damping), free)
        found = outlook.prospects(np.vstack([tries, slid]))
        shortlist = replace(shortlist, found=shortlist.found.joined(found))
        if found.log_chance.max() < LIKELY:
            break
        point = found.points[found.log_chance.argmax()]
    return shortlist
