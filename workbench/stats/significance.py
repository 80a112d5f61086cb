"""Tests of whether a difference is more than noise, between means whose matches are dealt into lots."""

from dataclasses import dataclass
from math import erfc, sqrt
from typing import TypeVar

from workbench.stats.intervals import Floats

K = TypeVar("K")

ROUNDING = 1e-9  # A relative difference up to this is taken for a rounding error.
_FAMILY_WISE_ERROR = 0.05  # This is the chance that any of the tests wrongly finds a difference.


@dataclass(frozen=True, eq=False)
class LotMean:
    """A mean over independent lots of matches. Its spread is taken from between the lots."""

    value: float
    influence: Floats  # It says how far each lot pulls the value up or down.
    lots: int  # So many lots have any cases.
    matches: int  # This is the fewest in any one pairing.

    def p_above(self, other: "LotMean", caution: float) -> float:
        """Returns the p-value of the difference from `other`, or 1 if this mean is not the greater.

        The spread is taken about zero rather than about the difference, so a few lots that happen to agree
        prove nothing. It grows with `caution` if a long tail points back towards zero.
        """
        change = self.value - other.value
        influence = self.influence - other.influence
        if change <= ROUNDING * abs(self.value):
            return 1.0
        seen = float(influence @ influence)
        tail = max(0.0, -float((influence**3).sum()) / seen) if seen else 0
        variance = seen + change**2 / min(self.lots, other.lots) + caution * tail * change
        return erfc(change / sqrt(2 * variance))


def significant(p_values: dict[K, float]) -> set[K]:
    """Returns those that are more than noise, allowing for how many there are (Holm's method)."""
    real = set[K]()
    for key in sorted(p_values, key=p_values.__getitem__):
        if p_values[key] * (len(p_values) - len(real)) > _FAMILY_WISE_ERROR:
            break
        real.add(key)
    return real
