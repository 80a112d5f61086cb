"""What the Tune tab holds: the results of the present settings, and the match in its arena."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from workbench.backends.compiled.live_match import LiveMatch
from workbench.features.run.ui.game_window import GameWindow
from workbench.features.run.ui.history import HistoryRecorder
from workbench.features.run.ui.measurements import Measurements
from workbench.features.run.ui.person import PersonResults
from workbench.features.run.ui.playback import ExternalPlayback, LivePlayback
from workbench.gui.session.document import Document
from workbench.gui.session.history import History
from workbench.gui.session.project_files import ProjectFiles
from workbench.model.replays import Replay
from workbench.stats.queries import Query


class RunState(QObject):
    # The user asks to see something again. The tab that shows replays listens to these.
    query_asked = Signal(Query)
    match_asked = Signal(LiveMatch)
    replay_asked = Signal(Replay)
    file_asked = Signal(object, object)  # It carries the path of a replay, and a stock of it or None.
    person_changed = Signal()
    wanted = Signal()  # The Tune tab has something to show.

    def __init__(
        self,
        document: Document,
        files: ProjectFiles,
        history: History,
        measurements: Measurements,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self.document = document
        self.files = files
        self.history = history
        self.measurements = measurements
        self.person: PersonResults | None = None
        self.game_window = GameWindow(document, measurements.backend.tasks)
        self.playback = (
            LivePlayback(document, self)
            if document.setup.game.can.be_watched
            else ExternalPlayback(document, measurements.backend.tasks, self)
        )
        HistoryRecorder(history, document, measurements)

    def set_person(self, person: PersonResults | None) -> None:
        """Is given the user's own matches under the present settings, by the feature that keeps them."""
        if person != self.person:
            self.person = person
            self.person_changed.emit()

    def hold(self) -> Callable[[], None]:
        """Stops the matches and the arena for a dialog, and returns what lets them go on."""
        was_stopped, was_paused = self.measurements.stopped, self.playback.paused
        self.measurements.stop()
        self.playback.set_paused(True)

        def release() -> None:
            self.playback.set_paused(was_paused)
            if not was_stopped:
                self.measurements.resume()

        return release

    def take_over(self, match: LiveMatch) -> None:
        """Plays on a match from a replay. One with a person in it is left to the Play tab."""
        if match.setup.person is None and isinstance(self.playback, LivePlayback):
            self.playback.take(match, from_replay=True)
            self.playback.set_paused(False)
            self.wanted.emit()
