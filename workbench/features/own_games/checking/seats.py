"""Checks that a symmetric game reads every seat's parameters, and that equal players win equally often."""

import time
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.backends.diagnostics import require_every_seat_read
from workbench.backends.rows import points_of
from workbench.features.own_games.checking.checkups import Status, StepResult
from workbench.features.own_games.checking.samples import Sampler
from workbench.model.costs import Cost
from workbench.model.errors import GameError
from workbench.model.jobs import Job
from workbench.stats.intervals import wilson

_ROUNDS = {Cost.LOW: (100, 4_900), Cost.HIGH: (15, 85)}  # Each has so many matches for each seat.
_SECONDS = 15  # If the first round takes longer, there is no second.
_RISK = 0.001  # This is the chance that a fair game fails.
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"


def fair_seats(sampler: Sampler, job: Job, exact: bool) -> StepResult:
    """`job` is between equals. Only if the game is `exact` can it show that a change made no difference."""
    game = sampler.game
    if not game.symmetric:
        return StepResult(Status.SKIPPED, "It has two roles.")
    if exact and not game.seat_advantage:
        try:
            sampler.matches += require_every_seat_read(game, sampler.workers, sampler.token)
        except GameError as error:
            return StepResult(Status.FAILED, f"{error}.")
    wins, biased = _wins_by_seat(sampler, job)
    decided = int(wins.sum())
    if not decided:
        status = Status.PASSED if game.seat_advantage else Status.WARNING
        return StepResult(status, "No match between equals had a single winner.")
    shares = ", ".join(f"{each / decided:.0%}" for each in wins)
    if game.seat_advantage:
        detail = f"Of {decided:,} wins between equals, the seats' shares are {shares}."
        return StepResult(Status.PASSED, f"None but the declared seat_advantage. {detail}")
    seat = 0 if game.seats == 2 else int(abs(wins - wins.mean()).argmax())
    low, high = wilson(wins[seat] / decided, decided)
    won = f"{wins[seat]:,} of {decided:,} ({low:.0%} to {high:.0%})"
    detail = f"Between equals, the {_ORDINALS[seat]} seat won {won}."
    if game.seats > 2:
        detail += f" The {game.seats} seats' shares are {shares}."
    detail += f" A fair game fails this at most once in {1 / _RISK:,.0f}."
    if biased:
        remedy = "If the seats are meant to differ, as where one moves first, declare seat_advantage = true"
        return StepResult(Status.FAILED, f"{detail} {remedy} (True in Python).")
    return StepResult(Status.PASSED, detail)


def _wins_by_seat(sampler: Sampler, job: Job) -> tuple[NDArray[np.int64], bool]:
    """Counts the matches that each seat won alone, and tells whether chance is too poor an explanation."""
    game = sampler.game
    rounds = _ROUNDS[game.assumed_cost]
    began = time.monotonic()
    wins = np.zeros(game.seats, np.int64)
    matches = range(0)
    for each in rounds:
        matches = range(matches.stop, matches.stop + each * game.seats)
        (sample,) = sampler.play([replace(job, matches=matches)])
        wins += (points_of(sample.rows.standings()) == 1).sum(axis=0)
        biased = _chance_if_fair(wins) < _RISK / len(rounds)
        if (biased and not game.seat_advantage) or time.monotonic() - began > _SECONDS:
            break
    return wins, biased


def _chance_if_fair(wins: NDArray[np.int64]) -> float:
    """Bounds the chance that any seat is so far above or below its share. Two seats make one test."""
    from scipy.special import bdtr, bdtrc

    seats, decided = len(wins), wins.sum()
    tail = min(bdtr(wins.min(), decided, 1 / seats), bdtrc(wins.max() - 1, decided, 1 / seats))
    return float(tail * (2 if seats == 2 else 2 * seats))
