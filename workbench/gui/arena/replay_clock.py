"""The clock of the Replays tab, which can go to any frame."""

from PySide6.QtCore import QObject

from workbench.gui.arena.clock import Clock
from workbench.gui.arena.trails import TRAIL_SECONDS
from workbench.model.replays import Event, Replay, Span, Synopsis
from workbench.model.scenes import Scene

_TRAIL_SCENES = 6
_LEAD_IN_SECONDS = 1.0


class ReplayClock(Clock):
    replay: Replay

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.title, self.frame, self.looping = "", 0, False
        self.events: tuple[Event, ...] = ()
        self.kind = ""  # of the events to jump to; none means all
        self._awaited = -1  # the frame of an event that a jump is leading up to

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
        self.replay, self.title, self.looping = replay, title, looping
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
        self.frame, self._awaited = max(0, min(self.synopsis.frames - 1, frame)), -1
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
        """To the next or the previous event, going round at the ends. While playing, to just before it."""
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
        return [
            self.replay.scene(frame, reasons=False) for frame in sorted({*frames, self.frame - 1}) if frames
        ]

    def _move_on(self) -> None:
        if self.looping or self.frame + 1 < self.synopsis.frames:
            self.frame, self._awaited = self.span.first if self.looping else self.frame + 1, -1
            self._cut_to(self.replay.scene(self.frame))
        else:
            self.set_paused(True)
