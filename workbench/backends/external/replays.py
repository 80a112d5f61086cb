"""One match of an outside game to look at: as a replay of the scenes it reports, or in its own window."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.layout import DRAW
from workbench.backends.external.drawings import Drawings
from workbench.backends.external.godot.starts import HURRY, uses_addon
from workbench.backends.external.programs import Program, play_orders, show_order
from workbench.backends.external.protocol import MatchResult, read_answer, requests_of
from workbench.backends.external.rows import ExternalRows
from workbench.backends.loading import is_outdated
from workbench.model.errors import GameError, InputError
from workbench.model.external import ExternalGame, ProgramGame
from workbench.model.failures import Failure
from workbench.model.jobs import Job
from workbench.model.replays import Event, Progress, Replay, Span, Synopsis, stored_settings, unheeded
from workbench.model.scenes import Scene
from workbench.model.setups import Setup

END = "End"

_DRAWING_TAKES = 3  # times as long as playing, at most
_WINDOW_TAKES = 10  # times as long as real time, at most, as without a graphics card


class NoScenesError(InputError):
    """The game is sound, but cannot be watched."""


class ExternalReplay(Replay):
    def __init__(self, setup: Setup, match: int, report: MatchResult, drawings: Drawings) -> None:
        self.setup, self._drawings, self._stage = setup, drawings, drawings.backdrop()
        rows, last = ExternalRows.of(_job(setup, match), [report]), len(drawings.frames) - 1
        outcome = rows.outcomes[0]
        self._swapped = int(outcome["swapped"])
        winner = None if outcome["winner"] == DRAW else int(outcome["winner"])
        self._scores = list(drawings.scores())
        a, b = rows.totals_of_first(0), rows.totals_of_first(1)
        self.synopsis = Synopsis(
            game=setup.game.name,
            game_version=setup.game.version,
            tick_rate=drawings.fps,
            seed=setup.job.seed,
            match=match,
            start=stored_settings(setup),
            names=(setup.title(0), setup.title(1)),
            person=None,
            changed=False,
            over=True,
            winner=winner,
            scores=(a["score"], b["score"]),
            stocks=(Span(0, last, winner),),
            endings=(Event(last, END),),
            totals=(a, b),
        )

    def events(self, progress: Progress = unheeded) -> tuple[Event, ...]:
        marks = (
            Event(frame, item.event, None if item.seat is None else item.seat ^ self._swapped)
            for frame, items in enumerate(self._drawings.frames)
            for item in items
            if item.event
        )
        return (*marks, *self.synopsis.endings)

    def _scene(self, frame: int, reasons: bool) -> Scene:
        about, sides = self.synopsis, (self._swapped, 1 - self._swapped)
        over = frame == about.frames - 1
        return Scene(
            stage=self._stage,
            sprites=tuple(self._drawings.sprites(frame)),
            reasons=(),
            sides=sides,
            names=(about.names[sides[0]], about.names[sides[1]]),
            scores=self._scores[frame],
            stock=None,
            seconds=frame / about.tick_rate,
            deaths=(),
            stock_over=over,
            match_over=over,
            winner=sides[about.winner] if over and about.winner is not None else None,
        )


def record_external(setup: Setup, match: int, token: CancelToken) -> ExternalReplay:
    """Has the game play that match of the run again, on this machine, and draw it."""
    game, (order,) = setup.game, requests_of(_job(setup, match))
    assert isinstance(game, ExternalGame)
    if is_outdated(game):
        raise GameError("the game's file has changed, and is yet to be loaded again")
    program = replace(Program.of(game), timeout=_DRAWING_TAKES * game.timeout_seconds)
    answers = [answer for some in play_orders(program, [order], token, record=True) for _, answer in some]
    if not answers:
        raise GameError("the match was stopped")
    answer = answers[0]
    if isinstance(report := read_answer(game, order, answer), Failure):
        raise GameError(report.with_last_words)
    assert not isinstance(answer, Failure)
    if not answer.get("scenes"):
        raise NoScenesError(f"{game.title} reports no scenes, so its matches cannot be watched here")
    return ExternalReplay(setup, match, report, Drawings.read(answer["scenes"]))


def show(setup: Setup, match: int, token: CancelToken) -> None:
    """In the game's own window, until that closes."""
    game, (order,) = setup.game, requests_of(_job(setup, match))
    if not (isinstance(game, ProgramGame) and game.can.open_window):
        raise InputError(f"{game.title} has no window of its own; a game.toml names one as `show`")
    answer = show_order(replace(Program.of(game), command=game.show), order, token)
    if isinstance(answer, Failure):
        raise GameError(replace(answer, match=match, seed=order.seed).with_last_words)


def play_in_window(
    job: Job, seconds: float, token: CancelToken
) -> Generator[MatchResult | Failure, None, None]:
    """The job's matches in turn, with the game's `show` command. They last up to `seconds` of game time."""
    game, wanted = job.matchup.game, list(requests_of(job))
    assert isinstance(game, ProgramGame)
    timeout = game.timeout_seconds + _WINDOW_TAKES * seconds
    program = replace(Program.of(game), command=game.show, timeout=timeout)
    hands = [[order] for order in wanted]  # `show` is for one job
    if uses_addon(game.show):
        program, hands = replace(program, command=(*game.show, HURRY)), [wanted]
    for hand in hands:
        with closing(play_orders(program, hand, token)) as played:
            for answers in played:
                yield from (read_answer(game, hand[at], answer) for at, answer in answers)


def _job(setup: Setup, match: int) -> Job:
    return replace(setup.job, matches=range(match, match + 1))
