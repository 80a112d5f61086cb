"""The response curves in the sidebar: the strip over each slider, their metric, and a link to their band."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QToolButton, QToolTip

from workbench.features.explore.grids import band_at, fixed_rules, goals_on
from workbench.features.explore.sweeps import Point
from workbench.features.explore.ui.curves import Curve, Curves
from workbench.features.explore.ui.pickers import SweptGaugePicker
from workbench.features.explore.wording import place_lines
from workbench.gui.forms.fields import Strip
from workbench.gui.session.document import Document
from workbench.gui.theme import colours, mixed
from workbench.gui.widgets.basic import commit_typing, one_line, release_focus, tip
from workbench.model.game import SIDES
from workbench.model.jobs import Setup
from workbench.model.knobs import RULES, Knob
from workbench.plotting.axes import Axes, Scale
from workbench.plotting.marks import Box, Drawing, Polyline
from workbench.stats.wording import band_text

_HEIGHT = 22
_INSET = 8  # the distance to the middle of a slider's handle at either end
_BAR = 6  # the width for each option of a choice
_FADED = 0.25
_NAME_WIDTH = 76


class CurveStrip(Strip):
    """All strips share one scale, so that a parameter that does little looks flat. A choice gets bars."""

    def __init__(self, curves: Curves, knob: Knob) -> None:
        super().__init__(f"Response to {knob.title}")
        self.curves = curves
        self._knob = knob
        self._shown: object = None
        self.setFixedHeight(_HEIGHT)
        if options := getattr(knob.parameter, "options", ()):
            self.setFixedWidth(_BAR * len(options))
        self.activated.connect(self._pick)
        curves.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.curves.set_on_show(self._knob, True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.curves.set_on_show(self._knob, False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        text = self.tip_for(self.pointed) if self.pointed else ""
        QToolTip.showText(event.globalPosition().toPoint(), text, self)  # It shows at once, to read along.

    def refresh(self) -> None:
        self.set_wanted(self.curves.gauge is not None)
        shown = self.curves.shown.get(self._knob), self.curves.extent
        if shown != self._shown:
            self._shown = shown
            self.set_source(partial(_draw, *shown))

    def _pick(self, row: int, step: int) -> None:
        if curve := self.curves.shown.get(self._knob):
            self.picked.emit(curve.sweep.grid.axes[0].values[step])


def _draw(curve: Curve | None, reach: tuple[float, float], width: float) -> Drawing:
    drawing = Drawing(width, _HEIGHT)
    if curve is None:
        return drawing
    knob, values = curve.sweep.grid.axes[0]
    ink = _ink("muted" if knob.owner == RULES else knob.owner, curve.fresh)
    inset = _INSET if knob.is_number else 0
    if knob.is_number and len(values) > 1:
        across = Scale(values[0], values[-1])
        positions = list(values)
    else:
        across = Scale(-0.5, len(values) - 0.5)
        positions = list(range(len(values)))
    axes = Axes(across, Scale(*reach), inset, 1.5, width - inset, _HEIGHT - 1.5)
    xs = list(map(axes.x, positions))
    if curve.band:
        target = axes.target(curve.band, vertical=True)
        drawing.add(replace(target, ink=_ink("good", curve.fresh), opacity=0.3))
    for points in curve.sweep.stretches(curve.gauge):
        spots = [(xs[point.place[0]], axes.y(point.value(curve.gauge) or 0)) for point in points]
        bars = (Box(x - 2, y - 1, 4, _HEIGHT - y + 1, ink) for x, y in spots)
        drawing.add(*(_line(points, spots, ink) if knob.is_number else bars))
    warning = _ink("warning", curve.fresh)
    failing = (xs[point.place[0]] for point in curve.sweep.points if point.failed)
    drawing.add(*(Box(x - 1.5, 0, 3, 3, warning) for x in failing))
    edges = [0, *((left + right) / 2 for left, right in pairwise(xs)), width]
    for at, (start, end) in enumerate(pairwise(edges)):
        drawing.add(Box(start, 0, end - start, _HEIGHT, tip=partial(_describe, curve, at), cell=(0, at)))
    return drawing


def _ink(name: str, fresh: bool) -> str:
    return mixed(colours().card, getattr(colours(), name), 1 if fresh else _FADED).name()


def _line(points: list[Point], spots: list[tuple[float, float]], ink: str) -> Iterator[Polyline]:
    """The line is dotted where the slider would push another along."""
    yield Polyline([(spots[0][0], _HEIGHT), *spots, (spots[-1][0], _HEIGHT)], ink, fill=0.14)
    steps = zip(pairwise(spots), pairwise(points), strict=True)
    for pushes, run in groupby(steps, lambda step: any(point.pushed for point in step[1])):
        starts, ends = zip(*(line for line, _ in run), strict=True)
        yield Polyline([starts[0], *ends], ink, width=1.5, dashes=(2, 2) if pushes else ())


def _describe(curve: Curve, at: int) -> list[str]:
    if not curve.fresh:
        return ["This curve is out of date. It is played again once the window is idle."]
    target = [f"Target: {band_text(curve.gauge.metric, curve.band)}"] if curve.band else []
    return place_lines(curve.sweep, (at,), curve.gauge) + target


class CurvePicker(SweptGaugePicker):
    def __init__(self, document: Document, curves: Curves) -> None:
        super().__init__("Metric of the response curves", document, "Off")
        self.setToolTip(
            tip(
                "Over each slider, a curve of what this metric would be along it, with the other sliders as "
                "they stand. The green band is the design's target, if it has one for what is being played.",
                "Curves are played while the window is idle, and all share one scale.",
            )
        )
        self.show_gauge(curves.gauge)
        self.currentIndexChanged.connect(lambda: curves.set_gauge(self.gauge))

    def restore(self, name: str) -> None:
        """Does nothing if the game no longer has that metric."""
        if (number := self.findData(name)) >= 0:
            self.setCurrentIndex(number)


class BandHint(QToolButton):
    """Offers to bring back the target band, when the curves play something that the design has none for."""

    def __init__(self, document: Document, curves: Curves) -> None:
        super().__init__()
        self.hide()
        self._document = document
        self._curves = curves
        self._wanted: Setup | None = None
        self.setObjectName("link")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._play_the_opponent)
        for signal in document.changed, curves.changed:
            signal.connect(self._refresh)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ParentChange:  # Showing it without a parent would open a window.
            self._refresh()
        return super().event(event)

    def _refresh(self) -> None:
        setup = self._document.setup
        design = self._document.design
        gauge = self._curves.gauge
        goals = goals_on(gauge, design) if design and gauge else []
        self._wanted = None
        if design and gauge and goals and not band_at(setup.matchup, gauge, design):
            side = 1 - design.side
            opponent, scenario = design.conditions[goals[0].condition]
            why = "The design's target holds only under the rules that it fixes."
            how = f"Click to set {f'those of {scenario.name}' if scenario else 'them'}."
            title = scenario.name if scenario else opponent.preset.name if opponent else "its rules"
            if opponent:
                setup = setup.with_preset(side, opponent.preset)
                rules = f"the rules of {scenario.name}" if scenario else "any fixed rules"
                why = "The design's target holds only against its own opponents and under its rules."
                how = f"Click to put {opponent.preset.name} on {SIDES[side].upper()}, with {rules}."
            self._wanted = setup.with_rules(
                {**setup.matchup.rules, **fixed_rules(design, goals[0].condition)}
            )
            name = self.fontMetrics().elidedText(one_line(title), Qt.TextElideMode.ElideRight, _NAME_WIDTH)
            self.setText(f"Show the target: play {name.replace('&', '&&')}")
            self.setToolTip(tip(why, how))
        if not self._wanted:
            release_focus(self)
        self.setVisible(self._wanted is not None)

    def _play_the_opponent(self) -> None:
        commit_typing()
        if self._wanted:
            what = "opponent" if self._wanted.game.seats > 1 else "rules"
            self._document.edit(self._wanted, f"play the design's {what}")
