import json

import numpy as np
import pytest

import workbench
from tests.support import tag
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.compare.comparisons import Comparison, comparisons
from workbench.features.compare.contests import MAX_PRESETS
from workbench.model.presets import Behaviour, Preset


def preset(name, brain, game="bump", **params):
    return Preset(name, Behaviour.of(workbench.set_up(game).game.brain(brain), params))


def said(comparison):
    return dict(comparison.conclusions)


@pytest.fixture(scope="module")
def ladder():
    return workbench.compare("bump", "medium", "hard", "easy", matches=701, seed=3)


def test_each_pairing_is_exactly_a_run(ladder):
    for a, b in ("medium", "hard"), ("medium", "easy"), ("hard", "easy"):
        run = workbench.run("bump", a, b, matches=701, seed=3)
        assert ladder.result(b, a).to_dict(True) == run.to_dict(True)
        assert ladder.win_rate(b, a) == run.opponent_metrics["win_rate"]


def test_the_number_of_workers_changes_no_digit(ladder):
    again = workbench.compare("bump", ["medium", "hard", "easy"], matches=701, seed=3, workers=5)
    assert json.dumps(again.to_dict()) == json.dumps(ladder.to_dict())


def test_a_presets_metrics_are_over_all_its_matches(ladder):
    places = (ladder.result("medium", "hard"), 1), (ladder.result("hard", "easy"), 0)
    for name, found in ladder.metrics["Hard"].items():
        count = sum(result.count(name, side) for result, side in places)
        assert found.value == pytest.approx(count / sum(result.cases(name, side) for result, side in places))
        assert found.low <= found.value <= found.high


def test_a_clear_ladder_is_called_real(ladder):
    assert list(ladder.ratings) == ["Hard", "Medium", "Easy"]
    assert sum(each.value for each in ladder.ratings.values()) == pytest.approx(0, abs=1e-6)
    assert said(ladder)["Ranking"].startswith("Hard is the strongest, and its lead is real. So is every step")
    assert ladder.differ("easy", "hard", "aggression")
    assert not ladder.differ("easy", "hard", "draw_rate")
    assert ladder.cycles == []


def test_distributions_are_each_presets_own(ladder):
    lengths, margins = ladder.distributions
    means = [each["stock_seconds"].value for each in ladder.metrics.values()]
    assert lengths.shares @ lengths.values == pytest.approx(means, rel=0.02)
    win_rates = [each["win_rate"].value for each in ladder.metrics.values()]
    assert margins.shares[:, margins.values > 0].sum(axis=1) == pytest.approx(win_rates)


def test_only_parameters_that_differ_are_listed():
    presets = preset("x", "chaser", max_t=0.5), preset("y", "chaser", max_t=0.6)
    assert workbench.compare("bump", presets, matches=1).contest.differences == [
        ("max_t", "maxT", ("0.5", "0.6"))
    ]


def test_pairings_fill_in_evenly():
    seen = []
    workbench.compare("bump", "easy", "medium", "hard", matches=300, progress=seen.append)
    played = np.array([[each.result.matches if each else 0 for each in one.pairings] for one in seen])
    assert np.ptp(played, axis=1).max() == 64
    assert [bool(each.ratings) for each in seen[:4]] == [False, False, True, True]


def test_a_comparison_goes_on_from_the_pairings_it_shares_with_another(ladder):
    seen = []
    workbench.compare("bump", "medium", "expert", "hard", matches=701, seed=3, progress=seen.append)
    start = Comparison.of(ladder.contest, seen[7])
    assert [bool(each) for each in start.pairings] == [True, False, False]
    *_, resumed = comparisons(start, Workers(2), CancelToken())
    assert resumed.to_dict() == ladder.to_dict()
    assert Comparison.of(workbench.compare("bump", "medium", "hard", matches=1).contest, ladder).matches == 0


def test_against_one_opponent_the_figures_are_those_of_runs():
    changes = {"a.min_t": 0.05, "b.reaction": 0.3, "rules.drag": 0.5}
    found = workbench.compare("bump", "easy", "hard", against="regular", set=changes, matches=300)
    run = workbench.run("bump", "hard", "regular", set=changes, matches=300)
    assert found.metrics["Hard (edited)"] == run.metrics
    assert found.ratings["Regular (edited)"].value == 0
    assert found.ratings["Hard (edited)"].value == pytest.approx(
        400 * np.log10((run.wins + 0.5) / (run.losses + 0.5))  # with the added draw
    )
    with pytest.raises(workbench.InputError, match="do not play each other"):
        found.win_rate("Easy (edited)", "Hard (edited)")


