"""This is the process of a trial. It compiles the game with guards, and checks bounds in any game."""

import json
import math
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from workbench.backends.blame import file_of, in_plain_words, is_shipped
from workbench.backends.compiled.compilation import compile_unvetted
from workbench.backends.compiled.layout import Records, seatings
from workbench.backends.compiled.live_match import LiveMatch
from workbench.backends.compiled.loop import build_loop, open_match
from workbench.backends.compiled.vetting.guards import ContractError, guarded, require_actions, require_scene
from workbench.backends.compiled.vetting.numba_errors import explain_compile_error
from workbench.backends.compiled.vetting.trials import Aspect, FaultError, TrialRequest
from workbench.backends.compiled.vetting.watchdog import StuckError, watched
from workbench.backends.extremes import as_options, extreme_matchups, usual_matchup, usual_setup
from workbench.backends.loading import load_game
from workbench.backends.rows import Rows, empty_rows
from workbench.model.errors import InputError, MistakeError
from workbench.model.game import Brain
from workbench.model.jobs import Job, Matchup, Setup
from workbench.model.people import CLICK
from workbench.model.scenes import Stage
from workbench.model.states import FOREVER
from workbench.model.stepped import SteppedGame

_USUAL_MATCHES, _EXTREME_MATCHES = 1000, 2
_SECONDS_A_MATCHUP = 1  # After so much work, a matchup gets no more matches.
_SCENES_PER_STOCK = 60
_TICKS_APART = 7
_STOCKS_WATCHED = 2


class Trial:
    def __init__(self, game: SteppedGame, thorough: bool) -> None:
        self._game = guarded(game)
        self._path = file_of(game)
        self._thorough = thorough
        try:
            self._loop = compile_unvetted(self._game)
        except Exception as error:
            self._attempt(partial(self._explain, error), "loads")
            raise
        # A built-in game that was given one more brain needs only that one tried.
        own_rules = thorough or not all(map(is_shipped, (game.start, game.advance, game.rules)))
        self._brains: list[Brain] = [
            brain for role in game.roles for brain in role.brains if own_rules or not is_shipped(brain.think)
        ]

    def run(self) -> None:
        game = self._game
        for brain in self._brains:
            self._play(usual_matchup(game, brain), _USUAL_MATCHES)
        for matchup in extreme_matchups(game, self._brains):
            self._play(matchup, _EXTREME_MATCHES)
            self._attempt(partial(_require_stage, matchup), "scenes", matchup)
        for brain in *self._brains, *(role.person for role in game.roles if role.person):
            setup = usual_setup(game, brain)
            self._attempt(partial(_watch, setup), "scenes", setup.matchup)

    def _explain(self, error: Exception) -> None:
        """An error that is on no line of the game's comes of what one of its kernels returns."""
        if not (mistake := explain_compile_error(error, self._game)).line:
            require_actions(self._game)
        raise mistake

    def _play(self, matchup: Matchup, matches: int) -> None:
        starts = seatings(matchup)
        pairs = np.zeros((1, 2), np.int64)
        cancelled = np.zeros(1, bool)
        scratch = starts[:1].copy()
        outcomes, ticks, deaths = empty_rows(self._game, 1, int(starts[0].rules.max_stocks))

        def play(index: int) -> None:
            try:
                watched(
                    lambda: self._loop.play_matches(
                        starts, pairs, 0, index, scratch, cancelled, outcomes, ticks, deaths
                    ),
                    lambda: (int(scratch[0].outcome.stocks), int(scratch[0].state.tick)),
                    cancelled,
                )
            except Exception as error:
                play_again = partial(self._play_again, starts, index, scratch.copy())
                self._attempt(play_again, "bounds", matchup, index)
                raise self._fault(error, "bounds", matchup, index) from None
            if self._thorough and not cancelled[0]:
                rows = Rows(Job(matchup, 0, range(index, index + 1)), outcomes, ticks, deaths)
                self._attempt(partial(_require_sound_results, rows), "bounds", matchup, index)

        enough = time.process_time() + _SECONDS_A_MATCHUP
        for index in range(matches):
            if not cancelled[0] and time.process_time() < enough:
                play(index)

    def _play_again(self, starts: Records, index: int, crashed: Records) -> None:
        """Plays compiled code up to where it broke, and then plain Python, which can tell the line."""
        match = starts[index % 2 :][:1].copy()
        plain = build_loop(self._game)
        open_match(match[0], 0, index)
        for _ in range(crashed[0].outcome.stocks):
            plain.open_stock(match[0])
            self._loop.play_stock(match[0], FOREVER, FOREVER)
        plain.open_stock(match[0])
        with suppress(Exception):  # It may have broken in `count`, after the last tick.
            later = match.copy()
            self._loop.play_stock(later[0], int(crashed[0].state.tick), FOREVER)
            match = later
        plain.play_stock(match[0], FOREVER, FOREVER)

    def _attempt(
        self, work: Callable[[], object], aspect: Aspect, matchup: Matchup | None = None, index: int = 0
    ) -> None:
        try:
            watched(work)
        except Exception as error:
            raise self._fault(error, aspect, matchup, index) from None

    def _fault(self, error: Exception, aspect: Aspect, matchup: Matchup | None, index: int) -> FaultError:
        message = in_plain_words(error, self._path)
        if isinstance(error, ContractError):
            message = str(error.mistake(self._game))
            aspect = error.aspect
        elif isinstance(error, StuckError):
            message = str(error.mistake(self._path))
            aspect = "scenes" if aspect == "scenes" else "ends"
        if ", line " not in message and not message.startswith(str(self._path)):
            message = f"{self._path}: {message}"
        where = f" (match {index} with {as_options(matchup)})" if matchup else ""
        return FaultError(message + where, aspect)


