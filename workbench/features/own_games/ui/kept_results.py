"""What the window does about kept results: it says how many it reuses, and notices when they go stale."""

from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from workbench.backends.external.result_store import reused_text
from workbench.backends.tasks import Task
from workbench.features.own_games.api import recheck_game
from workbench.features.run.ui.measurements import Measurements
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import Caption, tip

_ABOUT_SAMPLE = "A sample was played again first, and came out the same."
_POLL_MS = 400
_SETTLE_MS = 600  # By this long after an edit, any new matches have begun.


class ReusedCaption(Caption):
    """It is there only once something has been reused."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(style="small")
        self._backend = backend
        self.setToolTip(tip("Over all runs so far.", _ABOUT_SAMPLE))
        self.hide()
        backend.tasks.changed.connect(self._refresh)
        timer(self, 0, self._refresh, once=True).start()  # It cannot be shown until it has a parent.

    def _refresh(self) -> None:
        reused = self._backend.workers.reused
        self.setText(reused_text(reused))
        self.setVisible(reused > 0)


class ChangeWatch(QObject):
    """Tells when a game plays differently although its sources are the same.

    Batches find that out as they go. Figures can also be shown without one, so some matches are played again
    when the user comes back from another program, or goes back to earlier settings.
    """

    changed = Signal()

    def __init__(self, document: Document, measurements: Measurements, parent: QObject) -> None:
        super().__init__(parent)
        self._measurements = measurements
        self._backend = measurements.backend
        self._replaying: Task[Any] | None = None
        self._settling = timer(self, _SETTLE_MS, self._replay_if_idle, once=True)
        document.changed.connect(self._settling.start)
        timer(self, _POLL_MS, self._look).start()
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.applicationStateChanged.connect(self._notice_return)

    def _look(self) -> None:
        if self._backend.workers.has_noticed_change(self._backend.game):
            self.changed.emit()

    def _notice_return(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive and not self._settling.signalsBlocked():
            self._replay()

    def _replay_if_idle(self) -> None:
        if not self._measurements.running:
            self._replay()
        elif self._measurements.latest is None:  # It may yet turn out that no batch is needed.
            self._settling.start()

    def _replay(self) -> None:
        workers = self._backend.workers
        if self._replaying:  # It may have begun before the change.
            self._replaying.cancel()
        if workers.has_cache(self._backend.game):
            self._replaying = self._backend.tasks.call(
                lambda task: recheck_game(self._backend.game, workers, task.token),
                lambda _: self._look(),
                failed=lambda _: None,  # The next batch meets the same error, and shows it.
            )
