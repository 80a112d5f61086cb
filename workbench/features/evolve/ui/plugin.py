"""Adds the Evolve tab to the window, and opens checkpoints."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.features.evolve.api import game_of_evolution
from workbench.features.evolve.checkpoints import SUFFIX
from workbench.features.evolve.plans import evolvable
from workbench.features.evolve.ui.state import EvolveState
from workbench.gui.plugins import Plugin, Tab
from workbench.gui.session.session import Session
from workbench.model.game import Game
from workbench.storage.games import GameFinder


class EvolvePlugin(Plugin):
    tab = Tab("Evolve", 4, needs="a game of one role, with a brain that has weights")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._page_wanted = session.page_wanted
        self.state = EvolveState(session.document, session.files, session.backend, self)

    @property
    def has_tab(self) -> bool:
        return bool(evolvable(self.state.document.setup.game))

    @property
    def busy(self) -> bool:
        return self.state.slot.running

    def make_page(self) -> QWidget:
        from workbench.features.evolve.ui.page import EvolvePage

        return EvolvePage(self.state)

    def close(self) -> None:
        self.state.slot.close()

    @classmethod
    def opens(cls, path: Path) -> bool:
        return path.suffix.lower() == SUFFIX

    @classmethod
    def game_of_file(cls, path: Path, find_game: GameFinder) -> Game:
        return game_of_evolution(path, find_game)

    def open_file(self, path: Path) -> None:
        self.state.open(path.resolve())
        self._page_wanted.emit("Evolve")


PLUGIN = EvolvePlugin
