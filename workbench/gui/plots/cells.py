"""A canvas whose cells can be reached with the keyboard too."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen

from workbench.gui.plots.canvas import Canvas, area
from workbench.gui.theme import colours
from workbench.gui.widgets.basic import tip
from workbench.plotting.marks import Box

# Each arrow key moves by so many rows and columns.
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


class CellCanvas(Canvas):
    """It outlines the cell under the pointer and that of the keyboard. `hint` ends every tooltip."""

    moved = Signal()  # The keyboard has gone to another cell.

    def __init__(self, name: str, hint: str = "", outline: Qt.PenStyle = Qt.PenStyle.SolidLine) -> None:
        super().__init__(name)
        self._hint = hint
        self._outline = outline
        self._cursor: tuple[int, int] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(self._move_to)

    @property
    def current(self) -> Box | None:
        """This is the cell that the keyboard is on."""
        cells = self.cells
        return cells[self._cursor] if self._cursor in cells else next(iter(cells.values()), None)

    def tip_for(self, box: Box) -> str:
        return super().tip_for(box) + tip(self._hint)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cell = self.current.cell if self.current else None
        if cell and event.key() in ARROWS:
            self._step(cell, *ARROWS[event.key()])
        elif cell and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit(*cell)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        pointed = self.cells.get(self.pointed.cell) if self.pointed and self.pointed.cell else None
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box, width in (pointed, 1), (self.current if self.hasFocus() else None, 2):
                if box:
                    painter.setPen(QPen(QColor(colours().text), width, self._outline))
                    painter.drawRoundedRect(area(box), box.radius, box.radius)

    def _step(self, start: tuple[int, int], down: int, across: int) -> None:
        """Goes to the nearest cell that way, over the empty diagonal."""
        cells = self.cells
        distances = {
            (row, column): (row - start[0]) * down + (column - start[1]) * across
            for row, column in cells
            if (column == start[1] if down else row == start[0]) or len(cells) == 2
        }
        ahead = (cell for cell in distances if distances[cell] > 0)
        self._cursor = min(ahead, key=distances.__getitem__, default=start)
        self.update()
        self.moved.emit()

    def _move_to(self, row: int, column: int) -> None:
        self._cursor = row, column
