import numpy as np
import pytest

from workbench.model.designs import Band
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
