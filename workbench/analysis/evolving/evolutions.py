"""An evolution as it stands after some generations. That is all it takes to go on from there."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from workbench.analysis.evolving.plans import Plan
from workbench.analysis.intervals import Estimate, Floats
from workbench.analysis.results import as_dicts
from workbench.model.errors import InputError
from workbench.model.presets import Preset, Tuning
from workbench.model.settings import stored


class Milestone(NamedTuple):
    generation: int
    best: tuple[float, ...]  # the fitness of each family's best member
    stock_seconds: float
    between: float  # diversity
    within: float


class Champion(NamedTuple):
    """The fittest of a generation, and how it then did against each benchmark."""

    generation: int
    weights: tuple[float, ...]
    win_rates: tuple[Estimate, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Evolution:
    plan: Plan
    generation: int = 0  # how many have played
    weights: Floats | None = None  # of the last of them, by family and member
    fitness: Floats | None = None
    history: tuple[Milestone, ...] = ()
    champions: tuple[Champion, ...] = ()

    def __repr__(self) -> str:
        return f"<Evolution: generation {self.generation} of {self.generations}>"

    @property
    def generations(self) -> int:
        return int(self.plan.settings["generations"])

    @property
    def finished(self) -> bool:
        return bool(self.champions) and self.champions[-1].generation == self.generations

    @property
    def matches(self) -> int:
        """Of training."""
        return self.generation * self.plan.matches

    @property
    def matches_wanted(self) -> int:
        return self.generations * self.plan.matches

    @property
    def win_rates(self) -> dict[str, Estimate]:
        """The latest champion's, by benchmark."""
        return self._named(self.champions[-1]) if self.champions else {}

    def member(self, family: int, number: int) -> Preset:
        """Of the last generation. Both count from 0."""
        families, members, _ = self.plan.shape
        if self.weights is None or family not in range(families) or number not in range(members):
            raise InputError(
                f"once played, it has the families 0 to {families - 1}, of members 0 to {members - 1}"
            )
        name, notes = (
            f"{family + 1}.{number + 1} of gen {self.generation}",
            f"Member {number + 1} of family {family + 1}.",
        )
        return self._preset(name, self.weights[family, number], notes)

    def champion(self, generation: int | None = None, name: str = "") -> Preset:
        """The latest, or that of one of the generations in `champions`."""
        kept = {each.generation: each for each in self.champions}
        if (found := kept.get(max(kept, default=0) if generation is None else generation)) is None:
            raise InputError(
                f"no such champion was kept; there are those of: {', '.join(map(str, kept)) or 'none'}"
            )
        plan = self.plan
        record = "".join(
            f" It won {rate.value:.0%} against {each}."
            for each, rate in self._named(found).items()
            if rate.value is not None
        )
        notes = "The champion of generation {} ({scheme}, seed {seed}).".format(
            found.generation, **plan.settings
        )
        return self._preset(name or f"Gen {found.generation}", np.array(found.weights), notes + record)

    def to_dict(self) -> dict[str, Any]:
        """What `workbench evolve --json` prints."""
        return {
            "game": self.plan.game.name,
            "settings": stored(self.plan.settings),
            "finished": self.finished,
            "generation": self.generation,
            "matches": self.matches,
            "win_rates": as_dicts(self.win_rates),
            **(self.champion().behaviour.to_dict() if self.champions else {}),
            "champions": [
                {"generation": each.generation, "win_rates": as_dicts(self._named(each))}
                for each in self.champions
            ],
            "history": [each._asdict() | {"best": list(each.best)} for each in self.history],
            "rules": stored(self.plan.matchup.rules),
        }

    def _preset(self, name: str, weights: Floats, notes: str) -> Preset:
        plan = self.plan
        return Preset(name, plan.player(weights), notes, Tuning(plan.game.version, plan.matchup.rules))

    def _named(self, champion: Champion) -> dict[str, Estimate]:
        return {each.name: rate for each, rate in zip(self.plan.benchmarks, champion.win_rates, strict=True)}
