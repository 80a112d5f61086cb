"""The bar above the editor, which picks, begins and saves designs."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton, QWidget

from workbench.features.design.ui.edits import NEW_NAME, new_design
from workbench.features.design.ui.state import DesignState
from workbench.gui.session.document import reporting
from workbench.gui.theme import TIGHT, icon
from workbench.gui.timers import timer
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.basic import label, menu_button, row, tip
from workbench.gui.widgets.pickers import Chooser, Option
from workbench.model.game import SIDES
from workbench.storage.designs import shipped_designs

_PRESENT = "present"  # This stands for a design that is edited, or is in none of the folders.


class DesignBar(QWidget):
    def __init__(self, state: DesignState) -> None:
        super().__init__()
        self._document = state.document
        self._designs = state.designs
        self.picker = Chooser("Design")
        self.picker.setPlaceholderText("None")
        self.picker.chosen.connect(self._pick)
        self.new_button = QPushButton("New")
        self.save_button = QPushButton(icon("save"), "Save")
        self.new_button.setToolTip(tip("Begin a design for A, against B's preset."))
        self.new_button.clicked.connect(lambda: begin_design(state))
        self.save_button.setToolTip(tip("Save the design (Ctrl+E). A shipped one is saved as a copy."))
        self.save_button.clicked.connect(lambda: save_design(state, self))
        menu = QMenu(self)
        self.more = menu_button("Open, copy or close a design", menu)
        if not (game := state.document.setup.game).symmetric:
            text = f"&New design for {SIDES[1].upper()}, the {game.role(1).name}"
            menu.addAction(text, lambda: begin_design(state, 1))
        menu.addAction("&Open design…", lambda: ask_for_design(state, self))
        self._needing_one: list[QWidget | QAction] = [
            self.save_button,
            menu.addAction("Save design &as…", lambda: save_design_as(state, self)),
            menu.addAction("&Close design", self._designs.close_design),
        ]
        layout = row(
            label("Design", "muted"), self.picker, self.new_button, self.save_button, self.more, spacing=TIGHT
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._confirmation = timer(self, 1500, lambda: self.save_button.setIcon(icon("save")), once=True)
        self._designs.saved.connect(self._confirm_save)
        self._designs.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        paths = self._designs.paths
        draft = self._document.project.draft
        design = self._document.written_design
        groups: dict[str, list[Option]] = {}
        # An edited design gets a line of its own, so that picking its file again reverts to that.
        if design and (draft.edited or draft.path not in paths):
            state = "" if not draft.edited else " (edited)" if draft.path else " (not saved)"
            groups[""] = [(design.name + state, _PRESENT, str(draft.path or ""))]
        for path in paths:
            saved = self._document.design_files[path]
            name = saved.design.name if saved.design and not saved.problem else f"{path.name} (unreadable)"
            groups.setdefault(self._heading(path), []).append((name, path, saved.problem or str(path)))
        self.picker.offer(groups, _PRESENT if "" in groups else draft.path)
        self.picker.setToolTip(tip(design.notes, str(draft.path or "")) if design else "")
        for each in self._needing_one:
            each.setEnabled(design is not None)

    def _heading(self, path: Path) -> str:
        project = self._document.project
        if path in shipped_designs(project.setup.game):
            return "Shipped (read-only)"
        return "This project" if project.folder and path.is_relative_to(project.folder) else "My designs"

    def _pick(self, path: Path | str) -> None:
        if isinstance(path, Path):
            with reporting(self._document):
                self._designs.open(path)
        self._refresh()

    def _confirm_save(self) -> None:
        self.save_button.setIcon(icon("done"))
        self._confirmation.start()


def begin_design(state: DesignState, side: int = 0) -> None:
    with reporting(state.document):
        state.designs.begin(new_design(state.document.setup, side))


def ask_for_design(state: DesignState, parent: QWidget) -> None:
    start = str(state.designs.folders[0])
    path, _ = QFileDialog.getOpenFileName(parent, "Open design", start, "Designs (*.toml)")
    if path:
        state.file_wanted.emit(Path(path))


def save_design(state: DesignState, parent: QWidget) -> None:
    if not state.designs.can_save:
        save_design_as(state, parent)
        return
    with reporting(state.document):
        state.designs.save()


def save_design_as(state: DesignState, parent: QWidget) -> None:
    """Unless it has just been given a name, a copy is named after its file."""
    with reporting(state.document):
        if not (design := state.document.written_design):
            return
        designs = state.designs
        own_path = state.document.project.draft.path
        saved = state.document.design_files[own_path].design
        free = designs.free_path(designs.copy_name)
        with suppress(OSError):  # Saving there will report it.
            free.parent.mkdir(parents=True, exist_ok=True)
        if path := dialogs.ask_where_to_save(parent, free.stem, "design", "toml", free.parent):
            named = design.name != (saved.name if saved else NEW_NAME)
            designs.save(
                path, designs.copy_name if named or path.resolve() in (free, own_path) else path.stem
            )
