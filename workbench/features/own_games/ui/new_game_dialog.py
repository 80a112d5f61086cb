"""Asks what kind of game to start, writes it, and says what is left to do."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QFormLayout, QLineEdit, QPushButton, QWidget

from workbench.features.own_games.api import NewGame, new_game
from workbench.gui.controls.inputs import Picker
from workbench.gui.dialogs import GrowingDialog
from workbench.gui.theme import GAP
from workbench.gui.widgets import label, row, sentence
from workbench.model.errors import InputError


class _Start(NamedTuple):
    kind: str
    into_project: bool
    about: str


_STARTS = {
    "Stepped, in Python": _Start(
        "stepped", False, "One file, as fast as the built-in games. You can play it yourself."
    ),
    "A Python function": _Start(
        "python", False, "It plays one match, with any library, such as pygame or pymunk."
    ),
    "A new Godot project": _Start("godot", False, "A small game with the add-on in place."),
    "Your Godot project": _Start(
        "godot", True, "Adds the add-on. The parameters are the @export lines of a script."
    ),
    "A sample for Unity": _Start("unity", False, "The C# scripts, with a match that needs no engine."),
    "Your Unity project": _Start("unity", True, "Adds the C# scripts and a game.toml."),
}


class NewGameDialog(GrowingDialog):
    made = Signal(Path)

    def __init__(self, folder: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("New game")
        self.setMinimumWidth(560)
        self.finished.connect(self.deleteLater)
        self.name = QLineEdit("my_game")
        self.kind = Picker("Kind")
        self.about = label(style="small")
        self.name.selectAll()
        self.kind.addItems(list(_STARTS))
        self.kind.currentIndexChanged.connect(self._refresh)
        self.folder = QLineEdit(str(folder))
        self.script = QLineEdit()
        self.browse = QPushButton("Folder…")
        self.script.setPlaceholderText("Such as enemy.gd. Needed only if several have @export lines")
        self.browse.setAutoDefault(False)
        self.browse.clicked.connect(self._browse)
        self.problem = label(style="problem", wrap=True)
        self._place = label()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self._create)
        self.buttons.rejected.connect(self.reject)

        self._form = form = QFormLayout(self)
        form.setSpacing(GAP)
        form.addRow("&Name", self.name)
        form.addRow("&Kind", self.kind)
        form.addRow("", self.about)
        form.addRow(self._place, row(self.folder, self.browse))
        form.addRow("&Script", self.script)
        form.addRow(self.problem)
        form.addRow(self.buttons)
        self._refresh()

    def _refresh(self) -> None:
        kind, into, about = _STARTS[self.kind.currentText()]
        self.about.setText(about)
        self._place.setText("Project" if into else "Inside")
        self._form.setRowVisible(self.script, into and kind == "godot")

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, self._place.text(), self.folder.text()):
            self.folder.setText(folder)

    def _create(self) -> None:
        kind, into, _ = _STARTS[self.kind.currentText()]
        name = self.name.text().strip()
        folder = Path(self.folder.text().strip())
        script = self.script.text().strip() if self.script.isVisible() else ""
        try:
            if into:
                made = new_game(name, kind, into=folder, script=script or None)
            else:
                made = new_game(name, kind, folder / name)
        except InputError as error:
            self.problem.setText(sentence(str(error)))
        else:
            self.made.emit(made.path.resolve())
            self._show_next_steps(made)

    def _show_next_steps(self, made: NewGame) -> None:
        for number in range(self._form.rowCount()):
            self._form.setRowVisible(number, False)
        builds = [f"Run: {each}" for each in made.commands if not each.startswith("workbench")]
        steps = [*made.notes, *made.chores, *builds, "Whenever you save it, the window takes up the change."]
        self.next_steps = label("\n\n".join([f"Your game is {made.path.resolve()}", *steps]), wrap=True)
        self.next_steps.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.accept)
        self._form.addRow(self.next_steps)
        self._form.addRow(close)
        self.adjustSize()
