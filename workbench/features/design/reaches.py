"""Finds the least and the most that the sliders can make of a figure, so that nobody has to guess a limit."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from workbench.features.design.outcomes import End, Reach
from workbench.model.designs import Design, Objective
from workbench.model.gauges import Gauge
from workbench.optimize.observations import Observations
from workbench.optimize.optimizer import Optimizer
from workbench.optimize.search_space import SearchSpace

_ROUNDS = 8  # The search for each end takes at most so many.
_MEASURING_SHARE = 0.15  # Each end is then measured with this share of the budget.


def begin_reach(design: Design, gauge: Gauge, condition: int, seed: int, budget: int) -> Reach:
    opponent, scenario = design.conditions[condition]
    alone = replace(
        design,
        opponents=(replace(opponent, targets={}),) if opponent else (),
        scenarios=(replace(scenario, targets={}),) if scenario else (),
        targets={},
        objective=Objective(gauge),
    )
    SearchSpace.of(alone).feasible_point()  # It refuses a design that cannot be searched.
    return Reach(alone, gauge, seed, budget)


def find_ends(reach: Reach, observations: Observations) -> Iterator[Reach]:
    """Both searches share their matches. Each end is measured afresh, since the best of many was lucky."""
    measuring = reach.design.game.in_rotations(_MEASURING_SHARE * reach.matches_wanted)
    searching = max(1, reach.matches_wanted // 2 - measuring)
    for maximize in False, True:
        whole = Optimizer(observations, reach.design, searching, time_share=1 if maximize else 0.5)
        search = whole.branch((), searching, objective=Objective(reach.gauge, maximize))
        point = deque(islice(search.incumbents(), _ROUNDS), 1)[0].point
        (reading,) = observations.play([observations.against_all(point, measuring)])
        end = End(observations.preset(point), reading.estimate(reach.gauge))
        reach = replace(reach, most=end) if maximize else replace(reach, least=end)
        yield replace(reach, matches=observations.matches)
