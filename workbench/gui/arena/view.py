"""The widget that shows a clock's picture."""

from PySide6.QtCore import QEvent, QLineF, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from workbench.gui.arena.clock import Clock
from workbench.gui.arena.painting import Viewport
from workbench.gui.arena.picture import Picture, floor_area
from workbench.gui.widgets import tip

_NEAR_PIXELS = 20


class ArenaView(QWidget):
    def __init__(self, clock: Clock) -> None:
        super().__init__()
        self.clock, self._picture = clock, Picture()
        self.setAccessibleName("Arena")
        self.setMinimumSize(300, 220)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares repainting all that is behind it
        clock.moved.connect(self.update)

    @property
    def viewport(self) -> Viewport:
        return Viewport(self.clock.scene.stage, floor_area(self.size()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._picture.paint(painter, self.size(), self.clock.scene, self.clock.trails, self.clock.banner)

    def showEvent(self, event: QShowEvent) -> None:
        self.clock.set_seen(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.clock.set_seen(False)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self.about(event.pos())), self)
            return True
        return super().event(event)

    def about(self, point: QPoint) -> str:
        """What the game says of the sprite under this point."""
        viewport = self.viewport
        gaps = {
            each.about: QLineF(viewport.place(each.position), point).length()
            for each in self.clock.scene.sprites
            if each.about
        }
        return min((about for about in gaps if gaps[about] < _NEAR_PIXELS), key=gaps.__getitem__, default="")
