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

_Figure = Annotated[float, Field(ge=-1e20, le=1e20)]  # With one seat it may be a score.
_Weight = Annotated[float, Field(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT)]
_Estimate = tuple[_Figure, _Figure | None, _Figure | None] | None
_Generation = Annotated[int, Field(ge=1)]
_Count = Annotated[int, Field(ge=0)]


class CheckpointFile(FileTable):
    game: str
    edition: str  # This is the plan's fingerprint of the game.
    settings: dict[str, Any]
    player: PlayerTable
    rules: dict[str, Any]
    own_rules: list[str] = Field(default_factory=list)
    benchmarks: list[PlayerTable]
    generation: _Generation
    history: list[tuple[_Generation, tuple[_Figure, ...], _Figure, _Figure, _Figure]]
    champions: list[tuple[_Generation, tuple[_Weight, ...], list[_Estimate]]]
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
            (each.generation, each.weights, list(map(_row, each.figures))) for each in evolution.champions
        ],
        "fitness": evolution.fitness.ravel().tolist(),
        "weights": evolution.weights.ravel().tolist(),
    }
    if plan.own_rules:
        content["own_rules"] = plan.own_rules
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
        measurings = 1 if plan.is_solo else len(plan.benchmarks)
        if not (
            (len(file.weights), len(file.fitness)) == (families * members * length, families * members)
            and file.generation <= plan.settings["generations"]
            and {len(each[1]) for each in file.history} == {families}
            and {each[0] for each in file.champions} <= {each[0] for each in file.history}
            and {(len(each[1]), _fits(each[2], plan)) for each in file.champions} == {(length, True)}
            and {len(each[1]) for each in file.champion_failures} <= {measurings}
        ):
            raise InputError("this evolution is damaged: what it holds does not fit its settings")
    failures = {number: (failed, undecided) for number, failed, undecided in file.champion_failures}
    none = (0,) * measurings, False
    champions = tuple(
        Champion(number, weights, tuple(Estimate(*each or ()) for each in rates), *failures.get(number, none))
        for number, weights, rates in file.champions
    )
    weights = np.reshape(file.weights, plan.shape)
    fitness = np.reshape(file.fitness, plan.shape[:2])
    history = tuple(map(GenerationSummary._make, file.history))
    return Evolution(plan, file.generation, weights, fitness, history, champions, file.failed)


def _row(figure: Estimate) -> list[float | None] | None:
    return None if figure.value is None else [figure.value, figure.low, figure.high]


def _fits(rows: list[_Estimate], plan: EvolutionPlan) -> bool:
    """Tells whether these can be the figures of a champion."""
    metrics = plan.yardsticks.values()
    shares = (each for row, metric in zip(rows, metrics, strict=False) if metric.share for each in row or ())
    return len(rows) == len(metrics) and all(each is not None and 0 <= each <= 1 for each in shares)


def _plan(file: CheckpointFile, find_game: GameFinder) -> EvolutionPlan:
    game = find_game(file.game)
    with located("player"):
        player = read_behaviour(file.player, game)
        if player.brain not in evolvable(game):
            raise InputError(f"the brain {player.brain.name} has no weights to evolve")
    with located("rules"):
        matchup = Matchup(game, (player,) * len(game.sides), game.rules.read(file.rules))
        own_rules = tuple(map(game.rules.find, file.own_rules))
    with located("benchmarks"):
        benchmarks = tuple(
            Preset(each.name or "Unnamed", read_behaviour(each, game)) for each in file.benchmarks
        )
    with located("settings"):
        settings = settings_for(player.brain).read(file.settings)
        return EvolutionPlan(matchup, settings, benchmarks, file.edition, own_rules)
