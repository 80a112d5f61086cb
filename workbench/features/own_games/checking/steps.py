"""The steps of a check, in order."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.compiled.vetting.trials import FaultError
from workbench.backends.copies import DistinctResults, uses_seed
from workbench.backends.diagnostics import require_playable, vet_thoroughly
from workbench.backends.external.replays import NoScenesError, play_in_window, record_external
from workbench.backends.extremes import extreme_matchups, usual_matchup, usual_setup
from workbench.features.own_games.checking.checkups import Checkup, Status, Step, StepResult, steps_for
from workbench.features.own_games.checking.responses import own_parameters, responds
from workbench.features.own_games.checking.samples import Sample, Sampler, differing
from workbench.features.own_games.checking.seats import fair_seats
from workbench.model.costs import Cost
from workbench.model.errors import GameError, InputError
from workbench.model.failures import Failure, FailureKind
from workbench.model.game import Game
from workbench.model.jobs import Job, Matchup

_MATCHES = {Cost.LOW: 64, Cost.HIGH: 12}
_MANY_TIMEOUTS = 0.2
_MATCHES_TO_END = 48  # If the first all run out of time, so many are played in all.
_SECONDS_FOR_WINDOW = 15  # After so long, no more matches are waited for.
# That 4 matches all lie to one side of 12 others is a chance of about one in 1,000.
_LEAST_IN_WINDOW = 4


def checkups(wanted: str, load: Callable[[], Game], workers: int, token: CancelToken) -> Iterator[Checkup]:
    """Yields ever fuller results, until done or cancelled. A game that cannot be played skips the rest."""
    checkup = Checkup(wanted)
    checker = _Checker(load, workers, token)
    while name := next((step.name for step in checkup.steps if step.status is Status.WAITING), None):
        checkup = checkup.with_result(name, StepResult(Status.RUNNING))
        yield checkup
        try:
            result = getattr(checker, name)()
        except (CancelledError, InputError, GameError) as error:
            if not token.cancelled:
                yield _after_fault(checker.updated(checkup), name, error)
            return
        if token.cancelled:
            return
        checkup = checker.updated(checkup.with_result(name, result))
    yield checkup


def _after_fault(checkup: Checkup, name: str, error: Exception) -> Checkup:
    """One step can come upon another's fault, as when the trial of a new game finds an endless loop."""
    blamed = error.aspect if isinstance(error, FaultError) else name
    for step in checkup.steps:
        if step.name == blamed:
            checkup = checkup.with_result(step.name, StepResult(Status.FAILED, str(error)))
        elif step.status in (Status.WAITING, Status.RUNNING):
            status = Status.PASSED if step.name == "loads" else Status.SKIPPED
            checkup = checkup.with_result(step.name, StepResult(status))
    return checkup


