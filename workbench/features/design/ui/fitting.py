"""A player model that is fitted to the user's matches, and how it would do at the present sliders."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from workbench.features.design.api import follow_calibration, follow_forecast, plan_calibration, plan_forecast
from workbench.features.design.outcomes import Calibration, Forecast
from workbench.features.replay.api import is_measurable
from workbench.features.replay.ui.library import ReplayLibrary
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.live_result import LiveResult
from workbench.gui.session.task_slot import TaskSlot
from workbench.model.errors import InputError
from workbench.model.replays import Synopsis


class Fitting(QObject):
    changed = Signal()

    def __init__(self, document: Document, backend: Backend, replays: ReplayLibrary, parent: QObject) -> None:
        super().__init__(parent)
        self.replays = replays
        self.chosen: list[Synopsis] = []  # These take the place of the matches that were played here.
        self._document = document
        self.slot: TaskSlot[Calibration] = TaskSlot(backend, self)
        self.forecast = LiveResult(self._plan_forecast, follow_forecast, document, backend, self)
        self.slot.changed.connect(self.forecast.follow_settings)
        for source in self.slot, self.forecast, replays:
            source.changed.connect(self.changed)

    @property
    def synopses(self) -> list[Synopsis]:
        """They are of the matches that tell of the person. The latest comes last."""
        game = self._document.setup.game
        played = (each.synopsis for each in reversed(self.replays.played) if each.synopsis)
        return self.chosen or [each for each in played if each.over and is_measurable(game, each)]

    @property
    def running(self) -> bool:
        return self.slot.running or self.forecast.running

    def choose(self, synopses: list[Synopsis]) -> None:
        self.chosen = synopses
        self.changed.emit()

    def start(self) -> None:
        """Raises InputError if the matches will not do."""
        project = self._document.project
        setup = project.setup
        first = plan_calibration(setup.game, self.synopses, None, project.folder, setup.job.seed)
        budget = self.slot.backend.cost.budgets.calibration
        self.slot.start(replace(first, matches_wanted=budget), follow_calibration)

    def close(self) -> None:
        self.forecast.close()
        self.slot.close()

    def _plan_forecast(self) -> Forecast:
        found = self.slot.latest
        if self.slot.running or not (found and found.standing):
            raise InputError("nothing has been fitted yet")
        matchup = self._document.setup.matchup
        if matchup.game.symmetric:  # The model takes A's side, and it is A that the user tunes.
            matchup = matchup.with_player(1, matchup.players[0])
        return plan_forecast(found, matchup)
