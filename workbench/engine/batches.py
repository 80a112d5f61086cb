"""Plays jobs in blocks on worker threads."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

import numpy as np

from workbench.engine.compilation import compiled_loop
from workbench.engine.layout import seatings
from workbench.engine.loop import Loop
from workbench.engine.rows import Rows, empty_rows
from workbench.model.jobs import Job

K = TypeVar("K")
T = TypeVar("T")

_SMALLEST_BLOCK, _LARGEST_BLOCK = 64, 4096
_MOST_UNDER_WAY = 512  # blocks
_KEPT_SEATINGS = 256  # a planner's memory makes them too large to keep for thousands of jobs


class Halt:
    """A flag that compiled code reads between stocks, so that even slow matches stop at once."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, bool)

    def set(self) -> None:
        self.flag[0] = True

    def __bool__(self) -> bool:
        return bool(self.flag[0])


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def blocks(matches: range) -> Iterator[range]:
    """Small blocks first, for an early estimate, and never so large that the last one is a long wait.

    They do not depend on the workers or on timing, so sums over them are the same to the last digit.
    """
    largest = max(_SMALLEST_BLOCK, min(_LARGEST_BLOCK, len(matches) // 10))
    done = 0
    while done < len(matches):
        size = max(_SMALLEST_BLOCK, min(done, largest))
        yield matches[done : done + size]
        done += size


def play(
    job: Job, digest: Callable[[Rows], T], workers: int, halt: Halt, done: int = 0
) -> Generator[T, None, None]:
    """Yield the digest of each block, in order, until done or halted. Digests are made on the workers.

    `done` is how many matches an earlier, halted call yielded.
    """
    with closing(play_together([job], digest, workers, halt, [done])) as played:
        yield from (digested for _, digested in played)


def play_together(
    jobs: Sequence[Job], digest: Callable[[Rows], T], workers: int, halt: Halt, done: Sequence[int]
) -> Generator[tuple[int, T], None, None]:
    """As `play`, for jobs of one game and one range of matches. Each digest comes with its job's position.

    The jobs take turns, a block each, so they all advance evenly and no worker waits for one to end.
    """
    matches = jobs[0].matches
    turns = (
        (number, replace(jobs[number], matches=block))
        for block in blocks(matches)
        for number, played in enumerate(done)
        if block.start >= matches.start + played
    )
    # A whole turn is under way for each worker, in case one job is far the slowest.
    return play_each(turns, digest, workers, halt, (len(jobs) + 1) * workers)


def play_each(
    jobs: Iterable[tuple[K, Job]],
    digest: Callable[[Rows], T],
    workers: int,
    halt: Halt,
    ahead: int = _MOST_UNDER_WAY,
) -> Generator[tuple[K, T], None, None]:
    """Yield the key and digest of each job, in order, until done or halted. A job is one block here.

    At most `ahead` jobs are under way, which keeps memory flat. Leaving early sets `halt`.
    """
    seatings_of = lru_cache(_KEPT_SEATINGS)(seatings)

    def play_block(key: K, job: Job, loop: Loop) -> tuple[K, T] | None:
        matchup, starts = job.matchup, seatings_of(job.matchup)
        outcomes, ticks, deaths = empty_rows(matchup.game, len(job.matches), matchup.packed_rules.max_stocks)
        scratch = starts[:1].copy()
        stocks, dead = loop.play_matches(
            starts, job.seed, job.matches[0], scratch, halt.flag, outcomes, ticks, deaths
        )
        return None if halt else (key, digest(Rows(job, outcomes, ticks[:stocks], deaths[:dead])))

    waiting = ((key, job, compiled_loop(job.matchup.game)) for key, job in jobs)
    with ThreadPoolExecutor(workers, "matches") as pool:
        under_way = deque[Future[tuple[K, T] | None]]()
        try:
            while True:
                while len(under_way) < min(ahead, _MOST_UNDER_WAY) and (turn := next(waiting, None)):
                    under_way.append(pool.submit(play_block, *turn))
                if not under_way or (result := under_way.popleft().result()) is None:
                    return
                yield result
        except BaseException:
            halt.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
