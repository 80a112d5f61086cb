"""A design says how an AI should feel, as ranges that its metrics must keep against some opponents.

This file says what a target is: a `Band` for a `Gauge`, which becomes a `Goal` against each opponent that it
holds for. A new kind starts here, and CONTRIBUTING.md says where it goes on.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import inf
from pathlib import Path
from typing import Any, Self

from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Game
from workbench.model.gauges import Gauge
from workbench.model.jobs import Matchup
from workbench.model.names import find_name, plain, respelled
from workbench.model.parameters import Number, Parameter, Ranged
from workbench.model.presets import Behaviour, Preset
from workbench.model.settings import Values

MAX_OPPONENTS = 16
MAX_GOALS = 128


@dataclass(frozen=True)
class Band:
    """A range with its ends included. One may be open."""

    low: float = -inf
    high: float = inf

    def __post_init__(self) -> None:
        if not self.low <= self.high:
            raise InputError(f"min ({self.low:g}) must not be above max ({self.high:g}); swap them")

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def miss(self, value: float | None) -> float:
        """Returns how far outside it the value lies."""
        return inf if value is None else max(0.0, self.low - value, value - self.high)

    def to_dict(self) -> dict[str, float]:
        return {key: end for key, end in (("min", self.low), ("max", self.high)) if abs(end) < inf}


Targets = Mapping[Gauge, Band]

_AMOUNT = Number(0, -1e12, 1e12)


def read_level(gauge: Gauge, given: object) -> float:
    """Reads a value that the gauge could show, such as 0.6 or "60%"."""
    percent = gauge.metric.share and isinstance(given, str) and given.rstrip().endswith("%")
    number: float | None = _AMOUNT.convert(str(given).rstrip("% ") if percent else given)
    if number is None:
        raise InputError(f"a number is needed, not {quoted(given)}")
    number = round(number / 100, 12) if percent else number
    if gauge.metric.share and not 0 <= number <= 1:
        raise InputError(f'a share is from 0 to 1, not {quoted(given)}; write 60% as 0.6 or "60%"')
    return number


def read_band(gauge: Gauge, given: object) -> Band:
    """Reads a table such as {"min": 0.6, "max": "80%"}."""
    with located(gauge.name):
        band = _band(given, partial(read_level, gauge))
        if band.low == band.high or (gauge.metric.share and (band.high == 0 or band.low == 1)):
            raise InputError("no number of matches can prove an exact value; leave some room, such as 0.1%")
        return band


def read_limit(parameter: Parameter[Any], given: object) -> Band:
    if not isinstance(parameter, Ranged):
        raise InputError(f"{parameter.name} is not a number, so it has no limits; to lock it, use vary")
    with located(parameter.name):
        return _band(given, parameter.read)


def _band(given: object, read_end: Callable[[object], float]) -> Band:
    if not isinstance(given, Mapping) or not given:
        raise InputError(f"give min, max or both, as in {{ min = 0.4, max = 0.6 }}, not {quoted(given)}")
    ends = {key: read_end(end) for key, end in respelled(given, ("min", "max"), "key").items()}
    return Band(ends.get("min", -inf), ends.get("max", inf))


@dataclass(frozen=True)
class Opponent:
    name: str  # The design's file has it so: as a preset's name, or as a path from that file.
    preset: Preset
    targets: Targets = field(default_factory=dict)  # These hold besides the shared ones.


def short_names(names: Sequence[str]) -> dict[str, str]:
    """An opponent that is given by a path also goes by the file's name, unless two would."""
    stems = {name: Path(name.replace("\\", "/")).stem for name in names}
    spellings = [plain(stem) for stem in stems.values()]
    return {name: stem for name, stem in stems.items() if spellings.count(plain(stem)) == 1}


@dataclass(frozen=True)
class Goal:
    """A target against one opponent."""

    opponent: int  # This is a position among the design's opponents.
    gauge: Gauge
    band: Band


