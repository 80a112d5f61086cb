"""From one generation's weights to the next's. They are arrays by family, member and weight."""

import numpy as np

from workbench.model.weights import LARGEST_WEIGHT
from workbench.stats.intervals import Floats

_FIRST_SPREAD = 1.5
_DECIMALS = 4  # so that a champion is short to write down, and survives a float of 32 bits


def founders(shape: tuple[int, int, int], random: np.random.Generator) -> Floats:
    return random.normal(0, _FIRST_SPREAD, shape).round(_DECIMALS) + 0.0


def mutation_sizes(fitness: Floats, size: float, dependence: float) -> Floats:
    """`size` for the fittest of all, rising evenly to 1 + `dependence` times that for the least fit."""
    sizes: Floats = size * (1 + dependence * (fitness.max() - fitness) / (np.ptp(fitness) or 1))
    return sizes


def bred(weights: Floats, fitness: Floats, sizes: Floats, random: np.random.Generator) -> Floats:
    """Each family's better half, best first, and then a mutation of each. In a tie the elder stays."""
    best = np.argsort(-fitness, axis=1, kind="stable")[:, : fitness.shape[1] // 2, None]
    parents, spreads = (np.take_along_axis(each, best, axis=1) for each in (weights, sizes[..., None]))
    children = (parents + spreads * random.standard_normal(parents.shape)).clip(
        -LARGEST_WEIGHT, LARGEST_WEIGHT
    )
    return np.concatenate([parents, children.round(_DECIMALS) + 0.0], axis=1)


def diversity(weights: Floats) -> tuple[float, float]:
    """The standard deviation of a typical weight: between the families' means, and within a family."""
    between = weights.mean(axis=1).var(axis=0, ddof=1).mean() if len(weights) > 1 else 0
    return float(np.sqrt(between)), float(np.sqrt(weights.var(axis=1, ddof=1).mean()))
