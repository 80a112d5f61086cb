"""The base of the charts that show a batch's results, and that lead from a figure to the play behind it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.features.run.ui.person import INK, PersonResults, PersonValue
from workbench.gui.plots.cards import ChartCard
from workbench.gui.widgets.basic import is_click, tip
from workbench.plotting.axes import Axes, Scale
from workbench.plotting.marks import Drawing, Mark, Point, Polyline, Text, dot, small_text
from workbench.stats.queries import Query
from workbench.stats.results import Result

CLICK_HINT = "Click to watch the play behind it."

_RADIUS = 3.5  # pixels, of the dots that show a person's play
_PITCH = 2 * _RADIUS + 1
_LEGEND_HEIGHT = 12


class Probe(NamedTuple):
    text: str = ""
    query: Query | None = None  # It finds the stocks or matches behind the figures.


class PersonDot(NamedTuple):
    at: Point  # It is in pixels.
    text: str
    replay: Path | None = None  # A dot for a figure over all the matches has none.
    stock: int | None = None


class Chart(ChartCard):
    """A subclass draws a result, and says what lies at a point of its `axes`."""

    picked = Signal(Query)
    dot_picked = Signal(object)  # It carries a `PersonDot` that has a replay.

    def __init__(self, title: str, x_title: str = "", y_title: str = "", *controls: QWidget) -> None:
        super().__init__(title, *controls)
        self.legend = ""  # It stands above the axes.
        self.person: PersonResults | None = None
        self.dots: list[PersonDot] = []  # They are those of the latest drawing.
        self.result: Result | None = None
        self.baseline: Result | None = None
        self.x_title, self.y_title = x_title, y_title
        self.axes = self.fit_axes(Scale(0, 1), Scale(0, 1))  # They are those of the latest drawing.
        self.canvas.setMinimumHeight(90)
        self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self.canvas.installEventFilter(self)

    def show_results(
        self, result: Result | None, baseline: Result | None, person: PersonResults | None = None
    ) -> None:
        self.result, self.baseline, self.person = result, baseline, person
        self.legend = self.legend_of(result, person) if result and person else ""
        failed = len(result.failures) if result else 0  # A plot may be saved and shown by itself.
        title = self.title_of(result) if result else self.title
        self.heading.setText(f"{title} · {failed:,} failed" if failed else title)
        self.canvas.set_source(self._drawing)

    def title_of(self, result: Result) -> str:
        return self.title

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        """Sets `axes`, and yields the marks that go on them."""
        raise NotImplementedError

    def legend_of(self, result: Result, person: PersonResults) -> str:
        """Says whose the dots are. A chart that cannot show the person's play says nothing."""
        return f"You ({len(person.finished):,})" if person.finished else ""

    def person_dots(self, result: Result, person: PersonResults) -> Iterable[PersonDot]:
        """Places the person's play on the axes that `draw` has set."""
        return ()

    def piled(self, values: Sequence[PersonValue]) -> Iterator[PersonDot]:
        """Stands them on the foot of the axes, and piles up those that would cover each other."""
        axes = self.axes
        xs = [axes.x(axes.across.clamp(each.value)) for each in values]
        piles = [round(x / _PITCH) for x in xs]
        step = min(_PITCH, (axes.bottom - axes.top - 2 * _PITCH) / max(Counter(piles).values(), default=1))
        heights = Counter[int]()
        for each, x, pile in zip(values, xs, piles, strict=True):
            at = x, axes.bottom - _RADIUS - 1 - step * heights[pile]
            yield PersonDot(at, each.text, each.match.path, each.stock)
            heights[pile] += 1

    def probe(self, result: Result, x: float, y: float) -> Probe:
        """Returns what lies at a point of the axes."""
        raise NotImplementedError

    def fit_axes(self, across: Scale, up: Scale, top: float = 6) -> Axes:
        top += _LEGEND_HEIGHT if self.legend else 0
        return Axes.filling(across, up, self.canvas.width(), self.canvas.height(), top)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.result:
            if near := self._dot_near((event.x(), event.y())):
                text, hint = near.text, "Click to watch it." if near.replay else ""
            else:
                text, query = self.probe(self.result, *self.axes.values_at(event.x(), event.y()))
                hint = CLICK_HINT if query else ""
            QToolTip.showText(event.globalPos(), tip(*text.splitlines(), hint), self)
            return True
        if isinstance(event, QMouseEvent) and self.result and is_click(event, self.canvas):
            point = event.position().x(), event.position().y()
            if near := self._dot_near(point):
                if near.replay:
                    self.dot_picked.emit(near)
            elif query := self.probe(self.result, *self.axes.values_at(*point)).query:
                self.picked.emit(query)
        return False

    def _dot_near(self, point: Point) -> PersonDot | None:
        nearest = min(self.dots, key=lambda each: math.dist(each.at, point), default=None)
        return nearest if nearest and math.dist(nearest.at, point) <= _RADIUS + 2 else None

    def _drawing(self, width: float) -> Drawing:
        self.axes = self.fit_axes(Scale(0, 1, title=self.x_title), Scale(0, 1, title=self.y_title))
        data = list(self.draw(self.result, self.baseline)) if self.result else []
        self.dots = []
        if data and self.legend and self.result and self.person:
            self.dots += self.person_dots(self.result, self.person)
            data.append(small_text(self.axes.right, _LEGEND_HEIGHT / 2, f"● {self.legend}", INK))
        for each in self.dots:  # A rim sets it off from a bar of any colour.
            data += dot(*each.at, _RADIUS + 1, "card"), dot(*each.at, _RADIUS, INK)
        return Drawing(width, self.canvas.height(), [*self.axes.marks(), *data])


def baseline_line(*points: Point) -> Polyline:
    """In every chart, the baseline is a thin line in the colour of text."""
    return Polyline(list(points), "text")


def guide_line(*points: Point) -> Polyline:
    """A dotted line marks a value to read the figures by, such as a fair share."""
    return Polyline(list(points), "muted", dashes=(1, 2))


def fair_share_note(axes: Axes, share: float) -> Text:
    return small_text(axes.right, axes.top + 7, f"Dotted: fair share, {100 * share:.3g}%")
