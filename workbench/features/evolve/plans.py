"""The settings of an evolution, and its plan, which is all that decides its outcome."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.model.costs import Cost
from workbench.model.errors import InputError
from workbench.model.game import Brain, Game
from workbench.model.jobs import Matchup
from workbench.model.memos import memoized
from workbench.model.metrics import WIN_RATE, Metric
from workbench.model.names import plain
from workbench.model.parameters import Choice, Number, Whole
from workbench.model.presets import Behaviour, Preset
from workbench.model.settings import Settings, Values
from workbench.model.weights import MAX_WEIGHTS, Weights
from workbench.stats.wording import changed_values

FAMILIES = "families"
DUEL = "duel"
SCHEMES = FAMILIES, DUEL
MAX_MEMBERS = 1024
MAX_BENCHMARKS = 8

_ALONE = "win_rate", "score", "match_seconds"
_MOST_WEIGHTS_IN_ALL = 500_000
_MOST_MATCHES_A_GENERATION = 10_000_000


def _only_for_families(values: Values) -> str:
    return "A duel has no use for it." if values["scheme"] == DUEL else ""


class EvolutionSettings(Settings):
    scheme = Choice(
        FAMILIES, SCHEMES,
        help="Families: each member plays all those of the other families. Duel: there are only two, and a "
        "mutation of the winner replaces the loser.",
    )  # fmt: skip
    families = Whole(
        4, 2, 64, label="Families, N", idle_because=_only_for_families, help="They never interbreed."
    )
    survivors = Whole(
        8, 1, 256, label="Survivors, M", idle_because=_only_for_families,
        help="A family has 2M members. In each generation, mutations of its M best replace the rest.",
    )  # fmt: skip
    haste = Number(
        0.3, 0, 100, label="Haste, S", unit="/s", idle_because=_only_for_families,
        help="A stock of t seconds is worth e^(−S·t) to its winner, and costs its loser as much.",
    )  # fmt: skip
    hidden = Whole(  # `settings_for` gives it the game's own limit.
        6, 1, MAX_WEIGHTS, label="Hidden units", help="The size of the network's hidden layer."
    )
    mutation = Number(
        0.15, 0, 10, label="Mutation size", help="The standard deviation that is added to each weight."
    )
    dependence = Number(
        1, 0, 100, label="Fitness dependence", idle_because=_only_for_families,
        help="At 1, the least fit get mutations twice the size of the fittest's. At 0 all are alike.",
    )  # fmt: skip
    matches = Whole(
        4, 2, 10_000, label="Matches a pairing",
        help="A multiple of the seats, so that each has all of them. With one seat, those of a member.",
    )  # fmt: skip
    generations = Whole(200, 1, 1_000_000)
    seed = Whole(0, 0, 2**63 - 1, help="The same settings and seed always give the same networks.")

    def prepare(self) -> None:
        if not self.scheme:
            _require_within(2 * self.families * self.survivors, MAX_MEMBERS, "members")


def _require_within(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"{count:,} {what} are over the limit of {most:,}; lower families or survivors")


@memoized
def settings_for(brain: Brain) -> type[EvolutionSettings]:
    """Returns the settings with as many hidden units as the brain's weights have room for."""
    usual = EvolutionSettings.parameters()["hidden"]
    weights = weights_of(brain)
    assert isinstance(usual, Whole)
    if weights and weights.per_unit:
        sized = replace(usual, default=min(usual.default, weights.most_units), high=weights.most_units)
    else:
        sized = replace(usual, idle_because=lambda values: "This brain's weights are no network.")
    return type(EvolutionSettings.__name__, (EvolutionSettings,), {"hidden": sized})


def read_settings(game: Game, brain: Brain, given: Mapping[str, object]) -> Values:
    """Settings that are left out take the defaults for the game and the scheme."""
    declared = settings_for(brain)
    scheme = declared.read({key: value for key, value in given.items() if plain(key) == "scheme"})["scheme"]
    # A generation of a duel is one mutation, where one of families is dozens.
    defaults: dict[str, Any] = {"generations": 6000} if scheme == DUEL else {}
    if game.assumed_cost is Cost.HIGH:
        generations = 1000 if scheme == DUEL else 50
        defaults = {"families": 2, "survivors": 4, "matches": game.rotation, "generations": generations}
    # Whole matches are long, so the usual haste would leave only the shortest to count. With one seat a
    # little is kept, since a later loss is all that tells members apart until one of them wins.
    if game.seats != 2:
        defaults |= {"haste": 0} if game.seats > 2 else {"haste": 0.01, "matches": 16}
    return declared.read(given, defaults)


def weights_of(brain: Brain) -> Weights | None:
    return next((each for each in brain.params.parameters().values() if isinstance(each, Weights)), None)


