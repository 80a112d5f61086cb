"""The window deletes nothing for good."""

from pathlib import Path

from PySide6.QtCore import QFile

from workbench.model.errors import InputError


def move_to_trash(path: Path) -> None:
    if path.exists() and not QFile(path).moveToTrash():
        raise InputError(f"{path} cannot be moved to the trash, so it is still there")
