"""The clock of the Play tab: a person against the present sliders."""

import secrets
from collections import deque
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from workbench.backends.compiled.live_match import LiveMatch
from workbench.features.run.api import watch
from workbench.gui.arena.clocks import LiveClock
from workbench.gui.session.document import Document
from workbench.model.jobs import MAX_MATCHES, Setup
from workbench.model.people import CLICK, Controls, Gesture
from workbench.model.replays import Script
from workbench.model.scenes import Point, Scene


class PlayClock(LiveClock):
    """It waits for the person before each stock, and whenever they look away."""

    played = Signal(Script)  # A match has ended, or was broken off after something had happened.

    adjustable = False

    def __init__(self, document: Document, side: int, parent: QObject) -> None:
        super().__init__(document, parent)
        self.why = False
        self.paused = True
        self.chosen: int | None = None  # This is the last button pressed.
        self._gestures: deque[Gesture] = deque()
        self._worth_keeping = False
        self.new_match(side, seat=0)

    @property
    def side(self) -> int:
        side = self.match.setup.person
        assert side is not None
        return side

    @property
    def seat(self) -> int:
        return self.side ^ int(self.match.outcome.swapped)

    @property
    def controls(self) -> Controls:
        controls = self.match.setup.matchup.players[self.side].brain.controls
        assert controls is not None
        return controls

    @property
    def banner(self) -> str:
        waiting = f"Press Space or click to {'go on' if self.match.tick else 'start'}"
        return super().banner or (waiting if self.paused else "")

    def new_match(self, side: int, seat: int) -> None:
        # Any match will do, and a fixed one would teach the person the AI's opening.
        index = 2 * secrets.randbelow(MAX_MATCHES // 2) + (side ^ seat)
        self.take(watch(self._document.setup, index, person=side))

    def restart(self) -> None:
        self.new_match(self.side, self.seat)

    def take(self, match: LiveMatch, from_replay: bool = False) -> None:
        self.break_off()
        latest_first = (what for frame, what in reversed(match.cues) if frame >= match.opened_at)
        pressed = (each.button for each in latest_first if isinstance(each, Gesture) and each.button != CLICK)
        self.chosen = next(pressed, None)
        super().take(match, from_replay)

    def break_off(self) -> None:
        self._keep()
        self._gestures.clear()
        self.paused = True
        self._timer.stop()

    def set_seen(self, seen: bool) -> None:
        self.paused |= not seen
        if seen and self._unbegun:
            self.restart()
        super().set_seen(seen)

    def press(self, button: int) -> None:
        if self.controls.clicks or not self.paused:  # The person may choose while it waits.
            self.chosen = button
            self._gestures.append(Gesture(button))
            self.changed.emit()

    def click(self, point: Point) -> None:
        if self.paused:
            self.set_paused(False)
        elif self.controls.clicks:
            self._gestures.append(Gesture(CLICK, *point))

    @property
    def _unbegun(self) -> bool:
        return self.match.frame == 0 and not self.taken_over

    def _play_on(self, ticks: int, reasons: bool) -> Scene:
        for _ in range(ticks):
            if self._gestures:  # The person gets one a tick, as an AI does.
                self.match.gesture(*self._gestures.popleft())
                self._worth_keeping = True
            self.match.play(1)
        self._worth_keeping |= self.match.stock_over
        if self.match.over:
            self._keep()
        return self.match.scene(reasons)

    def _move_on(self) -> None:
        if self.match.over:
            self.restart()
        else:
            self._next_stock()
            self.trails.deaths.clear()
            self._forget_gestures()
            self.set_paused(True)

    def _with_reasons(self, scene: Scene) -> Scene:
        """Even with Why off, the person sees their own reasons while they play."""
        if self.why:
            return scene
        seat = None if self.paused else self.seat
        return replace(scene, reasons=tuple(sprite for sprite in scene.reasons if sprite.seat == seat))

    def _follow(self, earlier: Setup, wanted: Setup) -> None:
        if self._unbegun:
            if self._seen:  # A restart would only slow a drag in another tab.
                self.restart()
        elif not self.match.over:
            opened_at = self.match.opened_at
            super()._follow(earlier.with_person(self.side), wanted.with_person(self.side))
            if opened_at != self.match.opened_at:
                self._forget_gestures()
                self.set_paused(True)

    def _forget_gestures(self) -> None:
        self._gestures.clear()
        self.chosen = None

    def _keep(self) -> None:
        if self._worth_keeping:
            self._worth_keeping = False
            script = self.match.script()
            waiting = self.match.tick == 0
            self.played.emit(replace(script, last_frame=self.match.frame - 1) if waiting else script)
