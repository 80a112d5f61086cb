"""Records matches, opens replays, and takes them over."""

import math
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from workbench import system_libraries
from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.compilation import compiled_loop
from workbench.backends.compiled.live_match import LiveMatch
from workbench.backends.compiled.recordings import Recording
from workbench.backends.external import replays as films
from workbench.backends.external.replays import ExternalReplay, record_external
from workbench.backends.tasks import last_of
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.replay.archives import SUFFIX, SavedReplay, read_replay, read_synopsis, write_replay
from workbench.features.replay.clips import Clips, find_clips
from workbench.features.replay.measures import Measures, counts, measures
from workbench.features.run.api import Changes, PresetChoice, match_number, set_up, watch
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import SIDES, Game, require_side
from workbench.model.names import find_name, plain
from workbench.model.plots import Spread
from workbench.model.replays import Progress, Replay, Synopsis, unheeded
from workbench.model.setups import Setup
from workbench.model.stepped import SteppedGame, stepped
from workbench.stats.queries import Query, behind, dying, lasting, notable, with_margin, with_total
from workbench.storage.catalogue import GameChoice, find_game, game_names
from workbench.storage.disk import require_free
from workbench.storage.paths import files_under, typed_path

# Other features may use these, besides what is defined here.
__all__ = ["SUFFIX", "counts", "measures", "read_synopsis"]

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
    """One of the matches that `run` counts, or else a match that is being watched or played."""
    if not isinstance(game, LiveMatch):
        setup = set_up(game, a, b, set=set, seed=seed)
        if not setup.game.can.be_stepped:
            return record_external(setup, match_number(match), CancelToken())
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
    films.show(set_up(game, a, b, set=set, seed=seed), match_number(match), CancelToken())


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
    """Look through the matches that `run` counts."""
    setup, workers = set_up(game, a, b, set=set, matches=matches, seed=seed), Workers.of(workers)
    with located(quoted(what)):
        search = _parse(setup.game, str(what))
    return last_of(find_clips(setup.job, search, workers, CancelToken()), progress)


def _parse(game: Game, text: str) -> Query:
    key, _, value = text.partition("=")
    spreads = [plot.total for plot in game.plots if isinstance(plot, Spread)]
    own = {plain(name) for name in ("deaths", *game.role(0).metrics) if not (value and name in spreads)}
    prefix, dot, name = (f"a.{key}" if plain(key) in own else key).partition(".")
    if dot:
        side = SIDES.index(find_name(prefix, SIDES, "prefix"))
        name = find_name(name, ["deaths", *game.role(side).metrics], "metric")
        cause = "" if name == "deaths" else game.role(side).metrics[name].cause
        if name == "deaths" or cause:
            place = _numbers(value, ",", f"{key}=X,Y") if value else None
            return dying(game, side, cause, place)
        search = behind(game, side, name)
    else:
        name = find_name(
            key, [*notable(game), "seconds", "margin", *spreads, "a.METRIC", "b.METRIC"], "search"
        )
        if name == "seconds":
            low, high = _numbers(value + "inf" * value.endswith(":"), ":", "seconds=2:3 or seconds=10:")
            if low >= high:
                raise InputError("give the shorter length first")
            return lasting(low, high)
        if name == "margin" or name in spreads:
            return (
                with_margin(_whole(value, name))
                if name == "margin"
                else with_total(name, _whole(value, name))
            )
        search = notable(game)[name]
    if value:
        raise InputError(f"{name} takes no value")
    return search


def _numbers(text: str, separator: str, example: str) -> tuple[float, float]:
    try:
        first, second = map(float, text.split(separator))
        if abs(first) < 1e9 and (abs(second) < 1e9 or (second == math.inf and separator == ":")):
            return first, second
    except ValueError:
        pass
    raise InputError(f"give two numbers, as in {example}")


def _whole(text: str, name: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(f"give a whole number, as in {name}=-2") from None


def save_gif(
    replay: ReplayChoice,
    path: str | Path,
    *,
    stock: int = 1,
    why: bool = True,
    force: bool = False,
    progress: Progress = unheeded,
) -> int:
    """Returns the speed, which is above 1 for a stock that is too long to show as it was played."""
    require_free(Path(path), force)
    if missing := system_libraries.missing():
        raise InputError(system_libraries.advice(missing))
    from workbench.features.replay.ui.gifs import start_qt, write_gif  # Qt is slow to import

    start_qt(offscreen=sys.platform == "linux")  # elsewhere it would have no fonts
    return write_gif(Path(path), as_replay(replay), stock, why, progress)
