"""Names in other people's languages: of classes, fields and files."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from anyascii import anyascii

from workbench.model.errors import InputError, quoted
from workbench.model.names import file_stem, numbered

# Windows keeps these for devices, whatever the suffix. Unreal takes a row called None for no row at all.
_UNUSABLE_STEM = re.compile(r"con|prn|aux|nul|(com|lpt)\d|none", re.IGNORECASE)
# These Unicode categories are a capital, a small letter, a letter without case, a mark and a digit.
_KINDS = {"Lu": "A", "Ll": "a", "Lo": "c", "Lm": "c", "Mn": "m", "Mc": "m", "Nd": "0"}


def snake(name: str) -> str:
    return _recased("_".join(_words(name)), str.lower)


def upper_snake(name: str) -> str:
    return _recased(snake(name), str.upper)


def pascal(name: str) -> str:
    return "".join(_recased(word[0], str.upper) + _recased(word[1:], str.lower) for word in _words(name))


def camel(name: str) -> str:
    return _recased(pascal(name)[0], str.lower) + pascal(name)[1:]


def identifiers(names: Iterable[str], style: Callable[[str], str] = pascal) -> list[str]:
    """Returns identifiers that differ even where the names do so only in signs, or sound alike."""
    found: dict[str, str] = {}
    for name in names:
        free = next(each for each in numbered(style(name), "No{}") if each.lower() not in found)
        found[free.lower()] = free
    return list(found.values())


def _words(name: str) -> list[str]:
    """Splits a name into words that always make an identifier. An N goes before a first digit.

    Letters of any script stay. What no identifier can hold, such as an emoji, is spelled out.
    """
    name = "".join(letter if _kind(letter) != " " else anyascii(letter) or " " for letter in name)
    found = re.finditer(r"A+(?![am])0*|A?[am]+0*|c[cm]*0*|0+", "".join(map(_kind, name)))
    words = [name[word.start() : word.end()] for word in found]
    return words if words and words[0][0].isalpha() else ["n", *words]


def _kind(letter: str) -> str:
    """Returns one of `_KINDS`, or a space. Compilers lag behind Unicode, so only its early letters count."""
    is_known = ord(letter) <= 0xFFFF and f"a{letter}".isidentifier()
    category = unicodedata.category(letter)
    return _KINDS.get(category, " ") if is_known and unicodedata.ucd_3_2_0.category(letter) != "Cn" else " "


def _recased(text: str, change: Callable[[str], str]) -> str:
    """Engines match names in lower case, so a letter stays if it would not come back: ß is not SS."""

    def recased(letter: str) -> str:
        new = change(letter)
        return new if len(new) == 1 and new.lower() == letter.lower() and _kind(new) != " " else letter

    return "".join(map(recased, text))


def reserved_words(name: str) -> frozenset[str]:
    """Reads a list that is too long for its format's module from the folder `reserved`."""
    path = Path(__file__).with_name("reserved") / f"{name}.txt"
    return frozenset(re.sub("#.*", "", path.read_text("utf-8")).split())


@dataclass(frozen=True)
class Language:
    title: str
    style: Callable[[str], str]  # This spells the name of a field.
    reserved: frozenset[str] = frozenset()
    fold: Callable[[str], str] = str  # Two names are the same to the language if they fold alike.
    class_prefix: str = ""
    is_ascii: bool = False  # Its names keep to the letters A to Z.

    def checked(self, name: str) -> str:
        kinds = "".join(letter if letter == "_" else _kind(letter) for letter in name)
        if not re.fullmatch(r"_?[Aac]\w{0,99}", kinds) or (self.is_ascii and not name.isascii()):
            letters = "of the letters A to Z" if self.is_ascii else "letters"
            raise InputError(
                f"{quoted(name)} cannot be a name in code; use up to 100 {letters}, digits and "
                "underscores, with a letter first"
            )
        if name in self.reserved:
            raise InputError(f"{name!r} is reserved in {self.title}; pick another name")
        return name

    def checked_class(self, name: str) -> str:
        bare = re.sub(f"^{self.class_prefix}(?=[A-Z])", "", self.checked(name))
        if _UNUSABLE_STEM.fullmatch(bare.replace("_", "")):
            raise InputError(f"{name!r} cannot name a file on every system; pick another name")
        return self.checked(self.class_prefix + bare)


def distinct_stems(names: Iterable[str]) -> list[str]:
    """Returns file names that differ even on a disk that ignores case and how accents are encoded."""
    stems: dict[str, None] = {}
    for name in names:
        stem = file_stem(unicodedata.normalize("NFKC", name).casefold()).replace("-", "_") or "preset"
        stem += "_preset" if _UNUSABLE_STEM.fullmatch(stem) else ""
        stems[next(each for each in numbered(stem, "_{}") if each not in stems)] = None
    return list(stems)
