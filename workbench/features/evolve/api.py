"""Evolves a brain's weights, with a checkpoint to go on from."""

import logging
import time
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.source_hash import known_source_hash, shows_changes
from workbench.backends.tasks import best_so_far
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.evolve.checkpoints import (
    SUFFIX,
    read_checkpoint,
    read_checkpoint_of,
    write_checkpoint,
)
from workbench.features.evolve.evolutions import Evolution
from workbench.features.evolve.generations import ChangedGameError, evolutions, extended, remeasured
from workbench.features.evolve.plans import EvolutionPlan, evolvable, read_settings
from workbench.features.run.api import Changes, PresetChoice, require_changes, set_up
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Game
from workbench.model.jobs import Matchup
from workbench.model.names import numbered, plain
from workbench.model.presets import Preset
from workbench.model.setups import Setup
from workbench.storage.catalogue import GameChoice, find_game
from workbench.storage.disk import locked
from workbench.storage.library import Library
from workbench.storage.presets import read_preset, require_writable, write_preset
from workbench.storage.projects import enclosing_project

UNTRACKED = "the game lists no sources, so nothing shows whether it has changed since"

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
    workers: WorkerChoice = None,
    progress: Callable[[Evolution], object] | None = None,
    **settings: object,
) -> Evolution:
    """`start` gives the brain and all but its weights. It goes on from its `checkpoint`, if that is there."""
    plan = plan_evolution(set_up(game, start), against, require_changes(set), settings)
    _warn_of_idle_settings(plan)
    output, folder, kept = (
        Path(each).expanduser() if each else None for each in (output, champions, checkpoint)
    )
    kept = kept or checkpoint_beside(output)
    if output and kept and output.resolve() == kept.resolve():
        raise InputError(f"the preset and the checkpoint cannot both be {output}; name another file")
    workers = Workers.of(workers)
    earlier, first = (
        _resumed(kept, plan, workers, force) if kept and kept.exists() else (Evolution(plan),) * 2
    )
    old_champions = [*folder.glob(_CHAMPION_FILE.format("[0-9]*"))] if folder else []
    for path in filter(None, [output, *old_champions, folder and folder / _CHAMPION_FILE.format(1)]):
        require_writable(path, plan.game, force or _holds_champion(path, earlier))

    evolution = best_so_far(first, checkpointed(first, workers, CancelToken(), kept), progress)
    if evolution.finished and output:
        write_preset(output, plan.game, evolution.champion(name=name or output.stem))
    if evolution.finished and folder:
        numbers = {
            folder / _CHAMPION_FILE.format(each.generation): each.generation for each in evolution.champions
        }
        for path, number in numbers.items():
            write_preset(path, plan.game, evolution.champion(number))
        for path in old_champions if force else ():
            if path not in numbers and path.stem.rpartition("-")[2].isdigit():
                path.unlink()
    return evolution


def open_evolution(path: str | Path) -> Evolution:
    return read_checkpoint(Path(path).expanduser(), find_game)


def checkpoint_beside(output: Path | None) -> Path | None:
    return output.with_suffix(SUFFIX) if output else None


def plan_evolution(
    setup: Setup,
    against: Iterable[PresetChoice] | PresetChoice,
    changes: Changes,
    settings: Mapping[str, object],
) -> EvolutionPlan:
    """Under the rules of `setup`, and with its A if that has weights."""
    game, given = setup.game, {key: value for key, value in settings.items() if value is not None}
    matchup = _matchup(setup, changes)
    values = read_settings(game, matchup.players[0].brain, given)
    benchmarks = _benchmarks(Library(game, enclosing_project(Path())), against)
    return EvolutionPlan(matchup, values, benchmarks, version_of(game))


def version_of(game: Game) -> str:
    return f"{game.version} {known_source_hash(game)}".rstrip()


