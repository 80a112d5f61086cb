"""What the menus and the Design tab do with the design's file. Bad input raised here becomes a notice."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.features.design.ui.edits import NEW_NAME, new_design
from workbench.features.design.ui.state import DesignState
from workbench.gui import dialogs
from workbench.gui.session.document import reporting


def begin_design(state: DesignState, side: int = 0) -> None:
    with reporting(state.document):
        state.designs.begin(new_design(state.document.setup, side))


def open_design(state: DesignState, parent: QWidget) -> None:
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
        document, designs = state.document, state.designs
        if design := document.written_design:
            draft, free = document.project.draft, designs.free_path(designs.copy_name)
            saved = document.design_files[draft.path].design
            with suppress(OSError):  # saving there will report it
                free.parent.mkdir(parents=True, exist_ok=True)
            if path := dialogs.ask_where_to_save(parent, free.stem, "design", "toml", free.parent):
                named = design.name != (saved.name if saved else NEW_NAME)
                designs.save(
                    path, designs.copy_name if named or path.resolve() in (free, draft.path) else path.stem
                )
