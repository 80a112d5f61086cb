"""The Play tab: a person against the present sliders, and how they have done."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.features.play.ui.state import PlayClock
from workbench.features.play.ui.view import ButtonPalette, PlayView
from workbench.features.replay.api import is_measurable, measures
from workbench.features.replay.ui.lists import ReplayTable
from workbench.features.replay.ui.state import ReplayState
from workbench.gui.arena.view import why_button
from workbench.gui.theme import colours
from workbench.gui.widgets.basic import Caption, label, push_button, tip
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import Card, card, column, row, splitter
from workbench.gui.widgets.tables import TextTable
from workbench.model.game import SIDES
from workbench.model.replays import Synopsis, stored_settings
from workbench.stats.wording import interval_text, matches_text, value_text


class PlayPage(QWidget):
    def __init__(self, clock: PlayClock, replays: ReplayState) -> None:
        super().__init__()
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

        self.record = PlayResults(replays, clock)
        top = row(self.side, self.seat, self.status, self.why, self.new_button)
        arena = card(top, self.view, self.choices, label(clock.controls.help, "muted", wrap=True))
        self.seat.setVisible(game.symmetric)
        self.record.setMinimumWidth(300)
        self.setLayout(column(splitter(Qt.Orientation.Horizontal, (arena, 655, 1), (self.record, 340, 0))))
        self.setFocusProxy(self.view)
        self.clock.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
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


class PlayResults(Card):
    def __init__(self, replays: ReplayState, clock: PlayClock) -> None:
        super().__init__()
        self._replays = replays
        self._clock = clock
        self.scope = Picker("Matches to measure")
        self.scope.addItems(["Against these settings", "Against any settings"])
        self.scope.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.scope.currentIndexChanged.connect(self._refresh)
        self.status = Caption(style="small")
        self.metrics = TextTable(["Metric", "You", "The AI"], (64, 64), "Your metrics")
        self.metrics.setSelectionMode(TextTable.SelectionMode.NoSelection)
        self.matches = ReplayTable(replays, "Your matches")
        self._measured: object = None
        hint = Caption("Each is kept as a replay.", "small")
        top = row(label("Your figures", "heading"), None, self.scope)
        self.fill(top, self.status, self.metrics, row(label("Your matches", "heading"), hint), self.matches)
        self.metrics.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.MinimumExpanding)
        self.matches.setMaximumHeight(190)
        replays.library.changed.connect(self._refresh)
        clock.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        setup = self._replays.document.setup
        side = self._clock.side
        played = self._replays.library.played
        self.matches.show_entries(played)
        now = stored_settings(setup)
        opponent = now[SIDES[1 - side]]

        def in_scope(about: Synopsis) -> bool:
            theirs = about.start[SIDES[1 - (about.person or 0)]]
            same = about.start["rules"] == now["rules"] and theirs | {"name": opponent["name"]} == opponent
            if not about.totals[0].get("stocks"):
                return False
            return (setup.game.symmetric or about.person == side) and (same or self.scope.currentIndex() == 1)

        readable = (each.synopsis for each in played if each.synopsis)
        chosen = [about for about in readable if is_measurable(setup.game, about) and in_scope(about)]
        if self._measured != (chosen, side):
            self._measured = chosen, side
            self._show_metrics(chosen)

    def _show_metrics(self, chosen: list[Synopsis]) -> None:
        game = self._replays.document.setup.game
        side = self._clock.side
        found = measures(game, chosen)
        self.status.setText(_basis(chosen))
        self.metrics.clear()
        for name, metric in (game.role(side).metrics | game.role(1 - side).metrics).items():
            estimates = found.metrics.get(name), found.opponent_metrics.get(name)
            if chosen and all(each is None or each.value is None for each in estimates):
                continue
            item = self.metrics.add_row(metric.label)
            item.setToolTip(0, tip(metric.label, metric.help))
            for number, estimate in enumerate(estimates, start=1):
                if estimate:
                    item.setText(number, value_text(metric, estimate))
                    item.setToolTip(number, tip(f"95% interval: {interval_text(metric, estimate)}"))
                    item.setForeground(number, QColor(colours().side(side ^ (number - 1))))


def _basis(chosen: list[Synopsis]) -> str:
    finished = sum(each.over for each in chosen)
    parts = [matches_text(finished)] if finished else []
    parts += [f"the stocks of {len(chosen) - finished} unfinished"] if len(chosen) > finished else []
    return f"From {' and '.join(parts)}" if chosen else "Play a match, and its figures appear here."
