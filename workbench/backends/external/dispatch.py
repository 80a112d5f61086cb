"""Shares the matches of many blocks among a few processes, and gathers their answers into blocks again.

A program is slow to start, so each process gets a long chunk of matches. They are shared out round-robin, so
that the earliest blocks are complete first. A few are played twice, to check that their results repeat.
"""

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.external.audits import Audit, has_trend
from workbench.backends.external.circuit_breaker import CircuitBreaker
from workbench.backends.external.process_pool import ProcessPool, WorkItem
from workbench.backends.external.protocol import (
    Answer,
    ExternalRows,
    MatchRequest,
    MatchResult,
    PlayedMatch,
    ResultsByRequest,
    requests_of,
)
from workbench.backends.external.rechecks import Rechecker
from workbench.backends.workers import Workers
from workbench.model.errors import GameChangedError, GameError, InputError
from workbench.model.external import ExternalGame
from workbench.model.failures import Failure
from workbench.model.jobs import Job

K = TypeVar("K")

_PILOT = 8  # So many matches of a game that is new to the workers are audited before any more are played.
_MATCHES_PER_RERUN = 32
_LAST_PROBES = 6  # So many other settings are tried before a run in which nothing works is given up.
_SECONDS_BETWEEN_SOURCE_CHECKS = 0.25


class _Block(NamedTuple, Generic[K]):
    key: K
    job: Job
    items: list[WorkItem]
    counted: list[Answer]


def external_rows(
    game: ExternalGame,
    jobs: Iterator[tuple[K, Job]],
    workers: Workers,
    token: CancelToken,
    allow_copies: bool,
) -> Generator[tuple[K, ExternalRows], None, None]:
    """Yields the rows of each job. After an edit, workers that have a snapshot play the rest from that."""
    unplayed = deque[tuple[K, Job]]()

    def noted() -> Iterator[tuple[K, Job]]:
        for job in jobs:
            unplayed.append(job)
            yield job

    snapshot = workers.snapshot
    try:
        with closing(Dispatcher[K](game, workers, token).rows(noted(), allow_copies)) as played:
            for rows in played:
                unplayed.popleft()
                yield rows
    except (GameError, InputError):  # An edit explains any error.
        if not snapshot or snapshot.cache or not snapshot.has_changed():
            raise
        snapshot.begin_playing()
        workers.cluster = None  # The copy is on this machine only.
        Dispatcher(game, workers, token).require_same(snapshot.sample, snapshot.is_exact)
        yield from Dispatcher[K](game, workers, token).rows(chain(unplayed, jobs), allow_copies)


