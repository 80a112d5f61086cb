"""Decides when a match has had enough real time, and whether it then was stuck or only slow."""

from dataclasses import dataclass

from workbench.model.failures import Failure, FailureKind

_MOST_TIMEOUTS = 10  # A match that keeps advancing may take so many times its timeout.
_ENDLESS_SECONDS = 3600  # With so much game time it gets no more than its timeout, as it may never end.
_NEARLY_LATE = 0.5  # If a match that finished took this share of the timeout, a late one is only slow.

_REMEDY = "raise timeout_seconds, or make the match shorter"


@dataclass
class Durations:
    """All starts of a program share this."""

    longest: float | None = None  # Of the matches that have finished, one took so much real time.


class MatchTimer:
    """Times the matches of one start of a program. Each `now` is in real seconds."""

    def __init__(self, timeout: float, durations: Durations, now: float) -> None:
        self._timeout = timeout
        self._durations = durations
        self._began = self._advanced = now
        self._game_seconds: float | None = None

    def note_results(self, count: int, now: float) -> None:
        self._durations.longest = max(self._durations.longest or 0, (now - self._began) / count)
        self._began = self._advanced = now
        self._game_seconds = None

    def note_progress(self, game_seconds: float | None, now: float) -> None:
        if game_seconds != self._game_seconds:
            self._game_seconds = game_seconds
            self._advanced = now

    def failure(self, now: float) -> Failure | None:
        """Returns None while the match may go on."""
        taken = now - self._began
        if taken <= self._timeout:
            return None
        if self._game_seconds is None:
            return self._silent_failure()
        played = f"{self._game_seconds:,.0f} s of game time"
        if now - self._advanced > self._timeout:
            reason = f"it hung some time after {played}, and got no further in {self._timeout:g} s"
            return Failure(FailureKind.HANG, f"{reason}; look for an endless loop")
        going = f"it was still advancing after {taken:,.0f} s, at {played}"
        if self._game_seconds > _ENDLESS_SECONDS:
            return Failure(
                FailureKind.SLOW, f"{going}; give the match a time limit, or raise timeout_seconds"
            )
        if taken > _MOST_TIMEOUTS * self._timeout:
            return Failure(FailureKind.SLOW, f"{going}; {_REMEDY}")
        return None

    def _silent_failure(self) -> Failure:
        """A program that reports no progress is judged by its other matches."""
        late = f"no result was written and flushed within {self._timeout:g} s"
        if (longest := self._durations.longest) is None:
            return Failure(FailureKind.HANG, f"{late}. It is stuck or only slow; if slow, {_REMEDY}")
        others = f"as other matches took up to {longest:,.1f} s"
        if longest > _NEARLY_LATE * self._timeout:
            return Failure(FailureKind.SLOW, f"{late}. It is probably not stuck, {others}; {_REMEDY}")
        advice = "look for an endless loop, or raise timeout_seconds if a match can be that much longer"
        return Failure(FailureKind.HANG, f"{late}. It probably hung, {others}; {advice}")
