"""Pins a project's baseline, and gives its figures."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from workbench.backends.external.source_hash import edition_of
from workbench.backends.workers import WorkerChoice
from workbench.features.run.api import open_project, run
from workbench.model.errors import InputError
from workbench.model.setups import Setup
from workbench.stats.baselines import Pinned
from workbench.stats.results import Result
from workbench.storage.baselines import BASELINE_FILE
from workbench.storage.projects import Project, write_pinned

_log = logging.getLogger("workbench")


def pin_baseline(setup: Setup, result: Result, folder: str | Path = ".") -> Project:
    """Make `setup` the baseline of the project in `folder`, and keep `result`, its run, as the figures."""
    project = open_project(folder)
    if result.job != setup.job or setup.game.name != project.setup.game.name:
        raise InputError("a baseline needs a setup of the project's game, and the result of that setup")
    if not result.matches:
        raise InputError("every match failed, so there are no figures to pin")
    project = replace(project, baseline=setup, pinned=_pinned(result))
    write_pinned(project, settings_too=True)
    return project


def with_figures(
    project: Project, *, workers: WorkerChoice = None, progress: Callable[[Result], object] | None = None
) -> Project:
    """A baseline that was written by hand has no figures yet. It is played once, and they are kept."""
    if project.pinned or not project.baseline:
        return project
    if not (result := run(project.baseline, workers=workers, progress=progress)).matches:
        return project
    project = replace(project, pinned=_pinned(result))
    try:
        write_pinned(project)
    except InputError as error:
        _log.warning("The baseline was played in the game as it is now, and could not be kept: %s", error)
    else:
        _log.warning(
            "The baseline was played for the first time. %s keeps its figures from now on.", BASELINE_FILE
        )
    return project


def _pinned(result: Result) -> Pinned:
    game = result.job.matchup.game
    return Pinned(result, game.version, edition_of(game))
