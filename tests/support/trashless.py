"""Keeps tests away from the machine's own trash, which may not even exist."""

from PySide6.QtCore import QFile


class FileWithoutTrash(QFile):
    """It takes a subclass, because PySide ignores a patch of a method that also has a static form."""

    def moveToTrash(self):
        return self.remove()
