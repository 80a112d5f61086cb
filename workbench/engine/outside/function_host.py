"""Makes a program of a Python game, so that it crashes, hangs and is stopped as any other program is."""

import faulthandler
import json
import os
import random
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from workbench.engine.blame import in_plain_words
from workbench.engine.loading import load_game
from workbench.engine.outside.programs import Program
from workbench.engine.outside.protocol import JOBS, RESULTS
from workbench.model.errors import InputError, quoted
from workbench.model.outside import PythonGame
from workbench.model.sketches import Sketch


def serve(game: PythonGame) -> None:
    with Path(os.environ[RESULTS]).open("a", encoding="utf-8") as results:
        for line in Path(os.environ[JOBS]).read_text("utf-8").splitlines():
            job = json.loads(line)
            try:
                answer = json.dumps({**play_job(game, job), "id": job["id"]}, default=_as_json)
            except Exception as error:
                told = in_plain_words(error, Program.of(game).files[0])
                trace = traceback.format_exception(type(error), error, _below_host(error))
                answer = json.dumps({"id": job["id"], "error": f"{told}\n{''.join(trace)}"})
            print(answer, file=results, flush=True)


def play_job(game: PythonGame, job: Mapping[str, Any]) -> Mapping[str, Any]:
    random.seed(job["seed"])
    np.random.seed(job["seed"])
    sketch = Sketch() if job["record"] else None
    result = game.play(**{name: sketch if name == "sketch" else job[name] for name in game.arguments})
    if not isinstance(result, Mapping):
        raise InputError(f'play must return a dict such as {{"scores": [3, 1]}}, not {quoted(result)}')
    return {**result, "scenes": sketch.scenes} if sketch and sketch.scenes["frames"] else result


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
    try:
        hosted = load_game(sys.argv[1])
    except InputError as problem:
        sys.exit(str(problem))
    assert isinstance(hosted, PythonGame)
    sys.path.insert(0, str(Path.cwd()))  # for imports inside its functions
    serve(hosted)
