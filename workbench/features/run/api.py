"""Sets up matches from names, and plays them."""

import logging
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.compilation import compiled_loop
from workbench.backends.compiled.live_match import LiveMatch
from workbench.backends.compiled.recordings import Recording
from workbench.backends.external.replays import ExternalReplay, record_external, show
from workbench.backends.external.source_hash import source_hash_of
from workbench.backends.tasks import last_of
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.run.match_tables import match_table
from workbench.folders import BASELINE_FILE, PROJECT_FILE
from workbench.model.errors import InputError
from workbench.model.game import Game, require_side
from workbench.model.jobs import MAX_MATCHES, Job, Setup, enough_matches
from workbench.model.knobs import RULES
from workbench.model.names import plain, require_once
from workbench.model.parameters import Whole
from workbench.model.presets import Preset, require_same_rules
from workbench.model.replays import Progress, Script, Synopsis, ignore_progress
from workbench.model.stepped import stepped
from workbench.stats.baselines import Pinned
from workbench.stats.results import Batch, Result, results
from workbench.storage.disk import require_free
from workbench.storage.games import GameChoice, find_game, load_game
from workbench.storage.presets import DEFAULT, PresetLibrary
from workbench.storage.projects import (
    Project,
    enclosing_project,
    read_project,
    read_project_rules,
    write_pinned,
)

Changes = Mapping[str, object]
PresetChoice = str | Path | Preset | None

_log = logging.getLogger("workbench")


def open_project(folder: str | Path = ".") -> Project:
    """Returns the project in `folder`, or in the nearest folder above it."""
    if found := enclosing_project(Path(folder)):
        return read_project(found, find_game)
    raise InputError(f"there is no {PROJECT_FILE} in {Path(folder).resolve()} or above it")


def set_up(
    game: GameChoice | Setup,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    set: Changes | None = None,
    matches: int | str | None = None,
    seed: int | str | None = None,
    precision: float | str | None = None,
) -> Setup:
    """Returns A against B, under the rules of the project around the working folder if there is one.

    Args:
        game: A game, its name or its path. It may also be a setup, of which only what is given changes.
        a: Player A's preset, its name or its path.
        b: Player B's preset, its name or its path. A game with one seat has no B.
        set: Changes to parameters and rules, such as `{"a.max_t": 0.4, "rules.drag": 0.5}`.
        matches: How many matches to play.
        seed: The number that picks the matches.
        precision: Ends the run once the win rate, the player's or else A's, is known to ± this, such as 0.02.
    """
    project = enclosing_project(Path())
    setup = game if isinstance(game, Setup) else _default_setup(load_game(game), project)
    if b is not None:
        setup.game.require_b()
    for side, wanted in enumerate((a, b)):
        if isinstance(wanted, Preset):
            setup = setup.with_preset(side, wanted)
        elif wanted is not None:
            setup = setup.with_preset(side, PresetLibrary(setup.game, project).find(wanted, side))
    if matches is None and precision is not None:
        matches = enough_matches(precision)
    matchup = setup.matchup.changed(changes := require_changes(set))
    if a is not None or b is not None:
        require_same_rules(setup.presets, rules_named(setup.game, changes))
    job = Job.of(
        matchup,
        matches=len(setup.job.matches) if matches is None else matches,
        seed=setup.job.seed if seed is None else seed,
        precision=setup.job.precision if precision is None else precision,
    )
    return Setup(job, setup.presets)


