"""Asks how long to train, follows the training, and shows what came of it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from workbench.features.bot.api import USUAL_MINUTES, Training, TrainingStage, follow_training, plan_training
from workbench.features.bot.exams import Exam
from workbench.features.bot.wording import exam_rows, lesson_lines, verdict_text
from workbench.gui.session.task_slot import TaskSlot
from workbench.gui.theme import GAP, TIGHT, WIDE, colours, icon
from workbench.gui.widgets.basic import label, push_button, sentence
from workbench.gui.widgets.dialogs import GrowingDialog
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import Card, column, panel, row
from workbench.model.errors import InputError
from workbench.model.names import printable

_MINUTES = sorted({1, USUAL_MINUTES, 5, 10, 30})
_STAGES = [each for each in TrainingStage if each is not TrainingStage.DONE]
_LONGEST_FAILURE = 300
_RIGHT = Qt.AlignmentFlag.AlignRight


class TrainingDialog(GrowingDialog):
    def __init__(self, slot: TaskSlot[Training], has_lesson: bool, parent: QWidget) -> None:
        super().__init__(parent)
        self._slot = slot
        self.setWindowTitle("Train the bot")
        self.setMinimumWidth(560)
        self.finished.connect(self.deleteLater)
        about = (
            f"The bot tries the controls of {slot.backend.game.title}, finds out what to avoid, go for and "
            "attack, and practises. Other matches wait meanwhile."
        )
        replaced = " What it learns replaces what it knows now." if has_lesson else ""
        self.minutes = Picker("Minutes")
        for each in _MINUTES:
            self.minutes.addItem(f"{each} minute{'s' * (each > 1)}", each)
        self.minutes.setCurrentIndex(_MINUTES.index(USUAL_MINUTES))
        self.minutes.setMinimumContentsLength(10)
        self.button = push_button("Train", self._start_or_stop, style="primary")
        self.close_button = push_button("Close", self.reject)

        self._signs = [label(width=16) for _ in _STAGES]
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._matches = label(style="small")
        stages = (row(sign, label(stage)) for sign, stage in zip(self._signs, _STAGES, strict=True))
        self._progress = panel(column(*stages, self._bar, self._matches, spacing=TIGHT))

        self.verdict = label(style="heading", wrap=True)
        self.table = _ExamTable()
        self.lesson = label(wrap=True)
        self.saved = label(style="small", wrap=True)
        self.problem = label(style="problem", wrap=True)
        for text in self.lesson, self.saved, self.problem:
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        controls = row(label("For about"), self.minutes, self.button, None, self.close_button)
        parts = self._progress, self.verdict, self.table, self.lesson, self.saved, self.problem
        top = label(about + replaced, "muted", wrap=True)
        self.setLayout(column(top, *parts, None, controls, spacing=WIDE, margins=WIDE))
        slot.changed.connect(self._refresh)
        self._refresh()

    def _start_or_stop(self) -> None:
        if self._slot.running:
            self._slot.stop()
            return
        try:
            first = plan_training(self._slot.backend.game, self.minutes.currentData())
            self._slot.start(first, follow_training)
        except InputError as error:
            self._slot.error = error
            self._refresh()

    def _refresh(self) -> None:
        slot = self._slot
        ended = None if slot.running else slot.latest
        self.button.setText("Stop" if slot.running else "Train again" if ended else "Train")
        # Once there is a lesson, a stray Enter must not begin to replace it.
        (self.close_button if ended and ended.lesson else self.button).setFocus()
        self.minutes.setEnabled(not slot.running)
        self._progress.setVisible(slot.running)
        if slot.running and slot.latest:
            self._show_progress(slot.latest)
        self.table.show_exam(ended.exam if ended else None)
        texts = {
            self.verdict: verdict_text(ended) if ended and not slot.error else "",
            self.lesson: "\n".join(lesson_lines(ended)) if ended else "",
            self.saved: f"Saved as {ended.path}. Commit it with your game." if ended and ended.lesson else "",
            self.problem: sentence(slot.problem.rstrip(".")) if slot.error else _failures_text(ended),
        }
        for widget, text in texts.items():
            widget.setText(text)
            widget.setVisible(bool(text))

    def _show_progress(self, training: Training) -> None:
        reached = list(TrainingStage).index(training.stage)
        for number, sign in enumerate(self._signs):
            if number > reached:
                sign.clear()
            else:
                look = ("done", colours().good) if number < reached else ("more", colours().text)
                sign.setPixmap(icon(*look).pixmap(16, 16))
        self._bar.setValue(round(100 * training.share_done))
        self._matches.setText(f"{training.matches:,} matches" if training.matches else "Starting…")


class _ExamTable(Card):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self._cells = QWidget()
        self.fill(self._cells)

    def show_exam(self, exam: Exam | None) -> None:
        self.setVisible(exam is not None)
        if exam is None:
            return
        self.rows = exam_rows(exam)
        cells = QWidget()
        grid = QGridLayout(cells)
        grid.setContentsMargins(TIGHT, 0, TIGHT, 0)
        grid.setSpacing(GAP)
        for down, texts in enumerate(self.rows):
            for across, text in enumerate(texts):
                cell = label(text, "" if down else "small")
                grid.addWidget(cell, down, across, _RIGHT if across else Qt.AlignmentFlag.AlignLeft)
        layout = self.layout()
        assert layout
        layout.replaceWidget(self._cells, cells)
        self._cells.deleteLater()
        self._cells = cells


def _failures_text(training: Training | None) -> str:
    if not (training and training.failures):
        return ""
    first = printable(str(training.failures[0]))[:_LONGEST_FAILURE]
    return f"{len(training.failures):,} of {training.matches:,} matches failed. The first: {first}"
