"""Deals the matches of many blocks out to a few starts of a program, and gathers them into blocks again.

A program is slow to start, so each start gets many matches. They are dealt round like cards, so that the
earliest blocks are the first to be whole. A few are dealt twice, to check that their results repeat.
"""

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Generic, NamedTuple, TypeVar

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.external.audits import Audit, has_trend
from workbench.backends.external.circuit_breaker import Streak
from workbench.backends.external.process_pool import Hands, Ticket
from workbench.backends.external.protocol import MatchRequest, MatchResult, placed, requests_of
from workbench.backends.external.rechecks import Played
from workbench.backends.external.rows import ExternalRows
from workbench.backends.workers import Workers
from workbench.model.errors import GameError
from workbench.model.external import ExternalGame
from workbench.model.failures import Failure
from workbench.model.jobs import Job

K = TypeVar("K")

_OPENING = 8  # matches of a game that is new to the workers. They are examined before any more are dealt
_MATCHES_PER_REPLAY = 32
_LAST_HOPES = 6  # settings that are tried before a run in which nothing works is given up
_SECONDS_BETWEEN_LOOKS = 0.25  # at the game's sources


class _Block(NamedTuple, Generic[K]):
    key: K
    job: Job
    tickets: list[Ticket]
    answers: list[MatchResult | Failure]  # those that have been counted


