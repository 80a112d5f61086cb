"""The errors that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names what is wrong and what would be right."""


class GameError(Exception):
    """Matches cannot be played, though the input was fine: the game is broken, or it changed meanwhile."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Say where bad input came from: a file, an option or a key."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def quoted(value: object) -> str:
    """A user's value as it appears in a message: on one line, and short."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
