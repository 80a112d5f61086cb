from collections import Counter

import numpy as np
import pytest

import workbench
from workbench.model.metrics import COMMON_METRICS, Metric
from workbench.stats.intervals import Estimate, Moments, estimate, moment_sums
from workbench.stats.wording import change_text, value_text

WIN_RATE, _, STOCK_SECONDS, *_ = COMMON_METRICS


def estimated(counts, cases=None, share=True):
    counts = np.array(counts, float)
    metric = Metric("it", "It", per="matches" if cases is None else "cases", share=share)
    sums = moment_sums(counts, np.ones_like(counts) if cases is None else cases)
    return estimate(Moments(*sums.tolist()), metric, light_tails=True)


def wins(won, played):
    return estimated([1] * won + [0] * (played - won))


@pytest.mark.parametrize(("won", "played", "low", "high"), [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611)])
def test_wins_and_losses_give_the_published_wilson_interval(won, played, low, high):
    """Newcombe 1998, Statistics in Medicine 17."""
    assert (wins(won, played).low, wins(won, played).high) == pytest.approx((low, high), abs=5e-5)


def test_a_mean_gives_students_interval():
    margin = 2.776445 * np.std([1, 3, 4, 5, 7], ddof=1) / 5**0.5
    result = estimated([1, 3, 4, 5, 7], share=False)
    assert (result.low, result.value, result.high) == pytest.approx((4 - margin, 4, 4 + margin))


def test_stocks_that_go_together_count_as_one():
    """Ten stocks that always end alike say no more than one does."""
    together = estimated([10] * 81 + [0] * 182, np.full(263, 10.0))
    assert (together.low, together.high) == pytest.approx((0.2553, 0.3662), abs=1e-3)


def test_no_cases_give_no_value_and_one_match_gives_no_certainty():
    assert estimated([0, 0], np.zeros(2)) == Estimate()
    assert estimated([3], share=False) == Estimate(3)
    one_match = estimated([7], np.array([23.0]))
    assert one_match.high - one_match.low > 0.8


def test_intervals_cover_the_truth_95_times_in_100():
    setup, runs = workbench.set_up("bump", set={"a.max_t": 0.35}), 600
    truth = workbench.run(setup, matches=300_000, seed=10**6).metrics
    for matches in 30, 300:
        covered = Counter()
        for seed in range(runs):
            for name, found in workbench.run(setup, matches=matches, seed=seed, workers=1).metrics.items():
                covered[name] += found.low <= truth[name].value <= found.high
        # Events that (almost) never happen here are covered every time.
        for name in truth.keys() - {"draw_rate", "timeout_rate", "shutout_rate"}:
            assert covered[name] / runs == pytest.approx(0.95, abs=0.03), (name, matches)
        assert min(covered.values()) / runs > 0.92


def test_equal_settings_differ_by_more_than_noise_5_times_in_100():
    results = [workbench.run("bump", matches=100, seed=seed) for seed in range(600)]
    changes = [ours.minus(theirs) for ours, theirs in zip(results[::2], results[1::2], strict=True)]
    names = "win_rate", "stock_seconds", "inertial_suicide_rate", "aggression"
    assert np.mean([change[name].excludes_zero for change in changes for name in names]) == pytest.approx(
        0.05, abs=0.025
    )


def test_figures_in_words():
    assert change_text(WIN_RATE, wins(700, 1000).minus(wins(500, 1000))) == "+20.0 pts"
    assert change_text(WIN_RATE, wins(490, 1000).minus(wins(500, 1000))) == "−1.0 pts (noise)"
    assert [value_text(WIN_RATE, Estimate(value)) for value in (None, 0, 3e-6, 0.9999, 1)] == [
        "–", "0.0%", "0.0003%", "99.99%", "100.0%",
    ]  # fmt: skip
    assert value_text(STOCK_SECONDS, Estimate(1.8074)) == "1.807 s"
