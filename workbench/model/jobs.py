"""A job is all that decides a run of matches, and a setup adds the presets that its players came from.

Match k is a pure function of the matchup, the seed and k.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.model.costs import Cost
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import LETTERS, SIDES, Brain, Game
from workbench.model.memos import memoized_last
from workbench.model.names import find_name, plain
from workbench.model.parameters import Number, Whole
from workbench.model.presets import Behaviour, Preset, Tuning
from workbench.model.scenes import Stage
from workbench.model.settings import MatchRules, Settings, Values
from workbench.model.states import to_ticks

T = TypeVar("T")

MAX_MATCHES = 1_000_000_000


class RunSettings(Settings):
    matches = Whole(
        Cost.LOW.budgets.run, 1, MAX_MATCHES, help="How many matches to play. More narrows the intervals."
    )
    seed = Whole(0, 0, 2**63 - 1, help="The same settings and seed always give the same matches.")
    precision = Number(
        0, 0, 0.5, help="Stop early, once A's win rate is known to within this much either way."
    )


def enough_matches(precision: object) -> int | None:
    """Returns enough to know any win rate that well, with a quarter to spare, or None without a precision."""
    margin = RunSettings.read({"precision": precision})["precision"]
    return math.ceil(min(MAX_MATCHES, 1.2 / max(margin, 1e-6) ** 2)) if margin else None


@memoized_last
def _stage(game: Game, rules: Values) -> Stage:
    return game.stage(game.rules.pack(rules))


def _with_item(by_side: tuple[T, ...], side: int, item: T, game: Game) -> tuple[T, ...]:
    if side:
        game.require_b()
    return *by_side[:side], item, *by_side[side + 1 :]


@dataclass(frozen=True)
class Matchup:
    game: Game
    players: tuple[Behaviour, ...]  # They are A and, unless the game has one seat, B.
    rules: Values

    def __post_init__(self) -> None:
        for side, player in zip(self.game.sides, self.players, strict=True):
            role = self.game.role(side)
            if player.brain not in role.all_brains:
                raise InputError(
                    f"{LETTERS[side]} is the {role.name}, which the brain {player.brain.name!r} cannot "
                    f"play; use one of: {', '.join(brain.name for brain in role.brains)}"
                )

    def __hash__(self) -> int:
        return hash((self.game, self.players, frozenset(self.rules.items())))

    @property
    def brains(self) -> frozenset[Brain]:
        return frozenset(player.brain for player in self.players)

    @cached_property
    def packed_rules(self) -> MatchRules:
        return self.game.rules.pack(self.rules)

    @cached_property
    def stage(self) -> Stage:
        return _stage(self.game, self.rules)

    @property
    def tick_limit(self) -> int:
        return to_ticks(self.packed_rules.stock_limit, self.game.tick_rate)

    def with_player(self, side: int, player: Behaviour) -> Self:
        other = replace(self, players=_with_item(self.players, side, player, self.game))
        vars(other)["packed_rules"] = self.packed_rules  # A search would otherwise pack them at each point.
        return other

    def changed(self, changes: Mapping[str, object]) -> Self:
        """Applies changes such as {"a.max_t": 0.4, "b.brain": "idle", "rules.drag": 0.5}, all at once."""
        groups: dict[str, dict[str, object]] = {group: {} for group in (*SIDES, "rules")}
        for key, value in changes.items():
            group, dot, name = key.partition(".")
            if not dot:
                raise InputError(f"{quoted(key)} must start with a., b. or rules.")
            with located(key):
                groups[find_name(group, groups, "prefix")][name] = value
        for name in groups[SIDES[1]]:
            with located(f"{SIDES[1]}.{name}"):
                self.game.require_b()
        with located("rules"):
            matchup = replace(self, rules=self.game.rules.read(groups["rules"], self.rules))
        for side, player in enumerate(self.players):
            with located(SIDES[side]):
                given = groups[SIDES[side]]
                for key in [key for key in given if plain(key) == "brain"]:
                    player = player.switched(self.game.brain(str(given.pop(key))))
                matchup = matchup.with_player(side, player.changed(given))
        return matchup


@dataclass(frozen=True, eq=False)
class Tournament:
    """Puts many players in one job. They are its A, with other weights. Each pair plays every seating."""

    parameter: str
    weights: NDArray[np.float64]  # There is a row for each player.
    pairs: NDArray[np.int64]  # Each row says who is A and who is B.
    rotation: int = 2  # It is the game's.

    def pairs_of(self, matches: NDArray[np.int64]) -> NDArray[np.int64]:
        return self.pairs[matches // self.rotation % len(self.pairs)]


@dataclass(frozen=True)
class Job:
    matchup: Matchup
    seed: int
    matches: range
    precision: float = 0.0
    tournament: Tournament | None = None

    @classmethod
    def of(cls, matchup: Matchup, **given: object) -> Self:
        """Checks the `seed`, `precision` and number of `matches`. None stands for the default."""
        usual = {"matches": matchup.game.budgets.run}
        values = RunSettings.read({name: value for name, value in given.items() if value is not None}, usual)
        return cls(matchup, values["seed"], range(values["matches"]), values["precision"])


EDITED = " (edited)"


@dataclass(frozen=True)
class Setup:
    job: Job
    presets: tuple[Preset, ...]  # These are as saved, whereas the job has the values as edited.

    @classmethod
    def of(cls, game: Game, *presets: Preset) -> Self:
        """There is a preset for each side."""
        own = {name: value for preset in reversed(presets) for name, value in preset.rules.items()}
        players = tuple(preset.behaviour for preset in presets)
        return cls(Job.of(Matchup(game, players, {**game.rules.defaults(), **own})), presets)

    @property
    def matchup(self) -> Matchup:
        return self.job.matchup

    @property
    def game(self) -> Game:
        return self.job.matchup.game

    @property
    def person(self) -> int | None:
        """Returns the side that a person plays, if any."""
        return next((side for side, each in enumerate(self.matchup.players) if each.brain.controls), None)

    def edited(self, side: int) -> bool:
        saved = self.presets[side]
        return self.matchup.players[side] != saved.behaviour or self.own_rules(side) != saved.rules

    def own_rules(self, side: int) -> Values:
        """Returns the present values of the rules that came with a side's preset."""
        return {name: self.matchup.rules[name] for name in self.presets[side].rules}

    @property
    def common_rules(self) -> Values:
        """Returns the rules for other presets. Those that came with these, and nobody changed, go."""
        rules = self.matchup.rules
        own = (name for each in self.presets for name, value in each.rules.items() if rules[name] == value)
        return {**rules, **{name: self.game.rules.defaults()[name] for name in own}}

    def title(self, side: int) -> str:
        return self.presets[side].name + (EDITED if self.edited(side) else "")

    def with_matchup(self, matchup: Matchup) -> Self:
        return replace(self, job=replace(self.job, matchup=matchup))

    def with_rules(self, rules: Values) -> Self:
        return self.with_matchup(replace(self.matchup, rules=rules))

    def with_player(self, side: int, player: Behaviour) -> Self:
        return self.with_matchup(self.matchup.with_player(side, player))

    def with_origin(self, side: int, preset: Preset) -> Self:
        """Keeps the same players, but counts one of them as an edit of `preset`."""
        return replace(self, presets=_with_item(self.presets, side, preset, self.game))

    def with_preset(self, side: int, preset: Preset) -> Self:
        """The rules that it brings apply. Those that the last one brought, and nobody changed, go with it."""
        setup = self.with_origin(side, preset).with_player(side, preset.behaviour)
        rules = self.matchup.rules
        usual = {**self.game.rules.defaults(), **setup.presets[side - 1].rules}
        gone = {name: usual[name] for name, value in self.presets[side].rules.items() if rules[name] == value}
        changes = {**gone, **preset.rules}
        return setup.with_rules(self.game.rules.read(changes, rules)) if changes else setup

    def with_person(self, side: int) -> Self:
        """Puts a person in place of one player. What both have, such as a family, stays."""
        if (person := self.game.role(side).person) is None:
            raise InputError(f"a person cannot play {LETTERS[side]} in {self.game.title}")
        return self.with_preset(side, Preset("You", self.matchup.players[side].switched(person)))

    def as_preset(self, side: int) -> Preset:
        """Returns a player as it stands, ready to save, with what it was tuned under."""
        foes = (each for each in self.game.sides if each != side)
        opponent = next(
            ({"name": self.title(each), **self.matchup.players[each].to_dict()} for each in foes), {}
        )
        saved = self.presets[side]
        preset = replace(saved, behaviour=self.matchup.players[side], rules=self.own_rules(side))
        # A value that nobody has moved is as old as it was, whatever the game's files have now.
        recorded = saved.tuned_under.project if saved.tuned_under else {}
        project = {
            key: each for key, each in recorded.items() if preset.values.get(key) == saved.values.get(key)
        }
        return replace(preset, tuned_under=Tuning(self.game.version, self.matchup.rules, opponent, project))
