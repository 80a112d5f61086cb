"""Checks that a game plays the same in its own window as it does without one."""

import os
import sys
import time
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.backends.external.replays import play_in_window
from workbench.features.own_games.checking.checkups import Status, StepResult
from workbench.features.own_games.checking.samples import Sample, Sampler
from workbench.model.failures import Failure, FailureKind
from workbench.model.jobs import Job

_ENOUGH_SECONDS = 15  # After so long, no more matches are waited for.
# That 4 matches all lie to one side of 12 others is a chance of about one in 1,000.
_LEAST_FOR_STATISTICS = 4


def same_in_window(sampler: Sampler, job: Job, headless: Sample, exact: bool) -> StepResult:
    """`headless` is what the job gave without a window, and `exact` whether it does so every time."""
    if sys.platform not in ("win32", "darwin") and not any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY"))):
        return StepResult(Status.SKIPPED, "There is no screen.")
    windowed = _play(sampler, job, headless, 1 if exact else _LEAST_FOR_STATISTICS)
    if isinstance(windowed, Failure):
        if windowed.kind is FailureKind.MISSING:
            return StepResult(Status.SKIPPED, "Its window reports no result.")
        return StepResult(Status.WARNING, f"It could not be compared: {windowed.with_last_output}")
    count = len(windowed)
    if not exact:
        least, most = headless.totals.min(axis=0), headless.totals.max(axis=0)
        if ((windowed < least).all(axis=0) | (windowed > most).all(axis=0)).any():
            detail = f"All {count} matches in a window lie beyond all those without one, in some figure."
            return StepResult(Status.FAILED, detail)
        return StepResult(Status.PASSED, f"No plain difference in {count} matches, which do not repeat.")
    unlike = np.flatnonzero(~np.isclose(windowed, headless.totals[:count], 1e-6).all(axis=1))
    if not unlike.size:
        return StepResult(Status.PASSED, f"Exactly, in {count} of {count} matches.")
    match = int(unlike[0])
    again = _play(sampler, replace(job, matches=job.matches[match : match + 1]), headless, 1)
    repeats = not isinstance(again, Failure) and np.array_equal(again[0], windowed[match])
    (a, b), (c, d) = windowed[match, :2], headless.totals[match, :2]
    what = f"ends {a:g} to {b:g} there, and {c:g} to {d:g} without"
    detail = (
        f"{unlike.size} of {count} matches differ in a window. "
        f"Match {match} {what if (a, b) != (c, d) else 'has another length or metric'}. "
    )
    if repeats:
        return StepResult(Status.FAILED, detail + "Something in the game depends on being drawn.")
    return StepResult(
        Status.WARNING, detail + "The window does not repeat it either, as with a varying frame rate."
    )


def _play(sampler: Sampler, job: Job, headless: Sample, least: int) -> NDArray[np.float64] | Failure:
    """Returns the totals of the job's first matches."""
    deadline = time.monotonic() + _ENOUGH_SECONDS
    longest = float(headless.rows.outcomes["ticks"].max()) / sampler.game.tick_rate
    rows = play_in_window(job, longest, lambda n: n >= least and time.monotonic() > deadline, sampler.token)
    if isinstance(rows, Failure):
        return rows
    sampler.matches += len(rows.outcomes)
    return Sample.of(rows).totals
