"""The base of the charts that show a batch's results, and that lead from a figure to the play behind it."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.gui.plots.cards import ChartCard
from workbench.gui.widgets.basic import is_click, tip
from workbench.plotting.axes import Axes, Scale
from workbench.plotting.marks import Drawing, Mark, Point, Polyline, Text, small_text
from workbench.stats.queries import Query
from workbench.stats.results import Result

CLICK_HINT = "Click to watch the play behind it."


class Probe(NamedTuple):
    text: str = ""
    query: Query | None = None  # It finds the stocks or matches behind the figures.


class Chart(ChartCard):
    """A subclass draws a result, and says what lies at a point of its `axes`."""

    picked = Signal(Query)

    def __init__(self, title: str, x_title: str = "", y_title: str = "", *controls: QWidget) -> None:
        super().__init__(title, *controls)
        self.result: Result | None = None
        self.baseline: Result | None = None
        self.x_title, self.y_title = x_title, y_title
        self.axes = self.fit_axes(Scale(0, 1), Scale(0, 1))  # They are those of the latest drawing.
        self.canvas.setMinimumHeight(90)
        self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self.canvas.installEventFilter(self)

    def show_results(self, result: Result | None, baseline: Result | None) -> None:
        self.result, self.baseline = result, baseline
        failed = len(result.failures) if result else 0  # A plot may be saved and shown by itself.
        title = self.title_of(result) if result else self.title
        self.heading.setText(f"{title} · {failed:,} failed" if failed else title)
        self.canvas.set_source(self._drawing)

    def title_of(self, result: Result) -> str:
        return self.title

    def draw(self, result: Result, baseline: Result | None) -> Iterator[Mark]:
        """Sets `axes`, and yields the marks that go on them."""
        raise NotImplementedError

    def probe(self, result: Result, x: float, y: float) -> Probe:
        """Returns what lies at a point of the axes."""
        raise NotImplementedError

    def fit_axes(self, across: Scale, up: Scale) -> Axes:
        return Axes.filling(across, up, self.canvas.width(), self.canvas.height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.result:
            text, query = self.probe(self.result, *self.axes.values_at(event.x(), event.y()))
            QToolTip.showText(event.globalPos(), tip(*text.splitlines(), CLICK_HINT if query else ""), self)
            return True
        if isinstance(event, QMouseEvent) and self.result and is_click(event, self.canvas):
            point = self.axes.values_at(event.position().x(), event.position().y())
            if query := self.probe(self.result, *point).query:
                self.picked.emit(query)
        return False

    def _drawing(self, width: float) -> Drawing:
        self.axes = self.fit_axes(Scale(0, 1, title=self.x_title), Scale(0, 1, title=self.y_title))
        data = list(self.draw(self.result, self.baseline)) if self.result else []
        return Drawing(width, self.canvas.height(), [*self.axes.marks(), *data])


def baseline_line(*points: Point) -> Polyline:
    """In every chart, the baseline is a thin line in the colour of text."""
    return Polyline(list(points), "text")


def guide_line(*points: Point) -> Polyline:
    """A dotted line marks a value to read the figures by, such as a fair share."""
    return Polyline(list(points), "muted", dashes=(1, 2))


def fair_share_note(axes: Axes, share: float) -> Text:
    return small_text(axes.right, axes.top + 7, f"Dotted: fair share, {100 * share:.3g}%")
