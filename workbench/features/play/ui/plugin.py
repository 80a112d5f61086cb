"""Adds the Play tab to the window."""

from PySide6.QtWidgets import QWidget

from workbench.backends.compiled.live_match import LiveMatch
from workbench.features.play.ui.state import PlayClock
from workbench.features.replay.ui.plugin import ReplayPlugin
from workbench.gui.plugins import Plugin, Tab
from workbench.gui.session.session import Session


class PlayPlugin(Plugin):
    tab = Tab("Play", 7, needs="a stepped game with a person in one of its roles")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._page_wanted = session.page_wanted
        self._replays = session.plugin(ReplayPlugin).state
        self.state: PlayClock | None = None
        if session.game.can.be_played:
            self.state = PlayClock(session.document, 1 if session.game.role(1).person else 0, self)
            self.state.played.connect(self._replays.library.keep_played)
            self._replays.taken_over.connect(self._take_over)

    @property
    def has_tab(self) -> bool:
        return self.state is not None

    def make_page(self) -> QWidget:
        from workbench.features.play.ui.page import PlayPage

        assert self.state
        return PlayPage(self.state, self._replays)

    def close(self) -> None:
        if self.state:
            self.state.break_off()

    def _take_over(self, match: LiveMatch) -> None:
        if self.state and match.setup.person is not None:
            self.state.take(match, from_replay=True)
            self._page_wanted.emit("Play")


PLUGIN = PlayPlugin
