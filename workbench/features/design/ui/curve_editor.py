"""The card of the difficulty curve: which metric over which rule, and what is measured along it."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import cycle

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu

from workbench.features.design.scorecards import Scorecard
from workbench.features.design.ui.curve_plot import CurveFigures, CurvePlot, MeasuredCurve
from workbench.features.design.ui.curves import WantedCurve, counting_rules, evident_curve, stops
from workbench.features.design.ui.edits import first_gauge, read_typed
from workbench.features.design.ui.findings import findings, other_question
from workbench.features.design.ui.parts import Ends, GaugeChooser, Section, rule_options
from workbench.features.design.ui.sliders import is_on_sliders, put_in_arena
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.targets import TargetPlace, can_estimate, present_values
from workbench.gui.plots.cards import save_picture
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import add_command, icon_button, label, release_focus, tip
from workbench.gui.widgets.layouts import row
from workbench.gui.widgets.pickers import Chooser
from workbench.model.designs import Band, Design, Goal, Scenario
from workbench.model.errors import InputError
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge
from workbench.plotting.marks import SERIES
from workbench.stats.intervals import Estimate


class CurveEditor(Section):
    """It is on show once the scenarios make a curve, or the user has asked to draw one."""

    begun = Signal()

    def __init__(self, state: DesignState) -> None:
        super().__init__(state.document)
        self._state = state
        self._rules = counting_rules(state.document.setup.game)
        self.curve: WantedCurve | None = None
        self._typed: dict[str, float] = {}  # These are the ends of the horizontal axis, if not the slider's.
        self._source: object = None
        self.adder = Chooser("Draw a difficulty curve", "Draw a curve over…", on_choice=self._begin)
        self.adder.setToolTip(
            tip("Draw how hard each wave or level should be. Pick the rule that counts them.")
        )
        self.adder.offer(rule_options(self._rules))
        self.gauge = GaugeChooser(self._choose_gauge)
        self.rule = Chooser("Rule that counts the waves", on_choice=self._begin)
        self.ends = Ends("Curve", "", self._move_end, ("", ""))
        self.plot = CurvePlot()
        self.plot.drawn.connect(self._draw)
        self.plot.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.plot.customContextMenuRequested.connect(self._offer_menu)
        self._menu = QMenu(self)
        self.close_button = icon_button("close", "Draw no curve of this metric", self._close)
        form = row(
            label("Curve", "heading"),
            self.gauge,
            label("over", "muted"),
            self.rule,
            self.ends,
            self.close_button,
            spacing=TIGHT,
        )
        form.setStretch(1, 5)
        form.setStretch(3, 2)
        self.fill(form, self.plot, self.problem)
        state.tuning.changed.connect(self.show_figures)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        source = self.document.project.draft.path, design.side
        if source != self._source:
            self._source = source
            self.curve = None
            self._typed = {}
        self.curve = self.curve or evident_curve(design)
        self.setVisible(self.curve is not None)
        self.adder.setVisible(self.curve is None and bool(self._rules))
        if self.curve:
            self.gauge.show_gauge(self._state.gauges_of(design.side), design, self.curve.gauge)
            self.rule.offer(rule_options(self._rules), self.curve.rule)
            self.ends.show_ends(dict(zip(("min", "max"), self._span(self.curve), strict=True)))
            self.close_button.setVisible(not self.curve.bands(design))
            self.show_figures()

    def show_figures(self) -> None:
        if not (curve := self.curve):
            return
        rule = self._rules[curve.rule]
        card = self._state.scoring.shown
        self.plot.show_figures(
            CurveFigures(
                curve.gauge,
                rule,
                sorted({*stops(rule, *self._span(curve)), *curve.scenarios(self.design)}),
                curve.bands(self.design),
                self._traces(curve),
                present_values(card, curve.gauge, card.design.played) if card else [],
                self.document.setup.matchup.rules[curve.rule],
            )
        )

    def menu_at(self, at: float) -> QMenu:
        assert self.curve
        self._menu.clear()
        rule = self._rules[self.curve.rule]
        name = f"{rule.title} {rule.show(at)}".replace("&", "&&")
        number = self.curve.scenarios(self.design).get(at)
        scenario = Scenario(name, {rule.name: at}) if number is None else self.design.scenarios[number]
        add_command(
            self._menu, f"Put {name} in the arena", "", partial(put_in_arena, self.document, scenario)
        )
        if at in self.curve.bands(self.design):
            erase = partial(
                self.edit, "erase part of the curve", scenarios=self.curve.erased(self.design, at)
            )
            add_command(self._menu, f"Remove the band at {name}", "", erase)
        add_command(self._menu, "Save as an image…", "", lambda: save_picture(self.plot, "Difficulty curve"))
        return self._menu

    def _offer_menu(self, point: QPoint) -> None:
        self.menu_at(self.plot.stop_at(point.x())).popup(self.plot.mapToGlobal(point))

    def _span(self, curve: WantedCurve) -> tuple[float, float]:
        rule = self._rules[curve.rule]
        first, last = rule.track
        return self._typed.get("min", first), self._typed.get("max", last)

    def _traces(self, curve: WantedCurve) -> list[MeasuredCurve]:
        card = self._state.scoring.shown
        traces = list(_traces(curve, card.design, partial(_measured, card, curve.gauge))) if card else []
        tuned = self._state.tuning.latest
        if not tuned or other_question(tuned.design, self._state.scoring.design):
            return traces
        if not is_on_sliders(self.document.setup, tuned.design.side, tuned.result):
            found = {goal.condition: value for goal, value, _ in findings(tuned) if goal.gauge == curve.gauge}
            traces += _traces(curve, tuned.design, found.get, tuned=True)
        return traces

    def _begin(self, rule: str) -> None:
        gauge = (
            self.curve.gauge
            if self.curve
            else first_gauge(self.design, self._state.gauges_of(self.design.side))
        )
        self.curve = WantedCurve(gauge, rule)
        self._typed = {}
        self.show_design(self.design)
        self.rule.setFocus()
        self.begun.emit()

    def _close(self) -> None:
        release_focus(self)
        self.curve = None
        self._typed = {}
        self.show_design(self.design)

    def _choose_gauge(self, gauge: Gauge) -> None:
        self.curve = self.curve and self.curve._replace(gauge=gauge)
        self.show_design(self.design)

    def _move_end(self, end: str, text: str) -> None:
        assert self.curve
        rule = self._rules[self.curve.rule]
        with self.showing_refusal():
            typed = {key: value for key, value in self._typed.items() if key != end}
            typed |= {end: read_typed(rule, text)} if text else {}
            if typed.get("min", rule.track[0]) >= typed.get("max", rule.track[1]):
                raise InputError("the curve must end after it begins; change the other end first")
            self._typed = typed
            self.show_design(self.design)

    def _draw(self, bands: Mapping[float, Band]) -> None:
        assert self.curve
        self.edit("draw the curve", scenarios=self.curve.drawn(self.design, bands))
        if len(bands) == 1 and (number := self.curve.scenarios(self.design).get(min(bands))) is not None:
            self._state.reaching.look_at((TargetPlace(scenario=number), self.curve.gauge))


def _measured(card: Scorecard, gauge: Gauge, condition: int) -> Estimate | None:
    reading = card.readings[condition]
    return card.score(Goal(condition, gauge, Band())).bounds if can_estimate(reading, gauge) else None


def _traces(
    curve: WantedCurve, design: Design, measure: Callable[[int], Estimate | None], tuned: bool = False
) -> Iterator[MeasuredCurve]:
    """Yields one for each opponent. `measure` is given a condition."""
    places = {
        at: TargetPlace(scenario=number).conditions(design) for at, number in curve.scenarios(design).items()
    }
    if len(design.opponents) > 1:
        names = [f"{'Tuned ' * tuned}v {each.preset.name}" for each in design.opponents]
        looks = list(zip(names, cycle(SERIES)))
    else:
        looks = [("Tuned", "text") if tuned else ("On the sliders", SIDES[design.side])]
    for number, (name, ink) in enumerate(looks):
        values = {at: value for at, conditions in places.items() if (value := measure(conditions[number]))}
        if values:
            yield MeasuredCurve(name, ink, values, tuned)
