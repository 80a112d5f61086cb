"""Saves a stock as a GIF, with no window and no screen."""

import sys
from pathlib import Path

from workbench import system_libraries
from workbench.features.replay.api import ReplayChoice, as_replay
from workbench.model.errors import InputError
from workbench.model.replays import Progress, unheeded
from workbench.storage.disk import require_free


def save_gif(
    replay: ReplayChoice,
    path: str | Path,
    *,
    stock: int = 1,
    why: bool = True,
    force: bool = False,
    progress: Progress = unheeded,
) -> int:
    """Returns the speed, which is above 1 for a stock that is too long to show as it was played."""
    require_free(Path(path), force)
    if missing := system_libraries.missing():
        raise InputError(system_libraries.advice(missing))
    from workbench.features.replay.ui.gifs import start_qt, write_gif  # Qt is slow to import

    start_qt(offscreen=sys.platform == "linux")  # elsewhere it would have no fonts
    return write_gif(Path(path), as_replay(replay), stock, why, progress)
