from dataclasses import replace

import numpy as np
import pytest

import workbench
from tests.support.ranges import GAMES
from workbench.features.design.scorecards import RISK, Scorecard
from workbench.stats.intervals import moment_sums
from workbench.stats.sequential import Verdict


def design(targets, **more):
    return workbench.open_design(
        {"game": "bump", "start": "medium", "against": "medium", "targets": targets} | more
    )


@pytest.mark.parametrize("game", GAMES)
def test_each_game_ships_a_design_that_its_start_meets_and_its_easy_and_hard_do_not(game):
    assert workbench.check(game).met
    assert [workbench.check(game, preset, matches=2000).verdict for preset in ("easy", "hard")] == [
        "missed"
    ] * 2


def test_it_plays_the_matches_of_run_until_each_opponent_is_decided():
    card = workbench.check(design({"win_rate": {"min": 0.45}}, against=["medium", "expert"]), seed=3)
    assert [line.verdict for line in card.lines] == ["met", "missed"]
    assert card.lines[1].matches < 200 < card.lines[0].matches < 5000
    same = workbench.run("bump", "medium", "medium", matches=card.lines[0].matches, seed=3)
    assert card.metrics["win_rate"] == same.metrics["win_rate"]


def test_a_target_that_ends_at_the_truth_stays_undecided_until_the_budget_is_spent():
    card = workbench.check(design({"win_rate": {"min": 0.5}}), matches=5001)
    assert (card.verdict, card.matches, card.met) == ("undecided", 5001, False)


def test_a_metric_without_cases_meets_nothing():
    (line,) = workbench.check(design({"aggression": {"max": 1}}), set={"a.brain": "idle"}, matches=200).lines
    assert (line.verdict, line.bounds.value) == ("undecided", None)


def test_a_target_can_be_on_the_opponent():
    targets = {"opponent.win_rate": {"min": 0.9}, "win_rate": {"min": 0.9}}
    assert [line.verdict for line in workbench.check(design(targets, against="expert")).lines] == [
        "met",
        "missed",
    ]


def test_the_workers_change_nothing():
    assert workbench.check("bump", workers=1).to_dict() == workbench.check("bump", workers=3).to_dict()


def wins(random, count):
    return random.random(count) < 0.3, np.ones(count)


def rare_shutouts(random, count):
    return random.random(count) < 0.01, np.ones(count)


def skewed_lengths(random, count):
    return random.exponential(2, count), np.ones(count)


def deaths_that_come_together(random, count):
    stocks = random.integers(15, 30, count)
    return random.binomial(stocks, random.beta(1, 4, count)), stocks


@pytest.mark.parametrize(
    ("metric", "truth", "draw"),
    [
        ("win_rate", 0.3, wins),
        ("shutout_rate", 0.01, rare_shutouts),
        ("match_seconds", 2, skewed_lengths),
        ("blunder_rate", 0.2, deaths_that_come_together),
    ],
)
def test_looking_again_and_again_rarely_gives_a_wrong_verdict(metric, truth, draw):
    """The target ends at the truth, so any verdict is wrong. Ordinary intervals would give many."""
    first, random = Scorecard.of(design({metric: {"min": truth}})), np.random.default_rng(1)
    gauge, row = first.design.goals[0].gauge, list(first.design.game.metrics).index(metric)
    wrong = np.zeros((300, 2), bool)
    for trial in wrong:
        reading = first.readings[0]
        while reading.matches < 10_000:
            count, sums = max(64, reading.matches // 4), first.readings[0].sums.copy()
            sums[row] = moment_sums(*np.array(draw(random, count), float))
            reading += replace(reading, matches=count, sums=sums)
            naive = Verdict.of(reading.estimate(gauge), first.design.goals[0].band)
            trial |= np.array([replace(first, readings=(reading,)).verdict, naive]) != "undecided"
    ours, naive = wrong.mean(axis=0)
    assert ours <= RISK < 0.2 < naive
