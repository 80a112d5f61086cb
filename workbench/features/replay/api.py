"""Records matches, opens replays, and takes them over."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workbench.backends.cancellation import Halt
from workbench.backends.compiled.compilation import compiled_loop
from workbench.backends.compiled.live_match import LiveMatch
from workbench.backends.compiled.recordings import Recording
from workbench.backends.external import replays as films
from workbench.backends.external.replays import Film, film
from workbench.features.replay.archives import SUFFIX, SavedReplay, read_replay, read_synopsis, write_replay
from workbench.features.replay.measures import Measures, measures
from workbench.features.run.api import Changes, PresetChoice, match_number, set_up, watch
from workbench.model.errors import InputError, located, quoted
from workbench.model.external import OutsideGame
from workbench.model.game import Game, require_side
from workbench.model.replays import Progress, Replay, Synopsis, unheeded
from workbench.model.setups import Setup
from workbench.model.stepped import SteppedGame, stepped
from workbench.storage.catalogue import GameChoice, find_game, game_names
from workbench.storage.disk import require_free
from workbench.storage.paths import files_under, typed_path

ReplayChoice = Replay | str | Path


def record(
    game: GameChoice | Setup | LiveMatch,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    match: int | str = 0,
    set: Changes | None = None,
    seed: int | str | None = None,
) -> Recording | Film:
    """One of the matches that `run` counts, or else a match that is being watched or played."""
    if not isinstance(game, LiveMatch):
        setup = set_up(game, a, b, set=set, seed=seed)
        if isinstance(setup.game, OutsideGame):
            return film(setup, match_number(match), Halt())
        game = watch(setup, match)
    compiled_loop(game.game)
    return Recording(game.script())


def show(
    game: GameChoice | Setup,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    match: int | str = 0,
    set: Changes | None = None,
    seed: int | str | None = None,
) -> None:
    """Have a program play one match in its own window, and wait for that to close."""
    films.show(set_up(game, a, b, set=set, seed=seed), match_number(match), Halt())


def save_replay(
    replay: ReplayChoice, path: str | Path, *, force: bool = False, progress: Progress = unheeded
) -> None:
    require_free(Path(path), force)
    write_replay(Path(path), as_replay(replay), progress)


def open_replay(path: str | Path, *, progress: Progress = unheeded) -> SavedReplay:
    """It needs no game, and runs none."""
    return read_replay(Path(path), progress)


def as_replay(given: ReplayChoice) -> Replay:
    return given if isinstance(given, Replay) else open_replay(given)


def take_over(
    replay: ReplayChoice, frame: int, setup: Setup | None = None, *, person: int | None = None
) -> LiveMatch:
    """The match as it stood at this frame, to go on under `setup`, or with a person for one side."""
    match = playable(as_replay(replay)).resume(frame)
    if setup and setup.game is not match.setup.game:
        raise InputError(f"the replay is of {match.setup.game.title}, and the setup of {setup.game.title}")
    if match.over:
        raise InputError("the match is over at this frame; take over from an earlier one")
    setup = setup or match.setup
    if person is not None:
        if setup.person == 1 - require_side(person):
            raise InputError("a person plays the other side of this replay; give a setup with an AI for it")
        setup = setup.with_person(person)
    match.take_over(setup)
    return match


def playable(replay: Replay, progress: Progress = unheeded) -> Recording:
    """The replay as today's game plays it. It is refused unless that is the match that was saved."""
    if isinstance(replay, Recording):
        return replay
    if not isinstance(replay, SavedReplay):
        raise InputError("its game plays whole matches by itself, so this can only be watched")
    with located(replay.path.name):
        game, saved = game_of(replay.synopsis), replay.synopsis
        compiled_loop(game)
        recording = Recording(replay.script(game), progress)
        # Parameters and totals may have been added since, without a change of play.
        if replace(recording.synopsis, start=saved.start, totals=saved.totals, names=saved.names) != saved:
            raise InputError(
                f"{game.title} no longer plays this match as it was saved, so it can only be watched"
            )
        return recording


def game_of(synopsis: Synopsis) -> SteppedGame:
    """The installed game that can play a replay on."""
    if synopsis.game not in game_names():
        raise InputError(f"the game {quoted(synopsis.game)} is not installed, so this can only be watched")
    game = stepped(find_game(synopsis.game))
    if synopsis.game_version != game.version:
        raise InputError(
            f"this is from version {synopsis.game_version} of {game.title}, not {game.version}, "
            "so it can only be watched"
        )
    return game


def measure(replays: ReplayChoice | Iterable[ReplayChoice]) -> Measures:
    """The metrics over some replays of one game, such as a person's matches."""
    return measures(*synopses_of(replays))


def synopses_of(replays: ReplayChoice | Iterable[ReplayChoice]) -> tuple[Game, list[Synopsis]]:
    """A folder stands for all the replays in it."""
    synopses = []
    for each in [replays] if isinstance(replays, ReplayChoice) else replays:
        if isinstance(each, Replay):
            synopses.append(each.synopsis)
        else:
            path = typed_path(each)
            synopses += map(read_synopsis, files_under(path, SUFFIX) if path.is_dir() else [path])
    if not synopses:
        raise InputError("there are no replays; give some .replay files, or a folder that has them")
    if len(names := {each.game for each in synopses}) != 1:
        raise InputError(f"give replays of one game, not of {len(names)}")
    return find_game(names.pop()), synopses
