"""Has the supplied bot learn a Godot game, and saves what it has learnt in the project."""

import json
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, cast

from workbench.backends.cancellation import CancelledError, CancelToken
from workbench.backends.external.godot.projects import named_inputs
from workbench.backends.external.godot.starts import project_folder
from workbench.backends.external.programs import Program
from workbench.backends.tasks import best_so_far
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.bot.controls import InputEffects, find_controls
from workbench.features.bot.exams import Exam
from workbench.features.bot.opinions import OTHERS, Experience
from workbench.features.bot.practice import PRESETS, Exercise, Lesson, Practice
from workbench.features.bot.tactics import TacticsSearch, best_of, first_tactics, openings
from workbench.model.errors import InputError
from workbench.model.external import ProgramGame
from workbench.model.failures import Failure
from workbench.model.game import Game
from workbench.model.parameters import Number, Whole
from workbench.storage.disk import write_text
from workbench.storage.games import GameChoice, load_game

USUAL_MINUTES = 2

_FORMAT = 1
_CURIOUS_MATCHES = 8
_CURIOUS_SECONDS = 30  # A match in which it only looks around ends after so much game time.
_GENERATIONS = 12  # It shares its time among fewer if matches are slow.
_GENERATION = 6, 96  # A generation has so many matches, at least and at most.
_FEWEST_PRACTICE_MATCHES = 80  # Where so many would not fit the time, they are broken off early.
_SHORTEST_PRACTICE = 20
_EXAM = 4, 32  # So many are played with each preset.
_PRACTICE_SHARE = 0.6  # The rest of the time is for the choice of the result, and for the exam.


class TrainingStage(StrEnum):
    CONTROLS = "Trying the controls"
    LOOKING = "Looking around"
    PRACTISING = "Practising"
    EXAM = "Measuring each skill"
    DONE = "Done"


