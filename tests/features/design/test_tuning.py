from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

import workbench
from tests.support import tag
from workbench import InputError
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.design.api import follow_tuning, plan_tuning
from workbench.features.design.outcomes import Conflict, Phase
from workbench.features.design.wording import conflict_text, tuned_text
from workbench.model.designs import Band, Design, Opponent
from workbench.model.gauges import find_gauge
from workbench.model.presets import Behaviour, Preset


def design(targets, **more):
    bands = {
        name: {key: end for key, end in zip(("min", "max"), ends, strict=True) if end}
        for name, ends in targets.items()
    }
    return workbench.open_design(
        {"game": "bump", "start": "medium", "against": "medium", "targets": bands} | more
    )


def truly_meets(tuned, matches=10_000):
    """By a run that the search never saw."""
    made = tuned.design
    result = workbench.run(
        made.game, tuned.preset("Result"), made.opponents[0].preset, matches=matches, seed=99
    )
    return all(result.metrics[goal.gauge.name].value in goal.band for goal in made.goals)


def test_it_meets_narrow_targets_with_few_matches_and_confirms_on_fresh_seeds():
    """They are those of maxT 0.5."""
    targets = {
        "win_rate": (0.145, 0.185),
        "inertial_suicide_rate": (0.188, 0.198),
        "knockout_rate": (0.257, 0.267),
    }
    states = []
    tuned = workbench.tune(design(targets), progress=states.append)
    assert tuned.met
    assert truly_meets(tuned, 30_000)
    assert tuned.search_matches < 24_000
    assert not any(each.met for each in states if each.stage is Phase.SEARCHING)
    again = workbench.run(
        "bump", tuned.preset("x"), "medium", matches=tuned.confirmation_matches, seed=tuned.scorecard.seed
    )
    assert tuned.scorecard.seed != tuned.seed
    assert again.metrics["win_rate"] == tuned.scorecard.metrics["win_rate"]


def test_the_seed_decides_the_answer_and_the_workers_do_not():
    one, three, other = (
        workbench.tune("bump", "hard", workers=workers, seed=seed).to_dict()
        for workers, seed in ((1, 0), (3, 0), (1, 1))
    )
    assert one == three != other


def test_a_start_that_meets_the_design_stays_as_it_is_even_near_an_end():
    tuned = workbench.tune(design({"win_rate": (0.48, 0.9)}))
    assert tuned.player == tuned.design.player
    assert tuned_text(tuned).startswith("The start already meets")


def test_it_is_about_as_near_as_the_nearest_on_a_grid():
    steps = {"max_t": 0.001, "random_reduction": 0.001}
    tuned = workbench.tune(design({"win_rate": (0.8, None)}, vary=list(steps), steps=steps))
    steps = sorted(product(np.arange(0, 0.17, 0.02), repeat=2), key=lambda step: np.hypot(*step))
    changes = ({"a.max_t": 0.3 - time, "a.random_reduction": 0.3 - share} for time, share in steps)
    rates = (
        workbench.run("bump", "medium", "medium", set=each, matches=600).metrics["win_rate"].value
        for each in changes
    )
    nearest = next(np.hypot(*step) for step, rate in zip(steps, rates, strict=True) if rate > 0.8)
    assert tuned.met
    assert np.hypot(tuned.params["max_t"] - 0.3, tuned.params["random_reduction"] - 0.3) < 1.4 * nearest
    assert tuned.params["min_t"] == 0.1


def test_it_keeps_to_limits_and_to_min_t_at_most_max_t():
    states = []
    limits = {"max_t": {"max": 0.4}}
    tuned = workbench.tune(
        design({"win_rate": (0.05, 0.15)}, vary=["min_t", "max_t"], limits=limits), progress=states.append
    )
    assert tuned.met
    assert all(each.params["min_t"] <= each.params["max_t"] <= 0.4 for each in states)
    assert tuned.params["min_t"] > 0.2


def test_it_can_search_past_the_end_of_a_slider_only_when_asked():
    slow = {"presses_per_second": (None, 1)}
    assert workbench.tune(design(slow, vary=["max_t"], limits={"max_t": {"max": 5}})).params["max_t"] > 1


def test_it_finds_a_choice_and_mixes_and_avoids_players_without_cases():
    targets = {"hornet_damage_dealt": (0.1, None), "random_share": (0.1, 0.2)}
    tuned = workbench.tune(design(targets, game="nectar"))
    assert (tuned.met, tuned.params["family"]) == (True, "the_hive")
    assert truly_meets(tuned, 1000)


def test_it_finds_an_order_and_leaves_alone_one_that_does_not_matter():
    careless = design(
        {"offence_first_rate": (0.9, None)}, game="dodgeball", start="hard", vary=["rule_order", "ball_order"]
    )
    tuned = workbench.tune(careless)
    assert tuned.met
    assert tuned.params["rule_order"][0] != "dodge"
    assert tuned.params["ball_order"] == (0, 1, 2, 3)


def test_it_names_the_targets_that_conflict_and_measures_their_trade_off():
    targets = {"aggression": (0.9, None), "win_rate": (0.1, None), "blunder_rate": (0.2, None)}
    tuned = workbench.tune(design(targets, vary=["random_reduction"]))
    assert not tuned.met
    assert {goal.gauge.name for goal in tuned.conflict.goals} == {"aggression", "blunder_rate"}
    assert "conflict" in conflict_text(tuned)
    assert tuned.scorecard.lines[1].verdict == "met"
    ends = [tuned.conflict.trade_off[end].values[end].value for end in (0, -1)]
    assert all(goal.band.low - 0.015 < end for goal, end in zip(tuned.conflict.goals, ends, strict=True))
    shares = [each.result.behaviour.params["random_reduction"] for each in tuned.conflict.trade_off]
    assert shares in (sorted(shares), sorted(shares, reverse=True))
    assert min(shares) < tuned.params["random_reduction"] < max(shares)


