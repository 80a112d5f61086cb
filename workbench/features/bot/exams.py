"""Measures the bot by the game's own outcome, against doing nothing and pressing at random."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from statistics import mean, median
from typing import Any, Self

from scipy.stats import mannwhitneyu

from workbench.features.bot.practice import BASELINES, PRESETS, SKILLS, Attempt, Exercise, Lesson, Practice
from workbench.model.pointing import PointedMatch

_CLEARLY_BETTER = 1.5  # An expert that has learnt the game does so many times as well as both baselines.
_RISK = 0.05


@dataclass(frozen=True)
class Exam:
    match: PointedMatch
    # They go by preset, and all met the same matches.
    attempts: Mapping[str, tuple[Attempt, ...]] = field(default_factory=lambda: dict.fromkeys(PRESETS, ()))

    def extended(self, practice: Practice, lesson: Lesson, matches: int) -> Self:
        """Returns it with so many more matches of each preset."""
        numbers = practice.fresh(matches)
        played = practice.play([Exercise(lesson, number, preset) for preset in PRESETS for number in numbers])
        attempts = {
            preset: (*self.attempts[preset], *filter(None, played[place * matches : (place + 1) * matches]))
            for place, preset in enumerate(PRESETS)
        }
        return replace(self, attempts=attempts)

    @property
    def measure(self) -> str:
        """Names the figure that judges it. In a game that can be won, nothing else counts."""
        return "win_rate" if self.match.won else "score" if self.match.score else "median_seconds"

    def figures(self, preset: str) -> dict[str, float | None]:
        """A median that is the time limit means at least so long."""
        attempts = self.attempts[preset]
        averages = {"win_rate": mean, "score": mean, "median_seconds": median}
        wanted = {"win_rate": self.match.won, "score": self.match.score, "median_seconds": True}
        return {
            name: average(self._values(preset, name)) if attempts else None
            for name, average in averages.items()
            if wanted[name]
        }

    def figure(self, preset: str) -> float:
        return self.figures(preset)[self.measure] or 0

    @property
    def baseline(self) -> str:
        return max(BASELINES, key=self.figure)

    @property
    def has_learnt(self) -> bool:
        return self.beats_baselines(self.measure)

    def beats_baselines(self, measure: str) -> bool:
        figures = {each: self.figures(each)[measure] or 0 for each in PRESETS}
        expert, baseline = SKILLS[-1], max(BASELINES, key=figures.__getitem__)
        ours, theirs = (self._values(each, measure) for each in (expert, baseline))
        is_better = figures[expert] > _CLEARLY_BETTER * figures[baseline]
        return bool(is_better and theirs and mannwhitneyu(ours, theirs, alternative="greater").pvalue < _RISK)

    @property
    def is_in_order(self) -> bool:
        """Of two that win as often, the quicker is better."""
        haste = -1 if self.match.won and all(map(self.figure, SKILLS)) else 0
        figures = [
            (self.figure(each), haste * (self.figures(each)["median_seconds"] or 0)) for each in SKILLS
        ]
        return figures == sorted(figures) and figures[0] < figures[-1]

    @property
    def is_too_easy(self) -> bool:
        best = "won" if self.match.won else "timeout"
        outcomes = {each.outcome for skill in SKILLS for each in self.attempts[skill]}
        return outcomes == {best} and not self.is_in_order

    def to_dict(self) -> dict[str, Any]:
        presets = {name: {"matches": len(each), **self.figures(name)} for name, each in self.attempts.items()}
        return {
            "learnt": self.has_learnt,
            "in_order": self.is_in_order,
            "measure": self.measure,
            "presets": presets,
        }

    def _values(self, preset: str, measure: str) -> list[float]:
        return [
            {
                "win_rate": float(each.outcome == "won"),
                "score": each.score or 0,
                "median_seconds": each.seconds,
            }[measure]
            for each in self.attempts[preset]
        ]
