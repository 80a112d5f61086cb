"""A replay is a match that can be seen at any frame. Each stock has a frame for its start and each tick."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from workbench.model.errors import InputError, quoted
from workbench.model.game import LETTERS, SIDES
from workbench.model.jobs import Setup
from workbench.model.people import Gesture
from workbench.model.scenes import Scene
from workbench.model.settings import stored

MAX_FRAMES = 1_000_000
FEELINGS = "too easy", "right", "too hard"  # The keys 1, 2 and 3 say these after a match.

Progress = Callable[[float], object]  # It is told the share that is done, and may raise to stop the work.


def ignore_progress(share: float) -> None:
    """Stands in for a `Progress` when nobody follows it."""


class Cue(NamedTuple):
    """Holds new settings, or a gesture of the person, and applies just after its frame is shown."""

    frame: int
    what: Setup | Gesture


@dataclass(frozen=True)
class Script:
    """A script is all that decides a match."""

    setup: Setup
    match: int
    cues: tuple[Cue, ...] = ()
    last_frame: int | None = None  # Only a match that was broken off has one.


@dataclass(frozen=True)
class Event:
    frame: int
    kind: str
    side: int | None = None
    detail: str = ""

    def __str__(self) -> str:
        who = "" if self.side is None else f"{LETTERS[self.side]}: "
        return f"{who}{self.kind}{self.detail and f' ({self.detail})'}"


@dataclass(frozen=True)
class Span:
    """Covers the frames of one stock."""

    first: int
    last: int
    scorer: int | None  # This is a side.


@dataclass(frozen=True)
class Synopsis:
    """Holds what can be said of a replay without its game. Names, scores and totals are by side."""

    game: str
    game_version: int
    tick_rate: int
    seed: int
    match: int
    start: Mapping[str, Any]  # These are the `stored_settings` at the first frame.
    names: tuple[str, ...]  # They are those at the end.
    person: int | None  # A person played this side at the end.
    changed: bool  # The settings or the players may have changed midway.
    over: bool
    winner: int | None  # With one seat, 1 means that the player lost.
    scores: tuple[float, ...]
    stocks: tuple[Span, ...]
    endings: tuple[Event, ...]  # These are the deaths and time-outs.
    totals: tuple[dict[str, float], ...]  # The metrics are made from these.
    result: str = ""  # It words the end where "A wins" or "Draw" would not do.
    felt: str = ""  # It is one of `FEELINGS`, if the person has said.

    def fields(self) -> dict[str, Any]:
        """Returns its fields as they are stored. A duel has no `result`."""
        return {key: value for key, value in asdict(self).items() if key not in ("result", "felt") or value}

    @property
    def frames(self) -> int:
        return self.stocks[-1].last + 1

    def stock_at(self, frame: int) -> int:
        return bisect_right(self.stocks, frame, key=lambda span: span.first) - 1


def stored_settings(setup: Setup) -> dict[str, Any]:
    """Returns the players and the rules as plain data."""
    players = (
        {"name": setup.title(side), **player.to_dict()} for side, player in enumerate(setup.matchup.players)
    )
    return dict(zip(SIDES, players, strict=False)) | {"rules": stored(setup.matchup.rules)}


class Replay(ABC):
    synopsis: Synopsis

    def __repr__(self) -> str:
        about = self.synopsis
        return f"<Replay of {about.game}: match {about.match}, {about.frames} frames>"

    def scene(self, frame: int, reasons: bool = True) -> Scene:
        """It may be quicker without `reasons`."""
        scene = self._scene(self._checked(frame), reasons)
        return replace(scene, result=self.synopsis.result) if scene.match_over else scene

    def scenes(self) -> Iterator[Scene]:
        return map(self.scene, range(self.synopsis.frames))

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench replay --json` prints."""
        about = {key: value for key, value in self.synopsis.fields().items() if key != "endings"}
        return about | {"frames": self.synopsis.frames, "events": [asdict(each) for each in self.events()]}

    @abstractmethod
    def events(self, progress: Progress = ignore_progress) -> tuple[Event, ...]:
        """Returns all the events, in order."""

    def _checked(self, frame: int) -> int:
        if frame not in range(self.synopsis.frames):
            raise InputError(f"frame must be from 0 to {self.synopsis.frames - 1}, not {quoted(frame)}")
        return int(frame)

    @abstractmethod
    def _scene(self, frame: int, reasons: bool) -> Scene: ...
