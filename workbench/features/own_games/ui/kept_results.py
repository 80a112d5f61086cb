"""What the window does about kept results: it says how many it reuses, and notices when they go stale."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from workbench.backends.external.dispatch import Dispatcher
from workbench.backends.external.result_store import reused_text
from workbench.gui.chores import Chore
from workbench.gui.session.session import Session
from workbench.gui.timers import timer
from workbench.gui.widgets import Caption, tip
from workbench.model.external import ExternalGame

_POLL_MS = 400
_SETTLE_MS = 600  # after an edit, by when any new matches have begun


class ReusedCaption(Caption):
    """It is there only once something has been reused."""

    def __init__(self, desk: Session) -> None:
        super().__init__(style="small")
        self._loader = desk.measurements.loader
        self.hide()
        if desk.document.setup.game.slow:
            timer(self, _POLL_MS, self._refresh).start()

    def _refresh(self) -> None:
        reused = self._loader.workers.reused
        self.setText(reused_text(reused))
        self.setToolTip(
            tip("Over all runs so far.", "A sample was played again first, and came out the same.")
        )
        self.setVisible(reused > 0)


class ChangeWatch(QObject):
    """Tells when a game plays differently although its sources are the same.

    Batches find that out as they go. Figures can also be shown without one, so some matches are played again
    when the user comes back from another program, or goes back to earlier settings.
    """

    changed = Signal()

    def __init__(self, desk: Session, game: ExternalGame) -> None:
        super().__init__(desk)
        self._desk, self._game = desk, game
        self._replaying: Chore | None = None
        self._settling = timer(self, _SETTLE_MS, self._replay_if_idle, once=True)
        desk.document.changed.connect(self._settling.start)
        timer(self, _POLL_MS, self._look).start()
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.applicationStateChanged.connect(self._notice_return)

    def _look(self) -> None:
        ledger = self._desk.measurements.loader.workers.ledgers.by_game.get(self._game)
        if ledger and (ledger.changes or ledger.read_files.changed()):
            self.changed.emit()

    def _notice_return(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive and not self._settling.signalsBlocked():
            self._replay()

    def _replay_if_idle(self) -> None:
        if not self._desk.measurements.running:
            self._replay()
        elif self._desk.measurements.latest is None:  # It may yet turn out that no batch is needed.
            self._settling.start()

    def _replay(self) -> None:
        workers = self._desk.measurements.loader.workers
        if self._replaying:  # it may have begun before the change
            self._replaying.cancel()
        if self._game in workers.ledgers.by_game:
            self._replaying = self._desk.chores.start(
                lambda chore: Dispatcher(self._game, workers, chore.token).recheck(),
                lambda _: self._look(),
                failed=lambda _: None,  # the next batch meets the same error, and shows it
            )
