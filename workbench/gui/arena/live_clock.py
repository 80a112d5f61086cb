"""The clock of a match that is being played now, and that the sliders reach."""

from PySide6.QtCore import QObject

from workbench.backends.compiled.live_match import LiveMatch, continuing, interrupts
from workbench.gui.arena.clock import Clock
from workbench.gui.session.document import Document
from workbench.model.scenes import Scene
from workbench.model.setups import Setup


class LiveClock(Clock):
    match: LiveMatch

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.taken_over = False  # It is true of a match that comes from a replay.
        self._document = document
        self._followed = document.setup
        document.changed.connect(self._notice_edit)

    def take(self, match: LiveMatch, from_replay: bool = False) -> None:
        self.match = match
        self.taken_over = from_replay
        self.trails.deaths.clear()
        self._cut_to(match.scene())
        self._announce()

    def _follow(self, earlier: Setup, wanted: Setup) -> None:
        """Lets the match go on under the `wanted` settings."""
        if self.match.change(_edited(self.match.setup, earlier, wanted) if self.taken_over else wanted):
            self._cut_to(self.match.scene())
        elif self.paused:
            self.trails.scenes[-1] = self.match.scene()
        self.changed.emit()
        if self.paused:  # Otherwise the next frame shows it.
            self.moved.emit()

    @property
    def _tick_rate(self) -> int:
        return self.match.setup.game.tick_rate

    @property
    def _stock_ended(self) -> bool:
        return self.match.stock_over

    @property
    def _ready(self) -> bool:
        return self.match.affordable

    def _play_on(self, ticks: int, reasons: bool) -> Scene:
        self.match.play(ticks)
        return self.match.scene(reasons)

    def _next_stock(self) -> None:
        self.match.next_stock()
        self._cut_to(self.match.scene())

    def _notice_edit(self) -> None:
        earlier = self._followed
        self._followed = self._document.setup
        if earlier != self._followed:
            self._follow(earlier, self._followed)


def _edited(setup: Setup, earlier: Setup, wanted: Setup) -> Setup:
    """A match from a replay has settings of its own. Only the part that was edited gives way."""
    before = setup.matchup
    old, new = earlier.matchup, wanted.matchup
    for side, player in enumerate(new.players):
        if player != old.players[side]:
            setup = setup.with_origin(side, wanted.presets[side]).with_player(side, player)
    if new.rules != old.rules:
        setup = setup.with_rules(new.rules)
    return setup if interrupts(old, new) else continuing(before, setup)
