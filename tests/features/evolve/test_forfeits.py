"""A network never gains by crashing when it loses."""

import numpy as np
import pytest

import workbench
from tests.support.coins import coins
from workbench.features.evolve.selection import MatchTotals


def test_a_failed_match_is_forfeited_by_the_member_that_fails_more_by_itself():
    """Member 0 beat 1 once, and then they failed twice. Members 2 and 3 failed in their only match."""
    wins = np.array([1.0, -1, 0, 0])
    totals = MatchTotals(wins, wins, np.array([1, 1, 0, 0]), 0, 1, [[0, 1], [0, 1], [2, 3]])
    assert totals.suspects == [0, 1, 2, 3]
    assert totals.mean(wins, {0: 0.5, 1: 0.25, 2: 0, 3: 0}) == pytest.approx(
        [-1 / 3 - 1, 1 / 3 - 0.5, -1, -1]
    )
    assert totals.could_be_passed(1, wins)


@pytest.mark.parametrize(("scheme", "shape"), [("duel", (1, 2, 2)), ("families", (2, 2, 2))])
def test_a_weaker_network_that_crashes_when_it_loses_is_not_the_champion(scheme, shape, monkeypatch):
    crasher, sound = [-4, 2], [0, 0]  # the crasher would win 40%, and wins every match that it finishes
    founders = np.repeat([crasher, sound], shape[0], axis=0).reshape(shape).astype(float)
    monkeypatch.setattr("workbench.features.evolve.generations.random_population", lambda *_: founders)
    sizes = {"survivors": 1} if scheme == "families" else {}
    evolution = workbench.evolve(coins(), scheme=scheme, generations=1, matches=40, against=[], **sizes)
    assert evolution.failed
    assert evolution.champion().behaviour.params["genes"] == (0, 0)


def test_a_champion_that_failures_could_unseat_is_undecided_wherever_it_is_shown(command):
    line = f"evolve {coins()} --set a.fragile=1 -M 1 --generations 1 -o best.toml"
    printed = command(line, status=1).out
    evolution = workbench.open_evolution("best.evolution")
    (champion,) = evolution.champions
    assert (champion.undecided, evolution.failed > 0, champion.failed[0] > 0) == (True, True, True)
    for text in printed, evolution.champion().notes:
        assert f"({champion.failed[0]} failed)" in text
        assert "could have made another member the fittest" in text
    assert evolution.to_dict()["champions"][0]["failed"] == {"Default": champion.failed[0]}
