"""How a stock of DodgeBall plays: running, throwing, bouncing and hits."""

from math import sqrt
from typing import Annotated, NamedTuple

from workbench.games.dodgeball.rules import BALL_STARTS, BALLS, PLAYER_START, TICK_RATE, Rules
from workbench.model import (
    Array,
    Pair,
    Record,
    Stock,
    allowed,
    kernel,
    kill,
    overwrite,
    someone_died,
    uniform,
)

NOTHING, MOVE_TO, THROW_AT = range(3)
NOBODY = -1

HIT, DISTRACTED_HIT = range(2)
CAUSES = ("Hit", "Hit while distracted")

BACK_WALL_DEPTH = 1.0  # A player whose edge is this near counts as at the wall.
_STOPPED = 0.05  # Nobody would see a ball move this slowly.


class Command(NamedTuple):
    kind: int
    x: float
    y: float
    ball: int  # This is the one to throw, or NOBODY. A move may name one too, which is only counted.


class Body(Record):
    x: float
    y: float
    vx: float
    vy: float


class Ball(Body):
    speed: float
    thrower: int  # It is NOBODY unless the ball is dangerous.


class Balls(Record):
    items: Annotated[Array[Ball], BALLS]


class Counters(Record):
    """What a player did, over a stock or a match."""

    throws: int
    threats: int  # These are dangerous throws that reached its half.
    conflicts: int  # These are decisions with both a threat and a ball to go for.
    offence_first: int
    back_wall_ticks: int


class Player(Record):
    body: Body
    steps_left: int
    distracted: bool
    counters: Counters


class State(Stock):
    players: Pair[Player]
    balls: Balls
    has_threatened: Annotated[Array[bool], BALLS]  # It is cleared at each throw.


class View(Record):
    seat: int
    me: Body
    foe: Body
    balls: Balls


@kernel
def home(seat: int) -> float:
    """The sign of x in a seat's half."""
    return 2.0 * seat - 1


@kernel
def is_in_half(ball: Ball, seat: int) -> bool:
    return (ball.x >= 0) == (seat == 1)


@kernel
def is_threat(ball: Ball, seat: int) -> bool:
    return (ball.thrower == 1 - seat) & is_in_half(ball, seat)


@kernel
def is_resting(ball: Ball, seat: int, rules: Rules) -> bool:
    return (ball.speed < rules.rest_speed) & is_in_half(ball, seat)


@kernel
def can_throw(ball: Ball, player: Body, seat: int, rules: Rules) -> bool:
    return (ball.thrower == NOBODY) & is_in_half(ball, seat) & _touching(ball, player, rules)


@kernel
def within_half(x: float, y: float, seat: int, margin: float, rules: Rules) -> tuple[float, float]:
    """The nearest point that is `margin` inside a seat's half."""
    depth = max(margin, min(rules.half_width - margin, x * home(seat)))
    return depth * home(seat), max(margin - rules.half_height, min(rules.half_height - margin, y))


