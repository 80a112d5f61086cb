"""Names as people type them: `maxT`, `MAX_T` and `max-t` all mean `max_t`."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count
from typing import TypeVar

from workbench.model.errors import InputError, quoted

T = TypeVar("T")

_MOST_LISTED = 30
# It matches what a terminal would obey, what reorders the text after it, and what a page cannot hold.
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@lru_cache(4096)
def plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name)).casefold()


def require_name(name: str, what: str) -> str:
    """Checks a name that a game declares. Such names end up in paths, in options and in exported code."""
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", name):
        raise InputError(
            f"{what} has A to Z, digits, _ and -, and begins with a letter, unlike {quoted(name)}"
        )
    return name


def file_stem(name: str) -> str:
    """Makes a user's text part of a file name, which can never lead to another folder. It may be empty."""
    return re.sub(r"\W+", "-", name.lower())[:60].strip("-")


def printable(text: str) -> str:
    """Blanks out control characters. Joiners and unusual spaces stay, as many scripts need them."""
    return CONTROL_CHARACTER.sub(" ", text)


def numbered(name: str, ending: str) -> Iterator[str]:
    """Yields names to try until one is free: `name`, and then with an `ending` such as "-{}" from 2 up."""
    yield name
    yield from (name + ending.format(number) for number in count(2))


def find_name(typed: str, names: Iterable[str], what: str, labels: Mapping[str, str] | None = None) -> str:
    """Returns the one of `names` that was meant."""
    return next(iter(respelled({typed: None}, names, what, labels)))


def respelled(
    table: Mapping[str, T], names: Iterable[str], what: str, labels: Mapping[str, str] | None = None
) -> dict[str, T]:
    """Spells each key of `table` as in `names`. `labels` gives some of them a second spelling."""
    names = list(names)
    spellings = {plain(label): name for name, label in (labels or {}).items()}
    spellings |= {plain(name): name for name in names}
    typed_as: dict[str, str] = {}
    for typed in table:
        if (name := spellings.get(plain(typed))) is None:
            raise InputError(f"unknown {what} {quoted(typed)}; {_remedy(typed, names)}")
        if name in typed_as:
            raise InputError(f"{name} is given twice, as {typed_as[name]!r} and {typed!r}; remove one")
        typed_as[name] = typed
    return {name: table[typed] for name, typed in typed_as.items()}


def require_once(keys: Iterable[str]) -> None:
    """Refuses two spellings of one key that is not known yet, since the later would hide the earlier."""
    typed_as: dict[str, str] = {}
    for typed in keys:
        if plain(typed) in typed_as:
            raise InputError(f"{quoted(typed_as[plain(typed)])} is given twice; remove one")
        typed_as[plain(typed)] = typed


def _remedy(typed: str, names: list[str]) -> str:
    if len(names) > _MOST_LISTED:
        nearest = difflib.get_close_matches(typed[:100].lower(), names, n=5, cutoff=0)
        return f"the nearest of {len(names)} are: {', '.join(nearest)}"
    return f"use one of: {', '.join(names)}" if names else "there are none"
