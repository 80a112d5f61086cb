"""Plays a few matches and keeps every total of each. Nothing is ever read from the store of results."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.backends.batches import play_each
from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.compiled.vetting.trials import Aspect, FaultError
from workbench.backends.external.programs import Program, play_orders
from workbench.backends.external.protocol import MatchResult, read_answer, requests_of
from workbench.backends.external.rows import ExternalRows
from workbench.backends.extremes import as_options
from workbench.backends.rows import Rows
from workbench.backends.workers import Workers
from workbench.model.external import ExternalGame
from workbench.model.failures import Failure
from workbench.model.game import Game
from workbench.model.jobs import Job

_POLL = 0.05


class Sample(NamedTuple):
    rows: Rows
    totals: NDArray[np.float64]  # a row for each match

    @classmethod
    def of(cls, rows: Rows) -> "Sample":
        totals = [total for side in range(2) for total in rows.totals(side).values()]
        return cls(rows, np.column_stack([rows.outcomes["scores"], *totals]).astype(float))


def differing(one: NDArray[np.float64], other: NDArray[np.float64]) -> int:
    """In how many matches."""
    return int(((one != other) & ~(np.isnan(one) & np.isnan(other))).any(axis=1).sum())


class Sampler:
    def __init__(self, game: Game, workers: int, token: CancelToken) -> None:
        self.game, self.token, self.matches = game, token, 0
        self._workers = workers

    def play(self, jobs: Sequence[Job], blamed: Aspect = "ends", in_turn: bool = False) -> list[Sample]:
        """A match that fails is a fault of the `blamed` step. `in_turn`, one process plays them all."""
        lanes = 1 if in_turn else self._workers
        if isinstance(self.game, ExternalGame):
            samples = self._play_outside(self.game, jobs, lanes, blamed)
        else:
            played = play_each(enumerate(jobs), Sample.of, Workers(lanes), self.token, allow_copies=True)
            samples = [sample for _, sample in played]
        self.require_unhalted()
        self.matches += sum(len(job.matches) for job in jobs)
        return samples

    def require_unhalted(self) -> None:
        if self.token.cancelled:
            raise CancelledError

    def _play_outside(
        self, game: ExternalGame, jobs: Sequence[Job], lanes: int, blamed: Aspect
    ) -> list[Sample]:
        wanted, stop = [(job, order) for job in jobs for order in requests_of(job)], CancelToken()
        reports: dict[int, MatchResult] = {}

        def play_hand(places: range) -> None:
            with closing(play_orders(Program.of(game), [wanted[at][1] for at in places], stop)) as played:
                for at, answer in (each for answers in played for each in answers):
                    job, order = wanted[places[at]]
                    if isinstance(report := read_answer(game, order, answer), Failure):
                        told = f"{report} (with {as_options(job.matchup)})\n{report.output}"
                        raise FaultError(told.strip(), blamed)
                    reports[places[at]] = report

        with ThreadPoolExecutor(lanes, "matches") as pool:
            try:
                hands = {pool.submit(play_hand, range(lane, len(wanted), lanes)) for lane in range(lanes)}
                while hands:
                    self.require_unhalted()
                    done, hands = wait(hands, _POLL)
                    for hand in done:
                        hand.result()
            finally:
                stop.cancel()
        in_order = (reports[place] for place in range(len(wanted)))
        return [Sample.of(ExternalRows.of(job, [next(in_order) for _ in job.matches])) for job in jobs]
