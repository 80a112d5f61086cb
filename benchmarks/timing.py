"""Stopwatches, and tables in Markdown."""

import os
import shlex
import subprocess
import sys
import time
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_turns(measures, turns=3):
    """The median of each measure. They take turns, so that a busy moment costs all alike."""
    rounds = [[measure() for measure in measures] for _ in range(turns)]
    return [median(column) for column in zip(*rounds, strict=True)]


def command(line, statuses=(0,)):
    """`workbench LINE` from start to end. On Linux its peak memory starts at that of this process."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "workbench", *shlex.split(line)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    told = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in statuses, f"{line}: {told}"
    return Cost(time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def table(title, *headings):
    print(f"\n## {title}\n")
    row(*headings)
    print("|---" * len(headings) + "|", flush=True)


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
