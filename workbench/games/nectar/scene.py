"""How Nectar looks."""

from collections.abc import Iterator

from workbench.games.nectar.board import Bug, State
from workbench.games.nectar.bugs import SPECIES
from workbench.games.nectar.figures import EGG, figure_of
from workbench.games.nectar.layout import (
    BOARD_HALF_WIDTH,
    BOARD_TOP,
    EDGE,
    HALF_HEIGHT,
    HEALTH_Y,
    RESOURCES_Y,
    outwards,
    spot,
)
from workbench.games.nectar.plays import PLAYS
from workbench.games.nectar.rules import COLUMNS, ROWS, Rules
from workbench.model import Happening, Ink, Label, Line, Shape, Sprite, Stage, Tint, rectangle

_GRASS = Tint("#e8f0de", "#18221a"), Tint("#dde8d0", "#1d2920")
_NECTAR = Tint("#d9b23a", "#b8982f")
_KINDS_OF_PLAY = "Single bug", "Attack", "Defence"
_FULL_PURSE = 15  # resources that fill the gauge
_GAUGE_START = 3.6  # from the centre line; its text is nearer


def stage(rules: Rules) -> Stage:
    outer = BOARD_HALF_WIDTH + EDGE
    shapes: list[Shape] = [rectangle((-outer, -BOARD_TOP), (outer, BOARD_TOP), _NECTAR)]
    shapes.append(rectangle((-BOARD_HALF_WIDTH, -BOARD_TOP), (BOARD_HALF_WIDTH, BOARD_TOP), _GRASS[0]))
    for row in range(ROWS):
        for column in range(row % 2, COLUMNS, 2):
            (left, y), (right, _) = spot(0, row, column), spot(0, row, column + 1)
            shapes.append(rectangle((left, y - 0.5), (right, y + 0.5), _GRASS[1]))
    shapes.append(Line((0, -BOARD_TOP), (0, BOARD_TOP), "hazard", pixels=1))
    return Stage(outer, HALF_HEIGHT, tuple(shapes), floor=_GRASS[0])


def gauge(seat: int, y: float, filled: float, text: str, ink: Ink) -> Iterator[Shape]:
    """A bar that fills from the seat's edge, with its text towards the middle."""
    edge, end = outwards(seat) * BOARD_HALF_WIDTH, outwards(seat) * _GAUGE_START
    yield rectangle((edge, y - 0.1), (end, y + 0.1), "marking")
    yield rectangle((edge, y - 0.1), (edge + (end - edge) * min(1.0, filled), y + 0.1), ink)
    yield Label((end / 2, y), text, "text", backed=False)


def draw(state: State, rules: Rules) -> Iterator[Sprite]:
    for seat, camp in enumerate(state.camps):
        health = gauge(seat, HEALTH_Y, camp.health / rules.start_health, f"Health {camp.health}", "player")
        purse = gauge(
            seat, RESOURCES_Y, camp.resources / _FULL_PURSE, f"Resources {int(camp.resources)}", _NECTAR
        )
        yield Sprite("gauges", (0, 0), (*health, *purse), seat)
        for row, lane in enumerate(camp.lanes):
            for number in range(lane.count):
                yield _sprite(lane.bugs[number], seat, row, rules)


def happenings(before: State, after: State, rules: Rules) -> Iterator[Happening]:
    for seat in range(2):
        counters = after.counters[seat]
        health = after.camps[seat].health
        if after.placed > before.placed and sum(counters.plays) > sum(before.counters[seat].plays):
            play = PLAYS[counters.last_play]
            yield Happening(_KINDS_OF_PLAY[play.kind], seat, play.title)
        if health < before.camps[seat].health:
            yield Happening("Health lost", seat, f"{health} left")


def _sprite(bug: Bug, seat: int, row: int, rules: Rules) -> Sprite:
    species = int(bug.species)
    serial = int(bug.serial)
    health = bug.health
    full = rules.stats[species].health
    shapes: list[Shape] = [EGG if bug.hatches_in else figure_of(species, -outwards(seat))]
    if health < full:
        shapes.append(rectangle((-0.3, 0.4), (0.3, 0.47), "marking"))
        shapes.append(rectangle((-0.3, 0.4), (0.6 * health / full - 0.3, 0.47), "player"))
    x, y = spot(seat, row, bug.at)
    about = f"{SPECIES[species].title}, health {health:.1f} of {full:g}"
    # Allies walk through each other, so they are set a little apart.
    return Sprite(f"bug {serial}", (x, y + 0.09 * (serial % 3 - 1)), tuple(shapes), seat, about=about)
