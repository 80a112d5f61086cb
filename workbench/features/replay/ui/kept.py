"""A list of replays on disk."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeySequence, QShowEvent
from PySide6.QtWidgets import QTreeWidgetItem

from workbench.features.replay.library import Kept
from workbench.features.replay.ui.state import ReplayState
from workbench.gui.session.document import reporting
from workbench.gui.theme import colours
from workbench.gui.widgets import TextTable, tip
from workbench.model.replays import Synopsis
from workbench.stats.wording import winner_text


class KeptTable(TextTable):
    def __init__(self, state: ReplayState, purpose: str) -> None:
        super().__init__(["Replay", "Result", "Saved"], (84, 86))
        self._state = state
        self.listed: list[Kept] = []
        self.setAccessibleName(purpose)
        self.setUniformRowHeights(True)
        self.itemClicked.connect(self._watch)
        self.itemActivated.connect(self._watch)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        discard = self.addAction("Move to the trash", self._discard)
        discard.setShortcut(QKeySequence.StandardKey.Delete)
        discard.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._state.library.reload()

    def show_kept(self, kept: list[Kept]) -> None:
        if kept != self.listed:
            self.listed, played = kept, {each.path for each in self._state.library.played}
            self.clear()
            self.addTopLevelItems([self._row(each, each.path in played) for each in kept])
            self.highlight()

    def highlight(self) -> None:
        """The one that was last watched."""
        paths, source = [each.path for each in self.listed], self._state.source
        self.setCurrentIndex(self.model().index(paths.index(source) if source in paths else -1, 0))

    def _row(self, kept: Kept, played: bool) -> QTreeWidgetItem:
        about = kept.synopsis
        players = " v ".join(about.names) if about else kept.problem
        opponent = about.names[1 - (about.person or 0)] if about and played else None
        item = self.new_row(f"You v {opponent}" if opponent else kept.path.stem)
        item.setText(1, _result(about) if about else "Damaged")
        item.setText(2, f"{kept.saved:%d %b %H:%M}".lstrip("0"))
        item.setForeground(2, QColor(colours().muted))
        changed = (
            "It changed settings or players midway, so it is not measured." if about and about.changed else ""
        )
        item.setToolTip(0, tip(players, changed, str(kept.path)))
        return item

    def _watch(self, item: QTreeWidgetItem) -> None:
        self._state.open_file(self.listed[self.indexOfTopLevelItem(item)].path)

    def _discard(self) -> None:
        with reporting(self._state.document):
            for item in self.selectedItems():
                self._state.library.discard(self.listed[self.indexOfTopLevelItem(item)].path)


def _result(about: Synopsis) -> str:
    """As the person saw it, if one played."""
    side = about.person or 0
    score = f" {about.scores[side]}–{about.scores[1 - side]}" if len(about.stocks) > 1 else ""
    if not about.over:
        return f"Left at{score}" if score else "Unfinished"
    if about.person is None or about.winner is None:
        return score.strip() or winner_text(about.winner)
    return ("Won" if about.winner == side else "Lost") + score
