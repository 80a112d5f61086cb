"""Shows one match of an external game: as a replay of the scenes that it reports, or in its own window."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.godot.starts import HURRY, uses_addon
from workbench.backends.external.programs import Program, play_requests, show_request
from workbench.backends.external.protocol import Answer, ExternalRows, MatchResult, read_answer, requests_of
from workbench.backends.loading import is_outdated
from workbench.backends.rows import Rows, points_of
from workbench.model.errors import GameError, InputError
from workbench.model.external import ExternalGame, ProgramGame
from workbench.model.failures import Failure
from workbench.model.jobs import Job, Setup
from workbench.model.replays import Event, Progress, Replay, Span, Synopsis, ignore_progress, stored_settings
from workbench.model.scenes import (
    Circle,
    Ink,
    Label,
    Line,
    Point,
    Polygon,
    Scene,
    Shape,
    Sprite,
    Stage,
    Tint,
    rectangle,
)

_MAX_FRAMES = 200_000
_DRAWING_SLOWDOWN = 3  # Drawing a match takes at most so many times as long as playing it.
_WINDOW_SLOWDOWN = 10  # Without a graphics card, a window may run so many times slower than real time.
_STAGE_HALF = 10  # This is half the stage's longer side, whatever the game's units.
_FAR = 1e5

_Number = Annotated[float, Field(allow_inf_nan=False)]
_Text = Annotated[str, Field(max_length=1000)]
_Score = Annotated[int, Field(ge=0, le=10**9)]
_Four = tuple[_Number, _Number, _Number, _Number]
_KINDS = ("circle", "rect", "polygon", "line", "text", "event", "scores")


def _seats(info: ValidationInfo) -> int:
    assert isinstance(info.context, int)
    return info.context


class DrawnItem(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    circle: tuple[_Number, _Number, _Number] | None = None
    rect: _Four | None = None
    polygon: Annotated[list[_Number], Field(min_length=6)] | None = None
    line: _Four | None = None
    text: _Text | None = None
    at: tuple[_Number, _Number] | None = None
    event: _Text | None = None
    scores: tuple[_Score, ...] | None = None
    seat: Annotated[int, Field(ge=0)] | None = None
    ink: Annotated[str, Field(pattern="^(floor|marking|hazard|warning|text|#[0-9a-fA-F]{6})$")] | None = None

    @field_validator("seat")
    @classmethod
    def _check_seat(cls, seat: int | None, info: ValidationInfo) -> int | None:
        if seat is not None and seat >= (seats := _seats(info)):
            allowed = "0, as the game has one" if seats == 1 else f"from 0 to {seats - 1}"
            raise ValueError(f"seat must be {allowed}; give anything else an ink")
        return seat

    @field_validator("scores")
    @classmethod
    def _check_scores(cls, scores: tuple[int, ...] | None, info: ValidationInfo) -> tuple[int, ...] | None:
        if scores is not None and len(scores) != _seats(info):
            raise ValueError(f"scores must be a list of {_seats(info)}, one for each seat")
        return scores

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in _KINDS) != 1:
            raise ValueError(f"an item has one of {', '.join(_KINDS)}")
        if (self.text is None) != (self.at is None) or len(self.polygon or ()) % 2:
            raise ValueError('"text" goes with "at", and a polygon has an x and a y for each corner')
        return self

    @property
    def paint(self) -> Ink:
        ink: Any = self.ink or ("marking" if self.text is None else "text")
        return "player" if self.seat is not None else Tint(ink, ink) if ink.startswith("#") else ink


class Drawings(BaseModel):
    """Validates the scenes that a program reports, and turns them into shapes."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    view: _Four
    fps: int = Field(60, ge=1, le=1000)
    stage: list[DrawnItem] = []
    frames: list[list[DrawnItem]] = Field(min_length=1, max_length=_MAX_FRAMES)

    @classmethod
    def read(cls, scenes: object, seats: int) -> Self:
        try:
            return cls.model_validate(scenes, context=seats)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, ("scenes", *first["loc"])))
            raise GameError(f"{place}: {first['msg'].removeprefix('Value error, ')}") from None

    @model_validator(mode="after")
    def _check(self) -> Self:
        width, height = self._size
        if not (0 < width < 1000 * height and 0 < height < 1000 * width):
            raise ValueError("view is the left, top, right and bottom of an area")
        return self

    def backdrop(self) -> Stage:
        shapes = (shape for item in self.stage if item.seat is None for _, shape in self._shape(item, (0, 0)))
        width, height = self._size
        return Stage(self._scale * width / 2, self._scale * height / 2, tuple(shapes))

    def scores(self) -> Iterator[tuple[int, ...] | None]:
        """Yields the scoreboard of each frame."""
        scores = None
        for items in self.frames:
            scores = next((item.scores for item in items if item.scores), scores)
            yield scores

    def sprites(self, frame: int) -> Iterator[Sprite]:
        """An item glides from its like in the frame before, unless the number of those has changed."""
        items = [*(item for item in self.stage if item.seat is not None), *self.frames[frame]]
        drawn = [
            (f"{type(shape).__name__} {item.seat} {item.ink}", item, at, shape)
            for item in items
            for at, shape in self._shape(item)
        ]
        alike = Counter(kind for kind, *_ in drawn)
        seen = Counter[str]()
        for kind, item, position, shape in drawn:
            seen[kind] += 1
            yield Sprite(f"{kind} {seen[kind]}/{alike[kind]}", position, (shape,), item.seat or 0)

    @property
    def _size(self) -> tuple[float, float]:
        left, top, right, bottom = self.view
        return abs(right - left), abs(bottom - top)

    @property
    def _scale(self) -> float:
        return 2 * _STAGE_HALF / max(self._size)

    def _place(self, x: float, y: float) -> Point:
        left, top, right, bottom = self.view
        across = (x - (left + right) / 2) * self._scale * (1 if right > left else -1)
        up = (y - (top + bottom) / 2) * self._scale * (1 if top > bottom else -1)
        return max(-_FAR, min(_FAR, across)), max(-_FAR, min(_FAR, up))

    def _shape(self, item: DrawnItem, origin: Point | None = None) -> Iterator[tuple[Point, Shape]]:
        """Yields the item's shape, if it has one, with its origin, which by default is its first point."""
        places: Any = item.polygon or item.line or item.at or (item.circle or ())[:2]
        if item.rect:
            x, y, width, height = item.rect
            places = x, y, x + width, y + height
        if not places:
            return
        placed = list(map(self._place, places[::2], places[1::2]))
        origin = origin or placed[0]
        points = [(x - origin[0], y - origin[1]) for x, y in placed]
        ink = item.paint
        if item.circle:
            yield origin, Circle(points[0], min(_FAR, abs(item.circle[2]) * self._scale), ink)
        elif item.rect:
            yield origin, rectangle(points[0], points[1], ink)
        elif item.line:
            yield origin, Line(points[0], points[1], ink)
        elif item.polygon:
            yield origin, Polygon(tuple(points), ink)
        else:
            yield origin, Label(points[0], item.text or "", ink)


class NoScenesError(InputError):
    """The game is sound, but cannot be watched."""


class ExternalReplay(Replay):
    def __init__(self, setup: Setup, match: int, result: MatchResult, drawings: Drawings) -> None:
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
            person=None,
            changed=False,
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
    return ExternalReplay(setup, match, result, Drawings.read(scenes, game.seats))


def show(setup: Setup, match: int, token: CancelToken) -> None:
    """Plays the match in the game's own window, and waits until that closes."""
    game = setup.game
    (request,) = requests_of(_job(setup, match))
    if not (isinstance(game, ProgramGame) and game.can.open_window):
        raise InputError(f"{game.title} has no window of its own; a game.toml names one as `show`")
    answer = show_request(replace(Program.of(game), command=game.show), request, token)
    if isinstance(answer, Failure):
        raise GameError(replace(answer, match=match, seed=request.seed).with_last_output)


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