def test_a_trade_off_keeps_the_other_targets_and_is_a_front_with_the_nearest_result_on_it():
    targets = {"presses_per_second": (1, 2), "first_move_seconds": (None, 0.3), "blunder_rate": (0.02, 0.06)}
    tuned = workbench.tune(design(targets, against=["easy", "hard"]), matches=6000)
    points, (first, second) = tuned.conflict.trade_off, tuned.conflict.goals
    assert tuned.search_matches <= 6000
    assert [each.result for each in points if each.nearest] == [tuned.result]
    assert all(each.result.behaviour.params["random_reduction"] < 0.25 for each in points)
    misses = [
        (first.band.miss(a.value), second.band.miss(b.value)) for _, (a, b), _, near in points if not near
    ]
    assert len(misses) > 2
    assert all(one[0] < other[0] and one[1] > other[1] for one, other in pairwise(misses))
    assert "against" not in conflict_text(tuned)
    assert "misses Presses" not in conflict_text(tuned)


def test_the_conflict_text_warns_that_relaxing_may_not_do_and_knows_a_target_against_itself():
    made = design({"win_rate": (0.98, None), "aggression": (0.99, None)}, against=["easy", "hard"])
    tuned = replace(plan_tuning(made), scorecard=workbench.check(made, matches=200))
    wins, _, wins_again, aggression = made.goals
    texts = [
        conflict_text(replace(tuned, conflict=Conflict((wins, each)))) for each in (wins_again, aggression)
    ]
    assert "conflicts with itself, against Easy and Hard" in texts[0]
    assert texts[0].endswith("That may not be enough, as it also misses Aggression.")
    assert texts[1].endswith(
        "Win rate at least 98% and Aggression at least 99%. At least one must be relaxed."
    )


def test_it_changes_only_the_parameters_that_are_needed():
    targets = {"win_rate": (None, 0.062), "dodge_rate": (0.816, 0.856), "offence_first_rate": (0.968, None)}
    tuned = workbench.tune(design(targets, game="dodgeball", against="regular"))
    assert tuned.met
    assert sum(value != tuned.design.player.params[name] for name, value in tuned.params.items()) <= 4


@pytest.mark.parametrize("budget", [1, 30, 500])
def test_a_small_budget_is_kept_and_the_last_check_is_small_too(budget):
    made = design({"presses_per_second": (1, 2), "first_move_seconds": (None, 0.3)}, against=["easy", "hard"])
    tuned = workbench.tune(made, matches=budget)
    assert tuned.search_matches <= max(budget, 4)  # a pair of matches against each opponent is the least
    assert 0 < tuned.confirmation_matches <= 2 * budget
    assert (tuned.finished, tuned.met) == (True, False)


def test_a_target_out_of_reach_is_named_alone():
    tuned = workbench.tune(
        design({"presses_per_second": (20, None), "aggression": (0.8, None)}, vary=["max_t"])
    )
    assert [goal.gauge.name for goal in tuned.conflict.goals] == ["presses_per_second"]
    assert tuned.params["max_t"] == pytest.approx(0.1, abs=0.01)
    assert "no way to reach Presses at least 20 /s: it got to 9." in conflict_text(tuned)


def test_a_spent_budget_is_not_called_a_conflict():
    tuned = workbench.tune(design({"win_rate": (0.2, 0.2001)}), matches=500)
    assert (tuned.met, tuned.conflict, tuned.finished) == (False, None, True)
    assert tuned.search_matches <= 500
    assert "Allow more matches, or widen Win rate 20 to 20.01%." in tuned_text(tuned)


def test_stopping_keeps_the_best_so_far_and_never_calls_it_met():
    token, states = CancelToken(), []
    for tuned in follow_tuning(plan_tuning(design({"win_rate": (0.18, 0.22)})), Workers(2), token):
        states.append(tuned)
        if tuned.stage is Phase.CONFIRMING:
            token.cancel()
    assert (states[-1].finished, states[-1].met) == (False, False)
    assert tuned_text(states[-1]).startswith("Not confirmed")
    assert truly_meets(replace(states[-1], design=design({"win_rate": (0.15, 0.25)})))


def test_it_tunes_a_role_against_another():
    hunter, runner = (Preset(name, Behaviour.of(tag.GAME.brain(name))) for name in ("hunt", "freeze"))
    targets = {find_gauge(tag.GAME, "opponent.win_rate"): Band(0.9)}
    tuned = workbench.tune(Design(tag.GAME, hunter, (Opponent("freeze", runner),), targets))
    assert tuned.met
    assert tuned.params["pace"] < hunter.behaviour.params["pace"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"vary": []}, "no parameter to search: vary locks them all"),
        ({"targets": {}}, "no targets"),
        ({"vary": ["min_t"], "limits": {"min_t": {"min": 0.5}}}, "max_t is locked at 0.3; widen the limits"),
        (
            {"limits": {"min_t": {"min": 0.3}, "max_t": {"max": 0.2}}},
            "min_t is limited to at least 0.3 and max_t is limited to at most 0.2",
        ),
        (
            {"vary": ["max_t"], "limits": {"min_t": {"min": 0.2}}},
            "min_t is locked at a value outside its limits",
        ),
    ],
)
def test_a_search_that_cannot_begin_says_why(more, message):
    with pytest.raises(InputError, match=message):
        workbench.tune({"game": "bump", "against": "medium", "targets": {"win_rate": {"min": 0.6}}} | more)