@dataclass(frozen=True)
class Design:
    game: Game
    start: Preset  # This is what is checked, and where a search begins.
    opponents: tuple[Opponent, ...]
    targets: Targets = field(default_factory=dict)  # They hold against each opponent.
    vary: tuple[str, ...] | None = None  # A search may change these parameters, or all if this is None.
    limits: Mapping[str, Band] = field(default_factory=dict)  # A search takes them for a slider's ends.
    rules: Values = field(default_factory=dict)  # The design fixes these.
    other_rules: Values = field(default_factory=dict)  # They are the project's, and are not saved.
    name: str = "Design"
    notes: str = ""
    path: Path | None = None

    def __post_init__(self) -> None:
        if not 1 <= len(self.opponents) <= MAX_OPPONENTS:
            raise InputError(f"against must name 1 to {MAX_OPPONENTS} opponents, not {len(self.opponents)}")
        if len({plain(each.name) for each in self.opponents}) < len(self.opponents):
            raise InputError("against names an opponent twice; remove one")
        if len(self.goals) > MAX_GOALS:
            raise InputError(
                f"a design can have {MAX_GOALS} targets over all opponents, not {len(self.goals)}"
            )
        for number, opponent in enumerate(self.opponents):
            with located(f"against {quoted(opponent.name)}"):
                self.matchup(self.player, number)

    @property
    def player(self) -> Behaviour:
        return self.start.behaviour

    @property
    def side(self) -> int:
        """The AI that is being designed plays on this side."""
        return self.game.side_of(self.player.brain)

    @cached_property
    def all_rules(self) -> Values:
        with located("rules"):
            return self.game.rules.read(self.rules, self.other_rules)

    @cached_property
    def goals(self) -> tuple[Goal, ...]:
        """Where a shared target and an opponent's own are on one metric, both hold."""
        goals = []
        for number, opponent in enumerate(self.opponents):
            for gauge, own in {**opponent.targets, **self.targets, **opponent.targets}.items():
                shared = self.targets.get(gauge, own)
                low, high = max(own.low, shared.low), min(own.high, shared.high)
                if low > high:
                    raise InputError(
                        f"the target for {gauge.name} against {quoted(opponent.name)} lies outside "
                        "the one for all opponents; change either"
                    )
                goals.append(Goal(number, gauge, Band(low, high)))
        return tuple(goals)

    @property
    def varied(self) -> list[str]:
        """These parameters of the present brain are not locked."""
        searchable = self.player.brain.params.searchable()
        return [name for name in searchable if self.vary is None or name in self.vary]

    @property
    def outside_limits(self) -> list[str]:
        """The player has these parameters beyond their limits."""
        values = self.player.params
        return [name for name, band in self.limits.items() if name in values and values[name] not in band]

    def is_shared(self, goal: Goal) -> bool:
        return self.targets.get(goal.gauge) == goal.band

    def other_goals(self, goals: Iterable[Goal]) -> list[Goal]:
        """Returns the goals of other targets. A shared target has a goal against each opponent."""
        goals = list(goals)
        shared = {goal.gauge for goal in goals if self.is_shared(goal)}
        others = (goal for goal in self.goals if goal not in goals)
        return [goal for goal in others if not (goal.gauge in shared and self.is_shared(goal))]

    def matchup(self, player: Behaviour, opponent: int) -> Matchup:
        other = self.opponents[opponent].preset.behaviour
        return Matchup(self.game, (other, player) if self.side else (player, other), self.all_rules)

    def with_player(self, player: Behaviour) -> Self:
        return replace(self, start=replace(self.start, behaviour=player))

    def find_opponent(self, typed: str) -> int:
        names = [each.name for each in self.opponents]
        return names.index(find_name(typed, names, "opponent", short_names(names)))

    def goal_dict(self, goal: Goal) -> dict[str, Any]:
        opponent = self.opponents[goal.opponent]
        return {"metric": goal.gauge.name, "against": opponent.name, **goal.band.to_dict()}

    def require_goals(self) -> None:
        if not self.goals:
            raise InputError(
                "the design has no targets; add one, such as win_rate = { min = 0.4, max = 0.6 }"
            )