def run(
    game: GameChoice | Setup,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    set: Changes | None = None,
    matches: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    workers: WorkerChoice = None,
    csv: str | Path | None = None,
    force: bool = False,
    progress: Callable[[Result], object] | None = None,
) -> Result:
    """Plays A against B, and returns every metric with its interval.

    Args:
        game: A game, its name or its path. It may also be a setup, of which only what is given changes.
        a: Player A's preset, its name or its path.
        b: Player B's preset, its name or its path. A game with one seat has no B.
        set: Changes to parameters and rules, such as `{"a.max_t": 0.4}`.
        matches: How many matches to play.
        seed: The number that picks the matches.
        precision: Ends the run once the win rate, the player's or else A's, is known to ± this, such as 0.02.
        workers: How many workers play, or a `Workers`. By default there is one for each core.
        csv: A file to write with one row for each match.
        force: Whether to replace that file if it exists.
        progress: Is given the result so far after each block of matches.
    """
    job = set_up(game, a, b, set=set, matches=matches, seed=seed, precision=precision).job
    workers = Workers.of(workers)
    if csv:
        require_free(Path(csv), force)
    with nullcontext() if csv is None else match_table(Path(csv), job.matchup.game) as add_rows:
        return last_of(results(job, workers, CancelToken(), add_rows), progress)


def start(setup: Setup | str, *, workers: WorkerChoice = None, after: Result | None = None) -> Batch:
    """Starts playing on background threads, and returns at once.

    Args:
        setup: What to play, or the name of a game to play with its defaults.
        workers: How many workers play, or a `Workers`. By default there is one for each core.
        after: The result of a cancelled batch of the same setup, to go on from.
    """
    job = (setup if isinstance(setup, Setup) else set_up(setup)).job
    if after and after.job != job:
        raise InputError("after must be a result of the same setup")
    workers = Workers.of(workers)
    game = job.matchup.game
    if game.can.change_unseen and workers.can_reuse(game):
        after = None  # The game may have changed, so its results are reused only after a sample has repeated.
    return Batch(job, workers, after)


def watch(setup: Setup, match: int | str = 0, *, person: int | None = None) -> LiveMatch:
    """Returns one of the matches that `run` counts, to play a tick at a time.

    Args:
        setup: The players, the rules and the seed.
        match: Which match of the run. The first is 0.
        person: The side that a person takes, which is 0 for A and 1 for B.
    """
    if person is not None:
        setup = setup.with_person(require_side(person))
    return LiveMatch(setup, match_number(match))


def record_match(
    script: Script, token: CancelToken, progress: Progress = ignore_progress
) -> Recording | ExternalReplay:
    """Plays one match of any game, and returns it as a replay."""
    if script.setup.game.can.be_stepped:
        return Recording(script, progress)
    return record_external(script.setup, script.match, token)


def show_match(setup: Setup, match: int | str, token: CancelToken, recorded: Synopsis | None = None) -> str:
    """Has a program play one match in its own window, and says so if it ends otherwise than `recorded`."""
    return show(setup, match_number(match), token, recorded)


def compile_game(game: Game) -> None:
    """Compiles the game unless that has been done, or it is of a kind that needs none."""
    if game.can.be_stepped:
        compiled_loop(stepped(game))


def match_number(given: int | str) -> int:
    return int(Whole(0, 0, MAX_MATCHES - 1).named("match").read(given))


def _default_setup(game: Game, project: Path | None) -> Setup:
    setup = Setup.of(game, *(PresetLibrary(game).find(DEFAULT, side) for side in game.sides))
    return setup.with_rules(read_project_rules(project, game)) if project else setup


def require_changes(given: Changes | None) -> Changes:
    changes = given or {}
    if not isinstance(changes, Mapping) or not all(isinstance(key, str) for key in changes):
        raise InputError('set must be a dict, such as {"a.max_t": 0.4}')
    require_once(changes)
    return changes


def rules_named(game: Game, changes: Changes) -> list[str]:
    """Lists the rules among some changes that are known to be valid."""
    keys = (key.partition(".") for key in changes)
    return [game.rules.find(name) for owner, _, name in keys if plain(owner) == RULES]


def pin_baseline(setup: Setup, result: Result, folder: str | Path = ".") -> Project:
    """Makes a setup the baseline of a project, and returns the project.

    Args:
        setup: The settings that later runs are compared with.
        result: The run of that setup, which is kept as the baseline's figures.
        folder: The project's folder, or one inside it.
    """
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
    return Pinned(result, game.version, source_hash_of(game))
