"""Tells when files have changed, appeared or gone, and moves them to the trash."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QFile, QFileSystemWatcher, QObject

from workbench.gui.timers import timer
from workbench.model.errors import InputError

_QUIET_MS = 120  # Editors and git change a file in several steps.


class FileWatcher(QFileSystemWatcher):
    def __init__(self, parent: QObject, action: Callable[[], None]) -> None:
        super().__init__(parent)
        self._quiet = timer(self, _QUIET_MS, action, once=True)
        self.fileChanged.connect(self.disturb)
        self.directoryChanged.connect(self.disturb)

    def watch(self, paths: Iterable[Path | None]) -> None:
        """Call it again after each change: a file that is replaced, as most editors save it, drops out."""
        wanted = {place for path in paths if path for place in (path, path.parent)}
        watched = {Path(path) for path in (*self.files(), *self.directories())}
        if new := [str(path) for path in wanted - watched if path.exists()]:
            self.addPaths(new)

    def disturb(self) -> None:
        self._quiet.start()


def move_to_trash(path: Path) -> None:
    """The window deletes nothing for good."""
    if path.exists() and not QFile(path).moveToTrash():
        raise InputError(f"{path} cannot be moved to the trash, so it is still there")
