"""Adds the Design tab and the scorecard to the window, and opens design files."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from workbench.features.design.ui.scorecard import ScorecardPanel
from workbench.features.design.ui.sliders import is_on_sliders, with_result
from workbench.features.design.ui.state import DesignState, Searches, SearchResults
from workbench.features.replay.ui.plugin import ReplayPlugin
from workbench.features.run.ui.plugin import RunPlugin
from workbench.gui.plugins import Plugin, SidebarExtras, Tab
from workbench.gui.session.document import reporting
from workbench.gui.session.session import Session
from workbench.gui.widgets.basic import add_command
from workbench.model.errors import InputError, located
from workbench.model.game import Game
from workbench.model.jobs import Setup
from workbench.storage.designs import game_of_design, is_design, read_design
from workbench.storage.games import GameFinder
from workbench.storage.projects import enclosing_project


class DesignPlugin(Plugin):
    tab = Tab("Design", 2)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._host = session.host
        self._history = session.history
        measurements = session.plugin(RunPlugin).state.measurements
        replays = session.plugin(ReplayPlugin).state.library
        self.state = DesignState(session.document, session.files, measurements, replays, self)
        self.state.page_wanted.connect(session.page_wanted)
        self.state.file_wanted.connect(self.open_file)

    @property
    def busy(self) -> bool:
        return self.state.awaited

    @property
    def unapplied(self) -> list[Setup]:
        """These are the present settings with each player that a search has found and nobody has tried."""
        present = self.state.document.setup
        setups = [present, *(each.setup for each in self._history.entries)]
        found = []
        for design, result in self.state.findings.presets:
            side = design.side
            is_new = design.settings(result) != design.settings() or result.behaviour != design.player
            if is_new and not any(is_on_sliders(each, side, result) for each in setups):
                with suppress(InputError):  # Its rules may no longer go with the others.
                    found.append(with_result(present, side, result))
        return found

    def make_page(self) -> QWidget:
        from workbench.features.design.ui.page import DesignPage

        return DesignPage(self.state)

    def extend_sidebar(self, extras: SidebarExtras) -> None:
        extras.footer = scorecard = ScorecardPanel(self.state.document, self.state.scoring)
        self._host.preferences.keep_checked("scorecard_unfolded", scorecard.fold)

    def extend_menus(self, file: QMenu, game: QMenu, window: QWidget) -> None:
        add_command(file, "Save d&esign", "Ctrl+E", partial(self.state.designs.save_or_ask, window))

    def start(self) -> None:
        self.state.designs.reload()

    def snapshot(self) -> SearchResults:
        return self.state.findings

    def restore(self, snapshot: SearchResults, same_game: bool) -> None:
        if same_game:
            self.state.restore(snapshot)

    def hand_over(self) -> Searches | None:
        return None if self.state.backend.game.can.be_stepped else self.state.hand_over()

    def take_over(self, work: Searches | None, game_changed: bool) -> None:
        if work:
            self.state.take_over(work, game_changed)

    def close(self) -> None:
        self.state.close()

    @classmethod
    def opens(cls, path: Path) -> bool:
        return is_design(path)

    @classmethod
    def game_of_file(cls, path: Path, find_game: GameFinder) -> Game:
        return read_design(path, enclosing_project(path), find_game).game

    def open_file(self, path: Path) -> None:
        """Changes to its game too."""

        def show(session: Session) -> None:
            with reporting(session.document):
                session.plugin(DesignPlugin).state.designs.open(path)
                session.page_wanted.emit("Design")

        with reporting(self.state.document):
            name = game_of_design(path)
            with located(path):
                self._host.switch_game(name, show)


PLUGIN = DesignPlugin
