"""Plays the bot's practice matches, straight in Godot: each brings its lesson, and returns notes."""

import json
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.programs import Program, play_requests
from workbench.backends.external.protocol import MatchRequest, requests_of
from workbench.model.errors import GameError
from workbench.model.external import ProgramGame
from workbench.model.failures import Failure
from workbench.model.jobs import Job, Matchup
from workbench.model.presets import Behaviour
from workbench.model.settings import stored
from workbench.storage.presets import PresetLibrary

SKILLS = "beginner", "regular", "expert"
BASELINES = "idle", "random"
PRESETS = *BASELINES, *SKILLS

Lesson = dict[str, Any]  # docs/bot.md describes it.


class Exercise(NamedTuple):
    lesson: Lesson
    match: int
    preset: str = "expert"


class Attempt(NamedTuple):
    outcome: str
    seconds: float
    score: float | None
    notes: Mapping[str, Any]


class Practice:
    def __init__(self, game: ProgramGame, seed: int, workers: int, token: CancelToken) -> None:
        assert game.pointing.match
        self.match = game.pointing.match
        self.program = Program.of(game)
        self.token = token
        self.matches = 0
        self.failures: list[Failure] = []
        self.seconds_per_match = 0.0  # It is real time, of the last batch on all workers.
        self.seconds_per_game_second = 0.0
        self.longest = self.match.seconds  # A match of the tactics search is broken off after so long.
        library = PresetLibrary(game)
        self._limits = {name: library.shipped(name) for name in PRESETS}
        players = tuple(Behaviour.of(role.brains[0]) for role in game.roles)
        self._usual = Matchup(game, players, game.rules.defaults())
        self._seed = seed
        self._workers = workers
        self._used = 0

    def fresh(self, count: int) -> range:
        """Returns the numbers of matches that have not been played yet."""
        self._used += count
        return range(self._used - count, self._used)

    def play(self, exercises: Sequence[Exercise]) -> list[Attempt | None]:
        """A match that fails gives None. It raises if all have so far."""
        requests = list(map(self._request, exercises))
        attempts: list[Attempt | None] = [None] * len(requests)

        def play_share(first: int) -> None:
            for answers in play_requests(self.program, requests[first :: self._workers], self.token):
                for index, answer in answers:
                    place = first + index * self._workers
                    self.matches += 1
                    if isinstance(answer, Failure):
                        self.failures.append(requests[place].failed_with(answer))
                    else:
                        score = answer["scores"][-1] if "scores" in answer else None
                        attempts[place] = Attempt(
                            answer["outcome"], answer["seconds"], score, answer["notes"]
                        )

        began = time.monotonic()
        with ThreadPoolExecutor(self._workers) as threads:
            try:
                list(threads.map(play_share, range(self._workers)))
            except BaseException:
                self.token.cancel()  # Or leaving would wait for the other threads.
                raise
        self.token.raise_if_cancelled()
        spent = time.monotonic() - began
        self.seconds_per_match = spent / max(1, len(requests))
        self.seconds_per_game_second = spent / max(1, sum(each.seconds for each in attempts if each))
        if self.failures and len(self.failures) == self.matches:
            raise GameError(f"every match has failed. {self.failures[0].with_last_output}")
        return attempts

    def _request(self, exercise: Exercise) -> MatchRequest:
        (usual,) = requests_of(Job(self._usual, self._seed, range(exercise.match, exercise.match + 1)))
        preset = self._limits[exercise.preset]
        assert preset
        settings = json.loads(f"{{{usual.settings}}}")
        lesson = {"notes": "progress"} | exercise.lesson
        settings["players"][1] |= stored(preset.behaviour.params) | {"lesson": lesson}
        return MatchRequest(usual.match, usual.seed, json.dumps(settings)[1:-1])
