"""The plots of a sweep and of a sensitivity, in cards."""

from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from workbench.features.explore.conclusions import sweep_text
from workbench.features.explore.explanations import ranking_text, scope_text, study_notes
from workbench.features.explore.grids import goals_on
from workbench.features.explore.sensitivities import EffectRanking, Sensitivity
from workbench.features.explore.ui.heat_map import draw_heat_map
from workbench.features.explore.ui.sensitivity_plots import (
    draw_ranking,
    draw_table,
    draw_tornado,
    effects_of,
    listed,
)
from workbench.features.explore.ui.state import ExploreState
from workbench.features.explore.ui.sweep_plots import Subject, SweepPicture, draw_bars, draw_curve
from workbench.gui.plots.canvas import area
from workbench.gui.plots.cards import PlotCard
from workbench.gui.plots.cells import MatrixCanvas
from workbench.gui.widgets import column, one_line, tip
from workbench.model.designs import Design
from workbench.model.game import SIDES
from workbench.model.setups import Setup
from workbench.stats.marks import Box, Drawing

_NOTE_HEIGHT = 42  # three lines, so that the plot keeps its size as the words change
_AROUND_A_SWEEP = 58 + _NOTE_HEIGHT
_LOWEST_SWEEP = 240
_KEY = "Intervals are 95%.", "Green ring", "Filled"
_MAP_KEY = "Crosshair: the sliders. ×: not valid.", "Outline", "Dot"
_SWING_KEY = "How far each parameter moves each metric. Grey figures could be chance."
_INDEX_KEY = "Each parameter's total share of the variance, with all drawn evenly from their sliders."


class Cells(MatrixCanvas):
    """The arrow keys tell each cell's figures, as pointing does."""

    outline = Qt.PenStyle.DotLine  # since a solid one marks the region that meets the design

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)

    def tip_for(self, box: Box) -> list[str]:
        return box.tip()


class _Cards(QScrollArea):
    def __init__(self, *cards: PlotCard) -> None:
        super().__init__()
        page = QWidget()
        page.setObjectName("page")
        page.setLayout(column(*cards))
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for card in cards:
            assert isinstance(card.canvas, Cells)
            card.canvas.moved.connect(partial(self._follow_cursor, page, card.canvas))

    def _follow_cursor(self, page: QWidget, cells: Cells) -> None:
        if box := cells.current:
            middle = area(box).center().toPoint()
            self.ensureVisible(0, round(cells.mapTo(page, middle).y()))
            QToolTip.showText(cells.mapToGlobal(middle), tip(*box.tip()), cells)


class SweepView(_Cards):
    def __init__(self, state: ExploreState) -> None:
        self.canvas = Cells("Sweep")
        self.card = PlotCard("Sweep", self.canvas, hint="Click to set the sliders")
        super().__init__(self.card)
        self._state = state
        self.card.note.setMinimumHeight(_NOTE_HEIGHT)
        self.card.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._picture = lru_cache(1)(_draw)
        self._showing = lru_cache(1)(lambda sweep, gauge: replace(sweep, gauge=gauge))
        self.canvas.activated.connect(self._set_sliders)

    def refresh(self) -> None:
        if not (sweep := self._state.sweep.shown):
            return
        gauge, document = self._state.gauge, self._state.document
        sweep = self._showing(sweep, gauge)
        subject = Subject(sweep, gauge, sweep.grid.band(gauge, document.design))
        height, matchup = max(_LOWEST_SWEEP, self.height() - _AROUND_A_SWEEP), document.setup.matchup

        def draw(width: float) -> Drawing:
            picture = self._picture(subject, width, height)
            return replace(picture, marks=picture.marks + picture.sliders(matchup))

        self.canvas.set_source(draw)
        self.card.heading.setText(f"{gauge.label}: {_players(document.setup)}")
        note = sweep_text(sweep, *(_MAP_KEY if len(sweep.grid.axes) == 2 else _KEY))
        self.card.note.setText(note + _why_no_band(subject, document.design) * bool(note))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh()

    def _set_sliders(self, row: int, column: int) -> None:
        picture = self.canvas.drawing
        assert isinstance(picture, SweepPicture)
        self._state.set_sliders(picture.places[row, column])


class SensitivityView(_Cards):
    sweep_wanted = Signal(str)  # the key of a knob

    def __init__(self, state: ExploreState) -> None:
        self.bars, self.table = Cells("Ranking"), Cells("Every metric")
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
        ranking = found.rankings[self._state.options.metric]
        scope, together = scope_text(found, _players(self._state.document.setup)), found.study.together
        self.ranking_card.heading.setText(f"{ranking.gauge.label}: {scope}")
        self.table_card.heading.setText(f"Every metric: {scope}")
        if (found, ranking) != self._shown:
            self._shown = found, ranking
            self.bars.set_source(partial(draw_ranking if together else draw_tornado, found, ranking))
            self.table.set_source(partial(draw_table, found, ranking))
            known = found.finished or ranking.effects
            verdict = ranking_text(found, ranking) if known else "This fills in as samples are played."
            self.ranking_card.note.setText("\n".join([verdict, *study_notes(found)]))
            failures = study_notes(found)[: bool(found.failed)]
            self.table_card.note.setText(" ".join([_INDEX_KEY if together else _SWING_KEY, *failures]))

    def _sweep(self, row: int) -> None:
        if self._shown:
            self.sweep_wanted.emit(effects_of(*self._shown)[row].knob.key)

    def _pick_metric(self, row: int) -> None:
        if self._shown:
            self._state.choose(metric=listed(*self._shown)[row].gauge.name)


def _draw(subject: Subject, width: float, height: float) -> SweepPicture:
    first, *others = subject.sweep.grid.knobs
    return (draw_heat_map if others else draw_curve if first.is_number else draw_bars)(subject, width, height)


def _why_no_band(subject: Subject, design: Design | None) -> str:
    if subject.band or design is None:
        return ""
    names = [design.opponents[goal.opponent].preset.name for goal in goals_on(subject.gauge, design)]
    where = f"{SIDES[1 - design.side].upper()} is {' or '.join(names)}"
    where += ", under the design's rules" * bool(design.rules)
    return f" This metric's target is drawn when {where}." * bool(names)


def _players(setup: Setup) -> str:
    return one_line(f"{setup.title(0)} v {setup.title(1)}")
