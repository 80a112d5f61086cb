"""Random streams (splitmix64). Each is one word inside a match, so copying a match copies its future."""

import numpy as np

from workbench.model.kernels import kernel
from workbench.model.records import Record

_GAMMA = np.uint64(0x9E3779B97F4A7C15)


class Stream(Record):
    bits: np.uint64


@kernel
def next_bits(stream: Stream) -> np.uint64:
    stream.bits += _GAMMA
    z = stream.bits
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@kernel
def seed_stream(stream: Stream, seed: int, index: int) -> None:
    """Starts stream number `index` of a seed. Neighbouring seeds and indices are unrelated."""
    stream.bits = np.uint64(seed)
    stream.bits = next_bits(stream) + np.uint64(index) * _GAMMA
    stream.bits = next_bits(stream)


@kernel
def two_words(stream: Stream) -> tuple[int, int]:
    """Draws two whole numbers below 2³² from `stream`, for the price of one draw."""
    bits = next_bits(stream)
    return int(bits >> np.uint64(32)), int(bits & np.uint64(2**32 - 1))


@kernel
def below(stream: Stream, count: int) -> int:
    """Draws a whole number from 0 to `count` - 1 from `stream`."""
    return int(uniform(stream) * count)


@kernel
def roughly(stream: Stream, value: float) -> float:
    """Draws from `stream` a number within a quarter of `value` either way, as a person's timing is."""
    return value * uniform(stream, 0.75, 1.25)


@kernel
def uniform(stream: Stream, low: float = 0.0, high: float = 1.0) -> float:
    """Draws from `stream` a number from `low` up to, but not including, `high`."""
    return low + (high - low) * (int(next_bits(stream) >> np.uint64(11)) * 2.0**-53)
