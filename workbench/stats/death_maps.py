"""The grid on which deaths are counted."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.model.scenes import Stage

_MAP_CELLS = 26  # So many lie along the longer side of the stage.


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
