"""Turns real time into ticks, for any arena. Each kind of clock says where its scenes come from."""

import time
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from workbench.backends.compiled.live_match import LiveMatch, continuing, interrupts
from workbench.gui.arena.picture import TRAIL_SECONDS, Trails
from workbench.gui.session.document import Document
from workbench.gui.timers import FRAME_MS, timer
from workbench.model.jobs import Setup
from workbench.model.replays import Event, Replay, Span, Synopsis
from workbench.model.scenes import Scene, between

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)

_PAUSE_AFTER_STOCK = 0.9  # These seconds let the viewer take in what happened.
_PAUSE_AFTER_MATCH = 2.2
_LONGEST_FRAME = 0.1  # After a longer hitch, play resumes where it was.
_TICKS_PER_SCENE = 4  # With more, trails would have corners at high speed.
_TRAIL_SCENES = 6
_LEAD_IN_SECONDS = 1.0


class Clock(QObject):
    moved = Signal()  # The picture has changed.
    changed = Signal()  # Something that the controls show has changed.

    adjustable = True  # It may be stepped, restarted, slowed or hurried.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.speed = 1.0
        self.paused = False
        self.why = True
        self.trails = Trails()
        self._seen = False
        self._tick_fraction = 0.0  # So much of a tick has passed but is not played yet.
        self._since_stock_end = self._last_frame = 0.0
        self._timer = timer(self, FRAME_MS, self._frame)

    @property
    def scene(self) -> Scene:
        """Returns the scene to paint, which may lie between two ticks."""
        scenes = self.trails.scenes
        still = len(scenes) < 2 or self.paused or self._stock_ended or not self._ready
        scene = scenes[-1] if still else between(scenes[-2], scenes[-1], self._tick_fraction)
        return self._with_reasons(scene)

    @property
    def banner(self) -> str:
        return "" if self._ready else "Compiling…"

    def set_seen(self, seen: bool) -> None:
        """Time passes only while an arena shows it."""
        self._seen = seen
        self.set_paused(self.paused)

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        self._last_frame = time.perf_counter()
        if paused or not self._seen:
            self._timer.stop()
        else:
            self._timer.start()
        self._announce()

    def close(self) -> None:
        self.set_paused(True)

    def toggle(self) -> None:
        self.set_paused(not self.paused)

    def set_why(self, why: bool) -> None:
        self.why = why
        self._announce()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def change_speed(self, steps: int) -> None:
        self.set_speed(SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + steps))])

    def step(self) -> None:
        self.set_paused(True)
        if self._stock_ended:
            self.trails.deaths.clear()
            self._move_on()
        else:
            self._play(1)
        self.moved.emit()

    def advance(self, seconds: float) -> None:
        """Lets this much real time pass."""
        self.trails.fade(seconds)
        if self._stock_ended:
            self._since_stock_end += seconds * max(1.0, self.speed)
            pause = _PAUSE_AFTER_MATCH if self.trails.scenes[-1].match_over else _PAUSE_AFTER_STOCK
            if self._since_stock_end > pause:
                self._move_on()
        else:
            passed = self._tick_fraction + seconds * self.speed * self._tick_rate
            ticks, self._tick_fraction = divmod(passed, 1)
            self._play(int(ticks))
        self.moved.emit()

    def restart(self) -> None:
        raise NotImplementedError

    @property
    def _tick_rate(self) -> int:
        raise NotImplementedError

    @property
    def _stock_ended(self) -> bool:
        raise NotImplementedError

    @property
    def _ready(self) -> bool:
        return True

    def _play_on(self, ticks: int, reasons: bool) -> Scene:
        """Plays so many ticks, but not past the end of the stock."""
        raise NotImplementedError

    def _move_on(self) -> None:
        """Goes on from a stock that has ended."""
        raise NotImplementedError

    def _with_reasons(self, scene: Scene) -> Scene:
        return scene if self.why else replace(scene, reasons=())

    def _cut_to(self, *scenes: Scene) -> None:
        """Shows the last of the scenes at once, with any others as its trail."""
        self.trails.scenes.clear()
        for scene in scenes:
            self.trails.add(scene)
        self._tick_fraction = self._since_stock_end = 0.0

    def _announce(self) -> None:
        self.changed.emit()
        self.moved.emit()

    def _frame(self) -> None:
        earlier = self._last_frame
        self._last_frame = time.perf_counter()
        self.advance(min(_LONGEST_FRAME, self._last_frame - earlier))

    def _play(self, ticks: int) -> None:
        while ticks and not self._stock_ended and self._ready:
            # The last tick is played alone: the picture is a blend of the last two scenes.
            span = max(1, min(ticks - 1, _TICKS_PER_SCENE))
            ticks -= span
            self.trails.add(self._play_on(span, reasons=ticks < 2))


