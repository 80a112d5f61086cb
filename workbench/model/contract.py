"""Holds a stepped game's declarations to the contract, as far as that can be done without playing."""

import inspect
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

import numpy as np

from workbench.model.errors import InputError, MistakeError, located, quoted
from workbench.model.kernels import is_kernel
from workbench.model.metrics import COMMON_METRICS
from workbench.model.names import find_name, require_name
from workbench.model.people import Hands
from workbench.model.plots import Counts, Ranking, Spread
from workbench.model.records import Record, dtype_of, item_names, require_attributes
from workbench.model.settings import MatchRules, Settings
from workbench.model.states import Stock

if TYPE_CHECKING:
    from workbench.model.stepped import SteppedBrain, SteppedGame, SteppedRole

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


def require_brain(brain: "SteppedBrain") -> None:
    require_name(brain.name, "a brain's name")
    _require_functions(brain)
    _require_record("params", brain.params, Settings)
    _require_record("memory", brain.memory, Hands if brain.controls else Record)


def require_role(role: "SteppedRole") -> None:
    require_name(role.name, "a role's name")
    _require_functions(role)
    _require_record("view", role.view, Record)
    if role.person and not role.person.controls:
        raise InputError("the brain of a person needs controls=Controls(...)")


def require_game(game: "SteppedGame") -> None:
    _require_functions(game)
    _require_record("state", game.state, Stock)
    _require_record("rules", game.rules, MatchRules)
    _require_record("tally", game.tally, Record)
    if not (isinstance(game.tick_rate, int) and game.tick_rate > 0):
        raise InputError(f"tick_rate must be a whole number above 0, not {quoted(game.tick_rate)}")
    require_tuple("causes", game.causes, str)
    tallied = [
        f"{name}_{item}" if item else name
        for name, field in game.tally.fields().items()
        for item in item_names(field) or [""]
    ]
    for metric in (metric for role in game.roles for metric in role.own_metrics):
        with located(f"metric {metric.name}"):
            _require_among([metric.count, metric.per], [*tallied, *_COMMON_TOTALS], "total")
            _require_among(filter(None, [metric.cause]), game.causes, "cause")
    for plot in game.plots:
        with located(f"plot {plot.title!r}"):
            _require_among(plot.metrics if isinstance(plot, Counts | Ranking) else (), game.metrics, "metric")
            _require_among([plot.total] if isinstance(plot, Spread) else (), tallied, "total")


def require_tuple(name: str, given: object, kind: type, may_be_empty: bool = False) -> None:
    alike = isinstance(given, tuple | list) and all(isinstance(item, kind) for item in given)
    if not (alike and (given or may_be_empty)):
        raise InputError(f"{name} must be a tuple of {kind.__name__}; a single one needs a comma, as in (x,)")


def _require_among(names: Iterable[str], known: Iterable[str], what: str) -> None:
    for name in names:
        if (meant := find_name(name, dict.fromkeys(known), what)) != name:
            raise InputError(f"the {what} {name!r} is spelt {meant!r}")


def _require_functions(declaration: object) -> None:
    for name, arguments in (_KERNELS | _PLAIN_FUNCTIONS).items():
        if (function := getattr(declaration, name, None)) is not None:
            _require_function(name, function, arguments)


def _require_function(name: str, function: Callable[..., Any], arguments: str) -> None:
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
