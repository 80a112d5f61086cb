"""Plays chunks of matches, each in one run of a program, on this machine or on a cluster."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from workbench.backends.cancellation import CancelToken
from workbench.backends.cluster import Cluster
from workbench.backends.external.circuit_breaker import CircuitBreaker
from workbench.backends.external.programs import Program, play_requests
from workbench.backends.external.protocol import (
    Answer,
    MatchRequest,
    MatchResult,
    ResultsByRequest,
    read_answer,
)
from workbench.backends.external.result_cache import ResultCache
from workbench.backends.external.result_reader import RawAnswers
from workbench.backends.external.source_hash import SourceHash
from workbench.backends.workers import Workers
from workbench.model.errors import GameError
from workbench.model.external import PythonGame

_LARGEST_CHUNK = 1024
# A cluster answers only when a whole chunk is done, so its chunks start small and grow to take this long.
_CLUSTER_CHUNK_SECONDS = 10
_SMALLEST_CLUSTER_CHUNK = 4
_POLL_SECONDS = 0.02


@dataclass(eq=False)
class WorkItem:
    request: MatchRequest
    breaker: CircuitBreaker
    answer: Answer | None = None
    position: int | None = None  # This is its index in its chunk, once it has been submitted.
    original: "WorkItem | None" = None  # A rerun is played only to check its original.

    @property
    def is_wanted(self) -> bool:
        return self.answer is None and not self.breaker.tripped


_OnAnswers = Callable[[dict[WorkItem, Answer]], None]


class ProcessPool:
    def __init__(self, cache: ResultCache, workers: Workers, token: CancelToken) -> None:
        self.concurrency = workers.concurrency
        self.running: dict[Future[None], list[WorkItem]] = {}
        self._cache = cache
        self._workers = workers
        self._token = token
        self._chunk_size = _SMALLEST_CLUSTER_CHUNK if workers.cluster else _LARGEST_CHUNK
        self._threads = ThreadPoolExecutor(self.concurrency, "matches")
        self._stop = CancelToken()
        self._progressed = threading.Event()

    @property
    def capacity(self) -> int:
        """Returns how many matches it takes to give every process a full chunk."""
        return self.concurrency * self._chunk_size

    def close(self) -> None:
        self._stop.cancel()
        self._threads.shutdown()

    def submit(self, chunk: list[WorkItem]) -> None:
        """Starts on a chunk whose results are to be cached."""
        for position, item in enumerate(chunk):
            item.position = position
        self._start(chunk, self._store)

    def wait(self) -> list[list[WorkItem]]:
        """Waits a moment or until there is progress, and returns the chunks that have ended."""
        self._progressed.wait(_POLL_SECONDS)
        self._progressed.clear()
        ended = [future for future in self.running if future.done()]
        for future in ended:
            future.result()
        return [self.running.pop(future) for future in ended]

    def preempt(self) -> None:
        """Ends every chunk. Items that have no answer may then be submitted again."""
        self._stop.cancel()
        while self.running:
            self.wait()
        self._stop = CancelToken()

    def play_isolated(self, sequences: Sequence[Sequence[MatchRequest]]) -> list[ResultsByRequest]:
        """Returns the sound results of each sequence. They are neither cached nor counted."""
        breakers = {request.settings: CircuitBreaker() for sequence in sequences for request in sequence}
        chunks = [[WorkItem(each, breakers[each.settings]) for each in sequence] for sequence in sequences]
        for chunk in chunks:
            self._start(chunk, _trip_at_a_hang)
        while self.running:
            self._token.raise_if_cancelled()
            self.wait()
        return [
            {item.request: item.answer for item in chunk if isinstance(item.answer, MatchResult)}
            for chunk in chunks
        ]

    def _start(self, chunk: list[WorkItem], on_answers: _OnAnswers) -> None:
        future = self._threads.submit(self._play, chunk, on_answers, self._stop)
        self.running[future] = chunk
        future.add_done_callback(lambda _: self._progressed.set())

    def _play(self, chunk: list[WorkItem], on_answers: _OnAnswers, stop: CancelToken) -> None:
        items = [item for item in chunk if item.is_wanted]
        if not items or stop.cancelled:
            return
        cluster = self._workers.cluster
        for raw in [self._play_on(cluster, items, stop)] if cluster else self._play_here(items, stop):
            answers = {items[at]: read_answer(self._cache.game, items[at].request, each) for at, each in raw}
            on_answers(answers)
            for item, answer in answers.items():
                item.answer = answer
            self._progressed.set()

    def _play_on(self, cluster: Cluster, items: list[WorkItem], stop: CancelToken) -> RawAnswers:
        source = self._cache.source_hash
        requests = [item.request for item in items]
        began = time.monotonic()
        answers = cluster.call(stop, _play_remotely, source.program, source.portable_digest, requests)
        growth = min(4, _CLUSTER_CHUNK_SECONDS / (time.monotonic() - began))
        self._chunk_size = min(_LARGEST_CHUNK, max(_SMALLEST_CLUSTER_CHUNK, int(len(items) * growth)))
        return answers or []

    def _play_here(self, items: list[WorkItem], stop: CancelToken) -> Iterator[RawAnswers]:
        game = self._cache.game
        requests = [item.request for item in items]
        program = self._cache.source_hash.program
        since = time.monotonic()  # The program's start counts too, since the user waits for it.
        with closing(play_requests(program, requests, stop, wanted=lambda at: items[at].is_wanted)) as played:
            for answers in played:
                now = time.monotonic()
                self._workers.costs.note(frozenset(game.brains.values()), now - since, len(answers))
                since = now
                for _, answer in answers:
                    if isinstance(game, PythonGame) and isinstance(answer, dict) and answer.get("files"):
                        self._cache.note_files(answer["files"])
                yield answers

    def _store(self, answers: dict[WorkItem, Answer]) -> None:
        results = {
            item.request.key: answer
            for item, answer in answers.items()
            if isinstance(answer, MatchResult) and not item.original
        }
        if self._cache.can_reuse:
            self._cache.store.add(results)


def _trip_at_a_hang(answers: dict[WorkItem, Answer]) -> None:
    for item, answer in answers.items():
        if isinstance(answer, MatchResult):
            item.breaker.has_worked = True
            item.breaker.tripped = None
        elif answer.kind.is_late and not item.breaker.has_worked:
            item.breaker.tripped = answer


def _play_remotely(
    program: Program, digest: str, requests: list[MatchRequest], token: CancelToken
) -> RawAnswers:
    if not program.files[0].exists() or SourceHash(program).portable_digest != digest:
        raise GameError(
            f"a worker of the cluster has no copy of {program.folder}, or another; give it the same"
        )
    return [answer for answers in play_requests(program, requests, token) for answer in answers]
