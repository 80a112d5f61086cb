"""What a user has pointed at in a Godot project: where each parameter lives, and how a match goes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple, Self

from workbench.model.errors import InputError, quoted
from workbench.model.parameters import Choice, Number, Whole
from workbench.model.settings import Settings

BOT_FILE = "workbench_bot.json"
ROOT = "."  # It names the root node of a scene, and stands for the node in a resource or a script.

_SUFFIXES = ".tscn", ".tres", ".gd"


class Address(NamedTuple):
    """Says where a value lives, as in `level.tscn:Spawner:wait_time`."""

    file: str  # It is a path in the project.
    node: str
    path: tuple[str, ...]  # A property comes first, and then any properties, indices or keys inside it.

    @classmethod
    def read(cls, text: str) -> Self:
        file, *rest = (part.strip() for part in text.strip().removeprefix("res://").split(":"))
        if len(rest) < 2 or not all(rest):
            raise InputError(
                f"{quoted(text)} is not FILE:NODE:PROPERTY, as in level.tscn:Spawner:wait_time; "
                "the root node is a dot"
            )
        file = project_path(file)
        if not file.endswith(_SUFFIXES):
            raise InputError(
                f"{quoted(file)} is not a .tscn, .tres or .gd file; "
                "name the scene that uses it, and save a binary scene as text"
            )
        return cls(file, PurePosixPath(rest[0].removeprefix("$")).as_posix(), tuple(rest[1:]))

    def __str__(self) -> str:
        return ":".join((self.file, self.node, *self.path))


class PointedValue(NamedTuple):
    """Ties a parameter to an address."""

    address: Address
    default: float  # The project had this value when the game was loaded.


def project_path(typed: str) -> str:
    """Returns it without `res://`. It must not lead out of the project, since values are written there."""
    path = PurePosixPath(typed.strip().removeprefix("res://").replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts:
        raise InputError(f"{quoted(typed)} is outside the project; give its path from project.godot")
    return path.as_posix()


@dataclass(frozen=True)
class PointedMatch:
    """The add-on plays this with no match script. docs/godot.md says how each is written."""

    scene: str
    player: str
    start: tuple[str, ...] = ()
    won: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    seconds: float = 120
    score: str = ""
    bot: str = BOT_FILE  # It holds what the supplied bot has learnt, or is a script of the user's.

    @property
    def has_supplied_bot(self) -> bool:
        return self.bot.endswith(".json")


@dataclass(frozen=True)
class Pointing:
    params: Mapping[str, PointedValue] = field(default_factory=dict)  # These are A's, by name.
    rules: Mapping[str, PointedValue] = field(default_factory=dict)
    match: PointedMatch | None = None
    totals: tuple[Mapping[str, str], ...] = ()  # For each role, they say what to count or read.

    @property
    def places(self) -> dict[str, PointedValue]:
        """Returns the parameters and the rules, by the keys of `Preset.values`."""
        return {**self.params, **{f"rules.{name}": each for name, each in self.rules.items()}}


class BotLimits(Settings):
    """The sliders of the supplied bot. Their defaults are those of `regular`."""

    style = Choice(
        "learnt",
        ("learnt", "random", "idle"),
        help="Whether it plays as it has learnt to, presses keys at random, or does nothing.",
    )
    reaction = Number(
        0.25,
        0.05,
        1,
        step=0.01,
        unit="s",
        help="How long it takes to notice something and to change its mind.",
    )
    aim = Number(10, 0, 45, step=1, unit="°", label="Aim error", help="How far off it judges a direction.")
    attention = Whole(5, 1, 16, help="How many things it can keep an eye on.")
