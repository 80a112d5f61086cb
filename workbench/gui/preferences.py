"""The window's layout and other choices that stay on this machine."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QByteArray, QObject, QSettings, QSize, Qt
from PySide6.QtWidgets import QAbstractButton, QSplitter, QWidget
from shiboken6 import isValid

from workbench.backends.workers import WORKERS, Workers
from workbench.folders import home_folder

T = TypeVar("T")

_FIRST_SIZE = QSize(1440, 860)


class WorkerSettings(NamedTuple):
    workers: int = 0  # With 0 there is one for each core.
    scheduler: str = ""

    def make(self, resume: bool = False) -> Workers:
        return Workers(self.workers or None, self.scheduler, resume)


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(str(home_folder() / "window" / "layout.ini"), QSettings.Format.IniFormat)
        self._kept: dict[str, tuple[QObject, Callable[[], object]]] = {}

    def get(self, key: str, default: Any) -> Any:
        return self._settings.value(key, default, type(default))

    def set(self, key: str, value: object) -> None:
        # A value that is there already need not touch the disk.
        if not self._settings.contains(key) or self.get(key, value) != value:
            self._settings.setValue(key, value)

    @property
    def workers(self) -> WorkerSettings:
        return WorkerSettings(WORKERS.convert(self.get("workers", 0)) or 0, self.get("scheduler", ""))

    @workers.setter
    def workers(self, settings: WorkerSettings) -> None:
        self.set("workers", settings.workers)
        self.set("scheduler", settings.scheduler)

    def keep(self, key: str, owner: QObject, read: Callable[[], T], restore: Callable[[T], object]) -> None:
        """Restores a value now, if one was kept, and has `remember` read it for as long as `owner` lives."""
        if self._settings.contains(key):
            restore(self.get(key, read()))
        self._kept[key] = owner, read

    def keep_splitter(self, key: str, splitter: QSplitter) -> None:
        self.keep(key, splitter, splitter.saveState, splitter.restoreState)

    def keep_checked(self, key: str, button: QAbstractButton) -> None:
        self.keep(key, button, button.isChecked, button.setChecked)

    def remember(self, window: QWidget) -> None:
        self.set("geometry", window.saveGeometry())
        for key, (owner, read) in self._kept.items():
            if isValid(owner):
                self.set(key, read())
        self._settings.sync()

    def release(self) -> None:
        """Lets go of what `keep` was given, which would otherwise hold a closed session in memory."""
        self._kept.clear()

    def restore_window(self, window: QWidget) -> None:
        if not window.restoreGeometry(self.get("geometry", QByteArray())):
            room = window.screen().availableSize()
            window.resize(_FIRST_SIZE.boundedTo(room * 0.92))
            if window.size() != _FIRST_SIZE:
                window.setWindowState(Qt.WindowState.WindowMaximized)
