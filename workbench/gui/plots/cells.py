"""The win-rate matrix, whose cells lead to their matches."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from workbench.gui.plots.canvas import Canvas, area
from workbench.gui.theme import colours
from workbench.gui.widgets import is_click
from workbench.stats.marks import Box

_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


class MatrixCanvas(Canvas):
    activated = Signal(int, int)  # the entrants of a row and a column
    moved = Signal()  # by the keyboard

    outline = Qt.PenStyle.SolidLine  # around the cells of the pointer and the keyboard

    def __init__(self) -> None:
        super().__init__("Win-rate matrix")
        self._cursor: tuple[int, int] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def cells(self) -> dict[tuple[int, int], Box]:
        return {mark.cell: mark for mark in self.drawing.marks if isinstance(mark, Box) and mark.cell}

    @property
    def current(self) -> Box | None:
        """The cell that the keyboard is on."""
        cells = self.cells
        return cells[self._cursor] if self._cursor in cells else next(iter(cells.values()), None)

    def tip_for(self, box: Box) -> list[str]:
        return [*box.tip(), "Click to watch these matches."]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.setCursor(Qt.CursorShape.PointingHandCursor if self.pointed else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if is_click(event, self) and (box := self.box_at(event.position())):
            self._activate(box)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        box = self.current
        if box and box.cell and event.key() in _STEPS:
            self._step(box.cell, *_STEPS[event.key()])
        elif box and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate(box)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        pointed = self.cells.get(self.pointed.cell) if self.pointed and self.pointed.cell else None
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box, width in (pointed, 1), (self.current if self.hasFocus() else None, 2):
                if box:
                    painter.setPen(QPen(QColor(colours().text), width, self.outline))
                    painter.drawRoundedRect(area(box), box.radius, box.radius)

    def _step(self, start: tuple[int, int], down: int, across: int) -> None:
        """To the nearest cell that way, over the empty diagonal."""
        distances = {
            (row, column): (row - start[0]) * down + (column - start[1]) * across
            for row, column in self.cells
            if (column == start[1] if down else row == start[0]) or len(self.cells) == 2
        }
        self._cursor = min(
            (cell for cell in distances if distances[cell] > 0), key=distances.__getitem__, default=start
        )
        self.update()
        self.moved.emit()

    def _activate(self, box: Box) -> None:
        if box.cell:
            self._cursor = box.cell
            self.activated.emit(*box.cell)
