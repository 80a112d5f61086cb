"""Follows ever fuller results to the last, and shows each to the caller's `progress` on the way."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from typing import TypeVar

from workbench.backends.external.result_store import resumable

T = TypeVar("T")


def last_of(results: Iterable[T], progress: Callable[[T], object] | None) -> T:
    """There must be at least one."""
    with resumable():
        for result in results:
            if progress:
                progress(result)
    return result


def best_so_far(latest: T, states: Generator[T, None, None], progress: Callable[[T], object] | None) -> T:
    """The last of the states after `latest`. Ctrl+C ends the search, and loses nothing."""
    with suppress(KeyboardInterrupt), resumable(), closing(states):
        for state in states:
            latest = state
            if progress:
                progress(latest)
    return latest
