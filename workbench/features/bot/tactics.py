"""Improves a lesson's weights by playing: an evolution strategy, whose candidates meet the same matches."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.stats import rankdata

from workbench.features.bot.controls import InputEffects
from workbench.features.bot.practice import Attempt, Exercise, Lesson, Practice

_PRACTISED = "regular", "beginner"  # They lose sooner than an expert, and so show more in less time.
_SPREAD = 0.7  # A weight is multiplied by e to the power of so much, typically.
_SHRINKING = 0.95
_PAIRS = 8
# These may change sign, so they are moved by so much and not multiplied.
_SIGNED = {"onward": 0.4, "chase": 0.3}
_LIMITS = {"horizon": (0.25, 2.5), "margin": (0.01, 0.6), "use": (0.02, 1)}


def first_tactics(controls: InputEffects) -> Lesson:
    """Distances are shares of half the screen, and the rest are weights against a graze of 1."""
    has_mark = any(controls.shots)
    jump = controls.jump
    airtime = -2 * jump["speed"] / jump["gravity"] if jump else 0
    tactics = {
        "horizon": float(np.clip(1.3 * airtime, 0.6, 1.6)),
        "margin": 0.03 if jump else 0.08,
        "home": 0.5 if not jump else 0 if controls.moves else 0.05,
        "curiosity": 0.2,
        "habit": 0.03,
        "effort": 0.05,
        "onward": 0.0,
        "distance": 0.7 if has_mark else 0.15,
        "chase": 0.0,
        "aiming": 0.4,
    }
    buttons = {
        input: {"use": 1.0, "reach": 3.0} if input in controls.shots else {"use": 0.3, "reach": 0.3}
        for input in controls.buttons
    }
    return {"tactics": tactics, "buttons": buttons}


def openings(lesson: Lesson) -> list[Lesson]:
    """Lists ways to play that are too far apart for small changes to lead from one to the next."""

    def variant(**tactics: float) -> Lesson:
        return lesson | {"tactics": lesson["tactics"] | tactics}

    found = [lesson, variant(margin=3 * lesson["tactics"]["margin"], home=0.1)]
    if lesson["motion"]["jump"] and len(lesson["motion"]["moves"]) > 1:
        found.append(variant(onward=0.5))
    if lesson["buttons"] or lesson["aim"]["by"]:
        found.append(variant(chase=0.5, aiming=1))
    if any(each["reach"] < 1 for each in lesson["buttons"].values()):
        # A sword shows no shot, and it takes nerve to get near enough to find out that it works.
        foes = {
            name: {"attraction": -0.1, "attack": 1}
            for name, each in lesson["kinds"].items()
            if each["attack"]
        }
        buttons = {name: each | {"use": 0.8} for name, each in lesson["buttons"].items()}
        found.append(
            variant(chase=1.5, distance=0.1, home=0) | {"kinds": lesson["kinds"] | foes, "buttons": buttons}
        )
    return found


def merit(attempt: Attempt | None, can_be_won: bool, limit: float) -> tuple[float, ...]:
    """Orders matches by the game's own outcome, and then by how near they came to a better one."""
    if attempt is None:
        return (-1,)
    lasted = attempt.seconds / limit
    health = attempt.notes["health"] if attempt.outcome != "lost" else 0
    if attempt.outcome == "won":
        return 1, health - lasted
    progress = 1 - attempt.notes["to_win"] if can_be_won else 0
    return 0, round(progress, 2), attempt.score or 0, lasted, health


def standings(practice: Practice, lessons: Sequence[Lesson], matches: int) -> Any:
    """Returns each one's mean rank among them, over matches that all of them play."""
    numbers = practice.fresh(max(1, matches // len(lessons)))
    attempts = practice.play(
        [
            Exercise(each | {"seconds": practice.longest}, number, _PRACTISED[number % 2])
            for number in numbers
            for each in lessons
        ]
    )
    merits = [merit(each, bool(practice.match.won), practice.match.seconds) for each in attempts]
    order = {each: rank for rank, each in enumerate(sorted(set(merits)))}
    table = np.reshape([order[each] for each in merits], (len(numbers), len(lessons)))
    return rankdata(table, axis=1).mean(0)


def best_of(practice: Practice, lessons: Sequence[Lesson], matches: int) -> Lesson:
    """A tie goes to the earlier one."""
    return lessons[int(standings(practice, lessons, matches).argmax())]


class TacticsSearch:
    def __init__(self, practice: Practice, lesson: Lesson, seed: int) -> None:
        self._practice = practice
        self._first = lesson
        self._random = np.random.default_rng(seed)
        self._spread = _SPREAD
        self._mean = np.zeros(len(list(self._weights(lesson))))

    @property
    def lesson(self) -> Lesson:
        return self._moved(self._mean)

    def step(self, matches: int) -> None:
        """Plays one generation of about so many matches. Each change is tried in both directions."""
        pairs = int(np.clip(matches // 4, 3, _PAIRS))
        changes = self._spread * self._random.standard_normal((pairs, len(self._mean)))
        changes = np.concatenate([changes, -changes])
        lessons = [self._moved(self._mean + each) for each in changes]
        weights = np.maximum(0, rankdata(standings(self._practice, lessons, matches)) - pairs) ** 1.5
        if weights.any():
            self._mean += weights @ changes / weights.sum()
        self._spread *= _SHRINKING

    def _moved(self, changes: Any) -> Lesson:
        lesson = copy.deepcopy(self._first)
        for (table, name), change in zip(self._weights(lesson), changes, strict=True):
            moved = table[name] + _SIGNED[name] * change if name in _SIGNED else table[name] * np.exp(change)
            table[name] = float(np.clip(moved, *_LIMITS.get(name, (-30, 30))))
        return lesson

    @staticmethod
    def _weights(lesson: Lesson) -> Iterator[tuple[dict[str, float], str]]:
        """Yields those that can make a difference in this game."""
        motion = lesson["motion"]
        idle = set() if motion["jump"] else {"effort"}
        idle |= set() if motion["jump"] and len(motion["moves"]) > 1 else {"onward"}
        idle |= set() if lesson["aim"]["by"] not in ("", "mouse") else {"aiming"}
        yield from ((lesson["tactics"], name) for name in lesson["tactics"] if name not in idle)
        for table in (*lesson["buttons"].values(), *lesson["kinds"].values()):
            yield from ((table, name) for name, weight in table.items() if weight)
