"""The dialogs of the Game menu, which check a game, start a new one, and choose the workers."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QWidget,
)

from workbench.backends.tasks import Task
from workbench.backends.workers import WORKERS, usable_cores
from workbench.features.own_games.api import NewGame, game_checkups, new_game
from workbench.features.own_games.checking.checkups import LABELS, Checkup, Status, steps_for
from workbench.gui.preferences import WorkerSettings
from workbench.gui.session.backend import Backend
from workbench.gui.theme import GAP, WIDE, colours, icon
from workbench.gui.widgets.basic import label, line_edit, push_button, sentence
from workbench.gui.widgets.dialogs import GrowingDialog, dialog_buttons
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import column, row, scrolling
from workbench.model.errors import InputError, explained
from workbench.model.game import MAX_SEATS, Game


class CheckDialog(QDialog):
    """Shows the steps of `check-game` as they are taken."""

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
        self._names = steps_for(game)
        titles = [LABELS[name] for name in self._names]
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
        close = dialog_buttons(self, "Close")
        self.setLayout(column(self.verdict, scrolling(page), close, spacing=WIDE, margins=WIDE))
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
        steps = [
            step for step in checkup.steps if step.name in self._names
        ]  # Before it loads, there may be more.
        for step, sign, detail in zip(steps, self._signs, self.details, strict=False):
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


class _Start(NamedTuple):
    kind: str
    into_project: bool
    about: str


_POINTED = "Your Godot project"
_STARTS = {
    "Stepped, in Python": _Start(
        "stepped", False, "One file, as fast as the built-in games. You can play it yourself."
    ),
    "A Python function": _Start(
        "python", False, "It plays one match, with any library, such as pygame or pymunk."
    ),
    "A new Godot project": _Start("godot", False, "A small game with the add-on in place."),
    _POINTED: _Start(
        "godot", True, "You point at the player, the endings and the numbers. No code is needed."
    ),
    "Your Godot project, with a match script": _Start(
        "godot", True, "For what pointing cannot say. The parameters are the @export lines of a script."
    ),
    "A sample for Unity": _Start("unity", False, "The C# scripts, with a match that needs no engine."),
    "Your Unity project": _Start("unity", True, "Adds the C# scripts and a game.toml."),
}


class NewGameDialog(GrowingDialog):
    """Asks what kind of game to start, writes it, and says what is left to do."""

    made = Signal(Path)
    pointing_wanted = Signal(str, str)  # It carries the project's folder and the name.

    def __init__(self, folder: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("New game")
        self.setMinimumWidth(560)
        self.finished.connect(self.deleteLater)
        self.name = QLineEdit("my_game")
        self.kind = Picker("Kind")
        self.seats = Picker("Seats", self._pick_seats)
        self._picked_seats: int | None = None
        self.about = label(style="small")
        self.name.selectAll()
        self.kind.addItems(list(_STARTS))
        self.kind.currentIndexChanged.connect(self._refresh)
        self.folder = QLineEdit(str(folder))
        self.script = line_edit(placeholder="Such as enemy.gd")
        browse = push_button("Folder…", self._browse)
        browse.setAutoDefault(False)
        self.problem = label(style="problem", wrap=True)
        self._place = label()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._create_button = buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._create)
        buttons.rejected.connect(self.reject)

        self._form = form = QFormLayout(self)
        form.setSpacing(GAP)
        form.addRow("&Name", self.name)
        form.addRow("&Kind", self.kind)
        form.addRow("", self.about)
        form.addRow("S&eats", self.seats)
        form.addRow(self._place, row(self.folder, browse))
        form.addRow("&Script", self.script)
        form.addRow(self.problem)
        form.addRow(buttons)
        self._refresh()

    def _refresh(self) -> None:
        kind, into, about = _STARTS[self.kind.currentText()]
        is_pointed = self.kind.currentText() == _POINTED
        self.about.setText(about)
        self._place.setText("Project" if into else "Inside")
        self._form.setRowVisible(self.script, into and kind == "godot" and not is_pointed)
        self._form.setRowVisible(self.seats, kind != "stepped" and not is_pointed)
        self._create_button.setText("Next" if is_pointed else "Create")
        self._list_seats(into)

    def _list_seats(self, into: bool) -> None:
        """A project may also have two roles, which is what it gets unless the user has picked a number."""
        self.seats.clear()
        if into:
            self.seats.addItem("Two roles: an enemy, and a bot in the player's place")
        self.seats.addItem("1: one player against a level", 1)
        for count in range(2, MAX_SEATS + 1):
            self.seats.addItem(f"{count} players of one kind", count)
        wanted = self._picked_seats or (None if into else Game.seats)
        self.seats.setCurrentIndex(self.seats.findData(wanted) if wanted else 0)

    def _pick_seats(self) -> None:
        self._picked_seats = self.seats.currentData()

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, self._place.text(), self.folder.text()):
            self.folder.setText(folder)

    def _create(self) -> None:
        kind, into, _ = _STARTS[self.kind.currentText()]
        name = self.name.text().strip()
        folder = Path(self.folder.text().strip())
        script = self.script.text().strip() if self.script.isVisible() else ""
        seats = self.seats.currentData() if self.seats.isVisible() else None
        if self.kind.currentText() == _POINTED:
            self.accept()
            self.pointing_wanted.emit(self.folder.text(), name if self.name.isModified() else "")
            return
        try:
            if into and kind == "godot" and not script:
                raise InputError("name the script whose exports are to be tuned")
            if into:
                made = new_game(name, kind, into=folder, script=script or None, seats=seats)
            else:
                made = new_game(name, kind, folder / name, seats=seats)
        except InputError as error:
            self.problem.setText(sentence(str(error)))
        else:
            self.made.emit(made.path.resolve())
            self._show_next_steps(made)

    def _show_next_steps(self, made: NewGame) -> None:
        for number in range(self._form.rowCount()):
            self._form.setRowVisible(number, False)
        builds = [f"Run: {each}" for each in made.commands if not each.startswith("workbench")]
        steps = [f"Your game is {made.path.resolve()}", *made.notes, *made.manual_steps, *builds]
        steps.append("Whenever you save it, the window takes up the change.")
        text = label("\n\n".join(steps), wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._form.addRow(text)
        self._form.addRow(dialog_buttons(self, "Close"))
        self.adjustSize()


class WorkersDialog(GrowingDialog):
    def __init__(self, settings: WorkerSettings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Workers")
        self.setMinimumWidth(480)
        self.finished.connect(self.deleteLater)
        self.count = QLineEdit(str(settings.workers or ""))
        self.count.setPlaceholderText(f"One for each core ({usable_cores()})")
        self.problem = label(style="problem", wrap=True)
        self.problem.hide()
        self.scheduler = QLineEdit(settings.scheduler)
        self.scheduler.setPlaceholderText("None. Or an address, such as tcp://HOST:8786")
        self.scheduler.textChanged.connect(self._refresh)
        self.resume = QCheckBox("Reuse results also of earlier work that finished")

        form = QFormLayout(self)
        form.setSpacing(GAP)
        form.addRow("On this &machine", self.count)
        form.addRow("", self.problem)
        form.addRow("Dask &scheduler", self.scheduler)
        needs = "Its workers need the workbench, and your own game at the same path."
        form.addRow("", label(needs, "small", wrap=True))
        form.addRow("This &once", self.resume)
        form.addRow(dialog_buttons(self, "Ok", "Cancel"))
        self._refresh()

    @property
    def settings(self) -> WorkerSettings:
        count = self.count.text().strip()
        return WorkerSettings(WORKERS.read(count) if count else 0, self.scheduler.text().strip())

    def accept(self) -> None:
        try:
            _ = self.settings
        except InputError as error:
            self.problem.setText(sentence(str(error)))
            self.problem.show()
            self.count.setEnabled(True)
        else:
            super().accept()

    def _refresh(self) -> None:
        self.count.setEnabled(not self.scheduler.text().strip())
