"""Measures the whole product. Run it from the checkout, on an otherwise idle machine.

It needs a C compiler, Godot, xdotool, and a screen, which xvfb-run gives. docs/performance.md has the rest.
"""

import argparse
import os
import platform
import tempfile
from contextlib import chdir
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

TIMINGS = "starting", "engine", "scaling", "features", "rates", "frames", "outside", "live"
STUDIES = "tuning", "evolution", "fitting"  # each takes many minutes, so they run only when named


def run_part(name, seed, scratch):
    """As a new user in an empty folder. Only compiled games are shared between parts."""
    (work := scratch / name / "work").mkdir(parents=True)
    os.environ["WORKBENCH_HOME"] = str(scratch / name / "home")
    os.environ["WORKBENCH_CACHE"] = str(scratch / "cache")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    part = import_module(f"benchmarks.{name}")
    with chdir(work):
        part.main(seed)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(TIMINGS)}; or {', '.join(STUDIES)}")
    parser.add_argument("--seed", type=int, default=1, help="draws the presets, designs and matches")
    options = parser.parse_args()
    if unknown := set(options.parts) - {*TIMINGS, *STUDIES}:
        parser.error(f"there is no part named {unknown.pop()}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.parts or TIMINGS:
            # A process for each, because the window changes the interpreter's settings for good.
            part = get_context("fork").Process(target=run_part, args=(name, options.seed, Path(scratch)))
            part.start()
            part.join()
            if part.exitcode:
                parser.exit(1, f"{name} failed\n")


if __name__ == "__main__":
    main()
