"""Enters the settings that are tried in History, and lists them. A click goes back to one."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QTreeWidgetItem

from workbench.features.run.ui.measurements import Measurements
from workbench.gui.session.document import Document
from workbench.gui.session.history import History
from workbench.gui.session.project_files import ProjectFiles
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import Caption, label, tip
from workbench.gui.widgets.layouts import Card, row
from workbench.gui.widgets.tables import TextTable
from workbench.stats.headlines import headline
from workbench.stats.intervals import Estimate
from workbench.stats.wording import changed_rules, interval_text, player_text, setup_text, value_text
from workbench.storage.unsaved_work import HistoryEntry

_DWELL_MS = 300  # Settings that are left sooner were only passed through.
_GROWTH = 1.25  # A running batch has to grow by so much before its entry is worth writing again.


class HistoryRecorder(QObject):
    def __init__(self, history: History, document: Document, measurements: Measurements) -> None:
        super().__init__(history)
        self._history = history
        self._document = document
        self._measurements = measurements
        self._dwell = timer(self, _DWELL_MS, self._record)
        self._dwell.start()
        document.changed.connect(self._dwell.start)
        measurements.changed.connect(self._take_results)

    def _take_results(self) -> None:
        if not self._measurements.running and self._history.current is not None:
            self._record()  # Its entry may be from before the batch had finished.
        elif not self._dwell.isActive() and self._has_news():
            self._dwell.start()

    def _has_news(self) -> bool:
        result = self._measurements.result
        known = self._history.current
        if known is None:
            return True
        return result is not None and result.matches > _GROWTH * self._history.entries[known].matches

    def _record(self) -> None:
        if not self._document.dragging:
            self._dwell.stop()
            self._history.record(self._measurements.result)


class HistoryPanel(Card):
    def __init__(self, history: History, document: Document, files: ProjectFiles) -> None:
        super().__init__()
        self._history = history
        self._document = document
        game = document.setup.game
        self._gauges = headline(game)
        headers = [_on_two_lines(gauge.label) for gauge in self._gauges]
        widest = (max(map(self.fontMetrics().horizontalAdvance, each.split("\n"))) for each in headers)
        self.table = TextTable(["\nSettings", *headers], [max(64, min(120, width + 8)) for width in widest])
        self.table.setAccessibleName("History")
        self.table.setUniformRowHeights(True)
        self.table.itemClicked.connect(self._go_back)
        self.table.itemActivated.connect(self._go_back)
        self._listed: list[HistoryEntry] = []
        hint = Caption("Settings you have tried. Click one to go back to it.", "small")
        self.fill(row(label("History", "heading"), hint), self.table, spacing=0)
        history.changed.connect(self._list)
        document.changed.connect(self._highlight)
        files.changed.connect(self._rename)
        self._list()

    def _list(self) -> None:
        entries = self._history.entries
        for old in reversed(range(len(self._listed))):  # Only rows that changed are rebuilt.
            if not any(self._listed[old] is entry for entry in entries):
                self.table.takeTopLevelItem(old)
                del self._listed[old]
        for position, entry in enumerate(reversed(entries)):
            if position == len(self._listed) or self._listed[position] is not entry:
                self._listed.insert(position, entry)
                self.table.insertTopLevelItem(position, self._row(entry))
        if not self._document.setup.game.can.be_stepped:  # It may turn out not to report some.
            known = {
                name for entry in entries for name, each in entry.figures.items() if each.value is not None
            }
            for number, gauge in enumerate(self._gauges, start=1):
                self.table.setColumnHidden(number, gauge.name not in known)
        self._highlight()

    def _row(self, entry: HistoryEntry) -> QTreeWidgetItem:
        item = self.table.new_row("")
        self._name(item, entry)
        for number, gauge in enumerate(self._gauges, start=1):
            metric, figure = gauge.metric, entry.figures.get(gauge.name, Estimate())
            item.setText(number, value_text(metric, figure))
            interval = "No interval" if figure.low is None else interval_text(metric, figure)
            item.setToolTip(number, f"{interval}, from {entry.matches:,} matches")
        return item

    def _name(self, item: QTreeWidgetItem, entry: HistoryEntry) -> None:
        setup = self._document.with_current_presets(entry.setup)
        failed = f"{entry.failed:,} failed · " if entry.failed else ""
        players = (player_text(setup, side) for side in setup.game.sides)
        felt = f"Felt {entry.felt} · " if entry.felt else ""
        item.setText(0, felt + failed + setup_text(setup))
        item.setToolTip(0, tip(*players, *changed_rules(setup.matchup)))

    def _rename(self) -> None:
        """Rows say how they differ from their presets, and a save changes that."""
        for position, entry in enumerate(self._listed):
            if item := self.table.topLevelItem(position):
                self._name(item, entry)

    def _highlight(self) -> None:
        current = self._history.current
        if current is not None and (item := self.table.topLevelItem(len(self._listed) - 1 - current)):
            self.table.setCurrentItem(item)
        else:
            self.table.clearSelection()

    def _go_back(self, item: QTreeWidgetItem) -> None:
        self._history.go_back(len(self._listed) - 1 - self.table.indexOfTopLevelItem(item))


def _on_two_lines(title: str) -> str:
    return title.replace(", ", ",\n", 1) if ", " in title else title.replace(" ", "\n", 1)
