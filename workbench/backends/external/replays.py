"""Shows one match of an external game: as a replay of the scenes that it reports, or in its own window."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.drawings import Drawings
from workbench.backends.external.godot.starts import HURRY, uses_addon
from workbench.backends.external.programs import Program, play_requests, show_request
from workbench.backends.external.protocol import Answer, ExternalRows, MatchResult, read_answer, requests_of
from workbench.backends.loading import is_outdated
from workbench.backends.rows import Rows, points_of
from workbench.model.errors import GameError, InputError
from workbench.model.external import ExternalGame, ProgramGame
from workbench.model.failures import Failure
from workbench.model.jobs import Job, Setup
from workbench.model.replays import (
    Event,
    Progress,
    Replay,
    Script,
    Span,
    Synopsis,
    ignore_progress,
    stored_settings,
)
from workbench.model.scenes import Scene

_DRAWING_SLOWDOWN = 3  # Drawing a match takes at most so many times as long as playing it.
_WINDOW_SLOWDOWN = 10  # Without a graphics card, a window may run so many times slower than real time.


class NoScenesError(InputError):
    """The game is sound, but cannot be watched."""


class ExternalReplay(Replay):
    def __init__(
        self, script: Script, result: MatchResult, drawings: Drawings, person: int | None = None
    ) -> None:
        setup, match = script.setup, script.match
        self.script = script
        self.setup = setup
        self._drawings = drawings
        self._stage = drawings.backdrop()
        rows = ExternalRows.of(_job(setup, match), [result])
        last = len(drawings.frames) - 1
        sides = setup.game.sides
        self._seating = setup.game.seating(match)
        winner = side if (side := int(rows.outcomes[0]["winner"])) >= 0 else None
        shares = points_of(rows.standings())[0, : setup.game.seats].tolist()
        self._winning_seat = shares.index(1) if 1 in shares else None
        self._scores = list(drawings.scores())
        totals = tuple(map(rows.totals_of_first, sides))
        self.synopsis = Synopsis(
            game=setup.game.name,
            game_version=setup.game.version,
            tick_rate=drawings.fps,
            seed=setup.job.seed,
            match=match,
            start=stored_settings(setup),
            names=tuple(map(setup.title, sides)),
            person=person,
            changed=bool(script.cues),
            over=True,
            winner=winner,
            scores=tuple(each["score"] for each in totals),
            stocks=(Span(0, last, winner),),
            endings=(Event(last, "End"),),
            totals=totals,
            result=rows.result_text(0),
        )

    def events(self, progress: Progress = ignore_progress) -> tuple[Event, ...]:
        marks = (
            self._event(frame, item.event, item.seat)
            for frame, items in enumerate(self._drawings.frames)
            for item in items
            if item.event
        )
        return (*marks, *self.synopsis.endings)

    def _event(self, frame: int, kind: str, seat: int | None) -> Event:
        if seat is None or len(self._seating) == 1:
            return Event(frame, kind)
        return Event(frame, kind, self._seating[seat], f"seat {seat + 1}" if len(self._seating) > 2 else "")

    def _scene(self, frame: int, reasons: bool) -> Scene:
        about = self.synopsis
        over = frame == about.frames - 1
        return Scene(
            stage=self._stage,
            sprites=tuple(self._drawings.sprites(frame)),
            reasons=(),
            sides=self._seating,
            names=tuple(about.names[side] for side in self._seating),
            scores=self._scores[frame],
            stock=None,
            seconds=frame / about.tick_rate,
            deaths=(),
            stock_over=over,
            match_over=over,
            winner=self._winning_seat if over else None,
        )


def record_external(setup: Setup, match: int, token: CancelToken) -> ExternalReplay:
    """Has the game play that match of the run again, on this machine, and draw it."""
    game = setup.game
    assert isinstance(game, ExternalGame)
    if is_outdated(game):
        raise GameError("the game's file has changed, and is yet to be loaded again")
    (request,) = requests_of(_job(setup, match))
    program = replace(Program.of(game), timeout=_DRAWING_SLOWDOWN * game.timeout_seconds)
    answers = [raw for some in play_requests(program, [request], token, record=True) for _, raw in some]
    if not answers:
        raise GameError("the match was stopped")
    if isinstance(result := read_answer(game, request, answers[0]), Failure):
        raise GameError(result.with_last_output)
    assert not isinstance(answers[0], Failure)
    if not (scenes := answers[0].get("scenes")):
        raise NoScenesError(f"{game.title} reports no scenes, so its matches cannot be watched here")
    return ExternalReplay(Script(setup, match), result, Drawings.read(scenes, game.seats))


def show(setup: Setup, match: int, token: CancelToken, recorded: Synopsis | None = None) -> str:
    """Plays the match in the game's own window, and waits until that closes.

    Returns a sentence if it ended otherwise than it was `recorded`, and else nothing.
    """
    game = setup.game
    (request,) = requests_of(_job(setup, match))
    if not (isinstance(game, ProgramGame) and game.can.open_window):
        raise InputError(f"{game.title} has no window of its own; a game.toml names one as `show`")
    answer = show_request(replace(Program.of(game), command=game.show), request, token)
    if isinstance(answer, Failure):
        raise GameError(replace(answer, match=match, seed=request.seed).with_last_output)
    # A `show` command need not give a result, and the user may close the window before there is one.
    if not (recorded and answer and isinstance(result := read_answer(game, request, answer), MatchResult)):
        return ""
    rows = ExternalRows.of(_job(setup, match), [result])
    now = _ending(rows.result_text(0), [rows.totals_of_first(side) for side in game.sides])
    if now == (then := _ending(recorded.result, recorded.totals)):
        return ""
    return (
        f"Match {match} ended otherwise in the game ({now}) than in its replay ({then}). "
        "The game has changed since, or does not repeat exactly."
    )


def _ending(result: str, totals: Sequence[Mapping[str, float]]) -> str:
    """Says who won, with what score and when, as far as the game reports those."""
    own = totals[0]
    parts = [result or ("Draw" if own.get("draws") else "A wins" if own.get("points") else "B wins")]
    # Replays from before there were outcomes always had scores, and do not say so.
    if own.get("scored_matches", 1) and not result.startswith("Score"):
        parts.append("score " + "–".join(f"{each.get('score', 0):g}" for each in totals))
    if own.get("timed_matches"):
        parts.append(f"{own.get('seconds', 0):.1f} s")
    return ", ".join(parts)


def play_in_window(
    job: Job, seconds: float, is_enough: Callable[[int], bool], token: CancelToken
) -> Rows | Failure:
    """Plays the job's first matches with the `show` command, until their number `is_enough` or one fails.

    Each may last `seconds` of game time.
    """
    results = []
    with closing(_answers_in_window(job, seconds, token)) as answers:
        for answer in answers:
            if isinstance(answer, Failure):
                return answer
            results.append(answer)
            if is_enough(len(results)):
                break
    token.raise_if_cancelled()
    return ExternalRows.of(replace(job, matches=job.matches[: len(results)]), results)


def _answers_in_window(job: Job, seconds: float, token: CancelToken) -> Generator[Answer, None, None]:
    game = job.matchup.game
    assert isinstance(game, ProgramGame)
    requests = list(requests_of(job))
    chunks = [requests] if uses_addon(game.show) else [[each] for each in requests]  # Others take one job.
    command = (*game.show, HURRY) if uses_addon(game.show) else game.show
    timeout = game.timeout_seconds + _WINDOW_SLOWDOWN * seconds
    program = replace(Program.of(game), command=command, timeout=timeout)
    for chunk in chunks:
        with closing(play_requests(program, chunk, token)) as played:
            for answers in played:
                yield from (read_answer(game, chunk[at], answer) for at, answer in answers)


def _job(setup: Setup, match: int) -> Job:
    return replace(setup.job, matches=range(match, match + 1))
