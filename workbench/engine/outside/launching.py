"""What a game's process is started with, so that it plays the same wherever and whenever it runs."""

import os
from pathlib import Path

_PYTHON_DEFAULTS = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "OMP_NUM_THREADS": "1"}
# Python orders a set of strings by a hash that is otherwise different in every process.
_FIXED = {"PYTHONHASHSEED": "0"}


def launch(
    command: list[str], scratch: Path, is_function: bool, folder: Path = Path(), jobs: Path = Path()
) -> tuple[list[str], dict[str, str]]:
    """The command and environment of one start. The `scratch` folder is its own, and goes when it ends."""
    return command, (_PYTHON_DEFAULTS if is_function else {}) | dict(os.environ) | _FIXED
