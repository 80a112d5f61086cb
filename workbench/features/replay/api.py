"""Records matches, opens replays, and takes them over."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from workbench import system_libraries
from workbench.backends.batches import play
from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.compilation import compiled_loop
from workbench.backends.compiled.live_match import LiveMatch
from workbench.backends.compiled.recordings import Recording
from workbench.backends.external.replays import ExternalReplay
from workbench.backends.tasks import last_of
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.replay.clips import Clips, parse_query, search_block
from workbench.features.replay.file_format import (
    SUFFIX,
    SavedReplay,
    read_replay,
    read_synopsis,
    write_feeling,
    write_replay,
)
from workbench.features.replay.library import ReplayEntry, path_for_played
from workbench.features.replay.measures import Measures, is_measurable, measures
from workbench.features.run.api import (
    Changes,
    PresetChoice,
    compile_game,
    match_number,
    record_match,
    set_up,
    show_match,
    watch,
)
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import SIDES, Game, require_side
from workbench.model.jobs import Job, Setup
from workbench.model.replays import Progress, Replay, Script, Synopsis, ignore_progress, stored_settings
from workbench.model.stepped import SteppedGame, stepped
from workbench.stats.queries import Query
from workbench.storage.disk import files_under, require_free, typed_path
from workbench.storage.games import GameChoice, find_game, game_names

# Other features may use these, besides what is defined here.
__all__ = ["SUFFIX", "is_measurable", "measures", "path_for_played", "read_synopsis", "write_feeling"]

ReplayChoice = Replay | str | Path


def record(
    game: GameChoice | Setup | LiveMatch,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    match: int | str = 0,
    set: Changes | None = None,
    seed: int | str | None = None,
) -> Recording | ExternalReplay:
    """Returns a replay of one of the matches that `run` counts.

    Args:
        game: A game, its name, its path or a setup. It may also be a match from `watch` or `take_over`.
        a: Player A's preset, its name or its path.
        b: Player B's preset, its name or its path.
        match: Which match of the run. The first is 0.
        set: Changes to parameters and rules, such as `{"a.max_t": 0.4}`.
        seed: The seed of the run.
    """
    if not isinstance(game, LiveMatch):
        setup = set_up(game, a, b, set=set, seed=seed)
        if not setup.game.can.be_stepped:
            return record_match(Script(setup, match_number(match)), CancelToken())
        game = watch(setup, match)
    compile_game(game.game)
    return record_match(game.script(), CancelToken())


def show(
    game: GameChoice | Setup | Replay,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    match: int | str | None = None,
    set: Changes | None = None,
    seed: int | str | None = None,
) -> str:
    """Has a program play one match in its own window, and waits for that to close.

    If the match of a replay ends otherwise this time, it returns a sentence that says how, and else nothing.

    Args:
        game: A game that has a window of its own, its name, its path or a setup. It may also be a replay
            of a bot's match, or the path of one, which needs no other argument.
        a: Player A's preset, its name or its path.
        b: Player B's preset, its name or its path.
        match: Which match of the run. The first is 0.
        set: Changes to parameters and rules, such as `{"a.max_t": 0.4}`.
        seed: The seed of the run.
    """
    if isinstance(game, str | Path) and Path(game).suffix.lower() == SUFFIX:
        game = open_replay(game)
    if not isinstance(game, Replay):
        return show_match(set_up(game, a, b, set=set, seed=seed), match or 0, CancelToken())
    if set or any(each is not None for each in (a, b, match, seed)):
        raise InputError("a replay has its own players, settings and match; give nothing else with it")
    return show_match(setup_to_show(game), game.synopsis.match, CancelToken(), game.synopsis)


def is_of_bots(synopsis: Synopsis) -> bool:
    """Tells whether its settings and its number decide the match, so that its game can play it again."""
    return synopsis.person is None and not synopsis.changed


def setup_to_show(replay: Replay, game: Game | None = None) -> Setup:
    """Returns the setup that plays a replay's match again. By default its game is found by name."""
    if not is_of_bots(replay.synopsis):
        raise InputError("a person played or changed this match, so the game cannot play it again")
    if isinstance(replay, SavedReplay):
        with located(replay.path.name):
            return replay.setup_in(game or find_game(replay.synopsis.game))
    assert isinstance(replay, Recording | ExternalReplay)
    return replay.setup if isinstance(replay, ExternalReplay) else replay.script.setup


def save_replay(
    replay: ReplayChoice, path: str | Path, *, force: bool = False, progress: Progress = ignore_progress
) -> None:
    """Writes a replay to a file.

    Args:
        replay: A replay, or the path of one.
        path: The file to write.
        force: Whether to replace that file if it exists.
        progress: Is given the share of the work that is done.
    """
    require_free(Path(path), force)
    write_replay(Path(path), as_replay(replay), progress)


def open_replay(path: str | Path, *, progress: Progress = ignore_progress) -> SavedReplay:
    """Reads the replay at `path`, which needs no game. `progress` is given the share that has been read."""
    return read_replay(Path(path), progress)


def as_replay(given: ReplayChoice) -> Replay:
    return given if isinstance(given, Replay) else open_replay(given)


