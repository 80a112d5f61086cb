"""A ladder is one design tuned to several values of a metric, each rung a small step from the last."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from workbench.features.design.outcomes import Ladder, Rung
from workbench.features.design.tuning import Tuner, begin_tuning
from workbench.features.design.wording import goal_text
from workbench.model.costs import Cost
from workbench.model.designs import Band, Design, Goal, Targets
from workbench.model.errors import InputError, quoted
from workbench.model.gauges import Gauge
from workbench.model.names import file_stem, plain
from workbench.optimize.observations import Observations
from workbench.optimize.optimizer import Optimizer
from workbench.optimize.search_space import TINY, SearchSpace
from workbench.stats.intervals import Floats

MAX_RUNGS = 12

_SHARE_TOLERANCE = 0.02
_AMOUNT_TOLERANCE = 0.03  # This is a share of the largest value.
_LOOSENESS = {Cost.LOW: 1, Cost.HIGH: 2.5}  # Confirming a win rate to 2 points takes over 6,000 matches.
_COST_OF_TURNING_BACK = 10  # A step back costs so many times as much as a step on.
_COST_OF_A_TURN = 0.3  # Even a small one costs this, so that changing one more parameter is cheaper.
_FIRST_LOOK = 128  # So many matches show which rung the start is nearest.


def named_rungs(values: Sequence[float], names: Sequence[str] | None) -> tuple[Rung, ...]:
    if not 1 <= len(values) <= MAX_RUNGS:
        raise InputError(f"a ladder has 1 to {MAX_RUNGS} values, not {len(values):,}")
    names = [name.strip() for name in names or (f"Level {number + 1}" for number in range(len(values)))]
    if len(names) != len(values):
        raise InputError(f"give a name for each value: there are {len(values)} values and {len(names)} names")
    stems = [plain(file_stem(name)) for name in names]
    for name, stem in zip(names, stems, strict=True):
        if not stem or stems.count(stem) > 1:
            raise InputError(
                f"each rung needs a name of its own, with a letter or digit; change {quoted(name)}"
            )
    return tuple(map(Rung, names, values))


def rung_tolerance(design: Design, gauge: Gauge, values: Sequence[float], given: float | None) -> float:
    gap = min((higher - lower for lower, higher in pairwise(sorted(values))), default=np.inf)
    if gap == 0:
        raise InputError("a value is given twice; remove one")
    usual = _SHARE_TOLERANCE if gauge.metric.share else _AMOUNT_TOLERANCE * (max(map(abs, values)) or 1)
    usual *= _LOOSENESS[design.game.assumed_cost]
    tolerance = float(f"{min(usual, gap / 3):.2g}") if given is None else given
    if not 0 < tolerance <= gap / 2:
        raise InputError(
            f"tolerance must be above 0, and at most half the gap between rungs, not {tolerance:g}"
        )
    return tolerance


def tune_rungs(ladder: Ladder, observations: Observations) -> Iterator[Ladder]:
    """Works outwards from the rung nearest the start. All rungs learn from each other's matches."""
    space = observations.space
    values = [rung.value for rung in ladder.rungs]
    list(observations.play_initial(space.origin, ladder.budget // 2))
    first_look = {ladder.condition: min(_FIRST_LOOK, ladder.budget // 8 + 1)}
    (reading,) = observations.play([(space.feasible_point(), first_look)])
    here = reading.estimate(ladder.gauge).value or 0
    first = min(values, key=lambda value: abs(value - here))
    solved: dict[float, Floats] = {}
    for number in sorted(range(len(values)), key=lambda number: abs(values[number] - first)):
        design = rung_design(ladder, values[number])
        # It begins at the nearest rung so far, and prefers the way that the ladder was going there.
        line = [solved[each] for each in sorted(solved, key=lambda each: abs(each - values[number]))]
        anchor, farthest = (line[0], line[-1]) if line else (space.origin, space.origin)
        distance = partial(_roughness, space, anchor, np.sign(anchor - farthest))
        budget = ladder.budget - (0 if solved else observations.matches)  # The first pays for those above.
        optimizer = Optimizer(observations, design, budget, anchor, distance, 1 / (len(values) - len(solved)))
        tuner = Tuner(begin_tuning(design, ladder.seed, ladder.budget), optimizer)
        for tuned in tuner:
            ladder = ladder.with_rung(number, tuned, observations.matches)
            yield ladder
        solved[values[number]] = tuner.point


def rung_design(ladder: Ladder, value: float) -> Design:
    """The rung's target takes the place of all that the design has on that metric."""
    design = ladder.design
    gauge = ladder.gauge
    low, high = (round(value + sign * ladder.tolerance, 12) for sign in (-1, 1))
    band = Band(max(low, 0), min(high, 1)) if gauge.metric.share else Band(low, high)

    def without_gauge(targets: Targets) -> dict[Gauge, Band]:
        return {key: kept for key, kept in targets.items() if key != gauge}

    goal = Goal(ladder.condition, gauge, band)
    return replace(
        design,
        name=f"a rung with {goal_text(design, goal)} and the targets of {design.name} on other metrics",
        targets=without_gauge(design.targets),
        opponents=tuple(replace(each, targets=without_gauge(each.targets)) for each in design.opponents),
        scenarios=tuple(replace(each, targets=without_gauge(each.targets)) for each in design.scenarios),
        extra_goals=(goal,),
    )


def _roughness(space: SearchSpace, anchor: Floats, trend: Floats, points: Floats) -> Floats:
    backwards: Floats = np.maximum((anchor - points) * trend, 0) @ space.weights
    turns = backwards > TINY
    return space.distance(points, anchor) + _COST_OF_TURNING_BACK * backwards + _COST_OF_A_TURN * turns