def _require_sound_results(rows: Rows) -> None:
    if rows.outcomes["refused"].any():
        raise InputError("a brain tried an illegal action, which `allowed` refused")
    for side in range(2):
        totals = rows.totals(side)
        for metric in rows.job.matchup.game.role(side).metrics.values():
            count, per = float(totals[metric.count][0]), float(totals[metric.per][0])
            if not math.isfinite(count + per) or per < 0 or (metric.share and not 0 <= count <= per):
                raise InputError(f"the metric {metric.name} is out of bounds: {count:g} of {per:g}")


def _require_stage(matchup: Matchup) -> None:
    stage: object = matchup.stage
    if not (isinstance(stage, Stage) and stage.half_width > 0 and stage.half_height > 0):
        raise MistakeError.of(matchup.game.stage, "stage must return a Stage whose sizes are above 0")


def _watch(setup: Setup) -> None:
    """Draws both ends of some stocks. A person tries each button, and clicks all over the stage."""
    match = LiveMatch(setup)
    stage = setup.matchup.stage
    controls = [each.brain.controls for each in setup.matchup.players if each.brain.controls]
    gestures = [(button.code, 0.0, 0.0) for button in match.buttons]
    if controls and controls[0].clicks:
        reaches = 0, 1, -1, 3, -3
        gestures += [(CLICK, x * stage.half_width, y * stage.half_height) for x in reaches for y in reaches]
    for _ in range(_STOCKS_WATCHED):
        for number in range(_SCENES_PER_STOCK):
            if gestures:
                match.gesture(*gestures[number % len(gestures)])
            earlier = match.copy()
            match.play()
            match.happenings_since(earlier)
            require_scene(match.game, match.scene())
            match.play(_TICKS_APART - 1)
            if match.stock_over:
                break
        match.play(FOREVER)
        require_scene(match.game, match.scene())
        match.next_stock()


def _verdict(request: TrialRequest) -> tuple[str, Aspect] | None:
    sys.path[:] = request.import_path
    try:
        if request.origin and load_game(str(request.origin.path)).origin != request.origin:
            raise InputError(f"{request.origin.path} has changed since it was loaded; load it again")
        Trial(pickle.loads(request.pickled_game), request.thorough).run()
    except InputError as error:
        return str(error), error.aspect if isinstance(error, FaultError) else "loads"
    return None


if __name__ == "__main__":
    request_file, verdict_file = map(Path, sys.argv[1:])
    verdict_file.write_text(json.dumps(_verdict(pickle.loads(request_file.read_bytes()))))
    os._exit(0)  # A thread may be stuck in the game.
