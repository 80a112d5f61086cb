import json
import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

PRESET = """\
format = 1
game = "bump"
brain = "chaser"
name = "Snappy"

[params]
min_t = 0.05
max_t = 0.2
random_reduction = 1.0
"""

AWKWARD_NAMES = [
    'Say "hi" \\ it\'s, "ok"; \\n', "Two\nlines\r\nand\ta tab", "../../up/C:\\x", "=SUM(A1)", "+1", "@me",
    "-x", "<b>bold</b> &amp; [red]on[/red]", "Жёсткий 難しい 😈", "]] */ -- # ; ${x} %s {0}", "???",
    "\x1b[2J\x7f\u2028end", 'NSLOCTEXT("a", "b", "c")', "workbench-0123456789ab", "CON", "con",
]  # fmt: skip


_SERVING = """
import json, os
with open(os.environ["WORKBENCH_RESULTS"], "a") as results:
    for job in map(json.loads, open(os.environ["WORKBENCH_JOBS"])):
        random.seed(job["seed"])
        print(json.dumps(play(job["players"]) | {"id": job["id"]}), file=results, flush=True)
"""


def quick_game(name, tables, play):
    """A game.toml and its program, which starts ten times as fast as a Python function's worker."""
    write("play.py", f"import random\n{play}{_SERVING}")
    command = json.dumps([sys.executable, "-IS", "play.py"])
    return write(
        "game.toml", f'format = 1\nname = "{name}"\ncommand = {command}\nsources = ["*.py"]\n{tables}'
    )


def program(name):
    """Its path. Without it a test is skipped, except in CI."""
    return shutil.which(name) or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}")


def write(path, text=PRESET):
    path = Path(path).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path
