"""The replay that is being watched, with its timeline and all that can be done with it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from workbench.features.replay.api import SUFFIX, save_gif, save_replay
from workbench.features.replay.ui.state import ReplayState
from workbench.features.replay.ui.timeline import Timeline
from workbench.features.run.ui.game_window import ABOUT_WATCHING, WATCH_IN_GAME
from workbench.gui.arena.view import ArenaCard
from workbench.gui.theme import TIGHT
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.basic import Caption, enable, icon_button, push_button, sentence, tip
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import row, tab_after
from workbench.model.game import SIDES
from workbench.model.replays import Event


class ReplayPlayer(ArenaCard):
    def __init__(self, state: ReplayState) -> None:
        viewer = state.viewer
        super().__init__(viewer)
        self._state = state
        self._viewer = viewer
        self.title = Caption(style="heading")
        self.timeline = Timeline(viewer)
        self.back_button = icon_button("back", "Step one tick back (,)", lambda: viewer.step(-1))
        self.loop_button = icon_button("loop", "Loop this stock (L)")
        self.loop_button.setCheckable(True)
        self.loop_button.toggled.connect(viewer.set_looping)
        self.kind = Picker("Events to jump to", self._pick_kind)
        self.kind.setFixedWidth(168)
        self._listed: tuple[Event, ...] | None = None
        self.previous_button = icon_button("previous", "Previous event (Shift+N)", lambda: viewer.jump(-1))
        self.next_button = icon_button("next", "Next event (N)", lambda: viewer.jump(1))

        self.window_button = push_button(WATCH_IN_GAME, state.watch_in_game, ABOUT_WATCHING)
        self.take_over_button = QPushButton("Take over")
        self.save_button = QPushButton("Save")
        menu = QMenu(self)
        self.take_over_button.setMenu(menu)
        offers = {None: "Go on with the present &sliders"} | {
            side: f"Play on yourself as &{SIDES[side].upper()}"
            for side in state.document.setup.game.sides
            if state.document.setup.game.role(side).person
        }
        self.take_overs = {
            person: menu.addAction(text, partial(state.take_over, person)) for person, text in offers.items()
        }
        menu = QMenu(self)
        self.save_button.setMenu(menu)
        menu.addAction("The match as a &replay…", self.save_replay)
        self._gif = menu.addAction("This stock as a &GIF…", self.save_gif)

        buttons = self.play_button, self.back_button, self.step_button, self.restart_button, self.loop_button
        jumps = self.previous_button, self.kind, self.next_button
        transport = row(*buttons, spacing=0)
        bar = row(transport, self.speed, self.speed_text, self.why, None, *jumps, spacing=TIGHT)
        top = row(self.title, self.window_button, self.take_over_button, self.save_button)
        self.fill(top, self.view, self.timeline, bar)
        last: QWidget = self.save_button
        for widget in self.timeline, *buttons, self.speed, self.why, *jumps:
            last = tab_after(last, widget)
        self._keys: dict[str, Callable[[], object]] = {
            "Space": viewer.toggle,
            "Left": lambda: viewer.step(-1),
            ",": lambda: viewer.step(-1),
            "Right": viewer.step,
            "Shift+Left": lambda: viewer.seek(viewer.frame - viewer.synopsis.tick_rate),
            "Shift+Right": lambda: viewer.seek(viewer.frame + viewer.synopsis.tick_rate),
            "PgUp": lambda: viewer.skip_stock(-1),
            "PgDown": lambda: viewer.skip_stock(1),
            "Home": lambda: viewer.seek(0),
            "End": lambda: viewer.seek(viewer.synopsis.frames),
            "N": lambda: viewer.jump(1),
            "Shift+N": lambda: viewer.jump(-1),
            "L": self.loop_button.toggle,
        }
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        viewer = self._viewer
        if viewer.empty:
            return
        self.title.setText(viewer.title)
        self.title.setToolTip(tip(viewer.title))
        self.loop_button.setChecked(viewer.looping)
        unit = "stock" if self._has_stocks else "match"
        self.loop_button.setToolTip(f"Loop this {unit} (L)")
        self._gif.setText(f"This {unit} as a &GIF…")
        self.window_button.setVisible(self._state.can_watch_in_game)
        problem = self._state.take_over_problem()
        enable(self.take_over_button, not problem)
        about = sentence(problem) if problem else "Play on from this tick in another way."
        self.take_over_button.setToolTip(tip(about))
        if self._listed is not viewer.events:
            self._list_kinds()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.handle_key(event))

    def handle_key(self, event: QKeyEvent) -> bool:
        """Returns whether it is one of the player's keys."""
        command = self._keys.get(QKeySequence(event.keyCombination()).toString().removeprefix("Num+"))
        if command and not self._viewer.empty:
            command()
            return True
        return False

    def save_replay(self) -> None:
        replay = self._viewer.replay
        folder = self._state.library.folder_to_save_in()
        if path := dialogs.ask_where_to_save(self, self._name(), "replay", SUFFIX[1:], folder):
            self._state.save(path, lambda progress: save_replay(replay, path, force=True, progress=progress))

    def save_gif(self) -> None:
        stock = self._viewer.stock + 1
        save = partial(save_gif, self._viewer.replay, stock=stock, why=self._viewer.why, force=True)
        name = f"{self._name()} stock {stock}" if self._has_stocks else self._name()
        if path := dialogs.ask_where_to_save(self, name, "GIF", "gif"):
            self._state.save(path, lambda progress: _speed_text(save(path, progress=progress)))

    @property
    def _has_stocks(self) -> bool:
        return self._viewer.trails.scenes[-1].stock is not None

    def _name(self) -> str:
        return f"match {self._viewer.synopsis.match} {' v '.join(self._viewer.synopsis.names)}"

    def _list_kinds(self) -> None:
        viewer = self._viewer
        self._listed = viewer.events
        counts = Counter(event.kind for event in viewer.events)
        self.kind.clear()
        self.kind.addItem(f"Any event ({len(viewer.events)})", "")
        for kind in sorted({*counts, viewer.kind} - {""}):
            self.kind.addItem(f"{kind} ({counts[kind]})", kind)
        self.kind.setCurrentIndex(self.kind.findData(viewer.kind))

    def _pick_kind(self) -> None:
        self._viewer.set_kind(self.kind.currentData())
        self.timeline.setFocus(Qt.FocusReason.OtherFocusReason)


def _speed_text(speed: int) -> str:
    return f"at {speed}× speed" if speed > 1 else ""
