from types import SimpleNamespace

import numpy as np
import pytest

from workbench.model.designs import Band, Goal
from workbench.model.external import PythonGame, role_of
from workbench.model.gauges import find_gauge, gauges
from workbench.model.settings import Settings
from workbench.stats.intervals import Estimate, moment_sums
from workbench.stats.readings import Reading
from workbench.stats.sequential import SequentialTest, Verdict, next_look
from workbench.storage.games import find_game

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(0.4, 0.6, "met"), (0.3, 0.5, "undecided"), (0.61, 0.7, "missed"), (None, None, "undecided")],
)
def test_a_verdict_needs_both_bounds_on_one_side(low, high, verdict):
    assert Verdict.of(Estimate(0.5, low, high), Band(0.4, 0.6)) == verdict


@pytest.mark.parametrize("seats", [1, 2, 3, 8])
def test_looks_cover_the_budget_in_whole_rotations_without_a_gap(seats):
    game = PythonGame(name="any", title="Any", seats=seats, roles=(role_of(Settings),), play=lambda: {})
    looks = [next_look(game, 0, 100_000)]
    while looks[-1].stop < 100_000:
        looks.append(next_look(game, looks[-1].stop, 100_000))
    assert [match for look in looks for match in look] == list(range(100_000))
    assert all(len(look) % max(2, seats) == 0 for look in looks[:-1])


@pytest.mark.parametrize("truth", [0.5, 0.05])
def test_the_narrower_bounds_of_a_slow_game_rarely_ever_miss_the_truth(truth):
    game = PythonGame(name="any", title="Any", roles=(role_of(Settings),), play=lambda: {})
    gauge, random = find_gauge(game, "win_rate"), np.random.default_rng(0)

    def ever_misses():
        wins = np.tile(random.random(2000) < truth, (len(gauges(game)), 1)).astype(float)
        for count in np.geomspace(4, 2000, 25).astype(int):
            reading = Reading(game, 0, count, moment_sums(wins[:, :count], np.ones_like(wins[:, :count])))
            bounds = SequentialTest(0.05, light_tails=False, sharpest_at=250).bounds(reading, gauge)
            if not bounds.low <= truth <= bounds.high:
                return True
        return False

    assert np.mean([ever_misses() for _ in range(200)]) <= 0.05


@pytest.mark.parametrize(
    ("band", "is_early"), [(Band(0.35, 0.65), True), (Band(0, 0.3), True), (Band(0.01, 1), False)]
)
def test_a_rare_share_does_not_get_those_bounds(band, is_early):
    game = PythonGame(name="any", title="Any", roles=(role_of(Settings),), play=lambda: {})
    design = SimpleNamespace(game=game, goals=[Goal(0, find_gauge(game, "win_rate"), band)])
    assert (SequentialTest.of(design, 0.05).sharpest_at == 250) == is_early


def test_an_amount_has_no_bounds_until_a_rare_match_would_have_been_seen():
    game = find_game("bump")
    gauge = find_gauge(game, "match_seconds")
    test = SequentialTest(0.01, light_tails=False)

    def reading(matches):
        amounts = np.tile(np.random.default_rng(0).random(matches), (len(gauges(game)), 1))
        return Reading(game, 0, matches, moment_sums(amounts, np.ones_like(amounts)))

    early = reading(test.matches_needed - 1)
    assert test.bounds(early, gauge).low is None
    assert test.rough_bounds(early, gauge).low < 0.5
    bounds = test.bounds(reading(test.matches_needed), gauge)
    assert bounds.low < 0.5 < bounds.high
