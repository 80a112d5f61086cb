"""A preset is a brain with values for its parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from workbench.model.game import Brain
from workbench.model.settings import Values, stored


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


@dataclass(frozen=True)
class Preset:
    name: str
    behaviour: Behaviour
    notes: str = ""
    tuned_under: Tuning | None = None
    path: Path | None = None  # It came from this file.
