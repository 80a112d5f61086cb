from functools import reduce

import numpy as np
import pytest
from scipy import stats

import workbench
from tests.support import tag
from tests.support.coins import coins
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.explore.grids import read_factor
from workbench.features.explore.sensitivities import Study
from workbench.features.explore.sobol import Indices, Sums, unit_samples
from workbench.features.explore.wording import ranking_text, study_notes
from workbench.model.knobs import find_knob

# Ishigami's function with a = 7 and b = 0.1, in closed form. The fourth factor does nothing.
FIRST_ORDER, TOTAL, VARIANCE = (0.3139, 0.4424, 0, 0), (0.5576, 0.4424, 0.2437, 0), 13.8446


def ishigami(x):
    return np.sin(x[0]) + 7 * np.sin(x[1]) ** 2 + 0.1 * x[2] ** 4 * np.sin(x[0])


def measured(samples, noise, seeds):
    """Each seed is an analysis of its own, and is one output."""
    points = np.array([list(unit_samples([1] * 4, seed, range(samples))) for seed in seeds])
    truth = ishigami(2 * np.pi * points.transpose(3, 1, 2, 0) - np.pi)
    values = truth[..., None] + np.random.default_rng(0).normal(0, noise, (*truth.shape, 2))
    return reduce(Sums.plus, values, Sums.empty(4, len(seeds)))


@pytest.mark.parametrize("noise", [0, 3])
def test_ishigami_gives_its_published_indices_on_average(noise):
    """Left in, this noise would give the idle factor a total of 0.25."""
    sums = measured(1024, noise, seeds := range(25))
    found = [[[each.value for each in sums.indices(factor, seed)] for factor in range(4)] for seed in seeds]
    assert pytest.approx(np.array([FIRST_ORDER, TOTAL]), abs=0.02) == np.mean(found, axis=0).T
    assert np.mean([sums.spread(seed) ** 2 for seed in seeds]) == pytest.approx(VARIANCE, abs=0.45)
    share = noise**2 / (noise**2 + 2 * VARIANCE)
    assert np.mean([sums.noise(seed) for seed in seeds]) == pytest.approx(share, abs=0.01)


def test_without_noise_it_agrees_with_scipy():
    theirs = stats.sobol_indices(func=ishigami, n=2**15, dists=[stats.uniform(-np.pi, 2 * np.pi)] * 3)
    sums = measured(1024, 0, [1])
    ours = np.array([[each.value for each in sums.indices(factor, 0)] for factor in range(3)])
    assert pytest.approx(np.array([theirs.first_order, theirs.total_order]), abs=0.04) == ours.T


@pytest.mark.parametrize("noise", [0, 3])
def test_the_intervals_cover_the_truth(noise):
    sums = measured(256, noise, seeds := range(100))
    for factor, truths in enumerate(zip(FIRST_ORDER, TOTAL, strict=True)):
        for kind, truth in enumerate(truths):
            found = [sums.indices(factor, seed)[kind] for seed in seeds]
            assert sum(each.low <= truth <= each.high for each in found) >= 90
            assert np.median([each.high - each.low for each in found]) < 0.45


def test_noise_alone_gets_no_indices():
    sums = reduce(Sums.plus, np.random.default_rng(0).normal(size=(256, 4, 50, 2)), Sums.empty(2, 50))
    assert {sums.indices(0, output) for output in range(50)} == {Indices()}
    assert sums.noise(0) > 0.7


def test_the_intervals_allow_for_a_jackpot_that_never_fell_in_both_measurements():
    """The first factor scales a 1% jackpot of 30, and the second adds 0 to 1."""
    seeds, samples, truth = range(100), 128, 0.3**2 / (0.3**2 + 1)
    points = np.array([list(unit_samples([1] * 2, seed, range(samples))) for seed in seeds])
    luck, trickle = points.transpose(3, 1, 2, 0)[..., None]
    jackpots = 30 * np.random.default_rng(0).binomial(4, 0.01, (samples, 1, len(seeds), 2)) / 4
    sums = reduce(Sums.plus, luck * jackpots + trickle, Sums.empty(2, len(seeds)))
    found = [total for seed in seeds if (total := sums.indices(0, seed).total).value is not None]
    assert len(found) > 20
    assert sum(not each.low <= truth <= each.high for each in found) <= 5


def analyse(*args, samples=64, matches=8, **options):
    return workbench.sensitivity(*args, together=True, samples=samples, matches=matches, **options)


def test_each_metric_finds_the_parameter_behind_it():
    found = analyse("bump", "medium", "medium", samples=128)
    aggression = found.ranking("aggression")
    assert aggression.effects[0].knob.key == "a.random_reduction"
    assert aggression.effects[0].first_order.low > 0.9
    assert aggression.settled
    first_move = {each.knob.name: each.total for each in found.ranking("first_move_seconds").effects}
    assert first_move["max_t"].low > first_move["min_t"].high > first_move["min_t"].low > 0.03
    assert first_move["random_reduction"].high < 0.01
    assert (found.refused, found.matches) == (0, 128 * 5 * 8)
    assert "minT may not pass maxT" in study_notes(found)[0]


