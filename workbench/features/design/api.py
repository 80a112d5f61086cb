"""Opens, saves, checks and tunes designs.

Each kind of work has a `plan_` function, which checks the input and returns the result before any match, and
a `follow_` function, which yields ever fuller results after it. The window calls those two, and so do
`check`, `tune`, `ladder`, `reach` and `calibrate`, which the commands call.
"""

from collections.abc import Callable, Container, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from workbench.backends.cancellation import CancelToken, time_limit
from workbench.backends.tasks import best_so_far, last_of
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.design.calibration import (
    FEWEST_MATCHES,
    begin_calibration,
    fit_model,
    fitting_budget,
    person_side,
    plan_forecast,
)
from workbench.features.design.ladders import named_rungs, rung_design, rung_tolerance, tune_rungs
from workbench.features.design.outcomes import Calibration, Forecast, Ladder, Reach, Tuned
from workbench.features.design.reaches import begin_reach, find_ends
from workbench.features.design.scorecards import Scorecard, scorecards
from workbench.features.design.tuning import Tuner, begin_tuning
from workbench.features.design.wording import fitted_text, forecast_text, limits_text, pin_text, standing_text
from workbench.features.replay.api import ReplayChoice, synopses_of
from workbench.features.run.api import Changes, PresetChoice, require_changes, rules_named
from workbench.model.designs import Design, read_level
from workbench.model.errors import GameChangedError, GameError, InputError, located, quoted
from workbench.model.game import Game
from workbench.model.gauges import Gauge, find_gauge
from workbench.model.jobs import RunSettings
from workbench.model.names import file_stem
from workbench.model.presets import Preset
from workbench.model.replays import Synopsis
from workbench.model.settings import Values
from workbench.optimize.observations import observing
from workbench.optimize.optimizer import Optimizer
from workbench.stats.readings import readings
from workbench.storage.designs import DesignFile, design_from, find_design, read_design, write_design
from workbench.storage.games import find_game, loaded_games
from workbench.storage.lookup import Scope
from workbench.storage.presets import DEFAULT, PresetLibrary, SearchOutput
from workbench.storage.projects import enclosing_project, read_project_rules

__all__ = [
    "FEWEST_MATCHES",
    "Calibration",
    "Forecast",
    "Scorecard",
    "fitted_text",
    "fitting_budget",
    "forecast_text",
    "limits_text",
    "pin_text",
    "plan_forecast",
    "standing_text",
]

T = TypeVar("T")
S = TypeVar("S", Tuned, Ladder)
DesignChoice = str | Path | Design | Mapping[str, Any]

_USUAL_MODEL = "regular"


def open_design(design: DesignChoice, start: PresetChoice = None, *, set: Changes | None = None) -> Design:
    """Returns a design, ready to check or tune.

    Args:
        design: Its name, its path, a dict with the keys of its file, or a design.
        start: A preset, or its name or path, to replace the design's starting preset.
        set: Changes such as {"a.max_t": 0.4, "rules.drag": 0.5}. Any to the other side hold for
            each opponent.
    """
    project = enclosing_project(Path())
    if isinstance(design, str | Path):
        path = find_design(design, loaded_games(), project)
        project = enclosing_project(path.parent) or project
        design = _in_project(read_design(path, project, find_game), project)
    elif isinstance(design, Mapping):
        file = DesignFile.read({"format": DesignFile.FORMAT, **design})
        design = _in_project(design_from(file, PresetLibrary(find_game(file.game), project), None), project)
    elif not isinstance(design, Design):
        raise InputError(f"a design is given by its name, its path or a dict, not as {quoted(design)}")
    if start is not None:
        design = replace(design, start=_preset(start, design.game, design.side, project))
    return _changed(design, require_changes(set))


def save_design(design: DesignChoice, path: str | Path) -> Design:
    """Saves the `design` at `path`, replacing any file there, and returns it as saved."""
    path = Path(path).expanduser()
    project = enclosing_project(path.parent) or enclosing_project(Path())
    return write_design(path, open_design(design), project)


def check(
    design: DesignChoice,
    preset: PresetChoice = None,
    *,
    set: Changes | None = None,
    matches: int | str | None = None,
    minutes: float | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    progress: Callable[[Scorecard], object] | None = None,
) -> Scorecard:
    """Plays until each target is met or missed, and returns the scorecard.

    Args:
        design: A design, or its name, its path or a dict, as for `open_design`.
        preset: The preset to check, or its name or path. The default is the design's start.
        set: Changes to make first, such as {"a.max_t": 0.4}, as for `open_design`.
        matches: The most to play against each opponent, in each scenario. The default depends on the game.
        minutes: A time limit, after which it returns what it has.
        seed: This picks the matches. The default is 0.
        workers: How many matches to play at once, or a `Workers`. The default is one for each core.
        progress: This is called with each scorecard on the way.
    """
    design = open_design(design, preset, set=set)
    design.require_goals()
    first = plan_check(design, seed, matches)
    with time_limit(minutes) as token:
        return last_of(follow_check(first, Workers.of(workers), token), progress, first)


