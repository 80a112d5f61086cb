"""What a check of a game has found, so far or in the end."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from workbench.model.game import Game

LABELS = {
    "loads": "Loads",
    "ends": "Ends",
    "repeats": "Repeats with the same seed",
    "varies": "Varies with another seed",
    "responds": "Responds to each parameter",
    "bounds": "Stays in bounds",
    "seats": "Has no seat bias",
    "scenes": "Draws scenes",
    "window": "Plays the same in a window",
}


def steps_for(game: Game | None) -> list[str]:
    """Only a game that has a window of its own can play differently there, and one seat has no bias."""
    applies = {"seats": not game or game.seats > 1, "window": game and game.can.open_window}
    return [name for name in LABELS if applies.get(name, True)]


class Status(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    PASSED = "passed"
    WARNING = "warning"
    FAILED = "failed"
    SKIPPED = "skipped"


class StepResult(NamedTuple):
    status: Status
    detail: str = ""


@dataclass(frozen=True)
class Step:
    name: str
    status: Status = Status.WAITING
    detail: str = ""

    @property
    def label(self) -> str:
        return LABELS[self.name]


@dataclass(frozen=True)
class Checkup:
    game: str  # This is its name, or how it was asked for if it does not load.
    steps: tuple[Step, ...] = tuple(map(Step, steps_for(None)))
    matches: int = 0

    @property
    def finished(self) -> bool:
        return not any(step.status in (Status.WAITING, Status.RUNNING) for step in self.steps)

    @property
    def first_failure(self) -> Step | None:
        return next((step for step in self.steps if step.status is Status.FAILED), None)

    @property
    def passed(self) -> bool:
        """Warnings are no failures."""
        return self.finished and not self.first_failure

    def step(self, name: str) -> Step:
        return {step.name: step for step in self.steps}[name]

    def with_result(self, name: str, result: StepResult) -> Self:
        steps = (Step(name, *result) if step.name == name else step for step in self.steps)
        return replace(self, steps=tuple(steps))

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench check-game --json` prints."""
        return {
            "game": self.game,
            "passed": self.passed,
            "first_failure": self.first_failure and self.first_failure.name,
            "matches": self.matches,
            "steps": [{**vars(step), "label": step.label} for step in self.steps],
        }
