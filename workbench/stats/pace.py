"""How long some matches have yet to take."""

import time

_WARM_UP = 1.0  # seconds that say nothing of the pace: programs start, and kept results arrive all at once
_WORTH_SAYING = 2.0


class Pace:
    def __init__(self) -> None:
        self._began = time.monotonic()
        self._since: tuple[float, int] | None = None

    def time_left(self, done: int, wanted: int) -> str:
        """Such as "3 min left". Empty until it can be told, and when there is next to none."""
        now = time.monotonic()
        if self._since is None or done < self._since[1]:
            self._since = (now, done) if now - self._began > _WARM_UP else None
            return ""
        elapsed, gained = now - self._since[0], done - self._since[1]
        left = elapsed * (wanted - done) / gained if gained and elapsed > _WARM_UP else 0
        if left < _WORTH_SAYING:
            return ""
        if left < 90:
            return f"{left:.0f} s left"
        return f"{left / 60:.0f} min left" if left < 5400 else f"{left / 3600:.1f} h left"
