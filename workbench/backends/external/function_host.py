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

from workbench.backends.blame import in_plain_words
from workbench.backends.external.live_reader import Live
from workbench.backends.external.programs import Program
from workbench.backends.external.protocol import JOBS, RESULTS
from workbench.backends.loading import load_game
from workbench.backends.opened_files import OpenedFiles
from workbench.model.errors import InputError, quoted
from workbench.model.external import PythonGame, Sketch


def serve(reference: str, sequences: Mapping[str, list[object]]) -> None:
    opened = OpenedFiles()
    live = Live.connect()
    jobs = Path(os.environ[JOBS]).read_text("utf-8").splitlines()
    with Path(os.environ[RESULTS]).open("a", encoding="utf-8") as results, opened.watching():
        game = load_game(reference)
        assert isinstance(game, PythonGame)
        for name, items in game.sequences.items():
            if sequences.get(name, items) != items and set(sequences[name]) == set(items):
                error = f"the items of {name} have another order in each process. Use a list, not a set"
                print(json.dumps({"id": 1, "error": error, "fatal": True}), file=results)
                return
        sys.path.insert(0, str(Path.cwd()))  # The game's functions may import its neighbours.
        if live:
            live.serve(lambda job: json.loads(_answer(game, job, opened, live)))
        else:
            for job in map(json.loads, jobs):
                print(_answer(game, job, opened), file=results, flush=True)


def _answer(game: PythonGame, job: Mapping[str, Any], opened: OpenedFiles, live: Live | None = None) -> str:
    try:
        result = play_job(game, job, live)
        files = {str(file): stamp for file, stamp in opened.take_new().items()}
        return json.dumps({**result, "id": job["id"], "files": files}, default=_as_json)
    except Exception as error:
        message = in_plain_words(error, Program.of(game).files[0])
        trace = traceback.format_exception(type(error), error, _below_host(error))
        return json.dumps({"id": job["id"], "error": f"{message}\n{''.join(trace)}"})


def play_job(game: PythonGame, job: Mapping[str, Any], live: Live | None = None) -> Mapping[str, Any]:
    _seed(job["seed"])
    untouched = _draw()
    _seed(job["seed"])
    sketch = Sketch() if job["record"] else None
    offered = {**job, "sketch": sketch, "live": live}
    result = game.play(**{name: offered[name] for name in game.arguments})
    if not isinstance(result, Mapping):
        example = '{"scores": [3, 1]}' if game.symmetric else '{"outcome": "won"}'
        raise InputError(f"play must return a dict such as {example}, not {quoted(result)}")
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
    faulthandler.enable()  # A crash in a library then names the line that called it.
    try:
        serve(sys.argv[1], json.loads(sys.argv[2]))
    except InputError as problem:
        sys.exit(str(problem))
