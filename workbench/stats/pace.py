"""Estimates how long some matches have yet to take."""

import time

# The first second says nothing of the pace: programs start, and cached results arrive all at once.
_WARM_UP_SECONDS = 1.0
_LEAST_SECONDS_SHOWN = 2.0


class Pace:
    def __init__(self) -> None:
        self._began = time.monotonic()
        self._since: tuple[float, int] | None = None

    def time_left(self, done: int, wanted: int) -> str:
        """Returns a text such as "3 min left". It is empty until that is known, and when next to none is."""
        now = time.monotonic()
        if self._since is None or done < self._since[1]:
            self._since = (now, done) if now - self._began > _WARM_UP_SECONDS else None
            return ""
        elapsed = now - self._since[0]
        gained = done - self._since[1]
        left = elapsed * (wanted - done) / gained if gained and elapsed > _WARM_UP_SECONDS else 0
        if left < _LEAST_SECONDS_SHOWN:
            return ""
        if left < 90:
            return f"{left:.0f} s left"
        return f"{left / 60:.0f} min left" if left < 5400 else f"{left / 3600:.1f} h left"
