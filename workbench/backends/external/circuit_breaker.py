"""Decides when to give up settings under which every match fails.

It sees answers in the order of the matches, so what is given up depends neither on timing nor on the workers.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from workbench.backends.external.protocol import Answer, MatchResult
from workbench.model.failures import Failure, FailureKind

_HANG_COST = 4  # Any other failure costs 1, since it takes far less time.
_LIMIT_IF_WORKED = 16 * _HANG_COST
_LIMIT_IF_NEVER_WORKED = 6 * _HANG_COST
_MUCH_WASTE = 8 * _HANG_COST
_LIMIT_AFTER_MUCH_WASTE = 2 * _HANG_COST


@dataclass(eq=False)
class CircuitBreaker:
    """Counts the failures in a row under one setting, and trips once they have cost too much."""

    cost: int = 0
    failures: int = 0
    has_worked: bool = False
    tripped: Failure | None = None  # Once this is set, later matches get it and are not played.


class FailureBudget:
    """Holds the breakers of one run, which trip sooner after much waste on settings that never worked."""

    def __init__(self) -> None:
        self.breakers = defaultdict[Hashable, CircuitBreaker](CircuitBreaker)
        self.anything_works = False
        self.last_failure: Failure | None = None
        self._wasted = 0

    @property
    def is_exhausted(self) -> bool:
        """Tells whether several settings have failed, and none has worked."""
        return not self.anything_works and self._wasted >= _MUCH_WASTE

    def note(self, breaker: CircuitBreaker, answer: Answer) -> None:
        if isinstance(answer, MatchResult):
            self._wasted -= 0 if breaker.has_worked else breaker.cost
            breaker.cost = breaker.failures = 0
            breaker.has_worked = self.anything_works = True
            return
        self.last_failure = answer
        cost = _HANG_COST if answer.kind.is_late else 1
        breaker.cost += cost
        breaker.failures += 1
        self._wasted += 0 if breaker.has_worked else cost
        if breaker.cost >= self._limit(breaker):
            reason = f"{breaker.failures} matches in a row had failed with these settings"
            breaker.tripped = Failure(FailureKind.ABANDONED, reason)

    def _limit(self, breaker: CircuitBreaker) -> int:
        if breaker.has_worked:
            return _LIMIT_IF_WORKED
        return _LIMIT_AFTER_MUCH_WASTE if self._wasted > _MUCH_WASTE else _LIMIT_IF_NEVER_WORKED