@kernel
def start(state: State, rules: Rules) -> None:
    for seat in range(2):
        body = state.players[seat].body
        body.x = home(seat) * PLAYER_START * rules.half_width
        body.y = uniform(state.stream, -rules.start_spread, rules.start_spread)
    # Low numbers get attention first, so a side that always had them would play differently.
    coin = 1.0 if uniform(state.stream) < 0.5 else -1.0
    for number in range(BALLS):
        ball = state.balls.items[number]
        (across, along) = BALL_STARTS[number % 2]
        ball.x, ball.y = coin * home(number // 2) * across * rules.half_width, along * rules.half_height
        ball.thrower = NOBODY


@kernel
def observe(state: State, rules: Rules, seat: int, view: View) -> None:
    view.seat = seat
    overwrite(view.me, state.players[seat].body)
    overwrite(view.foe, state.players[1 - seat].body)
    overwrite(view.balls, state.balls)


@kernel
def act(state: State, rules: Rules, seat: int, command: Command) -> None:
    if command.kind == NOTHING:
        return
    player = state.players[seat]
    threatened = False
    tempted = False
    in_hand = False
    for number in range(BALLS):
        ball = state.balls.items[number]
        threatened |= is_threat(ball, seat)
        touched = can_throw(ball, player.body, seat, rules)
        tempted |= touched | is_resting(ball, seat, rules)
        in_hand |= touched & (number == command.ball)

    throwing = command.kind == THROW_AT
    in_bounds = within_half(command.x, command.y, 1 - seat if throwing else seat, 0.0, rules)
    if not allowed(state, in_bounds == (command.x, command.y) and (in_hand or not throwing)):
        return
    conflict = threatened & tempted
    player.distracted = conflict & (command.ball != NOBODY)
    player.counters.conflicts += conflict
    player.counters.offence_first += player.distracted
    if throwing:
        _throw(state.balls.items[command.ball], command, seat, rules)
        state.has_threatened[command.ball] = False
        player.counters.throws += 1
    else:
        _set_off(player, command, seat, rules)


@kernel
def _throw(ball: Ball, command: Command, seat: int, rules: Rules) -> None:
    dx, dy = command.x - ball.x, command.y - ball.y
    distance = sqrt(dx * dx + dy * dy) + 1e-12
    ball.speed = min(rules.top_throw_speed, rules.throw_gain * distance)
    ball.vx, ball.vy = dx / distance * ball.speed, dy / distance * ball.speed
    ball.thrower = seat if ball.speed > rules.danger_speed else NOBODY


@kernel
def _set_off(player: Player, command: Command, seat: int, rules: Rules) -> None:
    """It runs a whole number of equal steps, as few as its speed allows, and so stops on the spot."""
    body = player.body
    x, y = within_half(command.x, command.y, seat, rules.player_radius, rules)
    dx, dy = x - body.x, y - body.y
    player.steps_left = int(sqrt(dx * dx + dy * dy) * (TICK_RATE / rules.player_speed)) + 1
    pace = TICK_RATE / player.steps_left
    body.vx, body.vy = dx * pace, dy * pace


@kernel
def advance(state: State, rules: Rules, ticks: int) -> int:
    for tick in range(ticks):
        _run(state.players[0], rules)
        _run(state.players[1], rules)
        for number in range(BALLS):
            ball = state.balls.items[number]
            if ball.speed > 0:
                _roll(ball, rules)
                if ball.thrower != NOBODY:
                    _threaten(state, rules, number)
        if someone_died(state):
            return tick + 1
    return ticks


@kernel
def _run(player: Player, rules: Rules) -> None:
    body = player.body
    body.x += body.vx * (1 / TICK_RATE)
    body.y += body.vy * (1 / TICK_RATE)
    player.steps_left -= 1
    running = player.steps_left > 0
    body.vx, body.vy = body.vx * running, body.vy * running
    player.counters.back_wall_ticks += abs(body.x) > rules.half_width - rules.player_radius - BACK_WALL_DEPTH


@kernel
def _roll(ball: Ball, rules: Rules) -> None:
    kept = rules.kept_per_tick
    ball.vx, ball.vy, ball.speed = ball.vx * kept, ball.vy * kept, ball.speed * kept
    ball.x += ball.vx * (1 / TICK_RATE)
    ball.y += ball.vy * (1 / TICK_RATE)
    wall_x, wall_y = rules.half_width - rules.ball_radius, rules.half_height - rules.ball_radius
    if (abs(ball.x) > wall_x) | (abs(ball.y) > wall_y):
        ball.x, ball.vx = _bounce(ball.x, ball.vx, wall_x, rules)
        ball.y, ball.vy = _bounce(ball.y, ball.vy, wall_y, rules)
        ball.speed = sqrt(ball.vx * ball.vx + ball.vy * ball.vy)
    ball.thrower = ball.thrower if ball.speed > rules.danger_speed else NOBODY
    if ball.speed < _STOPPED:
        ball.vx = ball.vy = ball.speed = 0.0


@kernel
def _bounce(place: float, velocity: float, wall: float, rules: Rules) -> tuple[float, float]:
    if abs(place) > wall:
        return max(-wall, min(wall, place)), -rules.wall_bounce * velocity
    return place, velocity


@kernel
def _threaten(state: State, rules: Rules, number: int) -> None:
    ball = state.balls.items[number]
    seat = 1 - ball.thrower
    target = state.players[seat]
    hit = _touching(ball, target.body, rules)
    threatening = hit | is_in_half(ball, seat)
    target.counters.threats += threatening > state.has_threatened[number]
    state.has_threatened[number] |= threatening
    if hit:
        kill(state, seat, DISTRACTED_HIT if target.distracted else HIT, target.body.x, target.body.y)


@kernel
def _touching(ball: Ball, player: Body, rules: Rules) -> bool:
    dx, dy = ball.x - player.x, ball.y - player.y
    return dx * dx + dy * dy < rules.reach * rules.reach
