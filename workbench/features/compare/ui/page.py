"""The Compare tab has the presets on the left, and the views of their comparison over its conclusions."""

from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QTabWidget, QTreeWidgetItem, QWidget

from workbench.features.compare.api import save_comparison
from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import Conclusion
from workbench.features.compare.contests import Entrant
from workbench.features.compare.ui.state import CompareState, Key
from workbench.features.compare.ui.views import (
    WAITING,
    DistributionsView,
    MetricsView,
    Overview,
    ParametersView,
)
from workbench.features.run.ui.batch_bar import RunInputs
from workbench.gui.session.document import reporting
from workbench.gui.theme import GAP, TIGHT, WIDE, colours, icon
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.basic import (
    Card,
    RunProgress,
    column,
    enable,
    label,
    row,
    scrolling,
    sentence,
    splitter,
    tip,
)
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.tables import Checklist, is_ticked, tick
from workbench.model.game import SIDES
from workbench.stats.wording import matches_text


class ComparePage(QWidget):
    def __init__(self, state: CompareState) -> None:
        super().__init__()
        self._state = state
        self._shown: Comparison | None = None
        self.picker = PresetPicker(state)
        self.bar = CompareBar(state)
        self.tabs = QTabWidget()
        self.overview = Overview()
        self.metrics = MetricsView()
        self.distributions = DistributionsView()
        self.parameters = ParametersView()
        self._views = self.overview, self.metrics, self.distributions, self.parameters
        for view, name in zip(
            self._views, ("Overview", "Metrics", "Distributions", "Parameters"), strict=True
        ):
            self.tabs.addTab(view, name)
        self.conclusions = ConclusionsCard()
        self._results = splitter(Qt.Orientation.Vertical, (self.tabs, 460, 1), (self.conclusions, 174, 0))

        self.hint = label(style="muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty = Card()
        self._empty.fill(self.hint)
        right = QWidget()
        layout = column(self.bar, spacing=TIGHT)
        right.setLayout(layout)
        for part in self._results, self._empty:
            layout.addWidget(part, stretch=1)
        self.picker.setMinimumWidth(150)
        self.setLayout(column(splitter(Qt.Orientation.Horizontal, (self.picker, 160, 0), (right, 830, 1))))
        self.setFocusProxy(self.picker.list)

        self.overview.matrix.activated.connect(state.watch)
        self.tabs.currentChanged.connect(self._redraw)
        state.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._state.set_on_show(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._state.set_on_show(False)

    def _follow(self) -> None:
        comparison = self._state.comparison
        self._results.setVisible(comparison is not None)
        self._empty.setVisible(comparison is None)
        self.hint.setText(f"{sentence(self._state.problem)}\nChoose them in the list on the left.")
        if self.isVisible() and comparison is not self._shown:
            self._shown = comparison
            self._redraw()

    def _redraw(self) -> None:
        if self._shown:
            self._views[self.tabs.currentIndex()].show_comparison(self._shown)
            self.conclusions.show_comparison(self._shown)


class PresetPicker(Card):
    def __init__(self, state: CompareState) -> None:
        super().__init__()
        self._state = state
        self._listed: dict[Key, tuple[str, str]] = {}
        self._items: dict[Key, QTreeWidgetItem] = {}
        self.opponent = Picker("Opponent")
        self.opponent.setToolTip(tip("A round robin, or one opponent for all."))
        self.opponent.activated.connect(self._choose)
        self.all = QPushButton("All")
        self.none = QPushButton("None")
        self.all.clicked.connect(lambda: state.choose(self._listed, state.opponent))
        self.none.clicked.connect(lambda: state.choose([], state.opponent))
        self.list = Checklist("Presets to compare")
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.itemChanged.connect(self._choose)
        buttons = row(self.all, self.none, spacing=TIGHT)
        self.fill(
            column(label("Against", "heading"), self.opponent, spacing=TIGHT),
            column(label("Presets", "heading"), buttons, self.list, spacing=TIGHT),
            spacing=GAP,
        )
        state.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        candidates = self._state.candidates()
        listed = {key: (entrant.name, _about(key, entrant)) for key, entrant in candidates.items()}
        self.list.blockSignals(True)
        if listed != self._listed:
            self._listed = listed
            self._relist()
        for key, item in self._items.items():
            tick(item, key in self._state.chosen)
            item.setHidden(key == self._state.opponent)
        self.list.blockSignals(False)
        self.opponent.setCurrentIndex([None, *listed].index(self._state.opponent))

    def _relist(self) -> None:
        self.list.clear()
        self.opponent.clear()
        self.opponent.addItem("Each other")
        self._items = {key: self.list.add_row(name) for key, (name, _) in self._listed.items()}
        for key, item in self._items.items():
            item.setToolTip(0, tip(*self._listed[key]))
            self.opponent.addItem(item.text(0))

    def _choose(self) -> None:
        chosen = [key for key, item in self._items.items() if is_ticked(item)]
        self._state.choose(chosen, [None, *self._listed][self.opponent.currentIndex()])


def _about(key: Key, entrant: Entrant) -> str:
    if isinstance(key, int):
        return f"Player {SIDES[key].upper()} as it now stands on the left."
    return entrant.preset.notes


class CompareBar(QWidget):
    """It sets how many matches to play, shows how far they have got, and saves the comparison."""

    def __init__(self, state: CompareState) -> None:
        super().__init__()
        self._state = state
        self.inputs = RunInputs(state.document, state.backend, "Matches a pairing")
        self.csv_button = QPushButton(icon("save"), "CSV…")
        self.csv_button.setToolTip(tip("Save every figure, for a spreadsheet."))
        self.csv_button.clicked.connect(lambda: self._save("CSV table", "csv"))
        self.report_button = QPushButton(icon("save"), "Report…")
        self.report_button.setToolTip(tip("Save one HTML file with the conclusions and all the plots."))
        self.report_button.clicked.connect(lambda: self._save("HTML report", "html"))
        self.progress = RunProgress(self._state.stop, self._state.resume)
        self.setLayout(
            column(row(self.inputs, None, self.csv_button, self.report_button), self.progress, spacing=2)
        )
        self._state.changed.connect(self._show_progress)
        self._show_progress()

    def _show_progress(self) -> None:
        comparison = self._state.comparison
        status = self._status(comparison) if comparison else "Nothing to compare"
        failed = comparison.failed if comparison else 0
        self.progress.status.ink = colours().warning if failed else None
        status = f"{failed:,} failed · {status}" if failed else status
        share = comparison.played / comparison.matches_wanted if comparison else 0
        self.progress.show_progress(status, share, self._state.running and share < 1, comparison is not None)
        for button in self.csv_button, self.report_button:
            enable(button, comparison is not None and comparison.standings is not None)

    def _status(self, comparison: Comparison) -> str:
        pairings = len(comparison.pairings)
        if comparison.finished:
            return f"{matches_text(comparison.played)} in {pairings:,} pairing{'s' if pairings > 1 else ''}"
        if not self._state.backend.ready:
            return self._state.backend.activity
        played = f"{comparison.played:,} of {matches_text(comparison.matches_wanted)}"
        return f"{played}…" if self._state.running else f"Stopped at {played}"

    def _save(self, kind: str, suffix: str) -> None:
        comparison = self._state.comparison  # It may change while the dialog is open.
        project = self._state.document.project
        name = f"{project.setup.game.name} comparison"
        with reporting(self._state.document):
            if comparison and (path := dialogs.ask_where_to_save(self, name, kind, suffix, project.folder)):
                save_comparison(comparison, **{suffix: path})
                self.progress.status.setText(f"Saved {path.name}")


class ConclusionsCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[QLabel, QLabel]] = []
        page = QWidget()
        self._grid = QGridLayout(page)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(WIDE)
        self._grid.setVerticalSpacing(TIGHT)
        self._grid.setColumnStretch(1, 1)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        area = scrolling(page)
        area.setObjectName("inset")
        area.setAccessibleName("Conclusions")
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.fill(area)

    @property
    def said(self) -> dict[str, str]:
        return {topic.text(): text.text() for topic, text in self._rows if not topic.isHidden()}

    def show_comparison(self, comparison: Comparison) -> None:
        conclusions = comparison.conclusions or [Conclusion("Conclusions", WAITING)]
        while len(self._rows) < len(conclusions):
            self._add_row()
        for labels, conclusion in zip_longest(self._rows, conclusions):
            for widget, text in zip(labels, conclusion or ("", ""), strict=True):
                widget.setText(text)
                widget.setVisible(bool(text))

    def _add_row(self) -> None:
        topic = label(style="heading")
        text = label(wrap=True)
        text.setMinimumWidth(1)  # A very long name must not widen the page.
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for place, widget in enumerate((topic, text)):
            widget.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._grid.addWidget(widget, len(self._rows), place)
        self._rows.append((topic, text))
