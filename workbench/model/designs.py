"""A design says how an AI should feel, as ranges that its metrics must keep.

This file says what a target is: a `Band` for a `Gauge`. It becomes a `Goal` under each `Condition` that it
holds for: an opponent and a scenario. A new kind starts here, and CONTRIBUTING.md says where it goes on.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import inf
from pathlib import Path
from typing import Any, NamedTuple, Self

from workbench.model.errors import InputError, located, quoted
from workbench.model.external import REPORTED
from workbench.model.game import SIDES, Brain, Game
from workbench.model.gauges import Gauge
from workbench.model.jobs import Matchup
from workbench.model.knobs import RULES, Knob
from workbench.model.metrics import MATCH_TIMEOUTS
from workbench.model.names import find_name, plain, respelled
from workbench.model.parameters import Mix, Number, Parameter, Ranged, Whole
from workbench.model.presets import Behaviour, Preset
from workbench.model.settings import Values

MAX_OPPONENTS = 16
MAX_SCENARIOS = 32
MAX_GOALS = 128
FEW_TIMEOUTS = 0.05  # A search allows this share, where more could help it to meet a target.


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
        is_exact = band.low == band.high and gauge.percentile is None  # A median may well be exactly 3.
        if is_exact or (gauge.metric.share and (band.high == 0 or band.low == 1)):
            raise InputError("no number of matches can prove an exact value; leave some room, such as 0.1%")
        return band


def read_limit(parameter: Parameter[Any], given: object) -> Band:
    if not isinstance(parameter, Ranged):
        raise InputError(f"{parameter.name} is not a number, so it has no limits; to lock it, use vary")
    with located(parameter.name):
        return _band(given, parameter.read)


def read_step(parameter: Parameter[Any], given: object) -> float:
    if not isinstance(parameter, Ranged | Mix):
        raise InputError(f"{parameter.name} is neither a number nor a mix, so it has no step")
    kind = Whole(1, 1, 10**12) if isinstance(parameter, Whole) else Number(1, 1e-9, 1e12)
    step: float = kind.named(parameter.name).read(given)
    with located(parameter.name):
        return replace(parameter, step=step).step  # A mix checks its own.


def find_setting(game: Game, brain: Brain, typed: str) -> str:
    """Returns a design's name for what it may tune: "speed" for a parameter, and "rules.gap" for a rule."""
    owner, _, name = str(typed).partition(".")
    if name and plain(owner) == RULES:
        with located(RULES):
            return f"{RULES}.{game.rules.require_searchable(name)}"
    if plain(owner) in {*map(plain, game.rules.parameters())} - {*map(plain, brain.params.parameters())}:
        raise InputError(f"{quoted(typed)} is a rule, so write {quoted(f'{RULES}.{typed}')}")
    return brain.params.require_searchable(str(typed))


def setting_knob(game: Game, brain: Brain, name: str) -> Knob:
    """`name` is as `find_setting` returns it."""
    if name.startswith(f"{RULES}."):
        return Knob(RULES, game.rules, name.partition(".")[2])
    return Knob(SIDES[game.side_of(brain)], brain.params, name)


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
class Scenario:
    """A level, a wave or another set of rules, with targets of its own against each opponent."""

    name: str
    rules: Values = field(default_factory=dict)  # They are laid over all others, tuned ones too.
    targets: Targets = field(default_factory=dict)


class Condition(NamedTuple):
    """Says what the AI is measured under."""

    opponent: Opponent | None  # A game with one seat has none.
    scenario: Scenario | None  # Without one, the design's own rules and targets apply.

    def to_dict(self) -> dict[str, str]:
        names = {"against": self.opponent, "scenario": self.scenario}
        return {key: each.name for key, each in names.items() if each}


@dataclass(frozen=True)
class Goal:
    """A target under one condition."""

    condition: int  # This is a position among the design's conditions.
    gauge: Gauge
    band: Band
    implied: bool = False  # The design does not state it. It keeps a search from running out the clock.


class Objective(NamedTuple):
    """A figure to make as small or as large as the targets allow, on average over the conditions."""

    gauge: Gauge
    maximize: bool = False

    @property
    def key(self) -> str:
        return "maximize" if self.maximize else "minimize"


