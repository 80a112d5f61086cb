"""Starts the user's own game in its own window, steers it, and says what it is doing."""

from PySide6.QtCore import Qt

from workbench.features.play.live_games import LiveStage
from workbench.features.play.ui.live_state import LiveState
from workbench.features.play.ui.rating import Rating, RatingBar
from workbench.features.play.wording import AWAITING_EDITOR, held_back_text, unmeasured_text
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import (
    Caption,
    enable,
    icon_button,
    label,
    push_button,
    sentence,
    show_icon,
    tip,
)
from workbench.gui.widgets.inputs import Slider
from workbench.gui.widgets.layouts import Card, row

_SPEEDS = 0.25, 0.5, 1, 2, 4
_FOLLOWS = "Drag a slider, and the game follows at once."
_EDITOR = (
    "Give the sliders' values to the game that you run from the Godot editor. "
    "Meanwhile the project has a few lines in override.cfg, and project.godot stays as it is."
)


class LiveControls(Card):
    def __init__(self, state: LiveState, rating: Rating) -> None:
        super().__init__()
        self._state = state
        game = state.document.setup.game
        about = "Play a match yourself, in the game's own window."
        self.play_button = push_button(
            "Play the game", lambda: state.play(by_bot=False), about, style="primary"
        )
        about = "The simulated player plays in the game's own window, while you drag the sliders."
        self.bot_button = push_button("Watch the bot", lambda: state.play(by_bot=True), about)
        self.editor_button = push_button("Link to the editor", state.await_editor, _EDITOR)
        self.pause_button = icon_button("pause", "Pause or go on (Space)", state.toggle_pause)
        self.restart_button = icon_button("reset", "Begin another match (R)", state.restart)
        self.close_button = icon_button("close", "Close the game", state.close)
        self.speed = Slider(len(_SPEEDS) - 1, "Speed")
        self.speed.setFixedWidth(76)
        self.speed.setToolTip("Speed")
        self.speed.moved.connect(lambda position: state.set_speed(_SPEEDS[position]))
        self.speed_text = label(style="muted", width=40)
        self.status = Caption(style="muted")
        self.note = label(style="problem", wrap=True)
        self.rating = RatingBar(rating)
        starts = self.play_button, self.bot_button, self.editor_button
        steering = self.pause_button, self.restart_button, self.speed, self.speed_text, self.close_button
        self.fill(
            row(*starts, None, *steering, spacing=TIGHT),
            self.status,
            self.note,
            self.rating,
            spacing=2 * TIGHT,
        )
        self.editor_button.setVisible(game.can.take_values)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        state.changed.connect(self._refresh)
        state.document.changed.connect(self._refresh)
        self._refresh()

    def take_key(self, key: str) -> bool:
        actions = {" ": self._state.toggle_pause, "P": self._state.toggle_pause, "R": self._state.restart}
        if key in actions:
            actions[key]()
        return key in actions

    def _refresh(self) -> None:
        state = self._state
        status = state.status
        for button in self.pause_button, self.restart_button:
            enable(button, state.is_ours)
        enable(self.close_button, state.is_open)
        is_linked = state.is_open and not state.is_ours
        enable(self.editor_button, not is_linked)
        enable(self.speed, not is_linked)
        self.close_button.setToolTip("End the link" if is_linked else "Close the game")
        show_icon(self.pause_button, "play" if status.paused and state.is_ours else "pause")
        self.speed.show_position(_SPEEDS.index(state.speed))
        self.speed_text.setText(f"{state.speed:g}×")
        self.status.setText(text := self._status_text())
        self.status.setToolTip(tip(text))
        trouble = status.failure or (status.problem if state.is_open else "")
        note = sentence(trouble.rstrip(".")) if trouble else held_back_text(state.game) if state.game else ""
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def _status_text(self) -> str:
        state = self._state
        status = state.status
        if not state.game:
            return "The game opens in its own window, and follows the sliders as it runs."
        if not state.is_open:
            ended = "The link has ended." if state.game.editor else "The game has closed."
            return f"{ended} Your values are still on the sliders."
        if status.stage is LiveStage.STARTING:
            return AWAITING_EDITOR if state.game.editor else "Starting the game…"
        if state.game.editor:
            return f"The game has joined. {_FOLLOWS}"
        if status.paused:
            return "Paused. The sliders still reach the game."
        if status.stage is LiveStage.PLAYING:
            return f"{'The bot is' if status.by_bot else 'You are'} playing. {_FOLLOWS}"
        last = None if status.problem else status.matches[-1]
        if last and last.by_person:
            return unmeasured_text(last) or "Your match is kept, with its replay."
        return f"{last.text}." if last else "The match is over."
