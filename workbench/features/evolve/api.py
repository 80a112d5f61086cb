"""Evolves a brain's weights, with a checkpoint to go on from, and keeps the runs of the Evolve tab."""

import logging
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from workbench.backends.cancellation import CancelToken, time_limit
from workbench.backends.external.source_hash import known_source_hash, shows_changes
from workbench.backends.tasks import best_so_far
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.evolve.checkpoints import SUFFIX, read_checkpoint, write_checkpoint
from workbench.features.evolve.evolutions import Evolution
from workbench.features.evolve.generations import (
    ChangedGameError,
    extend_to,
    play_generations,
    remeasure_champion,
)
from workbench.features.evolve.plans import EvolutionPlan, evolvable, read_settings
from workbench.features.run.api import Changes, PresetChoice, require_changes, set_up
from workbench.folders import home_folder
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Game
from workbench.model.jobs import Matchup, Setup
from workbench.model.names import file_stem, numbered, plain
from workbench.model.presets import Preset
from workbench.model.settings import Values
from workbench.stats.wording import changed_values
from workbench.storage.disk import locked, rename_without_replacing
from workbench.storage.games import GameChoice, GameFinder, find_game
from workbench.storage.presets import PresetLibrary, read_preset, require_writable, write_preset
from workbench.storage.projects import enclosing_project

_UNTRACKED = "the game lists no sources, so nothing shows whether it has changed since"

_SECONDS_BETWEEN_CHECKPOINTS = 2.0
_BENCHMARKS = ("medium", "hard", "expert")
_CHAMPION_FILE = "generation-{}.toml"


def evolve(
    game: GameChoice | Setup,
    start: PresetChoice = None,
    *,
    against: Iterable[PresetChoice] | PresetChoice = None,
    set: Changes | None = None,
    output: str | Path | None = None,
    name: str | None = None,
    champions: str | Path | None = None,
    checkpoint: str | Path | None = None,
    force: bool = False,
    minutes: float | str | None = None,
    workers: WorkerChoice = None,
    progress: Callable[[Evolution], object] | None = None,
    **settings: object,
) -> Evolution:
    """Evolves the weights of a brain, and returns the evolution. After Ctrl+C it returns what it has.

    Args:
        game: The game's name or path, or a setup that gives the rules and A.
        start: The preset that gives the brain, and all its parameters but the weights.
        against: The presets that champions are measured against. They have no part in training.
            With one seat there are none, and champions are measured alone.
        set: Changes to all members or to the rules, such as {"a.max_t": 0.4, "rules.drag": 0.2}.
        output: A .toml file in which to save the last champion as a preset.
        name: That preset's name. It defaults to its file's.
        champions: A folder in which to save the earlier champions too.
        checkpoint: The file to keep the evolution in, and to go on from. By default it is beside `output`.
        force: Whether to replace files that are in the way, and start anew if a checkpoint does not fit.
        minutes: A time after which it stops as after Ctrl+C, but saves the champions that it has.
        workers: Who plays the matches: a number of workers, or a `Workers`.
        progress: It is called with the evolution after each generation.
        **settings: Any of scheme, families, survivors, haste, hidden, mutation, dependence, matches,
            generations and seed, as `workbench evolve --help` explains them.
    """
    plan = plan_evolution(set_up(game, start), against, require_changes(set), settings)
    _warn_of_idle_settings(plan)
    _warn_of_other_rules(plan)
    output = Path(output).expanduser() if output else None
    folder = Path(champions).expanduser() if champions else None
    checkpoint = Path(checkpoint).expanduser() if checkpoint else checkpoint_beside(output)
    if output and checkpoint and output.resolve() == checkpoint.resolve():
        raise InputError(f"the preset and the checkpoint cannot both be {output}; name another file")
    workers = Workers.of(workers)
    earlier = first = Evolution(plan)
    old_champions = [*folder.glob(_CHAMPION_FILE.format("[0-9]*"))] if folder else []
    with time_limit(minutes) as token:
        if checkpoint and checkpoint.exists():
            earlier, first = _resumed(checkpoint, plan, workers, token, force)
        for path in filter(None, [output, *old_champions, folder and folder / _CHAMPION_FILE.format(1)]):
            require_writable(path, plan.game, force or _holds_champion(path, earlier))
        evolution = best_so_far(first, follow_evolution(first, workers, token, checkpoint), progress)

    is_over = evolution.finished or (time.monotonic() >= token.deadline and evolution.champions)
    if is_over and output:
        write_preset(output, plan.game, evolution.champion(name=name or output.stem))
    if is_over and folder:
        paths = {folder / _CHAMPION_FILE.format(each.generation): each for each in evolution.champions}
        for path, each in paths.items():
            write_preset(path, plan.game, evolution.champion(each.generation))
        for path in old_champions if force else ():
            if path not in paths and path.stem.rpartition("-")[2].isdigit():
                path.unlink()
    return evolution


