"""Adds the Play tab to the window."""

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.backends.compiled.live_match import LiveMatch
from workbench.features.design.ui.plugin import DesignPlugin
from workbench.features.play.live_games import LiveGame
from workbench.features.play.ui.live_state import LiveState
from workbench.features.play.ui.rating import Rating
from workbench.features.play.ui.state import PlayClock
from workbench.features.replay.ui.plugin import ReplayPlugin
from workbench.features.run.ui.plugin import RunPlugin
from workbench.gui.plugins import Plugin, Tab
from workbench.gui.session.session import Session
from workbench.model.replays import Script


class PlayPlugin(Plugin):
    tab = Tab("Play", 7, needs="a game that a person can play, here or in a window of its own")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._document = session.document
        self._page_wanted = session.page_wanted
        self._run = session.plugin(RunPlugin).state
        self._replays = session.plugin(ReplayPlugin).state
        self._design = session.plugin(DesignPlugin).state
        self.rating = Rating(session.history, self)
        self.state: PlayClock | None = None
        self.live: LiveState | None = None
        if session.game.can.be_played:
            self.state = PlayClock(session.document, 1 if session.game.role(1).person else 0, self)
            self.state.played.connect(self._keep)
            self._replays.taken_over.connect(self._take_over)
        elif session.game.can.play_live:
            self.live = LiveState(session.document, session.tasks, self.rating, self)
            self.live.kept.connect(self._replays.library.reload)

    @property
    def has_tab(self) -> bool:
        return bool(self.state or self.live)

    def make_page(self) -> QWidget:
        from workbench.features.play.ui.fit_view import FitView
        from workbench.features.play.ui.page import ArenaPage, OwnGamePage, PlayPage

        page: PlayPage
        if self.live:
            page = OwnGamePage(self.live, self.rating, self._run, self._replays)
        else:
            assert self.state
            page = ArenaPage(self.state, self.rating, self._replays)
        if self._document.setup.game.seats > 1:  # With one seat there is no model of the player.
            page.tabs.addTab(FitView(self._design), "A player like you")
        return page

    def hand_over(self) -> LiveGame | None:
        """Saving a file of the game must not end a match that is being played."""
        return self.live.detach() if self.live else None

    def take_over(self, work: LiveGame | None, game_changed: bool) -> None:
        if work and game_changed:
            work.mark_outdated()
        if work and self.live and work.setup.game.seats == self._document.setup.game.seats:
            self.live.attach(work)
        elif work:
            work.close()

    def close(self) -> None:
        if self.state:
            self.state.break_off()
        if self.live and (game := self.live.detach()):
            game.close()

    def _keep(self, script: Script) -> None:
        library = self._replays.library
        path = library.keep_played(script)
        if script.last_frame is None:
            self.rating.ask("The match is over.", self._document.setup, partial(library.keep_feeling, path))

    def _take_over(self, match: LiveMatch) -> None:
        if self.state and match.setup.person is not None:
            self.state.take(match, from_replay=True)
            self._page_wanted.emit("Play")


PLUGIN = PlayPlugin
