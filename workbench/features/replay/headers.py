"""The first two lines of a replay: what it is about, and all else that is not a frame."""

from dataclasses import astuple
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from workbench.features.replay.frames import Count, Seat, Text
from workbench.model.errors import located
from workbench.model.game import SIDES, Game
from workbench.model.jobs import Job, Matchup
from workbench.model.people import Gesture
from workbench.model.presets import Behaviour, Preset
from workbench.model.replays import Cue, Event, Script, Span, Synopsis, stored_settings
from workbench.model.setups import Setup
from workbench.storage.tables import File, Table

_EventRow = tuple[Count, Text, Seat | None, Text]
_Total = Annotated[float, Field(ge=-1e15, le=1e15)]
_Totals = dict[str, _Total]


class _Player(Table):
    name: Text
    brain: Text
    params: dict[str, Any]


class _Settings(Table):
    a: _Player
    b: _Player
    rules: dict[str, Any]


class _Change(Table):
    """The players that changed, whole, and the rules that changed."""

    a: _Player | None = None
    b: _Player | None = None
    rules: dict[str, Any] = {}


class Header(File):
    game: Text
    game_version: Count
    tick_rate: Annotated[int, Field(ge=1, le=10_000)]
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    match: Count
    start: _Settings
    names: tuple[Text, Text]
    person: Seat | None
    changed: bool
    over: bool
    winner: Seat | None
    scores: tuple[Count | _Total, Count | _Total]
    stocks: Annotated[list[tuple[Count, Count, Seat | None]], Field(min_length=1)]
    endings: list[_EventRow]
    totals: tuple[_Totals, _Totals]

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
            **self.model_dump(exclude={"format", "stocks", "endings"}),
            stocks=tuple(Span(*row) for row in self.stocks),
            endings=tuple(Event(*row) for row in self.endings),
        )


class Contents(Table):
    cues: list[tuple[Count, tuple[int, float, float] | _Change]]
    events: list[_EventRow]
    figures: list[Any]
    stages: list[Any]


def header_table(synopsis: Synopsis) -> dict[str, Any]:
    rows = {name: [astuple(each) for each in getattr(synopsis, name)] for name in ("stocks", "endings")}
    return {"format": Header.FORMAT, **vars(synopsis), **rows}


def cue_rows(script: Script) -> list[Any]:
    rows: list[Any] = []
    before = stored_settings(script.setup)
    for frame, what in script.cues:
        if isinstance(what, Setup):
            after = stored_settings(what)
            rules = {name: value for name, value in after["rules"].items() if value != before["rules"][name]}
            players = {side: after[side] for side in SIDES if after[side] != before[side]}
            rows.append([frame, players | {"rules": rules}])
            before = after
        else:
            rows.append([frame, [int(what.button), float(what.x), float(what.y)]])
    return rows


def read_script(header: Header, contents: Contents, game: Game) -> Script:
    start = header.start
    presets = _preset(start.a, game, 0), _preset(start.b, game, 1)
    matchup = Matchup(game, (presets[0].behaviour, presets[1].behaviour), game.rules.read(start.rules))
    first = setup = Setup(Job.of(matchup, seed=header.seed), presets)
    cues = []
    for frame, what in sorted(contents.cues, key=lambda cue: cue[0]):
        if isinstance(what, _Change):
            setup = setup.with_rules(game.rules.read(what.rules, setup.matchup.rules))
            for side, player in enumerate((what.a, what.b)):
                setup = setup.with_preset(side, _preset(player, game, side)) if player else setup
        cues.append(Cue(frame, setup if isinstance(what, _Change) else Gesture(*what)))
    return Script(first, header.match, tuple(cues), None if header.over else header.stocks[-1][1])


def _preset(player: _Player, game: Game, side: int) -> Preset:
    with located(SIDES[side]):
        person = game.role(side).person
        brain = person if person and person.name == player.brain else game.brain(player.brain)
        return Preset(player.name, Behaviour.of(brain, player.params))
