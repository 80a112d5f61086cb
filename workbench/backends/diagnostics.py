"""What it takes to check a game, whatever its kind."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

from workbench.backends.batches import play_each
from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.compilation import compiled_loop
from workbench.backends.compiled.vetting.trials import Aspect, FaultError, trial
from workbench.backends.external.dispatch import Dispatcher
from workbench.backends.external.programs import Program, play_requests
from workbench.backends.external.protocol import (
    ExternalRows,
    MatchRequest,
    MatchResult,
    ResultsByRequest,
    read_answer,
    requests_of,
)
from workbench.backends.external.seat_reads import require_both_ends_read
from workbench.backends.external.source_hash import source_files
from workbench.backends.extremes import as_options, usual_matchup
from workbench.backends.rows import Rows
from workbench.backends.workers import Workers
from workbench.model.external import ExternalGame
from workbench.model.failures import Failure
from workbench.model.game import Game
from workbench.model.jobs import Job
from workbench.model.stepped import stepped

_POLL_SECONDS = 0.05


def require_playable(game: Game, token: CancelToken) -> None:
    """Compiles a stepped game, or makes sure that an external one's sources and program are there."""
    if isinstance(game, ExternalGame):
        program = Program.of(game)
        source_files(program)
        program.command_line()
    else:
        compiled_loop(stepped(game), token)


def vet_thoroughly(game: Game, token: CancelToken) -> None:
    """Tries a game that can be stepped at every limit, and raises a FaultError for what goes wrong."""
    with trial(stepped(game), thorough=True) as await_verdict:
        await_verdict(token)


def recheck(game: Game, workers: Workers, token: CancelToken) -> None:
    """Plays some of the workers' earlier matches again, so that they notice if the game has changed."""
    if isinstance(game, ExternalGame):
        Dispatcher(game, workers, token).recheck()


def play_unaudited(
    game: Game, jobs: Sequence[Job], concurrency: int, aspect: Aspect, token: CancelToken
) -> list[Rows]:
    """Plays just these matches, and never from the cache. One that fails is a FaultError of that `aspect`."""
    if isinstance(game, ExternalGame):
        return _play_external(game, jobs, concurrency, aspect, token)
    played = play_each(enumerate(jobs), lambda rows: rows, Workers(concurrency), token, allow_copies=True)
    return [rows for _, rows in played]


def require_every_seat_read(game: Game, concurrency: int, token: CancelToken) -> int:
    """Tries each parameter of a symmetric game that repeats exactly, and returns the matches it took."""
    if not isinstance(game, ExternalGame):  # A stepped game's brains each get their own.
        return 0
    played = list[MatchRequest]()

    def play(requests: Sequence[MatchRequest]) -> ResultsByRequest:
        played.extend(requests)
        results = _play_requests(game, requests, concurrency, token, on_failure=lambda *_: None)
        return {requests[index]: result for index, result in results.items()}

    matchup = usual_matchup(game)
    names = list(matchup.players[0].params)
    require_both_ends_read(matchup, names, play, most_groups=len(names))
    return len(played)


def _play_external(
    game: ExternalGame, jobs: Sequence[Job], concurrency: int, aspect: Aspect, token: CancelToken
) -> list[Rows]:
    wanted = [(job, request) for job in jobs for request in requests_of(job)]

    def blame(index: int, failure: Failure) -> None:
        message = f"{failure} (with {as_options(wanted[index][0].matchup)})\n{failure.output}"
        raise FaultError(message.strip(), aspect)

    results = _play_requests(game, [request for _, request in wanted], concurrency, token, blame)
    in_order = (results[index] for index in range(len(wanted)))
    return [ExternalRows.of(job, [next(in_order) for _ in job.matches]) for job in jobs]


def _play_requests(
    game: ExternalGame,
    wanted: Sequence[MatchRequest],
    concurrency: int,
    token: CancelToken,
    on_failure: Callable[[int, Failure], None],
) -> dict[int, MatchResult]:
    """Returns the results by their requests' positions."""
    results: dict[int, MatchResult] = {}
    stop = CancelToken()

    def play(chunk: range) -> None:
        with closing(play_requests(Program.of(game), [wanted[index] for index in chunk], stop)) as played:
            for at, raw in (each for answers in played for each in answers):
                if isinstance(answer := read_answer(game, wanted[chunk[at]], raw), Failure):
                    on_failure(chunk[at], answer)
                else:
                    results[chunk[at]] = answer

    with ThreadPoolExecutor(concurrency, "matches") as pool:
        try:
            running = {
                pool.submit(play, range(first, len(wanted), concurrency)) for first in range(concurrency)
            }
            while running:
                token.raise_if_cancelled()
                done, running = wait(running, _POLL_SECONDS)
                for future in done:
                    future.result()
        finally:
            stop.cancel()
    return results
