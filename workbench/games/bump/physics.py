"""How a stock of Bump! plays: presses, motion, contact and spikes."""

import numpy as np

from workbench.games.bump.rules import LONGEST_GLIDE, Rules
from workbench.model import Pair, Record, Stock, allowed, greater, kernel, kill, lesser, uniform

UP, RIGHT, DOWN, LEFT, NO_PRESS = range(5)
DIRECTIONS = ("up", "right", "down", "left")
X, Y = range(2)
_HEADINGS = np.array([(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)])  # by direction and axis

KNOCKOUT, INERTIAL_SUICIDE, BLUNDER = range(3)
CAUSES = ("Knockout", "Inertial suicide", "Blunder")


class Disc(Record):
    position: Pair[float]
    velocity: Pair[float]
    blame: Pair[int]  # Each axis has the cause that a death against its walls would be given.
    presses: int
    presses_towards: int
    first_press: int  # This is a tick, counted from 1.


class State(Stock):
    discs: Pair[Disc]


class Sighting(Record):
    x: float
    y: float
    vx: float
    vy: float


class View(Record):
    me: Sighting
    foe: Sighting


@kernel
def start(state: State, rules: Rules) -> None:
    y = uniform(state.stream, -rules.start_spread, rules.start_spread)
    left, right = state.discs[0].position, state.discs[1].position
    left[X], left[Y] = -rules.half_width / 2, y
    right[X], right[Y] = rules.half_width / 2, -y


@kernel
def observe(state: State, rules: Rules, seat: int, view: View) -> None:
    _sight(state.discs[seat], view.me)
    _sight(state.discs[1 - seat], view.foe)


@kernel
def _sight(disc: Disc, sighting: Sighting) -> None:
    sighting.x, sighting.y = disc.position[X], disc.position[Y]
    sighting.vx, sighting.vy = disc.velocity[X], disc.velocity[Y]


@kernel
def press(state: State, rules: Rules, seat: int, direction: int) -> None:
    if not UP <= direction <= LEFT:
        allowed(state, direction == NO_PRESS)
        return
    me, foe = state.discs[seat], state.discs[1 - seat]
    dx, dy = foe.position[X] - me.position[X], foe.position[Y] - me.position[Y]
    to_foe = (dy > 0) << UP | (dx > 0) << RIGHT | (dy < 0) << DOWN | (dx < 0) << LEFT
    towards = to_foe >> direction & 1
    for axis in range(2):
        velocity = me.velocity[axis]
        least, most = lesser(velocity, -rules.top_speed), greater(velocity, rules.top_speed)
        pressed = greater(least, lesser(velocity + _HEADINGS[direction, axis] * rules.impulse, most))
        _push(me, axis, pressed, INERTIAL_SUICIDE if towards else BLUNDER)
    me.first_press = me.first_press if me.presses else state.tick + 1
    me.presses += 1
    me.presses_towards += towards


@kernel
def _push(disc: Disc, axis: int, velocity: float, cause: int) -> None:
    """A push takes the blame if it outweighs the old velocity, and so supplies over half of the new."""
    before, earlier = disc.velocity[axis], disc.blame[axis]
    disc.velocity[axis] = velocity
    # Arithmetic, because a branch here would be mispredicted on every other press.
    disc.blame[axis] = earlier + (cause - earlier) * (abs(velocity - before) > abs(before))


@kernel
def advance(state: State, rules: Rules, ticks: int) -> int:
    """Glide in one jump if nothing can be hit, and else a tick at a time until something is."""
    span = min(ticks, LONGEST_GLIDE)
    reach = rules.reach[span]
    if _nothing_in_reach(state, rules, reach):
        _glide(state, reach, rules.kept[span])
        return span
    a, b = state.discs[0], state.discs[1]
    for tick in range(span):
        _glide(state, rules.reach[1], rules.kept[1])
        if _collide(a, b, rules) or _on_spikes(a, rules) | _on_spikes(b, rules):
            _spike(state, rules, 0)
            _spike(state, rules, 1)
            return tick + 1
    return span


@kernel
def _glide(state: State, reach: float, kept: float) -> None:
    for seat in range(2):
        disc = state.discs[seat]
        for axis in range(2):
            disc.position[axis] += disc.velocity[axis] * reach
            disc.velocity[axis] *= kept


@kernel
def _nothing_in_reach(state: State, rules: Rules, reach: float) -> bool:
    """Both discs slow alike, so each moves in a straight line, and so does one as seen from the other."""
    a, b = state.discs[0], state.discs[1]
    ax, ay = a.position[X] + a.velocity[X] * reach, a.position[Y] + a.velocity[Y] * reach
    bx, by = b.position[X] + b.velocity[X] * reach, b.position[Y] + b.velocity[Y] * reach

    # The squared distance along the way is a weighted mean of its first value and these two, so it is never
    # below the least of them. If that is the first, the discs are parting.
    dx, dy, end_dx, end_dy = b.position[X] - a.position[X], b.position[Y] - a.position[Y], bx - ax, by - ay
    midway, last = dx * end_dx + dy * end_dy, end_dx * end_dx + end_dy * end_dy
    bumping = (midway < rules.contact_squared) | (last < rules.contact_squared)
    return not (bumping | _outside(ax, ay, rules) | _outside(bx, by, rules))


@kernel
def _collide(a: Disc, b: Disc, rules: Rules) -> bool:
    dx, dy = b.position[X] - a.position[X], b.position[Y] - a.position[Y]
    parting = (b.velocity[X] - a.velocity[X]) * dx + (b.velocity[Y] - a.velocity[Y]) * dy
    if dx * dx + dy * dy >= rules.contact_squared or parting >= 0:
        return False
    impulse = (1 + rules.bounce) * parting / (2 * (dx * dx + dy * dy))
    _push(a, X, a.velocity[X] + impulse * dx, KNOCKOUT)
    _push(a, Y, a.velocity[Y] + impulse * dy, KNOCKOUT)
    _push(b, X, b.velocity[X] - impulse * dx, KNOCKOUT)
    _push(b, Y, b.velocity[Y] - impulse * dy, KNOCKOUT)
    return True


@kernel
def _spike(state: State, rules: Rules, seat: int) -> None:
    disc = state.discs[seat]
    if _on_spikes(disc, rules):
        x, y = disc.position[X], disc.position[Y]
        # Indexing by a variable would keep the whole state out of the processor's registers.
        at_side = abs(x) > rules.room_x
        kill(state, seat, at_side * disc.blame[X] + (not at_side) * disc.blame[Y], x, y)


@kernel
def _on_spikes(disc: Disc, rules: Rules) -> bool:
    return _outside(disc.position[X], disc.position[Y], rules)


@kernel
def _outside(x: float, y: float, rules: Rules) -> bool:
    return (abs(x) > rules.room_x) | (abs(y) > rules.room_y)
