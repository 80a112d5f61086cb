"""The user's own game while it runs in its own window, which follows the sliders from any tab."""

from PySide6.QtCore import QObject, Signal

from workbench.features.play.api import live
from workbench.features.play.live_games import LiveGame, LiveStage, LiveStatus
from workbench.features.play.live_matches import FinishedMatch
from workbench.features.play.ui.rating import Rating
from workbench.gui.session.document import Document
from workbench.gui.tasks import TaskRunner
from workbench.model.jobs import Setup


class LiveState(QObject):
    changed = Signal()
    kept = Signal()  # A match of the person's has been written.

    def __init__(self, document: Document, tasks: TaskRunner, rating: Rating, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.game: LiveGame | None = None  # It stays after it has closed, for what it has to say.
        self.speed = 1.0
        self._tasks = tasks
        self._rating = rating
        self._last: FinishedMatch | None = None  # This is the person's.
        document.changed.connect(self._follow_sliders)

    @property
    def status(self) -> LiveStatus:
        return self.game.status if self.game else LiveStatus(LiveStage.CLOSED)

    @property
    def is_open(self) -> bool:
        return self.status.stage is not LiveStage.CLOSED

    @property
    def is_ours(self) -> bool:
        """Tells whether a game is open that we started, and so can pause and restart."""
        return bool(self.game and self.is_open and not self.game.editor)

    def play(self, by_bot: bool) -> None:
        if not by_bot:  # A speed that was for watching would spoil the person's match.
            self.set_speed(1)
        if self.game and self.is_ours:
            self.game.restart(by_bot)
            self.changed.emit()
        else:
            self.close()
            self.attach(live(self.document.setup, bot=by_bot, speed=self.speed))

    def await_editor(self) -> None:
        self.close()
        self.attach(live(self.document.setup, editor=True))

    def restart(self) -> None:
        if self.game and self.is_ours:
            self.game.restart()
            self.changed.emit()

    def toggle_pause(self) -> None:
        if self.game and self.is_ours:
            self.game.pause(not self.status.paused)
            self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self.game and self.is_ours:
            self.game.set_speed(speed)
        self.changed.emit()

    def attach(self, game: LiveGame) -> None:
        self.game = game
        self.speed = game.status.speed
        self._follow_sliders()
        self._tasks.watch(game.task, self._take_news)
        self.changed.emit()

    def detach(self) -> LiveGame | None:
        """Gives the game up while it runs on."""
        game, self.game = self.game, None
        return game

    def close(self) -> None:
        if self.game:
            self.game.close()
            self._take_news()

    def _follow_sliders(self) -> None:
        if self.game and self.is_open:
            self.game.change(self.document.setup)

    def _take_news(self) -> None:
        last = next((each for each in reversed(self.status.matches) if each.by_person), None)
        if self.game and last and last != self._last:
            if not (self._last and self._last.match == last.match):
                self._rating.ask(f"{last.text}.", self._in_this_game(last.setup), self.game.rate)
            self._last = last
            if last.felt:
                self._rating.answer(last.felt)
            self.kept.emit()
        self.changed.emit()

    def _in_this_game(self, played: Setup) -> Setup | None:
        """The game may have been saved, and so loaded anew, since that match began."""
        now = self.document.setup
        if played.game is now.game:
            return played
        is_same = [dict(each.params) for each in played.matchup.players] == [
            dict(each.params) for each in now.matchup.players
        ]
        return now if is_same and played.matchup.rules == now.matchup.rules else None
