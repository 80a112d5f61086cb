"""What a game's process is started with, so that it plays the same wherever and whenever it runs."""

import os
from pathlib import Path

from workbench.backends.external.godot import starts

_PYTHON_DEFAULTS = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "OMP_NUM_THREADS": "1"}
# Python orders a set of strings by a hash that is otherwise different in every process.
_FIXED = {"PYTHONHASHSEED": "0"}


def launch(
    command: list[str], scratch: Path, is_function: bool, game: Path
) -> tuple[list[str], dict[str, str]]:
    """The command and environment of one start. The `scratch` folder is its own, and goes when it ends."""
    if is_function:
        return command, _PYTHON_DEFAULTS | dict(os.environ) | _FIXED
    command, variables = starts.prepare(command, game, scratch)
    return command, dict(os.environ) | _FIXED | variables
