"""The game's side of the live link in docs/programs.md, for games in Python.

A user's own program imports this, so it needs only the standard library.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

_POLL_SECONDS = 0.004
_SILENT_SECONDS = 5.0  # After so long without a line, the workbench has gone.
_CATCH_UP_SECONDS = 0.1  # A game that has fallen further behind does not race to make up for it.
_UNTENDED_SECONDS = 0.1  # A window may go so long without handling its events.
_GRACE_SECONDS = 0.5  # A key that comes sooner after a match was meant for the game.

_PAUSED = "Paused by the workbench"
_GONE = "The workbench has gone. The game goes on with the last values"
_OVER = "1 too easy, 2 right, 3 too hard, Enter again"
_FELT = {"1": {"felt": "too easy"}, "2": {"felt": "right"}, "3": {"felt": "too hard"}, "\r": {}}


class _Restart(BaseException):
    """It is no `Exception`, so that it passes the game's own handlers on its way out of the match."""


class Live:
    """Lets a Python game follow the workbench's sliders while it is played."""

    def __init__(self, orders: Path, results: Path) -> None:
        self._orders = _OrderFile(orders)
        self._results = results.open("a", encoding="utf-8")
        self._window = _PygameWindow()
        self._order: dict[str, Any] = {"id": None}
        self._match: _Match | None = None
        self._notice = ""

    @classmethod
    def connect(cls) -> Self | None:
        """Returns None unless the workbench started this program to be played live.

        A program that was packaged for release, as by PyInstaller, never is.
        """
        orders, results = os.environ.get("WORKBENCH_LIVE"), os.environ.get("WORKBENCH_RESULTS")
        if not (orders and results) or getattr(sys, "frozen", False):
            return None
        return cls(Path(orders), Path(results))

    def serve(self, play: Callable[[dict[str, Any]], Mapping[str, Any]]) -> None:
        """Calls `play` with each match's job and reports its result, for as long as matches are wanted."""
        with self._results, self._orders.file:
            while self._await_match():
                self._match = match = _Match(self._order)
                self._acknowledge()
                with suppress(_Restart):
                    result = play(match.job)
                    self._write({**result, "person": match.was_played_by_person})

    def frame(self, seconds: float, idle: Callable[[], object] | None = None) -> None:
        """Waits until so many seconds of game time have passed, and updates the job's values in place.

        In a pause it calls `idle` again and again. A pygame window needs none.
        When another match is ordered, it leaves this one by an exception.
        """
        match = self._match
        assert match, "only a match that `serve` began has frames"
        match.seconds += seconds
        match.lead = max(match.lead, -_CATCH_UP_SECONDS) + seconds
        tend_at = time.monotonic() + _UNTENDED_SECONDS
        while True:
            match.let_pass(self._speed)
            if self._listen():
                raise _Restart
            speed = self._speed
            self._say(_GONE if self._orders.is_silent else "" if speed else _PAUSED)
            if speed and match.lead <= 0:
                return
            if not speed or time.monotonic() > tend_at:
                (idle or self._window.tend)()
            time.sleep(min(_POLL_SECONDS, match.lead / speed) if speed else _POLL_SECONDS)

    def is_person(self, seat: int) -> bool:
        """Tells whether the person plays this seat. If so, the match is kept as theirs."""
        return self._match is not None and self._match.offer(seat)

    @property
    def _speed(self) -> float:
        is_paused = self._order["paused"] and not self._orders.is_silent
        return 0 if is_paused else float(self._order["speed"])

    def _listen(self) -> bool:
        """Acts on the newest order, and tells whether it is for another match."""
        order = self._orders.newest()
        self._order = order or self._order
        if self._match is None or self._order["id"] != self._match.job["id"]:
            return self._order["id"] is not None
        if order:
            self._match.follow(order)
            self._acknowledge()
        return False

    def _await_match(self) -> bool:
        """Without the workbench, a key in the game's window begins the last match again."""
        keys_count_at = time.monotonic() + _GRACE_SECONDS
        while not self._listen():
            is_alone = self._orders.is_silent
            self._say(_GONE if is_alone else _OVER)
            if not (self._match and self._window.is_open):
                if is_alone:
                    return False
            elif key := self._window.take_key(after=keys_count_at):
                if is_alone:
                    break
                self._write({"again": True, **_FELT[key]})
            time.sleep(_POLL_SECONDS)
        self._say("")
        return True

    def _acknowledge(self) -> None:
        assert self._match
        self._write({"heard": self._order["serial"], "progress": self._match.seconds})

    def _write(self, line: Mapping[str, Any]) -> None:
        print(json.dumps({**line, "id": self._order["id"]}), file=self._results, flush=True)

    def _say(self, notice: str) -> None:
        if notice != self._notice:
            self._notice = notice
            self._window.show(notice)
            if notice == _GONE:
                print(f"{notice}.", file=sys.stderr)


