"""What the workbench adds to the time of a game in another program, and what a second worker gives.

The program's own time is that of one start of it, alone, on the very jobs that the workbench would give it.
"""

import os
import shlex
import shutil
import subprocess
from functools import partial
from pathlib import Path

import workbench
from benchmarks.timing import command, in_turns, row, seconds, table
from workbench.backends.external.programs import Program
from workbench.backends.external.protocol import JOBS, RESULTS, requests_of

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples"


def afresh(work):
    shutil.rmtree(Path(os.environ["WORKBENCH_CACHE"]) / "results", ignore_errors=True)
    return seconds(work)


def measure(path, matches, seed):
    setup = workbench.set_up(path, matches=matches, seed=seed)
    program, paths = Program.of(setup.game), {JOBS: Path.cwd() / "jobs", RESULTS: Path.cwd() / "results"}
    paths[JOBS].write_text(
        "".join(f"{each.line(n)}\n" for n, each in enumerate(requests_of(setup.job), start=1))
    )
    line = f"run {shlex.quote(str(path))} default default -n {matches} --seed {seed} --workers"
    ways = (
        lambda: subprocess.run(
            program.command_line(),
            cwd=program.folder,
            env=os.environ | paths,
            stdout=subprocess.DEVNULL,
            check=True,
        ),
        lambda: workbench.run(setup, workers=1),
        lambda: workbench.run(setup, workers=2),
        lambda: command(f"{line} 1"),
        lambda: command(f"{line} 2"),
    )
    alone, one, two, command_one, command_two = in_turns([partial(afresh, way) for way in ways])
    row(
        f"{setup.game.name}, {1000 * alone / matches:.0f} ms a match", matches,
        f"{one / alone - 1:.1%}", f"{one / two:.2f}×",
        f"{command_one / alone - 1:.1%}", f"{command_one / command_two:.2f}×",
        f"{seconds(lambda: workbench.run(setup, workers=workbench.Workers(resume=True))):.2f} s",
    )  # fmt: skip


def main(seed):
    busy = Path(shutil.copytree(HERE / "peers" / "busy", "busy")).resolve()
    subprocess.run(["cc", "-O2", "busy.c", "-o", "busy"], cwd=busy, check=True)
    table(
        "Other programs",
        "Game",
        "Matches",
        "Python adds",
        "Two workers",
        "The command adds",
        "Two workers",
        "Resumed",
    )
    measure(busy, 50, seed)
    measure(busy, 300, seed)
    measure(EXAMPLES / "air_hockey", 300, seed)
    if shutil.which("godot"):
        measure(EXAMPLES / "sumo", 500, seed)
