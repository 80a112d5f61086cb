"""Forms a first opinion of each kind of thing, from what came of touching it and of shooting at it."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from workbench.features.bot.practice import Attempt, Lesson

OTHERS = "*"  # It stands for the kinds that practice never met, such as the enemies of a late wave.

_MOST_KINDS = 24
_HARMFUL = 0.2  # So many of the touches did harm, at least.
_TAKEN = 0.15  # So many were gone after a touch. A near miss counts as a touch too.
_ENOUGH_TOUCHES = 4  # After so many without harm, even a thing that moves is trusted.


class Experience:
    """Adds up the bot's notes on each kind."""

    def __init__(self, shots: Iterable[str]) -> None:
        self._shots = set(shots)
        self._counts = defaultdict[str, Counter[str]](Counter)

    def add(self, attempts: Iterable[Attempt | None]) -> None:
        for attempt in filter(None, attempts):
            for kind, counts in (attempt.notes["kinds"] or {}).items():
                self._counts[kind].update(counts)

    @property
    def own(self) -> list[str]:
        """The player fires these, with an input or without."""
        automatic = (
            kind for kind, each in self._counts.items() if each["births_at_player"] > 0.8 * each["births"]
        )
        return sorted({*self._shots, *automatic})

    def opinions(self) -> Lesson:
        own = self.own
        common = sorted(self._counts, key=lambda kind: -self._counts[kind]["looks"])[:_MOST_KINDS]
        found = {kind: self._opinion(kind, own) for kind in sorted({*common, *own})}
        return found | {OTHERS: {"attraction": -1.0, "attack": 0.5}}

    def _opinion(self, kind: str, own: Container[str]) -> dict[str, float]:
        counts = self._counts[kind]
        touches = counts["touches"]
        is_harmful = counts["harms"] > _HARMFUL * touches
        is_taken = counts["taken"] > _TAKEN * touches or counts["wins"] > _HARMFUL * touches
        is_moving = counts["moving"] > 0.5 * counts["looks"]
        is_trusted = is_taken or touches >= _ENOUGH_TOUCHES
        if kind in own:
            return {"attraction": 0, "attack": 0}
        if is_harmful or (is_moving and not is_trusted) or counts["shot"] > touches:
            return {"attraction": -1.0, "attack": 1.0 if counts["shot"] else 0.1}
        # What it has never reached may be the way out.
        return {
            "attraction": 1.0 if is_taken else 0 if touches else 0.1,
            "attack": 0.3 if is_moving and not is_taken else 0,
        }
