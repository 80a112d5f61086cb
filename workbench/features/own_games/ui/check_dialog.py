"""The steps of `check-game`, as they are taken."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QWidget

from workbench.backends.tasks import Task
from workbench.features.own_games.api import game_checkups
from workbench.features.own_games.checking.checkups import LABELS, Checkup, Status, steps_for
from workbench.gui.session.backend import Backend
from workbench.gui.theme import GAP, WIDE, colours, icon
from workbench.gui.widgets import column, label, scrolling
from workbench.model.errors import explained


class CheckDialog(QDialog):
    def __init__(self, backend: Backend, parent: QWidget) -> None:
        super().__init__(parent)
        game = backend.game
        workers = backend.workers
        self.setWindowTitle(f"Check {game.title}")
        self.resize(760, 460)
        self.verdict = label("Checking…", "heading", wrap=True)
        page = QWidget()
        grid = QGridLayout(page)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        grid.setColumnStretch(2, 1)
        titles = [LABELS[name] for name in steps_for(game)]
        grid.setRowStretch(len(titles), 1)
        self._signs = [label() for _ in titles]
        self.details = [label("", "muted", wrap=True) for _ in titles]
        for number, (sign, title, detail) in enumerate(zip(self._signs, titles, self.details, strict=True)):
            sign.setFixedSize(16, 16)
            detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            for place, widget in enumerate((sign, label(title), detail)):
                widget.setAlignment(Qt.AlignmentFlag.AlignTop)
                grid.addWidget(widget, number, place)
            grid.setAlignment(sign, Qt.AlignmentFlag.AlignTop)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = column(self.verdict, scrolling(page), buttons, spacing=WIDE)
        layout.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        self.setLayout(layout)
        self._check = Task[Checkup](lambda task: task.follow(game_checkups(game, workers, task.token)))
        backend.tasks.watch(self._check, self._collect)
        self.finished.connect(self._end)

    def _collect(self) -> None:
        if self._check.cancelled:  # The dialog has been closed.
            return
        if self._check.latest:
            self._show(self._check.latest)
        if self._check.error:
            self.verdict.setText(f"The check stopped: {explained(self._check.error)}")

    def _show(self, checkup: Checkup) -> None:
        signs = {
            Status.PASSED: ("done", colours().good),
            Status.WARNING: ("warning", colours().b),
            Status.FAILED: ("close", colours().warning),
            Status.RUNNING: ("more", colours().text),
        }
        for step, sign, detail in zip(checkup.steps, self._signs, self.details, strict=False):
            if step.status in signs:
                sign.setPixmap(icon(*signs[step.status]).pixmap(16, 16))
            else:
                sign.clear()
            sign.setAccessibleName(step.status)
            detail.setText(step.detail or ("Skipped" if step.status is Status.SKIPPED else ""))
        if checkup.finished:
            failure = checkup.first_failure
            self.verdict.setText(f"It first fails at: {failure.label}." if failure else "It passes.")

    def _end(self) -> None:
        self._check.cancel()
        self._check.join()
        self.deleteLater()
