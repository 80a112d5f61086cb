"""Deals the matches of many blocks out to a few starts of a program, and gathers them into blocks again.

A program is slow to start, so each start gets many matches. They are dealt round like cards, so that the
earliest blocks are the first to be whole.
"""

import threading
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from workbench.engine.halts import Halt
from workbench.engine.outside.answers import Answer
from workbench.engine.outside.editions import Edition
from workbench.engine.outside.programs import Program, play_orders
from workbench.engine.outside.protocol import Order, Report, orders, read_answer
from workbench.engine.outside.rows import OutsideRows
from workbench.engine.workers import Workers
from workbench.model.errors import GameError
from workbench.model.failures import Failure
from workbench.model.jobs import Job
from workbench.model.outside import OutsideGame

K = TypeVar("K")

_HAND = 1024  # matches for one start
# A cluster's results come back only with the whole hand, so its hands start small and grow to take this long.
_FIRST_CLUSTER_HAND, _CLUSTER_SECONDS = 4, 10
_POLL = 0.02


@dataclass
class _Ticket:
    order: Order
    answer: Report | Failure | None = None


class _Block(NamedTuple, Generic[K]):
    key: K
    job: Job
    tickets: list[_Ticket]


class Dispatcher:
    def __init__(self, game: OutsideGame, workers: Workers) -> None:
        self._game, self._cluster, self._lanes = game, workers.cluster, workers.lanes
        self._ledger = workers.ledgers.of(game)
        self._store = self._ledger.open_store()
        self._ledger.works |= not self._store.is_empty()
        self._hand = _FIRST_CLUSTER_HAND if self._cluster else _HAND
        self._open: dict[bytes, _Ticket] = {}  # so that a match which two blocks share is played once
        self._undealt: list[_Ticket] = []
        self._hands: list[Future[None]] = []
        self._stop, self._news = Halt(), threading.Event()

    def rows(self, jobs: Iterator[tuple[K, Job]], halt: Halt) -> Generator[tuple[K, OutsideRows], None, None]:
        """Those of each job, in order, until done or halted."""
        blocks, ahead, more = deque[_Block[K]](), 0, True
        with closing(self._store), ThreadPoolExecutor(self._lanes, "matches") as pool:
            try:
                while (blocks or more) and not halt:
                    if blocks and all(ticket.answer for ticket in blocks[0].tickets):
                        key, job, tickets = blocks.popleft()
                        ahead -= len(tickets)
                        yield key, OutsideRows.of(job, [each.answer for each in tickets if each.answer])
                    elif more and ahead < 3 * self._lanes * self._hand and not self._can_deal():
                        if more := (turn := next(jobs, None)) is not None:
                            assert turn
                            blocks.append(_Block(*turn, [self._ticket(order) for order in orders(turn[1])]))
                            ahead += len(turn[1].matches)
                    elif self._undealt and len(self._hands) <= self._lanes:
                        self._deal(pool)
                    else:
                        self._wait()
                while self._hands and not halt:  # programs get the time to quit by themselves
                    self._wait()
            finally:
                self._stop.set()

    def _ticket(self, order: Order) -> _Ticket:
        if ticket := self._open.get(order.key):
            return ticket
        ticket = _Ticket(order, self._ledger.failed.get(order.key) or self._store.find(order.key))
        if ticket.answer is None:
            self._open[order.key] = ticket
            self._undealt.append(ticket)
        return ticket

    def _can_deal(self) -> bool:
        return len(self._undealt) >= self._lanes * self._hand

    def _deal(self, pool: ThreadPoolExecutor) -> None:
        size = self._lanes * self._hand
        dealt, self._undealt = self._undealt[:size], self._undealt[size:]
        for lane in range(min(self._lanes, len(dealt))):
            self._hands.append(pool.submit(self._play, dealt[lane :: self._lanes]))
            self._hands[-1].add_done_callback(lambda _: self._news.set())

    def _wait(self) -> None:
        self._news.wait(_POLL)
        self._news.clear()
        for hand in [hand for hand in self._hands if hand.done()]:
            self._hands.remove(hand)
            hand.result()

    def _play(self, tickets: list[_Ticket]) -> None:
        edition, wanted = self._ledger.edition, [ticket.order for ticket in tickets]
        if self._cluster:
            began = time.monotonic()
            answers = self._cluster.call(
                self._stop, _play_elsewhere, edition.program, edition.portable_digest, wanted
            )
            self._take(tickets, answers or [])
            growth = min(4, _CLUSTER_SECONDS / (time.monotonic() - began))
            self._hand = min(_HAND, max(_FIRST_CLUSTER_HAND, int(len(tickets) * growth)))
        else:
            with closing(play_orders(edition.program, wanted, self._stop)) as played:
                for answers in played:
                    self._take(tickets, answers)

    def _take(self, tickets: list[_Ticket], answers: list[tuple[int, Answer]]) -> None:
        self._ledger.edition.require_current()
        read = [(tickets[at], read_answer(self._game, tickets[at].order, answer)) for at, answer in answers]
        reports = {ticket.order.key: answer for ticket, answer in read if isinstance(answer, Report)}
        self._store.add(reports)
        self._ledger.works |= bool(reports)
        for ticket, answer in read:
            if isinstance(answer, Failure):
                self._ledger.note(ticket.order.key, answer)
            ticket.answer = answer
            del self._open[ticket.order.key]
        self._news.set()


def _play_elsewhere(
    program: Program, digest: str, wanted: Sequence[Order], halt: Halt
) -> list[tuple[int, Answer]]:
    if not program.files[0].exists() or Edition(program).portable_digest != digest:
        raise GameError(
            f"a worker of the cluster has no copy of {program.folder}, or another; give it the same"
        )
    return [answer for answers in play_orders(program, wanted, halt) for answer in answers]
