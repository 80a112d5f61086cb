"""Bump! against the independent C program, and against what its author reports."""

import json
import subprocess

import numpy as np
import pytest

import workbench
from tests.support.helpers import ROOT, program

FIGURES = ("win_rate", "stock_seconds", "inertial_suicide_rate", "blunder_rate", "knockout_rate")

# From 200,000 matches of the C program each, against medium.
TABLE = [
    ({"a.max_t": 0.15}, (0.928, 1.915, 0.1437, 0.0861, 0.1442)),
    ({}, (0.500, 1.807, 0.1745, 0.1187, 0.2095)),
    ({"a.max_t": 0.5}, (0.165, 1.718, 0.1933, 0.1334, 0.2618)),
    ({"a.random_reduction": 0}, (0.937, 1.938, 0.1873, 0, 0.1822)),
    ({"a.random_reduction": 0.6}, (0.046, 1.562, 0.1579, 0.3065, 0.1847)),
]


def standard_error(estimate):
    return (estimate.high - estimate.low) / 2 / 1.96


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    twin = tmp_path_factory.mktemp("reference") / "bump"
    subprocess.run(
        [program("cc"), "-O3", ROOT / "benchmarks" / "peers" / "bump.c", "-lm", "-o", twin], check=True
    )
    return lambda options: json.loads(
        subprocess.check_output([twin, *(f"{k}={v}" for k, v in options.items())])
    )


def random_settings(seed):
    uniform = np.random.default_rng(seed).uniform
    radius, height = uniform(0.2, 1.2), uniform(3, 8)
    rules = {
        "half_width": uniform(3, 10), "half_height": height, "radius": radius, "impulse": uniform(2, 12),
        "top_speed": uniform(3, 15), "drag": uniform(0.01, 1.5), "bounce": uniform(0, 3),
        "start_spread": uniform(0, height - radius),
    }  # fmt: skip
    changes = {f"rules.{name}": value for name, value in rules.items()}
    for side in "ab":
        shortest = uniform(0, 0.3)
        changes |= {f"{side}.min_t": shortest, f"{side}.max_t": shortest + uniform(0, 0.4)}
        changes[f"{side}.random_reduction"] = uniform(0, 0.7)
    return changes


@pytest.mark.parametrize(("changes", "expected"), TABLE)
def test_the_table_of_figures(changes, expected):
    metrics = workbench.run("bump", "medium", "medium", set=changes, matches=40_000).metrics
    for name, figure in zip(FIGURES, expected, strict=True):
        rounding = 5e-4 if name in FIGURES[:2] else 5e-5
        assert metrics[name].value == pytest.approx(figure, abs=4 * standard_error(metrics[name]) + rounding)


@pytest.mark.parametrize(
    "changes",
    [
        *map(random_settings, range(10)),
        {"rules.top_speed": 1000, "a.max_t": 0.15},
        {"rules.start_spread": 0, "a.random_reduction": 0},
        {"rules.bounce": 0, "rules.radius": 2},
        {"a.min_t": 0, "a.max_t": 0, "a.random_reduction": 1},
        {"a.min_t": 2, "a.max_t": 5, "b.min_t": 3, "b.max_t": 4, "rules.drag": 3},
    ],
)
def test_figures_agree_with_the_c_program(reference, changes):
    ours = workbench.run("bump", set=changes, matches=3000).metrics
    theirs = reference({"matches": 3000, **changes})
    for name in (*FIGURES, "long_stock_rate"):
        error = 2**0.5 * standard_error(ours[name])
        assert ours[name].value == pytest.approx(theirs[name], abs=4 * error + 5e-5), name


def test_a_lower_max_t_means_fewer_inertial_suicides_unless_there_is_no_top_speed():
    def suicides(max_t, top_speed):
        result = workbench.run("bump", set={"a.max_t": max_t, "rules.top_speed": top_speed}, matches=2000)
        return result.metrics["inertial_suicide_rate"]

    assert suicides(0.15, 6).high < suicides(0.5, 6).low
    assert suicides(0.15, 1000).low > suicides(0.5, 1000).high


def test_stocks_rarely_pass_three_seconds():
    assert workbench.run("bump").metrics["long_stock_rate"].value == pytest.approx(0.11, abs=0.005)
