"""Sets up the game in duel_program.py, and tells what it has done."""

import json
import os
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.helpers import ROOT, write

COMMAND = json.dumps([sys.executable, "-IS", "duel.py"])
GAME = f"""\
format = 1
name = "duel"
command = {COMMAND}
show = {COMMAND}
sources = ["*.py"]

[params.aim]
min = 0
max = 1
default = 0.5

[rules.fault]
options = ["none", "crash", "hang", "missing", "garbled", "short", "excess", "nan", "error"]
default = "none"

[rules.blind]
default = false

[metrics.hits]

[metrics.accuracy]
count = "hits"
per = "shots"
share = true
"""
KINDS = """
[params.lives]
kind = "whole"
min = 1
max = 9
default = 3
[params.size]
default = true
[params.read]
options = ["rush", "hold back"]
default = "hold back"
[params.targets]
kind = "order"
default = ["near", "far"]
[params.moves]
kind = "mix"
options = ["jab", "kick"]
default = [3, 1]
"""
DESIGN = """\
format = 1
game = "duel"
against = ["default"]

[targets]
win_rate = { min = 0.7, max = 0.9 }
"""


def duel(text=GAME, folder="duel é"):
    write(f"{folder}/duel.py", (ROOT / "tests/support/duel_program.py").read_text())
    return write(f"{folder}/game.toml", text)


def played(game):
    """Every job that the program has begun."""
    log = game.with_name("played.log")
    return log.read_text().splitlines() if log.exists() else []


@contextmanager
def held_at(game, jobs):
    """Meanwhile the program begins only about so many more jobs, however fast the machine is."""
    gate = write(game.with_name("gate"), str(len(played(game)) + jobs))
    try:
        yield
    finally:
        gate.unlink()


def hanging(game):
    """The processes of matches that hung, and are still there."""
    log = game.with_name("pids.log")
    return [pid for pid in (map(int, log.read_text().split()) if log.exists() else ()) if _is_alive(pid)]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def _is_alive(pid):
    try:
        os.kill(pid, 0)
        return not Path("/proc").exists() or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False
