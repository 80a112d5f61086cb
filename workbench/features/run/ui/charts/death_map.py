"""Where on the stage each player dies."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.features.run.ui.charts.chart import Chart, Probe
from workbench.gui.widgets.inputs import Picker
from workbench.model.game import SIDES, Game
from workbench.model.plots import DeathMap
from workbench.plotting.axes import Axes, Scale
from workbench.plotting.marks import SMALL, Box, Mark, Raster, Text
from workbench.stats.queries import dying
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
        self.cause.currentIndexChanged.connect(lambda: self.show_results(self.result, self.baseline))
        self._seats = declared.seats

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        stage = result.job.matchup.stage
        across = Scale(-stage.half_width, (1 + 2 * _SPACING) * stage.half_width)
        up = Scale(-stage.half_height, stage.half_height)
        # Both directions get the same zoom, and the maps stand in the middle.
        room = np.array([self.canvas.width(), self.canvas.height()])
        size = np.array([across.high - across.low, up.high - up.low])
        margins = (room - size * min(room / size)) / 2
        self.axes = axes = Axes(across, up, *margins.tolist(), *(room - margins).tolist())
        counts = self._counts(result)
        # The square root keeps rare places visible beside the hot spots. Both maps share one scale.
        heat = np.sqrt(counts / max(1, counts.max()))
        for side, ink in enumerate(SIDES):
            middle = 2 * stage.half_width * _SPACING * side
            rect = axes.rect((middle - stage.half_width, middle + stage.half_width))
            yield Box(*rect, "floor")
            yield Raster(*rect, ink, heat[side, ::-1])
            lines = f"{ink.upper()}: {counts[side].sum():,}", self._seats[side]
            for line, shift in zip(lines, (-6, 6), strict=True):
                yield Text(axes.x(middle), axes.y(0) + shift, line, ink, anchor="middle", size=SMALL)

    def probe(self, result: Result, x: float, y: float) -> Probe:
        game = result.job.matchup.game
        stage = result.job.matchup.stage
        place, across = divmod(x / 2 / stage.half_width + 0.5, _SPACING)
        up = y / 2 / stage.half_height + 0.5
        if not (place in (0, 1) and across < 1 and 0 <= up < 1):
            return Probe()
        side = int(place)
        counts = self._counts(result)[side]
        rows, columns = counts.shape
        row, column = int(up * rows), int(across * columns)
        text = f"{SIDES[side].upper()} died here {counts[row, column]:,} times."
        if game.symmetric:
            text += "\nMatches with swapped seats are turned to match."
        middle = (
            stage.half_width * ((2 * column + 1) / columns - 1),
            stage.half_height * ((2 * row + 1) / rows - 1),
        )
        cause = self.cause.currentText() if self.cause.currentIndex() else ""
        return Probe(text, dying(game, side, cause, middle) if counts[row, column] else None)

    def _counts(self, result: Result) -> NDArray[Any]:
        deaths = result.summary.deaths
        cause = self.cause.currentIndex() - 1
        counts: NDArray[Any] = deaths.sum(axis=1) if cause < 0 else deaths[:, cause]
        return counts
