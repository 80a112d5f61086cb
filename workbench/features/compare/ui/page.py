"""The Compare tab has the presets on the left, and the views of their comparison over its conclusions."""

from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QTabWidget, QTreeWidgetItem, QWidget

from workbench.features.compare.api import save_comparison
from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import Conclusion
from workbench.features.compare.contests import Entrant
from workbench.features.compare.ui import views
from workbench.features.compare.ui.state import OWN_RULES, CompareState, Key
from workbench.features.run.ui.batch_bar import RunInputs
from workbench.gui.session.document import reporting
from workbench.gui.theme import GAP, TIGHT, WIDE, colours
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.basic import enable, hint_label, label, push_button, sentence, tip
from workbench.gui.widgets.inputs import RunProgress
from workbench.gui.widgets.layouts import Card, card, column, panel, row, scrolling, splitter
from workbench.gui.widgets.pickers import Chooser, Option
from workbench.gui.widgets.tables import Checklist, is_ticked, tick
from workbench.stats.wording import matches_text


class ComparePage(QWidget):
    def __init__(self, state: CompareState) -> None:
        super().__init__()
        self._state = state
        self._shown: Comparison | None = None
        self.picker = PresetPicker(state)
        self.bar = CompareBar(state)
        self.tabs = QTabWidget()
        self.overview = views.Overview() if state.document.setup.game.seats > 1 else views.SoloOverview()
        self.metrics = views.MetricsView()
        self.distributions = views.DistributionsView()
        self.parameters = views.ParametersView()
        self._views = self.overview, self.metrics, self.distributions, self.parameters
        titles = "Overview", "Metrics", "Distributions", "Parameters"
        for view, title in zip(self._views, titles, strict=True):
            self.tabs.addTab(view, title)
        self.conclusions = ConclusionsCard()
        self._results = splitter(Qt.Orientation.Vertical, (self.tabs, 460, 1), (self.conclusions, 174, 0))

        self.hint = hint_label()
        self._empty = card(self.hint)
        layout = column(self.bar, spacing=TIGHT)
        for part in self._results, self._empty:
            layout.addWidget(part, stretch=1)
        right = panel(layout)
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
        comparison = self._state.shown
        self._results.setVisible(comparison is not None)
        self._empty.setVisible(comparison is None)
        is_alone = len(self._state.candidates()) < 2
        remedy = "Save a preset, and it will be" if is_alone else "Choose them"
        self.hint.setText(f"{sentence(self._state.problem)}\n{remedy} in the list on the left.")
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
        self.opponent = Chooser("Opponent", about="A round robin, or one opponent for all.")
        self.opponent.activated.connect(self._choose)
        self.all = push_button("All", lambda: state.choose(self._listed, state.opponent))
        self.none = push_button("None", lambda: state.choose([], state.opponent))
        self.list = Checklist("Presets to compare")
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.itemChanged.connect(self._choose)
        buttons = row(self.all, self.none, spacing=TIGHT)
        self.own_rules = QCheckBox(OWN_RULES)
        about = "Each plays under the rules that were tuned with it. Otherwise all play under the window's."
        self.own_rules.setToolTip(tip(about))
        self.own_rules.setChecked(state.own_rules)
        self.own_rules.toggled.connect(state.use_own_rules)
        seats = state.document.setup.game.seats
        against = label("In a field of" if seats > 2 else "Against", "heading")
        self.fill(
            column(against, self.opponent, spacing=TIGHT),
            column(label("Presets", "heading"), buttons, self.list, self.own_rules, spacing=TIGHT),
            spacing=GAP,
        )
        if seats == 1:
            against.hide()
            self.opponent.hide()
        state.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        candidates = self._state.candidates()
        listed = {key: (entrant.name, _about(key, entrant)) for key, entrant in candidates.items()}
        self.list.blockSignals(True)
        if listed != self._listed:
            self._listed = listed
            self.list.clear()
            self._items = {key: self.list.add_row(name) for key, (name, _) in listed.items()}
        for key, item in self._items.items():
            tick(item, key in self._state.chosen)
            item.setToolTip(0, tip(*listed[key]))
            item.setHidden(key == self._state.opponent)
        self.list.blockSignals(False)
        self.own_rules.setVisible(any(each.rules for each in candidates.values()))
        opponents: list[Option] = [(name, key, "") for key, (name, _) in listed.items()]
        self.opponent.offer({"": [("Each other", None, ""), *opponents]}, self._state.opponent)

    def _choose(self) -> None:
        chosen = [key for key, item in self._items.items() if is_ticked(item)]
        self._state.choose(chosen, self.opponent.value)


def _about(key: Key, entrant: Entrant) -> str:
    if isinstance(key, int):
        return f"{entrant.preset.name}, as it now stands on the left."
    return entrant.preset.notes


class CompareBar(QWidget):
    """It sets how many matches to play, shows how far they have got, and saves the comparison."""

    def __init__(self, state: CompareState) -> None:
        super().__init__()
        self._state = state
        unit = "pairing" if state.document.setup.game.seats > 1 else "preset"
        self.inputs = RunInputs(state.document, state.backend, f"Matches a {unit}")
        about = "Save every figure, for a spreadsheet."
        self.csv_button = push_button("CSV…", lambda: self._save("CSV table", "csv"), about, sign="save")
        about = "Save one HTML file with the conclusions and all the plots."
        self.html_button = push_button(
            "Report…", lambda: self._save("HTML report", "html"), about, sign="save"
        )
        self.progress = RunProgress(state.stop, state.resume)
        top = row(self.inputs, None, self.csv_button, self.html_button)
        self.setLayout(column(top, self.progress, spacing=2))
        state.changed.connect(self._show_progress)
        self._show_progress()

    def _show_progress(self) -> None:
        comparison = self._state.shown
        status = self._status(comparison) if comparison else "Nothing to compare"
        failed = comparison.failed if comparison else 0
        self.progress.status.ink = colours().warning if failed else None
        status = f"{failed:,} failed · {status}" if failed else status
        share = comparison.played / comparison.matches_wanted if comparison else 0
        self.progress.show_progress(status, share, self._state.running and share < 1, comparison is not None)
        for button in self.csv_button, self.html_button:
            enable(button, comparison is not None and comparison.standings is not None)

    def _status(self, comparison: Comparison) -> str:
        pairings = len(comparison.pairings)
        if comparison.finished and comparison.contest.is_solo:
            return f"{matches_text(comparison.played)} of {pairings:,} presets"
        if comparison.finished:
            return f"{matches_text(comparison.played)} in {pairings:,} pairing{'s' if pairings > 1 else ''}"
        if not self._state.backend.ready:
            return self._state.backend.activity
        played = f"{comparison.played:,} of {matches_text(comparison.matches_wanted)}"
        return f"{played}…" if self._state.running else f"Stopped at {played}"

    def _save(self, kind: str, suffix: str) -> None:
        comparison = self._state.shown  # It may change while the dialog is open.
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

    def show_comparison(self, comparison: Comparison) -> None:
        conclusions = comparison.conclusions or [Conclusion("Conclusions", views.WAITING)]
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
