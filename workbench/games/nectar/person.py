"""A person who picks a play and clicks on a tile. Like the AI, they save up for it if they must."""

from collections.abc import Iterator

from workbench.games.nectar.board import NO_TILE, Placement, View, free_tiles
from workbench.games.nectar.bugs import ABILITIES, NAMES, SPECIES
from workbench.games.nectar.figures import figure_of
from workbench.games.nectar.layout import tile_at
from workbench.games.nectar.overlay import intention
from workbench.games.nectar.plays import KINDS, NO_PLAY, PLAYS, SINGLE, first_play
from workbench.games.nectar.rules import Rules
from workbench.games.nectar.tactics import Allegiance, ticks_to_afford
from workbench.model import (
    CLICK,
    FOREVER,
    Button,
    Controls,
    Hands,
    Sprite,
    SteppedBrain,
    Stream,
    kernel,
    large_kernel,
)

_KEYS = "12345678QWERTY"
_HANDLED = -2


class Selection(Hands):
    play: int
    tile: int


@kernel
def _begin(params: Allegiance, selection: Selection, stream: Stream) -> int:
    selection.play = first_play(params.family, SINGLE)
    selection.tile = NO_TILE
    return FOREVER


@large_kernel
def _think(
    view: View, rules: Rules, params: Allegiance, selection: Selection, stream: Stream
) -> tuple[Placement, int]:
    if selection.button == CLICK:
        selection.tile = tile_at(view.seat, selection.x, selection.y)
    elif selection.button != _HANDLED:
        selection.play = selection.button
        selection.tile = NO_TILE
    selection.button = _HANDLED
    if selection.tile != NO_TILE and view.mine.resources < rules.play_costs[selection.play]:
        return Placement(NO_PLAY, NO_TILE), ticks_to_afford(rules.play_costs[selection.play], view.mine)
    tile, selection.tile = selection.tile, NO_TILE
    free = tile != NO_TILE and free_tiles(view.mine, view.theirs) >> tile & 1 == 1
    return Placement(selection.play if free else NO_PLAY, tile), FOREVER


def _explain(
    view: View, rules: Rules, params: Allegiance, selection: Selection, wait: float
) -> Iterator[Sprite]:
    why = "Chosen" if selection.tile == NO_TILE else "Saving for"
    yield intention(view, rules, selection.play, free_tiles(view.mine, view.theirs), selection.tile, why)


def _buttons(rules: Rules, params: Allegiance) -> Iterator[Button]:
    ours = [number for number, play in enumerate(PLAYS) if play.family == params.family]
    for number, key in zip(ours, _KEYS, strict=True):
        play = PLAYS[number]
        bugs = [NAMES.index(name) for name in play.bugs]
        about = " ".join(_about(bug, rules) for bug in dict.fromkeys(bugs))
        about = f"{KINDS[play.kind].title()} strategy. {about}" if play.kind != SINGLE else about
        label = f"{play.title}\nCosts {rules.play_costs[number]:g}"
        group = "Single bugs" if play.kind == SINGLE else "Strategies"
        yield Button(number, label, (key,), figure_of(bugs[0], 1), about, group)


def _about(bug: int, rules: Rules) -> str:
    stats = rules.stats[bug]
    gait = f"speed {stats.speed:g}, bite {stats.bite}" if stats.speed else "stands still"
    numbers = f"health {stats.health:g}, damage {stats.damage:g}, {gait}"
    return f"{SPECIES[bug].title}: {numbers}. {ABILITIES[stats.ability][0]}".rstrip()


PERSON = SteppedBrain(
    name="person",
    label="Person",
    controls=Controls(
        "Pick a bug or a strategy, then click on a free tile in your half. It is placed once you can pay.",
        _buttons,
        clicks=True,
    ),
    params=Allegiance,
    memory=Selection,
    begin=_begin,
    think=_think,
    explain=_explain,
)
