"""The Play tab: a person against the present sliders, in the arena or in their own game's window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.features.play.ui.live_controls import LiveControls
from workbench.features.play.ui.live_state import LiveState
from workbench.features.play.ui.rating import Rating, RatingBar
from workbench.features.play.ui.results import PlayResults
from workbench.features.play.ui.state import PlayClock
from workbench.features.play.ui.view import ButtonPalette, PlayView
from workbench.features.replay.ui.state import ReplayState
from workbench.features.run.ui.results import ResultsPanel
from workbench.features.run.ui.state import RunState
from workbench.gui.arena.view import why_button
from workbench.gui.widgets.basic import Caption, label, push_button, tip
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import card, column, panel, row, splitter
from workbench.model.game import SIDES


class PlayPage(QWidget):
    """Both kinds of game have the person's results on the right."""

    def __init__(self, rating: Rating, record: PlayResults) -> None:
        super().__init__()
        self._rating = rating
        self.record = record
        self.tabs = QTabWidget()
        self.tabs.addTab(record, "Your matches")
        self.tabs.setMinimumWidth(300)

    def take_key(self, key: str) -> bool:
        return self._rating.take_key(key)

    def _lay_out(self, left: QWidget, focus: QWidget) -> None:
        self.setLayout(column(splitter(Qt.Orientation.Horizontal, (left, 635, 1), (self.tabs, 360, 0))))
        self.setFocusProxy(focus)


class OwnGamePage(PlayPage):
    def __init__(self, state: LiveState, rating: Rating, run: RunState, replays: ReplayState) -> None:
        side = state.document.setup.game.sides[-1]
        super().__init__(rating, PlayResults(replays, lambda: side))
        self.live = LiveControls(state, rating)
        self.results = ResultsPanel(run)
        left = column(self.live)
        left.addWidget(self.results, stretch=1)
        self._lay_out(panel(left), self.live)

    def take_key(self, key: str) -> bool:
        return self.live.take_key(key) or super().take_key(key)


class ArenaPage(PlayPage):
    def __init__(self, clock: PlayClock, rating: Rating, replays: ReplayState) -> None:
        super().__init__(rating, PlayResults(replays, lambda: clock.side))
        self.clock = clock
        game = replays.document.setup.game
        self.view = PlayView(self.clock)
        self.choices = ButtonPalette(self.clock)
        self.side = Picker("Your side")
        self.seat = Picker("Your seat")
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
        about = "What you have played of this one is kept."
        self.new_button = push_button("New match", self._new_match, about)

        self.rating = RatingBar(rating)
        top = row(self.side, self.seat, self.status, self.why, self.new_button)
        arena = card(
            top, self.view, self.choices, label(clock.controls.help, "muted", wrap=True), self.rating
        )
        self.seat.setVisible(game.symmetric)
        self._lay_out(arena, self.view)
        self.clock.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.record.refresh()
        self.side.setCurrentIndex(self.side.findData(self.clock.side))
        self.seat.setCurrentIndex(self.clock.seat)
        self.why.setChecked(self.clock.why)
        changed = self.clock.match.changed
        self.status.setText("Not measured" if changed else "")
        why = "The settings or the players changed during this match. It is kept, but not measured."
        self.status.setToolTip(tip(why) if changed else "")

    def _change_places(self) -> None:
        if (self.side.currentData(), self.seat.currentIndex()) != (self.clock.side, self.clock.seat):
            self._new_match()

    def _new_match(self) -> None:
        self.clock.new_match(self.side.currentData(), self.seat.currentIndex())
        self.view.setFocus()
