"""Fits a player model to recorded matches."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from workbench.backends.budgets import budgets
from workbench.backends.cancellation import Halt
from workbench.backends.following import best_so_far
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.design.api import seed_and_budget
from workbench.features.design.calibration import begin_calibration, calibrations
from workbench.features.design.calibration_targets import person_side
from workbench.features.design.outcomes import Calibration
from workbench.features.replay.api import ReplayChoice, synopses_of
from workbench.features.run.api import PresetChoice
from workbench.model.game import Game
from workbench.model.presets import Preset
from workbench.storage.library import DEFAULT, Library
from workbench.storage.presets import SearchOutput
from workbench.storage.projects import enclosing_project

_USUAL_MODEL = "regular"


def model_to_fit(game: Game, side: int, project: Path | None) -> Preset:
    """The game's middling player model, or else the default brain of that side."""
    library = Library(game, project)
    usual = library.shipped(_USUAL_MODEL)
    return usual if usual and usual.behaviour.brain in game.role(side).brains else library.find(DEFAULT, side)


def calibrate(
    replays: ReplayChoice | Iterable[ReplayChoice],
    start: PresetChoice = None,
    *,
    output: str | Path | None = None,
    name: str | None = None,
    matches: int | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    force: bool = False,
    progress: Callable[[Calibration], object] | None = None,
) -> Calibration:
    """Fit the parameters of `start` to the person in some replays of one game."""
    game, synopses = synopses_of(replays)
    project, workers = enclosing_project(Path()), Workers.of(workers)
    side = person_side(game, synopses)
    if not isinstance(start, Preset):
        start = (
            model_to_fit(game, side, project) if start is None else Library(game, project).find(start, side)
        )
    first = begin_calibration(
        game, synopses, start, *seed_and_budget(seed, matches, budgets(game).calibration)
    )
    file = SearchOutput(Path(output), game, force, first.to_dict()) if output else None
    found = best_so_far(first, calibrations(first, workers, Halt()), progress)
    preset = replace(found.preset, name=name or (file.path.stem if file else found.preset.name))
    return replace(found, preset=file.save(preset, found.finished) if file and found is not first else preset)
