"""Tests of the null hypothesis that a game is sound.

Each returns its evidence against that as a log-likelihood ratio in nats: 10 is a chance of about 1 in e¹⁰.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from workbench.backends.external.protocol import MatchResult

Table = NDArray[np.float64]  # It has a row for each match, and a column for each figure.

_QUANTILES = 0, 0.1, 0.25, 0.5, 0.75, 0.9, 1
_COPY_CHANCES = np.array([0.2, 0.5, 0.8, 0.95, 0.995])
_LONGEST_PERIOD = 1024
_LEAST_DISTINCT = 3  # With only two results, the seed's last digits may well stand for a coin.


def table_of(results: Sequence[MatchResult]) -> Table:
    measures = [[value or 0 for value in each.measures] for each in results]
    return np.hstack([[each.ending for each in results], measures])


def rises_and_falls(before: Table, after: Table) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Counts, for each figure, the matches in which it rose and those in which it fell."""
    change = (after - before) / _tolerance(np.vstack([before, after]))
    return (change > 1).sum(axis=0), (change < -1).sum(axis=0)


def sign_test(before: Table, after: Table) -> float:
    """Tests whether the same matches, played again, moved in one direction."""
    rose, fell = rises_and_falls(before, after)
    return float(_divergence(np.array([rose, fell]), (rose + fell) / 2).max())


def g_test(one: Table, other: Table) -> float:
    """Tests whether two sets of matches differ in the share that lies above some quantile."""
    both = np.vstack([one, other])
    both = np.round(both / _tolerance(both))
    cuts = np.quantile(both, _QUANTILES, axis=0, method="lower")[:, None]
    above = np.concatenate([both > cuts, both >= cuts])
    groups = np.split(above, [len(one)], axis=1)
    seen = np.array([side.sum(axis=1) for group in groups for side in (group, ~group)])
    expected = np.array([group.shape[1] * side.mean(axis=1) for group in groups for side in (above, ~above)])
    return float(_divergence(seen, expected).max())


def change_point_test(table: Table, cuts: Iterable[int]) -> float:
    """Tests whether the matches before any of the `cuts` differ from those after it."""
    return max(g_test(table[:cut], table[cut:]) for cut in cuts)


def runs_test(sequences: Iterable[Sequence[Hashable]]) -> float:
    """Tests against a Markov chain in which a result is, with some chance, a copy of the one before."""
    log_ratios = np.zeros(len(_COPY_CHANCES))
    for results in sequences:
        counts = Counter(results)
        gains = [len(results) / counts[this] if last == this else 0 for last, this in pairwise(results)]
        log_ratios += np.log(1 - _COPY_CHANCES + np.outer(gains, _COPY_CHANCES)).sum(axis=0)
    return float(log_ratios.max()) - math.log(len(_COPY_CHANCES))


def coincidence_test(results: Sequence[Hashable]) -> float:
    """Tests whether it can be chance that other seeds gave these very results, in this order."""
    return sum(-count * math.log(count / len(results)) for count in Counter(results).values())


def period_test(by_seed: Mapping[int, Hashable]) -> tuple[float, int]:
    """Tests whether results follow from their seeds modulo some small period, and returns that period too."""
    counts = Counter(by_seed.values())
    if len(counts) < _LEAST_DISTINCT:
        return 0, 0
    for period in range(_LEAST_DISTINCT, _LONGEST_PERIOD + 1):
        known: dict[int, Hashable] = {}
        evidence = -2 * math.log(period)  # This corrects for trying so many periods.
        for seed, result in by_seed.items():
            if seed % period not in known:
                known[seed % period] = result
            elif known[seed % period] == result:
                evidence -= math.log(counts[result] / len(by_seed))
            else:
                break
        else:
            if evidence > 0:
                return evidence, period
    return 0, 0


def _tolerance(table: Table) -> Table:
    """Returns, for each figure, the largest difference that is only rounding."""
    tolerance: Table = 0.05 * table.std(axis=0) + 1e-3 * abs(table).mean(axis=0) + 1e-6
    return tolerance


def _divergence(seen: NDArray[np.int64], expected: Table) -> Table:
    total: Table = (seen * np.log(np.maximum(seen, 1) / np.maximum(expected, 1e-9))).sum(axis=0)
    return total
