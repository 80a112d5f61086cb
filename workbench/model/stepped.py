"""The contract of a game that the engine steps itself, and the checks of it that need no playing.

docs/stepped-games.md shows how each function is called.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Self, get_args, get_origin

import numpy as np

from workbench.model.errors import InputError, MistakeError, located, quoted
from workbench.model.game import Brain, Capabilities, Game, Role
from workbench.model.kernels import is_kernel, kernel
from workbench.model.metrics import COMMON_METRICS, Metric
from workbench.model.names import find_name, require_name
from workbench.model.people import Hands
from workbench.model.plots import Counts, Ranking, Spread
from workbench.model.records import Record, columns_of, dtype_of, require_attributes
from workbench.model.scenes import Happening, Sprite
from workbench.model.settings import MatchRules, Settings
from workbench.model.states import Stock
from workbench.model.streams import Stream

_KERNELS = {
    "start": "state, rules",
    "advance": "state, rules, ticks",
    "count": "state, rules, seat, tally",
    "observe": "state, rules, seat, view",
    "act": "state, rules, seat, action",
    "think": "view, rules, params, memory, stream",
    "begin": "params, memory, stream",
}
_PLAIN_FUNCTIONS = {
    "stage": "rules",
    "draw": "state, rules",
    "happenings": "before, after, rules",
    "explain": "view, rules, params, memory, wait",
}
_COMMON_TOTALS = [total for metric in COMMON_METRICS for total in (metric.count, metric.per)]


@kernel
def _at_once(params: Settings, memory: Record, stream: Stream) -> int:
    return 1


@dataclass(frozen=True, kw_only=True, eq=False)
class SteppedBrain(Brain):
    """It is never handed the state, so it knows only what a player would."""

    memory: type[Record] = Record  # It is all zeros at the start of a match.
    heavy: bool = False  # A heavy brain is too slow to watch until it has been compiled.

    # Kernel (view, rules, params, memory, stream) -> (action, ticks until it thinks again).
    think: Callable[[Any, Any, Any, Any, Stream], tuple[Any, int]]
    # Kernel (params, memory, stream) -> the tick of a new stock, counted from 1, in which it first thinks.
    begin: Callable[[Any, Any, Stream], int] = _at_once
    # (view, rules, params, memory, seconds until it thinks) -> the overlay that shows why it acts.
    explain: Callable[[Any, Any, Any, Any, float], Iterable[Sprite]] | None = None

    def __post_init__(self) -> None:
        require_name(self.name, "a brain's name")
        _require_functions(self)
        _require_record("params", self.params, Settings)
        _require_record("memory", self.memory, Hands if self.controls else Record)


@dataclass(frozen=True, kw_only=True, eq=False)
class SteppedRole(Role):
    """Says what a kind of player sees, and what it can do."""

    brains: tuple[SteppedBrain, ...]
    person: SteppedBrain | None = None  # It has `controls`, and a memory of `Hands`.
    view: type[Record]

    # Kernel (state, rules, seat, view): fill in what the seat can see.
    observe: Callable[[Any, Any, int, Any], None]
    # Kernel (state, rules, seat, action): apply an action, as far as it is legal.
    act: Callable[[Any, Any, int, Any], None]

    def __post_init__(self) -> None:
        _require_tuple("brains", self.brains, SteppedBrain)
        _require_tuple("own_metrics", self.own_metrics, Metric, may_be_empty=True)
        require_name(self.name, "a role's name")
        _require_functions(self)
        _require_record("view", self.view, Record)
        if self.person and not self.person.controls:
            raise InputError("the brain of a person needs controls=Controls(...)")

    @cached_property
    def all_brains(self) -> tuple[SteppedBrain, ...]:
        return (*self.brains, self.person) if self.person else self.brains


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SteppedGame(Game):
    roles: tuple[SteppedRole] | tuple[SteppedRole, SteppedRole]
    state: type[Stock]
    # It holds one player's totals over one match. Where the score in stocks tells nothing, its fields
    # `shutouts` and `worst_deficit` replace the totals that are otherwise worked out from that score.
    tally: type[Record] = Record
    causes: tuple[str, ...] = ("Death",)
    # Multiplying x and y by these shows a swapped match as if A had sat in the first seat.
    seat_mirror: tuple[int, int] = (-1, 1)

    # Kernel (state, rules): set up a stock.
    start: Callable[[Any, Any], None]
    # Kernel (state, rules, ticks) -> how many it played: at least one, and none after a death.
    advance: Callable[[Any, Any, int], int]
    # Kernel (state, rules, seat, tally): add a finished stock to the seat's tally.
    count: Callable[[Any, Any, int, Any], None]

    draw: Callable[[Any, Any], Iterable[Sprite]]  # It takes (state, rules).
    # (state, the state a tick later, rules) -> what happened between them, apart from deaths.
    happenings: Callable[[Any, Any, Any], Iterable[Happening]] | None = None

    def __post_init__(self) -> None:
        _require_tuple("roles", self.roles, SteppedRole)
        if self.seats != 2:
            raise InputError("a stepped game has two seats; for any other number, write a PythonGame")
        super().__post_init__()
        _require_functions(self)
        _require_record("state", self.state, Stock)
        _require_record("rules", self.rules, MatchRules)
        _require_record("tally", self.tally, Record)
        if not (isinstance(self.tick_rate, int) and self.tick_rate > 0):
            raise InputError(f"tick_rate must be a whole number above 0, not {quoted(self.tick_rate)}")
        _require_tuple("causes", self.causes, str)
        _require_known_names(self)

    @property
    def can(self) -> Capabilities:
        has_person = any(role.person for role in self.roles)
        return Capabilities(be_stepped=True, be_watched=True, be_played=has_person)

    def role(self, side: int) -> SteppedRole:
        return self.roles[side % len(self.roles)]

    def with_brains(self, *brains: SteppedBrain, role: str | None = None) -> Self:
        """Returns the same game with more brains for the role of this name, or else for the first."""
        name = find_name(role or self.roles[0].name, (each.name for each in self.roles), "role")
        roles: Any = tuple(
            replace(each, brains=(*each.brains, *brains)) if each.name == name else each
            for each in self.roles
        )
        return replace(self, roles=roles)


def stepped(game: Game) -> SteppedGame:
    """Narrows the type, for work that only such a game can do."""
    if not isinstance(game, SteppedGame):
        raise InputError(f"{game.title} plays whole matches by itself, so it cannot be stepped or taken over")
    return game


def _require_tuple(name: str, given: object, kind: type, may_be_empty: bool = False) -> None:
    alike = isinstance(given, tuple | list) and all(isinstance(item, kind) for item in given)
    if not (alike and (given or may_be_empty)):
        raise InputError(f"{name} must be a tuple of {kind.__name__}; a single one needs a comma, as in (x,)")


def _require_known_names(game: SteppedGame) -> None:
    """Makes sure that the metrics and plots name only what the game has."""
    tallied = list(columns_of(game.tally))
    for metric in (metric for role in game.roles for metric in role.own_metrics):
        with located(f"metric {metric.name}"):
            _require_among([metric.count, metric.per], [*tallied, *_COMMON_TOTALS], "total")
            _require_among(filter(None, [metric.cause]), game.causes, "cause")
    for plot in game.plots:
        with located(f"plot {plot.title!r}"):
            _require_among(plot.metrics if isinstance(plot, Counts | Ranking) else (), game.metrics, "metric")
            _require_among([plot.total] if isinstance(plot, Spread) else (), tallied, "total")


def _require_among(names: Iterable[str], known: Iterable[str], what: str) -> None:
    for name in names:
        if (meant := find_name(name, dict.fromkeys(known), what)) != name:
            raise InputError(f"the {what} {name!r} is spelt {meant!r}")


def _require_functions(declaration: object) -> None:
    for name, arguments in (_KERNELS | _PLAIN_FUNCTIONS).items():
        if (function := getattr(declaration, name, None)) is None:
            continue
        if not (inspect.isfunction(function) if name in _KERNELS else callable(function)):
            raise InputError(f"{name} must be a function of ({arguments}), not {quoted(function)}")
        if name in _KERNELS and not is_kernel(function):
            raise MistakeError.of(function, f"{name} is compiled, so it needs @kernel on the line above")
        try:
            inspect.signature(function).bind(*arguments.split(", "))
        except TypeError:
            raise MistakeError.of(function, f"{name} must take ({arguments})") from None


def _require_record(name: str, record: Any, base: type[Record]) -> None:
    if not (isinstance(record, type) and issubclass(record, base)):
        raise InputError(f"{name} must be a class that extends {base.__name__}, not {quoted(record)}")
    _require_fields(record)
    with located(record.__name__):
        require_attributes(dtype_of(record))
        if issubclass(record, Settings):
            record.read({})


def _require_fields(record: type[Record]) -> None:
    for name, kind in record.fields().items():
        while get_origin(kind) is Annotated and get_args(get_args(kind)[0]):
            kind = get_args(get_args(kind)[0])[0]
        if isinstance(kind, type) and issubclass(kind, Record):
            _require_fields(kind)
        elif kind not in (float, int, bool) and not (isinstance(kind, type) and issubclass(kind, np.number)):
            raise InputError(
                f"{record.__name__}.{name} must be a float, int, bool or Record, or an array of those "
                "such as Pair[float] or Annotated[Array[int], 8]"
            )
        if not issubclass(record, Settings) and vars(record).get(name):
            raise InputError(f"{record.__name__}.{name} starts as zero; give it its value in a kernel")