def open_evolution(path: str | Path) -> Evolution:
    """Reads the evolution that the checkpoint at `path` holds."""
    return read_checkpoint(Path(path).expanduser(), find_game)


def read_evolution(path: Path, game: Game) -> Evolution:
    """Reads a checkpoint, which must be one of `game`."""

    def this_game(name: str | None) -> Game:
        if not game.answers_to(name or ""):
            raise InputError(f"it is an evolution of {quoted(name)}, not of {game.title}")
        return game

    return read_checkpoint(path, this_game)


def game_of_evolution(path: Path, find_game: GameFinder) -> Game:
    return read_checkpoint(path, find_game).plan.game


def champion_in(path: Path, evolution: Evolution) -> int | None:
    """Returns the last generation whose champion the preset at `path` is, if any."""
    try:
        player = read_preset(path, evolution.plan.game).behaviour
    except InputError:
        return None
    generations = (each.generation for each in reversed(evolution.champions))
    return next((each for each in generations if player == evolution.champion(each).behaviour), None)


def checkpoint_beside(output: Path | None) -> Path | None:
    return output.with_suffix(SUFFIX) if output else None


def plan_evolution(
    setup: Setup,
    against: Iterable[PresetChoice] | PresetChoice,
    changes: Changes,
    settings: Mapping[str, object],
) -> EvolutionPlan:
    """Plans an evolution under the rules of `setup`, and with its A if that has weights."""
    game = setup.game
    given = {key: value for key, value in settings.items() if value is not None}
    matchup = _matchup(setup, changes)
    values = read_settings(game, matchup.players[0].brain, given)
    benchmarks = _benchmarks(PresetLibrary(game, enclosing_project(Path())), against)
    return EvolutionPlan(matchup, values, benchmarks, _fingerprint(game), tuple(setup.presets[0].rules))


def follow_evolution(
    first: Evolution, workers: Workers, token: CancelToken, path: Path | None
) -> Generator[Evolution, None, None]:
    """Yields each generation. The checkpoint is locked, and written every few seconds and at any end."""
    latest = written = first
    due = 0.0
    with locked(path, timeout=0) if path else nullcontext():
        try:
            with closing(play_generations(first, workers, token)) as later:
                for latest in later:
                    if path and time.monotonic() >= due:
                        write_checkpoint(path, latest)
                        written = latest
                        due = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
                    yield latest
        finally:
            if path and latest is not written:
                write_checkpoint(path, latest)


def follow_run(first: Evolution, workers: Workers, token: CancelToken, path: Path) -> Iterator[Evolution]:
    """Follows one of the user's runs, as `new_run` or `resume_run` has prepared it."""
    try:
        yield from follow_evolution(remeasure_champion(first, workers, token), workers, token, path)
    finally:
        if path.is_file() and not path.stat().st_size:  # No generation was played.
            path.unlink()


def list_runs(game: Game) -> list[Path]:
    """Lists the user's runs, the latest first. A run is a checkpoint that the user did not have to name."""
    found = (path for path in _runs_folder(game).glob(f"*{SUFFIX}") if path.is_file() and path.stat().st_size)
    return sorted(found, key=lambda path: (path.stat().st_mtime_ns, path), reverse=True)


def new_run(plan: EvolutionPlan) -> Path:
    """Makes an empty checkpoint at once, so that another window cannot take its name."""
    folder = _runs_folder(plan.game)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        numbers = count(len(list_runs(plan.game)) + 1)
        number = next(each for each in numbers if not any(folder.glob(f"run-{each}-*")))
        path = folder / f"run-{number}-{plan.settings['scheme']}-seed-{plan.settings['seed']}{SUFFIX}"
        path.touch(exist_ok=False)
    except OSError as error:
        raise InputError(f"{folder}: cannot keep a checkpoint there: {error.strerror}") from None
    return path


def resume_run(shown: Evolution, path: Path, settings: Values, trusted: bool) -> Evolution:
    """Returns the run ready to go on under `settings`, from its checkpoint if that has got further.

    A game that cannot show changes must be `trusted` to have none.
    """
    game = shown.plan.game
    if shown.plan.fingerprint != _fingerprint(game):
        raise ChangedGameError(f"{game.title} has changed since, so this run cannot go on; start another")
    if not (shows_changes(game) or trusted):
        raise InputError(f"{_UNTRACKED}. If it has not, tick “This once” in Workers and cluster")
    kept = shown
    with suppress(InputError):  # Then what is on show is all there is.
        kept = read_evolution(path, game)
    if kept.plan.differences(shown.plan):
        raise InputError(f"{path.name} now holds another run; open that, or start a new one")
    furthest = kept if kept.generation > shown.generation else shown
    return extend_to(furthest, replace(furthest.plan, settings=settings))


