"""Decides when to give up settings under which every match fails.

It sees results in the order of the matches, so what is given up depends neither on timing nor on the workers.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from workbench.backends.external.protocol import MatchResult
from workbench.model.failures import Failure, FailureKind

# Limits are in failures in a row. A hang counts as several, since it takes far longer.
_HANG = 4
_NEVER_WORKED, _HAS_WORKED = 6 * _HANG, 16 * _HANG
# Once so much has gone on settings that never worked, later ones get less.
_MUCH_WASTED, _AFTER_MUCH_WASTE = 8 * _HANG, 2 * _HANG


@dataclass(eq=False)
class Streak:
    """The latest failures in a row under one setting."""

    cost: int = 0
    length: int = 0
    has_worked: bool = False
    abandoned: Failure | None = None  # what its later matches get in the place of a result


class Patience:
    def __init__(self) -> None:
        self.streaks = defaultdict[Hashable, Streak](Streak)
        self.anything_works = False
        self.last_failure: Failure | None = None
        self._wasted = 0

    @property
    def is_desperate(self) -> bool:
        """Whether several settings have failed, and none has worked."""
        return not self.anything_works and self._wasted >= _MUCH_WASTED

    def note(self, streak: Streak, answer: MatchResult | Failure) -> None:
        if isinstance(answer, MatchResult):
            self._wasted -= 0 if streak.has_worked else streak.cost
            streak.cost = streak.length = 0
            streak.has_worked = self.anything_works = True
            return
        self.last_failure = answer
        cost = _HANG if answer.kind is FailureKind.HANG else 1
        streak.cost += cost
        streak.length += 1
        self._wasted += 0 if streak.has_worked else cost
        if streak.cost >= self._limit(streak):
            reason = f"{streak.length} matches in a row had failed with these settings"
            streak.abandoned = Failure(FailureKind.ABANDONED, reason)

    def _limit(self, streak: Streak) -> int:
        if streak.has_worked:
            return _HAS_WORKED
        return _AFTER_MUCH_WASTE if self._wasted > _MUCH_WASTED else _NEVER_WORKED
