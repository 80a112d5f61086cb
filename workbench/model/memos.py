"""Remembers what follows from a game's declarations, for just as long as they live."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypeVar

Owner = TypeVar("Owner")
T = TypeVar("T")
_Values = Mapping[str, Any]


def memoized(function: Callable[[Owner], T]) -> Callable[[Owner], T]:
    """The result is kept on the argument. `functools.cache` would hold every version of a reloaded game."""
    key = f"_{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def recall(owner: Owner) -> T:
        if key not in vars(owner):
            kind: Any = type if isinstance(owner, type) else object  # This also gets past `frozen`.
            kind.__setattr__(owner, key, function(owner))
        result: T = vars(owner)[key]
        return result

    return recall


def memoized_last(function: Callable[[Owner, _Values], T]) -> Callable[[Owner, _Values], T]:
    """Keeps one result, for values that are asked about over and over, as the rules are during a tuning."""

    @memoized
    @wraps(function)
    def last_of(_: Owner) -> list[tuple[_Values, T]]:
        return []

    @wraps(function)
    def recall(owner: Owner, values: _Values) -> T:
        last = last_of(owner)
        for known, result in last[:]:  # It is copied, since other threads ask too.
            if known == values:
                return result
        result = function(owner, values)
        last[:] = [(dict(values), result)]
        return result

    return recall
