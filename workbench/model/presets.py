"""A preset is a brain with values for its parameters, and any rules that were tuned with them."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path
from typing import Any, Self

from workbench.model.errors import InputError
from workbench.model.game import Brain
from workbench.model.settings import Values, stored

UNCONFIRMED = "but not confirmed"  # The notes of a tuning's result say this, unless it was met.


@dataclass(frozen=True)
class Behaviour:
    """A behaviour is all that decides how a player plays."""

    brain: Brain
    params: Values

    def __hash__(self) -> int:
        return hash((self.brain, frozenset(self.params.items())))

    @classmethod
    def of(cls, brain: Brain, given: Mapping[str, object] | None = None) -> Self:
        return cls(brain, brain.params.read(given or {}))

    def to_dict(self) -> dict[str, Any]:
        return {"brain": self.brain.name, "params": stored(self.params)}

    def changed(self, given: Mapping[str, object]) -> Self:
        return replace(self, params=self.brain.params.read(given, self.params))

    def switched(self, brain: Brain) -> Self:
        """Changes the brain, and keeps the values of the parameters that both inherit, such as a timer."""
        if brain is self.brain:
            return self
        ours, theirs = self.brain.params.parameters(), brain.params.parameters()
        return self.of(brain, {name: self.params[name] for name in ours if ours[name] is theirs.get(name)})


@dataclass(frozen=True)
class Tuning:
    """Records what a preset was tuned under. That is in the past, so today's game need not accept it."""

    game_version: int | None = None
    rules: Mapping[str, object] = field(default_factory=dict)
    opponent: Mapping[str, object] = field(default_factory=dict)
    # The game's own files had these values, so any other is a later edit. A rule's key begins with "rules.".
    project: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Preset:
    name: str
    behaviour: Behaviour
    notes: str = ""
    tuned_under: Tuning | None = None
    path: Path | None = None  # It came from this file.
    rules: Values = field(default_factory=dict)  # These were tuned with it, and apply wherever it plays.

    @property
    def values(self) -> Values:
        """Returns its parameters, and the rules that it brings under keys such as "rules.drag"."""
        return {**self.behaviour.params, **{f"rules.{name}": value for name, value in self.rules.items()}}


class RuleClashError(InputError):
    """Two presets bring different values of one rule. The window has other remedies than `--set`."""

    cause: str


def require_same_rules(presets: Iterable[Preset], settled: Container[str] = ()) -> None:
    """Presets that meet in one match must agree on each rule that they bring, unless it is `settled`."""
    for one, other in combinations(presets, 2):
        for name, value in one.rules.items():
            if other.rules.get(name, value) != value and name not in settled:
                cause = (
                    f"{one.name} was tuned with the rule {name} = {value} and {other.name} with "
                    f"{other.rules[name]}, but a match has one value"
                )
                error = RuleClashError(f"{cause}; choose it with --set rules.{name}=...")
                error.cause = cause
                raise error
