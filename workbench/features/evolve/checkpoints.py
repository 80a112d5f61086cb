"""An evolution on disk, as JSON: its plan, its last generation, and what was kept of the earlier ones."""

import json
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from workbench.features.evolve.evolutions import Champion, Evolution, GenerationSummary
from workbench.features.evolve.plans import EvolutionPlan, evolvable, settings_for
from workbench.model.errors import InputError, located
from workbench.model.jobs import Matchup
from workbench.model.presets import Preset
from workbench.model.settings import stored
from workbench.model.weights import LARGEST_WEIGHT
from workbench.stats.intervals import Estimate
from workbench.storage.disk import MAX_KEPT_BYTES, write_text
from workbench.storage.games import GameFinder
from workbench.storage.setups import PlayerTable, read_behaviour
from workbench.storage.tables import FileTable, read_json

SUFFIX = ".evolution"

_Figure = Annotated[float, Field(ge=-1e9, le=1e9)]
_Weight = Annotated[float, Field(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Generation = Annotated[int, Field(ge=1)]
_Count = Annotated[int, Field(ge=0)]


class CheckpointFile(FileTable):
    game: str
    edition: str  # This is the plan's fingerprint of the game.
    settings: dict[str, Any]
    player: PlayerTable
    rules: dict[str, Any]
    benchmarks: list[PlayerTable]
    generation: _Generation
    history: list[tuple[_Generation, tuple[_Figure, ...], _Figure, _Figure, _Figure]]
    champions: list[tuple[_Generation, tuple[_Weight, ...], list[tuple[_Share, _Share, _Share] | None]]]
    fitness: list[_Figure]
    weights: list[_Weight]
    failed: _Count = 0
    champion_failures: list[tuple[_Generation, tuple[_Count, ...], bool]] = Field(default_factory=list)


def write_checkpoint(path: Path, evolution: Evolution) -> None:
    """The evolution must have played a generation."""
    plan = evolution.plan
    assert evolution.weights is not None
    assert evolution.fitness is not None
    content = {
        "format": CheckpointFile.FORMAT,
        "game": plan.game.name,
        "edition": plan.fingerprint,
        "settings": stored(plan.settings),
        "player": plan.matchup.players[0].to_dict(),
        "rules": stored(plan.matchup.rules),
        "benchmarks": [{"name": each.name, **each.behaviour.to_dict()} for each in plan.benchmarks],
        "generation": evolution.generation,
        "history": evolution.history,
        "champions": [
            (each.generation, each.weights, list(map(_rate_row, each.win_rates)))
            for each in evolution.champions
        ],
        "fitness": evolution.fitness.ravel().tolist(),
        "weights": evolution.weights.ravel().tolist(),
    }
    failing = [each for each in evolution.champions if each.undecided or any(each.failed)]
    if evolution.failed or failing:
        content["failed"] = evolution.failed
        content["champion_failures"] = [(each.generation, each.failed, each.undecided) for each in failing]
    lines = ",\n".join(f'"{key}": {json.dumps(item)}' for key, item in content.items())
    write_text(path, f"{{\n{lines}\n}}\n", MAX_KEPT_BYTES)


def read_checkpoint(path: Path, find_game: GameFinder) -> Evolution:
    with located(path):
        file = CheckpointFile.read(read_json(path, MAX_KEPT_BYTES))
        plan = _plan(file, find_game)
        families, members, length = plan.shape
        if not (
            (len(file.weights), len(file.fitness)) == (families * members * length, families * members)
            and file.generation <= plan.settings["generations"]
            and {len(each[1]) for each in file.history} == {families}
            and {each[0] for each in file.champions} <= {each[0] for each in file.history}
            and {(len(each[1]), len(each[2])) for each in file.champions} == {(length, len(plan.benchmarks))}
            and {len(each[1]) for each in file.champion_failures} <= {len(plan.benchmarks)}
        ):
            raise InputError("this evolution is damaged: what it holds does not fit its settings")
    failures = {number: (failed, undecided) for number, failed, undecided in file.champion_failures}
    none = (0,) * len(plan.benchmarks), False
    champions = tuple(
        Champion(number, weights, tuple(Estimate(*each or ()) for each in rates), *failures.get(number, none))
        for number, weights, rates in file.champions
    )
    weights = np.reshape(file.weights, plan.shape)
    fitness = np.reshape(file.fitness, plan.shape[:2])
    history = tuple(map(GenerationSummary._make, file.history))
    return Evolution(plan, file.generation, weights, fitness, history, champions, file.failed)


def _rate_row(rate: Estimate) -> list[float | None] | None:
    return None if rate.value is None else [rate.value, rate.low, rate.high]


def _plan(file: CheckpointFile, find_game: GameFinder) -> EvolutionPlan:
    game = find_game(file.game)
    with located("player"):
        player = read_behaviour(file.player, game)
        if player.brain not in evolvable(game):
            raise InputError(f"the brain {player.brain.name} has no weights to evolve")
    with located("rules"):
        matchup = Matchup(game, (player, player), game.rules.read(file.rules))
    with located("benchmarks"):
        benchmarks = tuple(
            Preset(each.name or "Unnamed", read_behaviour(each, game)) for each in file.benchmarks
        )
    with located("settings"):
        settings = settings_for(player.brain).read(file.settings)
        return EvolutionPlan(matchup, settings, benchmarks, file.edition)
