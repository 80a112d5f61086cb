"""Makes a set of difficulties from the design, and hands them on as presets."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, cycle
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.features.design.api import follow_ladder, plan_ladder
from workbench.features.design.outcomes import Ladder, Rung
from workbench.features.design.ui.edits import first_gauge, read_amount
from workbench.features.design.ui.findings import other_question
from workbench.features.design.ui.parts import BOX_WIDTH, GaugeChooser
from workbench.features.design.ui.search_view import (
    BudgetChooser,
    SearchReport,
    SearchView,
    TimeChooser,
)
from workbench.features.design.ui.sliders import for_game
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.tables import Cell, FindingsTable, figure_cell, parameter_text, verdict_cell
from workbench.features.design.wording import conflict_text, ladder_text, tuned_text
from workbench.gui.notices import Notice
from workbench.gui.plots.canvas import Canvas
from workbench.gui.session.document import reporting
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets.basic import enable, label, line_edit, push_button
from workbench.gui.widgets.layouts import row
from workbench.gui.widgets.pickers import Chooser
from workbench.model.designs import Design
from workbench.model.errors import InputError
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge
from workbench.model.parameters import Mix, Parameter, Ranged, Value
from workbench.plotting.marks import SERIES, SMALL, Box, Drawing, Mark, Polyline, Text, dot, fitted
from workbench.stats.intervals import Estimate
from workbench.stats.sequential import Verdict

_HINT = (
    "A ladder is a set of difficulties: a preset for each of these values, which also keeps the design's "
    "other targets."
)
_TITLES = 124  # This is the width of the plot's first column.
_PICTURE_ROW = 44
_TEXT_ROW = 24

Column = tuple[float, Value]  # It has the middle of a rung's column, and the rung's value.


class LadderForm(QWidget):
    def __init__(self, state: DesignState) -> None:
        super().__init__()
        self._state = state
        self._gauge: Gauge | None = None
        self.gauge = GaugeChooser(self._choose)
        self.opponent = Chooser("Opponent")
        self.scenario = Chooser("Scenario")
        self._in = label("Scenario", "muted")
        seats = state.document.setup.game.seats
        against = [label("against", "muted"), self.opponent] if seats > 1 else []
        shares = (
            str(round(each / max(2, seats))) for each in (60, 100, 140)
        )  # They lie around a fair share.
        self._unit = label(style="small")
        about = "One for each rung. With decimal commas, put spaces between them."
        self.values = line_edit(", ".join(shares), about=about, purpose="Values")
        about = "How far a rung may lie from its value."
        self.tolerance = line_edit(placeholder="auto", about=about, purpose="Tolerance")
        self.tolerance.setFixedWidth(BOX_WIDTH)
        self.names = line_edit(placeholder="Optional, with commas between", purpose="Names")
        for chooser in self.gauge, self.opponent, self.scenario:
            chooser.setSizePolicy(self.values.sizePolicy())
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(TIGHT)
        lines = {
            "Metric": row(self.gauge, *against),
            "Values": row(self.values, label("±", "muted"), self.tolerance, self._unit, spacing=TIGHT),
            "Names": row(self.names),
        }
        for number, (title, line) in enumerate(lines.items()):
            grid.addWidget(label(title, "muted"), number, 0)
            grid.addLayout(line, number, 1)
        grid.addWidget(self._in, len(lines), 0)
        grid.addWidget(self.scenario, len(lines), 1)

    def show_design(self, design: Design) -> None:
        offered = self._state.gauges_of(design.side)
        is_known = self._gauge and self._gauge.mean in offered
        self._gauge = gauge = self._gauge if self._gauge and is_known else first_gauge(design, offered)
        self.gauge.show_gauge(offered, design, gauge)
        self._unit.setText("%" if gauge.metric.share else gauge.metric.unit)
        opponents = [(each.preset.name, number, "") for number, each in enumerate(design.opponents)]
        self.opponent.offer({"": opponents}, min(self.opponent.value or 0, len(opponents) - 1))
        played = (design.conditions[each].scenario for each in design.played)
        names = list(dict.fromkeys(each.name if each else "" for each in played))
        options = [(name or "Outside the scenarios", name, "") for name in names]
        self.scenario.offer({"": options}, self.scenario.value if self.scenario.value in names else names[0])
        for part in self._in, self.scenario:
            part.setVisible(bool(design.scenarios))

    def plan(self, design: Design, seed: int, budget: int) -> Ladder:
        gauge = self._gauge
        assert gauge
        text = self.values.text().replace("%", "").strip()
        if re.fullmatch(r"\d+,\d+", text):
            one, two = (text.replace(",", mark) for mark in (".", ", "))
            raise InputError(f"{text} could be one value or two; write {one} or {two}")
        typed = re.split(r"[,;]?\s+|;" if re.search(r"[\s;]", text) else ",", text)
        values = [read_amount(gauge, each) for each in typed if each]
        names = [name.strip() for name in self.names.text().split(",") if name.strip()]
        within = self.tolerance.text().strip()
        tolerance = read_amount(gauge, within) if within else None
        against = design.opponents[self.opponent.value].name if design.opponents else None
        scenario = self.scenario.value or None
        return plan_ladder(design, values, gauge.name, names, against, tolerance, seed, budget, scenario)

    def _choose(self, gauge: Gauge) -> None:
        self._gauge = gauge
        if design := self._state.scoring.design:
            self.show_design(design)


class LadderView(SearchView[Ladder]):
    def __init__(self, state: DesignState) -> None:
        super().__init__(state, state.ladder, "Build", _HINT)
        self.budget = BudgetChooser(state.backend, state.document)
        self.minutes = TimeChooser()
        self.form = LadderForm(state)
        self.plot = Canvas("Parameters from rung to rung")
        self.rungs = FindingsTable(["Rung", "Wanted", "Measured", ""], (66, 72, 88))
        self.rungs.setSelectionMode(FindingsTable.SelectionMode.SingleSelection)
        self.rungs.itemSelectionChanged.connect(self.refresh)
        self.rungs.itemActivated.connect(self._apply)
        self.apply_button = push_button("Put on the sliders", self._apply, "Try the rung that is selected.")
        about = "Save each rung as a new preset, and choose them in the Export tab."
        self.export_button = push_button("Save and export…", self._export, about)
        form = self.form, row(self.button, None, self.budget, self.minutes, spacing=TIGHT)
        self.lay_out(form, [self.rungs, self.plot], [self.apply_button, None, self.export_button])
        state.gauges_changed.connect(self.refresh)
        for box in self.form.values, self.form.tolerance, self.form.names:
            box.textEdited.connect(self.forget_refusal)
            box.returnPressed.connect(self._enter)

    def begin(self) -> None:
        seed = self.state.document.setup.job.seed
        first = self.form.plan(self.present_design(), seed, self.budget.value)
        self.slot.start(first, self.minutes.limiting(follow_ladder))

    def outdated(self, ladder: Ladder) -> str:
        other = other_question(ladder.design, self.state.scoring.design)
        return other and f"This ladder is for another {other}. Build it again, or undo the change."

    def report(self, ladder: Ladder) -> SearchReport:
        done = sum(bool(rung.tuned and rung.tuned.finished) for rung in ladder.rungs)
        count = len(ladder.rungs)
        verdict = Verdict.MET if ladder.met else Verdict.MISSED
        return SearchReport(f"Rung {done + 1} of {count}", done / count, verdict, ladder_text(ladder))

    def draw(self, ladder: Ladder) -> None:
        self.rungs.show_rows([_cells(ladder, rung) for rung in ladder.rungs])
        self.plot.set_source(partial(_drawing, ladder))
        enable(self.apply_button, bool(self._selected and self._selected.tuned))
        enable(self.export_button, ladder.finished)

    def show_form(self) -> None:
        if design := self.state.scoring.design:
            self.form.show_design(design)
        enable(self.form, design is not None)

    @property
    def _selected(self) -> Rung | None:
        rungs = self.slot.latest.rungs if self.slot.latest else ()
        selected = (rung for rung, item in zip(rungs, self.rungs.rows, strict=False) if item.isSelected())
        return next(selected, None)

    def _enter(self) -> None:
        if not self.slot.running:
            self.button.click()

    def _apply(self) -> None:
        if (rung := self._selected) and rung.tuned:
            self.put_on_sliders(rung.tuned.design, rung.tuned.result, f"try the rung {rung.name}", rung.name)

    def _export(self) -> None:
        with reporting(self.state.document):
            rungs = self.slot.latest.rungs if self.slot.latest else ()
            game = self.state.document.setup.game
            presets = [for_game(game, rung.tuned.preset(rung.name)) for rung in rungs if rung.tuned]
            saved = [self.state.files.add_preset(each) for each in presets]
            if renamed := [new.name for new, old in zip(saved, presets, strict=True) if new.name != old.name]:
                names = ", ".join(renamed)
                text = f"No preset was replaced: rungs whose names were taken are saved as {names}."
                self.state.document.noticed.emit(Notice("rungs", text, informative=True))
            self.state.export_wanted.emit(tuple(each.path for each in saved))


def _cells(ladder: Ladder, rung: Rung) -> list[Cell]:
    metric = ladder.gauge.metric
    tuned = rung.tuned
    card = tuned.scorecard if tuned else None
    measured = card.readings[ladder.condition].estimate(ladder.gauge) if card else None
    if tuned and card and tuned.finished:
        state = verdict_cell(card.verdict, about=f"{tuned_text(tuned)} {conflict_text(tuned)}")
    else:
        state = Cell("unfinished" if tuned else "not begun", ink=colours().muted)
    return [Cell(rung.name), figure_cell(metric, Estimate(rung.value)), figure_cell(metric, measured), state]


def _drawing(ladder: Ladder, width: float) -> Drawing:
    """Draws how each parameter that may vary moves from rung to rung, with a column for each rung."""
    design = ladder.design
    step = (width - _TITLES) / len(ladder.rungs)
    rungs = {_TITLES + step * (number + 0.5): rung for number, rung in enumerate(ladder.rungs)}
    names = (Text(x, 12, fitted(rung.name, step), "muted", anchor="middle") for x, rung in rungs.items())
    drawing = Drawing(width, _TEXT_ROW, [Text(5, 12, "Parameter", "muted"), *names])
    for name in design.varied:
        parameter = design.knob(name).parameter
        top = drawing.height
        columns = [(x, design.settings(rung.tuned.result)[name]) for x, rung in rungs.items() if rung.tuned]
        moves = len({value for _, value in columns}) > 1
        height = _PICTURE_ROW if moves and isinstance(parameter, Ranged | Mix) else _TEXT_ROW
        middle = top + height / 2
        drawing.add(Polyline([(0, top), (width, top)], "border"))
        drawing.add(Text(5, middle, fitted(parameter.title, _TITLES), size=12))
        if moves:
            drawing.add(*_moves(parameter, columns, middle, step, SIDES[design.side]))
        elif columns:
            text = f"{parameter_text(parameter, columns[0][1])} throughout"
            drawing.add(Text((_TITLES + width) / 2, middle, text, "muted", anchor="middle"))
        for x, value in columns:
            about = [rungs[x].name, f"{parameter.title}: {parameter_text(parameter, value)}", parameter.help]
            drawing.add(Box(x - step / 2, top, step, height, tip=about.copy))
        drawing.height += height
    return drawing


def _moves(
    parameter: Parameter[Any], columns: list[Column], middle: float, step: float, ink: str
) -> Iterator[Mark]:
    """Yields a curve for a number, bars for a mix, and the values in words."""
    heights = [middle] * len(columns)
    if isinstance(parameter, Ranged):
        low, high = (end(value for _, value in columns) for end in (min, max))
        # A slight move must look slight.
        span = max(high - low, (parameter.track[1] - parameter.track[0]) / 5)
        dots = [(x, middle + 6 - 18 * (value - (low + high) / 2) / span) for x, value in columns]
        yield Polyline(dots, ink, width=1.5)
        yield from (dot(x, y, 3, ink) for x, y in dots)
        heights = [y - 10 for _, y in dots]
    elif isinstance(parameter, Mix):
        heights = [middle - 8] * len(columns)
        length = 0.85 * step
        for x, shares in columns:
            for share, reached, colour in zip(shares, accumulate(shares), cycle(SERIES), strict=False):
                yield Box(x + length * (reached - share - 0.5), middle + 2, length * share, 9, colour)
    for (x, value), y in zip(columns, heights, strict=True):
        yield Text(x, y, fitted(parameter_text(parameter, value), step, SMALL), anchor="middle", size=SMALL)
