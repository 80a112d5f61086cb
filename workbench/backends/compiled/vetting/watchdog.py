"""Runs a game's code on a thread, and notices when it gets nowhere."""

import ast
import linecache
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.backends.blame import is_own
from workbench.model.errors import MistakeError

# The limits are mostly in processor time, so that a busy machine condemns no game.
_STUCK_CPU_SECONDS = 4
_MATCH_CPU_SECONDS = 1  # A match that takes longer is cut short.
_STUCK_CLOCK_SECONDS = 120  # This catches code that sleeps.
_POLL_SECONDS = 0.05
_ENGINE = "workbench.backends", "threading", "numpy"  # These lie between a thread and the game.

_Stack = dict[FrameType, int]  # It has the line of each call under way, innermost first.


class StuckError(Exception):
    def __init__(self, stacks: list[_Stack]) -> None:
        self._stacks = stacks

    def mistake(self, path: Path) -> MistakeError:
        """Blames the loop that was never left, in the innermost of the game's calls that never returned."""
        for frame in self._stacks[-1]:
            file = frame.f_code.co_filename
            if is_own(file, path) and all(frame in each for each in self._stacks):
                line = _loop_around(file, [each[frame] for each in self._stacks])
                return MistakeError.at(
                    file, line, f"this seems endless, as it ran for {_STUCK_CPU_SECONDS} s"
                )
        return MistakeError(f"{path}: some loop seems endless, as no tick passed in {_STUCK_CPU_SECONDS} s")


def watched(
    work: Callable[[], object],
    progress: Callable[[], object] | None = None,
    cancelled: NDArray[Any] | None = None,
) -> None:
    """Raises what `work` raises, or StuckError. Without `progress`, a call that lasts is what is stuck."""
    done = Future[object]()
    thread = threading.Thread(target=_run, args=(work, done), daemon=True)
    thread.start()
    began = moved = _now()
    reached = None
    stacks = list[_Stack]()
    while not wait([done], _POLL_SECONDS).done:
        frame = sys._current_frames().get(thread.ident or 0)
        stacks.append(dict(traceback.walk_stack(frame)) if frame else {})
        if (now := progress() if progress else _outermost_call(stacks[-1])) != reached:
            reached = now
            moved = _now()
            stacks = stacks[-1:]
        worked, waited = _now() - moved
        if worked > _STUCK_CPU_SECONDS or waited > _STUCK_CLOCK_SECONDS:
            raise StuckError(stacks[len(stacks) // 2 :])
        if cancelled is not None and (_now() - began)[0] > _MATCH_CPU_SECONDS:
            cancelled[0] = True
    done.result()


def _outermost_call(stack: _Stack) -> object:
    """Finds the game's outermost call. Whenever that is another, the one before has returned."""
    modules = {frame: getattr(frame.f_globals.get("__spec__"), "name", "") for frame in stack}
    calls = [frame for frame, module in modules.items() if not module.startswith(_ENGINE)]
    return calls[-1] if calls else list(stack)[:1]


def _now() -> NDArray[np.float64]:
    return np.array([time.process_time(), time.monotonic()])


def _run(work: Callable[[], object], done: "Future[object]") -> None:
    try:
        with np.errstate(all="ignore"):
            done.set_result(work())
    except BaseException as error:
        done.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))


def _loop_around(file: str, lines: list[int]) -> int:
    """Returns the line of the innermost `while` that holds all of these, or else the first of them."""
    lines = [line for line in lines if line]
    first, last = min(lines), max(lines)
    tree = ast.parse("".join(linecache.getlines(file)))
    loops = (node for node in ast.walk(tree) if isinstance(node, ast.While))
    around = [loop.lineno for loop in loops if loop.lineno <= first and last <= (loop.end_lineno or 0)]
    return max(around, default=first)