class _Checker:
    """Has a method for each step, by the step's name. Later steps use what earlier ones played."""

    def __init__(self, load: Callable[[], Game], workers: int, token: CancelToken) -> None:
        self._load = load
        self._workers = workers
        self._token = token
        self._loaded = False
        self._exact = True  # It stays so if the same seed always gives the same match.

    def updated(self, checkup: Checkup) -> Checkup:
        """Adds what is known only once the game has loaded."""
        if not self._loaded:
            return checkup
        known = {step.name: step for step in checkup.steps}
        steps = tuple(known.get(name, Step(name)) for name in steps_for(self._game))
        return Checkup(self._game.name, steps, self._sampler.matches)

    def loads(self) -> StepResult:
        game = self._game = self._load()
        self._sampler = Sampler(game, self._workers, self._token)
        self._loaded = True
        self._job = Job(usual_matchup(game), 0, range(_MATCHES[game.assumed_cost]))
        require_playable(game, self._token)
        return StepResult(Status.PASSED, f"{game.title}: {', '.join(game.brains)}.")

    def ends(self) -> StepResult:
        (self._first,) = self._sampler.play([self._job], in_turn=True)
        outcomes = self._first.rows.outcomes
        share = outcomes["timeouts"].sum() / outcomes["stocks"].sum()
        if share > _MANY_TIMEOUTS and not self._game.can.be_stepped:
            return self._many_timeouts(int(outcomes["timeouts"].sum()))
        if share > _MANY_TIMEOUTS:
            detail = f"{share:.0%} of stocks ran into stock_limit, and then nobody scores."
            status = Status.FAILED if share == 1 else Status.WARNING
            return StepResult(status, f"{detail} A stock ends with kill.")
        return StepResult(Status.PASSED, f"{len(outcomes)} matches gave results.")

    def repeats(self) -> StepResult:
        matches = self._job.matches
        self._again = self._in_turn(matches)
        unlike = differing(self._first.totals, self._again)
        if not unlike:
            backwards = self._in_turn(matches[::-1])
            if not (unlike := differing(self._first.totals, backwards[::-1])):
                return StepResult(Status.PASSED, "Exactly, also after other matches.")
            if not differing(backwards, self._in_turn(matches[::-1])):  # So it is no chance.
                self._exact = False
                return StepResult(
                    Status.FAILED,
                    f"{unlike} of {len(matches)} matches came out differently after other matches. Something "
                    "is carried over: reset all state, and seed all generators, at the start of each match.",
                )
        self._exact = False
        return StepResult(
            Status.WARNING,
            f"{unlike} of {len(matches)} matches came out differently the second time. Physics, a clock or a "
            "generator without the seed can do that. Estimates still hold, but a match that is watched may "
            "not be the one that was counted.",
        )

    def varies(self) -> StepResult:
        (other,) = self._sampler.play([replace(self._job, seed=1)])
        first = self._first.totals
        if not (unlike := differing(first, other.totals)):
            if self._is_only_lopsided():
                detail = "At the defaults nearly every match comes out the same, but the seed does matter."
                return StepResult(Status.PASSED, detail)
            detail = "Every match came out the same, so many tell no more than one."
            return StepResult(Status.FAILED, f"{detail} Draw something from the seed.")
        if differing(first, self._again):
            spread = np.vstack([first, other.totals]).std(axis=0) + 1e-12
            near, far = (abs((each - first) / spread).sum(axis=1) for each in (self._again, other.totals))
            if _chance_of_at_least(int((near < far).sum()), int((near != far).sum())) > 0.05:
                detail = "Matches with one seed are hardly more alike than any others. Is the seed used?"
                return StepResult(Status.WARNING, detail)
        return StepResult(Status.PASSED, f"{unlike} of {len(other.totals)} matches differ.")

    def responds(self) -> StepResult:
        return responds(self._sampler, self._exact, self._first.is_coarse)

    def bounds(self) -> StepResult:
        game = self._game
        if game.can.be_stepped:
            vet_thoroughly(game, self._token)
            return StepResult(Status.PASSED, "Indexes, actions and metrics are sound at every limit.")
        self._at_the_limits()
        return StepResult(Status.PASSED, "Results are sound at every limit.")

    def seats(self) -> StepResult:
        return fair_seats(self._sampler, self._job, self._exact)

    def scenes(self) -> StepResult:
        if self._game.can.be_stepped:
            return StepResult(Status.PASSED, "With every brain.")  # The step `bounds` has drawn them.
        try:
            recorded = record_external(usual_setup(self._game), 0, self._token)
        except NoScenesError:
            return StepResult(Status.SKIPPED, "It reports none.")
        frames = sum(1 for _ in recorded.scenes())
        unseen = self._first.rows.totals_of_first
        if self._exact and any(recorded.synopsis.totals[side] != unseen(side) for side in self._game.sides):
            detail = "A match ends differently when it is drawn. Does drawing use the dice?"
            return StepResult(Status.FAILED, detail)
        return StepResult(Status.PASSED, f"{frames:,} frames of one match.")

    def window(self) -> StepResult:
        return same_in_window(self._sampler, self._job, self._first, self._exact)

    def _at_the_limits(self) -> list[Sample]:
        game = self._game
        first, *others = game.brains.values()
        brains = [first, *(each for each in others if own_parameters(game, each))]
        limits = extreme_matchups(game, brains)
        return self._sampler.play([Job(matchup, 0, range(game.rotation)) for matchup in limits], "bounds")

    def _many_timeouts(self, count: int) -> StepResult:
        """It may be only the defaults under which nobody gets anywhere, so other settings are tried too."""
        matches = len(self._job.matches)
        found = f"{count} of {matches} matches at the defaults ran out of time, which is nobody's win."
        remedy = "Raise the time limit, or see whether a bot gets stuck."
        if self._game.player_side is not None:
            remedy += ' If lasting that long is the aim, report "won".'
        if count == matches:
            more = self._sampler.play([replace(self._job, matches=range(matches, _MATCHES_TO_END))])
            if all(each.rows.outcomes["timeouts"].all() for each in more + self._at_the_limits()):
                return StepResult(
                    Status.FAILED, f"{found} So did all at the limits of the settings. {remedy}"
                )
        return StepResult(Status.WARNING, f"{found} {remedy}")

    def _is_only_lopsided(self) -> bool:
        """Looks for the seed's effect as a run does, since a player who always wins has one outcome."""
        if self._game.can.be_stepped or (self._game.symmetric and not self._first.rows.stated_outcomes):
            return False  # Between equals, a game with any luck shows it in its scores.

        def play(matchups: Sequence[Matchup], matches: range) -> list[DistinctResults]:
            samples = self._sampler.play([Job(each, 0, matches) for each in matchups], "bounds")
            return [
                frozenset(zip(each.rows.seats.tolist(), map(bytes, each.totals), strict=True))
                for each in samples
            ]

        try:
            return uses_seed(self._job, play, may_draw=False)
        except GameError:
            return False

    def _in_turn(self, matches: range) -> NDArray[np.float64]:
        jobs = [replace(self._job, matches=range(match, match + 1)) for match in matches]
        return np.vstack([sample.totals for sample in self._sampler.play(jobs, in_turn=True)])


