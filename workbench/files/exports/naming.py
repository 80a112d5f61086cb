"""Names in other people's languages: of classes, fields and files."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from workbench.model.errors import InputError, quoted
from workbench.model.names import file_stem, numbered

# Windows keeps these for devices, whatever the suffix. Unreal takes a row called None for no row at all.
_UNUSABLE_STEM = re.compile(r"con|prn|aux|nul|(com|lpt)\d|none", re.IGNORECASE)


def snake(name: str) -> str:
    return "_".join(_words(name)).lower()


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in _words(name))


def camel(name: str) -> str:
    return pascal(name)[:1].lower() + pascal(name)[1:]


def identifiers(names: Iterable[str]) -> list[str]:
    """In Pascal case. They differ even where the names do so only in signs, or in another script."""
    found: dict[str, str] = {}
    for name in names:
        free = next(each for each in numbered(pascal(name), "No{}") if each.lower() not in found)
        found[free.lower()] = free
    return list(found.values())


def _words(name: str) -> list[str]:
    """They always make an identifier: one that would start with a digit starts with N."""
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+", name)
    return words if words and words[0][0].isalpha() else ["n", *words]


@dataclass(frozen=True)
class Language:
    name: str  # its reserved words are listed in a file of this name
    style: Callable[[str], str]  # of fields
    fold: Callable[[str], str] = str  # two names are the same to it if they fold alike
    class_prefix: str = ""

    @cached_property
    def reserved(self) -> frozenset[str]:
        path = Path(__file__).with_name("reserved") / f"{self.name}.txt"
        return frozenset(re.sub("#.*", "", path.read_text("utf-8")).split())

    def checked(self, name: str) -> str:
        if not re.fullmatch(r"_?[A-Za-z]\w{0,99}", name, re.ASCII):
            raise InputError(
                f"{quoted(name)} cannot be a name in code; use up to 100 of the letters A to Z, digits and "
                "underscores, with a letter first"
            )
        if name in self.reserved:
            raise InputError(f"{name!r} is reserved in {self.name.capitalize()}; pick another name")
        return name

    def checked_class(self, name: str) -> str:
        bare = re.sub(f"^{self.class_prefix}(?=[A-Z])", "", self.checked(name))
        if _UNUSABLE_STEM.fullmatch(bare.replace("_", "")):
            raise InputError(f"{name!r} cannot name a file on every system; pick another name")
        return self.checked(self.class_prefix + bare)


def distinct_stems(names: Iterable[str]) -> list[str]:
    """A file name for each. They differ even on a disk that ignores case and how accents are encoded."""
    stems: dict[str, None] = {}
    for name in names:
        stem = file_stem(unicodedata.normalize("NFKC", name).casefold()).replace("-", "_") or "preset"
        stem += "_preset" if _UNUSABLE_STEM.fullmatch(stem) else ""
        stems[next(each for each in numbered(stem, "_{}") if each not in stems)] = None
    return list(stems)