@dataclass(frozen=True)
class Training:
    game: ProgramGame
    project: Path
    seed: int = 0
    minutes: float = USUAL_MINUTES
    stage: TrainingStage = TrainingStage.CONTROLS
    matches: int = 0
    share_done: float = 0
    controls: InputEffects | None = None
    lesson: Lesson | None = None  # It is None until it has been saved.
    exam: Exam | None = None
    failures: tuple[Failure, ...] = ()

    @property
    def path(self) -> Path:
        """The lesson is saved here."""
        assert self.game.pointing.match
        return self.project / self.game.pointing.match.bot

    @property
    def finished(self) -> bool:
        return self.stage is TrainingStage.DONE

    @property
    def matches_wanted(self) -> int:
        return round(self.matches / self.share_done) if self.share_done else self.matches

    @property
    def has_learnt(self) -> bool:
        return self.exam is not None and self.exam.has_learnt

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench train-bot --json` prints."""
        return {
            "game": self.game.name,
            "seed": self.seed,
            "file": str(self.path) if self.lesson else None,
            "matches": self.matches,
            "failed": len(self.failures),
            "finished": self.finished,
            **(self.exam.to_dict() if self.exam else {"learnt": False}),
        }


def train_bot(
    game: GameChoice,
    *,
    minutes: float | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    progress: Callable[[Training], object] | None = None,
) -> Training:
    """Has the supplied bot learn a Godot game, and replaces the file of what it has learnt.

    Args:
        game: The game, or its name or path.
        minutes: About how long it may take. With 0 it only tries the controls and looks around.
        seed: This picks the matches. The default is 0.
        workers: How many matches to play at once. It always trains on this machine.
        progress: This is called with the state so far.
    """
    first = plan_training(load_game(game), minutes, seed)
    return best_so_far(first, follow_training(first, Workers.of(workers), CancelToken()), progress)


def plan_training(game: Game, minutes: float | str | None = None, seed: int | str | None = None) -> Training:
    if not game.can.train_bot:
        raise InputError(
            f"{game.title} does not use the supplied bot. It plays Godot games that were set up with "
            "`workbench new-game NAME --kind godot --into PROJECT --scene SCENE --player NODE`"
        )
    game = cast(ProgramGame, game)
    project = project_folder(game.command, Program.of(game).files[0])
    length = Number(0, 0, 600).named("minutes").read(USUAL_MINUTES if minutes is None else minutes)
    return Training(game, project, Whole(0, 0, 2**31 - 1).named("seed").read(seed or 0), length)


def follow_training(first: Training, workers: Workers, token: CancelToken) -> Generator[Training, None, None]:
    """An earlier lesson stays in place until practice is over."""
    practice = Practice(first.game, first.seed, workers.count, token)
    began = time.monotonic()
    state = first

    def seconds_left(share: float = 1) -> float:
        return began + 60 * first.minutes * share - time.monotonic()

    def affordable(seconds: float, least: int, most: int) -> int:
        return max(least, min(most, int(seconds / practice.seconds_per_match)))

    def now(stage: TrainingStage, **changes: Any) -> Training:
        nonlocal state
        share = min(1, 1 - seconds_left() / (60 * first.minutes)) if first.minutes else 0
        changes |= {"matches": practice.matches, "failures": tuple(practice.failures), "share_done": share}
        state = replace(state, stage=stage, **changes)
        return state

    with suppress(CancelledError):
        yield state
        controls = find_controls(practice, named_inputs(first.project))
        if not controls.does_anything:
            yield now(TrainingStage.DONE, controls=controls)
            return
        yield now(TrainingStage.LOOKING, controls=controls)
        lesson = _look_around(practice, controls)
        if first.minutes:
            yield now(TrainingStage.PRACTISING)
            left = seconds_left(_PRACTICE_SHARE)
            affordable_length = left / _FEWEST_PRACTICE_MATCHES / practice.seconds_per_game_second
            practice.longest = max(_SHORTEST_PRACTICE, affordable_length)
            lesson = best_of(practice, openings(lesson), affordable(left / 4, *_GENERATION))
            search = TacticsSearch(practice, lesson, first.seed)
            for generations_left in range(_GENERATIONS, 0, -1):
                yield now(TrainingStage.PRACTISING)
                if (left := seconds_left(_PRACTICE_SHARE)) < _GENERATION[0] * practice.seconds_per_match:
                    break
                search.step(affordable(left / max(1, generations_left / 2), *_GENERATION))
            # With few matches, a change may have looked better only by luck.
            if search.lesson != lesson:
                lesson = best_of(practice, [lesson, search.lesson], affordable(seconds_left() / 5, 4, 64))
        saved = json.loads(
            json.dumps({"format": _FORMAT, **lesson}), parse_float=lambda text: round(float(text), 4)
        )
        write_text(first.path, json.dumps(saved, indent=1, ensure_ascii=False) + "\n")
        if first.minutes:
            yield now(TrainingStage.EXAM, lesson=saved)
            exam = Exam(practice.match).extended(practice, saved, _EXAM[0])
            yield now(TrainingStage.EXAM, exam=exam)
            if more := affordable(seconds_left() / len(PRESETS), 0, _EXAM[1] - _EXAM[0]):
                now(TrainingStage.EXAM, exam=exam.extended(practice, saved, more))
        yield now(TrainingStage.DONE, lesson=saved)


def _look_around(practice: Practice, controls: InputEffects) -> Lesson:
    """First it walks into everything. Then it plays by what that showed, to get further and meet more."""
    lesson = controls.to_lesson() | first_tactics(controls)
    experience = Experience(controls.own_kinds)
    kinds: Lesson = {OTHERS: {"attraction": 1, "attack": 0.1}}
    for _ in range(2):
        looking = {"kinds": kinds, "notes": "kinds", "shots": experience.shots, "seconds": _CURIOUS_SECONDS}
        numbers = practice.fresh(_CURIOUS_MATCHES)
        experience.add(practice.play([Exercise(lesson | looking, each, "regular") for each in numbers]))
        kinds = experience.opinions() | experience.curiosities()
    return lesson | {"kinds": experience.opinions(), "shots": experience.shots}
