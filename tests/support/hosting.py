"""Plays the tests' smallest Python games without starting Python, which takes longer than their matches."""

import json
import threading
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

from workbench.backends.external import function_host, programs
from workbench.backends.external.protocol import JOBS, RESULTS
from workbench.backends.loading import load_game

HARMLESS = "# It keeps no state, reads no file, and neither hangs nor ends its process.\n"

_dice = threading.Lock()  # The games all draw from `random`, which each match seeds.
_NO_FILES = SimpleNamespace(take_new=dict)
_ENDED = SimpleNamespace(poll=lambda: 0)


def host_in_process(monkeypatch):
    """A game whose file begins with HARMLESS then answers its jobs here. All else goes as ever."""
    start = programs.child_process

    def child_process(command, scratch, env, **options):
        if function_host.__name__ not in command or not _is_harmless(Path(path := command[-2])):
            return start(command, scratch, env=env, **options)
        jobs = map(json.loads, Path(env[JOBS]).read_text("utf-8").splitlines())
        with _dice:
            game = load_game(path)
            answers = "".join(f"{function_host._answer(game, job, _NO_FILES)}\n" for job in jobs)
        Path(env[RESULTS]).write_text(answers, "utf-8")
        return nullcontext(_ENDED)

    monkeypatch.setattr(programs, "child_process", child_process)


def _is_harmless(path):
    return path.is_file() and path.read_text("utf-8").startswith(HARMLESS)
