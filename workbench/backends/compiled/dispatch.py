"""Plays blocks of a stepped game on threads, each of which may pass its block on to a cluster."""

import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from itertools import islice, starmap, takewhile
from typing import NamedTuple, TypeVar
from weakref import WeakSet

import numpy as np

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.compiled.caches import is_built_in, play_fingerprint
from workbench.backends.compiled.compilation import compiled_loop, is_compiling
from workbench.backends.compiled.layout import SEATS, Records, match_dtype, pairs_of, seatings
from workbench.backends.compiled.loop import open_match
from workbench.backends.copies import DistinctResults, uses_seed
from workbench.backends.loading import load_game, reference_to
from workbench.backends.rows import Rows, empty_rows
from workbench.backends.workers import Workers
from workbench.model.errors import GameError
from workbench.model.jobs import Job, Matchup
from workbench.model.stepped import SteppedGame, stepped
from workbench.model.streams import next_bits

K = TypeVar("K")
T = TypeVar("T")
_Columns = tuple[Records, Records, Records]  # They are the outcomes, stocks and deaths of `Rows`.

_MOST_BLOCKS_UNDER_WAY = 512
_KEPT_SEATINGS = 256  # A planner's memory makes them too large to keep for thousands of jobs.

_known_to_use_seed = WeakSet[SteppedGame]()


class _Block(NamedTuple):
    """A block is a job as the compiled loop takes it, which can be sent to another machine."""

    starts: Records
    pairs: Records
    seed: int
    matches: range


def play_stepped(
    game: SteppedGame,
    jobs: Iterator[tuple[K, Job]],
    summarise: Callable[[Rows], T],
    workers: Workers,
    token: CancelToken,
    ahead: int,
) -> Iterator[tuple[K, T]]:
    seatings_of = lru_cache(_KEPT_SEATINGS)(seatings)
    cluster = workers.cluster if is_compiling() else None
    if not cluster:
        compiled_loop(game, token)

    def play_block(key: K, job: Job) -> tuple[K, T] | None:
        block = _Block(seatings_of(job.matchup, job.tournament), pairs_of(job), job.seed, job.matches)
        if cluster:
            columns = cluster.call(token, _play_remotely, reference_to(game), play_fingerprint(game), block)
        else:
            began = time.thread_time()
            columns = _play(game, block, token)
            if not token.cancelled:
                workers.costs.note(job.matchup.brains, time.thread_time() - began, len(job.matches))
        return None if token.cancelled or not columns else (key, summarise(Rows(job, *columns)))

    if not is_compiling():  # A debugger wants one thread, and the one that it was started on.
        yield from filter(None, starmap(play_block, takewhile(lambda _: not token.cancelled, jobs)))
        return
    concurrency = workers.concurrency
    most_under_way = min(ahead * concurrency, _MOST_BLOCKS_UNDER_WAY)
    with ThreadPoolExecutor(concurrency, "matches") as pool:
        under_way = deque[Future[tuple[K, T] | None]]()
        try:
            while True:
                for key, job in islice(jobs, most_under_way - len(under_way)):
                    under_way.append(pool.submit(play_block, key, job))
                if not under_way or (result := under_way.popleft().result()) is None:
                    return
                yield result
        except BaseException:
            token.cancel()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def require_seed_use(job: Job, token: CancelToken) -> None:
    """Makes sure that a user's game draws from its streams. Compiled code cannot carry state over."""
    game = stepped(job.matchup.game)
    if not is_compiling() or is_built_in(game) or game in _known_to_use_seed:
        return

    def play(matchups: Sequence[Matchup], matches: range) -> list[DistinctResults]:
        return [frozenset(_result(matchup, match, token) for match in matches) for matchup in matchups]

    with suppress(CancelledError):
        uses_seed(job, play, may_draw=False)
        _known_to_use_seed.add(game)


def _result(matchup: Matchup, index: int, token: CancelToken) -> tuple[int, Hashable]:
    """Returns the match's seating, and its scores with whatever its streams came to if it drew from them."""
    game = stepped(matchup.game)
    job = Job(matchup, 0, range(index, index + 1))
    starts = seatings(matchup)
    played, untouched = np.zeros((2, 1), starts.dtype)
    rows = empty_rows(game, 1, int(starts[0].rules.max_stocks))
    loop = compiled_loop(game, token)
    loop.play_matches(starts, pairs_of(job), 0, index, played, token.flag, *rows)
    token.raise_if_cancelled()
    with np.errstate(over="ignore"):
        open_match(untouched[0], 0, index)
        for _ in range(played[0].outcome.stocks):
            untouched[0].state.stream.bits = next_bits(untouched[0].stream)
    before, after = (
        [int(each[0][part].stream.bits) for part in ("state", *SEATS)] for each in (untouched, played)
    )
    outcome = played[0].outcome
    return int(outcome.swapped), (*outcome.scores, *(after if after != before else ()))


def _play(game: SteppedGame, block: _Block, token: CancelToken) -> _Columns:
    starts, pairs, seed, matches = block
    outcomes, ticks, deaths = empty_rows(game, len(matches), int(starts[0].rules.max_stocks))
    stocks, dead = compiled_loop(game, token).play_matches(
        starts, pairs, seed, matches[0], np.zeros(1, starts.dtype), token.flag, outcomes, ticks, deaths
    )
    return outcomes, ticks[:stocks], deaths[:dead]


def _play_remotely(reference: str, fingerprint: str, block: _Block, token: CancelToken) -> _Columns:
    game = stepped(load_game(reference))
    if play_fingerprint(game) != fingerprint:
        raise GameError(
            f"a worker has another version of {reference}, the workbench or Python; give it the same"
        )
    return _play(game, block._replace(starts=block.starts.view(match_dtype(game))), token)
