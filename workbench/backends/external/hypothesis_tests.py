"""How surprising some results would be if a game were sound, in nats: 10 is a chance of about 1 in e¹⁰."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from workbench.backends.external.protocol import MatchResult

Table = NDArray[np.float64]  # a row for each match, and a column for each figure

_CUTS = 0, 0.1, 0.25, 0.5, 0.75, 0.9, 1  # quantiles
_STICKING = np.array([0.2, 0.5, 0.8, 0.95, 0.995])  # chances that a result is a copy of the last
_LONGEST_PERIOD = 1024
_LEAST_DISTINCT = 3  # with two results, the seed's last digits may well stand for a coin


def table_of(reports: Sequence[MatchResult]) -> Table:
    return np.array(
        [
            [np.sign(first - second), first, second, each.seconds or 0, *each.totals[0], *each.totals[1]]
            for each in reports
            for first, second in [each.scores]
        ]
    )


def score_table(scores: Iterable[tuple[float, ...]]) -> Table:
    return np.array([[np.sign(first - second), first, second] for first, second in scores])


def moves(before: Table, after: Table) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each figure, how many matches it rose in and how many it fell in."""
    change = (after - before) / _grain(np.vstack([before, after]))
    return (change > 1).sum(axis=0), (change < -1).sum(axis=0)


def of_shift(before: Table, after: Table) -> float:
    """That the same matches, played again, moved so much in one direction. This is a sign test."""
    rose, fell = moves(before, after)
    return float(_divergence(np.array([rose, fell]), (rose + fell) / 2).max())


def of_gap(one: Table, other: Table) -> float:
    """That two sets of matches differ so much in the share above some value. This is a G-test."""
    both = np.vstack([one, other])
    both = np.round(both / _grain(both))
    cuts = np.quantile(both, _CUTS, axis=0, method="lower")[:, None]
    above = np.concatenate([both > cuts, both >= cuts])
    groups = np.split(above, [len(one)], axis=1)
    seen = np.array([side.sum(axis=1) for group in groups for side in (group, ~group)])
    expected = np.array([group.shape[1] * side.mean(axis=1) for group in groups for side in (above, ~above)])
    return float(_divergence(seen, expected).max())


def of_streaks(sequences: Iterable[Sequence[Hashable]]) -> float:
    """That so many results equal the one before. This is the likelihood ratio of a chain that sticks."""
    log_ratios = np.zeros(len(_STICKING))
    for results in sequences:
        counts = Counter(results)
        gains = [(last == this) * len(results) / counts[this] for last, this in pairwise(results)]
        log_ratios += np.log(1 - _STICKING + np.outer(gains, _STICKING)).sum(axis=0)
    return float(log_ratios.max()) - math.log(len(_STICKING))


def of_change(table: Table) -> float:
    """That the earlier matches differ so much from the later ones."""
    return max(of_gap(table[:cut], table[cut:]) for cut in np.arange(1, 8) * len(table) // 8)


def of_repetition(results: Sequence[Hashable]) -> float:
    """That other seeds gave these very results, in this order."""
    return sum(-count * math.log(count / len(results)) for count in Counter(results).values())


def of_period(results: Mapping[int, Hashable]) -> tuple[float, int]:
    """That results follow from their seeds' remainders by some small number. It gives that number too."""
    counts = Counter(results.values())
    for period in range(_LEAST_DISTINCT, _LONGEST_PERIOD + 1) if len(counts) >= _LEAST_DISTINCT else ():
        known: dict[int, Hashable] = {}
        surprise = -2 * math.log(period)  # for having tried so many
        for seed, result in results.items():
            if seed % period not in known:
                known[seed % period] = result
            elif known[seed % period] == result:
                surprise -= math.log(counts[result] / len(results))
            else:
                break
        else:
            if surprise > 0:
                return surprise, period
    return 0, 0


def _grain(table: Table) -> Table:
    """For each figure, the largest difference that is only rounding."""
    grain: Table = 0.05 * table.std(axis=0) + 1e-3 * abs(table).mean(axis=0) + 1e-6
    return grain


def _divergence(seen: NDArray[np.int64], expected: Table) -> Table:
    total: Table = (seen * np.log(np.maximum(seen, 1) / np.maximum(expected, 1e-9))).sum(axis=0)
    return total
