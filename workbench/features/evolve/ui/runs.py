"""The runs that are kept: to go back to, to rename, and to throw away."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QWidget

from workbench.features.evolve.checkpoints import SUFFIX
from workbench.features.evolve.ui.state import EvolveState
from workbench.gui.controls.chooser import Chooser
from workbench.gui.widgets import Caption, column, menu_button, row, tip


class RunList(QWidget):
    def __init__(self, evolving: EvolveState, attempt: Callable[[Callable[[], None]], None]) -> None:
        """`attempt` does something, and shows why if it is refused."""
        super().__init__()
        self._evolving, self._attempt = evolving, attempt
        self.picker, self.menu = Chooser("Run"), QMenu(self)
        self.picker.setPlaceholderText("None chosen")
        self.picker.chosen.connect(self.open)
        self.menu.addAction("&Open a checkpoint…", self._ask_for_file)
        self.rename = self.menu.addAction("&Rename…", self._ask_for_name)
        self.discard = self.menu.addAction("Move to the &trash", lambda: attempt(evolving.discard))
        heading = row(Caption("Runs", "muted"), menu_button("Open, rename or delete a run", self.menu))
        self.setLayout(column(heading, self.picker, spacing=0))
        self.setToolTip(tip("Every run is kept as it goes, and can be resumed, also after a crash."))
        self._listed: object = None
        evolving.changed.connect(self._refresh)
        self._refresh()

    def open(self, path: Path) -> None:
        self._attempt(partial(self._evolving.open, path))

    def _refresh(self) -> None:
        shown, running = self._evolving.path, self._evolving.slot.running
        if (shown, running) != self._listed:
            self._listed, paths = (
                (shown, running),
                dict.fromkeys(filter(None, [*self._evolving.runs(), shown])),
            )
            self.picker.offer({"": [(_name(path), path, str(path)) for path in paths]}, shown)
            for action in self.rename, self.discard:
                action.setEnabled(shown is not None and not running)

    def _ask_for_file(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Open a checkpoint", "", f"Evolutions (*{SUFFIX})")
        if path:
            self.open(Path(path))

    def _ask_for_name(self) -> None:
        name, given = QInputDialog.getText(self, "Rename the run", "Name", text=self.picker.currentText())
        if given:
            self._attempt(partial(self._evolving.rename, name))


def _name(path: Path) -> str:
    return path.stem.replace("-", " ").capitalize()
