"""Matches that gave no result. They are counted apart, and are never wins, draws or losses."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

ALLOWED_FOR = "Intervals and verdicts allow for whatever they would have given."

_KEPT_OF_EACH_KIND = 20


class FailureKind(StrEnum):
    CRASH = "crash"
    HANG = "hang"
    SLOW = "slow"
    MISSING = "missing"
    MALFORMED = "malformed"
    NAN = "nan"
    ABANDONED = "abandoned"

    @property
    def is_late(self) -> bool:
        """Tells whether such a match has used up all its real time."""
        return self in (FailureKind.HANG, FailureKind.SLOW)


_WORDING = {
    FailureKind.CRASH: "crashed",
    FailureKind.HANG: "did not answer",
    FailureKind.SLOW: "ran too long",
    FailureKind.MISSING: "gave no result",
    FailureKind.MALFORMED: "gave a malformed result",
    FailureKind.NAN: "gave NaN",
    FailureKind.ABANDONED: "given up",
}


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    reason: str
    output: str = ""  # This is the end of what the game printed.
    match: int = 0
    job: str = "{}"  # This is the line that the game was given.
    seed: int = 0

    def __str__(self) -> str:
        return f"Match {self.match}, seed {self.seed}, {_WORDING[self.kind]}: {self.reason}"

    @property
    def with_last_output(self) -> str:
        """Says it all in one line."""
        last = self.output.rpartition("\n")[2][:300]
        return f"{self}. Its last output: {last}" if last and last not in self.reason else str(self)

    @property
    def report(self) -> str:
        """Says all that is needed to bring it about again."""
        return "\n".join(filter(None, [str(self), f"Job: {self.job}", self.output]))


@dataclass(frozen=True)
class Failures:
    counts: Counter[FailureKind] = field(default_factory=Counter)
    first: tuple[Failure, ...] = ()  # The first few of each kind are kept.

    @classmethod
    def of(cls, failures: Iterable[Failure]) -> Self:
        counts = Counter[FailureKind]()
        first = []
        for failure in failures:
            counts[failure.kind] += 1
            if counts[failure.kind] <= _KEPT_OF_EACH_KIND:
                first.append(failure)
        return cls(counts, tuple(first))

    def __len__(self) -> int:
        return self.counts.total()

    def __add__(self, later: "Failures") -> "Failures":
        if not later:
            return self
        return Failures(self.counts + later.counts, self.of(self.first + later.first).first)

    def __str__(self) -> str:
        kinds = ", ".join(f"{count:,} {_WORDING[kind]}" for kind, count in self.counts.most_common())
        return f"{len(self):,} {'match' if len(self) == 1 else 'matches'} failed: {kinds}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "failed": len(self),
            "failed_by_kind": dict(self.counts),
            "failures": [vars(each).copy() for each in self.first],
        }
