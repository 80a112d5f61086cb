"""Shows a generation as a row for each family and a cell for each member. Fitter is stronger in colour."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.features.evolve.ui.progress import family_ink
from workbench.gui.plots.cells import ARROWS
from workbench.gui.theme import colours, mixed
from workbench.gui.widgets.basic import tip
from workbench.stats.intervals import Floats

Place = tuple[int, int]  # a family, and a member of it


class MemberGrid(QWidget):
    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Members, by family")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(96)
        self._fitness: Floats | None = None
        self._marked: Place | None = None

    def show_members(self, fitness: Floats | None, marked: Place | None) -> None:
        self._fitness = fitness
        self._marked = marked
        self.update()

    def cell(self, family: int, member: int) -> QRectF:
        assert self._fitness is not None
        height, width = self.height() / self._fitness.shape[0], self.width() / self._fitness.shape[1]
        gap = 1 if min(width, height) > 8 else 0
        return QRectF(member * width, family * height, width, height).adjusted(gap, gap, -gap, -gap)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (fitness := self._fitness) is None:
            return
        strengths = 0.15 + 0.85 * (fitness - fitness.min()) / (np.ptp(fitness) or 1)
        with QPainter(self) as painter:
            for (family, member), strength in np.ndenumerate(strengths):
                colour = mixed(colours().card, family_ink(family), strength)
                painter.fillRect(self.cell(family, member), colour)
            if self._marked:
                painter.setPen(QPen(QColor(colours().text), 2))
                painter.drawRect(self.cell(*self._marked))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if place := self._place_at(event.position()):
            self.picked.emit(*place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = ARROWS.get(event.key())
        if self._fitness is None or step is None:
            super().keyPressEvent(event)
        else:
            place = np.add(self._marked, step) % self._fitness.shape if self._marked else np.zeros(2, int)
            self.picked.emit(*place.tolist())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (place := self._place_at(QPointF(event.pos()))):
            assert self._fitness is not None
            about = f"Family {place[0] + 1}, member {place[1] + 1}: fitness {self._fitness[place]:+.3f}"
            QToolTip.showText(event.globalPos(), tip(about, "Click to watch it."), self)
            return True
        return super().event(event)

    def _place_at(self, point: QPointF) -> Place | None:
        if self._fitness is None or not QRectF(self.rect()).adjusted(0, 0, -0.5, -0.5).contains(point):
            return None
        families, members = self._fitness.shape
        return int(point.y() / self.height() * families), int(point.x() / self.width() * members)
