"""The rules and brains as plain Python, on cases small enough to work by hand."""

from collections import Counter

import numpy as np
import pytest

import workbench
from workbench.games.bump import physics
from workbench.games.bump.odds import chasing, favouring, pick, pick_chasing
from workbench.games.bump.physics import BLUNDER, DOWN, INERTIAL_SUICIDE, KNOCKOUT, LEFT, RIGHT, UP, X, Y
from workbench.games.bump.rules import Rules
from workbench.model import InputError, Stream
from workbench.model.records import blank

pytestmark = pytest.mark.quick

RULES = Rules.pack(Rules.read({"drag": 0}))


def state_with(first, second, first_velocity=(0, 0), second_velocity=(0, 0)):
    state = blank(physics.State)
    state.discs["position"], state.discs["velocity"] = [first, second], [first_velocity, second_velocity]
    return state


def play(state, ticks, rules=RULES):
    played = 0
    while played < ticks and not state.fates["dead"].any():
        played += physics.advance(state, rules, ticks - played)
    return played


def chances(odds):
    return np.array(odds) / sum(odds)


def test_the_articles_worked_example():
    assert chances(chasing(1, 4, 0)) == pytest.approx([16 / 17, 1 / 17, 0, 0])
    assert chances(chasing(1, 4, 0.3)) == pytest.approx([0.7338, 0.1162, 0.075, 0.075], abs=5e-5)


def test_an_opponent_in_no_direction_makes_all_four_equal():
    assert chances(chasing(0, 0, 0)) == pytest.approx([0.25] * 4)


@pytest.mark.parametrize("odds", [chasing(1, 4, 0.3), chasing(-2, -1, 0), favouring(LEFT, 0.7)])
def test_presses_follow_the_odds(odds):
    stream = blank(Stream)
    with np.errstate(over="ignore"):
        picks = Counter(pick(odds, stream) for _ in range(8000))
    assert [picks[direction] / 8000 for direction in range(4)] == pytest.approx(chances(odds), abs=0.02)


@pytest.mark.parametrize("reduction", [0, 0.3, 1])
@pytest.mark.parametrize("place", [(1, 4), (-2, -1), (3, -0.5), (0, 2), (-1, 0), (0, 0)])
def test_the_chaser_presses_by_the_odds_that_it_shows(place, reduction):
    picks = Counter(pick_chasing(*place, reduction, word) for word in range(0, 2**32, 2**20 + 1))
    shares = [picks[direction] / picks.total() for direction in range(4)]
    assert shares == pytest.approx(chances(chasing(*place, reduction)), abs=0.001)


@pytest.mark.parametrize(("before", "after"), [(0, 6), (4, 6), (9, 9), (-8, -2)])
def test_a_press_adds_no_speed_beyond_the_top(before, after):
    state = state_with((0, 0), (3, 3), (before, 1))
    physics.press(state, RULES, 0, RIGHT)
    assert list(state.discs[0].velocity) == [after, 1]


@pytest.mark.parametrize(
    ("direction", "speed", "cause"),
    [(UP, 0, INERTIAL_SUICIDE), (DOWN, 0, BLUNDER), (DOWN, 9, KNOCKOUT), (UP, 4, KNOCKOUT)],
    ids=["a rush", "a press away", "braking", "a minor push"],
)
def test_blame_goes_to_the_push_that_gave_most_of_the_velocity(direction, speed, cause):
    state = state_with((0, 0), (4, 3), (0, speed))
    state.discs[0].blame[Y] = KNOCKOUT
    physics.press(state, RULES, 0, direction)
    play(state, 1000)
    assert (state.fates[0].dead, state.fates[0].cause, state.fates[1].dead) == (True, cause, False)


def test_a_head_on_bump_knocks_out_the_disc_at_rest():
    state = state_with((0, 0), (2, 0), (6, 0))
    play(state, 20)
    assert [disc.velocity[X] for disc in state.discs] == pytest.approx([-3, 9])
    play(state, 1000)
    assert (state.fates[0].dead, state.fates[1].dead, state.fates[1].cause) == (False, True, KNOCKOUT)


def test_gliding_ends_where_single_ticks_do():
    rules, random = Rules.pack(Rules.read({"drag": 0.7})), np.random.default_rng(0)
    for _ in range(40):
        layout = (*random.uniform(-2, 2, (2, 2)), *random.uniform(-9, 9, (2, 2)))
        glided, stepped = state_with(*layout), state_with(*layout)
        played = play(glided, 80, rules)
        for _ in range(played):
            assert not stepped.fates["dead"].any()
            physics.advance(stepped, rules, 1)
        assert glided.discs["position"] == pytest.approx(stepped.discs["position"])
        assert list(glided.fates["dead"]) == list(stepped.fates["dead"])


@pytest.mark.parametrize(
    ("rules", "message"),
    [({"drag": 60}, "below 60"), ({"radius": 3.5}, "start apart"), ({"start_spread": 4.5}, "clear of")],
)
def test_impossible_rules_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        Rules.read(rules)


@pytest.mark.parametrize(("wait", "ticks"), [(0, 1), (0.025, 2), (0.04, 2), (0.2, 12)])
def test_a_wait_is_the_nearest_tick_with_halves_up(wait, ticks):
    result = workbench.run("bump", set={"a.min_t": wait, "a.max_t": wait}, matches=20)
    assert result.metrics["first_move_seconds"].value == pytest.approx(ticks / 60)


def test_two_idlers_time_out_99_times_and_draw():
    result = workbench.run("bump", set={"a.brain": "idle", "b.brain": "idle"}, matches=10)
    values = {name: estimate.value for name, estimate in result.metrics.items()}
    assert (result.draws, result.final_scores) == (10, {(0, 0): 10})
    assert (values["win_rate"], values["timeout_rate"], values["match_seconds"]) == (0.5, 1, 99 * 30)
    assert (values["aggression"], values["first_move_seconds"], values["presses_per_second"]) == (
        None,
        None,
        0,
    )


def test_a_masher_is_shut_out_by_an_idler():
    changes = {"a.brain": "idle", "b.brain": "masher", "b.interval": 0.05}
    result = workbench.run("bump", set=changes, matches=50)
    assert (result.final_scores, result.metrics["shutout_rate"].value) == ({(15, 0): 50}, 1)
    assert result.opponent_metrics["presses_per_second"].value == pytest.approx(20, rel=0.05)
    assert result.opponent_metrics["knockout_rate"].value == 0


def test_when_both_die_nobody_scores_and_both_deaths_count():
    changes = {"a.brain": "masher", "b.brain": "masher", "rules.start_spread": 0}
    result = workbench.run("bump", set=changes, matches=4)
    assert (result.draws, result.count("blunder_rate", 0), result.count("blunder_rate", 1)) == (4, 396, 396)


def test_per_tick_presses_at_the_rate_that_stay_leaves():
    result = workbench.run("bump", set={"a.brain": "per_tick", "a.stay": 0.9}, matches=500)
    assert result.metrics["presses_per_second"].value == pytest.approx(6, rel=0.01)


def test_a_wanderer_with_full_focus_always_attacks():
    result = workbench.run("bump", set={"a.brain": "wanderer", "a.focus": 1}, matches=200)
    assert result.metrics["aggression"].value == 1


def test_a_player_model_starts_late_and_presses_at_a_bounded_rate():
    metrics = workbench.run("bump", "beginner", "medium", matches=500).metrics
    assert metrics["first_move_seconds"].value == pytest.approx(0.5 + 0.28, abs=0.01)
    assert metrics["presses_per_second"].value < 1 / (0.28 + 0.06)
