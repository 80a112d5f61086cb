"""The evolution that the Evolve tab shows. Each run has a checkpoint of its own among the user's files."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.analysis.evolving.evolutions import Evolution
from workbench.analysis.evolving.generations import extended
from workbench.analysis.evolving.plans import EvolutionSettings, usual_settings
from workbench.api.evolving import checkpointed, edition, plan_evolution
from workbench.engine.halts import Halt
from workbench.engine.workers import Workers
from workbench.files.checkpoints import SUFFIX, read_checkpoint_of
from workbench.folders import home_folder
from workbench.model.errors import InputError
from workbench.model.settings import Values
from workbench.ui.desk.designing import Quest
from workbench.ui.desk.document import Document
from workbench.ui.desk.loader import Loader


class Evolving(QObject):
    changed = Signal()

    def __init__(self, document: Document, loader: Loader, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._game = document, document.setup.game
        self._folder = home_folder() / "evolutions" / self._game.name
        self.path: Path | None = None
        self.held = False  # whether the settings are those of the run on show, which Resume would go on with
        self._typed: dict[str, object] = {}
        self.quest: Quest[Evolution] = Quest(loader, self)
        self.quest.changed.connect(self.changed)

    @property
    def evolution(self) -> Evolution | None:
        return self.quest.latest

    @property
    def settings(self) -> Values:
        usual = usual_settings(self._game, EvolutionSettings.read(self._typed)["scheme"])
        return EvolutionSettings.read(self._typed, usual)

    @property
    def can_resume(self) -> bool:
        return bool(self.held and self.evolution and self.evolution.generation < self.settings["generations"])

    def runs(self) -> list[Path]:
        """The latest first."""
        found = (path for path in self._folder.glob(f"*{SUFFIX}") if path.is_file() and path.stat().st_size)
        return sorted(found, key=lambda path: (len(path.stem), path.stem), reverse=True)

    def set(self, name: str, given: object) -> None:
        """A run that is held can only be made longer. Any other change is for a new one."""
        typed = self._typed | {name: given}
        if name == "scheme":
            typed.pop("generations", None)
        EvolutionSettings.read(typed)
        self._typed, self.held = typed, self.held and name == "generations"
        self.changed.emit()

    def start(self) -> None:
        first = Evolution(plan_evolution(self._document.setup, None, {}, self.settings))
        self._play(first, self._claim_file())

    def resume(self) -> None:
        assert self.evolution
        assert self.path
        plan = replace(self.evolution.plan, settings=self.settings, edition=edition(self._game))
        try:
            first = extended(self.evolution, plan)
        except InputError:
            self.stop()
            raise InputError(
                f"{self._game.title} has changed since, so this run cannot go on; start another"
            ) from None
        self._play(first, self.path)

    def pause(self) -> None:
        self.quest.stop()

    def stop(self) -> None:
        """It stays on show and in the list of runs, and the settings are free for the next."""
        self.quest.stop()
        self.held = False
        self.changed.emit()

    def open(self, path: Path) -> None:
        evolution = read_checkpoint_of(path, self._game)
        self.quest.show(evolution)
        self.path, self.held, self._typed = path, True, dict(evolution.plan.settings)
        self.changed.emit()

    def close(self) -> None:
        self.quest.close()

    def _play(self, first: Evolution, path: Path) -> None:
        def follow(first: Evolution, workers: Workers, halt: Halt) -> Iterator[Evolution]:
            try:
                yield from checkpointed(first, workers, halt, path)
            finally:
                if path.is_file() and not path.stat().st_size:  # no generation was played
                    path.unlink()

        self.path, self.held = path, True
        self.quest.start(first, follow)

    def _claim_file(self) -> Path:
        """It is made at once, so that another window cannot take it."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            for number in count(len(self.runs()) + 1):
                if not (path := self._folder / f"run-{number}{SUFFIX}").exists():
                    path.touch(exist_ok=False)
                    break
        except OSError as error:
            raise InputError(f"{self._folder}: cannot keep a checkpoint there: {error.strerror}") from None
        return path
