"""Evolves a brain's weights, with a checkpoint to go on from."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from workbench.analysis.evolving.evolutions import Evolution
from workbench.analysis.evolving.generations import evolutions, extended
from workbench.analysis.evolving.plans import EvolutionSettings, Plan, evolvable, usual_settings
from workbench.api.catalogue import GameChoice, find_game
from workbench.api.runs import Changes, PresetChoice, require_changes, set_up
from workbench.api.tuning import followed
from workbench.engine.halts import Halt
from workbench.engine.outside.editions import edition_of
from workbench.engine.workers import WorkerChoice, Workers
from workbench.files.checkpoints import SUFFIX, read_checkpoint, read_checkpoint_of, write_checkpoint
from workbench.files.library import Library
from workbench.files.presets import require_writable, write_preset
from workbench.files.projects import enclosing_project
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Game
from workbench.model.jobs import Matchup
from workbench.model.names import numbered, plain
from workbench.model.outside import OutsideGame
from workbench.model.presets import Preset
from workbench.model.setups import Setup

_SECONDS_BETWEEN_CHECKPOINTS = 2.0
_BENCHMARKS = ("medium", "hard", "expert")


def evolve(
    game: GameChoice | Setup,
    start: PresetChoice = None,
    *,
    against: Iterable[PresetChoice] | str | None = None,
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
    plan, workers = (
        plan_evolution(set_up(game, start), against, require_changes(set), settings),
        Workers.of(workers),
    )
    output = require_writable(Path(output), plan.game, force) if output else None
    kept = Path(checkpoint).expanduser() if checkpoint else checkpoint_beside(output)
    if output and kept and output.resolve() == kept.resolve():
        raise InputError(f"the preset and the checkpoint cannot both be {output}; name another file")
    folder = Path(champions).expanduser() if champions else None
    if folder and not force and any(folder.glob("generation-*.toml")):
        raise InputError(
            f"{folder} has champions already; name another folder, or use --force to replace them"
        )
    if folder:
        require_writable(folder / "generation-1.toml", plan.game, force)
    first = _resumed(kept, plan, force) if kept and kept.exists() else Evolution(plan)
    evolution = followed(first, checkpointed(first, workers, Halt(), kept), progress)
    if evolution.finished and output:
        write_preset(output, plan.game, evolution.champion(name=name or output.stem))
    for each in evolution.champions if folder and evolution.finished else ():
        assert folder
        write_preset(
            folder / f"generation-{each.generation}.toml", plan.game, evolution.champion(each.generation)
        )
    return evolution


def open_evolution(path: str | Path) -> Evolution:
    return read_checkpoint(Path(path).expanduser(), find_game)


def checkpoint_beside(output: Path | None) -> Path | None:
    return output.with_suffix(SUFFIX) if output else None


def plan_evolution(
    setup: Setup,
    against: Iterable[PresetChoice] | str | None,
    changes: Changes,
    settings: Mapping[str, object],
) -> Plan:
    """Under the rules of `setup`, and with its A if that has weights."""
    game, given = setup.game, {key: value for key, value in settings.items() if value is not None}
    usual = usual_settings(game, EvolutionSettings.read(given)["scheme"])
    benchmarks = _benchmarks(Library(game, enclosing_project(Path())), against)
    return Plan(_matchup(setup, changes), EvolutionSettings.read(given, usual), benchmarks, edition(game))


def edition(game: Game) -> str:
    """Nothing shows whether a program without sources has changed, so only its declaration counts."""
    untracked = isinstance(game, OutsideGame) and not game.sources and game.origin
    return f"{game.version} {untracked.digest if untracked else edition_of(game)}".rstrip()


def checkpointed(
    first: Evolution, workers: Workers, halt: Halt, path: Path | None
) -> Generator[Evolution, None, None]:
    """It is written every few seconds, and however it ends."""
    latest, written, due = first, first, 0.0
    try:
        with closing(evolutions(first, workers, halt)) as later:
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
    player = (matchup := matchup.changed(changes)).players[0]
    if player.brain not in brains:
        raise InputError(
            f"{player.brain.name} has no weights; use one of: {', '.join(each.name for each in brains)}"
        )
    # Founders are drawn at random, so the weights that it came with must not tell two plans apart.
    blank = player.brain.params.defaults().keys() - player.brain.params.searchable()
    player = player.changed({name: player.brain.params.defaults()[name] for name in blank})
    return replace(matchup, players=(player, player))


def why_not_evolvable(game: Game) -> str:
    if game.symmetric:
        return f"no brain of {game.title} has weights, so there is nothing to evolve"
    return f"the two sides of {game.title} have different roles, so members could not play each other"


def _benchmarks(library: Library, wanted: Iterable[PresetChoice] | str | None) -> tuple[Preset, ...]:
    if wanted is None:
        presets = [*filter(None, map(library.shipped, _BENCHMARKS))] or [
            library.find(library.game.opening[1])
        ]
    else:
        with located("against"):
            listed = [wanted] if isinstance(wanted, str | Path) else wanted
            presets = [each if isinstance(each, Preset) else library.find(each or "") for each in listed]
    named: dict[str, Preset] = {}
    for preset in presets:
        name = next(each for each in numbered(preset.name, " ({})") if each not in named)
        named[name] = Preset(name, preset.behaviour)
    return tuple(named.values())


def _resumed(path: Path, plan: Plan, force: bool) -> Evolution:
    try:
        earlier = read_checkpoint_of(path, plan.game)
        with located(path):
            return extended(earlier, plan)
    except InputError as error:
        if force:
            return Evolution(plan)
        raise InputError(f"{error}. To start anew, name another file, or use --force to replace it") from None
