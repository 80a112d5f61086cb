"""What the workbench adds to the time of a game in another program, and what a second worker gives.

.venv/bin/python benchmarks/outside/run.py

The program's own time is that of one start of it, alone, on the very jobs that the workbench would give it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import workbench
from workbench.engine.outside.programs import Program
from workbench.engine.outside.protocol import JOBS, RESULTS, orders

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"


def seconds(work):
    shutil.rmtree(Path(os.environ["WORKBENCH_CACHE"]) / "results", ignore_errors=True)
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def measure(path, matches, scratch):
    setup = workbench.set_up(path, matches=matches)
    program, paths = Program.of(setup.game), {JOBS: scratch / "jobs", RESULTS: scratch / "results"}
    paths[JOBS].write_text("".join(f"{each.line(n)}\n" for n, each in enumerate(orders(setup.job), start=1)))
    quietly = {"stdout": subprocess.DEVNULL, "check": True}
    command = [sys.executable, "-m", "workbench", "run", path, "default", "default", "-n", str(matches)]
    ways = {
        "alone": lambda: subprocess.run(
            program.command_line(), cwd=program.folder, env=os.environ | paths, **quietly
        ),
        "one worker": lambda: workbench.run(setup, workers=1),
        "two": lambda: workbench.run(setup, workers=2),
        "command, one": lambda: subprocess.run(
            [*command, "--workers=1"], stderr=subprocess.DEVNULL, **quietly
        ),
        "command, two": lambda: subprocess.run(
            [*command, "--workers=2"], stderr=subprocess.DEVNULL, **quietly
        ),
    }
    turns = [[seconds(work) for work in ways.values()] for _ in range(3)]
    alone, one, two, command_one, command_two = map(median, zip(*turns, strict=True))
    began = time.perf_counter()
    workbench.run(setup)
    print(
        f"{setup.game.name:12}{matches:6} matches of {1000 * alone / matches:4.1f} ms:",
        f"Python adds {one / alone - 1:5.1%}, two workers {one / two:.2f}x;",
        f"the command adds {command_one / alone - 1:5.1%}, two workers {command_one / command_two:.2f}x;",
        f"again from the store {time.perf_counter() - began:.2f} s",
        flush=True,
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["WORKBENCH_CACHE"] = str(scratch / "cache")
        busy = shutil.copytree(HERE, scratch / "busy")
        subprocess.run(["cc", "-O2", "busy.c", "-o", "busy"], cwd=busy, check=True)
        measure(busy, 50, scratch)
        measure(busy, 500, scratch)
        measure(EXAMPLES / "air_hockey", 500, scratch)
        if shutil.which("godot"):
            measure(EXAMPLES / "sumo", 1000, scratch)


if __name__ == "__main__":
    main()
