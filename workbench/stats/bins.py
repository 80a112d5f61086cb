"""Sorts values into bins and deaths into the cells of a map, the same way wherever they are shown."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.model.scenes import Stage
from workbench.stats.histograms import Histogram
from workbench.stats.intervals import Floats
from workbench.stats.round_numbers import round_ticks, round_up

_MOST_BINS = 40
_MAP_CELLS = 26  # So many lie along the longer side of the stage.


class LengthBins(NamedTuple):
    axis: list[float]  # These round numbers of seconds span the bins.
    span: int  # So many ticks make a bin.
    counts: list[NDArray[Any]]


def summed(stock_ticks: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Adds up counts by ticks, each of which ends at its own longest stock."""
    total = np.zeros(max(map(len, stock_ticks)), stock_ticks[0].dtype)
    for each in stock_ticks:
        total[: len(each)] += each
    return total


def length_bins(stock_ticks: Sequence[NDArray[Any]], tick_rate: int, at_least: float = 0.0) -> LengthBins:
    """Finds common bins for several counts of stocks by ticks. They reach `at_least` so many seconds."""
    nearly_all = max(np.searchsorted(each.cumsum(), 0.99 * each.sum()) for each in stock_ticks) / tick_rate
    axis = round_ticks(0, max(float(nearly_all), at_least, 1 / tick_rate), most=5)
    # A bin has whole ticks, or the bins would be uneven. The last one takes all that are longer.
    span = max(1, round(round_up(axis[-1] / _MOST_BINS) * tick_rate))
    bins = math.ceil(axis[-1] * tick_rate / span)
    counts = [
        np.bincount(np.clip((np.arange(len(each)) - 1) // span, 0, bins - 1), each, bins)
        for each in stock_ticks
    ]
    return LengthBins(axis, span, counts)


def amount_bins(histograms: Sequence[Histogram]) -> tuple[Floats, list[Floats]]:
    """Returns the edges of common bins, and each histogram's counts in them."""
    values = np.concatenate([each.values for each in histograms])
    low, high = (values.min(), values.max()) if len(values) else (0, 0)
    # A bin has whole numbers of a whole score, or the bins would be uneven.
    is_whole = not (values % 1).any()
    width = round_up((high - low) / _MOST_BINS) if high > low else 1
    width = math.ceil(width) if is_whole else width
    first = math.floor(low / width) * width - (0.5 if is_whole and width == 1 else 0)
    edges = first + width * np.arange((high - first) // width + 2)
    places = (np.clip((each.values - first) // width, 0, len(edges) - 2).astype(int) for each in histograms)
    return edges, [
        np.bincount(bins, each.counts, len(edges) - 1).astype(float)
        for bins, each in zip(places, histograms, strict=True)
    ]


def map_shape(stage: Stage) -> tuple[int, int]:
    """Returns the numbers of rows and columns."""
    halves = stage.half_height, stage.half_width
    rows, columns = (max(1, round(_MAP_CELLS * half / max(halves))) for half in halves)
    return rows, columns


def map_cells(stage: Stage, x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.int32]:
    """Returns the cell of each point, counted row by row from the bottom left."""

    def along(places: NDArray[Any], cells: int, half: float) -> NDArray[np.int32]:
        steps: NDArray[Any] = places * np.float32(cells / 2 / half) + np.float32(cells / 2)
        return steps.clip(0, cells - 1).astype(np.int32)

    rows, columns = map_shape(stage)
    return along(y, rows, stage.half_height) * np.int32(columns) + along(x, columns, stage.half_width)
