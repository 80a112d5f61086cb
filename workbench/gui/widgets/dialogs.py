"""What dialogs share."""

from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QWidget

from workbench.model.names import file_stem

_last_folder = Path()  # A dialog starts here unless it is told where.


class GrowingDialog(QDialog):
    """It makes room for text that wraps, which Qt does only when a window is first shown."""

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest:
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        return handled


def dialog_buttons(dialog: QDialog, *names: str) -> QDialogButtonBox:
    """Returns Qt's standard buttons of these names, such as "Ok" and "Cancel", which close the dialog."""
    buttons = QDialogButtonBox()
    for name in names:
        buttons.addButton(QDialogButtonBox.StandardButton[name])
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def ask_what_to_open(parent: QWidget | None, title: str, kinds: str, folder: Path | str = "") -> Path | None:
    """`kinds` is a filter, such as "Replays (*.replay)"."""
    path, _ = QFileDialog.getOpenFileName(parent, title, str(folder), kinds)
    return Path(path) if path else None


def ask_where_to_save(
    parent: QWidget, name: str, kind: str, suffix: str, folder: Path | None = None
) -> Path | None:
    """The file always has the suffix, and the dialog has asked before it is replaced."""
    global _last_folder
    dialog = QFileDialog(
        parent, f"Save {kind}", str((folder or _last_folder).resolve()), f"{kind} (*.{suffix})"
    )
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(f"{file_stem(name) or 'untitled'}.{suffix}")
    try:
        while dialog.exec():
            path = typed = Path(dialog.selectedFiles()[0])
            if typed.suffix.lower() != f".{suffix}":  # Qt takes the end of "best.v2" for a suffix.
                path = Path(f"{typed}.{suffix}")
            if path == typed or not path.exists():
                _last_folder = _last_folder if folder else path.parent
                return path
            dialog.selectFile(str(path))
        return None
    finally:
        dialog.deleteLater()