def test_a_parameter_that_does_nothing_gets_nothing_however_noisy_the_matches():
    found = analyse("bump", vary={"a.max_t": None, "rules.stock_limit": "500:600"}, matches=4)
    ranking = found.ranking()
    assert ranking.effects[1].total == ranking.effects[1].first_order == workbench.Estimate(0, 0, 0)
    assert ranking.noise > 0.05


def test_it_says_when_there_is_no_order():
    found = analyse("bump", "medium", "medium", vary=["a.random_reduction", "b.random_reduction"])
    assert not found.ranking().settled
    assert ranking_text(found, found.ranking()).startswith("Not settled")
    assert found.ranking("draw_rate").effects == []
    idle = analyse("bump", set={"a.brain": "idle"}, vary="b.max_t", samples=16)
    assert "no cases" in ranking_text(idle, idle.ranking("aggression"))
    assert "same at every setting" in ranking_text(idle, idle.ranking("presses_per_second"))


def test_refused_settings_are_counted_and_left_out():
    found = analyse("bump", vary={"rules.radius": "0.5:2", "rules.half_width": "2:8", "a.max_t": None})
    assert 0 < found.refused < found.settings / 2
    assert found.matches == 8 * (found.settings - found.refused)
    assert 20 < found.ranking().samples < 64
    assert found.ranking().effects[0].knob.key == "a.max_t"
    assert ["only from 0.1 to 1 s" in study_notes(found)[0], "refused" in study_notes(found)[1]] == [True] * 2


def test_it_does_not_depend_on_the_workers_or_on_a_stop():
    seen = []
    whole = analyse("bump", samples=20, workers=1, progress=seen.append)
    *_, resumed = seen[6].continued(Workers(3), CancelToken())
    assert resumed.to_dict() == whole.to_dict() != analyse("bump", samples=20, seed=1).to_dict()


def test_indices_have_no_intervals_while_a_failure_or_a_jackpot_could_overturn_them():
    game, vary = coins(), ["a.skill", "a.bold"]
    failing = analyse(game, vary=vary, set={"a.fragile": 0.05}, samples=128, matches=4)
    assert (failing.failed > 0, failing.ranking().settled) == (True, False)
    assert [effect.total.high for effect in failing.ranking().effects] in ([None, None], [])
    assert f"{failing.failed} of 2,048 matches failed." in study_notes(failing)
    early = analyse(game, vary=["a.skill", "a.idle"], set={"a.luck": 0}, samples=64, matches=4).ranking(
        "loot"
    )
    assert (early.effects[0].total, early.settled) == (workbench.Estimate(1), False)


def drawn(game, *keys):
    matchup = workbench.set_up(game, "medium").matchup
    study = Study(
        matchup, tuple(read_factor(find_knob(matchup, key)) for key in keys), 512, 4, 0, together=True
    )
    samples = unit_samples([each.draws for each in study.factors], 0, range(512))
    return [[study.matchup_at(point).players[0].params for point in each.tolist()] for each in samples]


def test_an_order_is_one_factor_and_is_drawn_evenly():
    samples = drawn("dodgeball", "a.ball_order", "a.attention")
    assert len({a["ball_order"] for a, *_ in samples}) == 24
    assert np.bincount([a["attention"] for a, *_ in samples]).tolist() == [0, 128, 128, 128, 128]
    assert all(mixed == {**a, "ball_order": b["ball_order"]} for a, b, mixed, _ in samples)


def test_a_mix_is_one_factor_and_is_drawn_evenly():
    samples = drawn("nectar", "a.healthy_mix", "a.family")
    mixes = np.array([a["healthy_mix"] for a, *_ in samples])
    assert (mixes > 0.5).mean(axis=0) == pytest.approx([0.25] * 3, abs=0.03)
    assert all(mixed == {**a, "healthy_mix": b["healthy_mix"]} for a, b, mixed, _ in samples)


def test_two_roles_have_their_own_metrics():
    found = analyse(tag.GAME, samples=16).to_dict()
    assert ("strides" in found["metrics"], "dashes" in found["opponent_metrics"]) == (True, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set": {"a.brain": "idle"}}, "nothing is varied"),
        ({"vary": "a.max_t=0:0.05"}, "no value in the range of a.max_t"),
        ({"vary": ["a.max_t", "a.maxT"]}, "varied twice"),
        ({"vary": "rules.radius=50:60"}, "too few of the settings are valid: the discs"),
        ({"samples": 10**6}, "samples must be a whole number from 16 to 65,536"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(workbench.InputError, match=message):
        analyse("bump", **options)
