"""The window's layout and other choices that stay on this machine."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtWidgets import QWidget

from workbench.backends.workers import WORKERS, Workers
from workbench.gui.main_view import PAGES, MainView
from workbench.storage.folders import home_folder

_FIRST_SIZE = QSize(1440, 860)


class WorkerSettings(NamedTuple):
    workers: int = 0  # 0 is one for each core
    scheduler: str = ""

    def hire(self, resume: bool = False) -> Workers:
        return Workers(self.workers or None, self.scheduler, resume)


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(str(home_folder() / "window" / "layout.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: Any) -> Any:
        return self._settings.value(key, default, type(default))

    def set(self, key: str, value: object) -> None:
        if (
            not self._settings.contains(key) or self.get(key, value) != value
        ):  # else no need to touch the disk
            self._settings.setValue(key, value)

    @property
    def workers(self) -> WorkerSettings:
        return WorkerSettings(WORKERS.convert(self.get("workers", 0)) or 0, self.get("scheduler", ""))

    @workers.setter
    def workers(self, settings: WorkerSettings) -> None:
        for key, value in settings._asdict().items():
            self.set(key, value)

    def remember(self, window: QWidget, page: MainView) -> None:
        self.set("geometry", window.saveGeometry())
        self.set("columns", page.columns.saveState())
        self.set("tuning_columns", page.tuning.columns.saveState())
        self.set("tab", page.current)
        self.set("rows", page.tuning.rows.saveState())
        self.set("rules_unfolded", page.rules.fold.isChecked())
        self.set("scorecard_unfolded", page.scorecard.fold.isChecked())
        self.set(f"curves/{page.games.currentData()}", page.players[0].curves.currentData())
        self.set("why", page.tuning.arena.why.isChecked())
        self.set("speed", page.tuning.arena.speed.value())
        self.set("results_tab", page.tuning.results.tabs.currentIndex())
        comparing = page.desk.comparing
        self.set(
            _comparison_key(page),
            json.dumps([comparing.opponent, *sorted(comparing.chosen, key=str)], default=str),
        )
        self._settings.sync()

    def restore_window(self, window: QWidget) -> None:
        if not window.restoreGeometry(self.get("geometry", QByteArray())):
            room = window.screen().availableSize()
            window.resize(_FIRST_SIZE.boundedTo(room * 0.92))
            if window.size() != _FIRST_SIZE:
                window.setWindowState(Qt.WindowState.WindowMaximized)

    def restore_page(self, page: MainView) -> None:
        page.columns.restoreState(self.get("columns", QByteArray()))
        page.tuning.columns.restoreState(self.get("tuning_columns", QByteArray()))
        page.tuning.rows.restoreState(self.get("rows", QByteArray()))
        page.rules.fold.setChecked(self.get("rules_unfolded", False))
        page.scorecard.fold.setChecked(self.get("scorecard_unfolded", True))
        curves = page.players[0].curves
        curves.restore(self.get(f"curves/{page.games.currentData()}", curves.currentData()))
        page.tuning.arena.why.setChecked(self.get("why", True))
        page.tuning.arena.speed.setValue(self.get("speed", page.tuning.arena.speed.value()))
        page.tuning.results.tabs.setCurrentIndex(self.get("results_tab", 0))
        with suppress(ValueError, TypeError):  # none were kept
            kept = json.loads(self.get(_comparison_key(page), ""))
            opponent, *chosen = (Path(key) if isinstance(key, str) else key for key in kept)
            page.desk.comparing.choose(chosen, opponent)
        if (tab := self.get("tab", "")) in PAGES:
            page.turn_to(tab)


def _comparison_key(page: MainView) -> str:
    project = page.desk.document.project
    return f"compared/{project.setup.game.name}/{project.folder or 'none'}"
