"""Opens, saves and checks designs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.backends.cancellation import CancelToken
from workbench.backends.tasks import best_so_far, last_of
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.design.calibration import begin_calibration, calibrations
from workbench.features.design.calibration_targets import person_side
from workbench.features.design.ladders import begin_ladder, ladders
from workbench.features.design.outcomes import Calibration, Ladder, Tuned
from workbench.features.design.scorecards import Scorecard, scorecards
from workbench.features.design.tuning import begin_tuning, tunings
from workbench.features.replay.api import ReplayChoice, synopses_of
from workbench.features.run.api import Changes, PresetChoice, require_changes
from workbench.model.designs import Design, read_level
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Game
from workbench.model.gauges import find_gauge
from workbench.model.jobs import RunSettings
from workbench.model.names import file_stem
from workbench.model.presets import Preset
from workbench.storage.catalogue import find_game, games_at_hand
from workbench.storage.designs import DesignFile, design_from, read_design, write_design
from workbench.storage.drafts import find_design
from workbench.storage.library import DEFAULT, Library
from workbench.storage.presets import SearchOutput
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
    first = Scorecard.of(design, *seed_and_budget(seed, matches, design.game.budgets.check))
    return last_of(scorecards(first, Workers.of(workers), CancelToken()), progress)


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


def tune(
    design: DesignChoice,
    start: PresetChoice = None,
    *,
    output: str | Path | None = None,
    name: str | None = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    force: bool = False,
    progress: Callable[[Tuned], object] | None = None,
) -> Tuned:
    """Search with up to `matches`. The result is saved to `output`, also if it is only the nearest."""
    design, workers = open_design(design, start, set=set), Workers.of(workers)
    first = begin_tuning(design, *seed_and_budget(seed, matches, design.game.budgets.search))
    file = SearchOutput(Path(output), design.game, force, first.to_dict()) if output else None
    tuned = best_so_far(first, tunings(first, workers, CancelToken()), progress)
    if file and tuned is not first:
        file.save(tuned.preset(name or file.path.stem), tuned.finished)
    return tuned


def ladder(
    design: DesignChoice,
    values: Sequence[float | str],
    *,
    metric: str = "win_rate",
    names: Sequence[str] | None = None,
    against: str | None = None,
    tolerance: float | str | None = None,
    start: PresetChoice = None,
    output: str | Path | None = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    force: bool = False,
    progress: Callable[[Ladder], object] | None = None,
) -> Ladder:
    """A preset for each of the `values` of a metric, against one of the design's opponents or its first."""
    design, workers = open_design(design, start, set=set), Workers.of(workers)
    gauge = find_gauge(design.game, metric, design.side)
    with located("values"):
        levels = [
            read_level(gauge, each)
            for each in ([values] if isinstance(values, str | float | int) else values)
        ]
    with located("tolerance"):
        tolerance = None if tolerance is None else read_level(gauge, tolerance)
    opponent = 0 if against is None else design.find_opponent(against)
    first = begin_ladder(
        design,
        gauge,
        levels,
        names,
        opponent,
        tolerance,
        *seed_and_budget(seed, matches, design.game.budgets.search),
    )
    paths = rung_paths(first, Path(output)) if output else []
    files = [SearchOutput(path, design.game, force, first.to_dict()) for path in paths]
    found = best_so_far(first, ladders(first, workers, CancelToken()), progress)
    for file, rung in zip(files, found.rungs, strict=False):
        if rung.tuned:
            file.save(rung.tuned.preset(rung.name), found.finished)
    return found


def rung_paths(ladder: Ladder, folder: Path) -> list[Path]:
    return [folder / f"{file_stem(rung.name)}.toml" for rung in ladder.rungs]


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
        game, synopses, start, *seed_and_budget(seed, matches, game.budgets.calibration)
    )
    file = SearchOutput(Path(output), game, force, first.to_dict()) if output else None
    found = best_so_far(first, calibrations(first, workers, CancelToken()), progress)
    preset = replace(found.preset, name=name or (file.path.stem if file else found.preset.name))
    return replace(found, preset=file.save(preset, found.finished) if file and found is not first else preset)