def take_over(
    replay: ReplayChoice, frame: int, setup: Setup | None = None, *, person: int | None = None
) -> LiveMatch:
    """Returns a recorded match as it stood at one frame, to be played on in another way.

    Args:
        replay: A replay, or the path of one.
        frame: The frame to go on from.
        setup: The players and rules to go on with. By default they are the replay's own.
        person: The side that a person takes, which is 0 for A and 1 for B.
    """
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


def playable(replay: Replay, progress: Progress = ignore_progress) -> Recording:
    """Plays a saved replay again in the installed game, and refuses it if that gives another match."""
    if isinstance(replay, Recording):
        return replay
    if not isinstance(replay, SavedReplay):
        raise InputError("its game plays whole matches by itself, so this can only be watched")
    with located(replay.path.name):
        game = game_of(replay.synopsis)
        saved = replay.synopsis
        compiled_loop(game)
        recording = Recording(replay.script(game), progress)
        # Parameters and totals may have been added since, without a change of play.
        again = replace(recording.synopsis, start=saved.start, totals=saved.totals, names=saved.names)
        if replace(again, felt=saved.felt) != saved:
            raise InputError(
                f"{game.title} no longer plays this match as it was saved, so it can only be watched"
            )
        return recording


def game_of(synopsis: Synopsis) -> SteppedGame:
    """Returns the installed game that can play a replay on, or raises InputError."""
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
    """Returns the metrics over `replays` of one game, which may be replays, their files or their folders."""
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
    names = {each.game for each in synopses}
    if len(names) != 1:
        raise InputError(f"give replays of one game, not of {len(names)}")
    return find_game(names.pop()), synopses


def comparable_matches(
    entries: Iterable[ReplayEntry], setup: Setup, side: int, *, any_settings: bool = False
) -> dict[Path, Synopsis]:
    """Picks the matches that tell how a person does in the place of `side`, against the rest of the setup."""
    game = setup.game
    either_side = game.symmetric and game.seats == 2

    def faced(settings: Mapping[str, Any], person: int) -> object:
        """With one seat, the person's side has the level's parameters. With many, bots share that side."""
        others = (settings[SIDES[each]] for each in game.sides if each != person or game.seats != 2)
        return [(each["brain"], each["params"]) for each in others], settings["rules"]

    now = faced(stored_settings(setup), side)
    found = {
        repr(about): (entry.path, about)  # A copy adds nothing.
        for entry in entries
        if (about := entry.synopsis) and about.person is not None and is_measurable(game, about)
        if (either_side or about.person == side) and about.totals[0].get("stocks")
        if any_settings or faced(about.start, about.person) == now
    }
    return dict(found.values())


def find(
    game: GameChoice | Setup,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    what: str = "longest",
    set: Changes | None = None,
    matches: int | None = None,
    seed: int | None = None,
    workers: WorkerChoice = None,
    progress: Callable[[Clips], object] | None = None,
) -> Clips:
    """Looks through the matches that `run` counts for stocks or matches that are worth watching.

    Args:
        game: A game, its name, its path or a setup.
        a: Player A's preset, its name or its path.
        b: Player B's preset, its name or its path.
        what: What to look for, such as "comebacks", "a.blunder_rate" or "seconds=2:3".
        set: Changes to parameters and rules, such as `{"a.max_t": 0.4}`.
        matches: How many matches to look through.
        seed: The seed of the run.
        workers: How many workers play, or a `Workers`. By default there is one for each core.
        progress: Is given the clips so far after each block of matches.
    """
    setup = set_up(game, a, b, set=set, matches=matches, seed=seed)
    workers = Workers.of(workers)
    with located(quoted(what)):
        query = parse_query(setup.game, str(what))
    return last_of(find_clips(setup.job, query, workers, CancelToken()), progress)


def find_clips(job: Job, query: Query, workers: Workers, token: CancelToken) -> Iterator[Clips]:
    """Yields ever fuller clips. It plays the job again, so that a run has to keep nothing for a search."""
    found = Clips(query.title, len(job.matches), 0, 0, ())
    with closing(play(job, partial(search_block, query), workers, token)) as blocks:
        for block in blocks:
            found += block
            yield found


def save_gif(
    replay: ReplayChoice,
    path: str | Path,
    *,
    stock: int = 1,
    why: bool = True,
    force: bool = False,
    progress: Progress = ignore_progress,
) -> int:
    """Writes one stock as an animation, and returns its speed, which is above 1 if the stock is long.

    Args:
        replay: A replay, or the path of one.
        path: The file to write.
        stock: Which stock. The first is 1.
        why: Whether to show why each AI acts.
        force: Whether to replace that file if it exists.
        progress: Is given the share of the work that is done.
    """
    require_free(Path(path), force)
    if missing := system_libraries.missing():
        raise InputError(system_libraries.advice(missing))
    from workbench.features.replay.ui.gifs import start_qt, write_gif  # Qt is slow to import.

    start_qt(offscreen=sys.platform == "linux")  # Offscreen, other systems would have no fonts.
    return write_gif(Path(path), as_replay(replay), stock, why, progress)
