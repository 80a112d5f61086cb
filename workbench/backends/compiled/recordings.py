"""A replay that is played again from its script. Any frame is a few ticks from a copy kept on the way."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.backends.compiled.layout import DRAW
from workbench.backends.compiled.live_match import LiveMatch
from workbench.backends.rows import Rows, empty_rows
from workbench.model.errors import InputError
from workbench.model.jobs import Setup
from workbench.model.replays import (
    MAX_FRAMES,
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

TIME_OUT = "Time-out"

_CHECKPOINT_FRAMES = 64


class Recording(Replay):
    """It never changes a match that it keeps, so several threads may read it."""

    def __init__(self, script: Script, progress: Progress = ignore_progress) -> None:
        self.script = script
        self._events: tuple[Event, ...] | None = None
        self._checkpoints: list[LiveMatch] = []
        self._cue_frames = [cue.frame for cue in script.cues]
        match = LiveMatch(script.setup, script.match)
        stocks = list[Span]()
        endings = list[Event]()
        for stop in self._stops(match):
            if stop.frame == len(self._checkpoints) * _CHECKPOINT_FRAMES:
                self._checkpoints.append(stop.copy())
                progress(stop.frame / (script.last_frame or MAX_FRAMES))
            scene = stop.scene(reasons=False) if stop.stock_over else None
            span = Span(stop.opened_at, stop.frame, _scorer(scene) if scene else None)
            if stop.tick:
                stocks[-1] = span
            else:
                stocks.append(span)
            endings += _endings(stop.frame, scene) if scene else []
        self.synopsis = self._synopsis(match, stocks, endings)

    def resume(self, frame: int) -> LiveMatch:
        """Returns the match as it stood at this frame, to be played on in another way."""
        match = self._match_at(self._checked(frame))
        match.cues = list(self.script.cues[: bisect_left(self._cue_frames, frame)])
        return match

    def scenes(self) -> Iterator[Scene]:
        return (match.scene() for match in self._every_frame())

    def events(self, progress: Progress = ignore_progress) -> tuple[Event, ...]:
        if self._events is None:
            found = [*self._happenings(progress), *self._changes(), *self.synopsis.endings]
            self._events = tuple(sorted(found, key=lambda event: event.frame))
        return self._events

    def _scene(self, frame: int, reasons: bool) -> Scene:
        return self._match_at(frame).scene(reasons)

    def _match_at(self, frame: int) -> LiveMatch:
        match = self._checkpoints[frame // _CHECKPOINT_FRAMES].copy()
        self._play_to(match, frame)
        return match

    def _play_to(self, match: LiveMatch, frame: int) -> None:
        start, end = (bisect_left(self._cue_frames, each) for each in (match.frame, frame))
        for cue in self.script.cues[start:end]:
            match.play_to(cue.frame)
            if isinstance(cue.what, Setup):
                match.change(cue.what)
            else:
                match.gesture(*cue.what)
        match.play_to(frame)

    def _stops(self, match: LiveMatch) -> Iterator[LiveMatch]:
        """Plays it through, and stops at each checkpoint, each cue and both ends of each stock."""
        yield match
        while not match.over and match.frame != self.script.last_frame:
            frame = match.frame
            if frame + 1 >= MAX_FRAMES:
                raise InputError(f"the match is over the limit of {MAX_FRAMES:,} frames for a replay")
            passed = bisect_left(self._cue_frames, frame)
            later = self._cue_frames[passed : passed + 1]
            if match.stock_over or later == [frame]:
                self._play_to(match, frame + 1)
            else:
                checkpoint = frame - frame % _CHECKPOINT_FRAMES + _CHECKPOINT_FRAMES
                match.play(min(checkpoint, *later, self.script.last_frame or MAX_FRAMES - 1) - frame)
            yield match

    def _every_frame(self) -> Iterator[LiveMatch]:
        match = self._checkpoints[0].copy()
        for frame in range(self.synopsis.frames):
            self._play_to(match, frame)
            yield match

    def _happenings(self, progress: Progress) -> Iterator[Event]:
        earlier = self._checkpoints[0]
        swapped = int(earlier.outcome.swapped)
        for frame, match in enumerate(self._every_frame()):
            for each in match.happenings_since(earlier) if match.tick else ():
                yield Event(frame, each.kind, None if each.seat is None else each.seat ^ swapped, each.detail)
            earlier = match.copy()
            progress(frame / self.synopsis.frames)

    def _changes(self) -> Iterator[Event]:
        """Yields one event for a whole drag of a slider."""
        quiet_from = 0
        for frame, what in self.script.cues:
            if isinstance(what, Setup) and frame < self.synopsis.frames:
                if frame >= quiet_from:
                    yield Event(frame, "Settings changed", None, f"{what.title(0)} v {what.title(1)}")
                quiet_from = frame + self.synopsis.tick_rate

    def _synopsis(self, match: LiveMatch, stocks: list[Span], endings: list[Event]) -> Synopsis:
        changes = [cue.what for cue in self.script.cues if isinstance(cue.what, Setup)]
        setup = [self.script.setup, *changes][-1]
        outcome = match.outcome
        _, ticks, deaths = empty_rows(match.game, 0, 0)
        rows = Rows(replace(setup.job, matches=range(1)), np.array([outcome]), ticks, deaths)
        # A match that was broken off counts for its stocks, and not as a match.
        unfinished = {} if match.over else dict.fromkeys(("matches", "points", "draws", "shutouts"), 0.0)
        a, b = rows.totals_of_first(0), rows.totals_of_first(1)
        return Synopsis(
            game=match.game.name,
            game_version=match.game.version,
            tick_rate=match.game.tick_rate,
            seed=self.script.setup.job.seed,
            match=self.script.match,
            start=stored_settings(self.script.setup),
            names=(setup.title(0), setup.title(1)),
            person=setup.person,
            changed=bool(changes),
            over=match.over,
            winner=int(outcome.winner) if match.over and outcome.winner != DRAW else None,
            scores=(int(outcome.scores[0]), int(outcome.scores[1])),
            stocks=tuple(stocks),
            endings=tuple(endings),
            totals=(a | unfinished, b | unfinished),
        )


def _scorer(scene: Scene) -> int | None:
    return scene.sides[1 - scene.deaths[0].seat] if len(scene.deaths) == 1 else None


def _endings(frame: int, scene: Scene) -> list[Event]:
    deaths = [Event(frame, death.cause, scene.sides[death.seat]) for death in scene.deaths]
    return deaths or [Event(frame, TIME_OUT)]
