"""Intervals and verdicts where one match in a hundred outweighs the rest."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.support.helpers import quick_game, write
from workbench.features.design.scorecards import RISK, Scorecard
from workbench.features.design.wording import scorecard_text
from workbench.model.metrics import Metric
from workbench.stats.intervals import Estimate, Moments, estimate, merged, moment_sums

TABLES = """
params.skill = { min = 0, max = 1, default = 0.5 }
params.jackpot = { min = 0, max = 0.1, default = 0.01 }
params.base = { min = 0, max = 100, default = 10 }
[metrics]
stuck = {}
never = {}
loot = {}
ratio = { count = "count", per = "cases" }
share = { count = "count", per = "cases", share = true }
"""
PLAY = """
def play(players):
    totals = [
        {"stuck": int(random.random() < 0.01), "never": 0, "count": 1, "cases": 1}
        | {"loot": each["base"] + random.random() + 1000 * (random.random() < each["jackpot"])}
        for each in players
    ]
    return {"scores": [random.random() * each["skill"] for each in players], "metrics": totals}
"""


def design(**targets):
    workbench.load_game(quick_game("rare", TABLES, PLAY))
    return workbench.open_design({"game": "rare", "against": "default", "targets": targets})


def rarely(random, size):
    return 1.0 * (random.random(size) < 0.01)


def count(random, size):
    return rarely(random, size), np.ones(size)


def jackpot(random, size):
    return random.uniform(5, 15, size) + 1000 * rarely(random, size), np.ones(size)


def jackpot_of_any_size(random, size):
    return random.uniform(5, 15, size) + random.exponential(1000, size) * rarely(random, size), np.ones(size)


def rare_loss(random, size):
    return random.normal(10, 1, size) - 1000 * rarely(random, size), np.ones(size)


def long_tail(random, size):
    return random.lognormal(0, 2, size), np.ones(size)


def kills_per_rare_death(random, size):
    return 1.0 * random.poisson(3, size), rarely(random, size)


def rare_volley_of_misses(random, size):
    return 1.0 * random.binomial(10, 0.5, size), 10 + 1000 * rarely(random, size)


def rare_win_among_draws(random, size):
    return 0.5 + rarely(random, size) / 2, np.ones(size)


KINDS = [
    (count, "stuck", 0.01),
    (count, "shutout_rate", 0.01),
    (jackpot, "loot", 20),
    (jackpot_of_any_size, "loot", 20),
    (rare_loss, "loot", 0),
    (long_tail, "loot", np.exp(2)),
    (kills_per_rare_death, "ratio", 300),
    (rare_volley_of_misses, "share", 0.25),
    (rare_win_among_draws, "win_rate", 0.505),
]


@pytest.mark.parametrize(("draw", "name", "truth"), KINDS)
def test_an_interval_covers_the_truth_or_is_not_given_yet(draw, name, truth):
    metric, random = design().game.metrics[name], np.random.default_rng(0)
    for matches in 15, 100, 368, 1000:
        sums = moment_sums(*draw(random, (500, matches))).tolist()
        found = [each for row in sums if (each := estimate(Moments(*row), metric)).low is not None]
        assert len(found) > 400 or (matches < 368 and not metric.bounded)
        assert sum(each.low <= truth <= each.high for each in found) >= 0.9 * len(found), matches
        assert all(each.low >= 0 for each in found) or draw is rare_loss
        assert all(each.high <= 1 for each in found) or not metric.share


@pytest.mark.parametrize(("draw", "name", "truth"), KINDS)
def test_looking_again_and_again_rarely_gives_a_wrong_verdict(draw, name, truth):
    """The target ends at the truth, so any verdict is wrong."""
    first, random = Scorecard.of(design(**{name: {"min": truth}})), np.random.default_rng(1)
    row, wrong = list(first.design.game.metrics).index(name), 0
    for _ in range(200):
        card = first
        while not card.finished:
            (reading,) = card.readings
            more, sums = max(64, reading.matches // 4), first.readings[0].sums.copy()
            sums[row] = moment_sums(*draw(random, more))
            card = replace(card, readings=(reading + replace(reading, matches=more, sums=sums),))
        wrong += card.verdict != "undecided"
    assert wrong <= RISK * 200


@pytest.mark.parametrize(
    ("values", "low", "high"),
    [([60] * 399 + [3], 3, 60), ([60] * 400, 0, 60), ([0] * 400, 0, 1), ([0] * 399 + [-5], -5, 0)],
)
def test_an_interval_keeps_to_the_range_of_an_amount_and_is_never_a_point(values, low, high):
    found = estimate(Moments(*moment_sums(np.array(values, float), np.ones(400))), Metric("it", "It"))
    assert low <= found.low < found.high <= high


def test_large_amounts_that_differ_little_keep_their_interval():
    values = 1e9 + np.random.default_rng(0).normal(size=1000)
    found = estimate(Moments(*moment_sums(values, np.ones(1000))), Metric("it", "It"))
    assert 1e9 - 5 < found.low < 1e9 < found.high < 1e9 + 5


def test_blocks_merge_to_the_moments_of_all_their_matches():
    x, y = np.array([[3.0, 0, -2, 5, 0], [1, 2, 2, 0, 0]])
    parts = moment_sums(x[:2], y[:2], failed=1), moment_sums(x[2:], y[2:])
    assert merged(*parts).tolist() == moment_sums(x, y, failed=1).tolist()


def test_a_check_waits_for_rare_matches_and_says_what_it_could_have_missed():
    assert not workbench.check(design(stuck={"max": 0.001})).met
    card = workbench.check(design(never={"max": 0.1}))
    assert (card.met, card.matches) == (True, 368)
    assert card.to_dict()["targets"][0]["could_miss"] == pytest.approx(0.01, abs=1e-4)
    assert "fewer than 1 of 100 matches may have gone unseen" in scorecard_text(card)
    early = workbench.check(design(loot={"max": 15}), matches=100)
    assert early.lines[0].bounds == Estimate(early.metrics["loot"].value)
    assert "Loot: undecided, as it takes 368 matches" in scorecard_text(early)


def test_a_jackpot_that_was_not_seen_makes_no_real_difference(command):
    """Both take 20.5 on average."""
    design()
    write("steady.toml", 'format = 1\ngame = "rare"\n[params]\nbase = 20\njackpot = 0')
    printed = command("compare game.toml default steady.toml -n 60").out
    assert "Undecided: it takes 368 matches" in printed
    assert not workbench.compare("rare", "default", "steady.toml", matches=400).differ(
        "Default", "steady", "loot"
    )
    assert "Some have no interval: it takes 368 matches" in command("run game.toml default default -n 60").out


AMOUNTS = st.sampled_from([0, 0, 1, 1, 0.1, 1 / 3, 7, 1e-9, 1e15])


@given(
    st.lists(st.tuples(AMOUNTS, AMOUNTS, st.sampled_from([1, 1, 5, 400])), min_size=1, max_size=4),
    st.sampled_from(["amount", "loss", "share", "bounded"]),
    st.booleans(),
    st.sampled_from([0, 0, 3]),
)
def test_any_matches_give_an_interval_around_their_value_or_none(kinds, kind, light_tails, failed):
    x, y = np.repeat([each[:2] for each in kinds], [each[2] for each in kinds], axis=0).T.astype(float)
    y = np.ones_like(y) if kind == "bounded" else y
    x = x if kind == "amount" else -x if kind == "loss" else np.minimum(x, y)
    metric = Metric(
        "it", "It", per="matches" if kind == "bounded" else "y", share=kind in ("share", "bounded")
    )
    found = estimate(Moments(*moment_sums(x, y, failed).tolist()), metric, light_tails)
    if found.low is not None:
        assert -np.inf < found.low <= found.value <= found.high < np.inf
        assert found.low >= 0 or kind == "loss"
        assert found.high <= 1 or not metric.share
