"""A target: what to export, how, and where to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from workbench.model.game import Game
from workbench.model.names import respelled

T = TypeVar("T")


@dataclass(frozen=True)
class ExportTarget:
    game: Game
    format: str
    folder: Path | None  # without one it can only be previewed
    presets: tuple[str | Path, ...] = ()
    sliders: bool = False  # whether A goes too, as it stands
    changes: Mapping[str, object] = field(default_factory=dict)
    class_name: str = ""  # none gives the usual one, and likewise for a field
    fields: Mapping[str, str] = field(default_factory=dict)  # by the names of their parameters
    on_save: bool = False

    @property
    def place(self) -> object:
        """Only one target is remembered for each."""
        return self.game, self.format, self.folder


def by_parameter(game: Game, table: Mapping[str, T]) -> dict[str, T]:
    """`table` with its keys spelled as the parameters of the game's brains are."""
    titles = {
        name: item.title for brain in game.brains.values() for name, item in brain.params.parameters().items()
    }
    return respelled(table, titles, "parameter", titles)
