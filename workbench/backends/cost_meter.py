"""Measures what a match costs on this machine, from the matches that are played anyway."""

import threading

from workbench.model.costs import Cost
from workbench.model.game import Brain
from workbench.model.jobs import Matchup

_ENOUGH_MATCHES = 200
_ENOUGH_SECONDS = 2  # Fewer matches are enough if they took this long.
_MEMORY_SECONDS = 10  # Older work fades, because a parameter can change the cost.


class CostMeter:
    """Each pair of brains is measured apart, since one that plans ahead may cost ten times another."""

    def __init__(self) -> None:
        self._totals: dict[frozenset[Brain], tuple[float, float]] = {}
        self._lock = threading.Lock()

    def note(self, brains: frozenset[Brain], seconds: float, matches: int) -> None:
        """One worker has played so many matches in so many seconds."""
        with self._lock:
            earlier_seconds, earlier_matches = self._totals.get(brains, (0, 0))
            kept = 0.5 if earlier_seconds > _MEMORY_SECONDS else 1
            self._totals[brains] = kept * earlier_seconds + seconds, kept * earlier_matches + matches

    def seconds(self, matchup: Matchup) -> float | None:
        """Returns the time that one worker takes for a match, or None until enough have been played."""
        seconds, matches = self._totals.get(matchup.brains, (0, 0))
        is_known = matches >= _ENOUGH_MATCHES or (matches and seconds >= _ENOUGH_SECONDS)
        return seconds / matches if is_known else None

    def cost(self, matchup: Matchup) -> Cost:
        """Until it has been measured, this is the game's assumed cost."""
        seconds = self.seconds(matchup)
        return matchup.game.assumed_cost if seconds is None else Cost.of(seconds)
