"""The four things that a player would do, each as a command."""

from math import sqrt

from workbench.games.dodgeball.physics import (
    MOVE_TO,
    NOBODY,
    THROW_AT,
    Ball,
    Command,
    View,
    home,
    within_half,
)
from workbench.games.dodgeball.rules import Rules
from workbench.model import Number, Settings, Stream, kernel, uniform


class Skill(Settings):
    aim_error = Number(
        0.05,
        0,
        1,
        usual=(0, 0.4),
        step=0.005,
        help="The most by which a throw strays, for each metre it goes.",
    )
    lead = Number(
        0.5, 0, 3, usual=(0, 1.5), step=0.05,
        help="0 aims at the opponent, and 1 at where it will be if it keeps running.",
    )  # fmt: skip
    throw_power = Number(
        1, 0.1, 5, usual=(0.3, 1.2), step=0.05,
        help="1 aims at a point as far away as the opponent. Further makes a harder throw, up to the limit.",
    )  # fmt: skip
    dodge_distance = Number(
        2, 0, 20, usual=(0, 4), step=0.1, unit="m", help="How far from a throw's path it wants to be."
    )


@kernel
def dodge(view: View, rules: Rules, skill: Skill, ball: Ball) -> Command:
    """Steps sideways off the ball's path, and back towards the wall."""
    me = view.me
    across_x, across_y = -ball.vy / ball.speed, ball.vx / ball.speed
    off_path = (me.x - ball.x) * across_x + (me.y - ball.y) * across_y
    way = 1.0 if off_path >= 0 else -1.0
    if abs(me.y + (way * rules.reach - off_path) * across_y) > rules.half_height - rules.player_radius:
        way = -way  # There is no room on this side.
    step = way * max(0.0, skill.dodge_distance - way * off_path)
    back = home(view.seat) * skill.dodge_distance / 2
    x, y = within_half(me.x + step * across_x + back, me.y + step * across_y, view.seat, 0.0, rules)
    return Command(MOVE_TO, x, y, NOBODY)


@kernel
def throw(view: View, rules: Rules, skill: Skill, number: int, stream: Stream) -> Command:
    ball = view.balls.items[number]
    foe = view.foe
    theirs = 1 - view.seat
    dx, dy = foe.x - ball.x, foe.y - ball.y
    ahead = skill.lead * sqrt(dx * dx + dy * dy) / rules.top_throw_speed
    x, y = within_half(foe.x + foe.vx * ahead, foe.y + foe.vy * ahead, theirs, rules.player_radius, rules)
    dx = x - ball.x
    dy = y - ball.y
    error = uniform(stream, -skill.aim_error, skill.aim_error)
    dx, dy = dx - error * dy, dy + error * dx

    # The point must be in the other half, so the line of the throw bounds its power both ways.
    to_centre_line = abs(ball.x) / (abs(dx) + 1e-12)
    to_back_wall = (abs(ball.x) + rules.half_width) / (abs(dx) + 1e-12)
    to_side_wall = (rules.half_height - (ball.y if dy > 0 else -ball.y)) / (abs(dy) + 1e-12)
    power = max(to_centre_line, min(skill.throw_power, to_back_wall, to_side_wall))
    x, y = within_half(ball.x + power * dx, ball.y + power * dy, theirs, 0.0, rules)
    return Command(THROW_AT, x, y, number)


@kernel
def fetch(view: View, number: int) -> Command:
    ball = view.balls.items[number]
    return Command(MOVE_TO, ball.x, ball.y, number)


@kernel
def back_off(view: View, rules: Rules) -> Command:
    return Command(MOVE_TO, home(view.seat) * rules.half_width, view.me.y, NOBODY)
