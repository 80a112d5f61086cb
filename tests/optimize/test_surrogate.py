import numpy as np
import pytest
from scipy.special import expit

from workbench.optimize.gaussian_process import Surface, usual_shape
from workbench.optimize.surrogate import Forecast
from workbench.stats.intervals import moment_sums

AXES = np.arange(2)


def learnt(points, values, noise):
    shape = usual_shape(2)
    for _ in range(4):
        shape = Surface(points, values, np.full(len(values), noise**2), AXES, shape).likeliest_shape()
    return Surface(points, values, np.full(len(values), noise**2), AXES, shape)


def test_a_surface_follows_a_noisy_function_and_knows_how_well():
    random = np.random.default_rng(0)
    points, others = random.random((80, 2)), random.random((300, 2))
    surface = learnt(points, np.sin(5 * points[:, 0]) + random.normal(0, 0.2, 80), 0.2)
    means, doubts = surface.predict(others)
    errors = means - np.sin(5 * others[:, 0])
    assert errors.std() < 0.09
    assert 0.5 < np.sqrt(np.mean((errors / doubts) ** 2)) < 1.5
    assert surface.shape[2] > surface.shape[1] + 1.5  # the second axis does nothing

    levels, gradients = surface.slopes(others)
    assert levels == pytest.approx(means)
    assert gradients[:, 0] == pytest.approx(
        (surface.predict(others + np.array([1e-6, 0]))[0] - means) / 1e-6, abs=1e-3
    )


def test_a_surface_learns_to_trust_only_the_values_it_has_seen_of_a_stepped_axis():
    random = np.random.default_rng(0)
    points = np.column_stack([random.choice(random.random(25), 100), random.random(100)])
    surface = learnt(
        points, (points[:, 0] * 12).round() / 6 + points[:, 1] + random.normal(0, 0.01, 100), 0.01
    )
    moved = [surface.predict(points + step)[1].mean() for step in ([0.001, 0], [0, 0.001])]
    assert moved[0] > 4 * moved[1]


def test_tiny_batches_do_not_bias_a_share():
    """The mean log-odds of batches of 4 would be far from that of the share."""
    random = np.random.default_rng(2)
    points = random.random((600, 2))
    won = random.random((600, 4)) < expit(-3 + 2 * points[:, :1])
    forecast = Forecast(points, moment_sums(won * 1.0, np.ones((600, 4))), True, AXES, None, learn=True)
    means, doubts = forecast.predict(np.array([[0.5, 0.5]]))
    assert abs(means[0] + 2) < 2.5 * doubts[0] < 0.4
