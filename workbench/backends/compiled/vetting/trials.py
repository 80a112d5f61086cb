"""Starts a trial, and reads its verdict."""

import io
import json
import marshal
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL
from types import CodeType
from typing import Literal, NamedTuple

from workbench.backends.blame import file_of
from workbench.backends.cancellation import CancelToken
from workbench.backends.processes import child_process
from workbench.model.errors import InputError
from workbench.model.game import Origin
from workbench.model.stepped import SteppedGame

Aspect = Literal["loads", "ends", "bounds", "scenes"]

_TIMEOUT_SECONDS = 900  # It includes compiling. The trial itself notices an endless loop much sooner.
_POLL_SECONDS = 0.02


class FaultError(InputError):
    """A trial or a check has found a fault in some aspect of a game."""

    def __init__(self, message: str, aspect: Aspect = "loads") -> None:
        super().__init__(message)
        self.aspect = aspect


class TrialRequest(NamedTuple):
    import_path: list[str]
    origin: Origin | None  # It is loaded first, since the pickle refers to its functions by name.
    pickled_game: bytes
    thorough: bool


@contextmanager
def trial(game: SteppedGame, thorough: bool = False) -> Iterator[Callable[[CancelToken], None]]:
    """Gives a function that waits for the verdict unless cancelled, and raises any fault.

    A trial looks for what would crash or hang. A `thorough` one also refuses results that make no sense.
    """
    with tempfile.TemporaryDirectory(prefix="workbench-", ignore_cleanup_errors=True) as scratch:
        request, verdict, log = (Path(scratch, name) for name in ("request", "verdict", "log"))
        request.write_bytes(pickle.dumps(TrialRequest(sys.path, game.origin, _pickled(game), thorough)))
        module = "workbench.backends.compiled.vetting.trial_process"
        command = [sys.executable, "-P", "-m", module, str(request), str(verdict)]
        environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTHONBREAKPOINT": "0"}
        with (
            log.open("wb") as errors,
            child_process(command, Path(scratch), env=environment, stdout=DEVNULL, stderr=errors) as child,
        ):
            deadline = time.monotonic() + _TIMEOUT_SECONDS

            def wait(token: CancelToken) -> None:
                while child.poll() is None and not token.cancelled:
                    if time.monotonic() > deadline:
                        raise FaultError(f"{file_of(game)}: its trial took over {_TIMEOUT_SECONDS} s", "ends")
                    time.sleep(_POLL_SECONDS)
                if token.cancelled:
                    return
                if not verdict.exists():
                    said = log.read_text(errors="replace").strip().rpartition("\n")[2]
                    message = f"its trial crashed with status {child.returncode}; try --uncompiled. {said}"
                    raise FaultError(f"{file_of(game)}: {message}".strip())
                if fault := json.loads(verdict.read_text()):
                    raise FaultError(*fault)

            yield wait


def _pickled(game: SteppedGame) -> bytes:
    """Plain pickle cannot send a game that was written in a script or a notebook."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> object:
            if isinstance(value, CodeType):  # It is sent whole, since cloudpickle may drop its file's name.
                return marshal.loads, (marshal.dumps(value),)
            return super().reducer_override(value)

    pickled = io.BytesIO()
    try:
        Pickler(pickled).dump(replace(game))  # A copy has nothing memoized on it.
        return pickled.getvalue()
    except (TypeError, pickle.PicklingError) as error:
        raise FaultError(
            f"{file_of(game)}: give the game by its path, as it cannot be copied: {error}"
        ) from None
