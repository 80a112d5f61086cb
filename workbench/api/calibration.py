"""Fits a player model to recorded matches."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from workbench.analysis.budgets import budgets
from workbench.analysis.designing.calibration import begin_calibration, calibrations
from workbench.analysis.designing.outcomes import Calibration
from workbench.analysis.designing.portraits import person_side
from workbench.api.designs import seed_and_budget
from workbench.api.following import best_so_far
from workbench.api.replays import ReplayChoice, synopses_of
from workbench.api.runs import PresetChoice
from workbench.engine.halts import Halt
from workbench.engine.workers import WorkerChoice, Workers
from workbench.files.library import DEFAULT, Library
from workbench.files.presets import SearchOutput
from workbench.files.projects import enclosing_project
from workbench.model.game import Game
from workbench.model.presets import Preset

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
