"""Matches that gave no result. They are counted apart, and are never wins, draws or losses."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

ALLOWED_FOR = "Intervals and verdicts allow for whatever they would have given."

_KEPT = 20


class FailureKind(StrEnum):
    CRASH = "crash"
    HANG = "hang"
    MISSING = "missing"
    MALFORMED = "malformed"
    NAN = "nan"
    ABANDONED = "abandoned"


_TOLD = {
    FailureKind.CRASH: "crashed",
    FailureKind.HANG: "hung",
    FailureKind.MISSING: "gave no result",
    FailureKind.MALFORMED: "gave a malformed result",
    FailureKind.NAN: "gave NaN",
    FailureKind.ABANDONED: "given up",
}


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    reason: str
    output: str = ""  # the end of what the game printed
    match: int = 0
    job: str = "{}"  # the line that the game was given
    seed: int = 0  # in that line

    def __str__(self) -> str:
        return f"Match {self.match}, seed {self.seed}, {_TOLD[self.kind]}: {self.reason}"

    @property
    def with_last_words(self) -> str:
        """For where there is room for one line."""
        last = self.output.rpartition("\n")[2][:300]
        return f"{self}. Its last output: {last}" if last and last not in self.reason else str(self)

    @property
    def report(self) -> str:
        """All that is needed to bring it about again."""
        return "\n".join(filter(None, [str(self), f"Job: {self.job}", self.output]))


@dataclass(frozen=True)
class Failures:
    counts: Counter[FailureKind] = field(default_factory=Counter)
    first: tuple[Failure, ...] = ()  # of each kind

    @classmethod
    def of(cls, failures: Iterable[Failure]) -> Self:
        counts, first = Counter[FailureKind](), []
        for failure in failures:
            counts[failure.kind] += 1
            first += [failure] * (counts[failure.kind] <= _KEPT)
        return cls(counts, tuple(first))

    def __len__(self) -> int:
        return self.counts.total()

    def __add__(self, later: "Failures") -> "Failures":
        return (
            Failures(self.counts + later.counts, self.of(self.first + later.first).first) if later else self
        )

    def __str__(self) -> str:
        kinds = ", ".join(f"{count:,} {_TOLD[kind]}" for kind, count in self.counts.most_common())
        return f"{len(self):,} {'match' if len(self) == 1 else 'matches'} failed: {kinds}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "failed": len(self),
            "failed_by_kind": dict(self.counts),
            "failures": [vars(each).copy() for each in self.first],
        }
