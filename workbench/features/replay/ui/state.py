"""Brings replays into the viewer, saves them, and hands them on to be played."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.backends.compiled.live_match import LiveMatch
from workbench.backends.compiled.recordings import Recording
from workbench.backends.external.replays import ExternalReplay
from workbench.backends.tasks import Task
from workbench.features.replay.api import game_of, open_replay, playable, take_over
from workbench.features.replay.archives import SavedReplay
from workbench.features.replay.clips import Clip
from workbench.features.replay.ui.finder import ClipFinder
from workbench.features.replay.ui.library import ReplayLibrary
from workbench.features.run.api import record_match
from workbench.features.run.ui.measurements import Measurements
from workbench.gui.arena.clock import ReplayClock
from workbench.gui.session.document import Document
from workbench.model.errors import InputError
from workbench.model.replays import Progress, Replay, Script
from workbench.model.setups import Setup
from workbench.model.stepped import stepped
from workbench.stats.queries import Query, notable
from workbench.stats.wording import setup_text


class ReplayState(QObject):
    wanted = Signal()  # The user asks to see something in the Replays tab.
    file_wanted = Signal()  # A file may be of another game, and so need another session.
    taken_over = Signal(LiveMatch)
    saved = Signal(str)  # It carries a few words on what was written.

    def __init__(self, document: Document, measurements: Measurements, parent: QObject) -> None:
        super().__init__(parent)
        self.viewer = ReplayClock(self)
        self.finder = ClipFinder(document, measurements, self)
        self.source: Clip | Path | None = None  # The lists mark this, which was last asked for.
        self.document = document
        self.tasks = measurements.backend.tasks
        self.library = ReplayLibrary(document, self.tasks, self)
        self._opening: Task[Any] | None = None
        self.finder.changed.connect(self._forget_old_clip)
        self.finder.answered.connect(self.open_clip)

    def look_for(self, query: Query) -> None:
        self.finder.look_for(query)
        self.wanted.emit()

    def list_matches_of(self, pairing: Setup) -> None:
        self.finder.look_for(notable(pairing.game)["all"], pairing)
        self.wanted.emit()

    def open_clip(self, clip: Clip) -> None:
        self._open(clip, _recorder(Script(self.finder.setup, clip.match)), stock=clip.stock)

    def open_live(self, match: LiveMatch) -> None:
        """Opens it at the start of the stock that it has reached."""
        self._open(None, _recorder(match.script()), frame=match.opened_at)
        self.wanted.emit()

    def open_file(self, path: Path) -> None:
        self._open(path, lambda task: open_replay(path, progress=task.report))
        self.wanted.emit()

    def show(self, replay: Replay) -> None:
        self._open(replay.path if isinstance(replay, SavedReplay) else None, lambda task: replay)
        self.wanted.emit()

    def save(self, path: Path, write: Callable[[Progress], object]) -> None:
        def tell(remark: object) -> None:
            self.saved.emit(f"Saved {path.name}{f', {remark}' if remark else ''}")

        self.tasks.call(lambda task: write(task.report), tell, f"Saving {path.name}", vital=True)

    def take_over_problem(self) -> str:
        """Returns why the replay cannot be taken over, or nothing if it can."""
        try:
            if isinstance(self.viewer.replay, SavedReplay):
                game_of(self.viewer.synopsis)
            stepped(self.document.setup.game)
        except InputError as error:
            return str(error)
        return "" if self.viewer.synopsis.game == self.document.setup.game.name else "it is of another game"

    def take_over(self, person: int | None) -> None:
        """Plays on with the present sliders, or with a `person` against the replay's own AI."""
        replay = self.viewer.replay
        frame = self.viewer.frame
        sliders = self.document.setup

        def work(task: Task[Any]) -> LiveMatch:
            recording = playable(replay, task.report)
            has_opponent = person is not None and recording.resume(frame).setup.person != 1 - person
            return take_over(recording, frame, None if has_opponent else sliders, person=person)

        self.viewer.set_paused(True)
        self.tasks.call(work, self.taken_over.emit, "Taking over")

    def _forget_old_clip(self) -> None:
        if self.finder.findings is None and isinstance(self.source, Clip):
            self.source = None

    def _open(
        self,
        source: Clip | Path | None,
        load: Callable[[Task[Any]], Replay],
        frame: int = 0,
        stock: int | None = None,
    ) -> None:
        """Shows what `load` returns from a `frame`, or else loops a `stock` of it."""

        def show(replay: Replay) -> None:
            start = frame if stock is None else replay.synopsis.stocks[stock - 1].first
            self.viewer.show(replay, _title(replay), start, looping=stock is not None)
            self._opening = self.tasks.call(lambda task: replay.events(task.report), self.viewer.set_events)

        if self._opening:
            self._opening.cancel()
        self.source = source
        self.finder.awaited = False
        self._opening = self.tasks.call(load, show, "Opening")


def _recorder(script: Script) -> Callable[[Task[Any]], Replay]:
    return lambda task: record_match(script, task.token, task.report)


def _title(replay: Replay) -> str:
    about = replay.synopsis
    if isinstance(replay, SavedReplay):
        text = f"{replay.path.name} · {' v '.join(about.names)}"
    else:
        assert isinstance(replay, Recording | ExternalReplay)
        setup = replay.setup if isinstance(replay, ExternalReplay) else replay.script.setup
        text = f"Match {about.match} · {setup_text(setup)}"
    return f"{text} · changed midway" if about.changed else text