class Dispatcher(Generic[K]):
    def __init__(self, game: ExternalGame, workers: Workers, token: CancelToken) -> None:
        self._game, self._token = game, token
        self._ledger = workers.ledgers.of(game)
        self._run = self._ledger.run_of(token)
        self._hands = Hands(game, self._ledger, workers, token)
        self._audit = Audit(game, self._ledger, self._run, self._play_apart, self._hands.lanes)
        self._blocks = deque[_Block[K]]()  # that are not yet counted whole
        self._whole = deque[_Block[K]]()
        self._ahead = 0  # matches in all those
        self._open: dict[tuple[bytes, Streak], Ticket] = {}  # so that a match in two blocks is played once
        self._undealt: list[Ticket] = []
        self._replays: list[Ticket] = []
        self._next_job: tuple[K, Job] | None = None
        self._yielded = self._next_comparison = 0  # matches. A caller may stop before the last block
        self._has_trend = False
        self._had_doubts = False  # then long hands are checked at their end, when drift shows best
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS

    def rows(
        self, jobs: Iterator[tuple[K, Job]], allow_copies: bool
    ) -> Generator[tuple[K, ExternalRows], None, None]:
        """Those of each job, in order, until done or halted."""
        with self._working():
            self._next_job = next(jobs, None)
            self._look_ahead(jobs)
            while (self._blocks or self._whole) and not self._token.cancelled:
                self._count()
                self._check(allow_copies)
                if self._can_deal():
                    self._deal()
                elif self._can_yield():
                    yield self._next_rows()
                else:
                    ended = self._hands.wait()
                    self._has_trend |= any(
                        self._had_doubts or has_trend(self._played(hand)) for hand in ended
                    )
                self._look_ahead(jobs)

    def recheck(self) -> None:
        with self._working(), self._auditing():
            self._audit.recheck()

    @contextmanager
    def _working(self) -> Iterator[None]:
        store = self._ledger.store
        store.mark_unfinished()
        try:
            with store.opened(), closing(self._hands), suppress(CancelledError):
                yield
        except GeneratorExit:  # the caller has had enough
            self._finish()
            raise
        self._finish()

    def _finish(self) -> None:
        if not self._token.cancelled:
            self._ledger.store.mark_finished()

    def _look_ahead(self, jobs: Iterator[tuple[K, Job]]) -> None:
        """Takes on enough jobs to keep every worker busy. Kept results answer those that they can."""
        deal, new = self._hands.lanes * self._hands.size, list[Ticket]()
        if self._ahead > 2 * deal:
            return
        while self._next_job and self._ahead < 3 * deal and len(self._undealt) + len(new) < deal:
            key, job = self._next_job
            self._blocks.append(
                _Block(key, job, [self._ticket(job, order, new) for order in requests_of(job)], [])
            )
            self._ahead += len(job.matches)
            self._next_job = next(jobs, None)
        if new:
            self._reuse_results(new)
            self._undealt += [ticket for ticket in new if ticket.is_wanted]

    def _ticket(self, job: Job, order: MatchRequest, new: list[Ticket]) -> Ticket:
        streak = self._run.patience.streaks[order.settings if job.tournament else job.matchup]
        if (key := (order.key, streak)) not in self._open:
            self._open[key] = Ticket(order, streak, self._ledger.failed.get(order.key))
            new.append(self._open[key])
        return self._open[key]

    def _reuse_results(self, tickets: list[Ticket]) -> None:
        if not self._ledger.can_reuse:
            return
        if not self._run.early and not self._ledger.store.find(tickets[0].order.key):
            self._ledger.take_over_results(tickets[0].order.key)
        found = {each: report for each in tickets if (report := self._ledger.store.find(each.order.key))}
        if found:
            with self._auditing():
                trusted = self._audit.may_reuse(
                    [Played(each.order, report) for each, report in found.items()]
                )
            for ticket, report in found.items() if trusted else ():
                ticket.answer = report

    def _count(self) -> None:
        """Takes answers strictly in the order of the matches."""
        while self._blocks:
            _, _, tickets, answers = self._blocks[0]
            while len(answers) < len(tickets):
                if (ticket := tickets[len(answers)]).is_wanted:
                    return
                answers.append(self._counted(ticket))
            self._whole.append(self._blocks.popleft())

    def _counted(self, ticket: Ticket) -> MatchResult | Failure:
        order, streak = ticket.order, ticket.streak
        self._open.pop((order.key, streak), None)
        answer = placed(streak.abandoned, order) if streak.abandoned else ticket.answer
        assert answer
        if not streak.abandoned:
            self._run.patience.note(streak, answer)
        if isinstance(answer, Failure):
            self._ledger.note(order.key, answer)
        else:
            self._audit.note(Played(order, answer), ticket.position)
        return answer

    def _check(self, allow_copies: bool) -> None:
        ledger = self._ledger
        if self._run.patience.is_desperate:
            self._require_hope()
        if ledger.repeats is None:
            if self._opening_is_over():
                with self._auditing():
                    self._audit.examine(list(self._run.early)[: self._opening_size])
        elif (doubted := self._doubted()) or self._has_trend:
            self._has_trend = False
            self._had_doubts = bool(doubted)
            with self._auditing():
                self._audit.look_into(doubted)
        has_results = self._whole and self._run.early and not self._is_opening()
        if has_results and not (allow_copies or ledger.luck.settled):
            with self._auditing():
                self._audit.require_luck(self._whole[0].job)

    def _require_hope(self) -> None:
        """Tries some settings from all over the rest of the run."""
        patience = self._run.patience
        by_streak = {each.streak: each.order for each in self._open.values()}
        untried = [order for streak, order in by_streak.items() if not streak.cost]
        hopes = untried[:: -max(1, len(untried) // _LAST_HOPES)][:_LAST_HOPES]
        if hopes and not self._play_apart([[order] for order in hopes]):
            assert patience.last_failure
            raise GameError(
                "every match has failed so far, so the rest were not tried. "
                + patience.last_failure.with_last_words
            )
        patience.anything_works = bool(hopes)

    def _doubted(self) -> list[Played]:
        """The results that a replay has contradicted."""
        doubted, waiting = [], []
        for replay in self._replays:
            assert replay.original
            first, second = replay.original.answer, replay.answer
            if isinstance(first, MatchResult) and isinstance(second, MatchResult):
                one, other = (self._ledger.steady(Played(replay.order, each)) for each in (first, second))
                doubted += [one] if one != other else []
            elif self._hands.in_play and (first is None or second is None):
                waiting.append(replay)
        self._replays = waiting
        return doubted if self._ledger.repeats else []

    @property
    def _opening_size(self) -> int:
        return max(_OPENING, 2 * self._hands.lanes)

    def _opening_is_over(self) -> bool:
        return not self._hands.in_play and len(self._run.early) >= (_OPENING // 2 if self._blocks else 2)

    def _is_opening(self) -> bool:
        """A single result is not examined, since no other match came before it."""
        return self._ledger.repeats is None and bool(self._blocks or len(self._run.early) > 1)

    def _can_deal(self) -> bool:
        most_in_play = 0 if self._ledger.repeats is None else self._hands.lanes
        return bool(self._undealt) and len(self._hands.in_play) <= most_in_play

    def _deal(self) -> None:
        lanes = self._hands.lanes
        size = self._opening_size if self._ledger.repeats is None else lanes * self._hands.size
        wanted = [ticket for ticket in self._undealt if ticket.is_wanted]
        dealt, self._undealt = wanted[:size], wanted[size:]
        for lane in range(min(lanes, len(dealt))):
            hand = self._with_replays(dealt[lane::lanes])
            for position, ticket in enumerate(hand):
                ticket.position = position
            self._hands.start(hand)

    def _with_replays(self, tickets: list[Ticket]) -> list[Ticket]:
        """They are in turn of another process's matches, and of this one's."""
        known, hand = list(self._ledger.early), list[Ticket]()
        if not (self._ledger.repeats and known and len(tickets) >= _OPENING):
            return tickets
        for turn, start in enumerate(range(0, len(tickets), _MATCHES_PER_REPLAY)):
            if turn % 2:
                original = self._run.random.choice(tickets[:start])
            else:
                order, report = self._run.random.choice(known)
                original = Ticket(order, Streak(), report)
            self._replays.append(Ticket(original.order, original.streak, original=original))
            hand += [self._replays[-1], *tickets[start : start + _MATCHES_PER_REPLAY]]
        return hand

    def _can_yield(self) -> bool:
        """The last block waits until programs have quit, so that every check comes before a final figure."""
        if not self._whole or (self._is_opening() and self._run.early):
            return False
        return not (self._is_at_last_block() and self._hands.in_play)

    def _is_at_last_block(self) -> bool:
        return len(self._whole) == 1 and not (self._blocks or self._next_job)

    def _next_rows(self) -> tuple[K, ExternalRows]:
        if self._is_at_last_block() or time.monotonic() > self._next_look:
            self._ledger.require_unchanged(self._run)
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        if self._is_at_last_block():
            self._audit.warn_if_constant()
        self._yielded += len(self._whole[0].tickets)
        if self._ledger.repeats is False and (
            self._is_at_last_block() or self._yielded >= self._next_comparison
        ):
            self._next_comparison = 2 * self._yielded
            with self._auditing():
                self._audit.require_one_distribution(self._is_at_last_block())
        key, job, tickets, answers = self._whole.popleft()
        self._ahead -= len(tickets)
        return key, ExternalRows.of(job, answers)

    def _play_apart(
        self, sequences: Sequence[Sequence[MatchRequest]]
    ) -> dict[tuple[int, MatchRequest], MatchResult]:
        """Other hands make way, so that no more programs run than there are workers."""
        if self._hands.in_play:
            self._hands.recall()
            self._replays.clear()
            dealt = [each for each in self._open.values() if each.position is not None and each.is_wanted]
            for ticket in dealt:
                ticket.position = None
            self._undealt = dealt + self._undealt
        return self._hands.play_apart(sequences)

    @contextmanager
    def _auditing(self) -> Iterator[None]:
        """One run at a time audits a game, and the others then know what it found."""
        while not self._ledger.auditing.acquire(timeout=0.02):
            if self._token.cancelled:
                raise CancelledError
        try:
            self._ledger.require_unchanged(self._run)
            yield
        except GameError:
            self._ledger.require_unchanged(self._run)  # an edit explains whatever was found
            self._ledger.start_afresh()
            raise
        finally:
            self._ledger.auditing.release()

    def _played(self, hand: list[Ticket]) -> list[Played]:
        return [
            self._ledger.steady(Played(each.order, each.answer))
            for each in hand
            if isinstance(each.answer, MatchResult) and not each.original
        ]
