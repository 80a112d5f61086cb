"""The chasers in examples/ read the export, and press as ours does."""

import shutil
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import workbench
from tests.support.engines import HOSTS, csharp, godot, godot_import
from tests.support.helpers import ROOT
from workbench.games.bump.odds import chasing
from workbench.model import to_ticks

PLACES = [(0, 0), (3, 0), (0, -2), (-2.5, 1.25), (-1, -7), (5, -0.5), (1, 4)]
DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
TICKS = 100_000
CHANGES = {"min_t": 0.05, "max_t": 0.2, "random_reduction": 0.4}  # none is a default


def in_unity(*arguments):
    preset, source = workbench.export("bump", "medium", "unity", "Assets/AI", set=CHANGES).paths
    return csharp([HOSTS / "Chase.cs", ROOT / "examples" / "Chaser.cs", source], preset, *arguments)


def in_godot(*arguments):
    workbench.export("bump", "medium", "godot", "ai", set=CHANGES)
    shutil.copy(ROOT / "examples" / "chaser.gd", ".")
    godot_import()
    again = workbench.export("bump", "medium", "godot", "ai", set=CHANGES)
    assert again.counts == {"unchanged": 2}, "opening the project must not count as an edit"
    return godot(HOSTS / "chase.gd", "res://ai/medium.tres", *arguments)


@pytest.mark.parametrize("play", [in_unity, in_godot])
def test_the_example_has_our_odds_and_our_timer(play):
    lines = [line.split() for line in play(*map(str, [TICKS, *np.ravel(PLACES)])).splitlines()]
    odds, presses = (
        np.array([words for tag, *words in lines if tag == kind], float) for kind in ("odds", "press")
    )
    ours = np.array([chasing(x, y, CHANGES["random_reduction"]) for x, y in PLACES])
    ours /= ours.sum(axis=1, keepdims=True)
    assert odds == pytest.approx(ours, abs=1e-6)

    pressed = Counter((x, y) for _, x, y in presses)
    assert chisquare([pressed[each] for each in DIRECTIONS], ours[-1] * len(presses)).pvalue > 0.001

    waits = Counter(np.diff(presses[:, 0], prepend=0))
    shares = Counter(to_ticks(time, 60) for time in np.linspace(CHANGES["min_t"], CHANGES["max_t"], 10_000))
    assert waits.keys() == shares.keys()
    expected = [count / 10_000 * len(presses) for count in shares.values()]
    assert chisquare([waits[ticks] for ticks in shares], expected).pvalue > 0.001
