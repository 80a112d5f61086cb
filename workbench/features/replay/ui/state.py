"""What the Replays tab holds: a search for clips, and the replay that is being watched."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.backends.compiled.live_match import LiveMatch
from workbench.backends.compiled.recordings import Recording
from workbench.backends.external.replays import ExternalReplay, NoScenesError
from workbench.backends.tasks import Task
from workbench.features.replay.api import (
    find_clips,
    game_of,
    is_of_bots,
    open_replay,
    playable,
    setup_to_show,
    take_over,
)
from workbench.features.replay.clips import Clip, Clips
from workbench.features.replay.file_format import SavedReplay
from workbench.features.replay.ui.library import ReplayLibrary
from workbench.features.run.api import record_match
from workbench.features.run.ui.game_window import WATCH_IN_GAME, GameWindow
from workbench.features.run.ui.measurements import Measurements
from workbench.gui.arena.clocks import ReplayClock
from workbench.gui.session.document import Document, reporting
from workbench.gui.timers import timer
from workbench.model.costs import Cost
from workbench.model.errors import InputError
from workbench.model.jobs import Setup
from workbench.model.replays import Progress, Replay, Script
from workbench.model.stepped import stepped
from workbench.stats.queries import Query, notable, offered
from workbench.stats.wording import setup_text

_DEBOUNCE_MS = 200  # A drag must not start a search at every move.


class ClipFinder(QObject):
    """It searches the present settings, or one pairing that was asked for, and only while it is seen."""

    changed = Signal()
    answered = Signal(Clip)  # It carries the first find of a search that the user asked for.

    def __init__(self, document: Document, measurements: Measurements, parent: QObject) -> None:
        super().__init__(parent)
        self.query = next(iter(notable(document.setup.game).values()))
        self.offers = offered(document.setup.game, measurements.latest)
        self.pairing: Setup | None = None
        self.findings: Clips | None = None  # They are always of `setup`.
        self.awaited = True  # The user is still waiting for something to watch.
        self._document = document
        self._measurements = measurements
        self._backend = measurements.backend
        self._task: Task[Any] | None = None
        self._job = self.setup.job
        self._seen = False
        self._debounce = timer(self, _DEBOUNCE_MS, self._start, once=True)
        document.changed.connect(self._follow_settings)
        measurements.changed.connect(self._follow_matches)
        self._backend.tasks.changed.connect(self._collect)

    @property
    def setup(self) -> Setup:
        return self.pairing or self._document.setup

    @property
    def finished(self) -> bool:
        return self.findings is not None and self.findings.finished

    def look_for(self, query: Query, pairing: Setup | None = None) -> None:
        self.query = query
        self.pairing = pairing
        self.awaited = True
        self._cancel_search()
        self._start()

    def set_seen(self, seen: bool) -> None:
        self._seen = seen
        if seen:
            self._start()
        elif not self.finished:
            self._cancel_search()

    def _follow_settings(self) -> None:
        if self.setup.job != self._job:
            self._cancel_search()
            self._debounce.start()

    @property
    def _follows_results(self) -> bool:
        """Tells whether it searches only the matches that the results have reached."""
        setup = self.setup
        return not self.pairing and bool(setup.game.assumed_cost is Cost.HIGH or setup.job.precision)

    def _follow_matches(self) -> None:
        played = self._measurements.latest
        if played and not self.setup.game.can.be_stepped:
            self.offers = offered(self.setup.game, played)
            self.changed.emit()
        found = self.findings
        ended = self._follows_results and not self._measurements.running
        if ended and played and found and found.matches_wanted < played.played:
            self._cancel_search()
        if not self._debounce.isActive():
            self._start()

    def _cancel_search(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None
        self.findings = None
        self._job = self.setup.job
        self.changed.emit()

    def _start(self) -> None:
        job = self._job
        if self._follows_results:
            played = self._measurements.latest
            job = replace(job, matches=range(played.played if played else 0), precision=0)
        if self._seen and job.matches and self._backend.ready and self._task is None:
            search = partial(find_clips, job, self.query, self._backend.workers)
            self._task = self._backend.tasks.call(lambda task: task.follow(search(task.token)))

    def _collect(self) -> None:
        if self._task and self._task.latest is not self.findings:
            self.findings = self._task.latest
            self.changed.emit()
            if self.awaited and self.findings and self.findings.first:
                self.answered.emit(self.findings.first)


class ReplayState(QObject):
    """It brings replays into the viewer, saves them, and hands them on to be played."""

    wanted = Signal()  # The user asks to see something in the Replays tab.
    file_wanted = Signal()  # A file may be of another game, and so need another session.
    taken_over = Signal(LiveMatch)
    saved = Signal(str)  # It carries a few words on what was written.

    def __init__(
        self, document: Document, measurements: Measurements, game_window: GameWindow, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._game_window = game_window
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
        setup = self.finder.setup

        def tell(error: Exception) -> None:
            if isinstance(error, NoScenesError) and setup.game.can.open_window:
                show = partial(self._game_window.show, setup, clip.match)
                self.document.notify("file", f"{error}.", WATCH_IN_GAME, show)
            else:
                self.document.notify("file", str(error))

        self._open(clip, _recorder(Script(setup, clip.match)), stock=clip.stock, failed=tell)

    def open_live(self, match: LiveMatch) -> None:
        """Opens it at the start of the stock that it has reached."""
        self._open(None, _recorder(match.script()), frame=match.opened_at)
        self.wanted.emit()

    def open_file(self, path: Path, stock: int | None = None) -> None:
        self._open(path, lambda task: open_replay(path, progress=task.report), stock=stock)
        self.wanted.emit()

    def show(self, replay: Replay) -> None:
        self._open(replay.path if isinstance(replay, SavedReplay) else None, lambda task: replay)
        self.wanted.emit()

    def save(self, path: Path, write: Callable[[Progress], object]) -> None:
        def tell(remark: object) -> None:
            self.saved.emit(f"Saved {path.name}{f', {remark}' if remark else ''}")

        self.tasks.call(lambda task: write(task.report), tell, f"Saving {path.name}", vital=True)

    @property
    def can_watch_in_game(self) -> bool:
        game, about = self.document.setup.game, self.viewer.synopsis
        return game.can.open_window and about.game == game.name and is_of_bots(about)

    def watch_in_game(self) -> None:
        about = self.viewer.synopsis
        with reporting(self.document):
            self._game_window.show(
                setup_to_show(self.viewer.replay, self.document.setup.game), about.match, about
            )
            self.viewer.set_paused(True)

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
        failed: Callable[[Exception], object] | None = None,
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
        self._opening = self.tasks.call(load, show, "Opening", failed=failed)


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
