"""A contest says who plays whom, and holds all else that decides a comparison."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.model.jobs import Job, Matchup, Setup
from workbench.model.metrics import Metric
from workbench.model.presets import Behaviour, Preset
from workbench.model.settings import Values
from workbench.stats.ratings import Pair

MAX_PRESETS = 64  # That makes 2,016 pairings in a round robin, whose results are all kept in memory.


@dataclass(frozen=True)
class Entrant:
    name: str  # No other entrant of its contest has it.
    preset: Preset  # It is as it was saved.
    player: Behaviour  # It has any changes that were made since.


class Difference(NamedTuple):
    """A parameter that is not the same for all."""

    name: str
    title: str
    values: tuple[str, ...]  # Each entrant has one, which is empty if its brain has no such parameter.


def require_few(presets: int) -> None:
    if presets > MAX_PRESETS:
        raise InputError(f"at most {MAX_PRESETS} presets can be compared at once, not {presets:,}")


@dataclass(frozen=True)
class Contest:
    game: Game
    entrants: tuple[Entrant, ...]
    against: bool  # whether the last entrant is the opponent of all the others
    rules: Values
    seed: int
    matches: range  # Every pairing plays these.

    def __post_init__(self) -> None:
        require_few(len(self.compared))
        if self.game.symmetric:
            if len(self.entrants) < 2:
                raise InputError("a comparison needs two presets, or one and an opponent")
            return
        roles = f"{self.game.title} is {' against '.join(role.name for role in self.game.roles)}"
        if self.against and self.sides.count(self.sides[-1]) > 1:
            raise InputError(f"{roles}, so no preset can have the opponent's role")
        if len(set(self.sides)) < 2:
            raise InputError(f"{roles}, so a comparison needs a preset of each role")

    @cached_property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @cached_property
    def sides(self) -> list[int]:
        return [self.game.side_of(entrant.player.brain) for entrant in self.entrants]

    @property
    def compared(self) -> range:
        """Leaves out the common opponent."""
        return range(len(self.entrants) - self.against)

    @cached_property
    def peers(self) -> list[list[int]]:
        """Groups the entrants that have a role and their opponents in common, and so can be told apart."""
        by_side = ([each for each in self.compared if self.sides[each] == side] for side in range(2))
        return list(filter(None, by_side))

    @property
    def rows(self) -> list[int]:
        """Lists the entrants that have a row in the win-rate matrix."""
        return self.peers[0]

    @property
    def columns(self) -> list[int]:
        return [len(self.compared)] if self.against else self.peers[-1]

    @cached_property
    def pairs(self) -> list[Pair]:
        """Lists A and B of each pairing."""
        if self.rows == self.columns:
            return list(combinations(self.rows, 2))
        return [(b, a) if self.sides[a] else (a, b) for a, b in product(self.rows, self.columns)]

    @cached_property
    def places(self) -> dict[Pair, tuple[int, int]]:
        """Maps two entrants to the position of their pairing, and to the first one's side in it."""
        return {
            (pair[side], pair[1 - side]): (number, side)
            for number, pair in enumerate(self.pairs)
            for side in range(2)
        }

    def metrics_of(self, entrant: int) -> dict[str, Metric]:
        return self.game.role(self.sides[entrant]).metrics

    def setup(self, pairing: int) -> Setup:
        a, b = (self.entrants[each] for each in self.pairs[pairing])
        matchup = Matchup(self.game, (a.player, b.player), self.rules)
        return Setup(Job(matchup, self.seed, self.matches), (a.preset, b.preset))

    @cached_property
    def differences(self) -> list[Difference]:
        players = [entrant.player for entrant in self.entrants]
        brains = Difference("brain", "Brain", tuple(player.brain.label for player in players))
        found = [brains] if len(set(brains.values)) > 1 else []
        declared = [player.brain.params.parameters() for player in players]
        for name, title in {name: item.title for each in declared for name, item in each.items()}.items():
            values = [player.params.get(name) for player in players]
            if len(set(values)) > 1:
                pairs = zip(declared, values, strict=True)
                shown = tuple(each[name].show(value) if name in each else "" for each, value in pairs)
                found.append(Difference(name, title, shown))
        return found
