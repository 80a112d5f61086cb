"""Some metrics side by side, largest first, in a panel for each player."""

import numpy as np
import pyqtgraph as pg

from workbench.gui.plots.chart import Chart
from workbench.gui.theme import colours
from workbench.model.game import SIDES, Game
from workbench.model.plots import Ranking
from workbench.stats.queries import Query, behind
from workbench.stats.results import Result
from workbench.stats.scales import round_ticks, short
from workbench.stats.wording import interval_text, value_text

_NAMES, _BARS = 0.48, 0.44  # shares of a panel's width


class RankingChart(Chart):
    def __init__(self, declared: Ranking, game: Game) -> None:
        super().__init__(declared.title, declared.axis)
        self.canvas.setMinimumHeight(108)
        self._metrics = [
            {name: game.role(side).metrics[name] for name in declared.metrics} for side in range(2)
        ]
        self._ranked: list[list[str]] = [[], []]
        self._bars = [
            self.add(
                pg.BarGraphItem(
                    x0=0, width=0, y=[0], height=0.7, pen=pg.mkPen(None), brush=colours().side(side)
                )
            )
            for side in range(2)
        ]
        self._marks = self.add_baseline(connect="pairs")
        self.names: list[list[pg.TextItem]] = [[], []]
        self.plot.setXRange(0, 2, padding=0)

    def draw(self, result: Result, baseline: Result | None) -> None:
        values, earlier = self._values(result), self._values(baseline) if baseline else [{}, {}]
        ticks = round_ticks(
            0, max(1e-9, *(value for side in values + earlier for value in side.values())), most=3
        )
        scale, marks = _BARS / ticks[-1], []
        for side, found in enumerate(values):
            ranked = self._ranked[side] = sorted(found, key=found.__getitem__, reverse=True)
            widths = [scale * found[name] for name in ranked] or [0]
            self._bars[side].setOpts(x0=side + _NAMES, width=widths, y=-np.arange(len(widths)))
            self._show_names(side)
            for place, name in enumerate(ranked):
                if name in earlier[side]:
                    marks += [
                        (side + _NAMES + scale * earlier[side][name], end - place) for end in (-0.45, 0.45)
                    ]
        self._marks.setData(*np.array(marks).reshape(-1, 2).T)
        self.plot.setYRange(0.4 - max(1, *map(len, values)), 0.6, padding=0)
        self.set_ticks(
            "bottom", [(side + _NAMES + scale * tick, short(tick)) for side in range(2) for tick in ticks]
        )

    def describe(self, result: Result, x: float, y: float) -> str:
        side, place = int(x >= 1), round(-y)
        if not 0 <= place < len(self._ranked[side]):
            return ""
        metric = self._metrics[side][self._ranked[side][place]]
        estimate = result.metrics_of(side)[metric.name]
        figures = f"{value_text(metric, estimate)} ({interval_text(metric, estimate)})"
        return f"{SIDES[side].upper()}, {metric.label}: {figures}\n{metric.help}"

    def search_at(self, result: Result, x: float, y: float) -> Query | None:
        side, place = int(x >= 1), round(-y)
        ranked = self._ranked[side]
        return behind(result.job.matchup.game, side, ranked[place]) if 0 <= place < len(ranked) else None

    def _values(self, result: Result) -> list[dict[str, float]]:
        return [
            {name: value for name in metrics if (value := result.metrics_of(side)[name].value) is not None}
            for side, metrics in enumerate(self._metrics)
        ]

    def _show_names(self, side: int) -> None:
        texts, ranked = self.names[side], self._ranked[side]
        while len(texts) < len(ranked):
            texts.append(self.add_text(colours().text, anchor=(1, 0.5)))
            texts[-1].setPos(side + _NAMES - 0.01, 1 - len(texts))
        for place, text in enumerate(texts):
            text.setText(self._metrics[side][ranked[place]].brief if place < len(ranked) else "")
