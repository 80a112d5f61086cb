"""How long it takes to start, the first time and later."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.timing import command, in_turns, row, table

RUN = "run bump medium medium"


def forget_compiled_games():
    shutil.rmtree(os.environ["WORKBENCH_CACHE"], ignore_errors=True)


def launch():
    """Seconds until the arena plays, and until there are plots."""
    began = time.time()
    checkout = Path(__file__).parents[1]
    moments = subprocess.check_output([sys.executable, "-m", __name__], cwd=checkout).split()
    return [float(moment) - began for moment in moments]


def main(seed):
    table("Starting", "What", "The first time", "Later")
    command("--help")
    command("list bump")
    for line in "--help", "list bump":
        row(f"`{line}`", "", f"{in_turns([lambda line=line: command(line).seconds], 5)[0]:.2f} s")
    forget_compiled_games()
    first, (later,) = command(RUN).seconds, in_turns([lambda: command(RUN).seconds], 5)
    row(f"`{RUN}`, 10,000 matches", f"{first:.1f} s", f"{later:.2f} s")
    launch()  # writes the window's bytecode
    forget_compiled_games()
    first, later = launch(), sorted(launch() for _ in range(3))[1]
    for number, what in enumerate(("The window, until the arena plays", "Until it has plots")):
        row(what, f"{first[number]:.1f} s", f"{later[number]:.1f} s")


if __name__ == "__main__":
    from benchmarks.screen import Paints, opened, wait

    with opened() as window:
        arena = Paints(window.page.pages["Tune"].arena.view)
        wait(until=lambda: len(arena.seen) > 2)
        print(time.time())
        wait(until=lambda: window.session.plugins["run"].state.measurements.result)
        print(time.time())
