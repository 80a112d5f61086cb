"""Where on the stage each player dies."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from workbench.gui.controls.inputs import Picker
from workbench.gui.plots.chart import Chart
from workbench.gui.theme import colours, mixed
from workbench.model.game import SIDES, Game
from workbench.model.plots import DeathMap
from workbench.stats.queries import Query, dying
from workbench.stats.results import Result

_SPACING = 1.08  # from one map to the next, in widths of a map


class DeathMapChart(Chart):
    def __init__(self, declared: DeathMap, game: Game) -> None:
        cause = Picker("Cause of death")
        super().__init__(declared.title, "", "", cause)
        self.cause = cause
        self.cause.addItems(["Any cause", *game.causes])
        self.cause.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.cause.setVisible(len(game.causes) > 1)
        self.cause.currentIndexChanged.connect(self._redraw)
        self.plot.setAspectLocked()
        self._seats = declared.seats
        self._images = [self.add(pg.ImageItem(axisOrder="row-major", lut=_shades(side))) for side in range(2)]
        self._names = [self.add_text(colours().side(side), anchor=(0.5, 0.5)) for side in range(2)]

    def draw(self, result: Result, baseline: Result | None) -> None:
        counts, matchup = self._counts(result), result.job.matchup
        width, height = 2 * matchup.stage.half_width, 2 * matchup.stage.half_height
        # The square root keeps rare places visible beside the hot spots. Both maps share one scale.
        heat = np.ceil(255 * np.sqrt(counts / max(1, counts.max()))).astype(np.uint8)
        for side, (image, name) in enumerate(zip(self._images, self._names, strict=True)):
            image.setImage(heat[side], levels=(0, 255))
            image.setRect(QRectF((side * _SPACING - 0.5) * width, -height / 2, width, height))
            name.setText(f"{SIDES[side].upper()}: {counts[side].sum():,}\n{self._seats[side]}")
            name.setPos(side * _SPACING * width, 0)
        self.plot.setRange(QRectF(-width / 2, -height / 2, (1 + _SPACING) * width, height), padding=0)

    def describe(self, result: Result, x: float, y: float) -> str:
        if (cell := self._cell_at(result, x, y)) is None:
            return ""
        turned = "\nMatches with swapped seats are turned to match." * result.job.matchup.game.symmetric
        return f"{SIDES[cell[0]].upper()} died here {self._counts(result)[cell]:,} times.{turned}"

    def search_at(self, result: Result, x: float, y: float) -> Query | None:
        counts, matchup = self._counts(result), result.job.matchup
        if (cell := self._cell_at(result, x, y)) is None or not counts[cell]:
            return None
        side, row, column = cell
        middle = (
            matchup.stage.half_width * ((2 * column + 1) / counts.shape[2] - 1),
            matchup.stage.half_height * ((2 * row + 1) / counts.shape[1] - 1),
        )
        return dying(
            matchup.game, side, self.cause.currentText() if self.cause.currentIndex() else "", middle
        )

    def _cell_at(self, result: Result, x: float, y: float) -> tuple[int, int, int] | None:
        """The side, row and column."""
        stage, (rows, columns) = result.job.matchup.stage, result.summary.deaths.shape[2:]
        side, across = divmod(x / 2 / stage.half_width + 0.5, _SPACING)
        up = y / 2 / stage.half_height + 0.5
        on_a_map = side in (0, 1) and across < 1 and 0 <= up < 1
        return (int(side), int(up * rows), int(across * columns)) if on_a_map else None

    def _counts(self, result: Result) -> NDArray[Any]:
        deaths, cause = result.summary.deaths, self.cause.currentIndex() - 1
        counts: NDArray[Any] = deaths.sum(axis=1) if cause < 0 else deaths[:, cause]
        return counts

    def _redraw(self) -> None:
        self.show_results(self.result, self.baseline)


def _shades(side: int) -> NDArray[np.uint8]:
    shades = [mixed(colours().floor, colours().side(side), level / 255) for level in range(256)]
    return np.array([(shade.red(), shade.green(), shade.blue()) for shade in shades], np.uint8)