def checkpointed(
    first: Evolution, workers: Workers, token: CancelToken, path: Path | None
) -> Generator[Evolution, None, None]:
    """It is written every few seconds, and however it ends. Nobody else can write it meanwhile."""
    latest, written, due = first, first, 0.0
    with locked(path, timeout=0) if path else nullcontext():
        try:
            with closing(evolutions(first, workers, token)) as later:
                for latest in later:
                    if path and time.monotonic() >= due:
                        write_checkpoint(path, written := latest)
                        due = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
                    yield latest
        finally:
            if path and latest is not written:
                write_checkpoint(path, latest)


def _matchup(setup: Setup, changes: Changes) -> Matchup:
    game, player = setup.game, setup.matchup.players[0]
    if not (brains := evolvable(game)):
        raise InputError(why_not_evolvable(game))
    if foreign := [key for key in changes if plain(key.partition(".")[0]) == "b"]:
        raise InputError(
            f"{quoted(foreign[0])}: members play each other, so there is no B; a. changes them all"
        )
    matchup = setup.matchup.with_player(0, player if player.brain in brains else player.switched(brains[0]))
    before, player = matchup.players[0], (matchup := matchup.changed(changes)).players[0]
    if player.brain not in brains:
        raise InputError(
            f"{player.brain.name} has no weights; use one of: {', '.join(each.name for each in brains)}"
        )
    # Founders are drawn at random, so the weights that it came with must not tell two plans apart.
    blank = player.brain.params.defaults().keys() - player.brain.params.searchable()
    if player.brain is before.brain and any(player.params[name] != before.params[name] for name in blank):
        raise InputError("an evolution begins with random weights, so they cannot be set")
    player = player.changed({name: player.brain.params.defaults()[name] for name in blank})
    return replace(matchup, players=(player, player))


def _warn_of_idle_settings(plan: EvolutionPlan) -> None:
    usual = read_settings(plan.game, plan.matchup.players[0].brain, {"scheme": plan.settings["scheme"]})
    for name, why in plan.idle_settings.items():
        if plan.settings[name] != usual[name]:
            logging.getLogger("workbench").warning("%s has no effect. %s", name, why)


def why_not_evolvable(game: Game) -> str:
    if game.symmetric:
        return f"no brain of {game.title} has weights, so there is nothing to evolve"
    return f"the two sides of {game.title} have different roles, so members could not play each other"


def _benchmarks(library: Library, wanted: Iterable[PresetChoice] | PresetChoice) -> tuple[Preset, ...]:
    if wanted is None:
        presets = [*filter(None, map(library.shipped, _BENCHMARKS))] or [
            library.find(library.game.opening[1])
        ]
    else:
        with located("against"):
            listed = [wanted] if isinstance(wanted, str | Path | Preset) else wanted
            presets = [each if isinstance(each, Preset) else library.find(each or "") for each in listed]
    named: dict[str, Preset] = {}
    for preset in presets:
        name = next(each for each in numbered(preset.name, " ({})") if each not in named)
        named[name] = Preset(name, preset.behaviour)
    return tuple(named.values())


def _resumed(path: Path, plan: EvolutionPlan, workers: Workers, force: bool) -> tuple[Evolution, Evolution]:
    """As the file has it, and ready to follow `plan`."""
    try:
        earlier = read_checkpoint_of(path, plan.game)
        with located(path):
            first = extended(earlier, plan)
    except InputError as error:
        problem = f"{error}. Give those to go on"
    else:
        problem = f"{path}: {UNTRACKED}. Use --resume to go on if it has not"
        if shows_changes(plan.game) or workers.resume:
            try:
                return earlier, remeasured(first, workers, CancelToken())
            except ChangedGameError as error:
                problem = f"{path}: {error}. Undo the change to go on"
    if force:
        return Evolution(plan), Evolution(plan)
    raise InputError(f"{problem}, name another file, or use --force to start anew")


def _holds_champion(path: Path, evolution: Evolution) -> bool:
    """Then this evolution wrote it, and may write it again. One with an edited value is the user's."""
    try:
        player = read_preset(path, evolution.plan.game).behaviour
    except InputError:
        return False
    return any(player == evolution.champion(each.generation).behaviour for each in evolution.champions)
