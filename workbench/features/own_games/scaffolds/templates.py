"""The folders in workbench/templates. Each is a working game called `my_game`.

For one player against a level, the files in `levels` take the place of those with the same names.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from workbench.model.errors import InputError
from workbench.storage.disk import write_together

TEMPLATES = Path(__file__).parents[3] / "templates"
PLAYER_ROLE = """
# The bot in the player's place. Its parameters go in tables such as [roles.player.params.skill].
[roles.player]
"""


@dataclass(frozen=True)
class Scaffold:
    files: Mapping[str, str]  # These are texts, by their paths in the folder.
    notes: tuple[str, ...] = ()  # These say what was guessed or left out.
    manual_steps: tuple[str, ...] = ()  # These steps are left to the user.
    build: tuple[tuple[str, ...], ...] = ()  # These commands come before the first match.


class Lineup(NamedTuple):
    """Says who takes part in a new game."""

    seats: int = 2
    two_roles: bool = False  # They are an enemy and the player's bot.

    @property
    def is_level(self) -> bool:
        """Tells whether one player faces the game, so that a match is won or lost."""
        return self.two_roles or self.seats == 1


def template(kind: str, name: str, lineup: Lineup) -> dict[str, str]:
    """Returns a template's files, for a game of this name and lineup."""
    files = _texts(TEMPLATES / kind)
    if lineup.is_level:
        files |= _texts(TEMPLATES / "levels" / kind)
    if lineup.two_roles:
        files["game.toml"] = files["game.toml"].replace("seats = 1\n", "") + PLAYER_ROLE
        files["design.toml"] = files["design.toml"].replace(
            "\n[targets]", 'against = ["default"]\n\n[targets]'
        )
    elif lineup.seats > 2:
        files = {
            path: re.sub(r"(?m)^( *seats ?= ?)2", rf"\g<1>{lineup.seats}", text)
            for path, text in files.items()
        }
        files["design.toml"] = re.sub("win_rate = .*", _above_fair_share(lineup.seats), files["design.toml"])
    spaced = re.sub(r"[_-]+", " ", name).strip()
    words = {"my_game": name, "My game": spaced[0].upper() + spaced[1:]}
    return {
        path: re.sub("|".join(words), lambda found: words[found[0]], text) for path, text in files.items()
    }


def _texts(folder: Path) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): path.read_text("utf-8")
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(folder).parts
    }


def _above_fair_share(seats: int) -> str:
    low = 1.25 / seats
    return f"win_rate = {{ min = {low:.2f}, max = {low + 0.2:.2f} }}  # A fair share is 1 in {seats}."


def write_new(folder: Path, files: Mapping[str, str]) -> tuple[Path, ...]:
    """Writes nothing if any of them is in the way."""
    paths = {folder / path: text for path, text in files.items()}
    for path in paths:
        blocked = (parent for parent in path.parents if parent.is_file())
        taken = path if path.exists() or path.is_symlink() else next(blocked, None)
        if taken:
            raise InputError(
                f"{taken} is already there, so nothing was written; move it, or use another folder"
            )
    write_together(paths)
    return tuple(paths)
