import math

import numpy as np
import pytest

from workbench.stats.histograms import EMPTY, Histogram
from workbench.stats.intervals import AtLeast, Estimate, Moments, moment_sums

pytestmark = pytest.mark.quick


def percentile(values, percent=50, limit=math.inf, failed=0):
    values = np.asarray(values, float)
    seen = np.minimum(values, limit)
    moments = Moments(*moment_sums(seen, np.ones(len(seen)), failed))
    return Histogram.of(seen, values >= limit).percentile(percent, moments)


@pytest.mark.parametrize(("matches", "low", "high"), [(10, 2, 9), (20, 6, 15), (100, 40, 61)])
def test_the_bounds_of_a_median_are_the_ranks_of_the_sign_test(matches, low, high):
    assert percentile(range(1, matches + 1)) == Estimate(matches / 2, low, high)


@pytest.mark.parametrize("percent", [1, 10, 50, 90, 99])
@pytest.mark.parametrize("matches", [30, 400])
def test_intervals_cover_the_truth_under_a_long_tail(percent, matches):
    truth = (1 - percent / 100) ** -2
    found = (percentile(each**-2, percent) for each in np.random.default_rng(0).random((400, matches)))
    assert np.mean([each.low <= truth <= each.high for each in found]) > 0.93


def test_too_few_matches_leave_an_end_open_or_give_no_interval():
    assert percentile(range(1, 21), 90).high == math.inf
    assert percentile(range(1, 21), 10).low == -math.inf
    assert percentile([1, 2, 3]) == Estimate(2)
    assert percentile([]) == Estimate()


def test_a_match_that_was_cut_off_lasted_at_least_that_long():
    lengths = range(1, 101)
    assert percentile(lengths, limit=70) == percentile(lengths)
    assert percentile(lengths, limit=55) == Estimate(50, 40, math.inf)
    assert percentile(lengths, limit=30) == AtLeast(30, 30, math.inf)
    assert percentile(lengths, limit=30).to_dict() == {"value": 30, "low": 30, "high": None, "at_least": True}


def test_survival_is_kaplan_and_meiers():
    """These are the remission times under 6-MP of Freireich and others (1963), the usual worked example."""
    ended, cut_off = [6, 6, 6, 7, 10, 13, 16, 22, 23], [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35]
    histogram = Histogram.of(np.array(ended + cut_off), np.arange(21) >= 9)
    survival = dict(zip(histogram.values, histogram.survival.round(3), strict=True))
    assert [survival[week] for week in (6, 7, 10, 13, 16, 22, 23)] == [
        0.857, 0.807, 0.753, 0.690, 0.627, 0.538, 0.448,
    ]  # fmt: skip


def test_the_bounds_hold_whatever_the_failed_matches_would_have_given():
    found = percentile(range(1, 81), failed=20)
    assert found.low == percentile([*[-1] * 20, *range(1, 81)]).low
    assert found.high == percentile([*range(1, 81), *[999] * 20]).high


def test_the_stocks_of_a_match_count_as_one():
    lengths = np.arange(1.0, 101)
    moments = Moments(*moment_sums(7 * lengths, np.full(100, 7.0)))
    alike = Histogram.of(lengths.repeat(7), np.zeros(700))
    assert alike.percentile(50, moments) == percentile(lengths)


def test_memory_stays_flat_and_the_percentiles_right():
    values = np.random.default_rng(0).exponential(size=(50, 4000))
    total = sum((Histogram.of(each, np.zeros(4000)) for each in values), EMPTY)
    assert (len(total.values), total.cases) == (20_000, 200_000)
    shares = np.array([0.1, 0.5, 0.99])
    assert total.interpolated(shares) == pytest.approx(np.quantile(values, shares), rel=0.002)
