"""What every plot has in common: a titled card, quiet axes, and a tooltip for what is under the pointer."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QGraphicsGridLayout, QToolTip, QWidget

from workbench.gui.plots.cards import save_picture
from workbench.gui.theme import colours, font
from workbench.gui.widgets import Caption, Card, is_click, row, tip
from workbench.stats.queries import Query
from workbench.stats.results import Result

CLICK_HINT = "Click to watch the play behind it."


class Chart(Card):
    picked = Signal(Query)

    def __init__(self, title: str, x_label: str = "", y_label: str = "", *controls: QWidget) -> None:
        super().__init__()
        self.result: Result | None = None
        self.baseline: Result | None = None
        self._ticks: dict[str, list[tuple[float, str]]] = {}
        self.canvas = pg.GraphicsView(background=colours().card)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setAccessibleName(title)
        self.canvas.setMinimumHeight(90)
        self.canvas.viewport().installEventFilter(self)
        self.canvas.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        # A PlotWidget would take four times as long to make, most of it for menus that are never shown.
        self.plot = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.plot.unregister()  # from a list that pyqtgraph goes through on exit, with warnings
        self.plot.disableAutoRange()
        self.axes = {
            side: self._axis(side, text) for side, text in (("left", y_label), ("bottom", x_label)) if text
        }
        self._lay_out()
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction("Save as an image…", self._ask_to_save)
        self._title = title
        self._heading = Caption(title, "heading")
        self.fill(row(self._heading, *controls), self.canvas, spacing=2)
        self.canvas.setSizePolicy(self.sizePolicy().Policy.Ignored, self.sizePolicy().Policy.Ignored)

    def show_results(self, result: Result | None, baseline: Result | None) -> None:
        self.result, self.baseline = result, baseline
        self.plot.setVisible(result is not None)
        failed = len(result.failures) if result else 0  # A plot may be saved and shown by itself.
        self._heading.setText(self._title + f" · {failed:,} failed" * bool(failed))
        if result:
            self.draw(result, baseline)

    def draw(self, result: Result, baseline: Result | None) -> None:
        raise NotImplementedError

    def describe(self, result: Result, x: float, y: float) -> str:
        """The figures at a point of the plot."""
        raise NotImplementedError

    def search_at(self, result: Result, x: float, y: float) -> Query | None:
        """For the stocks or matches behind a point of the plot."""
        raise NotImplementedError

    def add(self, item: Any) -> Any:
        self.plot.addItem(item, ignoreBounds=True)
        return item

    def pen(self, colour: str, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> Any:
        """pyqtgraph counts a width in the screen's own pixels, however small they are."""
        return pg.mkPen(colour, width=width * self.devicePixelRatioF(), style=style)

    def add_baseline(self, **options: object) -> Any:
        """The baseline is a thin line in the colour of text, in every plot."""
        return self.add(pg.PlotCurveItem(pen=self.pen(colours().text), **options))

    def add_text(self, colour: str, anchor: tuple[float, float]) -> Any:
        text = pg.TextItem(color=colour, anchor=anchor)
        text.textItem.document().setDocumentMargin(1)
        text.setFont(font(10))
        return self.add(text)

    def set_ticks(self, side: str, ticks: list[tuple[float, str]]) -> None:
        if ticks != self._ticks.get(side):  # laying an axis out is half the cost of a plot
            self._ticks[side] = ticks
            self.axes[side].setTicks([ticks, []])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.result:
            point = self._point(event.pos())
            hint = CLICK_HINT if self.search_at(self.result, *point) else ""
            QToolTip.showText(
                event.globalPos(), tip(*self.describe(self.result, *point).splitlines(), hint), self
            )
            return True
        if isinstance(event, QMouseEvent) and self.result and is_click(event, self.canvas):
            if search := self.search_at(self.result, *self._point(event.position().toPoint())):
                self.picked.emit(search)
            return False
        if event.type() == QEvent.Type.Wheel:  # pyqtgraph would swallow it, and the page would not scroll
            event.ignore()
            return True
        return False

    def _point(self, pixel: QPoint) -> tuple[float, float]:
        point = self.plot.mapSceneToView(self.canvas.mapToScene(pixel))
        return point.x(), point.y()

    def _ask_to_save(self) -> None:
        save_picture(self, self._title)

    def _lay_out(self) -> None:
        self.canvas.setCentralItem(frame := pg.GraphicsWidget())
        frame.setLayout(grid := QGraphicsGridLayout())
        grid.setContentsMargins(1, 1, 1, 1)
        grid.setSpacing(0)
        grid.addItem(self.plot, 0, 1)
        grid.setRowStretchFactor(0, 1)
        grid.setColumnStretchFactor(1, 1)
        for side, axis in self.axes.items():
            grid.addItem(axis, *((0, 0) if side == "left" else (1, 1)))

    def _axis(self, side: str, text: str) -> Any:
        axis = pg.AxisItem(side, linkView=self.plot)
        axis.setPen(self.pen(colours().border))
        axis.setTextPen(colours().muted)
        axis.setStyle(tickFont=font(10), tickLength=3, tickAlpha=255, hideOverlappingLabels=False)
        axis.enableAutoSIPrefix(False)
        axis.setLabel(text, color=colours().muted, **{"font-size": "10px"})
        axis.setTicks([[], []])
        if side == "left":
            axis.setWidth(40)
        else:
            axis.setHeight(31)
        return axis
