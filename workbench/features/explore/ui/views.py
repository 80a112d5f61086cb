"""The plots of a sweep and of a sensitivity, in cards."""

from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QToolTip

from workbench.features.explore.grids import goals_on
from workbench.features.explore.sensitivities import EffectRanking, Sensitivity
from workbench.features.explore.ui.sensitivity_plots import (
    draw_indices,
    draw_table,
    draw_tornado,
    effects_of,
)
from workbench.features.explore.ui.state import ExploreState
from workbench.features.explore.ui.sweep_plots import SweepDrawing, draw_sweep
from workbench.features.explore.wording import ranking_text, scope_text, study_notes, sweep_text
from workbench.gui.plots.canvas import area
from workbench.gui.plots.cards import PlotCard, PlotScroller
from workbench.gui.plots.cells import CellCanvas
from workbench.gui.widgets.basic import one_line
from workbench.gui.widgets.layouts import column
from workbench.model.designs import Design
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge
from workbench.model.jobs import Setup
from workbench.plotting.marks import Drawing

_NOTE_HEIGHT = 42  # That is three lines, so that the plot keeps its size as the words change.
_AROUND_A_SWEEP = 58 + _NOTE_HEIGHT
_LOWEST_SWEEP = 240
_OUTLINE = Qt.PenStyle.DotLine  # A solid one marks the region that meets the design.
_KEY = "Intervals are 95%.", "Green ring", "Filled"
_MAP_KEY = "Crosshair: the sliders. ×: not valid.", "Outline", "Dot"
_SWING_KEY = "How far each parameter moves each metric. Grey figures could be chance."
_INDEX_KEY = "Each parameter's total share of the variance, with all drawn evenly from their sliders."


class _Cards(PlotScroller):
    def __init__(self, *cards: PlotCard) -> None:
        super().__init__()
        self.page.setLayout(column(*cards))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for card in cards:
            assert isinstance(card.canvas, CellCanvas)
            card.canvas.moved.connect(partial(self._follow_cursor, card.canvas))

    def _follow_cursor(self, cells: CellCanvas) -> None:
        """The arrow keys tell each cell's figures, as pointing does."""
        self.reveal_cursor(cells)
        if box := cells.current:
            QToolTip.showText(cells.mapToGlobal(area(box).center().toPoint()), cells.tip_for(box), cells)


class SweepView(_Cards):
    def __init__(self, state: ExploreState) -> None:
        self.canvas = CellCanvas("Sweep", outline=_OUTLINE)
        self.card = PlotCard("Sweep", self.canvas, hint="Click to set the sliders")
        super().__init__(self.card)
        self._state = state
        self.card.note.setMinimumHeight(_NOTE_HEIGHT)
        self.card.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._drawing = lru_cache(1)(draw_sweep)
        self._showing = lru_cache(1)(lambda sweep, gauge: replace(sweep, asked=gauge))
        self.canvas.activated.connect(self._set_sliders)

    def refresh(self) -> None:
        if not (sweep := self._state.sweep.shown):
            return
        gauge = self._state.swept_gauge
        document = self._state.document
        sweep = self._showing(sweep, gauge)
        band = sweep.grid.band(gauge, document.design)
        height = max(_LOWEST_SWEEP, self.height() - _AROUND_A_SWEEP)
        matchup = document.setup.matchup

        def draw(width: float) -> Drawing:
            drawing = self._drawing(sweep, band, width, height)
            return replace(drawing, marks=drawing.marks + drawing.sliders(matchup))

        self.canvas.set_source(draw)
        self.card.heading.setText(f"{gauge.label}: {_players(document.setup)}")
        note = sweep_text(sweep, *(_MAP_KEY if len(sweep.grid.axes) == 2 else _KEY))
        self.card.note.setText(note + _why_no_band(gauge, document.design) if note and not band else note)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh()

    def _set_sliders(self, row: int, column: int) -> None:
        drawing = self.canvas.drawing
        assert isinstance(drawing, SweepDrawing)
        self._state.set_sliders(drawing.places[row, column])


class SensitivityView(_Cards):
    sweep_wanted = Signal(str)  # It carries the key of a knob.

    def __init__(self, state: ExploreState) -> None:
        self.bars = CellCanvas("Ranking", outline=_OUTLINE)
        self.table = CellCanvas("Every metric", outline=_OUTLINE)
        self.ranking_card = PlotCard("Ranking", self.bars, hint="Click a parameter to sweep it")
        self.table_card = PlotCard("Every metric", self.table, hint="Click a metric to rank it")
        super().__init__(self.ranking_card, self.table_card)
        self._state = state
        self._shown: tuple[Sensitivity, EffectRanking] | None = None
        self.bars.activated.connect(self._sweep)
        self.table.activated.connect(self._pick_metric)

    def refresh(self) -> None:
        if not (found := self._state.sensitivity.shown):
            return
        ranking = found.rankings[self._state.ranked_gauge.name]
        scope = scope_text(found, _players(self._state.document.setup))
        together = found.study.together
        self.ranking_card.heading.setText(f"{ranking.gauge.label}: {scope}")
        self.table_card.heading.setText(f"Every metric: {scope}")
        if (found, ranking) != self._shown:
            self._shown = found, ranking
            self.bars.set_source(partial(draw_indices if together else draw_tornado, found, ranking))
            self.table.set_source(partial(draw_table, found, ranking))
            known = found.finished or ranking.effects
            verdict = ranking_text(found, ranking) if known else "This fills in as samples are played."
            self.ranking_card.note.setText("\n".join([verdict, *study_notes(found)]))
            failures = study_notes(found)[:1] if found.failed else []
            self.table_card.note.setText(" ".join([_INDEX_KEY if together else _SWING_KEY, *failures]))

    def _sweep(self, row: int) -> None:
        if self._shown:
            self.sweep_wanted.emit(effects_of(*self._shown)[row].knob.key)

    def _pick_metric(self, row: int) -> None:
        if self._shown:
            found, chosen = self._shown
            self._state.choose(metric=found.beside(chosen)[row].gauge.name)


def _why_no_band(gauge: Gauge, design: Design | None) -> str:
    if design is None or not (goals := goals_on(gauge, design)):
        return ""
    conditions = [design.conditions[goal.condition] for goal in goals]
    opponents = " or ".join(dict.fromkeys(each.preset.name for each, _ in conditions if each))
    scenarios = " or ".join(dict.fromkeys(each.name for _, each in conditions if each))
    parts = [f"when {SIDES[1 - design.side].upper()} is {opponents}"] if opponents else []
    if scenarios:
        parts.append(f"when every point has the rules of {scenarios}")
    elif design.rules or not opponents:
        parts.append("under the design's rules")
    return f" This metric's target is drawn {', '.join(parts)}."


def _players(setup: Setup) -> str:
    return one_line(" v ".join(map(setup.title, setup.game.sides)))