def evolvable(game: Game) -> list[Brain]:
    """Members play each other, or alone, so there must be only one role."""
    return [brain for brain in game.brains.values() if weights_of(brain) and len(game.roles) == 1]


def idle_settings(game: Game, brain: Brain, settings: Values) -> dict[str, str]:
    """Returns those that have no effect, each with the reason."""
    declared = settings_for(brain).parameters().items()
    reasons = {name: each.idle_because(settings) for name, each in declared if each.idle_because}
    return {name: why for name, why in reasons.items() if why and (name, game.seats) != ("haste", 1)}


@dataclass(frozen=True)
class EvolutionPlan:
    matchup: Matchup  # Each side is the player whose weights evolve.
    settings: Values
    benchmarks: tuple[Preset, ...]  # Champions are measured against them, and they decide nothing.
    fingerprint: str  # This tells one version of the game from another.
    own_rules: tuple[str, ...] = ()  # The preset that it started from brought these, and champions keep them.

    def __post_init__(self) -> None:
        seats = self.game.seats
        if self.benchmarks:
            self.game.require_b()
        if (matches := self.settings["matches"]) % seats:
            even = "even, so that each has both seats"
            wanted = even if seats == 2 else f"a multiple of {seats}, so that each has every seat"
            raise InputError(f"matches must be {wanted}, not {matches}")
        if (count := len(self.benchmarks)) > MAX_BENCHMARKS:
            raise InputError(f"champions can be measured against {MAX_BENCHMARKS} presets, not {count}")
        _require_within(int(np.prod(self.shape)), _MOST_WEIGHTS_IN_ALL, "weights in all")
        _require_within(self.matches, _MOST_MATCHES_A_GENERATION, "matches a generation")

    @property
    def game(self) -> Game:
        return self.matchup.game

    @property
    def is_solo(self) -> bool:
        return self.game.seats == 1

    @property
    def idle_settings(self) -> dict[str, str]:
        return idle_settings(self.game, self.matchup.players[0].brain, self.settings)

    @property
    def yardsticks(self) -> dict[str, Metric]:
        """Names each figure of a champion: its win rate against each benchmark, or how it does alone."""
        if not self.is_solo:
            return {each.name: WIN_RATE for each in self.benchmarks}
        return {name: self.game.metrics[name] for name in _ALONE}

    def parameter(self) -> Weights:
        declared = weights_of(self.matchup.players[0].brain)
        assert declared
        return declared

    @property
    def is_duel(self) -> bool:
        return bool(self.settings["scheme"] == DUEL)

    @property
    def shape(self) -> tuple[int, int, int]:
        """Counts the families, their members, and the weights of each. A duel is one family of two."""
        families = 1 if self.is_duel else self.settings["families"]
        survivors = 1 if self.is_duel else self.settings["survivors"]
        return families, 2 * survivors, self.parameter().length(self.settings["hidden"])

    @cached_property
    def pairs(self) -> NDArray[np.int64]:
        """Lists who meets whom, with members numbered through all the families.

        With one seat each meets only itself. With more than two, each of two is the other's field in turn.
        """
        families, members, _ = self.shape
        if self.is_solo:
            return np.arange(families * members, dtype=np.int64).repeat(2).reshape(-1, 2)
        a, b = np.triu_indices(families * members, 1)
        meet = (a // members != b // members) | self.is_duel
        pairs = np.column_stack([a[meet], b[meet]]).astype(np.int64)
        return np.concatenate([pairs, pairs[:, ::-1]]) if self.game.seats > 2 else pairs

    @property
    def matches(self) -> int:
        """Counts the matches of one generation."""
        return len(self.pairs) * int(self.settings["matches"])

    def player(self, weights: NDArray[np.float64]) -> Behaviour:
        player = self.matchup.players[0]
        return replace(player, params={**player.params, self.parameter().name: tuple(weights.tolist())})

    def among_itself(self, weights: NDArray[np.float64]) -> Matchup:
        return replace(self.matchup, players=(self.player(weights),) * len(self.game.sides))

    def differences(self, other: "EvolutionPlan") -> list[str]:
        """Lists what it has that `other` has not, apart from the number of generations."""
        player = self.matchup.players[0]
        other_player = other.matchup.players[0]
        if (self.game, self.fingerprint, player.brain) != (other.game, other.fingerprint, other_player.brain):
            return ["another brain, or another version of the game"]
        found = [
            f"{name} {value}"
            for name, value in self.settings.items()
            if name not in ("generations", *self.idle_settings) and value != other.settings[name]
        ]
        found += changed_values(player.brain.params, player.params, other_player.params)
        found += changed_values(self.game.rules, self.matchup.rules, other.matchup.rules)
        ours, theirs = ([(each.name, each.behaviour) for each in plan.benchmarks] for plan in (self, other))
        if ours != theirs:
            found.append(f"against {' and '.join(name for name, _ in ours) or 'nobody'}")
        return found