def plan_check(design: Design, seed: int | str | None, matches: int | str | None = None) -> Scorecard:
    return Scorecard.of(design, *_seed_and_budget(seed, matches, design.game.budgets.check))


def follow_check(
    first: Scorecard, workers: Workers, token: CancelToken, left_out: Container[int] = ()
) -> Iterator[Scorecard]:
    return scorecards(first, workers, token, left_out)


def tune(
    design: DesignChoice,
    start: PresetChoice = None,
    *,
    output: str | Path | None = None,
    name: str | None = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    minutes: float | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    force: bool = False,
    progress: Callable[[Tuned], object] | None = None,
) -> Tuned:
    """Searches for the parameters nearest to the start that meet the design. Ctrl+C keeps the best so far.

    Args:
        design: A design, or its name, its path or a dict, as for `open_design`.
        start: The preset to begin from, or its name or path. The default is the design's start.
        output: A file to save the result in as a preset, also if it is only the nearest.
        name: The name of that preset. The default is its file's.
        set: Changes to make first, such as {"a.max_t": 0.4}, as for `open_design`.
        matches: The most that the search may play. The last check comes on top.
        minutes: A time limit, after which it returns what it has.
        seed: This picks the matches. The default is 0.
        workers: How many matches to play at once, or a `Workers`. The default is one for each core.
        force: Whether to replace a file that is already at `output`.
        progress: This is called with the best so far.
    """
    design = open_design(design, start, set=set)
    workers = Workers.of(workers)
    first = plan_tuning(design, seed, matches)
    file = SearchOutput(Path(output), design.game, force, first.to_dict()) if output else None
    with time_limit(minutes) as token:
        tuned = best_so_far(first, follow_tuning(first, workers, token), progress)
    tuned = replace(tuned, out_of_time=True) if token.cancelled else tuned
    if file and tuned.matches:
        file.save(tuned.preset(name or file.path.stem), tuned.finished)
    return tuned


def plan_tuning(design: Design, seed: int | str | None = None, matches: int | str | None = None) -> Tuned:
    return begin_tuning(design, *_seed_and_budget(seed, matches, design.search_budget))


def follow_tuning(first: Tuned, workers: Workers, token: CancelToken) -> Generator[Tuned, None, None]:
    def search(workers: Workers) -> Generator[Tuned, None, None]:
        with observing(first.design, first.seed, workers, token) as observations:
            yield from Tuner(first, Optimizer(observations, first.design, first.budget))

    return _despite_edits(first, search, workers)


def ladder(
    design: DesignChoice,
    values: Sequence[float | str],
    *,
    metric: str = "win_rate",
    names: Sequence[str] | None = None,
    against: str | None = None,
    scenario: str | None = None,
    tolerance: float | str | None = None,
    start: PresetChoice = None,
    output: str | Path | None = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    minutes: float | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    force: bool = False,
    progress: Callable[[Ladder], object] | None = None,
) -> Ladder:
    """Tunes a preset for each of several values of a metric, each keeping the design's other targets.

    Args:
        design: A design, or its name, its path or a dict, as for `open_design`.
        values: The metric's value for each rung, such as 0.3 or "30%".
        metric: The name of that metric.
        names: A name for each rung. The default is "Level 1" and so on.
        against: The opponent of the design that the values are against. The default is its first.
        scenario: The scenario that the values are in. The default is none, or else the first.
        tolerance: How far a rung may lie from its value, either way.
        start: The preset to begin from, or its name or path. The default is the design's start.
        output: A folder to save the rungs in as presets.
        set: Changes to make first, such as {"a.max_t": 0.4}, as for `open_design`.
        matches: The most that each rung's search may play.
        minutes: A time limit, after which it returns what it has.
        seed: This picks the matches. The default is 0.
        workers: How many matches to play at once, or a `Workers`. The default is one for each core.
        force: Whether to replace files that are already in `output`.
        progress: This is called with the ladder so far.
    """
    design = open_design(design, start, set=set)
    workers = Workers.of(workers)
    first = plan_ladder(design, values, metric, names, against, tolerance, seed, matches, scenario)
    paths = rung_paths(first, Path(output)) if output else []
    files = [SearchOutput(path, design.game, force, first.to_dict()) for path in paths]
    with time_limit(minutes) as token:
        found = best_so_far(first, follow_ladder(first, workers, token), progress)
    for file, rung in zip(files, found.rungs, strict=False):
        if rung.tuned:
            file.save(rung.tuned.preset(rung.name), found.finished)
    return found


