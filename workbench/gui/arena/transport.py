"""An arena, with the buttons that run its clock. Each tab lays them out with its own."""

from PySide6.QtWidgets import QPushButton

from workbench.gui.arena.clock import SPEEDS, Clock
from workbench.gui.arena.view import ArenaView
from workbench.gui.controls.inputs import Slider
from workbench.gui.widgets import Card, icon_button, label, show_icon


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
        self._clock, self.view = clock, ArenaView(clock)
        self.play_button = icon_button("pause", "Pause or play (Space)", lambda: clock.toggle())
        self.step_button = icon_button("step", "Step one tick (.)", lambda: clock.step())
        self.restart_button = icon_button("reset", "Watch from the start (R)", lambda: clock.restart())
        self.speed = Slider(len(SPEEDS) - 1)
        self.speed.setFixedWidth(76)
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip("Speed ([ and ])")
        self.speed.moved.connect(self._set_speed)
        self.speed_text = label(style="muted")
        self.speed_text.setFixedWidth(40)
        self.why = why_button(clock, "Show why each AI acts (W)")
        clock.changed.connect(self.refresh)

    def refresh(self) -> None:
        show_icon(self.play_button, "play" if self._clock.paused else "pause")
        self.speed.show_position(SPEEDS.index(self._clock.speed))
        self.speed_text.setText(f"{self._clock.speed:g}×")
        self.why.setChecked(self._clock.why)

    def _set_speed(self, position: int) -> None:
        self._clock.set_speed(SPEEDS[position])
