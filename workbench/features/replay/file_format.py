"""A replay on disk: JSON lines in gzip. It holds every scene, so it plays without its game.

The first line is the `Header`, the second is the `Contents`, and each of the others is a frame.
"""

import gzip
import json
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, model_validator

from workbench.backends.compiled.recordings import Recording
from workbench.backends.external.replays import ExternalReplay
from workbench.features.replay.scene_format import Count, SceneReader, SceneWriter, Side, Text
from workbench.model.errors import InputError, located
from workbench.model.game import SIDES, Game
from workbench.model.jobs import Job, Matchup, Setup
from workbench.model.people import Gesture
from workbench.model.presets import Behaviour, Preset
from workbench.model.replays import (
    Cue,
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
from workbench.storage.disk import replacing
from workbench.storage.tables import FileTable, Table

_EventRow = tuple[Count, Text, Side | None, Text]
_Total = Annotated[float, Field(ge=-1e15, le=1e15)]
_Totals = dict[str, _Total]
SUFFIX = ".replay"
MAX_SAVED_FRAMES = 200_000
MAX_BYTES = 300_000_000  # This limits the unpacked size.
# These limit the lines of the header, the contents and each frame.
_LINE_BYTES = 2_000_000, 30_000_000, 1_000_000


class _Player(Table):
    name: Text
    brain: Text
    params: dict[str, Any]


class _Settings(Table):
    a: _Player
    b: _Player | None = None  # A game with one seat has none.
    rules: dict[str, Any]


class _Change(Table):
    """It holds the players that changed, whole, and the rules that changed."""

    a: _Player | None = None
    b: _Player | None = None
    rules: dict[str, Any] = {}


class Header(FileTable):
    game: Text
    game_version: Count
    tick_rate: Annotated[int, Field(ge=1, le=10_000)]
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    match: Count
    start: _Settings
    names: Annotated[tuple[Text, ...], Field(min_length=1, max_length=2)]
    person: Side | None
    changed: bool
    over: bool
    winner: Side | None
    scores: tuple[Count | _Total, ...]
    stocks: Annotated[list[tuple[Count, Count, Side | None]], Field(min_length=1)]
    endings: list[_EventRow]
    totals: tuple[_Totals, ...]
    result: Text = ""
    felt: Text = ""

    @model_validator(mode="after")
    def _check_sides(self) -> Self:
        sides = 2 if self.start.b else 1
        if {len(self.names), len(self.scores), len(self.totals)} != {sides} or (self.person or 0) >= sides:
            raise ValueError("its names, scores and totals are not one for each player")
        if sides == 1 and not self.result:
            raise ValueError("it has one seat, but no result")
        return self

    @model_validator(mode="after")
    def _check_stocks(self) -> Self:
        frame = 0
        for first, last, _ in self.stocks:
            if not frame == first <= last:
                raise ValueError("its stocks do not follow each other")
            frame = last + 1
        return self

    def synopsis(self) -> Synopsis:
        return Synopsis(
            **self.model_dump(exclude={"format", "start", "stocks", "endings"}),
            start={key: value for key, value in self.start.model_dump().items() if value is not None},
            stocks=tuple(Span(*row) for row in self.stocks),
            endings=tuple(Event(*row) for row in self.endings),
        )


class Contents(Table):
    cues: list[tuple[Count, tuple[int, float, float] | _Change]]
    events: list[_EventRow]
    figures: list[Any]
    stages: list[Any]


def _cue_rows(script: Script) -> list[Any]:
    rows: list[Any] = []
    before = stored_settings(script.setup)
    for frame, what in script.cues:
        if isinstance(what, Setup):
            after = stored_settings(what)
            rules = {name: value for name, value in after["rules"].items() if value != before["rules"][name]}
            players = {side: after[side] for side in SIDES if after.get(side) != before.get(side)}
            rows.append([frame, players | {"rules": rules}])
            before = after
        else:
            rows.append([frame, [int(what.button), float(what.x), float(what.y)]])
    return rows


def _preset(player: _Player, game: Game, side: int) -> Preset:
    with located(SIDES[side]):
        person = game.role(side).person
        brain = person if person and person.name == player.brain else game.brain(player.brain)
        return Preset(player.name, Behaviour.of(brain, player.params))


class SavedReplay(Replay):
    """Frames stay text until they are wanted, which takes a fraction of the memory of scenes."""

    def __init__(self, path: Path, lines: list[bytes]) -> None:
        self.path = path
        self.lines = lines
        self._header = _header(lines[0])
        self._contents = Contents.model_validate_json(lines[1])
        self.synopsis = self._header.synopsis()
        self._reader = SceneReader(self._contents.figures, self._contents.stages)
        self._events = tuple(Event(*row) for row in sorted(self._contents.events, key=lambda row: row[0]))
        if any(event.frame >= self.synopsis.frames for event in (*self._events, *self.synopsis.endings)):
            raise _damaged("it has an event after its last frame")

    def events(self, progress: Progress = ignore_progress) -> tuple[Event, ...]:
        return self._events

    def setup_in(self, game: Game) -> Setup:
        """Returns the players, the rules and the seed that it began with."""
        start = self._header.start
        stored = [each for each in (start.a, start.b) if each]
        if len(stored) != len(game.sides):
            raise InputError(f"it has other seats than {game.title} has now, so it can only be watched")
        presets = tuple(_preset(player, game, side) for side, player in enumerate(stored))
        matchup = Matchup(game, tuple(each.behaviour for each in presets), game.rules.read(start.rules))
        return Setup(Job.of(matchup, seed=self._header.seed), presets)

    def script(self, game: Game) -> Script:
        header = self._header
        first = setup = self.setup_in(game)
        cues = []
        for frame, what in sorted(self._contents.cues, key=lambda cue: cue[0]):
            if isinstance(what, _Change):
                setup = setup.with_rules(game.rules.read(what.rules, setup.matchup.rules))
                for side, player in enumerate((what.a, what.b)):
                    setup = setup.with_preset(side, _preset(player, game, side)) if player else setup
            cues.append(Cue(frame, setup if isinstance(what, _Change) else Gesture(*what)))
        return Script(first, header.match, tuple(cues), None if header.over else header.stocks[-1][1])

    def _scene(self, frame: int, reasons: bool) -> Scene:
        return self._reader.scene(self.lines[2 + frame])


def read_synopsis(path: Path) -> Synopsis:
    """It unpacks the whole file to see that it is whole, but makes no scenes, which is what takes long."""
    with _reading(path) as lines:
        synopsis = _header(next(lines)).synopsis()
        deque(lines, maxlen=0)
        return synopsis


def read_replay(path: Path, progress: Progress = ignore_progress) -> SavedReplay:
    """Checks every frame, so that one that opens plays to its end."""
    with _reading(path) as lines:
        replay = SavedReplay(path, list(lines))
        for frame, _ in enumerate(replay.scenes()):
            progress(frame / replay.synopsis.frames)
        return replay


def write_replay(path: Path, replay: Replay, progress: Progress = ignore_progress) -> None:
    with located(path):
        lines = replay.lines if isinstance(replay, SavedReplay) else _lines_of(replay, progress)
    _write_lines(path, lines)


def write_feeling(path: Path, felt: str) -> None:
    """Adds to a saved replay how the match felt."""
    with _reading(path) as lines:
        header, *rest = lines
    _write_lines(path, [_line(json.loads(header) | {"felt": felt}), *rest])


def _write_lines(path: Path, lines: list[bytes]) -> None:
    with replacing(path) as file, gzip.GzipFile("", "wb", 6, file.buffer, mtime=0) as packed:
        packed.writelines(lines)


def _lines_of(recording: Replay, progress: Progress) -> list[bytes]:
    synopsis = recording.synopsis
    writer = SceneWriter()
    frames = []
    size = 0
    _require_few(synopsis.frames)
    for frame, scene in enumerate(recording.scenes()):
        frames.append(_line(writer.frame(scene)))
        size = _size_with(frames[-1], 2, size)
        progress(0.8 * frame / synopsis.frames)
    contents = {
        "cues": _cue_rows(recording.script) if isinstance(recording, Recording | ExternalReplay) else [],
        "events": [astuple(each) for each in recording.events(lambda share: progress(0.8 + 0.2 * share))],
        "figures": writer.figures,
        "stages": writer.stages,
    }
    rows = {name: [astuple(each) for each in getattr(synopsis, name)] for name in ("stocks", "endings")}
    header = _line({"format": Header.FORMAT, **synopsis.fields(), **rows})
    second = _line(contents)
    _size_with(header, 0, _size_with(second, 1, size))
    return [header, second, *frames]


def _line(content: object) -> bytes:
    return json.dumps(content, separators=(",", ":"), allow_nan=False).encode() + b"\n"


@contextmanager
def _reading(path: Path) -> Iterator[Iterator[bytes]]:
    with located(path):
        try:
            with gzip.open(path.expanduser()) as file:
                yield _lines_in(file)
        except EOFError:
            raise InputError("this replay is cut short; copy it or save it again") from None
        except (gzip.BadGzipFile, zlib.error):
            raise _damaged("it cannot be unpacked") from None
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}") from None
        except ValidationError:
            raise _damaged("a scene or an event in it makes no sense") from None