def plan_ladder(
    design: Design,
    values: Sequence[float | str],
    metric: str,
    names: Sequence[str] | None,
    against: str | None,
    tolerance: float | str | None,
    seed: int | str | None,
    matches: int | str | None,
    scenario: str | None = None,
) -> Ladder:
    gauge = find_gauge(design.game, metric, design.side)
    with located("values"):
        given = [values] if isinstance(values, str | float | int) else values
        levels = [read_level(gauge, each) for each in given]
    with located("tolerance"):
        tolerance = None if tolerance is None else read_level(gauge, tolerance)
    condition = design.find_condition(against, scenario)
    seed, budget = _seed_and_budget(seed, matches, design.search_budget)
    rungs = named_rungs(levels, names)
    tolerance = rung_tolerance(design, gauge, levels, tolerance)
    first = Ladder(design, gauge, condition, rungs, tolerance, seed, budget)
    begin_tuning(rung_design(first, levels[0]))  # It refuses a design that cannot be searched.
    return first


def follow_ladder(first: Ladder, workers: Workers, token: CancelToken) -> Generator[Ladder, None, None]:
    def search(workers: Workers) -> Generator[Ladder, None, None]:
        with observing(rung_design(first, first.rungs[0].value), first.seed, workers, token) as observations:
            yield from tune_rungs(first, observations)

    return _despite_edits(first, search, workers)


def rung_paths(ladder: Ladder, folder: Path) -> list[Path]:
    return [folder / f"{file_stem(rung.name)}.toml" for rung in ladder.rungs]


def reach(
    design: DesignChoice,
    metric: str,
    *,
    against: str | None = None,
    scenario: str | None = None,
    start: PresetChoice = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    minutes: float | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    progress: Callable[[Reach], object] | None = None,
) -> Reach:
    """Finds the least and the most that a metric can be, with what the design lets vary. Targets are ignored.

    Args:
        design: A design, or its name, its path or a dict, as for `open_design`.
        metric: Its name as in a target, such as "win_rate" or "match_seconds.median".
        against: The opponent of the design to measure it against. The default is its first.
        scenario: The scenario to measure it in. The default is none, or else the first.
        start: The preset to begin from, or its name or path. The default is the design's start.
        set: Changes to make first, such as {"a.max_t": 0.4}, as for `open_design`.
        matches: About how many to play. The default depends on the game.
        minutes: A time limit, after which it returns what it has.
        seed: This picks the matches. The default is 0.
        workers: How many matches to play at once, or a `Workers`. The default is one for each core.
        progress: This is called as each end is found.
    """
    design = open_design(design, start, set=set)
    gauge = find_gauge(design.game, metric, design.side)
    first = plan_reach(design, gauge, design.find_condition(against, scenario), seed, matches)
    with time_limit(minutes) as token:
        return best_so_far(first, follow_reach(first, Workers.of(workers), token), progress)


def plan_reach(
    design: Design, gauge: Gauge, condition: int, seed: int | str | None, matches: int | str | None = None
) -> Reach:
    return begin_reach(design, gauge, condition, *_seed_and_budget(seed, matches, design.game.budgets.reach))


def follow_reach(first: Reach, workers: Workers, token: CancelToken) -> Generator[Reach, None, None]:
    with observing(first.design, first.seed, workers, token) as observations:
        yield from find_ends(first, observations)


def calibrate(
    replays: ReplayChoice | Iterable[ReplayChoice],
    start: PresetChoice = None,
    *,
    output: str | Path | None = None,
    name: str | None = None,
    matches: int | str | None = None,
    minutes: float | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    force: bool = False,
    progress: Callable[[Calibration], object] | None = None,
) -> Calibration:
    """Fits a player model to the person in some replays, and says how well they pin it down.

    Args:
        replays: Replays of one game, their paths, or a folder of them. The latest comes last.
        start: The player model to begin from, or its name or path. The default is the game's `regular`.
        output: A file to save the result in as a preset.
        name: The name of that preset. The default is its file's.
        matches: About how many to play. The default depends on the game.
        minutes: A time limit, after which it returns what it has.
        seed: This picks the matches. The default is 0.
        workers: How many matches to play at once, or a `Workers`. The default is one for each core.
        force: Whether to replace a file that is already at `output`.
        progress: This is called with the best so far.
    """
    game, synopses = synopses_of(replays)
    workers = Workers.of(workers)
    first = plan_calibration(game, synopses, start, enclosing_project(Path()), seed, matches)
    file = SearchOutput(Path(output), game, force, first.to_dict()) if output else None
    with time_limit(minutes) as token:
        found = best_so_far(first, _with_forecast(first, workers, token), progress)
    preset = replace(found.preset, name=name or (file.path.stem if file else found.preset.name))
    return replace(found, preset=file.save(preset, found.finished) if file and found is not first else preset)


