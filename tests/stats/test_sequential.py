import numpy as np
import pytest

from workbench.model.designs import Band
from workbench.stats.intervals import Estimate, Moments, moment_sums
from workbench.stats.sequential import SequentialTest, Verdict, next_look
from workbench.storage.games import find_game

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(0.4, 0.6, "met"), (0.3, 0.5, "undecided"), (0.61, 0.7, "missed"), (None, None, "undecided")],
)
def test_a_verdict_needs_both_bounds_on_one_side(low, high, verdict):
    assert Verdict.of(Estimate(0.5, low, high), Band(0.4, 0.6)) == verdict


def test_looks_cover_the_budget_in_pairs_without_a_gap():
    looks = [next_look(0, 100_000)]
    while looks[-1].stop < 100_000:
        looks.append(next_look(looks[-1].stop, 100_000))
    assert [match for look in looks for match in look] == list(range(100_000))
    assert all(len(look) % 2 == 0 for look in looks)


def test_an_amount_has_no_bounds_until_a_rare_match_would_have_been_seen():
    metric = find_game("bump").role(0).metrics["match_seconds"]
    test = SequentialTest(0.01, light_tails=False)

    def moments(matches):
        return Moments(*moment_sums(np.random.default_rng(0).random(matches), np.ones(matches)))

    early = moments(test.matches_needed - 1)
    assert test.bounds(early, metric).low is None
    assert test.rough_bounds(early, metric).low < 0.5
    bounds = test.bounds(moments(test.matches_needed), metric)
    assert bounds.low < 0.5 < bounds.high
