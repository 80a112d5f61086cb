"""Fitness and selection, against small cases worked by hand."""

from math import exp, log

import numpy as np
import pytest

import workbench
from workbench.backends.compiled.layout import DRAW, DeathRow
from workbench.backends.rows import Rows
from workbench.features.evolve.api import plan_evolution
from workbench.features.evolve.selection import (
    MatchTotals,
    diversity,
    match_worths,
    mutation_sizes,
    next_population,
)
from workbench.model.jobs import Job, Tournament
from workbench.model.records import dtype_of

pytestmark = pytest.mark.quick


def plan(**settings):
    return plan_evolution(workbench.set_up("bump"), [], {}, settings)


def test_a_match_is_worth_the_mean_of_its_stocks():
    # With S = ln 2, a stock's worth halves with each second.
    seconds, results = np.array([1, 2, 3, 0, 2.0]), np.array([1, -1, 0, -1, -1])
    worths = match_worths(seconds, results, np.array([3, 2]), log(2))
    assert worths == pytest.approx([(1 / 2 - 1 / 4 + 0) / 3, (-1 - 1 / 4) / 2])


def test_a_members_fitness_is_the_mean_of_its_matches():
    """Member 0 meets 1 in two matches, and then 2 in one."""
    tournament = Tournament("weights", np.zeros((3, 17)), np.array([[0, 1], [0, 2]]))
    outcomes = np.array([(0, 2), (DRAW, 2), (1, 1)], [("winner", int), ("stocks", int)])
    # B dies after 1 s and after 2 s; both die; time runs out; A dies after 3 s.
    ticks, dead = np.array([60, 120, 60, 1800, 180]), [(0, 1), (1, 1), (2, 0), (2, 1), (4, 0)]
    deaths = np.array([(stock, side, 0, 0, 0) for stock, side in dead], dtype_of(DeathRow))
    totals = MatchTotals.of(
        Rows(Job(plan().matchup, 0, range(3), 0, tournament), outcomes, ticks, deaths), 0.5
    )
    first, last = (exp(-0.5) + exp(-1)) / 2, -exp(-1.5)
    assert totals.mean(totals.worth, {}) == pytest.approx([(first + last) / 3, -first / 2, -last])
    assert totals.wins.tolist() == [0, -1, 1]
    assert (totals.seconds, totals.stocks) == (37, 5)


def test_every_member_meets_all_of_the_other_families_and_none_of_its_own():
    assert plan(families=3, survivors=1).pairs.tolist() == [
        [0, 2], [0, 3], [0, 4], [0, 5], [1, 2], [1, 3], [1, 4], [1, 5], [2, 4], [2, 5], [3, 4], [3, 5],
    ]  # fmt: skip
    assert plan(scheme="duel").pairs.tolist() == [[0, 1]]


class Ones:
    """A random generator that always gives one standard deviation."""

    standard_normal = staticmethod(np.ones)


def test_in_each_family_mutations_of_the_better_half_replace_the_worse():
    weights = np.array([[10, 20, 30, 40], [50, 60, 70, 80]], float)[..., None]
    fitness = np.array([[0.1, 0.4, -0.1, 0.2], [-0.4, -0.2, -0.2, -0.2]])
    sizes = mutation_sizes(fitness, 0.5, dependence=2)
    assert sizes == pytest.approx(np.array([[0.875, 0.5, 1.125, 0.75], [1.5, 1.25, 1.25, 1.25]]))
    # The second family is the worse in every member, and lives on all the same. Its tie goes to the elders.
    assert next_population(weights, fitness, sizes, Ones)[..., 0].tolist() == [
        [20, 40, 20.5, 40.75],
        [60, 70, 61.25, 71.25],
    ]
    assert (mutation_sizes(fitness, 0.5, dependence=0) == 0.5).all()
    assert (mutation_sizes(0 * fitness, 0.5, dependence=2) == 0.5).all()


def test_diversity_is_between_the_families_and_within_them():
    assert diversity(np.array([[[0], [2]], [[6], [8]]], float)) == pytest.approx((18**0.5, 2**0.5))
