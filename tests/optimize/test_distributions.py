import numpy as np
import pytest

import workbench
from workbench.model.knobs import find_knob
from workbench.optimize.distributions import MixDistribution, distribution_of

pytestmark = pytest.mark.quick

KINDS = [
    ("bump", "a.max_t"),
    ("bump", "rules.points_to_win"),
    ("dodgeball", "b.ball_order"),
    ("nectar", "a.healthy_mix"),
]


@pytest.fixture(params=KINDS, ids=lambda each: each[1])
def whole(request):
    """Gives the distribution over all of a knob, and its present value."""
    game, key = request.param
    matchup = workbench.set_up(game, "medium", "medium").matchup
    knob = find_knob(matchup, key)
    return distribution_of(knob), knob.value_in(matchup)


def test_every_value_of_a_grid_survives_being_encoded(whole):
    distribution, _ = whole
    if isinstance(distribution, MixDistribution):
        distribution = distribution_of(distribution.knob, step=0.25)  # A grid has it in quarters.
    values = list(distribution.grid(5))
    assert len(set(values)) >= 5
    rows = distribution.snap(np.array([distribution.encode(value) for value in values]))
    assert [distribution.decode(row) for row in rows] == values


def test_samples_are_allowed_values_and_differ(whole):
    distribution, _ = whole
    values = [
        distribution.sample(row) for row in np.random.default_rng(0).random((60, distribution.draws)).tolist()
    ]
    assert [distribution.knob.read(value) for value in values] == values
    assert len(set(values)) >= 5


def test_the_present_value_is_among_those_around_it_once(whole):
    distribution, present = whole
    assert distribution.around(present, 5).count(present) == 1
