"""The two lists of the Replays tab: the clips that a search found, and the replays on disk."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from workbench.features.replay.clips import Clip
from workbench.features.replay.library import ReplayEntry
from workbench.features.replay.ui.state import ReplayState
from workbench.gui.session.document import reporting
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets.basic import Caption, icon_button, tip
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import column, row
from workbench.gui.widgets.tables import TextTable
from workbench.model.replays import Synopsis
from workbench.stats.queries import Query
from workbench.stats.wording import setup_text, winner_text


class ClipList(QWidget):
    def __init__(self, state: ReplayState) -> None:
        super().__init__()
        self._state = state
        self._finder = state.finder
        self._queries: list[Query] = []
        self.search = Picker("What to find", self._pick_query)
        self.source = Caption(style="small")
        self.status = Caption(style="small")
        self.back_button = icon_button("close", "Search the present settings instead", self._drop_pairing)
        headers = ["What happened", "Match", "Stock", "Score", "Length"]
        score_width = 52 if state.document.setup.game.can.be_stepped else 76  # Other games score in hundreds.
        self.table = TextTable(headers, (54, 48, score_width, 60), "Found")
        self.table.setUniformRowHeights(True)
        self.table.itemSelectionChanged.connect(self._watch)
        self.table.itemClicked.connect(self._watch)
        self._listed: tuple[Clip, ...] = ()
        source = row(self.source, self.back_button)
        self.setLayout(column(self.search, source, self.status, self.table, spacing=TIGHT))
        self._finder.changed.connect(self._refresh)
        self._state.viewer.changed.connect(self._highlight)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._finder.set_seen(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._finder.set_seen(False)

    def _refresh(self) -> None:
        finder = self._finder
        found = finder.findings
        # A search that another tab asked for is listed last.
        queries = {each.title: each for each in (*finder.offers, finder.query)}
        if list(queries) != [each.title for each in self._queries]:
            self.search.clear()
            self.search.addItems(list(queries))
        self._queries = list(queries.values())
        self.search.setCurrentIndex(self.search.findText(finder.query.title))
        self.source.setText(setup_text(finder.setup))
        self.source.setToolTip(tip(setup_text(finder.setup)))
        self.back_button.setVisible(finder.pairing is not None)
        self.status.setText(found.summary if found else "Searching…")
        has_stocks = finder.setup.game.can.be_stepped
        single_stock = bool(finder.setup.matchup.packed_rules.max_stocks == 1)
        self.table.setColumnHidden(2, not has_stocks or single_stock or not finder.query.of_stocks)
        clips = found.clips if found else ()
        unscored = not any(clip.scores for clip in clips)
        self.table.setColumnHidden(3, (single_stock or finder.query.of_stocks) if has_stocks else unscored)
        if clips != self._listed:
            self._listed = clips
            self.table.blockSignals(True)
            self.table.clear()
            self.table.addTopLevelItems([self._row(clip) for clip in clips])
            self.table.blockSignals(False)
            self._highlight()

    def _row(self, clip: Clip) -> QTreeWidgetItem:
        item = self.table.new_row(clip.note)
        length = f"{clip.seconds:.{2 if clip.seconds < 10 else 1}f} s"
        score = "–".join(f"{each:.4g}" for each in clip.scores)
        for number, figure in enumerate((clip.match, clip.stock, score, length), start=1):
            item.setText(number, str(figure))
        item.setToolTip(0, tip(clip.note))
        return item

    def _highlight(self) -> None:
        source = self._state.source
        self.table.blockSignals(True)
        if isinstance(source, Clip) and source in self._listed:
            self.table.setCurrentIndex(self.table.model().index(self._listed.index(source), 0))
        else:
            self.table.clearSelection()
        self.table.blockSignals(False)

    def _watch(self) -> None:
        for item in self.table.selectedItems():
            self._state.open_clip(self._listed[self.table.indexOfTopLevelItem(item)])

    def _pick_query(self, position: int) -> None:
        self._finder.look_for(self._queries[position], self._finder.pairing)

    def _drop_pairing(self) -> None:
        self._finder.look_for(self._finder.query)


class ReplayTable(TextTable):
    def __init__(self, state: ReplayState, purpose: str, with_feelings: bool = False) -> None:
        super().__init__(["Replay", "Result", "Felt" if with_feelings else "Saved"], (84, 86), purpose)
        self._with_feelings = with_feelings
        self._state = state
        self.listed: list[ReplayEntry] = []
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

    def show_entries(self, entries: list[ReplayEntry]) -> None:
        if entries != self.listed:
            self.listed = entries
            played = {each.path for each in self._state.library.played}
            self.clear()
            self.addTopLevelItems([self._row(each, each.path in played) for each in entries])
            self.highlight()

    def highlight(self) -> None:
        """Selects the replay that was last watched."""
        paths = [each.path for each in self.listed]
        source = self._state.source
        self.setCurrentIndex(self.model().index(paths.index(source) if source in paths else -1, 0))

    def _row(self, entry: ReplayEntry, played: bool) -> QTreeWidgetItem:
        about = entry.synopsis
        players = " v ".join(about.names) if about else entry.problem
        opponent = about.names[(about.person or 0) - 1] if about and played else None
        item = self.new_row(f"You v {opponent}" if opponent else entry.path.stem)
        item.setText(1, _result(about) if about else "Damaged")
        saved = f"{entry.saved:%d %b %H:%M}".lstrip("0")
        item.setText(2, (about.felt if about else "") if self._with_feelings else saved)
        for number in range(0 if about and about.changed else 2, 3):
            item.setForeground(number, QColor(colours().muted))
        changed = "It was not played at steady settings throughout, so it is not measured."
        item.setToolTip(0, tip(players, saved, changed if about and about.changed else "", str(entry.path)))
        return item

    def _watch(self, item: QTreeWidgetItem) -> None:
        self._state.open_file(self.listed[self.indexOfTopLevelItem(item)].path)

    def _discard(self) -> None:
        with reporting(self._state.document):
            for item in self.selectedItems():
                self._state.library.discard(self.listed[self.indexOfTopLevelItem(item)].path)


def _result(about: Synopsis) -> str:
    """Returns the result as the person saw it, if one played."""
    if about.result and (about.person is None or about.winner is None):
        return about.result
    side = about.person or 0
    score = f" {about.scores[side]}–{about.scores[1 - side]}" if len(about.stocks) > 1 else ""
    if not about.over:
        return f"Left at{score}" if score else "Unfinished"
    if about.person is None or about.winner is None:
        return score.strip() or winner_text(about.winner)
    seconds = about.totals[0].get("seconds") if about.totals else None
    length = f", {seconds:.{int(seconds < 10)}f} s" if seconds else ""
    return ("Won" if about.winner == side else "Lost") + (score or length)