def rename_run(path: Path, name: str) -> Path:
    """Returns the new path. It never replaces a file."""
    if not (stem := file_stem(name)):
        raise InputError("a run's name needs a letter or a digit")
    renamed = path.with_name(stem + SUFFIX)
    if renamed != path:
        with locked(path, timeout=0):
            try:
                rename_without_replacing(path, renamed)
            except OSError as error:
                why = "another run has that name" if renamed.exists() else error.strerror
                raise InputError(f"the run cannot be renamed: {why}") from None
    return renamed


def discard_run(path: Path, remove: Callable[[Path], None]) -> None:
    """Has `remove` take the checkpoint away, unless another window or command is playing it."""
    with locked(path, timeout=0):
        remove(path)


def _runs_folder(game: Game) -> Path:
    return home_folder() / "evolutions" / game.name


def _fingerprint(game: Game) -> str:
    return f"{game.version} {known_source_hash(game)}".rstrip()


def _matchup(setup: Setup, changes: Changes) -> Matchup:
    game = setup.game
    player = setup.matchup.players[0]
    if len(game.roles) > 1:
        raise InputError(
            f"the two sides of {game.title} have different roles, so members could not play each other"
        )
    if not (brains := evolvable(game)):
        raise InputError(f"no brain of {game.title} has weights, so there is nothing to evolve")
    if foreign := [key for key in changes if plain(key.partition(".")[0]) == "b"]:
        game.require_b()
        raise InputError(
            f"{quoted(foreign[0])}: members play each other, so there is no B; a. changes them all"
        )
    before = player if player.brain in brains else player.switched(brains[0])
    matchup = setup.matchup.with_player(0, before).changed(changes)
    player = matchup.players[0]
    if player.brain not in brains:
        names = ", ".join(each.name for each in brains)
        raise InputError(f"{player.brain.name} has no weights; use one of: {names}")
    # The first generation is random, so the weights that it came with must not tell two plans apart.
    blank = player.brain.params.defaults().keys() - player.brain.params.searchable()
    if player.brain is before.brain and any(player.params[name] != before.params[name] for name in blank):
        raise InputError("an evolution begins with random weights, so they cannot be set")
    player = player.changed({name: player.brain.params.defaults()[name] for name in blank})
    return replace(matchup, players=(player,) * len(game.sides))


def _warn_of_idle_settings(plan: EvolutionPlan) -> None:
    defaults = read_settings(plan.game, plan.matchup.players[0].brain, {"scheme": plan.settings["scheme"]})
    for name, why in plan.idle_settings.items():
        if plan.settings[name] != defaults[name]:
            logging.getLogger("workbench").warning("%s has no effect. %s", name, why)


def _warn_of_other_rules(plan: EvolutionPlan) -> None:
    """Champions are measured under the rules that they are bred for, whatever a benchmark brings."""
    rules = plan.matchup.rules
    for preset in plan.benchmarks:
        if other := changed_values(plan.game.rules, {**rules, **preset.rules}, rules):
            text = (
                "%s was tuned with %s, but plays under the evolution's rules. --set rules.NAME changes them."
            )
            logging.getLogger("workbench").warning(text, preset.name, ", ".join(other))


def _benchmarks(library: PresetLibrary, wanted: Iterable[PresetChoice] | PresetChoice) -> tuple[Preset, ...]:
    if wanted is None and library.game.seats == 1:
        return ()
    if wanted is None:
        shipped = [*filter(None, map(library.shipped, _BENCHMARKS))]
        presets = shipped or [library.find(library.game.opening[1])]
    else:
        with located("against"):
            listed = [wanted] if isinstance(wanted, str | Path | Preset) else wanted
            presets = [each if isinstance(each, Preset) else library.find(each or "") for each in listed]
    named: dict[str, Preset] = {}
    for preset in presets:
        name = next(each for each in numbered(preset.name, " ({})") if each not in named)
        named[name] = Preset(name, preset.behaviour, rules=preset.rules)
    return tuple(named.values())


def _resumed(
    path: Path, plan: EvolutionPlan, workers: Workers, token: CancelToken, force: bool
) -> tuple[Evolution, Evolution]:
    """Returns the evolution as the file has it, and as it is ready to follow `plan`."""
    try:
        earlier = read_evolution(path, plan.game)
        with located(path):
            first = extend_to(earlier, plan)
    except InputError as error:
        problem = f"{error}. Give those to go on"
    else:
        problem = f"{path}: {_UNTRACKED}. Use --resume to go on if it has not"
        if shows_changes(plan.game) or workers.resume:
            try:
                return earlier, remeasure_champion(first, workers, token)
            except ChangedGameError as error:
                problem = f"{path}: {error}. Undo the change to go on"
    if force:
        return Evolution(plan), Evolution(plan)
    raise InputError(f"{problem}, name another file, or use --force to start anew")


def _holds_champion(path: Path, evolution: Evolution) -> bool:
    """Such a file is this evolution's to write again. One with an edited value is the user's."""
    return champion_in(path, evolution) is not None
