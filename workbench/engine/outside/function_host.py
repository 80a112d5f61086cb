"""Makes a program of a Python game, so that it crashes, hangs and is stopped as any other program is."""

import builtins
import faulthandler
import io
import json
import os
import random
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from workbench.engine.blame import in_plain_words
from workbench.engine.loading import load_game
from workbench.engine.outside.editions import Stamp, stamp_of
from workbench.engine.outside.programs import Program
from workbench.engine.outside.protocol import JOBS, RESULTS
from workbench.model.errors import InputError, quoted
from workbench.model.outside import PythonGame
from workbench.model.sketches import Sketch


class OpenedFiles:
    """Notes the files that the game opens or imports, other than libraries.

    It wraps `open`, since an audit hook would also slow every `deepcopy`.
    """

    def __init__(self) -> None:
        self._libraries = (sys.prefix, sys.base_prefix, str(Path(__file__).parents[2]))
        self._modules = set(sys.modules)
        self._known: dict[Path, Stamp] = {}
        self._new: dict[str, Stamp] = {}
        wrapped: Any = partial(self._open, open)
        builtins.open = io.open = wrapped

    def take_new(self) -> dict[str, Stamp]:
        """Each with its stamp when it was first read, or with None if it has been written."""
        if len(sys.modules) != len(self._modules):
            for name in sys.modules.keys() - self._modules:
                with suppress(AttributeError, TypeError):
                    self._note(object.__getattribute__(sys.modules[name], "__file__"), "r")
            self._modules = set(sys.modules)
        new, self._new = self._new, {}
        return new

    def _open(self, real: Callable[..., Any], file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
        with suppress(TypeError, ValueError, OSError):  # such as for a descriptor
            self._note(file, mode)
        return real(file, mode, *more, **named)

    def _note(self, name: Any, mode: str) -> None:
        file = Path(os.fsdecode(name)).absolute()
        if not set(mode) <= set("rbt"):
            if self._known.get(file, True):
                self._known[file] = self._new[str(file)] = None
        elif file not in self._known and not any(map(file.is_relative_to, self._libraries)):
            stamp = stamp_of(file)
            if stamp and stamp[0]:  # devices and the files in /proc have no size
                self._known[file] = self._new[str(file)] = stamp


def serve(game: PythonGame, opened: OpenedFiles) -> None:
    with io.TextIOWrapper(io.FileIO(os.environ[RESULTS], "a"), "utf-8") as results:
        for line in io.FileIO(os.environ[JOBS]).readall().splitlines():
            job = json.loads(line)
            try:
                result = {**play_job(game, job), "id": job["id"], "files": opened.take_new()}
                answer = json.dumps(result, default=_as_json)
            except Exception as error:
                told = in_plain_words(error, Program.of(game).files[0])
                trace = traceback.format_exception(type(error), error, _below_host(error))
                answer = json.dumps({"id": job["id"], "error": f"{told}\n{''.join(trace)}"})
            print(answer, file=results, flush=True)


def play_job(game: PythonGame, job: Mapping[str, Any]) -> Mapping[str, Any]:
    _seed(job["seed"])
    untouched = _draw()
    _seed(job["seed"])
    sketch = Sketch() if job["record"] else None
    result = game.play(**{name: sketch if name == "sketch" else job[name] for name in game.arguments})
    if not isinstance(result, Mapping):
        raise InputError(f'play must return a dict such as {{"scores": [3, 1]}}, not {quoted(result)}')
    draws = sum(value for value, first in zip(_draw(), untouched, strict=True) if value != first)
    scenes = {"scenes": sketch.scenes} if sketch and sketch.scenes["frames"] else {}
    return {**result, **scenes, "draws": draws}


def _seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def _draw() -> tuple[float, float]:
    return random.random(), np.random.random()


def _below_host(error: Exception) -> Any:
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename == __file__:
        trace = trace.tb_next
    return trace


def _as_json(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise InputError(f"a result holds numbers, lists and dicts, not {quoted(value)}")


if __name__ == "__main__":
    faulthandler.enable()  # a crash in a library then names the line that called it
    opened_files = OpenedFiles()
    try:
        hosted = load_game(sys.argv[1])
    except InputError as problem:
        sys.exit(str(problem))
    assert isinstance(hosted, PythonGame)
    sys.path.insert(0, str(Path.cwd()))  # for imports inside its functions
    serve(hosted, opened_files)
