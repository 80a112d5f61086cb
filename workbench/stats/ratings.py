"""Bradley-Terry ratings on the Elo scale."""

import math
from collections.abc import Sequence

import numpy as np

from workbench.stats.intervals import Estimate, Floats, amount_estimate
from workbench.stats.significance import LotMean

Pair = tuple[int, int]  # These are the positions of two players.

ELO = 400 / math.log(10)  # So many points make one unit of log-strength.

_MOST_STEPS = 500


def chance_with(lead: float, seats: int = 2) -> float:
    """Returns how often a player wins if it is rated so many points above each of the other seats."""
    return float(_chances(np.array(lead / ELO), seats))


def log_strengths(pairs: Sequence[Pair], points: Floats, matches: Floats, seats: int = 2) -> Floats:
    """Returns the likeliest, centred on zero, if the first of each pair took `points` of `matches`.

    The second of a pair fills all the other seats, and each seat wins in proportion to its strength.
    """
    design = _design(pairs)
    strengths = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        expected = _chances(design @ strengths, seats)
        step = _inverse_curvature(design, matches, expected) @ (design.T @ (points - matches * expected))
        longest = np.abs(step).max()
        strengths += step / max(1, longest)  # Newton's whole step can overshoot on one-sided results.
        if longest < 1e-9:
            break
    return strengths


def ratings(
    pairs: Sequence[Pair],
    win_rates: Sequence[LotMean],
    zero: int | None = None,
    extremes: Sequence[tuple[LotMean, LotMean]] = (),
    seats: int = 2,
) -> list[Estimate]:
    """Rates by A's win rate in each pairing. Entrant `zero` is rated 0, or else the average is.

    Where matches have failed, each interval holds for any win rates between their `extremes`.
    """
    found, per_point = _fit(pairs, win_rates, zero, seats)
    for entrant, helps in enumerate((per_point > 0).tolist() if extremes else []):
        worst = [ends[not up] for ends, up in zip(extremes, helps, strict=True)]
        best = [ends[up] for ends, up in zip(extremes, helps, strict=True)]
        lowest, highest = (_fit(pairs, rates, zero, seats)[0][entrant] for rates in (worst, best))
        found[entrant] = Estimate(found[entrant].value, lowest.low, highest.high)
    return found


def _fit(
    pairs: Sequence[Pair], win_rates: Sequence[LotMean], zero: int | None, seats: int
) -> tuple[list[Estimate], Floats]:
    """Returns the ratings, and how far a point in each pairing moves each."""
    design = _design(pairs)
    # Everyone is given about one drawn match more, or whoever wins everything would be rated infinite.
    opponents = np.abs(design).sum(axis=0)
    draws = 1 / opponents[np.array(pairs)].min(axis=1)
    played = min(rate.matches for rate in win_rates)
    matches = played + draws
    points = played * np.array([rate.value for rate in win_rates]) + draws / seats
    strengths = log_strengths(pairs, points, matches, seats)

    origin = np.eye(len(strengths))
    origin -= origin.mean(axis=0) if zero is None else origin[zero]
    per_point = origin @ _inverse_curvature(design, matches, _chances(design @ strengths, seats)) @ design.T
    influence = per_point @ np.array([played * rate.influence for rate in win_rates])
    # The added points count as rare events do, so one-sided results get wide intervals, not none.
    variances = (influence**2).sum(axis=1) + per_point**2 @ (draws / seats)
    lots = min(rate.lots for rate in win_rates)
    return [
        amount_estimate(ELO * strength, ELO**2 * variance, lots)
        for strength, variance in zip((origin @ strengths).tolist(), variances.tolist(), strict=True)
    ], per_point


def _design(pairs: Sequence[Pair]) -> Floats:
    """Returns the matrix that turns strengths into the lead of the first of each pair."""
    first, second = np.array(pairs).T
    entrants = np.eye(np.max(pairs) + 1)
    return np.asarray(entrants[first] - entrants[second])


def _chances(leads: Floats, seats: int) -> Floats:
    return np.exp(-np.logaddexp(0, math.log(seats - 1) - leads))


def _inverse_curvature(design: Floats, matches: Floats, chances: Floats) -> Floats:
    """Only differences of strength can be known, so a constant is added to pin down their mean."""
    curvature = np.einsum("pi,p,pj->ij", design, matches * chances * (1 - chances), design)
    return np.asarray(np.linalg.inv(curvature + 1), float)