class Dispatcher(Generic[K]):
    def __init__(self, game: ExternalGame, workers: Workers, token: CancelToken) -> None:
        self._token = token
        self._cache = workers.cache_of(game)
        self._run = self._cache.run_of(token)
        # While the game's own folder plays, no result may count that an edit could have reached.
        self._snapshot = workers.snapshot if workers.snapshot and not workers.snapshot.cache else None
        self._pool = ProcessPool(self._cache, workers, token)
        self._audit = Audit(self._cache, self._run, self._play_isolated, self._pool.concurrency)
        self._next_job: tuple[K, Job] | None = None
        self._incomplete = deque[_Block[K]]()
        self._complete = deque[_Block[K]]()
        self._buffered = self._yielded = self._next_comparison = 0  # These count matches.
        # A match that is in two blocks is found here, and so is played only once.
        self._uncounted: dict[tuple[bytes, CircuitBreaker], WorkItem] = {}
        self._queue: list[WorkItem] = []
        self._reruns: list[WorkItem] = []
        self._suspects_drift = False
        self._had_mismatches = False  # If so, each chunk is checked at its end, when drift shows best.
        self._next_source_check = time.monotonic() + _SECONDS_BETWEEN_SOURCE_CHECKS

    def rows(
        self, jobs: Iterator[tuple[K, Job]], allow_copies: bool
    ) -> Generator[tuple[K, ExternalRows], None, None]:
        """Yields the rows of each job, in order, until done or cancelled."""
        with self._working():
            self._next_job = next(jobs, None)
            self._prefetch(jobs)
            while (self._incomplete or self._complete) and not self._token.cancelled:
                self._count_answers()
                self._run_audits(allow_copies)
                if self._can_submit():
                    self._submit()
                elif self._can_yield():
                    yield self._next_rows()
                else:
                    ended = map(self._played_in, self._pool.wait())
                    self._suspects_drift |= any(self._had_mismatches or has_trend(each) for each in ended)
                self._prefetch(jobs)

    def recheck(self) -> None:
        with self._working(), self._auditing():
            self._audit.recheck()

    def require_same(self, sample: Sequence[PlayedMatch], exactly: bool) -> None:
        """Makes sure that a copy of the game plays these matches of the original."""
        with self._working():
            rechecker = Rechecker(self._cache.game, self._play_isolated)
            again = rechecker.rerun([each.request for each in sample], self._pool.concurrency)
            differs = any(again.get(request, result) != result for request, result in sample)
            if 2 * len(again) < len(sample) or (exactly and differs):
                raise GameChangedError("its copy plays differently, as if it needs files outside its folder")

    @contextmanager
    def _working(self) -> Iterator[None]:
        store = self._cache.store
        store.mark_unfinished()
        # A caller that has had enough closes the generator, and its work is then finished too.
        with suppress(GeneratorExit), store.opened(), closing(self._pool), suppress(CancelledError):
            yield
        if not self._token.cancelled:
            store.mark_finished()

    @contextmanager
    def _auditing(self) -> Iterator[None]:
        """One run at a time audits a game, and the others then know what it found."""
        while not self._cache.audit_lock.acquire(timeout=0.02):
            self._token.raise_if_cancelled()
        try:
            self._cache.require_unchanged(self._run)
            yield
        except GameError:
            self._cache.require_unchanged(self._run)  # An edit explains whatever was found.
            self._cache.invalidate()
            raise
        finally:
            self._cache.audit_lock.release()

    def _prefetch(self, jobs: Iterator[tuple[K, Job]]) -> None:
        """Takes on enough jobs to keep every worker busy. The cache answers the matches that it can."""
        capacity = self._pool.capacity
        if self._buffered > 2 * capacity:
            return
        new: list[WorkItem] = []
        while self._next_job and self._buffered < 3 * capacity and len(self._queue) + len(new) < capacity:
            key, job = self._next_job
            items = [self._item(job, request, new) for request in requests_of(job)]
            self._incomplete.append(_Block(key, job, items, []))
            self._buffered += len(items)
            self._next_job = next(jobs, None)
        if new and self._cache.can_reuse:
            self._answer_from_cache(new)
        self._queue += [item for item in new if item.is_wanted]

    def _item(self, job: Job, request: MatchRequest, new: list[WorkItem]) -> WorkItem:
        breaker = self._run.failure_budget.breakers[request.settings if job.tournament else job.matchup]
        if (key := (request.key, breaker)) not in self._uncounted:
            self._uncounted[key] = WorkItem(request, breaker, self._cache.failed.get(request.key))
            new.append(self._uncounted[key])
        return self._uncounted[key]

    def _answer_from_cache(self, items: list[WorkItem]) -> None:
        store = self._cache.store
        if not self._run.early_results and not store.find(items[0].request.key):
            self._cache.take_over_results(items[0].request.key)
        if hits := {item: result for item in items if (result := store.find(item.request.key))}:
            with self._auditing():
                if self._audit.may_reuse([PlayedMatch(item.request, hit) for item, hit in hits.items()]):
                    for item, result in hits.items():
                        item.answer = result

    def _count_answers(self) -> None:
        """Takes answers strictly in the order of the matches."""
        unchecked = self._snapshot
        while self._incomplete:
            _, _, items, counted = self._incomplete[0]
            while len(counted) < len(items):
                if (item := items[len(counted)]).is_wanted:
                    return
                if unchecked:
                    unchecked.require_unchanged(self._run)
                    unchecked = None
                counted.append(self._count(item))
            self._complete.append(self._incomplete.popleft())

    def _count(self, item: WorkItem) -> Answer:
        self._uncounted.pop((item.request.key, item.breaker), None)
        if item.breaker.tripped:
            answer: Answer = item.request.failed_with(item.breaker.tripped)
        else:
            assert item.answer
            answer = item.answer
            self._run.failure_budget.note(item.breaker, answer)
        if isinstance(answer, Failure):
            self._cache.note_failure(item.request.key, answer)
        else:
            self._audit.note(PlayedMatch(item.request, answer), item.position)
        return answer

    def _run_audits(self, allow_copies: bool) -> None:
        if self._run.failure_budget.is_exhausted:
            self._require_anything_to_work()
        if self._cache.is_deterministic is None:
            if self._has_pilot_results():
                with self._auditing():
                    self._audit.check_determinism(list(self._run.early_results)[: self._pilot_size])
        elif (mismatches := self._take_mismatches()) or self._suspects_drift:
            self._suspects_drift = False
            self._had_mismatches = bool(mismatches)
            with self._auditing():
                self._audit.investigate(mismatches)
        has_results = self._complete and self._run.early_results and not self._is_in_pilot()
        if has_results and not (allow_copies or self._cache.seed_use.is_checked):
            with self._auditing():
                self._audit.require_seed_use(self._complete[0].job)
        if has_results and self._audit.untried_in_seats(self._complete[0].job):
            with self._auditing():
                self._audit.require_every_seat_read(self._complete[0].job)

    def _require_anything_to_work(self) -> None:
        """Tries some settings from all over the rest of the run."""
        budget = self._run.failure_budget
        by_breaker = {item.breaker: item.request for item in self._uncounted.values()}
        untried = [request for breaker, request in by_breaker.items() if not breaker.cost]
        probes = untried[:: -max(1, len(untried) // _LAST_PROBES)][:_LAST_PROBES]
        if probes and not any(self._play_isolated([[request] for request in probes])):
            assert budget.last_failure
            cause = budget.last_failure.with_last_output
            raise GameError(f"every match has failed so far, so the rest were not tried. {cause}")
        budget.anything_works = bool(probes)

    def _take_mismatches(self) -> list[PlayedMatch]:
        """Returns the results that a rerun has contradicted since the last call."""
        mismatches, waiting = [], []
        for rerun in self._reruns:
            assert rerun.original
            first, second = rerun.original.answer, rerun.answer
            if isinstance(first, MatchResult) and isinstance(second, MatchResult):
                played = self._cache.without_noise(PlayedMatch(rerun.request, first))
                if played != self._cache.without_noise(PlayedMatch(rerun.request, second)):
                    mismatches.append(played)
            elif self._pool.running and (first is None or second is None):
                waiting.append(rerun)
        self._reruns = waiting
        return mismatches if self._cache.is_deterministic else []

    @property
    def _pilot_size(self) -> int:
        return max(_PILOT, 2 * self._pool.concurrency)

    def _has_pilot_results(self) -> bool:
        enough = _PILOT // 2 if self._incomplete else 2
        return not self._pool.running and len(self._run.early_results) >= enough

    def _is_in_pilot(self) -> bool:
        """A single result is not audited, since no other match came before it."""
        is_unaudited = self._cache.is_deterministic is None
        return is_unaudited and bool(self._incomplete or len(self._run.early_results) > 1)

    def _can_submit(self) -> bool:
        most_running = 0 if self._cache.is_deterministic is None else self._pool.concurrency
        return bool(self._queue) and len(self._pool.running) <= most_running

    def _submit(self) -> None:
        size = self._pilot_size if self._cache.is_deterministic is None else self._pool.capacity
        wanted = [item for item in self._queue if item.is_wanted]
        taken, self._queue = wanted[:size], wanted[size:]
        for first in range(min(self._pool.concurrency, len(taken))):
            self._pool.submit(self._with_reruns(taken[first :: self._pool.concurrency]))

    def _with_reruns(self, items: list[WorkItem]) -> list[WorkItem]:
        """Mixes in reruns, in turn of a match that another process played and of one of these."""
        known = list(self._cache.early_results)
        if not (self._cache.is_deterministic and known and len(items) >= _PILOT):
            return items
        chunk = []
        for turn, start in enumerate(range(0, len(items), _MATCHES_PER_RERUN)):
            if turn % 2:
                original = self._run.random.choice(items[:start])
            else:
                request, result = self._run.random.choice(known)
                original = WorkItem(request, CircuitBreaker(), result)
            self._reruns.append(WorkItem(original.request, original.breaker, original=original))
            chunk += [self._reruns[-1], *items[start : start + _MATCHES_PER_RERUN]]
        return chunk

    def _can_yield(self) -> bool:
        """The last block waits until programs have quit, so that every check comes before a final figure."""
        if not self._complete or (self._is_in_pilot() and self._run.early_results):
            return False
        return not (self._is_at_last_block() and self._pool.running)

    def _is_at_last_block(self) -> bool:
        return len(self._complete) == 1 and not (self._incomplete or self._next_job)

    def _next_rows(self) -> tuple[K, ExternalRows]:
        """The results are compared along the way too, since a caller may stop before the last block."""
        is_last = self._is_at_last_block()
        if is_last or time.monotonic() > self._next_source_check:
            self._cache.require_unchanged(self._run)
            self._next_source_check = time.monotonic() + _SECONDS_BETWEEN_SOURCE_CHECKS
        if is_last:
            self._audit.warn_if_constant()
        key, job, items, counted = self._complete.popleft()
        self._buffered -= len(items)
        self._yielded += len(items)
        if self._cache.is_deterministic is False and (is_last or self._yielded >= self._next_comparison):
            self._next_comparison = 2 * self._yielded
            with self._auditing():
                self._audit.require_one_distribution(is_last)
        return key, ExternalRows.of(job, counted)

    def _play_isolated(self, sequences: Sequence[Sequence[MatchRequest]]) -> list[ResultsByRequest]:
        """Other chunks go back to the queue, so that no more programs run than there are workers."""
        if self._pool.running:
            self._pool.preempt()
            self._reruns.clear()
            wanted = (item for item in self._uncounted.values() if item.is_wanted)
            taken = [item for item in wanted if item.position is not None]
            for item in taken:
                item.position = None
            self._queue = taken + self._queue
        return self._pool.play_isolated(sequences)

    def _played_in(self, chunk: list[WorkItem]) -> list[PlayedMatch]:
        return [
            self._cache.without_noise(PlayedMatch(item.request, item.answer))
            for item in chunk
            if isinstance(item.answer, MatchResult) and not item.original
        ]
