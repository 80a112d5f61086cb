"""The Play tab: a person against the present sliders, and how they have done."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from workbench.features.play.ui.palette import Palette
from workbench.features.play.ui.record import PlayRecord
from workbench.features.play.ui.state import PlayClock
from workbench.features.play.ui.view import PlayView
from workbench.features.replay.ui.state import ReplayState
from workbench.gui.arena.transport import why_button
from workbench.gui.controls.inputs import Picker
from workbench.gui.widgets import Caption, Card, column, label, row, splitter, tip
from workbench.model.game import SIDES


class PlayPage(QWidget):
    def __init__(self, clock: PlayClock, replays: ReplayState) -> None:
        super().__init__()
        self.clock = clock
        game = replays.document.setup.game
        self.view, self.choices = PlayView(self.clock), Palette(self.clock)
        self.side, self.seat = Picker("Your side"), Picker("Your seat")
        for side in range(2):
            if game.role(side).person:
                self.side.addItem(f"You against {SIDES[1 - side].upper()}", side)
        self.seat.addItems(["From the left", "From the right"])
        for picker in self.side, self.seat:
            picker.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
            picker.activated.connect(self._change_places)
        self.status = Caption(style="small")
        self.why = why_button(self.clock, "Show why the AI acts")
        self.why.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.new_button = QPushButton("New match")
        self.new_button.setToolTip(tip("What you have played of this one is kept."))
        self.new_button.clicked.connect(self._new_match)

        arena, self.record = Card(), PlayRecord(replays, self.clock)
        arena.fill(
            row(self.side, self.seat, self.status, self.why, self.new_button),
            self.view, self.choices, label(self.clock.controls.help, "muted", wrap=True),
        )  # fmt: skip
        self.seat.setVisible(game.symmetric)
        self.record.setMinimumWidth(300)
        self.setLayout(column(splitter(Qt.Orientation.Horizontal, (arena, 655, 1), (self.record, 340, 0))))
        self.setFocusProxy(self.view)
        self.clock.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        playing = self.clock
        self.side.setCurrentIndex(self.side.findData(playing.side))
        self.seat.setCurrentIndex(playing.seat)
        self.why.setChecked(playing.why)
        changed = playing.match.changed
        self.status.setText("Not measured" if changed else "")
        why = "The settings or the players changed during this match. It is kept, but not measured."
        self.status.setToolTip(tip(why) if changed else "")

    def _change_places(self) -> None:
        if (self.side.currentData(), self.seat.currentIndex()) != (self.clock.side, self.clock.seat):
            self._new_match()

    def _new_match(self) -> None:
        self.clock.new_match(self.side.currentData(), self.seat.currentIndex())
        self.view.setFocus()
