"""One open project: its document, its files, its background work, and a plugin for each feature."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.backends.workers import Workers
from workbench.gui.plugins import Plugin, plugin_classes
from workbench.gui.preferences import Preferences, WorkerSettings
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.history import History
from workbench.gui.session.project_files import ProjectFiles
from workbench.gui.session.recovery import Recovery
from workbench.gui.tasks import TaskRunner
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.model.gauges import gauges
from workbench.model.jobs import Setup
from workbench.storage.games import find_game
from workbench.storage.projects import game_of_project
from workbench.storage.setups import defaults_of
from workbench.storage.unsaved_work import Workspace

P = TypeVar("P", bound=Plugin)


class SessionHost(Protocol):
    """This is what a plugin may ask of the `SessionManager`. Most of it replaces the session that asks."""

    preferences: Preferences
    current: "Session"  # After a dialog this may be another than the one that asks.

    def open(self, project: Path | None, game: Game | None = None) -> None: ...
    def switch_game(self, name: str, then: Callable[["Session"], object] = ...) -> None: ...
    def add_game(self, path: Path) -> None: ...
    def reload_game(self) -> None: ...
    def pause_reloading(self, paused: bool) -> None: ...
    def mark_game_changed(self) -> None: ...
    def set_workers(self, settings: WorkerSettings, resume: bool) -> None: ...


class Snapshot(NamedTuple):
    """It has what the plugins held, and the version of the game that they held it for."""

    game: Game
    source_hash: str
    by_feature: dict[str, object]


class Session(QObject):
    """Only plugins and the window's frame are given the whole session. Tabs get the parts that they need."""

    page_wanted = Signal(str)  # It carries the title of a tab.

    def __init__(self, project: Path | None, game: Game | None, workers: Workers, host: SessionHost) -> None:
        """Without a `game`, it is the project's, or else the first."""
        super().__init__()
        game = game or (game_of_project(project, find_game) if project else find_game(None))
        self.host = host
        self.has_final_result = False  # The present settings have been played to the end.
        self._recovery = Recovery(project, game, self)
        try:
            workspace, self.opening_problem = self._recovery.restore()
        except InputError:
            self._recovery.close()
            raise
        self.source_hash = self._recovery.source_hash  # The game had this when the session was opened.
        self.document = Document(workspace.project, self)
        self.game = self.document.setup.game
        self.files = ProjectFiles(self.document, workspace, self)
        self.history = History(self.document, workspace.history, self)
        self.tasks = TaskRunner(self)
        self.backend = Backend(self.game, workers, self.tasks, self)
        self.plugins: dict[str, Plugin] = {}
        for name, kind in plugin_classes().items():
            self.plugins[name] = kind(self)
        for part in self.document, self.files, self.history:
            part.changed.connect(self._keep)
        self._recovery.noticed.connect(self.document.noticed)
        self.tasks.noticed.connect(self.document.noticed)

    def plugin(self, kind: type[P]) -> P:
        """Returns the plugin of a feature that is earlier in `FEATURES`."""
        return next(each for each in self.plugins.values() if isinstance(each, kind))

    def is_busy(self) -> bool:
        """Tells whether the user is waiting for anything."""
        return self.tasks.busy or not self.backend.ready or any(each.busy for each in self.plugins.values())

    @property
    def unapplied(self) -> list[Setup]:
        return [setup for each in self.plugins.values() for setup in each.unapplied]

    def start(self) -> None:
        """Takes in what changed while the window was closed, now that notices will be seen."""
        self.files.resume()
        for plugin in self.plugins.values():
            plugin.start()

    def open_file(self, path: Path) -> bool:
        """Hands the file to the feature that it belongs to. Returns False if there is none."""
        plugin = next((each for each in self.plugins.values() if each.opens(path)), None)
        if plugin:
            plugin.open_file(path)
        return plugin is not None

    def snapshot(self) -> Snapshot:
        by_feature = {name: each.snapshot() for name, each in self.plugins.items()}
        return Snapshot(self.game, self.source_hash, by_feature)

    def restore(self, snapshot: Snapshot) -> None:
        """It may be of an earlier version of the game, and is dropped if that had other seats or names."""
        if snapshot.game.seats == self.game.seats and _names_in(snapshot.game) <= _names_in(self.game):
            same_game = snapshot.game is self.game and snapshot.source_hash == self.source_hash
            for name, plugin in self.plugins.items():
                plugin.restore(snapshot.by_feature[name], same_game)

    def hand_over(self) -> dict[str, object]:
        return {name: plugin.hand_over() for name, plugin in self.plugins.items()}

    def take_over(self, work: dict[str, object], game_changed: bool) -> None:
        for name, each in work.items():
            self.plugins[name].take_over(each, game_changed)

    def close(self) -> None:
        for setup in self.unapplied:
            self.history.add(setup)
        self.backend.close()
        self.tasks.close()  # This comes first, or calls would hold up the tasks that plugins wait for.
        for plugin in reversed(self.plugins.values()):
            plugin.close()
        self._recovery.close()
        timers: Iterable[QTimer] = self.findChildren(QTimer)
        for each in timers:  # One could yet be started, and fire before the session is deleted.
            each.blockSignals(True)
        self.deleteLater()

    def _keep(self) -> None:
        self._recovery.keep(self._workspace)

    def _workspace(self) -> Workspace:
        return Workspace(
            self.document.project,
            tuple(self.history.entries),
            self.files.stamp,
            self.files.project_unsaved,
            tuple(self.files.conflicts),
            self.source_hash,
        )


def _names_in(game: Game) -> set[tuple[str, str]]:
    declared = defaults_of(game) | {"": dict.fromkeys(gauges(game))}
    return {(owner, name) for owner, names in declared.items() for name in names}
