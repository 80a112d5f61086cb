"""Forms a first opinion of each kind of thing, from what came of touching it and of shooting at it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from workbench.features.bot.practice import Attempt, Lesson

OTHERS = "*"  # It stands for the kinds that practice never met, such as the enemies of a late wave.

_OWN_SHOT = "own"  # The notes give the player's shots this kind.
_MOST_KINDS = 24
_HARMFUL = 0.07  # So many of the touches did harm, at least.
_OWN = 0.6  # So many of them first appeared beside the player.
_VULNERABLE = 0.15  # So many of the shots that came near it hit it.
_TAKEN = 0.15  # So many were gone after a touch. A near miss counts as a touch too.
_ENOUGH_TOUCHES = 4  # After so many without harm, even a thing that moves is trusted.


class Experience:
    """Adds up the bot's notes on each kind."""

    def __init__(self, shots: Iterable[str]) -> None:
        self._shots = set(shots)
        self._counts = defaultdict[str, Counter[str]](Counter)
        self._harms = Counter[tuple[str, tuple[str, ...]]]()
        self._seconds = 0.0

    def add(self, attempts: Iterable[Attempt | None]) -> None:
        for attempt in filter(None, attempts):
            self._seconds += attempt.seconds
            self._harms.update((each["of"], tuple(each["touched"])) for each in attempt.notes["harms"])
            for kind, counts in attempt.notes["kinds"].items():
                self._counts[kind].update(counts)
        self._counts.pop(_OWN_SHOT, None)
        kinds = self._counts.items()
        self._shots |= {kind for kind, each in kinds if each["births_at_player"] > _OWN * each["births"]}

    @property
    def shots(self) -> list[str]:
        """The player fires these, with an input or without."""
        return sorted(self._shots)

    def opinions(self) -> Lesson:
        risks = self._risks()
        common = sorted(self._counts, key=lambda kind: -self._counts[kind]["looks"])[:_MOST_KINDS]
        found = {kind: self._opinion(kind, risks.get(kind, 0)) for kind in sorted({*common, *self._shots})}
        return found | {OTHERS: {"attraction": -1.0, "attack": 0.5}}

    def curiosities(self) -> Lesson:
        """Returns opinions that send it to touch what it knows too little about."""
        risks = self._risks()
        return {
            kind: {"attraction": 1, "attack": 0}
            for kind, counts in self._counts.items()
            if counts["touches"] < _ENOUGH_TOUCHES and risks[kind] < _HARMFUL
            if counts["looks"] and not (counts["creatures"] or counts["as_goal"] or kind in self._shots)
        }

    def _risks(self) -> Any:
        """Estimates the chance that a touch of each kind does harm, by expectation-maximisation.

        The kinds that were touched before a harm share the blame with each other and with the clock.
        So a wall is cleared of the bites taken beside it, and a coin of the time that runs out.
        """
        risks: Any = dict.fromkeys(self._counts, 1.0)
        for _ in range(50):
            blame: Any = Counter()
            for (of, touched), count in self._harms.items():
                total = sum(risks[each] for each in touched) + self._harms[of, ()] / self._seconds
                blame.update({each: count * risks[each] / total for each in touched})
            risks = {kind: blame[kind] / (counts["touches"] + 1) for kind, counts in self._counts.items()}
        return risks

    def _opinion(self, kind: str, risk: float) -> dict[str, float]:
        counts = self._counts[kind]
        touches = counts["touches"]
        is_vulnerable = counts["hits"] > _VULNERABLE * counts["shots_near"]
        is_taken = counts["taken"] > _TAKEN * touches or counts["wins"] > _TAKEN * touches
        is_moving = counts["moving"] > 0.5 * counts["looks"]
        is_creature = counts["creatures"] > 0
        is_trusted = (is_taken or touches >= _ENOUGH_TOUCHES) and not is_creature
        if kind in self._shots:  # These were fired by an enemy, or else far from the player's body.
            return {"attraction": -1.0 if risk > _HARMFUL else 0, "attack": 0}
        if counts["as_goal"]:
            is_foe = is_creature or is_vulnerable or risk > _HARMFUL
            return {"attraction": -1.0, "attack": 2.0} if is_foe else {"attraction": 1.0, "attack": 0}
        if risk > _HARMFUL or (is_moving and not is_trusted) or (is_vulnerable and counts["hits"] > touches):
            return {"attraction": -1.0, "attack": 1.0 if is_vulnerable else 0.1}
        # What it has never reached may be the way out.
        return {
            "attraction": 1.0 if is_taken else 0 if touches else 0.1,
            "attack": 0.3 if (is_moving or is_creature) and not is_taken else 0,
        }
