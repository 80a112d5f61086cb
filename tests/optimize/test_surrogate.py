import numpy as np
import pytest
from scipy.special import expit

from workbench.optimize.gaussian_process import GaussianProcess, prior_theta
from workbench.optimize.surrogate import Surrogate
from workbench.stats.intervals import moment_sums

pytestmark = pytest.mark.quick

DIMS = np.arange(2)


def learnt(points, values, noise):
    theta = prior_theta(2)
    for _ in range(4):
        theta = GaussianProcess(points, values, np.full(len(values), noise**2), DIMS, theta).fit_theta()
    return GaussianProcess(points, values, np.full(len(values), noise**2), DIMS, theta)


def test_a_process_follows_a_noisy_function_and_knows_how_well():
    random = np.random.default_rng(0)
    points, others = random.random((80, 2)), random.random((300, 2))
    process = learnt(points, np.sin(5 * points[:, 0]) + random.normal(0, 0.2, 80), 0.2)
    means, std = process.predict(others)
    errors = means - np.sin(5 * others[:, 0])
    assert errors.std() < 0.09
    assert 0.5 < np.sqrt(np.mean((errors / std) ** 2)) < 1.5
    assert process.theta[2] > process.theta[1] + 1.5  # the second axis does nothing

    levels, gradients = process.mean_and_gradient(others)
    assert levels == pytest.approx(means)
    assert gradients[:, 0] == pytest.approx(
        (process.predict(others + np.array([1e-6, 0]))[0] - means) / 1e-6, abs=1e-3
    )


def test_a_process_learns_to_trust_only_the_values_it_has_seen_of_a_stepped_axis():
    random = np.random.default_rng(0)
    points = np.column_stack([random.choice(random.random(25), 100), random.random(100)])
    process = learnt(
        points, (points[:, 0] * 12).round() / 6 + points[:, 1] + random.normal(0, 0.01, 100), 0.01
    )
    moved = [process.predict(points + step)[1].mean() for step in ([0.001, 0], [0, 0.001])]
    assert moved[0] > 4 * moved[1]


def test_tiny_batches_do_not_bias_a_share():
    """The mean log-odds of batches of 4 would be far from that of the share."""
    random = np.random.default_rng(2)
    points = random.random((600, 2))
    won = random.random((600, 4)) < expit(-3 + 2 * points[:, :1])
    surrogate = Surrogate(points, moment_sums(won * 1.0, np.ones((600, 4))), True, DIMS, None, refit=True)
    means, std = surrogate.predict(np.array([[0.5, 0.5]]))
    assert abs(means[0] + 2) < 2.5 * std[0] < 0.4
