"""What a user chooses, in the words of the command's flags."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from workbench.model.parameters import Number

Texts = str | Sequence[str] | None

_SECONDS = Number(1, 0.1, 86_400).named("seconds")


class NamedPlace(NamedTuple):
    """A number to tune or a metric. With no name, it gets one from where it is."""

    name: str
    at: str

    @classmethod
    def read(cls, typed: str) -> Self:
        found = re.fullmatch(r"([^:=]*)=(.*)", typed, re.S)
        return cls(found[1].strip(), found[2].strip()) if found else cls("", typed.strip())

    def __str__(self) -> str:
        return f"{self.name}={self.at}" if self.name else self.at


@dataclass(frozen=True)
class ProjectChoices:
    """None means that the user has not said."""

    scene: str | None = None
    player: str | None = None
    start: tuple[str, ...] | None = None
    won: tuple[str, ...] | None = None
    lost: tuple[str, ...] | None = None
    seconds: float | None = None
    score: str | None = None
    tune: tuple[NamedPlace, ...] | None = None
    metric: tuple[NamedPlace, ...] | None = None

    @classmethod
    def read(
        cls,
        scene: str | Path | None,
        player: str | None,
        start: Texts,
        won: Texts,
        lost: Texts,
        seconds: float | str | None,
        score: str | None,
        tune: Texts | Mapping[str, str],
        metric: Texts | Mapping[str, str],
    ) -> Self:
        """An empty text takes an earlier choice back."""
        length = None if seconds is None else float(_SECONDS.read(seconds))
        endings = _texts(start), _texts(won), _texts(lost)
        return cls(
            None if scene is None else str(scene),
            player,
            *endings,
            length,
            score,
            _places(tune),
            _places(metric),
        )

    @property
    def said(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    @property
    def missing(self) -> list[str]:
        """Lists the flags without which there is no match."""
        has_end = self.won or self.lost or self.seconds
        needs = {"--scene": self.scene, "--player": self.player, "--lost, --won or --seconds": has_end}
        return [flags for flags, value in needs.items() if not value]

    def over(self, earlier: Self) -> Self:
        """What is said here takes the place of the earlier choice, but numbers and metrics are added."""
        lists: dict[str, Any] = {
            key: (*earlier.said[key], *self.said[key])
            for key in ("tune", "metric")
            if key in earlier.said and key in self.said
        }
        return replace(earlier, **self.said | lists)

    def flags(self) -> Iterator[str]:
        for name, value in self.said.items():
            for each in value if isinstance(value, tuple) else [value] if value else []:
                yield from (f"--{name}", f"{each:g}" if isinstance(each, float) else str(each))

    def to_dict(self) -> dict[str, Any]:
        return {
            key: list(map(str, each)) if isinstance(each, tuple) else each for key, each in self.said.items()
        }


def _texts(given: Texts) -> tuple[str, ...] | None:
    return None if given is None else tuple(filter(str.strip, [given] if isinstance(given, str) else given))


def _places(given: Texts | Mapping[str, str]) -> tuple[NamedPlace, ...] | None:
    texts = _texts([f"{name}={at}" for name, at in given.items()] if isinstance(given, Mapping) else given)
    return None if texts is None else tuple(map(NamedPlace.read, texts))
