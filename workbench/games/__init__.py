"""The built-in games. They are found by entry point, like any other."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

# The wheel carries this folder inside the package, and a checkout has it at the top level.
PRESETS = _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.with_name("presets")
