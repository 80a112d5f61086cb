"""How DodgeBall looks."""

import math
from collections.abc import Iterator
from itertools import pairwise

from workbench.games.dodgeball.physics import NOBODY, State, View, is_in_half
from workbench.games.dodgeball.rules import Rules
from workbench.model import Circle, Dial, Happening, Label, Line, Point, Shape, Sprite, Stage, Tint, rectangle

_WOOD, _PLANK = Tint("#f3e6cf", "#2b2219"), Tint("#e9d9bc", "#231b14")
_PAINT = Tint("#b9a27c", "#6b5a45")
_BALL = Tint("#c2334d", "#d9455f")
_BALL_SHINE = Tint("#e0677c", "#ec7f92")
_NUMBER = Tint("#ffffff", "#ffffff")
_PLANKS = 18
_CURVE_STEPS = 40


def stage(rules: Rules) -> Stage:
    width, height = rules.half_width, rules.half_height
    wall = width / 40
    shapes: list[Shape] = [
        rectangle((-width - wall, -height - wall), (width + wall, height + wall), "hazard"),
        rectangle((-width, -height), (width, height), _WOOD),
    ]
    for plank in range(1, _PLANKS):
        y = height * (2 * plank / _PLANKS - 1)
        shapes.append(Line((-width + 0.05, y), (width - 0.05, y), _PLANK, pixels=1))
    key = min(0.35 * height, 0.2 * width)
    shapes += [Line((0, -height), (0, height), _PAINT, pixels=3), *_arc((0, 0), key, 0, 2)]
    for side in -1, 1:  # a basketball key at each end
        top = side * (width - 1.8 * key)
        corners = (side * width, key), (top, key), (top, -key), (side * width, -key)
        shapes += [Line(*ends, _PAINT) for ends in pairwise(corners)]
        shapes += _arc((top, 0), key, side / 2, side / 2 + 1)
    return Stage(width + wall, height + wall, tuple(shapes), floor=_WOOD)


def _arc(centre: Point, radius: float, start: float, end: float) -> list[Shape]:
    """The angles are in half turns."""
    angles = [math.pi * (start + (end - start) * step / _CURVE_STEPS) for step in range(_CURVE_STEPS + 1)]
    points = [
        (centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)) for angle in angles
    ]
    return [Line(*ends, _PAINT) for ends in pairwise(points)]


def draw(state: State, rules: Rules) -> Iterator[Sprite]:
    for seat, player in enumerate(state.players):
        body = player.body
        yield Sprite("player", (body.x, body.y), (Circle((0, 0), rules.player_radius, "player"),), seat)
    radius = rules.ball_radius
    look = Circle((0, 0), radius, _BALL), Circle((-radius / 3, radius / 3), radius / 3.5, _BALL_SHINE)
    for number, ball in enumerate(state.balls.items):
        yield Sprite(f"ball {number}", (ball.x, ball.y), look)
        if ball.thrower != NOBODY:  # only a dangerous ball leaves a trail, in its thrower's colour
            yield Sprite(f"throw {number}", (ball.x, ball.y), (), int(ball.thrower), trail=radius)


def happenings(before: State, after: State, rules: Rules) -> Iterator[Happening]:
    for seat, (earlier, now) in enumerate(zip(before.players, after.players, strict=True)):
        if now.counters.throws > earlier.counters.throws:
            yield Happening("Throw", seat)
        if now.distracted and not earlier.distracted:
            yield Happening("Offence first", seat, "went for a ball in spite of a threat")


def attention_of(
    view: View, rules: Rules, rule: str, attended: int, overlooked: int, target: Point
) -> Iterator[Sprite]:
    """The numbers of the balls on its side, the one that it attends to, its rule, and a threat it ignores."""
    me = view.me
    unit = rules.half_width / 8
    ring = 1.55 * rules.ball_radius
    shapes: list[Shape] = [Label((0, rules.player_radius + 0.4 * unit), rule, "player")] if rule else []
    dx = target[0] - me.x
    dy = target[1] - me.y
    if (distance := math.hypot(dx, dy)) > rules.reach + 0.3 * unit:
        near, far = rules.player_radius / distance, min(1 - ring / distance, 2.5 * unit / distance)
        shapes.append(Line((dx * near, dy * near), (dx * far, dy * far), "player", arrow=True))
    yield Sprite("rule", (me.x, me.y), tuple(shapes))

    for number, ball in enumerate(view.balls.items):
        shapes = [Label((0, 0), str(number), _NUMBER, backed=False)] if is_in_half(ball, view.seat) else []
        if number == attended:
            shapes.append(Dial((0, 0), ring, 1, "player"))
        elif number == overlooked:
            shapes += [
                Dial((0, 0), ring, 1, "warning"),
                Label((0, -ring - 0.3 * unit), "overlooked", "warning"),
            ]
        yield Sprite(f"ball {number}", (ball.x, ball.y), tuple(shapes))
