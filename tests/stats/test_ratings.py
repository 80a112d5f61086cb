import numpy as np
import pytest

from workbench.stats.ratings import ELO, log_strengths, ratings
from workbench.stats.significance import LotMean

pytestmark = pytest.mark.quick

PAIRS = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]


def win_rate(points):
    """From the points of each match, with one lot for each."""
    points = np.array(points, float)
    return LotMean(points.mean(), (points - points.mean()) / len(points), len(points), len(points))


def test_strengths_agree_with_bradleyterry2_on_journal_citations():
    won, lost = np.array([(730, 33), (498, 320), (221, 284), (68, 813), (17, 276), (142, 325)], float).T
    strengths = log_strengths(PAIRS, won, won + lost)
    assert strengths - strengths[0] == pytest.approx([0, -2.9491, -0.4796, 0.2690], abs=5e-5)


def test_an_elo_difference_agrees_with_fastchess():
    lead = -np.diff(log_strengths([(0, 1)], np.array([136 + 111 / 2]), np.array([343.0])))
    assert ELO * lead == pytest.approx(40.70, abs=0.005)
    # The added draw and Student's t each move the figures by a few parts in a thousand.
    rating, opponent = ratings([(0, 1)], [win_rate([1] * 136 + [0] * 96 + [0.5] * 111)], zero=1)
    assert (rating.value, rating.high - rating.value) == pytest.approx((40.70, 30.43), rel=0.007)
    assert vars(opponent) == {"value": 0, "low": 0, "high": 0}


@pytest.mark.parametrize("matches", [2, 100, 10**9])
def test_a_ladder_of_clean_sweeps_has_finite_ratings_in_order(matches):
    found = ratings(PAIRS, [LotMean(1.0, np.zeros(100), 2, matches)] * 6)
    values = [each.value for each in found]
    assert np.isfinite([list(vars(each).values()) for each in found]).all()
    assert (np.diff(values) < -50).all()
    assert all(each.high - each.low > 300 for each in found)


def test_one_loss_lowers_a_perfect_rating():
    even = [win_rate([0, 1] * 50)] * 3
    sweeps = [win_rate([1] * 100)] * 2
    perfect, nearly = (ratings(PAIRS, [win_rate([1] * 99 + [last]), *sweeps, *even])[0] for last in (1, 0))
    assert perfect.value > nearly.value


@pytest.mark.parametrize("shared_luck", [False, True])
@pytest.mark.parametrize("matches", [30, 300])
def test_intervals_cover_the_true_ratings(matches, shared_luck):
    truth, random, covered = np.array([200, 50, -50, -200]), np.random.default_rng(0), []
    chances = np.array([1 / (1 + 10 ** ((truth[b] - truth[a]) / 400)) for a, b in PAIRS])
    for _ in range(400):
        luck = random.random((1 if shared_luck else len(PAIRS), matches))
        found = ratings(PAIRS, [win_rate(won) for won in luck < chances[:, None]])
        covered += [each.low <= true <= each.high for each, true in zip(found, truth, strict=True)]
    assert 0.93 < np.mean(covered) < 0.98
