"""Plays jobs in blocks, for any kind of game."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.dispatch import play_stepped, require_seed_use
from workbench.backends.external.dispatch import external_rows
from workbench.backends.rows import Rows
from workbench.backends.workers import Workers
from workbench.model.costs import Cost
from workbench.model.external import ExternalGame
from workbench.model.jobs import Job
from workbench.model.stepped import stepped

K = TypeVar("K")
T = TypeVar("T")

# Each cost has a smallest and a largest block, and the fewest blocks that a long run has.
_BLOCKS = {Cost.LOW: (64, 4096, 10), Cost.HIGH: (4, 256, 200)}
_FEW_MATCHES = 15  # So short a run is for looking at single matches, as when a game is being wired up.


def blocks(job: Job) -> Iterator[range]:
    """Yields small blocks first, for an early estimate, and none so large that the last is a long wait.

    They do not depend on the workers or on timing, so sums over them are the same to the last digit.
    """
    matches = job.matches
    done = 0
    smallest, largest, at_least = _BLOCKS[job.matchup.game.assumed_cost]
    while done < len(matches):
        # A run that stops at a precision overshoots by up to a block.
        size = max(smallest, min(done // 16 if job.precision else done, largest, len(matches) // at_least))
        yield matches[done : done + size]
        done += size


def shrinking_blocks(job: Job) -> Iterator[range]:
    """Yields large blocks first and small ones last, to keep every worker busy when only the end matters."""
    matches = job.matches
    done = 0
    while done < len(matches):
        size = min(4096, max(128, (len(matches) - done) // 4))
        yield matches[done : done + size]
        done += size


def play(
    job: Job, summarise: Callable[[Rows], T], workers: Workers, token: CancelToken, done: int = 0
) -> Generator[T, None, None]:
    """Yields the summary of each block, in order, until done or cancelled. The workers make the summaries.

    `done` is how many matches an earlier, cancelled call yielded.
    """
    with closing(play_together([job], summarise, workers, token, [done])) as played:
        yield from (summary for _, summary in played)


def play_together(
    jobs: Sequence[Job],
    summarise: Callable[[Rows], T],
    workers: Workers,
    token: CancelToken,
    done: Sequence[int],
) -> Generator[tuple[int, T], None, None]:
    """Plays jobs of one game and one range of matches. Each summary comes with the index of its job.

    The jobs take turns, a block each, so they all advance evenly and no worker waits for one to end.
    """
    matches = jobs[0].matches
    turns = (
        (number, replace(jobs[number], matches=block))
        for block in blocks(jobs[0])
        for number, played in enumerate(done)
        if block.start >= matches.start + played
    )
    is_short = len(jobs) == 1 and len(matches) <= _FEW_MATCHES
    # A whole turn is under way for each worker, in case one job is far the slowest.
    return play_each(turns, summarise, workers, token, len(jobs) + 1, allow_copies=is_short)


def play_each(
    jobs: Iterable[tuple[K, Job]],
    summarise: Callable[[Rows], T],
    workers: Workers,
    token: CancelToken,
    ahead: int = 8,
    allow_copies: bool = False,
) -> Generator[tuple[K, T], None, None]:
    """Yields the key and summary of each job, in order, until done or cancelled. A job is one block here.

    About `ahead` jobs for each worker are under way, which keeps memory flat. Leaving early stops them. A
    game that ignores its seed is a GameError, unless the caller can `allow_copies`.
    """
    jobs = iter(jobs)
    if (first := next(jobs, None)) is None:
        return
    jobs = chain([first], jobs)
    game = first[1].matchup.game
    if isinstance(game, ExternalGame):
        with closing(external_rows(game, jobs, workers, token, allow_copies)) as played:
            yield from ((key, summarise(rows)) for key, rows in played)
    else:
        if not allow_copies:
            require_seed_use(first[1], token)
        yield from play_stepped(stepped(game), jobs, summarise, workers, token, ahead)