def test_a_preset_that_wins_everything_has_a_finite_rating():
    found = workbench.compare("bump", "expert", preset("Idle", "idle"), preset("Up", "masher"), matches=100)
    assert found.metrics["Expert"]["win_rate"].value == 1
    assert 300 < found.ratings["Expert"].value < found.ratings["Expert"].high < 3000
    assert "Expert won every match" in said(found)["Ranking"]


def test_identical_presets_seldom_raise_an_alarm_and_their_intervals_cover_the_truth():
    """Their pairings repeat each other exactly, which would fool any test that took them as independent."""
    presets, alarms, covered = [workbench.set_up("bump").presets[0]] * 4, 0, []
    for seed in range(150):
        found = workbench.compare("bump", presets, matches=64, seed=seed, workers=1)
        alarms += bool(found.standings.real)
        rating, win_rate = found.ratings["Default"], found.metrics["Default"]["win_rate"]
        covered.append((rating.low <= 0 <= rating.high, win_rate.low <= 0.5 <= win_rate.high))
    assert alarms <= 0.05 * 150
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.04)


def test_a_few_matches_prove_nothing():
    for matches in 1, 2, 5:
        found = workbench.compare("bump", "expert", "easy", "medium", matches=matches)
        assert "no more than noise" in said(found)["Ranking"]
        assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["matches"] == 3 * matches


def test_a_cycle_is_pointed_out_only_if_all_its_edges_are_real(ladder):
    loses, wins, _ = ladder.pairings
    (even,) = workbench.compare("bump", "medium", "medium", matches=701).pairings
    ring = Comparison(ladder.contest, (wins, loses, wins))
    assert ring.cycles == [["Medium", "Hard", "Easy"]]
    assert said(ring)["Cycles"].startswith("Medium beats Hard beats Easy beats Medium.")
    for first, second in (wins, loses), (loses, wins):  # one of these is a ring, but for the noise
        assert Comparison(ladder.contest, (first, second, even)).cycles == []


def test_seat_bias_is_pointed_out(ladder):
    left = preset("Left", "masher", direction="left")
    found = workbench.compare("bump", left, left, matches=100)
    assert found.win_rate("Left", "Left (2)").value == pytest.approx(0.5, abs=0.05)
    assert found.to_dict()["first_seat"]["value"] < 0.05
    assert "a real seat bias" in said(found)["Seats"]
    assert "could be even" in said(ladder)["Seats"]


def test_two_roles_play_role_against_role():
    slow, fast = (preset(name, "hunt", tag.GAME, pace=pace) for name, pace in (("Slow", 2.5), ("Fast", 4.5)))
    plan, freeze = preset("Plan", "plan", tag.GAME), preset("Freeze", "freeze", tag.GAME)
    found = workbench.compare(tag.GAME, plan, slow, fast, freeze, matches=200)
    assert [(each["a"], each["b"]) for each in found.to_dict()["pairings"]] == [
        ("Slow", "Plan"), ("Slow", "Freeze"), ("Fast", "Plan"), ("Fast", "Freeze"),
    ]  # fmt: skip
    assert found.differ("Slow", "Fast")
    assert set(found.metrics["Plan"]) - set(found.metrics["Slow"]) == {"dashes"}
    assert "Seats" not in said(found)

    runners = workbench.compare(tag.GAME, plan, freeze, against="default", matches=200)
    assert runners.metrics["Plan"] == workbench.run(tag.GAME, "default", plan, matches=200).opponent_metrics
    with pytest.raises(workbench.InputError, match="a preset of each role"):
        workbench.compare(tag.GAME, slow, fast)
    with pytest.raises(workbench.InputError, match="the opponent's role"):
        workbench.compare(tag.GAME, slow, plan, against=fast)


def test_too_many_presets_are_refused_before_any_is_read():
    with pytest.raises(workbench.InputError, match=f"at most {MAX_PRESETS} presets"):
        workbench.compare("bump", ["no such preset"] * (MAX_PRESETS + 1))
