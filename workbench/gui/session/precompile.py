"""Loads and compiles a game in a child process, where it cannot hold the GIL, hang or crash the window."""

import os
import sys
import tempfile
import time

from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.compilation import is_compiling
from workbench.backends.processes import child_process
from workbench.model.errors import GameError, InputError

_BRIEFLY = "default", "default", "--matches=2", "--uncompiled"
_PATIENCE = {True: 900, False: 30}  # seconds, with compiling and without


def precompile(game: str, token: CancelToken) -> None:
    """`game` is a name or a path. Uncompiled, it may hold breakpoints, which Numba would refuse."""
    trial = ["compile", game] if is_compiling() else ["run", game, *_BRIEFLY]
    # -P: a project's own Python files must not be importable just because we run in its folder.
    command, patience = [sys.executable, "-P", "-m", "workbench", *trial], _PATIENCE[is_compiling()]
    deadline = time.monotonic() + patience
    quiet = os.environ | {"PYTHONBREAKPOINT": "0"}
    with (
        tempfile.TemporaryFile() as output,
        child_process(command, stdout=output, stderr=output, env=quiet) as child,
    ):
        while child.poll() is None:
            if token.cancelled:
                raise GameError("it was cancelled")
            if time.monotonic() > deadline:
                raise InputError(f"{game} did not end in {patience} s; look for an endless loop")
            time.sleep(0.02)
        if child.returncode:
            output.seek(0)
            told = output.read().decode(errors="replace").strip().rpartition("\n")[2].removeprefix("Error: ")
            raise InputError(told or f"{game} crashed Python as it was loaded")
