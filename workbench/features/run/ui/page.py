"""The Tune tab: the arena over the history, and results on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.features.run.ui.game_window import ABOUT_WATCHING, WATCH_IN_GAME
from workbench.features.run.ui.history import HistoryPanel
from workbench.features.run.ui.playback import ExternalPlayback, LivePlayback
from workbench.features.run.ui.results import ResultsPanel
from workbench.features.run.ui.state import RunState
from workbench.gui.arena.clocks import Clock
from workbench.gui.arena.view import ArenaCard
from workbench.gui.preferences import Preferences
from workbench.gui.session.document import reporting
from workbench.gui.theme import GAP, TIGHT
from workbench.gui.widgets.basic import Caption, hint_label, icon_button, label, push_button, sentence, tip
from workbench.gui.widgets.inputs import ValueBox
from workbench.gui.widgets.layouts import column, row, splitter
from workbench.model.parameters import Whole

_WAITING = "The game is playing a match to show…"
_HOW_TO_DRAW = "A game is shown here if it draws its matches: see “Scenes” in the manual."


class TunePage(QWidget):
    def __init__(self, state: RunState, preferences: Preferences) -> None:
        super().__init__()
        self._playback = state.playback
        self.arena: ArenaPanel
        if isinstance(state.playback, LivePlayback):
            self.arena = LivePanel(state, state.playback)
        else:
            self.arena = ExternalPanel(state, state.playback)
        self.history = HistoryPanel(state.history, state.document, state.files)
        self.results = ResultsPanel(state)
        self.results.setMinimumWidth(420)
        self.rows = splitter(Qt.Orientation.Vertical, (self.arena, 470, 3), (self.history, 210, 1))
        self.columns = splitter(Qt.Orientation.Horizontal, (self.rows, 520, 3), (self.results, 472, 2))
        self.setLayout(column(self.columns))
        self.setFocusProxy(self.arena)
        preferences.keep_splitter("tuning_columns", self.columns)
        preferences.keep_splitter("rows", self.rows)
        preferences.keep_checked("why", self.arena.why)
        speed = self.arena.speed
        preferences.keep("speed", speed, speed.value, speed.setValue)
        tabs = self.results.tabs
        preferences.keep("results_tab", tabs, tabs.currentIndex, tabs.setCurrentIndex)

    @property
    def clock(self) -> Clock | None:
        return self._playback if self._playback.trails.scenes else None


class ArenaPanel(ArenaCard):
    def __init__(self, state: RunState) -> None:
        super().__init__(state.playback)
        self._state = state
        about = "Type a number to watch that match of the results. The first is 0."
        self.match_number = ValueBox(64, "Match to watch", self._type_match, about)
        self.match_number.returnPressed.connect(self.view.setFocus)
        self.replay_button = icon_button("replay", "See this again in Replays")

    def refresh(self) -> None:
        super().refresh()
        self.match_number.show_text(str(self._state.playback.index))

    def _type_match(self, text: str) -> None:
        number = Whole(0, 0, len(self._state.document.setup.job.matches) - 1).named("The match to watch")
        with reporting(self._state.document, "match"):
            self._state.playback.go_to(number.read(text))

    def _lay_out(self, screens: list[QWidget], *middle: QWidget | None) -> None:
        buttons = row(self.play_button, self.step_button, self.restart_button, spacing=0)
        caption = label("Match", "muted")
        caption.setIndent(GAP)
        bar = buttons, self.speed, self.speed_text, *middle, caption, self.match_number, self.replay_button
        self.fill(*screens, row(*bar, spacing=TIGHT))


class LivePanel(ArenaPanel):
    def __init__(self, state: RunState, playback: LivePlayback) -> None:
        super().__init__(state)
        self._playback = playback
        self.status = Caption(style="small", right=True)
        self.replay_button.clicked.connect(lambda: state.match_asked.emit(playback.match))
        self._lay_out([self.view], self.why, self.status)
        self.setFocusProxy(self.view)
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        text = "Taken over" if self._playback.taken_over else "Changed" if self._playback.match.cues else ""
        self.status.setText(text)
        why = "This match did not begin with the present settings, so it is not one that the results count."
        self.status.setToolTip(tip(why, "Restart it to see that one.") if text else "")


class ExternalPanel(ArenaPanel):
    """It shows words in place of the picture while there is none."""

    def __init__(self, state: RunState, playback: ExternalPlayback) -> None:
        super().__init__(state)
        self._playback = playback
        self.words = hint_label()
        self.words.setSizePolicy(self.view.sizePolicy())
        self.words.setMinimumSize(self.view.minimumSize())
        self.words.setMargin(24)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.window_button = push_button(
            WATCH_IN_GAME, lambda: playback.show_in(state.game_window), ABOUT_WATCHING
        )
        self.replay_button.clicked.connect(lambda: state.replay_asked.emit(playback.replay))
        self._lay_out([self.view, self.words], self.why, None, self.window_button)
        self.why.hide()
        self.window_button.setVisible(state.document.setup.game.can.open_window)
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        playback = self._playback
        shown = not (playback.empty or playback.problem)
        text = sentence(playback.problem.rstrip(".")) if playback.problem else _WAITING
        self.words.setText(text if playback.watchable else f"{text}\n\n{_HOW_TO_DRAW}")
        self.words.setVisible(not shown)
        self.view.setVisible(shown)
        for widget in self.play_button, self.step_button, self.restart_button, self.speed, self.replay_button:
            widget.setEnabled(shown)
