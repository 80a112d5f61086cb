"""One open project, and all that goes on around it."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.backends.compiled.live_match import LiveMatch
from workbench.backends.workers import Workers
from workbench.features.compare.ui.state import CompareState
from workbench.features.design.ui.state import DesignState, SearchResults
from workbench.features.evolve.ui.state import EvolveState
from workbench.features.explore.ui.curves import Curves
from workbench.features.explore.ui.state import ExploreOptions, ExploreState
from workbench.features.export.targets import ExportTarget
from workbench.features.export.ui.state import ExportState
from workbench.features.play.ui.state import PlayClock
from workbench.features.replay.ui.library import ReplayLibrary
from workbench.features.replay.ui.state import ReplayState
from workbench.features.run.ui.external_playback import ExternalPlayback
from workbench.features.run.ui.measurements import Measurements
from workbench.features.run.ui.playback import Playback
from workbench.gui.chores import Chores
from workbench.gui.notice import Notice
from workbench.gui.session.document import Document
from workbench.gui.session.history import History
from workbench.gui.session.project_files import ProjectFiles
from workbench.gui.session.recovery import Recovery
from workbench.model.errors import GameChangedError, InputError, explained
from workbench.model.game import Game
from workbench.model.gauges import gauges
from workbench.model.setups import Setup
from workbench.storage.catalogue import find_game
from workbench.storage.migration import defaults_of
from workbench.storage.projects import game_of_project
from workbench.storage.workspaces import Workspace


class Choices(NamedTuple):
    """What was ticked, typed and found in the tabs, for when the user comes back to this game."""

    export: ExportTarget
    options: ExploreOptions
    findings: SearchResults
    edition: str  # of the game in which they were found


class Session(QObject):
    noticed = Signal(Notice)
    page_wanted = Signal(str)  # the name of a tab
    replay_file_wanted = Signal()  # it may be of another game, and so need another desk
    design_wanted = Signal(Path)  # likewise
    reload_wanted = Signal()  # it has become `outdated`

    def __init__(self, project: Path | None, game: Game | None, workers: Workers) -> None:
        """Without a `game`, it is the project's, or else the first."""
        super().__init__()
        game = game or (game_of_project(project, find_game) if project else find_game(None))
        self._recovery = Recovery(project, game, self)
        try:
            workspace, self.opening_problem = self._recovery.restore()
        except InputError:
            self._recovery.close()
            raise
        self.document = Document(workspace.project, self)
        self.storage = ProjectFiles(self.document, workspace, self)
        self.measurements = Measurements(self.document, workers, self.edition, self)
        self.history = History(self.document, self.measurements, workspace.history, self)
        self.chores = Chores(self)
        self.playback = (
            ExternalPlayback(self.document, self.chores, self) if game.slow else Playback(self.document, self)
        )
        self.shelf = ReplayLibrary(self.document, self.chores, self)
        self.replays = ReplayState(self.document, self.measurements, self.chores, self)
        sides = [side for side in range(2) if game.role(side).person]
        self.playing = PlayClock(self.document, sides[-1], self) if sides else None
        self.designing = DesignState(self.document, self.measurements, self)
        self.comparing = CompareState(self.document, self.storage, self.measurements, self)
        self.exploring = ExploreState(self.document, self.measurements.loader, self)
        self.evolving = EvolveState(self.document, self.measurements.loader, self)
        self.curves = Curves(self.document, self.measurements.loader, self._busy, self)
        self.curves.noticed.connect(self.noticed)
        self.exporting = ExportState(self.document, self.storage, self)
        for part in self.document, self.storage, self.history:
            part.changed.connect(self._keep)
        for speaker in self.storage, self._recovery, self.chores, self.comparing, self.exporting:
            speaker.noticed.connect(self.noticed)
        self.measurements.changed.connect(self._report_failure)
        self.comparing.matches_wanted.connect(self.replays.list_matches_of)
        self.replays.wanted.connect(self._turn_to_replays)
        self.replays.taken_over.connect(self._hand_over)
        if self.playing:
            self.playing.played.connect(self.shelf.keep_played)

    @property
    def choices(self) -> Choices:
        return Choices(self.exporting.draft, self.exploring.options, self.designing.findings, self.edition)

    @property
    def edition(self) -> str:
        """Of the game, when the desk was opened."""
        return self._recovery.edition

    @property
    def outdated(self) -> bool:
        """Whether its matches have stopped because the game was edited."""
        return isinstance(self.measurements.error, GameChangedError)

    @property
    def unapplied(self) -> list[Setup]:
        """The present settings with each player that a search has found, if that was never tried."""
        present = self.document.setup
        setups = [present, *(each.setup for each in self.history.entries)]
        return [
            present.with_player(design.side, player)
            for design, player in self.designing.findings.players
            if player not in (design.player, *(each.matchup.players[design.side] for each in setups))
        ]

    def restore(self, choices: Choices) -> None:
        game, earlier = self.document.setup.game, choices.export.game
        if _names_in(earlier) <= _names_in(game):  # they may be of an earlier version
            self.exporting.take_up(replace(choices.export, game=game))
            self.exploring.options = choices.options
        if earlier is game and choices.edition == self.edition:
            self.designing.restore(choices.findings)

    def close(self) -> None:
        for setup in self.unapplied:  # of all that a search holds, these alone can outlive the window
            self.history.set_aside(setup)
        self.playback.close()
        self.replays.viewer.set_paused(True)
        if self.playing:
            self.playing.break_off()
        self.chores.close()
        self.designing.close()
        self.comparing.close()
        self.exploring.close()
        self.evolving.close()
        self.curves.close()
        self.measurements.close()
        self._recovery.close()
        timers: Iterable[QTimer] = self.findChildren(QTimer)
        for each in timers:  # one could yet be started, and fire before the desk is deleted
            each.blockSignals(True)
        self.deleteLater()

    def _busy(self) -> bool:
        """With anything that the user is waiting for."""
        playing = self.measurements.running or self.comparing.running or bool(self.chores.running)
        playing |= self.evolving.quest.running
        return playing or self.designing.awaited or self.exploring.busy or not self.measurements.loader.ready

    def _turn_to_replays(self) -> None:
        self.page_wanted.emit("Replays")

    def _hand_over(self, match: LiveMatch) -> None:
        if self.playing and match.setup.person is not None:
            self.playing.take(match, from_replay=True)
            self.page_wanted.emit("Play")
        elif isinstance(self.playback, Playback):
            self.playback.take(match, from_replay=True)
            self.playback.set_paused(False)
            self.page_wanted.emit("Tune")

    def _report_failure(self) -> None:
        if self.outdated:
            self.reload_wanted.emit()
            return
        error, cluster = self.measurements.error, self.measurements.loader.workers.cluster
        where = ". The cluster is set under File > Game > Workers and cluster." if cluster else ""
        self.noticed.emit(
            Notice("matches", f"The matches stopped: {explained(error)}{where}" if error else "")
        )

    def _keep(self) -> None:
        self._recovery.keep(self._workspace)

    def _workspace(self) -> Workspace:
        storage, entries = self.storage, tuple(self.history.entries)
        return Workspace(
            self.document.project,
            entries,
            storage.stamp,
            storage.project_unsaved,
            tuple(storage.conflicts),
            self.edition,
        )


def _names_in(game: Game) -> set[tuple[str, str]]:
    declared = defaults_of(game) | {"": dict.fromkeys(gauges(game))}
    return {(owner, name) for owner, names in declared.items() for name in names}
