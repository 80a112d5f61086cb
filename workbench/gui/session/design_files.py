"""What design files held when they were last read."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from workbench.model.designs import Design
from workbench.model.errors import InputError, quoted
from workbench.storage.designs import game_of_design, read_design
from workbench.storage.drafts import Draft, says_the_same
from workbench.storage.library import Library
from workbench.storage.toml import toml_stamp


class Saved(NamedTuple):
    design: Design | None = None  # the last that could be read
    stamp: str = ""
    problem: str = ""
    foreign: bool = False  # whether it is for another game


class DesignFiles:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._saved: dict[Path, Saved] = {}

    def __getitem__(self, path: Path | None) -> Saved:
        return (self._saved.get(path) or self.read(path)) if path else Saved()

    def read(self, path: Path) -> Saved:
        game = self._library.game
        try:
            stamp, name = toml_stamp(path), game_of_design(path)
            if game.answers_to(name):
                self._saved[path] = Saved(read_design(path, self._library.project, lambda _: game), stamp)
            else:
                problem = f"{path}: this design is for {quoted(name)}, not for {game.title}"
                self._saved[path] = Saved(None, stamp, problem, foreign=True)
        except InputError as error:
            self._saved[path] = self._saved.get(path, Saved())._replace(problem=str(error))
        return self._saved[path]

    def design_of(self, draft: Draft) -> Design | None:
        return draft.edited or self[draft.path].design

    def edited(self, draft: Draft, design: Design) -> Draft:
        """An edit that leads back to what the file says is none."""
        saved = self[draft.path]
        if saved.design and says_the_same(design, saved.design):
            return Draft(draft.path)
        return Draft(
            draft.path, replace(design, path=draft.path), draft.stamp if draft.edited else saved.stamp
        )
