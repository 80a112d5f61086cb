"""A contest says who plays whom, and holds all else that decides a comparison."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations, product
from typing import NamedTuple

from workbench.model.errors import InputError, located
from workbench.model.game import Game
from workbench.model.gauges import find_gauge
from workbench.model.jobs import Job, Matchup, Setup
from workbench.model.knobs import RULES
from workbench.model.metrics import WIN_RATE, Metric
from workbench.model.presets import Behaviour, Preset, require_same_rules
from workbench.model.settings import Values
from workbench.stats.ratings import Pair

MAX_PRESETS = 64  # That makes 2,016 pairings in a round robin, whose results are all kept in memory.
RULE_MARK = " (rule)"  # It follows the title of a rule among those of parameters.


@dataclass(frozen=True)
class Entrant:
    name: str  # No other entrant of its contest has it.
    preset: Preset  # It is as it was saved.
    player: Behaviour  # It has any changes that were made since.
    rules: Values  # It brings these to each of its pairings.


class Difference(NamedTuple):
    """A parameter or a rule that is not the same for all."""

    name: str
    title: str
    values: tuple[str, ...]  # Each entrant has one, which is empty if it has no such value of its own.


def require_few(presets: int) -> None:
    if presets > MAX_PRESETS:
        raise InputError(f"at most {MAX_PRESETS} presets can be compared at once, not {presets:,}")


@dataclass(frozen=True)
class Contest:
    """With one seat, each entrant plays alone, and its pairing names it twice. With more than two, A has one
    seat and B fills the others, so each two entrants have two pairings."""

    game: Game
    entrants: tuple[Entrant, ...]
    against: bool  # whether the last entrant is the opponent of all the others
    rules: Values  # These hold unless an entrant brings its own.
    seed: int
    matches: range  # Every pairing plays these.

    def __post_init__(self) -> None:
        require_few(len(self.compared))
        if self.against:
            self.game.require_b()
        self._require_enough()
        self.rules_by_pairing  # noqa: B018  # Rules that clash are refused before any match.

    def _require_enough(self) -> None:
        if len(self.game.roles) == 1:
            if len(self.entrants) < 2:
                opponent = "" if self.is_solo else ", or one and an opponent"
                raise InputError(f"a comparison needs two presets{opponent}")
            return
        roles = f"{self.game.title} is {' against '.join(role.name for role in self.game.roles)}"
        if self.against and self.sides.count(self.sides[-1]) > 1:
            raise InputError(f"{roles}, so no preset can have the opponent's role")
        if len(set(self.sides)) < 2:
            raise InputError(f"{roles}, so a comparison needs a preset of each role")

    @property
    def is_solo(self) -> bool:
        return self.game.seats == 1

    @property
    def has_fields(self) -> bool:
        return self.game.seats > 2

    @property
    def unit(self) -> str:
        """Returns the word for what is given so many matches."""
        return "preset" if self.is_solo else "pairing"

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
        if self.is_solo:
            return [(each, each) for each in self.rows]
        if self.rows == self.columns:
            return list((permutations if self.has_fields else combinations)(self.rows, 2))
        return [(b, a) if self.sides[a] else (a, b) for a, b in product(self.rows, self.columns)]

    @cached_property
    def places(self) -> dict[Pair, tuple[int, int]]:
        """Maps two entrants to the position of their pairing, and to the first one's side in it."""
        return {
            (pair[side], pair[1 - side]): (number, side)
            for number, pair in enumerate(self.pairs)
            for side in range(2 if self.game.seats == 2 else 1)
        }

    @cached_property
    def rules_by_pairing(self) -> list[Values]:
        found = []
        for pair in self.pairs:
            a, b = (self.entrants[each] for each in pair)
            if a.rules and b.rules:
                require_same_rules(Preset(each.name, each.player, rules=each.rules) for each in (a, b))
            with located(self.title(pair)):
                own = {**a.rules, **b.rules}
                found.append(self.game.rules.read(own, self.rules) if own else self.rules)
        return found

    def title(self, pair: Pair) -> str:
        """Returns a pairing in words."""
        link = " in a field of " if self.has_fields else " v "
        return link.join(self.names[each] for each in dict.fromkeys(pair))

    def metrics_of(self, entrant: int) -> dict[str, Metric]:
        metrics = self.game.role(self.sides[entrant]).metrics
        if not self.is_solo:
            return metrics
        # The presets may be those of the level or its enemies, so it must be said who wins.
        wins = find_gauge(self.game, WIN_RATE.name)
        return metrics | {WIN_RATE.name: replace(wins.metric, label=wins.label)}

    def setup(self, pairing: int) -> Setup:
        seated = [self.entrants[self.pairs[pairing][side]] for side in self.game.sides]
        matchup = Matchup(self.game, tuple(each.player for each in seated), self.rules_by_pairing[pairing])
        return Setup(Job(matchup, self.seed, self.matches), tuple(each.preset for each in seated))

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
        return found + self.rule_differences

    @cached_property
    def rule_differences(self) -> list[Difference]:
        """One that does not bring a rule plays under the common value, or else under its opponent's."""
        found = []
        for name, rule in self.game.rules.parameters().items():
            if len({rules[name] for rules in self.rules_by_pairing}) > 1:
                usual = rule.show(self.rules[name]) if self.is_solo else ""
                shown = (rule.show(one.rules[name]) if name in one.rules else usual for one in self.entrants)
                found.append(Difference(f"{RULES}.{name}", rule.title + RULE_MARK, tuple(shown)))
        return found
