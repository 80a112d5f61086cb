"""The neural network that the author of Bump! designed and never built. docs/evolve.md gives it exactly."""

from collections.abc import Iterator

from workbench.games.bump.brains import TICK, Timer, time_to_move
from workbench.games.bump.odds import Odds, pick
from workbench.games.bump.physics import View
from workbench.games.bump.rules import Rules
from workbench.games.bump.scene import intentions
from workbench.model import Record, Sprite, SteppedBrain, Stream, Weights, kernel

INPUTS, OUTPUTS = 8, 4
PER_UNIT = 1 + INPUTS + OUTPUTS

# The outputs' biases, and then a row for each hidden unit: its bias, what it reads, and what it drives.
# These two chase, one along each axis, and brake if they are already fast.
_BY_HAND = (
    -0.4, -0.4, 0.6, 0.6,
    0, -3, 0, -1, 0, 3, 0, 0, 0, 0, 1, 0, -1,
    0, 0, -3, 0, -1, 0, 3, 0, 0, 1, 0, -1, 0,
)  # fmt: skip


class Network(Timer):
    weights = Weights(
        _BY_HAND, shared=OUTPUTS, per_unit=PER_UNIT, most_units=16,
        help="What the network has learnt. They are set by evolution, and not by hand.",
    )  # fmt: skip


@kernel
def sigmoid(x: float) -> float:
    """The logistic curve with five terms of the series for e^|x|, which is the same on every machine."""
    size = abs(x)
    grown = 1 + size * (1 + size * (1 / 2 + size * (1 / 6 + size * (1 / 24))))
    return (grown if x >= 0 else 1.0) / (1 + grown)


@kernel
def network_odds(view: View, rules: Rules, params: Network) -> Odds:
    """It sees the arena mirrored so that the opponent is to its right and above it."""
    me = view.me
    foe = view.foe
    weights = params.weights.values
    flip_x, flip_y = foe.x < me.x, foe.y < me.y
    across, along = (1 - 2 * flip_x) / rules.half_width, (1 - 2 * flip_y) / rules.half_height
    inputs = (
        me.x * across, me.y * along, me.vx * across, me.vy * along,
        foe.x * across, foe.y * along, foe.vx * across, foe.vy * along,
    )  # fmt: skip
    up, right, down, left = weights[0], weights[1], weights[2], weights[3]
    for unit in range(params.weights.units):
        row = OUTPUTS + unit * PER_UNIT
        total = weights[row]
        for place in range(INPUTS):
            total += weights[row + 1 + place] * inputs[place]
        active, drives = sigmoid(total), row + 1 + INPUTS
        up += active * weights[drives]
        right += active * weights[drives + 1]
        down += active * weights[drives + 2]
        left += active * weights[drives + 3]
    up, right, down, left = max(up, 0.0), max(right, 0.0), max(down, 0.0), max(left, 0.0)
    if up + right + down + left == 0:
        return 1.0, 1.0, 1.0, 1.0
    return (
        down if flip_y else up,
        left if flip_x else right,
        up if flip_y else down,
        right if flip_x else left,
    )


@kernel
def _think(view: View, rules: Rules, params: Network, memory: Record, stream: Stream) -> tuple[int, int]:
    return pick(network_odds(view, rules, params), stream), time_to_move(params, memory, stream)


def _explain(view: View, rules: Rules, params: Network, memory: Record, wait: float) -> Iterator[Sprite]:
    odds = network_odds(view, rules, params)
    yield intentions(view.me, rules, odds, wait, max(params.max_t, TICK), with_zeros=True)


NETWORK = SteppedBrain(
    name="network",
    label="Network",
    help="After a random wait, a small neural network gives the odds of each direction. Evolution trains it.",
    params=Network,
    begin=time_to_move,
    think=_think,
    explain=_explain,
)
