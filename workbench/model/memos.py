"""Remembers what follows from a game's declarations, for just as long as they live."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

Owner = TypeVar("Owner")
T = TypeVar("T")


def remembered(function: Callable[[Owner], T]) -> Callable[[Owner], T]:
    """The result is kept on the argument. `functools.cache` would hold every version of a reloaded game."""
    key = f"_{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def recall(owner: Owner) -> T:
        if key not in vars(owner):
            kind: Any = type if isinstance(owner, type) else object  # which also gets past `frozen`
            kind.__setattr__(owner, key, function(owner))
        result: T = vars(owner)[key]
        return result

    return recall