@dataclass(frozen=True)
class Design:
    """`vary`, `limits` and `steps` name parameters and rules as `find_setting` does."""

    game: Game
    start: Preset  # This is what is checked, and where a search begins.
    opponents: tuple[Opponent, ...]
    targets: Targets = field(default_factory=dict)  # They hold against each opponent.
    vary: tuple[str, ...] | None = None  # A search may change these, or every parameter if this is None.
    limits: Mapping[str, Band] = field(default_factory=dict)  # A search takes them for a slider's ends.
    rules: Values = field(default_factory=dict)  # The design fixes these, or starts from them if they vary.
    other_rules: Values = field(default_factory=dict)  # They are the project's, and are not saved.
    name: str = "Design"
    notes: str = ""
    path: Path | None = None
    scenarios: tuple[Scenario, ...] = ()
    objective: Objective | None = None
    steps: Mapping[str, float] = field(default_factory=dict)  # They replace the steps that the game declares.
    extra_goals: tuple[Goal, ...] = ()  # A search adds these, and they are not saved.

    def __post_init__(self) -> None:
        if self.game.seats > 1 and not 1 <= len(self.opponents) <= MAX_OPPONENTS:
            raise InputError(f"against must name 1 to {MAX_OPPONENTS} opponents, not {len(self.opponents)}")
        if self.opponents:
            with located("against"):
                self.game.require_b()
        if len({plain(each.name) for each in self.opponents}) < len(self.opponents):
            raise InputError("against names an opponent twice; remove one")
        if len(self.scenarios) > MAX_SCENARIOS:
            raise InputError(f"a design can have {MAX_SCENARIOS} scenarios, not {len(self.scenarios):,}")
        if len({plain(each.name) for each in self.scenarios} - {""}) < len(self.scenarios):
            raise InputError("each scenario needs a name of its own; rename one")
        if (count := sum(not goal.implied for goal in self.goals)) > MAX_GOALS:
            raise InputError(f"a design can have {MAX_GOALS} targets over all opponents, not {count}")
        for number, (opponent, scenario) in enumerate(self.conditions):
            place = (
                f"scenarios.{scenario.name}" if scenario else opponent and f"against {quoted(opponent.name)}"
            )
            with located(place or "start"):
                self.matchup(number)

    @property
    def player(self) -> Behaviour:
        return self.start.behaviour

    @property
    def side(self) -> int:
        """The AI that is being designed plays on this side."""
        return self.game.side_of(self.player.brain)

    @cached_property
    def all_rules(self) -> Values:
        """These hold outside scenarios. The start's own come last, so a result is checked as it was tuned."""
        with located("rules"):
            return self.game.rules.read({**self.rules, **self.start.rules}, self.other_rules)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """Those without a scenario come first, so each of them has the position of its opponent."""
        opponents = self.opponents or (None,)
        return tuple(Condition(each, scenario) for scenario in (None, *self.scenarios) for each in opponents)

    @cached_property
    def played(self) -> tuple[int, ...]:
        """Lists the conditions that get matches. Beside scenarios, the others need targets for that."""
        plain_ones = len(self.opponents) or 1
        is_needed = not self.scenarios or any(goal.condition < plain_ones for goal in self.goals)
        return tuple(range(0 if is_needed else plain_ones, len(self.conditions)))

    @property
    def rule_sets(self) -> int:
        """Counts the sets of rules that get matches. A search needs its usual budget for each."""
        return len(self.played) // (len(self.opponents) or 1)

    @property
    def search_budget(self) -> int:
        return self.game.budgets.search * self.rule_sets

    @cached_property
    def goals(self) -> tuple[Goal, ...]:
        goals = (
            Goal(number, gauge, band)
            for number, (opponent, scenario) in enumerate(self.conditions)
            for gauge, band in (scenario.targets if scenario else self._targets_against(opponent)).items()
        )
        return tuple(sorted((*self.extra_goals, *goals), key=lambda goal: (goal.condition, goal.implied)))

    def _targets_against(self, opponent: Opponent | None) -> Targets:
        """Where a shared target and an opponent's own are on one metric, both hold."""
        targets = {**opponent.targets, **self.targets} if opponent else dict(self.targets)
        for gauge, own in opponent.targets.items() if opponent else ():
            low, high = max(own.low, targets[gauge].low), min(own.high, targets[gauge].high)
            if opponent and low > high:
                raise InputError(
                    f"the target for {gauge.name} against {quoted(opponent.name)} lies outside "
                    "the one for all opponents; change either"
                )
            targets[gauge] = Band(low, high)
        return targets

    @cached_property
    def percentiles(self) -> frozenset[Gauge]:
        """Sums do not give these, so readings for this design keep histograms of them."""
        gauges = [goal.gauge for goal in self.goals] + ([self.objective.gauge] if self.objective else [])
        return frozenset(gauge for gauge in gauges if gauge.percentile)

    @cached_property
    def guarded(self) -> Self:
        """Returns it with a limit on time-outs wherever they could help, unless it has a target for them."""
        if MATCH_TIMEOUTS not in self.game.role(self.side).metrics.values():
            return self
        aims = [(self.objective.gauge, not self.objective.maximize)] if self.objective else []
        guards = []
        for number in self.played:
            wanted = [(goal.gauge, goal.band.high < inf) for goal in self.goals if goal.condition == number]
            allowed = min((_timeouts_allowed(*each) for each in wanted + aims), default=1)
            if allowed < 1 and all(gauge.metric != MATCH_TIMEOUTS for gauge, _ in wanted + aims):
                guards.append(Goal(number, Gauge(MATCH_TIMEOUTS), Band(high=allowed), implied=True))
        return replace(self, extra_goals=(*self.extra_goals, *guards)) if guards else self

    @property
    def varied(self) -> list[str]:
        """Lists the parameters of the present brain that are not locked, and the rules that are tuned."""
        params = self.player.brain.params.searchable()
        rules = [f"{RULES}.{name}" for name in self.game.rules.searchable()]
        return params if self.vary is None else [name for name in params + rules if name in self.vary]

    @property
    def tuned_rules(self) -> list[str]:
        return [knob.name for knob in map(self.knob, self.varied) if knob.owner == RULES]

    def knob(self, name: str) -> Knob:
        return setting_knob(self.game, self.player.brain, name)

    def settings(self, preset: Preset | None = None) -> Values:
        """Returns every parameter and rule of a preset, or of the start, by the names that `vary` uses."""
        preset = preset or self.start
        rules = {f"{RULES}.{name}": value for name, value in {**self.all_rules, **preset.rules}.items()}
        return {**preset.behaviour.params, **rules}

    @property
    def outside_limits(self) -> list[str]:
        """The start has these parameters and rules beyond their limits."""
        values = self.settings()
        return [name for name, band in self.limits.items() if name in values and values[name] not in band]

    def is_shared(self, goal: Goal) -> bool:
        """Tells whether it is from a target that holds against every opponent."""
        scenario = self.conditions[goal.condition].scenario
        return goal.implied or (scenario or self).targets.get(goal.gauge) == goal.band

    def other_goals(self, goals: Iterable[Goal]) -> list[Goal]:
        """Returns the goals of other targets. A shared target has a goal against each opponent."""

        def target(goal: Goal) -> object:
            first_alike = goal.condition - goal.condition % (len(self.opponents) or 1)
            return (first_alike, goal.gauge) if self.is_shared(goal) else goal

        taken = set(map(target, goals))
        return [goal for goal in self.goals if target(goal) not in taken]

    def matchup(self, condition: int, preset: Preset | None = None) -> Matchup:
        """Returns what a preset, or else the start, plays under that condition."""
        preset = preset or self.start
        opponent, scenario = self.conditions[condition]
        others = [opponent.preset] if opponent else []
        layers = (
            *(each.rules for each in others),
            self.rules,
            preset.rules,
            scenario.rules if scenario else {},
        )
        with located("rules"):
            rules = self.game.rules.read(
                {name: value for layer in layers for name, value in layer.items()}, self.other_rules
            )
        players = [each.behaviour for each in others]
        players.insert(self.side, preset.behaviour)
        return Matchup(self.game, tuple(players), rules)

    def with_player(self, player: Behaviour) -> Self:
        return replace(self, start=replace(self.start, behaviour=player))

    def find_condition(self, against: str | None, scenario: str | None) -> int:
        """What is not named is as in the first condition that is played."""
        opponent, wanted = self.conditions[self.played[0]]
        if against is not None:
            self.game.require_b()
            opponents = {each.name: each for each in self.opponents}
            opponent = opponents[find_name(against, opponents, "opponent", short_names([*opponents]))]
        if scenario is not None:
            scenarios = {each.name: each for each in self.scenarios}
            wanted = scenarios[find_name(scenario, scenarios, "scenario")]
        return self.conditions.index(Condition(opponent, wanted))

    def goal_dict(self, goal: Goal) -> dict[str, Any]:
        where = self.conditions[goal.condition].to_dict()
        implied = {"implied": True} if goal.implied else {}
        return {"metric": goal.gauge.name, **where, **goal.band.to_dict(), **implied}

    def require_goals(self) -> None:
        if not self.goals and not self.objective:
            raise InputError(
                "the design has no targets; add one, such as win_rate = { min = 0.4, max = 0.6 }"
            )


def _timeouts_allowed(gauge: Gauge, has_upper_end: bool) -> float:
    """Returns the share of matches that may run out of time without helping to meet a target."""
    metric = gauge.metric
    if gauge.percentile:  # The longest matches are the ones cut off, and an upper end on length counts those.
        is_safe = has_upper_end and metric.count == "seconds"
        return 1 if is_safe else max(FEW_TIMEOUTS, (100 - gauge.percentile) / 100)
    if metric.name == "win_rate":
        return FEW_TIMEOUTS if has_upper_end else 1
    # A ratio such as accuracy or damage per second does not grow with the length of a match.
    return 1 if metric.per == "seconds" or metric.per.startswith(REPORTED) else FEW_TIMEOUTS
