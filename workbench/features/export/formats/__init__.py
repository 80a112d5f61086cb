"""The export formats. To add one, write a module here that defines `FORMAT`, and list its name below.

A format turns a `Sheet` into the texts of files, as `sheets.Format` explains. lua.py is the shortest.
"""

from importlib import import_module

from workbench.features.export.formats.sheets import Format
from workbench.model.game import Game

_NAMES = ("json", "unity", "godot", "unreal", "lua")

FORMATS: dict[str, Format] = {name: import_module(f"{__name__}.{name}").FORMAT for name in _NAMES}


def formats_for(game: Game) -> list[str]:
    """Lists their names as the Export tab offers them, with that of the game's own engine first."""
    return sorted(FORMATS, key=lambda name: not FORMATS[name].is_native(game))
