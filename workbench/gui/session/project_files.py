"""The document's files: opening and saving them, and following them when they change on disk."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.folders import BASELINE_FILE, PROJECT_FILE
from workbench.gui.files import FileWatcher
from workbench.gui.session.document import Document, awaits_figures
from workbench.model.errors import InputError
from workbench.model.game import SIDES, Game
from workbench.model.presets import Preset
from workbench.storage.games import find_game
from workbench.storage.presets import (
    add_preset,
    is_export,
    other_rules,
    read_preset,
    save_preset,
    tuning_note,
)
from workbench.storage.projects import (
    Project,
    project_file,
    project_stamp,
    read_project,
    write_pinned,
    write_project,
)
from workbench.storage.unsaved_work import Workspace


class ProjectFiles(QObject):
    changed = Signal()
    preset_saved = Signal(int)  # It carries the side.
    project_saved = Signal()

    def __init__(self, document: Document, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.stamp = workspace.project_stamp  # The project's file had this when it was last read.
        # The files that changed on disk under unsaved edits, until one version or the other is chosen.
        # Each is "project", or the side whose preset it is. Notices about them have those topics.
        self.conflicts = set(workspace.conflicts)
        self._document = document
        self._folder = document.project.folder
        self._saved: Project | None = None  # This is what a clone of the folder would open.
        self._problems: dict[Path, str] = {}
        self._paths = [preset.path for preset in document.setup.presets]
        self._notes: dict[int, str] = {}  # The user was told these of each side's preset on opening it.
        self._watcher = FileWatcher(self, self.reload)
        # A file that is saved with the project has a function here, which returns False to hold the save up.
        self.before_saving: list[Callable[[], bool]] = []
        document.changed.connect(self._follow_document)
        self._rescan()

    @property
    def project_unsaved(self) -> bool:
        is_saved = self._saved and self._saved.saves_same_as(self._document.project)
        return self._folder is not None and not is_saved

    @property
    def other_game(self) -> Game | None:
        """Returns the game of the project's file, if it is not the document's."""
        saved = self._saved.setup.game if self._saved else None
        return saved if saved is not self._document.setup.game else None

    def can_save(self, side: int) -> bool:
        preset = self._document.setup.presets[side]
        read_only = preset.path is None or is_export(preset.path)
        return not read_only and not self._document.project.library.is_shipped(preset)

    def open_preset(self, side: int, path: Path) -> None:
        document = self._document
        preset = read_preset(path, document.setup.game)
        setup = document.setup.with_preset(side, preset)
        document.note_saved_preset(preset)
        document.edit(setup, "open preset")
        self._clear_conflict(SIDES[side])
        note = self._notes[side] = tuning_note(setup, side)
        rules = other_rules(setup, side)
        restore = rules and (lambda: document.edit(document.setup.with_rules(rules), "restore rules"))
        self._document.notify(SIDES[side], note, "Restore those rules", restore or None)

    def save_preset(
        self, side: int, path: Path | None = None, name: str | None = None, notes: str | None = None
    ) -> None:
        """Saves to `path`, or else to the preset's own file."""
        document = self._document
        path = path or document.setup.presets[side].path
        assert path is not None
        if path == document.setup.presets[side].path:
            self.reload()
            if SIDES[side] in self.conflicts:
                why = f"{path.name} has changed on disk"
                self._ask_to_overwrite(SIDES[side], why, lambda: self.save_preset(side))
                return
        preset = save_preset(document.setup, path, side=side, name=name, notes=notes)
        document.move_origin(side, preset)
        self._adopt(preset)
        self._rescan()
        self._clear_conflict(SIDES[side])
        self.preset_saved.emit(side)

    def duplicate_preset(self, side: int) -> None:
        preset = self._document.setup.presets[side]
        library = self._document.project.library
        name = library.free_name(f"{preset.name} copy")
        self.save_preset(side, library.free_path(name), name, preset.notes)

    def add_preset(self, preset: Preset) -> Preset:
        saved = add_preset(self._document.project.library, preset)
        self._rescan()
        return saved

    def save_project(self) -> None:
        self.reload()
        if self.other_game:
            why = f"This project is about {self.other_game.title}"
            self._ask_to_overwrite("project", why, self._write_project)
        elif "project" in self.conflicts:
            self._ask_to_overwrite("project", f"{PROJECT_FILE} has changed on disk", self._write_project)
        else:
            self._write_project()

    def resume(self) -> None:
        """Takes in what changed while the window was closed, and asks again what was left unanswered."""
        self.reload()
        for topic in sorted(self.conflicts):
            self._offer_the_file(topic)

    def reload(self) -> None:
        """Takes in what has changed on disk. It never replaces unsaved edits unasked."""
        problems = {}
        if self._folder:
            try:
                self._follow_project(read_project(self._folder, find_game), project_stamp(self._folder))
            except InputError as error:
                problems[self._folder] = str(error)
        for path in filter(None, {preset.path for preset in self._document.setup.presets}):
            try:
                self._adopt(read_preset(path, self._document.setup.game))
            except InputError as error:
                if not any(str(error) in problem for problem in problems.values()):
                    problems[path] = str(error)
        for path in problems | self._problems:
            if problems.get(path) != self._problems.get(path):
                text = f"{problems[path]}. The window keeps its values." if path in problems else ""
                self._document.notify(f"problem {path}", text)
        self._problems = problems
        self._rescan()

    def _write_project(self) -> None:
        assert self._folder is not None
        if not all(save() for save in self.before_saving):
            return
        write_project(self._folder, self._document.project)
        self.stamp = project_stamp(self._folder)
        self._clear_conflict("project")
        self._rescan()
        self.project_saved.emit()

    def _follow_project(self, fresh: Project, stamp: str) -> None:
        unsaved = self.project_unsaved
        rewritten = stamp != self.stamp
        self.stamp = stamp
        self._saved = fresh
        if self.other_game or not self.project_unsaved:
            self.conflicts.discard("project")
        elif not unsaved:
            self._load("project")
        elif rewritten:
            self._offer_the_file("project")

    def _adopt(self, fresh: Preset) -> None:
        """Players that had not been edited follow their file."""
        before = self._document.setup
        self._document.note_saved_preset(fresh)
        for side, known in enumerate(before.presets):
            if known.path == fresh.path and (known.behaviour, known.rules) != (fresh.behaviour, fresh.rules):
                if not before.edited(side):
                    self._reload_preset(side, known)
                elif self._document.setup.edited(side):
                    self._offer_the_file(SIDES[side])

    def _load(self, topic: str) -> None:
        if topic != "project":
            side = SIDES.index(topic)
            self._reload_preset(side, self._document.setup.presets[side])
            return
        if self._saved:
            self._document.replace(self._saved, "reload project")
        self._clear_conflict(topic)

    def _reload_preset(self, side: int, known: Preset) -> None:
        """Rules that the file brought while it held `known`, and brings no longer, go back."""
        setup = self._document.setup
        self._document.edit(
            setup.with_origin(side, known).with_preset(side, setup.presets[side]), "reload preset"
        )
        self._clear_conflict(SIDES[side])

    def _offer_the_file(self, topic: str) -> None:
        self.conflicts.add(topic)
        name = PROJECT_FILE if topic == "project" else self._document.setup.presets[SIDES.index(topic)].name
        text = f"{name} has changed on disk. Your unsaved edits are still here."
        self._document.notify(topic, text, "Load the file", lambda: self._load(topic))

    def _ask_to_overwrite(self, topic: str, why: str, save: Callable[[], None]) -> None:
        def overwrite() -> None:
            self._clear_conflict(topic)
            save()

        self._document.notify(topic, f"{why}, so nothing was saved.", "Save over it", overwrite)

    def _clear_conflict(self, topic: str) -> None:
        self.conflicts.discard(topic)
        self._document.notify(topic)

    def _rescan(self) -> None:
        """Notes what is on disk now, and watches it."""
        library = self._document.project.library
        self.entries = library.entries()
        folders = library.lookup.paths
        files = [*folders, *(entry.path for entry in self.entries), *self._paths]
        files += [inner for folder in folders for inner in folder.glob("**/")]
        if origin := library.game.origin:  # A command may save a preset beside it.
            files.append(origin.path)
        if self._folder:
            files += [project_file(self._folder), self._folder / BASELINE_FILE]
            with suppress(InputError):  # `reload` reports it.
                if project_stamp(self._folder) == self.stamp:  # Otherwise `reload` has yet to see it.
                    self._saved = read_project(self._folder, find_game)
        self._watcher.watch(files)
        self.changed.emit()

    def _save_figures(self) -> None:
        """A saved baseline gets its figures as soon as it has been played, as it does from `run`."""
        pinned = self._document.project.pinned
        if self._saved and pinned and awaits_figures(self._saved, pinned):
            with suppress(InputError):  # They then count as unsaved, and saving tells what is wrong.
                write_pinned(replace(self._saved, pinned=pinned))
            self._rescan()

    def _follow_document(self) -> None:
        self._save_figures()
        earlier = self._paths
        self._paths = [preset.path for preset in self._document.setup.presets]
        for side, path in enumerate(self._paths):
            if path != earlier[side]:
                self._clear_conflict(SIDES[side])  # It was about another preset.
                self._watcher.watch([path])
            if self._notes.get(side) and self._notes[side] != tuning_note(self._document.setup, side):
                del self._notes[side]
                if SIDES[side] not in self.conflicts:
                    self._document.notify(SIDES[side])
