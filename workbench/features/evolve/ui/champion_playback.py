"""The clock of the Evolve tab, which plays one network against B, match after match."""

from PySide6.QtCore import QObject

from workbench.features.run.api import watch
from workbench.gui.arena.live_clock import LiveClock
from workbench.gui.session.document import Document
from workbench.model.presets import Preset
from workbench.model.setups import Setup
from workbench.storage.saving_presets import other_rules


class ChampionPlayback(LiveClock):
    def __init__(self, document: Document, player: Preset, parent: QObject) -> None:
        super().__init__(document, parent)
        self.player = player
        self._begin(0)

    def show(self, player: Preset, at_once: bool) -> None:
        """Or else from the next stock, so that the picture does not jump at every generation."""
        self.player = player
        if at_once:
            self._begin(self.match.index)

    def restart(self) -> None:
        self._begin(self.match.index)

    def _begin(self, index: int) -> None:
        self.take(watch(self._seated(self._document.setup, self.player), index))

    def _move_on(self) -> None:
        if self.match.over or self.match.setup.presets[0] != self.player:
            self._begin(self.match.index + self.match.over)
        else:
            self._next_stock()

    def _follow(self, earlier: Setup, wanted: Setup) -> None:
        super()._follow(earlier, self._seated(wanted, self.match.setup.presets[0]))

    @staticmethod
    def _seated(setup: Setup, player: Preset) -> Setup:
        """Under the rules that it was bred for."""
        setup = setup.with_preset(0, player)
        return setup.with_rules(other_rules(setup, 0) or setup.matchup.rules)
