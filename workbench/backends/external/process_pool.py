"""Plays hands of matches, each in one start of a program, on this machine or on a cluster."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.external.circuit_breaker import Streak
from workbench.backends.external.programs import Program, play_orders
from workbench.backends.external.protocol import MatchRequest, MatchResult, read_answer
from workbench.backends.external.result_cache import Ledger
from workbench.backends.external.result_reader import Answer
from workbench.backends.external.source_hash import SourceHash
from workbench.backends.workers import Workers
from workbench.model.errors import GameError
from workbench.model.external import ExternalGame, PythonGame
from workbench.model.failures import Failure, FailureKind

_HAND = 1024  # matches for one start
# A cluster's results come back only with the whole hand, so its hands start small and grow to take this long.
_FIRST_CLUSTER_HAND, _CLUSTER_SECONDS = 4, 10
_POLL = 0.02


@dataclass(eq=False)
class Ticket:
    order: MatchRequest
    streak: Streak
    answer: MatchResult | Failure | None = None
    position: int | None = None  # in its hand, if it has been dealt
    original: "Ticket | None" = None  # if it is played only to check that one

    @property
    def is_wanted(self) -> bool:
        return self.answer is None and not self.streak.abandoned


class Hands:
    def __init__(self, game: ExternalGame, ledger: Ledger, workers: Workers, token: CancelToken) -> None:
        self.lanes, self._cluster = workers.lanes, workers.cluster
        self.size = _FIRST_CLUSTER_HAND if self._cluster else _HAND
        self.in_play: dict[Future[None], list[Ticket]] = {}
        self._game, self._ledger, self._token = game, ledger, token
        self._note_cost = partial(workers.costs.note, frozenset(game.brains.values()))
        self._pool = ThreadPoolExecutor(self.lanes, "matches")
        self._stop, self._news = CancelToken(), threading.Event()

    def close(self) -> None:
        self._stop.cancel()
        self._pool.shutdown()

    def start(self, tickets: list[Ticket]) -> None:
        """Its results are kept."""
        self._submit(tickets, self._keep)

    def wait(self) -> list[list[Ticket]]:
        """For a moment, or for news. It returns the hands that have ended."""
        self._news.wait(_POLL)
        self._news.clear()
        ended = [future for future in self.in_play if future.done()]
        for future in ended:
            future.result()
        return [self.in_play.pop(future) for future in ended]

    def recall(self) -> None:
        """Ends every hand. Tickets that have no answer may then be dealt again."""
        self._stop.cancel()
        while self.in_play:
            self.wait()
        self._stop = CancelToken()

    def play_apart(
        self, sequences: Sequence[Sequence[MatchRequest]]
    ) -> dict[tuple[int, MatchRequest], MatchResult]:
        """The sound results, by sequence and order. They are neither kept nor counted."""
        streaks = {order.settings: Streak() for sequence in sequences for order in sequence}
        hands = [[Ticket(order, streaks[order.settings]) for order in sequence] for sequence in sequences]
        for hand in hands:
            self._submit(hand, _give_up_at_a_hang)
        while self.in_play:
            if self._token.cancelled:
                raise CancelledError
            self.wait()
        return {
            (number, ticket.order): ticket.answer
            for number, hand in enumerate(hands)
            for ticket in hand
            if isinstance(ticket.answer, MatchResult)
        }

    def _submit(
        self, tickets: list[Ticket], take: Callable[[dict[Ticket, MatchResult | Failure]], None]
    ) -> None:
        future = self._pool.submit(self._play, tickets, take, self._stop)
        self.in_play[future] = tickets
        future.add_done_callback(lambda _: self._news.set())

    def _play(
        self,
        tickets: list[Ticket],
        take: Callable[[dict[Ticket, MatchResult | Failure]], None],
        stop: CancelToken,
    ) -> None:
        tickets = [ticket for ticket in tickets if ticket.is_wanted]
        for answers in self._answers(tickets, stop) if tickets and not stop.cancelled else ():
            read = {tickets[at]: read_answer(self._game, tickets[at].order, each) for at, each in answers}
            take(read)
            for ticket, answer in read.items():
                ticket.answer = answer
            self._news.set()

    def _answers(self, tickets: list[Ticket], stop: CancelToken) -> Iterator[list[tuple[int, Answer]]]:
        source_hash, wanted = self._ledger.source_hash, [ticket.order for ticket in tickets]
        if self._cluster:
            began = time.monotonic()
            yield (
                self._cluster.call(
                    stop, _play_elsewhere, source_hash.program, source_hash.portable_digest, wanted
                )
                or []
            )
            growth = min(4, _CLUSTER_SECONDS / (time.monotonic() - began))
            self.size = min(_HAND, max(_FIRST_CLUSTER_HAND, int(len(tickets) * growth)))
            return
        played = play_orders(source_hash.program, wanted, stop, wanted=lambda at: tickets[at].is_wanted)
        noted = time.monotonic()  # The program's start counts too, since the user waits for it.
        with closing(played):
            for answers in played:
                self._note_cost((now := time.monotonic()) - noted, len(answers))
                noted = now
                for _, answer in answers:
                    if (
                        isinstance(self._game, PythonGame)
                        and isinstance(answer, dict)
                        and answer.get("files")
                    ):
                        self._ledger.note_files(answer["files"])
                yield answers

    def _keep(self, read: dict[Ticket, MatchResult | Failure]) -> None:
        reports = {
            ticket.order.key: answer
            for ticket, answer in read.items()
            if isinstance(answer, MatchResult) and not ticket.original
        }
        if self._ledger.can_reuse:
            self._ledger.store.add(reports)


def _give_up_at_a_hang(read: dict[Ticket, MatchResult | Failure]) -> None:
    for ticket, answer in read.items():
        if isinstance(answer, MatchResult):
            ticket.streak.has_worked = True
            ticket.streak.abandoned = None
        elif answer.kind is FailureKind.HANG and not ticket.streak.has_worked:
            ticket.streak.abandoned = answer


def _play_elsewhere(
    program: Program, digest: str, wanted: Sequence[MatchRequest], token: CancelToken
) -> list[tuple[int, Answer]]:
    if not program.files[0].exists() or SourceHash(program).portable_digest != digest:
        raise GameError(
            f"a worker of the cluster has no copy of {program.folder}, or another; give it the same"
        )
    return [answer for answers in play_orders(program, wanted, token) for answer in answers]
