"""Searches in a game in another program, whose matches are dear and may fail."""

import pytest

import workbench
from tests.support.duel import GAME, duel, played
from workbench.features.design.wording import scorecard_text, tuned_text


def design(game=None, low=0.7, **more):
    workbench.load_game(game or duel())
    return {"game": "duel", "against": "default", "targets": {"win_rate": {"min": low}}} | more


def failing_when(condition):
    game = duel(GAME)
    program = game.with_name("duel.py")
    healthy = 'if job["seed"] % 3 == 0 else "none"'
    assert healthy in program.read_text()
    program.write_text(program.read_text().replace(healthy, f'if {condition} else "none"'))
    return design(game, rules={"fault": "error"})


def test_the_defaults_are_small():
    tuned = workbench.tune(design(game := duel()))
    assert (tuned.met, tuned.budget) == (True, 5000)
    assert len(played(game)) < 1000
    assert workbench.check(design(game, low=0.5)).matches == 2000
    assert workbench.sweep(game, "default", "default", vary="a.aim=0.2,0.8").matches == 200
    assert workbench.sensitivity(game, "default", "default").matches == pytest.approx(128 * 3 * 8, rel=0.01)


def test_a_ladder_is_looser_and_each_rung_keeps_to_the_budget():
    found = workbench.ladder(design(), [0.3, 0.7], matches=200)
    assert found.tolerance == 0.05
    assert found.search_matches <= 400


def test_a_search_leaves_room_for_whatever_the_failed_matches_would_have_given():
    """A third of them fail, so it takes over 75% of the others to be sure of winning half."""
    tuned = workbench.tune(design(low=0.5, rules={"fault": "error"}))
    assert tuned.met
    assert tuned.scorecard.metrics["win_rate"].value > 0.75
    assert f"{tuned.scorecard.failed:,} of {tuned.scorecard.matches:,} matches failed" in tuned_text(tuned)
    assert "matches failed" in tuned.preset("Flaky").notes


def test_a_search_stays_away_from_where_every_match_fails():
    tuned = workbench.tune(failing_when('max(each["aim"] for each in job["players"]) > 0.85'))
    assert (tuned.met, tuned.scorecard.failed) == (True, 0)


def test_a_search_ends_within_its_budget_when_every_answer_fails():
    tuned = workbench.tune(failing_when('max(each["aim"] for each in job["players"]) > 0.55'), matches=400)
    assert (tuned.finished, tuned.met) == (True, False)
    assert tuned.search_matches <= 400


def test_when_every_match_fails_a_check_and_a_search_stop_at_once():
    broken = failing_when("True")
    card = workbench.check(broken)
    assert (card.met, card.matches) == (False, 64)
    assert "64 of 64 matches failed" in scorecard_text(card)
    with pytest.raises(workbench.GameError, match="every match has failed"):
        workbench.tune(broken)
