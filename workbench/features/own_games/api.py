"""Checks that a game can be measured and tuned."""

from collections.abc import Callable, Iterator
from functools import partial

from workbench.backends.cancellation import Halt
from workbench.backends.following import last_of
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.own_games.checking.checkups import Checkup
from workbench.features.own_games.checking.examinations import checkups
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.storage.catalogue import GameChoice, load_game, require_game
from workbench.storage.library import Library


def check_game(
    game: GameChoice, *, workers: WorkerChoice = None, progress: Callable[[Checkup], object] | None = None
) -> Checkup:
    """`progress` is given the checkup so far as each step begins, and at the end."""
    return last_of(game_checkups(game, Workers.of(workers), Halt()), progress)


def game_checkups(game: GameChoice, workers: Workers, halt: Halt) -> Iterator[Checkup]:
    """Always on this machine. A game that is not there is bad input; one that does not load fails a step."""
    require_game(game)
    wanted = game.name if isinstance(game, Game) else str(game)
    return checkups(wanted, partial(_load, game), workers.count, halt)


def _load(wanted: GameChoice) -> Game:
    library = Library(game := load_game(wanted))
    for entry in library.entries():
        if entry.shelf == "shipped" and entry.problem:
            raise InputError(entry.problem)
    for side, name in enumerate(game.opening):
        library.find(name, side)
    return game
