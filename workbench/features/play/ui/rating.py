"""Asks how the person's last match felt, and keeps the answer in History and in that match's replay."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.gui.session.history import History
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import Caption, push_button, tip
from workbench.gui.widgets.layouts import row
from workbench.model.jobs import Setup
from workbench.model.replays import FEELINGS


class Rating(QObject):
    changed = Signal()

    def __init__(self, history: History, parent: QObject) -> None:
        super().__init__(parent)
        self.text = ""  # It says how the match ended, and is empty until one has.
        self.felt = ""
        self._history = history
        self._asked: tuple[Setup | None, Callable[[str], object]] | None = None

    def ask(self, text: str, setup: Setup | None, keep: Callable[[str], object]) -> None:
        """There is no `setup` for History if the match was of a version of the game that has gone."""
        self.text = text
        self.felt = ""
        self._asked = setup, keep
        self.changed.emit()

    def answer(self, felt: str) -> None:
        if self._asked and felt != self.felt:
            setup, keep = self._asked
            self.felt = felt
            keep(felt)
            if setup:
                self._history.note_feeling(setup, felt)
        self.changed.emit()

    def take_key(self, key: str) -> bool:
        """Tells whether the key was an answer."""
        answers = {str(number): felt for number, felt in enumerate(FEELINGS, start=1) if self._asked}
        if key in answers:
            self.answer(answers[key])
        return key in answers


class RatingBar(QWidget):
    def __init__(self, rating: Rating) -> None:
        super().__init__()
        self._rating = rating
        self.words = Caption()
        self.buttons = {}
        for key, felt in enumerate(FEELINGS, start=1):
            about = f"Your last match was {felt}, and History keeps that. ({key})"
            self.buttons[felt] = button = push_button(felt.capitalize(), partial(rating.answer, felt), about)
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(row(self.words, *self.buttons.values(), spacing=TIGHT))
        rating.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        text = self._rating.text
        self.words.setText(f"{text} How was that?" if text else "After a match, say how it felt.")
        self.words.setToolTip(tip(text))
        self.setEnabled(bool(text))
        for felt, button in self.buttons.items():
            button.setChecked(felt == self._rating.felt)
