"""The sliders on the left, which all tabs share, and the page of the chosen tab."""

from collections.abc import Iterable
from pkgutil import resolve_name

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QTabBar, QWidget

from workbench.features.design.ui.scorecard import ScorecardPanel
from workbench.features.evolve.plans import evolvable
from workbench.features.own_games.ui.failures import FailuresButton
from workbench.features.own_games.ui.kept_results import ReusedCaption
from workbench.features.run.ui.page import TunePage
from workbench.gui.arena.clock import Clock
from workbench.gui.controls.games import GamePicker
from workbench.gui.controls.players import PlayerPanel
from workbench.gui.controls.rules import RulesPanel
from workbench.gui.notice import BRIEF, Notice
from workbench.gui.preset_commands import PresetCommands
from workbench.gui.session.session import Session
from workbench.gui.sidebar import Sidebar
from workbench.gui.theme import GAP, TIGHT
from workbench.gui.widgets import column, menu_button, row, splitter

# Their modules are imported when they are first shown, so that the window opens sooner.
PAGES = {
    "Tune": "workbench.features.run.ui.page:TuningPage",
    "Design": "workbench.features.design.ui.page:DesignPage",
    "Explore": "workbench.features.explore.ui.page:ExplorePage",
    "Evolve": "workbench.features.evolve.ui.page:EvolvePage",
    "Compare": "workbench.features.compare.ui.page:ComparePage",
    "Replays": "workbench.features.replay.ui.page:ReplaysPage",
    "Play": "workbench.features.play.ui.page:PlayPage",
    "Export": "workbench.features.export.ui.page:ExportPage",
}
_NEEDS = {
    "Evolve": "a symmetric game with a brain that has weights",
    "Play": "a stepped game with a person in one of its roles",
}


class MainView(QWidget):
    """A page is built when it is first shown. Hidden ones do not hold the window's size up."""

    def __init__(self, desk: Session, commands: Iterable[PresetCommands]) -> None:
        super().__init__()
        self.desk = desk
        self.games = GamePicker(desk.document.setup.game)
        self.game_menu = QMenu(self)
        more = menu_button("Add, check or reload your own game", self.game_menu)
        self.failures, self.reused = FailuresButton(desk), ReusedCaption(desk)
        top = QWidget()
        top.setLayout(column(row(self.games, more, spacing=TIGHT), self.failures, self.reused))
        self.players = [PlayerPanel(desk, each) for each in commands]
        self.rules = RulesPanel(desk)
        self.scorecard = ScorecardPanel(desk)
        self.tuning = TunePage(desk)
        self.pages: dict[str, QWidget] = {"Tune": self.tuning}
        self.tabs = QTabBar()  # the window puts it beside the menus
        self.tabs.setObjectName("pages")
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        for name in PAGES:
            self.tabs.addTab(name)
        self.tabs.setTabVisible(list(PAGES).index("Play"), desk.playing is not None)
        self.tabs.setTabVisible(list(PAGES).index("Evolve"), bool(evolvable(desk.document.setup.game)))
        self.tabs.currentChanged.connect(self._show_page)

        left = Sidebar([top, *self.players, self.rules], self.players[1].presets, self.scorecard)
        pages = QWidget()
        self._stack = column(self.tuning)
        pages.setLayout(self._stack)
        self.rules.setVisible(bool(desk.document.setup.matchup.rules))
        self.columns = splitter(Qt.Orientation.Horizontal, (left, 256, 0), (pages, 1000, 1))
        layout = column(self.columns)
        layout.setContentsMargins(GAP, 0, GAP, GAP)
        self.setLayout(layout)
        desk.page_wanted.connect(self.turn_to)

    @property
    def current(self) -> str:
        return list(PAGES)[self.tabs.currentIndex()]

    @property
    def clock(self) -> Clock | None:
        """That of the arena on this page, if it has one."""
        return getattr(self.pages[self.current], "clock", None)

    def turn_to(self, name: str) -> None:
        if self.tabs.isTabVisible(number := list(PAGES).index(name)):
            self.tabs.setCurrentIndex(number)

    def ask_for(self, name: str) -> None:
        """Turn to the tab, or say why the game has none."""
        self.turn_to(name)
        if self.current != name:
            title = self.desk.document.setup.game.title
            self.desk.noticed.emit(Notice(BRIEF, f"{title} has no {name} tab, which needs {_NEEDS[name]}."))

    def _show_page(self) -> None:
        for page in self.pages.values():
            page.hide()
        if self.current not in self.pages:
            self.pages[self.current] = resolve_name(PAGES[self.current])(self.desk)
            self._stack.addWidget(self.pages[self.current])
        self.pages[self.current].show()
        self.pages[self.current].setFocus()