def _chance_of_at_least(heads: int, tosses: int) -> float:
    from scipy.special import bdtrc

    return float(bdtrc(heads - 1, tosses, 0.5))


def same_in_window(sampler: Sampler, job: Job, headless: Sample, exact: bool) -> StepResult:
    """`headless` is what the job gave without a window, and `exact` whether it does so every time."""
    if sys.platform not in ("win32", "darwin") and not any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY"))):
        return StepResult(Status.SKIPPED, "There is no screen.")
    shown = _in_window(sampler, job, headless, 1 if exact else _LEAST_IN_WINDOW)
    if isinstance(shown, Failure):
        if shown.kind is FailureKind.MISSING:
            return StepResult(Status.SKIPPED, "Its window reports no result.")
        return StepResult(Status.WARNING, f"It could not be compared: {shown.with_last_output}")
    windowed = shown.totals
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
    again = _in_window(sampler, replace(job, matches=job.matches[match : match + 1]), headless, 1)
    repeats = not isinstance(again, Failure) and np.array_equal(again.totals[0], windowed[match])
    there, without = shown.ending(match), headless.ending(match)
    what = (
        "has another score, length or metric"
        if there == without
        else f'ends "{there}" there, and "{without}" without'
    )
    detail = f"{unlike.size} of {count} matches differ in a window. Match {match} {what}. "
    if repeats:
        return StepResult(Status.FAILED, detail + "Something in the game depends on being drawn.")
    detail += "The window does not repeat it either, as with a varying frame rate."
    return StepResult(Status.WARNING, detail)


def _in_window(sampler: Sampler, job: Job, headless: Sample, least: int) -> Sample | Failure:
    """Plays the job's first matches."""
    deadline = time.monotonic() + _SECONDS_FOR_WINDOW
    longest = float(headless.rows.outcomes["ticks"].max()) / sampler.game.tick_rate
    rows = play_in_window(job, longest, lambda n: n >= least and time.monotonic() > deadline, sampler.token)
    if isinstance(rows, Failure):
        return rows
    sampler.matches += len(rows.outcomes)
    return Sample.of(rows)
