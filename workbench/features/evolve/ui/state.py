"""The evolution that the Evolve tab shows. Each run has a checkpoint of its own among the user's files."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from PySide6.QtCore import QFile, QObject, Signal

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.source_hash import shows_changes
from workbench.backends.workers import Workers
from workbench.features.evolve.api import UNTRACKED, checkpointed, plan_evolution, version_of
from workbench.features.evolve.checkpoints import SUFFIX, read_checkpoint_of
from workbench.features.evolve.evolutions import Evolution
from workbench.features.evolve.generations import extended, remeasured
from workbench.features.evolve.plans import EvolutionPlan, evolvable, read_settings
from workbench.folders import home_folder
from workbench.gui.session.backend import Backend
from workbench.gui.session.document import Document
from workbench.gui.session.project_files import ProjectFiles
from workbench.gui.session.task_slot import TaskSlot
from workbench.gui.trash import move_to_trash
from workbench.model.errors import InputError
from workbench.model.game import Brain
from workbench.model.names import file_stem
from workbench.model.presets import Behaviour
from workbench.model.settings import Values
from workbench.stats.wording import changed_rules
from workbench.storage.disk import locked


class EvolveState(QObject):
    changed = Signal()

    def __init__(self, document: Document, files: ProjectFiles, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.files = files
        self._game = document.setup.game
        self._folder = home_folder() / "evolutions" / self._game.name
        self.path: Path | None = None
        self.held = False  # whether the run on show is one to go on with
        self._played: set[Path] = set()  # under this session, and so by this version of the game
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
        """A's, if that has weights."""
        own, brains = self.document.setup.matchup.players[0].brain, evolvable(self._game)
        return own if own in brains else brains[0]

    @property
    def can_resume(self) -> bool:
        """A run can be made longer. Any other change of its settings is for a new one."""
        run, settings = self.evolution, self.settings
        alike = run and {**run.plan.settings, "generations": settings["generations"]} == settings
        return bool(self.held and run and alike and run.generation < settings["generations"])

    @property
    def conditions(self) -> str:
        """Those of the run that the button would start or go on with."""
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
        """The latest first."""
        found = (path for path in self._folder.glob(f"*{SUFFIX}") if path.is_file() and path.stat().st_size)
        return sorted(found, key=lambda path: (path.stat().st_mtime_ns, path), reverse=True)

    def set(self, name: str, given: object) -> None:
        typed = self._typed | {name: given}
        if name == "scheme":
            typed.pop("generations", None)
        self._new_plan(typed)
        self._typed = typed
        self.changed.emit()

    def start(self) -> None:
        first = Evolution(self._new_plan(self._typed, against=None))
        self._play(first, self._claim_file(first.plan))

    def resume(self) -> None:
        assert self.evolution
        assert self.path
        run = self.evolution
        if run.plan.source_hash != version_of(self._game):
            self.stop()
            raise InputError(f"{self._game.title} has changed since, so this run cannot go on; start another")
        if not (shows_changes(self._game) or self.path in self._played or self.slot.backend.workers.resume):
            raise InputError(f"{UNTRACKED}. If it has not, tick “This once” in Workers and cluster")
        kept = run
        with suppress(InputError):  # then what is on show is all there is
            kept = read_checkpoint_of(self.path, self._game)
        if kept.plan.differences(run.plan):
            raise InputError(f"{self.path.name} now holds another run; open that, or start a new one")
        run = kept if kept.generation > run.generation else run  # another window has taken it further
        self._play(extended(run, replace(run.plan, settings=self.settings)), self.path)

    def pause(self) -> None:
        self.slot.stop()

    def stop(self) -> None:
        """It stays on show and in the list of runs, and the settings are free for the next."""
        self.slot.stop()
        self.held = False
        self.changed.emit()

    def open(self, path: Path) -> None:
        evolution = read_checkpoint_of(path, self._game)
        self.slot.show(evolution)
        self.path, self.held, self._typed = path, True, dict(evolution.plan.settings)
        self.changed.emit()

    def rename(self, name: str) -> None:
        """The run on show, which must not be playing."""
        assert self.path
        if not (stem := file_stem(name)):
            raise InputError("a run's name needs a letter or a digit")
        if (path := self.path.with_name(stem + SUFFIX)) != self.path:
            with locked(self.path, timeout=0):
                if not (file := QFile(self.path)).rename(path):  # which never replaces a file
                    why = "another run has that name" if path.exists() else file.errorString()
                    raise InputError(f"the run cannot be renamed: {why}")
            self._played |= {path} if self.path in self._played else set()
            self.path = path
            self.changed.emit()

    def discard(self) -> None:
        """Likewise."""
        assert self.path
        with locked(self.path, timeout=0):
            move_to_trash(self.path)
        self.slot.show(None)
        self.path, self.held = None, False
        self.changed.emit()

    def close(self) -> None:
        self.slot.close()

    def _new_plan(self, settings: Mapping[str, object], against: tuple[()] | None = ()) -> EvolutionPlan:
        """A's other parameters count only if A is a network too."""
        setup = self.document.setup
        if setup.matchup.players[0].brain is not self.brain:
            setup = setup.with_player(0, Behaviour.of(self.brain))
        return plan_evolution(setup, against, {}, settings)

    def _play(self, first: Evolution, path: Path) -> None:
        def follow(first: Evolution, workers: Workers, token: CancelToken) -> Iterator[Evolution]:
            try:
                yield from checkpointed(remeasured(first, workers, token), workers, token, path)
            finally:
                if path.is_file() and not path.stat().st_size:  # no generation was played
                    path.unlink()

        self.path, self.held = path, True
        self._played.add(path)
        self.slot.start(first, follow)

    def _claim_file(self, plan: EvolutionPlan) -> Path:
        """It is made at once, so that another window cannot take it."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            for number in count(len(self.runs()) + 1):
                if not any(self._folder.glob(f"run-{number}-*")):
                    path = self._folder / "run-{}-{scheme}-seed-{seed}{}".format(
                        number, SUFFIX, **plan.settings
                    )
                    path.touch(exist_ok=False)
                    break
        except OSError as error:
            raise InputError(f"{self._folder}: cannot keep a checkpoint there: {error.strerror}") from None
        return path