def plan_calibration(
    game: Game,
    synopses: Sequence[Synopsis],
    start: PresetChoice,
    project: Path | None,
    seed: int | str | None,
    matches: int | str | None = None,
) -> Calibration:
    side = person_side(game, synopses)
    library = PresetLibrary(game, project)
    if start is None:  # The game's middling player model is best, if it can play that side.
        usual = library.shipped(_USUAL_MODEL)
        start = usual if usual and usual.behaviour.brain in game.role(side).brains else DEFAULT
    start = _preset(start, game, side, project)
    seed, budget = _seed_and_budget(seed, matches, game.budgets.calibration)
    shipped = [each.preset for each in library.entries(Scope.SHIPPED) if each.preset]
    return begin_calibration(game, synopses, start, shipped, seed, budget)


def follow_calibration(
    first: Calibration, workers: Workers, token: CancelToken
) -> Generator[Calibration, None, None]:
    with observing(first.design, first.seed, workers, token) as observations:
        yield from fit_model(first, observations)


def follow_forecast(first: Forecast, workers: Workers, token: CancelToken) -> Iterator[Forecast]:
    played = tuple(readings(first.jobs, workers, token, first.side))
    if len(played) == len(first.jobs):
        yield replace(first, readings=played)


def _with_forecast(
    found: Calibration, workers: Workers, token: CancelToken
) -> Generator[Calibration, None, None]:
    with closing(follow_calibration(found, workers, token)) as results:
        for found in results:
            yield found
    if found.finished:
        for forecast in follow_forecast(plan_forecast(found, found.recorded[-1].matchup), workers, token):
            yield replace(found, matches=found.matches + forecast.matches, forecast=forecast)


def follow_for(
    minutes: float | None,
    follow: Callable[[T, Workers, CancelToken], Iterable[T]],
    first: T,
    workers: Workers,
    token: CancelToken,
) -> Iterator[T]:
    """Gives any `follow_` function a time limit."""
    with time_limit(minutes, token):
        yield from follow(first, workers, token)


def _despite_edits(
    latest: S, search: Callable[[Workers], Generator[S, None, None]], workers: Workers
) -> Generator[S, None, None]:
    """Searches a snapshot of the game. If that cannot go on after an edit, the best so far is the result."""
    with workers.keeping(latest.design.game) as keeping, closing(search(keeping)) as results:
        snapshot = keeping.snapshot
        try:
            for latest in results:
                yield latest.for_earlier_game() if snapshot and snapshot.has_changed() else latest
        except (GameError, InputError) as error:
            if not (isinstance(error, GameChangedError) or (snapshot and snapshot.has_changed())):
                raise
            yield latest.for_earlier_game(str(error))


def _preset(given: Preset | str | Path, game: Game, side: int, project: Path | None) -> Preset:
    return given if isinstance(given, Preset) else PresetLibrary(game, project).find(given, side)


def _seed_and_budget(seed: int | str | None, matches: int | str | None, usual: int) -> tuple[int, int]:
    given = {"seed": 0 if seed is None else seed, "matches": usual if matches is None else matches}
    values: Mapping[str, Any] = RunSettings.read(given)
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
            other = design.matchup(number).changed(changes).players[1 - design.side]
        opponents.append(replace(opponent, preset=replace(opponent.preset, behaviour=other)))
    matchup = design.matchup(0).changed(changes)
    rules = {name: matchup.rules[name] for name in rules_named(design.game, changes)}
    # What is given here holds everywhere, also over the start's own rules and those of a scenario.
    start = replace(
        design.start, behaviour=matchup.players[design.side], rules=_updated(design.start.rules, rules)
    )
    scenarios = tuple(replace(each, rules=_updated(each.rules, rules)) for each in design.scenarios)
    return replace(
        design, start=start, opponents=tuple(opponents), scenarios=scenarios, rules={**design.rules, **rules}
    )


def _updated(values: Values, changes: Values) -> Values:
    return {name: changes.get(name, value) for name, value in values.items()}
