"""Odds of pressing up, right, down and left. They are weights, and need not add up to 1."""

from workbench.games.bump.physics import DOWN, LEFT, RIGHT, UP
from workbench.model import Stream, kernel, uniform

Odds = tuple[float, float, float, float]


def chasing(dx: float, dy: float, random_reduction: float) -> Odds:
    """Towards (dx, dy): along x with probability cos²θ and along y with sin²θ, then P(1 - R) + R/4."""
    up, right, down, left = max(dy, 0.0), max(dx, 0.0), min(dy, 0.0), min(dx, 0.0)
    kept = 1 - random_reduction
    # The tiny term makes all four equal, rather than zero, when the opponent is in no direction at all.
    even = (dx * dx + dy * dy) * (random_reduction / 4) + 1e-300
    return (
        up * up * kept + even,
        right * right * kept + even,
        down * down * kept + even,
        left * left * kept + even,
    )


@kernel
def pick_chasing(dx: float, dy: float, random_reduction: float, word: int) -> int:
    """A pick from the odds of `chasing`, by a random word. It takes a third of the arithmetic of `pick`."""
    roll = word * 2.0**-32
    along_x, along_y = (1 - roll) * (dx * dx), (roll - random_reduction) * (dy * dy)
    # No branches, because a processor cannot predict dice.
    sideways = along_x > along_y
    backwards = (sideways & (dx < 0)) | ((along_x < along_y) & (dy < 0))
    at_random = (roll < random_reduction) | (along_x == along_y)
    return (sideways + 2 * backwards) ^ (at_random * (word & 3))


@kernel
def favouring(direction: int, chance: float) -> Odds:
    """One direction with the given chance, and the other three equally."""
    other = (1 - chance) / 3
    return (
        chance if direction == UP else other,
        chance if direction == RIGHT else other,
        chance if direction == DOWN else other,
        chance if direction == LEFT else other,
    )


@kernel
def main_direction(dx: float, dy: float) -> int:
    if abs(dx) >= abs(dy):
        return RIGHT if dx > 0 else LEFT
    return UP if dy > 0 else DOWN


@kernel
def pick(odds: Odds, stream: Stream) -> int:
    """Counts the thresholds passed, which needs no branch."""
    up, right, down, left = odds
    roll = uniform(stream) * (up + right + (down + left))
    return int(roll >= up) + int(roll >= up + right) + int(roll >= up + right + down)
