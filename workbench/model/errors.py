"""The errors that users are meant to see."""

import inspect
import linecache
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self


class InputError(ValueError):
    """The input is bad. The message names what is wrong and what would be right."""


class MistakeError(InputError):
    """There is a mistake in a game's code. The message says where."""

    line = 0  # It stays 0 if the line is not known.

    @classmethod
    def at(cls, file: str, line: int, what: str) -> Self:
        linecache.checkcache(file)
        code = linecache.getline(file, line).strip()
        error = cls(f"{file}, line {line}: {what}: {code}".removesuffix(": "))
        error.line = line
        return error

    @classmethod
    def of(cls, function: Callable[..., Any], what: str) -> Self:
        """Places the mistake at the function's `def`."""
        if not inspect.isfunction(function):
            return cls(what)
        file = function.__code__.co_filename
        line = function.__code__.co_firstlineno
        linecache.checkcache(file)
        while linecache.getline(file, line).lstrip().startswith("@"):
            line += 1
        return cls.at(file, line, what)


class GameError(Exception):
    """Matches cannot be played, though the input was fine: the game is broken, or it changed meanwhile."""


class GameChangedError(GameError):
    """The game is no longer the version that was being played."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Says where bad input came from: a file, an option or a key."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def explained(error: BaseException) -> str:
    """Our own errors speak for themselves. Any other needs its type."""
    return str(error) if isinstance(error, InputError | GameError) else f"{type(error).__name__}: {error}"


def quoted(value: object) -> str:
    """Shows a user's value as it appears in a message: on one line, and short."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
