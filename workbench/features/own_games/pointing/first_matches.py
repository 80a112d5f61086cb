"""Plays one match of a game that has just been set up, as proof that the choices work."""

import time
from pathlib import Path
from typing import NamedTuple, cast

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.godot.starts import project_folder
from workbench.backends.external.programs import Program, play_requests
from workbench.backends.external.protocol import requests_of
from workbench.features.run.api import set_up
from workbench.model.errors import GameError
from workbench.model.external import ProgramGame
from workbench.model.failures import Failure, FailureKind
from workbench.model.jobs import Setup
from workbench.storage.games import load_game


class FirstMatch(NamedTuple):
    player: str  # This preset played it.
    outcome: str | None = None  # It is None if the match failed.
    seconds: float | None = None
    score: float | None = None
    real_seconds: float | None = None
    failure: str | None = None

    def __str__(self) -> str:
        if self.failure:
            return f"It failed: {self.failure}"
        ending = "neither won nor lost in" if self.outcome == "timeout" else f"{self.outcome} after"
        score = "" if self.score is None else f", with a score of {self.score:,g}"
        took = f"Playing it took {self.real_seconds:.1f} s."
        return f"The {self.player} player {ending} {self.seconds:.1f} s{score}. {took}"


def first_setup(path: Path, seed: int = 0) -> Setup:
    """The supplied bot can press keys at random before it has learnt anything."""
    game = cast(ProgramGame, load_game(path))
    assert game.pointing.match
    is_new = not (project_folder(game.command, path) / game.pointing.match.bot).exists()
    player = "random" if game.can.train_bot and is_new else game.opening[1]
    return set_up(game, "default", player, matches=1, seed=seed)


def first_match(path: Path, seed: int, token: CancelToken) -> FirstMatch:
    setup = first_setup(path, seed)
    player = setup.title(1).lower()
    began = time.monotonic()
    try:
        ((_, answer),), *_ = play_requests(
            Program.of(cast(ProgramGame, setup.game)), [*requests_of(setup.job)], token
        )
    except GameError as error:
        return FirstMatch(player, failure=str(error))
    if isinstance(answer, Failure):
        return FirstMatch(
            player,
            failure=answer.reason
            if answer.kind is FailureKind.CRASH and "res://" in answer.reason
            else answer.with_last_output,
        )
    score = answer["scores"][-1] if "scores" in answer else None
    return FirstMatch(player, answer["outcome"], answer["seconds"], score, time.monotonic() - began)
