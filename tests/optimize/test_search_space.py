from collections import deque
from itertools import islice

import numpy as np
import pytest

import workbench
from tests.support.helpers import quick_game
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.model.knobs import find_knob, with_values
from workbench.optimize.distributions import ChoiceDistribution, distribution_of
from workbench.optimize.observations import Observations
from workbench.optimize.optimizer import Optimizer
from workbench.optimize.search_space import SearchSpace

pytestmark = pytest.mark.quick


def space_over(matchup, *keys):
    return SearchSpace(matchup, [distribution_of(find_knob(matchup, key)) for key in keys])


@pytest.mark.parametrize("game", ["bump", "dodgeball", "nectar"])
def test_every_point_stands_for_a_valid_player_and_the_origin_for_the_start(game):
    space = SearchSpace.of(workbench.open_design({"game": game, "start": "medium", "against": "medium"}))
    random = np.random.default_rng(0)
    points = space.sample(200, random)
    moved = space.mutate(points, random.normal(0, 0.5, points.shape), space.origin, random)
    assert all(map(space.allows, [*points, *moved, *space.corners(20, random)]))
    assert space.matchup(space.origin) == space.start
    matchups = [space.matchup(point) for point in points]
    assert all(len({knob.value_in(each) for each in matchups}) > 2 for knob in space.distributions)


def test_a_space_spans_both_players_and_the_rules_and_keeps_each_pair_in_order():
    start = workbench.set_up("bump", "medium", "medium").matchup
    space = space_over(start, "a.max_t", "b.min_t", "b.max_t", "rules.drag")
    matchups = [space.matchup(point) for point in space.sample(200, np.random.default_rng(0))]
    assert all(len({knob.value_in(each) for each in matchups}) > 20 for knob in space.distributions)
    assert {each.players[0].params["min_t"] for each in matchups} == {start.players[0].params["min_t"]}
    assert space.matchup(space.origin) == start


def test_corners_are_all_different_and_come_with_their_opposites():
    space = space_over(workbench.set_up("bump", "medium").matchup, "a.random_reduction", "rules.drag")
    corners = space.corners(64, np.random.default_rng(0))
    assert sorted(corners.round(9).tolist()) == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert corners[::2] + corners[1::2] == pytest.approx(1)


def test_listed_numbers_keep_their_order_too():
    start = workbench.set_up("bump", "medium").matchup
    listed = ChoiceDistribution(find_knob(start, "a.min_t"), (0.01, 0.02, 0.99))
    space = SearchSpace(start, [listed])
    assert {space.values(point)[listed.knob] for point in space.sample(50, np.random.default_rng(0))} == {
        0.01,
        0.02,
    }


@pytest.mark.parametrize(
    ("key", "targets"),
    [
        ("b.max_t", {"win_rate": {"min": 0.75, "max": 0.9}}),
        ("rules.points_to_win", {"match_seconds": {"max": 12}}),
    ],
)
def test_the_optimiser_tunes_the_opponent_or_a_rule_when_given_that_knob(key, targets):
    design = workbench.open_design(
        {"game": "bump", "start": "medium", "against": "medium", "targets": targets}
    )
    assert workbench.check(design).verdict == "missed"
    start = design.matchup(0)
    space = space_over(start, key)
    observations = Observations(design, space, 0, Workers(1), CancelToken())
    (best,) = deque(islice(Optimizer(observations, design, 20_000).incumbents(), 10), 1)
    found = space.values(best.point)
    assert with_values(start, found).players[0] == design.player
    assert workbench.check(design, set={knob.key: value for knob, value in found.items()}).met


def test_a_change_that_alters_no_match_is_undone():
    tables = "seats = 1\n" + "".join(
        f"params.{each} = {{ min = 0, max = 1, default = 0 }}\n" for each in ("a", "b", "c")
    )
    play = 'def play(p): return {"outcome": "lost", "seconds": 1 + p[0]["b"] + random.random()}'
    workbench.load_game(quick_game("idle", tables, play))
    design = workbench.open_design({"game": "idle", "targets": {"win_rate": {"max": 0.5}}})
    space = SearchSpace.of(design)
    observations = Observations(design, space, 0, Workers(1), CancelToken())
    simpler = observations.without_idle_changes(np.ones(3), space.origin, 4)
    assert observations.preset(simpler).behaviour.params == {"a": 0, "b": 1, "c": 0}
