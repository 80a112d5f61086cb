"""The Design tab: the design on the left, and the searches that serve it on the right."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QTabWidget, QWidget

from workbench.features.design.ui.editor import Editor
from workbench.features.design.ui.ladder_view import LadderView
from workbench.features.design.ui.reach_note import ReachNote
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.tune_view import TuneView
from workbench.gui.session.document import reporting
from workbench.gui.theme import TIGHT, icon
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import hint_label, label, menu_button, push_button, sentence, tip
from workbench.gui.widgets.dialogs import ask_what_to_open
from workbench.gui.widgets.layouts import card, column, panel, row, scrolling, splitter
from workbench.gui.widgets.pickers import Chooser, Option
from workbench.model.game import LETTERS
from workbench.storage.designs import shipped_designs

_PRESENT = "present"  # This stands for a design that is edited, or is in none of the folders.
_INTRODUCTION = "A design says how {}, as ranges that its metrics must keep{}.\nPick one above, or press New."


class DesignPage(QWidget):
    def __init__(self, state: DesignState) -> None:
        super().__init__()
        self._document = state.document
        self.bar = DesignBar(state)
        self.editor = Editor(state, self.bar.more)
        self._editing = scrolling(self.editor)
        self.hint = hint_label()
        self._empty = card(self.hint)
        layout = column(self.bar)
        for part in self._editing, self._empty:
            layout.addWidget(part, stretch=1)
        self.reach = ReachNote(state)
        layout.addWidget(self.reach)
        left = panel(layout)
        left.setMinimumWidth(550)

        self.tabs = QTabWidget()
        self.tuning = TuneView(state)
        self.ladder = LadderView(state)
        self.tabs.addTab(self.tuning, "Meet the targets")
        self.tabs.addTab(self.ladder, "Ladder")
        self.setLayout(column(splitter(Qt.Orientation.Horizontal, (left, 570, 1), (self.tabs, 422, 1))))
        self.setFocusProxy(self.bar.picker)
        state.document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        design = self._document.written_design
        problem = self._document.design_problem
        self._editing.setVisible(design is not None)
        self._empty.setVisible(design is None)
        alone = self._document.setup.game.seats == 1
        words = ("the game should feel", "") if alone else ("the AI should feel", " against some opponents")
        self.hint.setText(sentence(problem) if problem else _INTRODUCTION.format(*words))


class DesignBar(QWidget):
    """It picks, begins and saves designs."""

    def __init__(self, state: DesignState) -> None:
        super().__init__()
        self._state = state
        self._document = state.document
        self.picker = Chooser("Design", on_choice=self._pick)
        self.picker.setPlaceholderText("None")
        game = state.document.setup.game
        about = "Begin a design for A, against B's preset." if game.seats > 1 else "Begin a design."
        self.new_button = push_button("New", lambda: self._begin(0), about)
        about = "Save the design (Ctrl+E). A shipped one is saved as a copy."
        self.save_button = push_button("Save", lambda: state.designs.save_or_ask(self), about, sign="save")
        menu = QMenu(self)
        self.more = menu_button("Open, copy or close a design", menu)
        if len(game.roles) > 1:
            menu.addAction(f"&New design for {LETTERS[1]}, the {game.role(1).name}", lambda: self._begin(1))
        menu.addAction("&Open design…", self._ask_for_file)
        self._needing_one: list[QWidget | QAction] = [
            self.save_button,
            menu.addAction("Save design &as…", lambda: state.designs.save_as(self)),
            menu.addAction("&Close design", state.designs.close_design),
        ]
        title = label("Design", "muted")
        layout = row(title, self.picker, self.new_button, self.save_button, self.more, spacing=TIGHT)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._confirmation = timer(self, 1500, lambda: self.save_button.setIcon(icon("save")), once=True)
        state.designs.saved.connect(self._confirm_save)
        state.designs.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        paths = self._state.designs.paths
        draft = self._document.project.draft
        design = self._document.written_design
        groups: dict[str, list[Option]] = {}
        # An edited design gets a line of its own, so that picking its file again reverts to that.
        if design and (draft.edited or draft.path not in paths):
            state = "" if not draft.edited else " (edited)" if draft.path else " (not saved)"
            groups[""] = [(design.name + state, _PRESENT, str(draft.path or ""))]
        for path in paths:
            saved = self._document.design_files[path]
            name = saved.design.name if saved.design and not saved.problem else f"{path.name} (unreadable)"
            groups.setdefault(self._heading(path), []).append((name, path, saved.problem or str(path)))
        self.picker.offer(groups, _PRESENT if "" in groups else draft.path)
        self.picker.setToolTip(tip(design.notes, str(draft.path or "")) if design else "")
        for each in self._needing_one:
            each.setEnabled(design is not None)

    def _heading(self, path: Path) -> str:
        project = self._document.project
        if path in shipped_designs(project.setup.game):
            return "Shipped (read-only)"
        return "This project" if project.folder and path.is_relative_to(project.folder) else "My designs"

    def _pick(self, path: Path | str) -> None:
        if isinstance(path, Path):
            with reporting(self._document):
                self._state.designs.open(path)
        self._refresh()

    def _confirm_save(self) -> None:
        self.save_button.setIcon(icon("done"))
        self._confirmation.start()

    def _begin(self, side: int) -> None:
        with reporting(self._document):
            self._state.begin_design(self._document.setup, side)

    def _ask_for_file(self) -> None:
        if path := ask_what_to_open(self, "Open design", "Designs (*.toml)", self._state.designs.folders[0]):
            self._state.file_wanted.emit(path)
