"""The settings of an evolution, the buttons that run it, and the list of earlier runs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from workbench.features.evolve.checkpoints import SUFFIX
from workbench.features.evolve.plans import SCHEMES, evolvable, idle_settings, settings_for, weights_of
from workbench.features.evolve.ui.state import EvolveState
from workbench.gui.theme import GAP, TIGHT
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import Caption, commit_typing, label, menu_button, push_button, sentence, tip
from workbench.gui.widgets.dialogs import ask_what_to_open
from workbench.gui.widgets.inputs import ValueBox
from workbench.gui.widgets.layouts import Card, column, panel, row
from workbench.gui.widgets.pickers import Chooser
from workbench.model.errors import InputError

_SETTLE_MS = 200


class SettingsCard(Card):
    def __init__(self, state: EvolveState) -> None:
        super().__init__()
        self._state = state
        declared = settings_for(state.brain).parameters()
        self.button = push_button("", partial(self._attempt, self._press), style="primary")
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click must find what is being typed.
        about = "Leave this run, to start another. It stays in the list."
        self.stop_button = push_button("Stop", self._stop, about)
        self.scheme = Chooser("Scheme", on_choice=partial(self._set, "scheme"), about=declared["scheme"].help)
        self.runs = RunList(state, self._attempt)
        self.boxes: dict[str, ValueBox] = {}
        self._lines: dict[str, QWidget] = {}
        for name, parameter in list(declared.items())[1:]:
            is_alone = name == "matches" and state.document.setup.game.seats == 1
            title = "Matches a member" if is_alone else parameter.label
            box = self.boxes[name] = ValueBox(58, title, partial(self._set, name))
            self._lines[name] = panel(row(Caption(title), box, spacing=TIGHT))
            self._lines[name].setToolTip(tip(parameter.help, f"{name}: {parameter.allowed}"))
        self.problem = label(style="problem", wrap=True)
        self.conditions = label(style="small", wrap=True)
        about = "Only weights evolve. The rules are the window's, and the rest is A's if A is a network."
        self.conditions.setToolTip(tip(about))
        buttons = row(self.button, self.stop_button)
        form = column(self.scheme, *self._lines.values(), spacing=TIGHT)
        self.fill(buttons, form, self.conditions, self.problem, None, self.runs, spacing=GAP)
        self.setFixedWidth(212)
        weights = filter(None, map(weights_of, evolvable(state.document.setup.game)))
        self._lines["hidden"].setVisible(any(each.per_unit for each in weights))
        state.changed.connect(self._refresh)
        self._settling = timer(self, _SETTLE_MS, self._refresh, once=True)
        state.document.changed.connect(self._settling.start)
        self._refresh()

    def _refresh(self) -> None:
        state = self._state
        declared = settings_for(state.brain).parameters()
        settings = state.settings
        running = state.slot.running
        self.button.setText("Pause" if running else "Resume" if state.can_resume else "Start")
        self.stop_button.setEnabled(running or state.can_resume)
        options = [(declared["scheme"].show(each), each, "") for each in SCHEMES]
        self.scheme.offer({"": options}, settings["scheme"])
        self.scheme.setEnabled(not running)
        idle = idle_settings(state.document.setup.game, state.brain, settings)
        for name, box in self.boxes.items():
            box.show_text(declared[name].show(settings[name]))
            self._lines[name].setEnabled(not running and name not in idle)
        self.conditions.setText(f"With {state.conditions}.")
        if state.slot.problem:
            self.problem.setText(sentence(state.slot.problem))

    def _press(self) -> None:
        state = self._state
        pressed = self.button.text()
        commit_typing()
        if not self.problem.text() and self.button.text() == pressed:
            self.button.setFocus()
            {"Pause": state.slot.stop, "Resume": state.resume, "Start": state.start}[pressed]()

    def _stop(self) -> None:
        self.button.setFocus()
        self._state.stop()

    def _set(self, name: str, given: object) -> None:
        self._attempt(partial(self._state.set, name, given))

    def _attempt(self, action: Callable[[], None]) -> None:
        self.problem.clear()
        try:
            action()
        except InputError as error:
            self.problem.setText(sentence(str(error)))


class RunList(QWidget):
    """Lets the user go back to a run, rename it or throw it away."""

    def __init__(self, state: EvolveState, attempt: Callable[[Callable[[], None]], None]) -> None:
        """`attempt` does something, and shows why if it is refused."""
        super().__init__()
        self._state = state
        self._attempt = attempt
        self.picker = Chooser("Run", on_choice=self.open)
        self.picker.setPlaceholderText("None chosen")
        self.menu = QMenu(self)
        self.menu.addAction("&Open a checkpoint…", self._ask_for_file)
        self.rename = self.menu.addAction("&Rename…", self._ask_for_name)
        self.discard = self.menu.addAction("Move to the &trash", lambda: attempt(state.discard))
        heading = row(Caption("Runs", "muted"), menu_button("Open, rename or delete a run", self.menu))
        self.setLayout(column(heading, self.picker, spacing=0))
        self.setToolTip(tip("Every run is kept as it goes, and can be resumed, also after a crash."))
        self._listed: object = None
        state.changed.connect(self._refresh)
        self._refresh()

    def open(self, path: Path) -> None:
        self._attempt(partial(self._state.open, path))

    def _refresh(self) -> None:
        shown = self._state.path
        running = self._state.slot.running
        if (shown, running) != self._listed:
            self._listed = shown, running
            paths = dict.fromkeys(filter(None, [*self._state.runs(), shown]))
            self.picker.offer({"": [(_name(path), path, str(path)) for path in paths]}, shown)
            for action in self.rename, self.discard:
                action.setEnabled(shown is not None and not running)

    def _ask_for_file(self) -> None:
        if path := ask_what_to_open(self, "Open a checkpoint", f"Evolutions (*{SUFFIX})"):
            self.open(path)

    def _ask_for_name(self) -> None:
        name, given = QInputDialog.getText(self, "Rename the run", "Name", text=self.picker.currentText())
        if given:
            self._attempt(partial(self._state.rename, name))


def _name(path: Path) -> str:
    return path.stem.replace("-", " ").capitalize()
