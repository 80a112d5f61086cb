"""An evolution as it stands after some generations. That is all it takes to go on from there."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from workbench.features.evolve.plans import EvolutionPlan
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.model.metrics import Metric
from workbench.model.presets import Preset, Tuning
from workbench.model.settings import stored
from workbench.stats.intervals import Estimate, Floats
from workbench.stats.results import as_dicts
from workbench.stats.wording import value_text

UNDECIDED = "Matches failed that could have made another member the fittest."


def failures_note(failed: int) -> str:
    return f" ({failed:,} failed)" if failed else ""


def length_label(game: Game) -> str:
    """A game that plays by itself has no stocks."""
    return "Stock length" if game.can.be_stepped else "Match length"


def brief_text(metric: Metric, figure: Estimate) -> str:
    return f"{figure.value:.0%}" if metric.share and figure.value is not None else value_text(metric, figure)


class GenerationSummary(NamedTuple):
    generation: int
    best: tuple[float, ...]  # This is the fitness of each family's best member.
    stock_seconds: float
    between: float  # This is the diversity between the families, and `within` is that inside one.
    within: float


class Champion(NamedTuple):
    """The fittest of a generation, and how it then did against each benchmark, or alone."""

    generation: int
    weights: tuple[float, ...]
    figures: tuple[Estimate, ...]  # There is one for each of the plan's yardsticks.
    failed: tuple[int, ...]  # This counts the failed matches against each benchmark, or alone.
    undecided: bool = False  # The generation's failed matches could have made another the fittest.

    @property
    def caveat(self) -> str:
        """Returns what follows its name wherever it is listed."""
        return " (undecided)" if self.undecided else ""


@dataclass(frozen=True, eq=False, repr=False)
class Evolution:
    plan: EvolutionPlan
    generation: int = 0  # This many have played.
    weights: Floats | None = None  # These are of the last generation, by family and member.
    fitness: Floats | None = None
    history: tuple[GenerationSummary, ...] = ()
    champions: tuple[Champion, ...] = ()
    failed: int = 0  # This counts the failed matches of training.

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
        """Counts the matches of training."""
        return self.generation * self.plan.matches

    @property
    def matches_wanted(self) -> int:
        return self.generations * self.plan.matches

    @property
    def win_rates(self) -> dict[str, Estimate]:
        """Returns the latest champion's win rates, by benchmark. With one seat, see `figures`."""
        return {} if self.plan.is_solo else self.figures

    @property
    def figures(self) -> dict[str, Estimate]:
        """Returns the latest champion's win rates, or with one seat its win rate, score and match length."""
        return self._named(self.champions[-1]) if self.champions else {}

    @property
    def telling(self) -> dict[str, Metric]:
        """Returns the yardsticks that are worth showing. With one seat, the first shows progress best."""
        yardsticks = self.plan.yardsticks
        if not self.plan.is_solo:
            return yardsticks
        seen = [self._named(each) for each in self.champions]
        known = [name for name in yardsticks if any(each[name].value is not None for each in seen)]
        known.sort(key=lambda name: not any(each[name].value for each in seen))
        return {name: yardsticks[name] for name in known}

    def record(self, champion: Champion) -> list[str]:
        """Returns a text such as "62% v Medium" for each benchmark, or "score 1.500" with one seat."""
        figures = self._named(champion)
        if self.plan.is_solo:
            texts = [
                f"{each.label.lower()} {brief_text(each, figures[name])}"
                for name, each in self.telling.items()
            ]
            return [(", ".join(texts) or "no result") + failures_note(*champion.failed)]
        return [
            ("No result" if rate.value is None else f"{rate.value:.0%}") + f" v {name}{failures_note(failed)}"
            for (name, rate), failed in zip(figures.items(), champion.failed, strict=True)
        ]

    def member(self, family: int, number: int) -> Preset:
        """Returns a member of the last generation. Both `family` and `number` count from 0."""
        families, members, _ = self.plan.shape
        if self.weights is None or family not in range(families) or number not in range(members):
            raise InputError(
                f"once played, it has the families 0 to {families - 1}, of members 0 to {members - 1}"
            )
        name = f"{family + 1}.{number + 1} of gen {self.generation}"
        notes = f"Member {number + 1} of family {family + 1}."
        return self._preset(name, self.weights[family, number], notes)

    def champion(self, generation: int | None = None, name: str = "") -> Preset:
        """Returns the latest champion, or that of a kept `generation`, as a preset called `name`."""
        kept = {each.generation: each for each in self.champions}
        found = kept.get(max(kept, default=0) if generation is None else generation)
        if found is None:
            others = ", ".join(map(str, kept)) or "none"
            raise InputError(f"no such champion was kept; there are those of: {others}")
        bred = "{scheme}, seed {seed}".format_map(self.plan.settings)
        notes = f"The champion of generation {found.generation} ({bred})."
        if record := ", ".join(self.record(found)):
            notes += f" Its {'figures' if self.plan.is_solo else 'win rate'}: {record}."
        if found.undecided:
            notes += f" {UNDECIDED}"
        return self._preset(name or f"Gen {found.generation}", np.array(found.weights), notes)

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench evolve --json` prints."""
        return {
            "game": self.plan.game.name,
            "settings": stored(self.plan.settings),
            "finished": self.finished,
            "generation": self.generation,
            "matches": self.matches,
            "failed_in_training": self.failed,
            "metrics" if self.plan.is_solo else "win_rates": as_dicts(self.figures),
            **(self.champion().behaviour.to_dict() if self.champions else {}),
            "champions": [self._champion_dict(each) for each in self.champions],
            "history": [each._asdict() | {"best": list(each.best)} for each in self.history],
            "rules": stored(self.plan.matchup.rules),
        }

    def _champion_dict(self, champion: Champion) -> dict[str, Any]:
        figures = as_dicts(self._named(champion))
        measured: dict[str, Any] = (
            {"metrics": figures, "failed": sum(champion.failed)}
            if self.plan.is_solo
            else {"win_rates": figures, "failed": dict(zip(figures, champion.failed, strict=True))}
        )
        return {"generation": champion.generation, **measured, "undecided": champion.undecided}

    def _preset(self, name: str, weights: Floats, notes: str) -> Preset:
        plan = self.plan
        rules = plan.matchup.rules
        own = {rule: rules[rule] for rule in plan.own_rules}
        return Preset(name, plan.player(weights), notes, Tuning(plan.game.version, rules), rules=own)

    def _named(self, champion: Champion) -> dict[str, Estimate]:
        return dict(zip(self.plan.yardsticks, champion.figures, strict=True))
