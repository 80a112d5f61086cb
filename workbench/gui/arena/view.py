"""An arena, with the buttons that run its clock. Each tab lays them out with its own."""

from PySide6.QtCore import QEvent, QLineF, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QToolTip, QWidget

from workbench.gui.arena.clocks import SPEEDS, Clock
from workbench.gui.arena.painting import Viewport
from workbench.gui.arena.picture import Picture, floor_area
from workbench.gui.widgets.basic import icon_button, label, show_icon, tip
from workbench.gui.widgets.inputs import Slider
from workbench.gui.widgets.layouts import Card

_NEAR_PIXELS = 20


class ArenaView(QWidget):
    def __init__(self, clock: Clock) -> None:
        super().__init__()
        self.clock = clock
        self._picture = Picture()
        self.setAccessibleName("Arena")
        self.setMinimumSize(300, 220)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        # This spares repainting all that is behind it.
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        clock.moved.connect(self.update)

    @property
    def viewport(self) -> Viewport:
        stage = self.clock.scene.stage
        return Viewport(stage, floor_area(self.size(), stage))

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
        """Returns what the game says of the sprite under this point."""
        viewport = self.viewport
        gaps = (
            (QLineF(viewport.place(each.position), point).length(), each.about)
            for each in self.clock.scene.sprites
            if each.about
        )
        return min((each for each in gaps if each[0] < _NEAR_PIXELS), default=(0, ""))[1]


def why_button(clock: Clock, purpose: str) -> QPushButton:
    button = QPushButton("Why")
    button.setToolTip(purpose)
    button.setCheckable(True)
    button.setChecked(clock.why)
    button.toggled.connect(clock.set_why)
    return button


class ArenaCard(Card):
    def __init__(self, clock: Clock) -> None:
        super().__init__()
        self._clock = clock
        self.view = ArenaView(clock)
        self.play_button = icon_button("pause", "Pause or play (Space)", lambda: clock.toggle())
        self.step_button = icon_button("step", "Step one tick (.)", lambda: clock.step())
        self.restart_button = icon_button("reset", "Watch from the start (R)", lambda: clock.restart())
        self.speed = Slider(len(SPEEDS) - 1, "Speed")
        self.speed.setFixedWidth(76)
        self.speed.setToolTip("Speed ([ and ])")
        self.speed.moved.connect(self._set_speed)
        self.speed_text = label(style="muted", width=40)
        self.why = why_button(clock, "Show why each AI acts (W)")
        clock.changed.connect(self.refresh)

    def refresh(self) -> None:
        show_icon(self.play_button, "play" if self._clock.paused else "pause")
        self.speed.show_position(SPEEDS.index(self._clock.speed))
        self.speed_text.setText(f"{self._clock.speed:g}×")
        self.why.setChecked(self._clock.why)

    def _set_speed(self, position: int) -> None:
        self._clock.set_speed(SPEEDS[position])
