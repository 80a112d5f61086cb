"""Opens, saves and checks designs."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.backends.budgets import budgets
from workbench.backends.cancellation import Halt
from workbench.backends.following import last_of
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.design.scorecards import Scorecard, scorecards
from workbench.features.run.api import Changes, PresetChoice, require_changes
from workbench.model.designs import Design
from workbench.model.errors import InputError, located, quoted
from workbench.model.jobs import RunSettings
from workbench.model.presets import Preset
from workbench.storage.catalogue import find_game, games_at_hand
from workbench.storage.design_lookup import find_design
from workbench.storage.designs import DesignFile, design_from, read_design, write_design
from workbench.storage.library import Library
from workbench.storage.projects import enclosing_project, read_project_rules

DesignChoice = str | Path | Design | Mapping[str, Any]


def open_design(design: DesignChoice, start: PresetChoice = None, *, set: Changes | None = None) -> Design:
    """By its name or path, or from a dict with the keys of its file. `start` replaces its starting preset."""
    project = enclosing_project(Path())
    if isinstance(design, str | Path):
        path = find_design(design, games_at_hand(), project)
        project = enclosing_project(path.parent) or project
        design = _in_project(read_design(path, project, find_game), project)
    elif isinstance(design, Mapping):
        file = DesignFile.read({"format": DesignFile.FORMAT, **design})
        design = _in_project(design_from(file, Library(find_game(file.game), project), None), project)
    elif not isinstance(design, Design):
        raise InputError(f"a design is given by its name, its path or a dict, not as {quoted(design)}")
    if start is not None:
        preset = (
            start if isinstance(start, Preset) else Library(design.game, project).find(start, design.side)
        )
        design = replace(design, start=preset)
    return _changed(design, require_changes(set))


def save_design(design: DesignChoice, path: str | Path) -> Design:
    path = Path(path).expanduser()
    return write_design(
        path, open_design(design), enclosing_project(path.parent) or enclosing_project(Path())
    )


def check(
    design: DesignChoice,
    preset: PresetChoice = None,
    *,
    set: Changes | None = None,
    matches: int | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    progress: Callable[[Scorecard], object] | None = None,
) -> Scorecard:
    """Play until each target is met or missed, or for `matches` against each opponent."""
    design = open_design(design, preset, set=set)
    design.require_goals()
    first = Scorecard.of(design, *seed_and_budget(seed, matches, budgets(design.game).check))
    return last_of(scorecards(first, Workers.of(workers), Halt()), progress)


def seed_and_budget(seed: int | str | None, matches: int | str | None, usual: int) -> tuple[int, int]:
    values: Mapping[str, Any] = RunSettings.read(
        {"seed": 0 if seed is None else seed, "matches": usual if matches is None else matches}
    )
    return values["seed"], values["matches"]


def _in_project(design: Design, project: Path | None) -> Design:
    return replace(design, other_rules=read_project_rules(project, design.game)) if project else design


def _changed(design: Design, changes: Changes) -> Design:
    """Changes to the opponents' side apply to each of them."""
    if not changes:
        return design
    opponents = []
    for number, opponent in enumerate(design.opponents):
        with located(f"against {quoted(opponent.name)}"):
            matchup = design.matchup(design.player, number).changed(changes)
        preset = replace(opponent.preset, behaviour=matchup.players[1 - design.side])
        opponents.append(replace(opponent, preset=preset))
    moved = {name: value for name, value in matchup.rules.items() if value != design.all_rules[name]}
    design = replace(design, opponents=tuple(opponents), rules={**design.rules, **moved})
    return design.with_player(matchup.players[design.side])
