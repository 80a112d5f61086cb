"""The export formats. To add one, write a module here that defines `FORMAT`, and list its name below.

A format turns a `Sheet` into the texts of files, as `sheets.Format` explains. lua.py is the shortest.
"""

from importlib import import_module

from workbench.features.export.formats.sheets import Format

_NAMES = ("json", "unity", "godot", "unreal", "lua")  # The Export tab has its buttons in this order.

FORMATS: dict[str, Format] = {name: import_module(f"{__name__}.{name}").FORMAT for name in _NAMES}
