"""The sliders on the left, which all tabs share, and the page of the chosen tab."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QTabBar, QWidget

from workbench.gui.arena.clocks import Clock
from workbench.gui.notices import BRIEF
from workbench.gui.plugins import SidebarExtras, Tab, tabs
from workbench.gui.session.session import Session
from workbench.gui.theme import GAP, TIGHT
from workbench.gui.widgets.basic import menu_button
from workbench.gui.widgets.layouts import column, panel, row, splitter
from workbench.gui.window.file_commands import PresetCommands
from workbench.gui.window.player_panel import PlayerPanel
from workbench.gui.window.sidebar import GamePicker, RulesPanel, Sidebar


class MainView(QWidget):
    """A page is built when it is first shown. Hidden ones do not hold the window's size up."""

    def __init__(self, session: Session, commands: Iterable[PresetCommands]) -> None:
        super().__init__()
        self._document = session.document
        self._plugins = {each.tab.title: each for each in session.plugins.values() if each.tab}
        self._titles = [tab.title for tab in tabs()]
        self.pages: dict[str, QWidget] = {}
        self.tabs = QTabBar()  # The window puts it beside the menus.
        self.tabs.setObjectName("pages")
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        for title in self._titles:
            self.tabs.setTabVisible(self.tabs.addTab(title), self._plugins[title].has_tab)
        self.tabs.currentChanged.connect(self._show_page)

        sidebar = self._make_sidebar(session, commands)
        self._stack = column()
        self.columns = splitter(Qt.Orientation.Horizontal, (sidebar, 256, 0), (panel(self._stack), 1000, 1))
        self.setLayout(column(self.columns, margins=(GAP, 0, GAP, GAP)))
        self._show_page()
        session.page_wanted.connect(self.turn_to)

    @property
    def current(self) -> str:
        return self._titles[self.tabs.currentIndex()]

    @property
    def clock(self) -> Clock | None:
        """Returns the clock of the arena on this page, if it has one."""
        return getattr(self.pages[self.current], "clock", None)

    def take_key(self, key: str) -> bool:
        """Offers the page a key that nothing else has used, since the focus is often on a slider."""
        take = getattr(self.pages[self.current], "take_key", None)
        return bool(take and take(key))

    def turn_to(self, title: str) -> None:
        if title in self._plugins and self._plugins[title].has_tab:
            self.tabs.setCurrentIndex(self._titles.index(title))

    def ask_for(self, tab: Tab) -> None:
        """Turns to the tab, or says why the game has none."""
        self.turn_to(tab.title)
        if self.current != tab.title:
            text = f"{self._document.setup.game.title} has no {tab.title} tab, which needs {tab.needs}."
            self._document.notify(BRIEF, text)

    def _make_sidebar(self, session: Session, commands: Iterable[PresetCommands]) -> Sidebar:
        extras = SidebarExtras()
        for plugin in session.plugins.values():
            plugin.extend_sidebar(extras)
        self.games = GamePicker(session.game)
        self.game_menu = QMenu(self)
        more = menu_button("Add, check or reload your own game", self.game_menu)
        top = panel(column(row(self.games, more, spacing=TIGHT), *extras.under_game))
        self.players = [PlayerPanel(session.document, session.files, each, extras) for each in commands]
        self.rules = RulesPanel(session.document, extras.over_slider)
        sidebar = Sidebar([top, *self.players, self.rules], self.players[-1].presets, extras.footer)
        self.rules.setVisible(bool(session.document.setup.matchup.rules))
        return sidebar

    def _show_page(self) -> None:
        for page in self.pages.values():
            page.hide()
        if self.current not in self.pages:
            self.pages[self.current] = self._plugins[self.current].make_page()
            self._stack.addWidget(self.pages[self.current])
        self.pages[self.current].show()
        self.pages[self.current].setFocus()
