"""How Bump! looks."""

import math
from collections.abc import Iterator

from workbench.games.bump.physics import Sighting, State, X, Y
from workbench.games.bump.rules import Rules
from workbench.model import Circle, Dial, Happening, Label, Line, Polygon, Shape, Sprite, Stage, rectangle

_HEADINGS = ((0, 1), (1, 0), (0, -1), (-1, 0))  # up, right, down, left


def stage(rules: Rules) -> Stage:
    width = rules.half_width
    height = rules.half_height
    depth = _unit(rules) / 2
    outer_width, outer_height = width + depth, height + depth
    floor = rectangle((-outer_width, -outer_height), (outer_width, outer_height), "floor")
    shapes: list[Shape] = [floor, Line((0, -height), (0, height), "marking")]
    # The tips lie on the walls, so a disc dies just as it is seen to touch them.
    for side in (-1, 1):
        shapes.append(Polygon(tuple((x, side * y) for x, y in _teeth(width, height, depth)), "hazard"))
        shapes.append(Polygon(tuple((side * x, y) for y, x in _teeth(height, width, depth)), "hazard"))
    return Stage(outer_width, outer_height, tuple(shapes))


def _teeth(half_length: float, wall: float, depth: float) -> Iterator[tuple[float, float]]:
    """A zigzag of (along, across) points."""
    corners = 2 * max(1, round(2 * half_length / depth))
    for corner in range(corners + 1):
        yield half_length * (2 * corner / corners - 1), wall if corner % 2 else wall + depth


def draw(state: State, rules: Rules) -> Iterator[Sprite]:
    for seat, disc in enumerate(state.discs):
        body = Circle((0, 0), rules.radius, "player")
        yield Sprite("disc", (disc.position[X], disc.position[Y]), (body,), seat, trail=rules.radius)


def happenings(before: State, after: State, rules: Rules) -> Iterator[Happening]:
    def touching(state: State) -> bool:
        return math.dist(*(disc.position for disc in state.discs)) < 2 * rules.radius

    if touching(after) and not touching(before):
        yield Happening("Bump")


def intentions(
    me: Sighting, rules: Rules, odds: tuple[float, ...], wait: float, longest: float, with_zeros: bool = False
) -> Sprite:
    """An arrow for the odds of each direction, and a dial that runs down to the next move."""
    unit = _unit(rules)
    rim = rules.radius + 0.18 * unit
    shapes: list[Shape] = [Dial((0, 0), rim, min(1.0, wait / longest), "player")]
    for (x, y), weight in zip(_HEADINGS, odds, strict=True):
        if weight > 0 or with_zeros:
            chance = weight / sum(odds)
            tip = rim + (0.35 + 1.7 * chance) * unit
            text = tip + (0.6 if x else 0.35) * unit
            shapes += [Line((x * rim, y * rim), (x * tip, y * tip), "player", arrow=True)] if weight else []
            shapes.append(Label((x * text, y * text), f"{chance:.0%}", "player"))
    # Last, so that in a crowd it gives way to the odds.
    shapes.append(Label((rim + 0.55 * unit, rim + 0.15 * unit), f"{wait:.2f} s", "text"))
    return Sprite("intentions", (me.x, me.y), tuple(shapes))


def _unit(rules: Rules) -> float:
    """A length that looks the same on screen whatever the size of the arena."""
    return max(rules.half_width / 7, rules.half_height / 5)