class ReplayClock(Clock):
    replay: Replay

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.title = ""
        self.frame = 0
        self.looping = False
        self.events: tuple[Event, ...] = ()
        self.kind = ""  # A jump goes to events of this kind, or of any if it is empty.
        self._awaited = -1  # A jump is leading up to the event at this frame.

    @property
    def empty(self) -> bool:
        return not self.trails.scenes

    @property
    def synopsis(self) -> Synopsis:
        return self.replay.synopsis

    @property
    def stock(self) -> int:
        return self.synopsis.stock_at(self.frame)

    @property
    def span(self) -> Span:
        return self.synopsis.stocks[self.stock]

    def show(self, replay: Replay, title: str, frame: int, looping: bool) -> None:
        """Only its endings are marked, until `set_events`."""
        self.replay = replay
        self.title = title
        self.looping = looping
        self.events = replay.synopsis.endings
        self.seek(frame)
        self.set_paused(False)

    def set_events(self, events: tuple[Event, ...]) -> None:
        self.events = events
        self._announce()

    def set_kind(self, kind: str) -> None:
        self.kind = kind
        self._announce()

    def set_looping(self, looping: bool) -> None:
        self.looping = looping
        self.changed.emit()

    def toggle(self) -> None:
        if self.paused and not self.looping and self.frame == self.synopsis.frames - 1:
            self.seek(0)
        super().toggle()

    def seek(self, frame: int) -> None:
        self.frame = max(0, min(self.synopsis.frames - 1, frame))
        self._awaited = -1
        scene = self.replay.scene(self.frame)
        self.trails.deaths.clear()
        self._cut_to(*(self._trail() if any(sprite.trail for sprite in scene.sprites) else ()), scene)
        self.moved.emit()

    def step(self, frames: int = 1) -> None:
        self.set_paused(True)
        self.seek(self.frame + frames)

    def restart(self) -> None:
        self.seek(self.span.first if self.looping else 0)

    def skip_stock(self, direction: int) -> None:
        stocks = self.synopsis.stocks
        if (wanted := self.stock + direction) < len(stocks):
            self.seek(stocks[max(0, wanted)].first)

    def is_wanted(self, event: Event) -> bool:
        return self.kind in ("", event.kind)

    def jump(self, direction: int) -> None:
        """Goes to the next or previous event, round the ends. While playing, it goes to just before it."""
        frames = sorted({event.frame for event in self.events if self.is_wanted(event)})[::direction]
        if frames:
            lead_in = 0 if self.paused else round(_LEAD_IN_SECONDS * self._tick_rate)
            here = self._awaited if self.frame < self._awaited else self.frame
            target = next((frame for frame in frames if direction * (frame - here) > 0), frames[0])
            self.seek(max(self.synopsis.stocks[self.synopsis.stock_at(target)].first, target - lead_in))
            self._awaited = target

    @property
    def _tick_rate(self) -> int:
        return self.synopsis.tick_rate

    @property
    def _stock_ended(self) -> bool:
        return self.frame == self.span.last

    def _play_on(self, ticks: int, reasons: bool) -> Scene:
        self.frame = min(self.span.last, self.frame + ticks)
        return self.replay.scene(self.frame, reasons)

    def _trail(self) -> list[Scene]:
        ticks = round(TRAIL_SECONDS * self._tick_rate)
        frames = range(max(self.span.first, self.frame - ticks), self.frame, max(1, ticks // _TRAIL_SCENES))
        # The picture is a blend of the last two scenes, so they must be a tick apart.
        wanted = sorted({*frames, self.frame - 1}) if frames else []
        return [self.replay.scene(frame, reasons=False) for frame in wanted]

    def _move_on(self) -> None:
        if self.looping or self.frame + 1 < self.synopsis.frames:
            self.frame = self.span.first if self.looping else self.frame + 1
            self._awaited = -1
            self._cut_to(self.replay.scene(self.frame))
        else:
            self.set_paused(True)


class LiveClock(Clock):
    match: LiveMatch

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.taken_over = False  # It is true of a match that comes from a replay.
        self._document = document
        self._followed = document.setup
        document.changed.connect(self._notice_edit)

    def take(self, match: LiveMatch, from_replay: bool = False) -> None:
        self.match = match
        self.taken_over = from_replay
        self.trails.deaths.clear()
        self._cut_to(match.scene())
        self._announce()

    def _follow(self, earlier: Setup, wanted: Setup) -> None:
        """Lets the match go on under the `wanted` settings."""
        if self.match.change(_edited(self.match.setup, earlier, wanted) if self.taken_over else wanted):
            self._cut_to(self.match.scene())
        elif self.paused:
            self.trails.scenes[-1] = self.match.scene()
        self.changed.emit()
        if self.paused:  # Otherwise the next frame shows it.
            self.moved.emit()

    @property
    def _tick_rate(self) -> int:
        return self.match.setup.game.tick_rate

    @property
    def _stock_ended(self) -> bool:
        return self.match.stock_over

    @property
    def _ready(self) -> bool:
        return self.match.affordable

    def _play_on(self, ticks: int, reasons: bool) -> Scene:
        self.match.play(ticks)
        return self.match.scene(reasons)

    def _next_stock(self) -> None:
        self.match.next_stock()
        self._cut_to(self.match.scene())

    def _notice_edit(self) -> None:
        earlier = self._followed
        self._followed = self._document.setup
        if earlier != self._followed:
            self._follow(earlier, self._followed)


def _edited(setup: Setup, earlier: Setup, wanted: Setup) -> Setup:
    """A match from a replay has settings of its own. Only the part that was edited gives way."""
    before = setup.matchup
    old, new = earlier.matchup, wanted.matchup
    for side, player in enumerate(new.players):
        if player != old.players[side]:
            setup = setup.with_origin(side, wanted.presets[side]).with_player(side, player)
    if new.rules != old.rules:
        setup = setup.with_rules(new.rules)
    return setup if interrupts(old, new) else continuing(before, setup)