def _lines_in(file: gzip.GzipFile) -> Iterator[bytes]:
    """Yields as many lines as the header announces."""
    size = 0
    number = 0
    count = 1
    while number < count:
        line = file.readline(_LINE_BYTES[min(number, 2)] + 1)
        size = _size_with(line, number, size)
        if number == 0:
            frames = _header(line).synopsis().frames
            _require_few(frames)
            count = 2 + frames
        elif not line:
            raise _damaged("frames are missing")
        elif not line.rstrip().endswith((b"]", b"}")):
            raise _damaged("a line is cut short")
        number += 1
        yield line
    if file.read(_LINE_BYTES[2]).strip() or file.read(1):
        raise _damaged("it has more frames than its first line says")


def _header(line: bytes) -> Header:
    try:
        table = json.loads(line)
    except (ValueError, RecursionError):
        table = None
    if not isinstance(table, dict):
        raise _damaged("it does not begin as a replay does" if line else "it is empty")
    return Header.read(table)


def _damaged(why: str) -> InputError:
    return InputError(f"this is not a replay, or it is damaged: {why}")


def _require_few(frames: int) -> None:
    if frames > MAX_SAVED_FRAMES:
        raise InputError(f"{frames:,} frames are over the limit of {MAX_SAVED_FRAMES:,} for a replay file")


def _size_with(line: bytes, number: int, size: int) -> int:
    """Writing keeps to the same limits as reading, so that whatever is saved opens."""
    if len(line) > (limit := _LINE_BYTES[min(number, 2)]):
        raise InputError(f"a line is over the limit of {limit // 1_000_000} MB for a replay file")
    if size + len(line) > MAX_BYTES:
        raise InputError(f"unpacked, it is over the limit of {MAX_BYTES // 1_000_000} MB for a replay file")
    return size + len(line)
