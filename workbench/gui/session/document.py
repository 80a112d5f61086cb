"""The project being edited. Every change to it goes through here, and can be undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from workbench.gui.notices import Notice
from workbench.gui.widgets.basic import commit_typing
from workbench.model.designs import Design
from workbench.model.errors import InputError, quoted
from workbench.model.jobs import Setup
from workbench.model.presets import Preset
from workbench.stats.baselines import Pinned
from workbench.storage.designs import Draft, game_of_design, read_design, same_design
from workbench.storage.presets import PresetLibrary
from workbench.storage.projects import Project
from workbench.storage.tables import toml_stamp


class DesignOnDisk(NamedTuple):
    design: Design | None = None  # This is the last that could be read.
    stamp: str = ""
    problem: str = ""
    foreign: bool = False  # It is for another game.


class DesignFiles:
    """It remembers what design files held when they were last read."""

    def __init__(self, library: PresetLibrary) -> None:
        self._library = library
        self._saved: dict[Path, DesignOnDisk] = {}

    def __getitem__(self, path: Path | None) -> DesignOnDisk:
        return (self._saved.get(path) or self.read(path)) if path else DesignOnDisk()

    def read(self, path: Path) -> DesignOnDisk:
        game = self._library.game
        try:
            stamp = toml_stamp(path)
            name = game_of_design(path)
            if game.answers_to(name):
                design = read_design(path, self._library.project, lambda _: game)
                self._saved[path] = DesignOnDisk(design, stamp)
            else:
                problem = f"{path}: this design is for {quoted(name)}, not for {game.title}"
                self._saved[path] = DesignOnDisk(None, stamp, problem, foreign=True)
        except InputError as error:
            self._saved[path] = self._saved.get(path, DesignOnDisk())._replace(problem=str(error))
        return self._saved[path]

    def design_of(self, draft: Draft) -> Design | None:
        return draft.edited or self[draft.path].design

    def edited(self, draft: Draft, design: Design) -> Draft:
        """Returns the draft with this design. An edit that leads back to what the file says is none."""
        saved = self[draft.path]
        if saved.design and same_design(design, saved.design):
            return Draft(draft.path)
        stamp = draft.stamp if draft.edited else saved.stamp
        return Draft(draft.path, replace(design, path=draft.path), stamp)


class Document(QObject):
    changed = Signal()
    noticed = Signal(Notice)

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = project
        self.undo_stack = QUndoStack(self)
        self.dragging = False  # A slider is being held.
        self._on_disk: dict[Path | None, Preset] = {}
        self.design_files = DesignFiles(project.library)
        # These are the presets that designs name, as their files now are.
        self.design_presets: dict[Path | None, Preset] = {}
        # The design with the sliders as its start and the window's other rules, or else why there is none.
        self.design, self.design_problem = self._bound_design()

    @property
    def setup(self) -> Setup:
        return self.project.setup

    @property
    def written_design(self) -> Design | None:
        """Returns the design as it would be saved, whatever is on the sliders."""
        design = self.design_files.design_of(self.project.draft)
        now = self.design_presets
        if design and any(now.get(each.preset.path, each.preset) != each.preset for each in design.opponents):
            opponents = (
                replace(each, preset=now.get(each.preset.path, each.preset)) for each in design.opponents
            )
            return replace(design, opponents=tuple(opponents))
        return design

    def notify(
        self, topic: str, text: str = "", offer: str = "", accept: Callable[[], object] | None = None
    ) -> None:
        """Shows the user a `Notice`. Without `text`, it withdraws the one on this topic."""
        self.noticed.emit(Notice(topic, text, offer, accept))

    def edit_design(self, what: str, continued: bool = False, **changes: Any) -> None:
        """`changes` are to fields of the design. Raises InputError if they do not go with the rest."""
        if design := self.written_design:
            draft = self.design_files.edited(self.project.draft, replace(design, **changes))
            self.replace(replace(self.project, draft=draft), what, continued)

    def refresh_design(self) -> None:
        """Is called after the design's files have been read again."""
        if self._bound_design() != (self.design, self.design_problem):
            self.show(self.project)

    def edit(self, setup: Setup, what: str, continued: bool = False) -> None:
        """A `continued` edit is more of the same drag, and is undone with it."""
        self.replace(replace(self.project, setup=setup), what, continued)

    def pin(self, baseline: Setup | None) -> None:
        what = "pin baseline" if baseline else "unpin baseline"
        self.replace(replace(self.project, baseline=baseline, pinned=None), what)

    def keep_figures(self, pinned: Pinned) -> None:
        """They complete the step that pinned their settings, so undo and redo bring them along."""
        self.rewrite(lambda each: replace(each, pinned=pinned) if awaits_figures(each, pinned) else each)

    def replace(self, project: Project, what: str, continued: bool = False) -> None:
        if project == self.project:
            return
        stack = self.undo_stack
        # Qt could merge the two, but PySide never frees a command that has been merged away.
        if continued and stack.canUndo() and not stack.canRedo() and stack.undoText() == what:
            self._edit_at(stack.index() - 1).after = project
            self.show(project)
        else:
            stack.push(_Edit(self, project, what))

    def note_saved_preset(self, preset: Preset) -> None:
        """Notes what a file now holds. Undo changes no file, so older states count as edits of this."""
        self._on_disk[preset.path] = preset
        self.show(self.project)

    def move_origin(self, side: int, preset: Preset) -> None:
        """Follows a Save as. Undo must not lead back to the old file, which the next save would overwrite."""
        old = self.setup.presets[side]

        def moved(project: Project) -> Project:
            same = project.setup.presets[side].path == old.path
            return replace(project, setup=project.setup.with_origin(side, preset)) if same else project

        self._on_disk.pop(preset.path, None)
        self.rewrite(moved)

    def rewrite(self, change: Callable[[Project], Project]) -> None:
        """Changes the present, and every state that undo and redo lead to."""
        for edit in map(self._edit_at, range(self.undo_stack.count())):
            edit.before, edit.after = change(edit.before), change(edit.after)
        self.show(change(self.project))

    def with_current_presets(self, setup: Setup) -> Setup:
        """Returns an older setup, counted as an edit of its presets as their files now are."""
        for side, preset in enumerate(setup.presets):
            setup = setup.with_origin(side, self._on_disk.get(preset.path, preset))
        return setup

    def show(self, project: Project) -> None:
        self.project = replace(project, setup=self.with_current_presets(project.setup))
        self.design, self.design_problem = self._bound_design()
        self.changed.emit()

    def _edit_at(self, number: int) -> "_Edit":
        edit = self.undo_stack.command(number)
        assert isinstance(edit, _Edit)
        return edit

    def _bound_design(self) -> tuple[Design | None, str]:
        design = self.written_design
        matchup = self.setup.matchup
        if design is None:
            return None, self.design_files[self.project.draft.path].problem
        player = matchup.players[design.side]
        # Rules that are tuned count as the sidebar has them, as parameters do.
        tuned = {name: matchup.rules[name] for name in design.tuned_rules}
        rules = {**self.setup.own_rules(design.side), **tuned}
        start = replace(self.setup.presets[design.side], behaviour=player, rules=rules)
        try:
            return replace(design, start=start, other_rules=matchup.rules), ""
        except InputError as error:  # The rules that it fixes may not go with the others.
            return None, str(error)


class _Edit(QUndoCommand):
    def __init__(self, document: Document, after: Project, what: str) -> None:
        super().__init__(what)
        self._document = document
        self.before = document.project
        self.after = after

    def redo(self) -> None:
        self._document.show(self.after)

    def undo(self) -> None:
        self._document.show(self.before)


def awaits_figures(project: Project, pinned: Pinned) -> bool:
    """Tells whether these are the figures that the project's baseline lacks."""
    return bool(project.baseline and not project.pinned and project.baseline.job == pinned.result.job)


@contextmanager
def reporting(document: Document, topic: str = "file") -> Iterator[None]:
    """Goes around a command of the user's, so that bad input becomes a notice."""
    commit_typing()
    document.notify(topic)
    try:
        yield
    except InputError as error:
        document.notify(topic, str(error))
