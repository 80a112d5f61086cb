"""The Replays tab: the player, and the lists to pick from."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.features.replay.ui.lists import ClipList, ReplayTable
from workbench.features.replay.ui.player import ReplayPlayer
from workbench.features.replay.ui.state import ReplayState
from workbench.gui.arena.clocks import Clock
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import Caption, hint_label, icon_button, label, push_button
from workbench.gui.widgets.layouts import card, column, panel, row, splitter

_HINT = "Pick {} from the list, or click on any figure or plot in the Tune tab."
_NOTHING_SAVED = "Replays that you save, and matches that you play, are listed here."


class ReplaysPage(QWidget):
    def __init__(self, state: ReplayState) -> None:
        super().__init__()
        self._state = state
        self._viewer = state.viewer
        self.player = ReplayPlayer(state)
        choice = "a stock or a match" if state.document.setup.game.can.be_stepped else "a match"
        self._blank = card(hint_label(_HINT.format(choice)))
        stage = panel(column(self.player, self._blank))

        self.found = ClipList(state)
        self.saved_table = ReplayTable(state, "Saved replays")
        self.open_button = push_button("Open a replay…", lambda: state.file_wanted.emit(), sign="folder")
        self._nothing_saved = label(_NOTHING_SAVED, "small", wrap=True)
        saved = column(row(self.open_button, None), self._nothing_saved, self.saved_table, spacing=TIGHT)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.found, "Found")
        self.tabs.addTab(panel(saved), "Saved")
        self.status = Caption(style="small")
        self.cancel_button = icon_button("close", "Cancel", self._cancel)
        self.status.setMinimumHeight(self.cancel_button.sizeHint().height())
        self._last_saved = ""
        lists = card(self.tabs, row(self.status, self.cancel_button))
        lists.setMinimumWidth(300)
        self.setLayout(column(splitter(Qt.Orientation.Horizontal, (stage, 650, 1), (lists, 345, 0))))

        for table in self.found.table, self.saved_table:
            table.installEventFilter(self)
        self._focus_list()
        self.tabs.currentChanged.connect(self._focus_list)
        self._viewer.changed.connect(self._show_replay)
        state.library.changed.connect(self._show_library)
        state.tasks.changed.connect(self._show_progress)
        state.saved.connect(self._show_saved)
        state.wanted.connect(self._show_source)
        for show in self._show_replay, self._show_library, self._show_progress, self._show_source:
            show()

    @property
    def clock(self) -> Clock | None:
        return None if self._viewer.empty else self._viewer

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.player.handle_key(event))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The lists keep Up and Down, and pass on the player's keys."""
        return (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and self.player.handle_key(event)
        )

    def _show_replay(self) -> None:
        self._blank.setVisible(self._viewer.empty)
        self.player.setVisible(not self._viewer.empty)

    def _show_source(self) -> None:
        if self._state.finder.awaited:
            self.tabs.setCurrentIndex(0)
        elif isinstance(self._state.source, Path):
            self.tabs.setCurrentIndex(1)
        self.saved_table.highlight()

    def _focus_list(self) -> None:
        self.setFocusProxy(self.saved_table if self.tabs.currentIndex() else self.found.table)

    def _show_library(self) -> None:
        self.saved_table.show_entries(self._state.library.entries)
        self._nothing_saved.setVisible(not self._state.library.entries)

    def _show_saved(self, text: str) -> None:
        self._last_saved = text
        self._state.library.reload()

    def _show_progress(self) -> None:
        task, doing = self._state.tasks.shown or (None, "")
        self.cancel_button.setVisible(task is not None)
        self.status.setText(f"{doing}… {task.latest or 0:.0%}" if task else self._last_saved)

    def _cancel(self) -> None:
        if shown := self._state.tasks.shown:
            shown[0].cancel()
            self._show_progress()
