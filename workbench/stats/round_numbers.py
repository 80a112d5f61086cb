"""Round numbers for axes, so that they hold still while the data grows."""

import math


def round_up(value: float) -> float:
    """Returns the least of 1, 2, 5, 10, 20... (or 0.5, 0.2...) that is not below `value`."""
    power = 10.0 ** math.floor(math.log10(max(value, 1e-9)))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * (1 - 1e-9))


def round_ticks(low: float, high: float, most: int = 4) -> list[float]:
    """Returns evenly spaced round numbers that reach from `low` to `high`, or just beyond."""
    step = round_up((high - low) / most)
    first = math.floor(low / step + 1e-9)
    return [round(n * step, 9) for n in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)]


def short(value: float) -> str:
    """Writes a large number briefly, as in 20k or 1.5M."""
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"
