"""The evolution that the Evolve tab shows. Each run has a checkpoint of its own among the user's files."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.features.evolve.api import (
    discard_run,
    follow_run,
    list_runs,
    new_run,
    plan_evolution,
    read_evolution,
    rename_run,
    resume_run,
)
from workbench.features.evolve.evolutions import Evolution
from workbench.features.evolve.generations import ChangedGameError
from workbench.features.evolve.plans import EvolutionPlan, evolvable, read_settings
from workbench.gui.files import move_to_trash
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.project_files import ProjectFiles
from workbench.gui.session.task_slot import TaskSlot
from workbench.model.game import Brain
from workbench.model.presets import Behaviour
from workbench.model.settings import Values
from workbench.stats.wording import changed_rules


class EvolveState(QObject):
    changed = Signal()

    def __init__(self, document: Document, files: ProjectFiles, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.files = files
        self._game = document.setup.game
        self.path: Path | None = None
        self._is_active = False  # The run on show is one to go on with.
        self._played: set[Path] = set()  # These were played in this session, so by this version of the game.
        self._typed: dict[str, object] = {}
        self.slot: TaskSlot[Evolution] = TaskSlot(backend, self)
        self.slot.changed.connect(self.changed)

    @property
    def evolution(self) -> Evolution | None:
        return self.slot.latest

    @property
    def settings(self) -> Values:
        return read_settings(self._game, self.brain, self._typed)

    @property
    def brain(self) -> Brain:
        """Returns A's brain if that has weights, or else the first that has."""
        own = self.document.setup.matchup.players[0].brain
        brains = evolvable(self._game)
        return own if own in brains else brains[0]

    @property
    def can_resume(self) -> bool:
        """A run can be made longer. Any other change of its settings is for a new one."""
        run = self.evolution
        settings = self.settings
        alike = run and {**run.plan.settings, "generations": settings["generations"]} == settings
        return bool(self._is_active and run and alike and run.generation < settings["generations"])

    @property
    def conditions(self) -> str:
        """Describes the fixed parameters and rules of the run that the button would start or resume."""
        going = self.evolution and (self.can_resume or self.slot.running)
        matchup = (self.evolution.plan if self.evolution and going else self._new_plan({})).matchup
        player = matchup.players[0]
        declared = player.brain.params.parameters()
        fixed = [
            f"{declared[name].title} {declared[name].show(player.params[name])}"
            for name in player.brain.params.searchable()
        ]
        return ", ".join([*fixed, *(changed_rules(matchup) or ["the default rules"])])

    def runs(self) -> list[Path]:
        return list_runs(self._game)

    def set(self, name: str, given: object) -> None:
        typed = self._typed | {name: given}
        if name == "scheme":
            typed.pop("generations", None)
        self._new_plan(typed)
        self._typed = typed
        self.changed.emit()

    def start(self) -> None:
        first = Evolution(self._new_plan(self._typed, against=None))
        self._play(first, new_run(first.plan))

    def resume(self) -> None:
        assert self.evolution
        assert self.path
        trusted = self.path in self._played or self.slot.backend.workers.resume
        try:
            first = resume_run(self.evolution, self.path, self.settings, trusted)
        except ChangedGameError:
            self.stop()
            raise
        self._play(first, self.path)

    def stop(self) -> None:
        """The run stays on show and in the list, and the settings are free for the next."""
        self.slot.stop()
        self._is_active = False
        self.changed.emit()

    def open(self, path: Path) -> None:
        evolution = read_evolution(path, self._game)
        self._typed = dict(evolution.plan.settings)
        self._show(evolution, path)

    def rename(self, name: str) -> None:
        """Renames the run on show, which must not be playing."""
        assert self.path
        renamed = rename_run(self.path, name)
        if self.path in self._played:
            self._played.add(renamed)
        self.path = renamed
        self.changed.emit()

    def discard(self) -> None:
        """Moves the run on show, which must not be playing, to the trash."""
        assert self.path
        discard_run(self.path, move_to_trash)
        self._show(None, None)

    def _show(self, evolution: Evolution | None, path: Path | None) -> None:
        self.slot.show(evolution)
        self.path = path
        self._is_active = evolution is not None
        self.changed.emit()

    def _new_plan(self, settings: Mapping[str, object], against: tuple[()] | None = ()) -> EvolutionPlan:
        """A's other parameters count only if A is a network too."""
        setup = self.document.setup
        if setup.matchup.players[0].brain is not self.brain:
            setup = setup.with_player(0, Behaviour.of(self.brain))
        return plan_evolution(setup, against, {}, settings)

    def _play(self, first: Evolution, path: Path) -> None:
        self.path = path
        self._is_active = True
        self._played.add(path)
        self.slot.start(first, partial(follow_run, path=path))