class _Match:
    def __init__(self, order: dict[str, Any]) -> None:
        self.job = deepcopy(order)  # The game holds its dicts, and may change them.
        self.seconds = 0.0
        self.lead = 0.0  # Game time is so many seconds ahead of the clock.
        self._order = order
        self._clock = time.monotonic()
        self._was_offered = self._has_changed_hands = False

    @property
    def was_played_by_person(self) -> bool:
        return self._was_offered and not self._has_changed_hands

    def offer(self, seat: int) -> bool:
        is_theirs = bool(seat == self._order["person"])
        self._was_offered |= is_theirs
        return is_theirs

    def let_pass(self, speed: float) -> None:
        before, self._clock = self._clock, time.monotonic()
        self.lead -= (self._clock - before) * speed

    def follow(self, order: dict[str, Any]) -> None:
        """Sets only what the match began with, and only what this order changes."""
        tables = ([*each["players"], each["rules"]] for each in (self.job, self._order, order))
        for held, old, new in zip(*tables, strict=True):
            held.update({name: deepcopy(new[name]) for name in held if new.get(name) != old.get(name)})
        self._has_changed_hands |= order["person"] != self._order["person"]
        self._order = order


class _OrderFile:
    def __init__(self, path: Path) -> None:
        self.file = path.open("rb")
        self._unfinished = b""
        self._heard_at = time.monotonic()
        self.is_silent = False

    def newest(self) -> dict[str, Any] | None:
        """Returns the last whole order that has come since the call before, if any has."""
        *lines, self._unfinished = (self._unfinished + self.file.read()).split(b"\n")
        if lines:
            self._heard_at = time.monotonic()
        self.is_silent = time.monotonic() - self._heard_at > _SILENT_SECONDS
        return next((json.loads(line) for line in reversed(lines) if line.strip()), None)


class _PygameWindow:
    """Looks after the game's pygame window, if it has one, while the game's own loop is not running."""

    def __init__(self) -> None:
        self._title = self._shown = ""

    @property
    def _pygame(self) -> Any:
        pygame = sys.modules.get("pygame")
        return pygame if pygame and pygame.display.get_init() and pygame.display.get_surface() else None

    @property
    def is_open(self) -> bool:
        return self._pygame is not None

    def show(self, notice: str) -> None:
        """Puts the notice in the title bar, where it covers nothing of the game."""
        if pygame := self._pygame:
            if (title := next(iter(pygame.display.get_caption()), "")) != self._shown:
                self._title = title
            self._shown = f"{notice} · {self._title}" if notice else self._title
            pygame.display.set_caption(self._shown)

    def tend(self) -> None:
        """Keeps the window responsive, and leaves its events for the game."""
        if (pygame := self._pygame) and pygame.event.peek(pygame.QUIT):
            sys.exit()

    def take_key(self, after: float) -> str | None:
        """Returns a key that asks for another match, if one was pressed and the clock is past `after`."""
        pygame = self._pygame
        events = pygame.event.get()
        if any(event.type == pygame.QUIT for event in events):
            sys.exit()
        keys = (event.unicode for event in events if event.type == pygame.KEYDOWN)
        return next((key for key in keys if key in _FELT), None) if time.monotonic() > after else None
