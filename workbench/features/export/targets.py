"""A target says what to export, how, and where to. Targets are remembered, so that they can be repeated."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from workbench.backends.loading import default_game
from workbench.features.export.formats import FORMATS
from workbench.features.export.formats.sheets import RULE
from workbench.folders import home_folder
from workbench.model.errors import located
from workbench.model.game import Game
from workbench.model.names import find_name, numbered, plain, respelled
from workbench.storage.disk import locked, stored_path, write_text
from workbench.storage.games import find_game
from workbench.storage.presets import is_preset_path
from workbench.storage.projects import EXPORTS, ExportTable, ProjectFile, project_file
from workbench.storage.tables import read_toml, write_toml

T = TypeVar("T")


@dataclass(frozen=True)
class ExportTarget:
    game: Game
    format: str
    folder: Path | None  # Without one it can only be previewed.
    presets: tuple[str | Path, ...] = ()
    sliders: bool = False  # A is exported too, as it stands.
    changes: Mapping[str, object] = field(default_factory=dict)
    class_name: str = ""  # An empty name stands for the format's default, as it does for a field.
    fields: Mapping[str, str] = field(default_factory=dict)  # The keys are as `by_field` spells them.
    on_save: bool = False

    @property
    def place(self) -> object:
        """Only one target is remembered for each place."""
        return self.game, self.format, self.folder


def by_parameter(game: Game, table: Mapping[str, T]) -> dict[str, T]:
    """Returns `table` with its keys spelled as the parameters of the game's brains are."""
    titles = {
        name: item.title for brain in game.brains.values() for name, item in brain.params.parameters().items()
    }
    return respelled(table, titles, "parameter", titles)


def by_field(game: Game, table: Mapping[str, T]) -> dict[str, T]:
    """Does as `by_parameter`, but also takes keys such as "rules.drag"."""
    titles = {RULE + name: RULE + title for name, title in game.rules.titles().items()}
    rules = {key: value for key, value in table.items() if plain(key).startswith(RULE)}
    params = {key: value for key, value in table.items() if key not in rules}
    return by_parameter(game, params) | respelled(rules, titles, "rule", titles)


@dataclass(frozen=True)
class RememberedExports:
    """The targets in the project's file, or without a project in a file of the user's."""

    project: Path | None

    @property
    def file(self) -> Path:
        return project_file(self.project) if self.project else home_folder() / "exports.toml"

    def read(self, game: Game | None = None) -> dict[str, ExportTarget]:
        """Returns the targets by the names of their tables. Given a `game`, no other game is loaded."""
        if not self.project and not self.file.exists():
            return {}
        with located(self.file):
            file = ProjectFile.read(read_toml(self.file))
            return {
                name: self._target(name, table, game, file.game)
                for name, table in file.exports.items()
                if not game or game.answers_to(table.game or file.game or default_game())
            }

    def recall(self, target: ExportTarget) -> ExportTarget | None:
        return next((each for each in self.read(target.game).values() if each.place == target.place), None)

    def remember(self, target: ExportTarget) -> None:
        with locked(self.file):
            known = self.read(target.game)
            taken = set(map(plain, self._tables()))
            free = (name for name in numbered(target.format, "-{}") if plain(name) not in taken)
            name = next(chain((name for name, each in known.items() if each.place == target.place), free))
            if target not in known.values():
                self._write(self._tables() | {name: self._table(target)})

    def forget(self, target: ExportTarget) -> None:
        with locked(self.file):
            gone = [name for name, each in self.read(target.game).items() if each.place == target.place]
            self._write({name: table for name, table in self._tables().items() if name not in gone})

    def may_write(self, target: ExportTarget) -> bool:
        """Tells whether the folder may be written to without asking.

        A project's file may come from anyone. On its word alone we write only to the project's own folders,
        and not to hidden ones such as .git.
        """
        assert target.folder is not None
        if not self.project or self._approval(target).exists():
            return True
        return target.folder.is_relative_to(self.project) and not any(
            part.startswith(".") for part in target.folder.relative_to(self.project).parts
        )

    def approve(self, target: ExportTarget) -> None:
        """Records on this machine that the user has named the target's folder."""
        if not self.may_write(target):
            text = f"{str(self.project)!a} may export to {str(target.folder)!a}\n"
            write_text(self._approval(target), text)

    def shown(self, path: Path) -> str:
        """Returns the path from the project's folder, so that it holds in any clone."""
        if self.project and self.project.drive == path.drive:
            return Path(os.path.relpath(path, self.project)).as_posix()
        return str(path)

    def _approval(self, target: ExportTarget) -> Path:
        key = hashlib.sha256(os.fsencode(f"{self.project}\0{target.folder}")).hexdigest()[:32]
        return home_folder() / "approved" / f"{key}.txt"

    def _target(self, name: str, table: ExportTable, game: Game | None, default: str | None) -> ExportTarget:
        path = partial(stored_path, folder=self.file.parent)
        with located(f"{EXPORTS}.{name}"):
            game = game or find_game(table.game or default)
            return ExportTarget(
                game,
                find_name(table.format, FORMATS, "format"),
                path(table.folder),
                tuple(path(each) if is_preset_path(each) else each for each in table.presets),
                table.sliders,
                table.set,
                table.class_name,
                by_field(game, table.fields),
                table.on_save,
            )

    def _table(self, target: ExportTarget) -> dict[str, Any]:
        assert target.folder is not None
        table = {
            "game": target.game.name,
            "format": target.format,
            "folder": self.shown(target.folder),
            "presets": [self.shown(each) if isinstance(each, Path) else each for each in target.presets],
            "sliders": target.sliders,
            "class_name": target.class_name,
            "on_save": target.on_save,
            "fields": target.fields,
            "set": target.changes,
        }
        return {key: value for key, value in table.items() if value}

    def _tables(self) -> dict[str, Any]:
        """Returns the tables as they were typed, so that writing one leaves the others alone."""
        content = read_toml(self.file) if self.file.exists() else {}
        return next((tables for key, tables in content.items() if plain(key) == EXPORTS), {})

    def _write(self, tables: Mapping[str, Any]) -> None:
        content = {"format": ProjectFile.FORMAT} | ({EXPORTS: tables} if tables else {})
        write_toml(self.file, content, keep=ProjectFile.model_fields.keys() - {EXPORTS})
