"""Chooses the document's design, saves it, and follows its file on disk."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from secrets import token_hex

from PySide6.QtCore import QObject, Signal

from workbench.gui.files import FileWatcher
from workbench.gui.notices import Notice
from workbench.gui.session.document import Document
from workbench.model.designs import Design
from workbench.model.errors import InputError
from workbench.model.names import file_stem, numbered, plain
from workbench.model.presets import Preset
from workbench.storage.designs import (
    Draft,
    design_lookup,
    design_paths,
    shared_reference,
    shipped_designs,
    write_design,
)
from workbench.storage.lookup import Scope
from workbench.storage.presets import PresetLibrary, add_preset, read_preset
from workbench.storage.projects import Project

_TOPIC = "design"


class DesignLibrary(QObject):
    changed = Signal()
    saved = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.paths: list[Path] = []  # These are the designs to choose from.
        self._document = document
        self._files = document.design_files
        self._game = document.setup.game
        self._project = document.project.folder
        self.folders = design_lookup([self._game], self._project).paths
        self._followed = self._draft
        self._warning = ""
        self._watcher = FileWatcher(self, self.reload)
        document.changed.connect(self._follow_document)

    @property
    def can_save(self) -> bool:
        """Tells whether it has a file of its own to be saved to."""
        return self._draft.path not in (None, *shipped_designs(self._game))

    @property
    def copy_name(self) -> str:
        """A copy of a shipped design must not pass for it."""
        design = self._document.written_design
        saved = self._files[self._draft.path].design
        as_shipped = design and saved and design.name == saved.name and not self.can_save
        return design.name if design and not as_shipped else "My design"

    @property
    def _draft(self) -> Draft:
        return self._document.project.draft

    @property
    def _in_conflict(self) -> bool:
        stamp = self._files[self._draft.path].stamp
        return bool(self._draft.edited and stamp and stamp != self._draft.stamp)

    def open(self, path: Path) -> None:
        """Its starting preset goes on the sliders."""
        path = path.resolve()
        design, _, problem, _ = self._files.read(path)
        if problem or not design:
            raise InputError(problem)
        self._learn_presets(design)
        setup = self._document.setup.with_preset(design.side, design.start)
        self._switch(replace(self._document.project, setup=setup, draft=Draft(path)), "open design")

    def begin(self, design: Design) -> None:
        # With no file to go by, the stamp tells one new design from another.
        self._switch(replace(self._document.project, draft=Draft(None, design, token_hex())), "new design")

    def close_design(self) -> None:
        self._switch(replace(self._document.project, draft=Draft()), "close design")

    def free_path(self, name: str) -> Path:
        """It takes the name of no other design, so commands can find it by that."""
        taken = {plain(path.stem) for path in design_paths([self._game], self._project)}
        stem = next(each for each in numbered(file_stem(name) or "design", "-{}") if plain(each) not in taken)
        return self.folders[0] / f"{stem}.toml"

    def save(self, path: Path | None = None, name: str = "", *, overwrite: bool = False) -> bool:
        """Saves to `path`, or else to its own file. Returns False if it has asked a question instead."""
        self.reload()
        old = self._draft
        design = self._document.written_design
        path = path.resolve() if path else old.path
        if not (design and path):
            return True
        if path == old.path and self._in_conflict and not overwrite:
            text = f"{path.name} has changed on disk, so nothing was saved."
            save_over = partial(self.save, overwrite=True)
            self._document.notify(_TOPIC, text, "Save over it", save_over)
            return False
        earlier = self._files[old.path].design
        design = replace(design, start=self._start(design), name=name or design.name)
        if self._project and path.is_relative_to(self._project):
            design = _for_clones(design, self._document.project.library)
        write_design(path, design, self._project)
        self._files.read(path)

        def moved(project: Project) -> Project:
            """Undoing must lead neither back to the old file nor on to what has just been saved."""
            draft = project.draft
            then = draft.edited or earlier
            if draft == old:
                return replace(project, draft=Draft(path))
            if then and draft.path == old.path and (old.path or draft.stamp == old.stamp):
                renamed = replace(then, name=name or then.name)
                return replace(project, draft=self._files.edited(Draft(path), renamed))
            return project

        self._document.rewrite(moved)
        self._document.notify(_TOPIC)
        self.reload()
        self.saved.emit()
        return True

    def save_with_project(self) -> bool:
        """A clone must have it too, so if it has no file of its own in the project, it gets one."""
        shared = shared_reference(self._draft, self._document.project.library)
        if not self._document.written_design or (shared and not self._draft.edited):
            return True
        if shared and self.can_save:
            return self.save()
        return self.save(self.free_path(self.copy_name), self.copy_name)

    def reload(self) -> None:
        """Takes in what has changed on disk. Edits stay."""
        found = design_paths([self._game], self._project)
        for path in {*found, *filter(None, [self._draft.path])}:
            self._files.read(path)
        self.paths = [path for path in found if not self._files[path].foreign]
        if design := self._files.design_of(self._draft):
            self._learn_presets(design)
        self._document.refresh_design()
        self._refresh()

    def _start(self, design: Design) -> Preset:
        """It stays, unless the locks and limits are of another brain, which was on the sliders."""
        named = {*(design.vary or ()), *design.limits}
        for preset in design.start, self._document.setup.presets[design.side]:
            if named <= preset.behaviour.params.keys():
                return preset
        raise InputError(
            f"the design locks or limits parameters that {design.start.name} does not have; "
            "save the sliders as a preset first"
        )

    def _learn_presets(self, design: Design) -> None:
        for path in filter(None, _preset_paths(design)):
            with suppress(InputError):  # The design then keeps its values.
                self._document.design_presets[path] = read_preset(path, self._game)

    def _switch(self, project: Project, what: str) -> None:
        left = self._draft
        self._document.replace(project, what)
        if left.edited:
            text = f"Your edits to the design “{left.edited.name}” were not saved."

            def bring_back() -> None:
                self._switch(replace(self._document.project, draft=left), "bring the design back")

            self._document.notify("design left", text, "Bring them back", bring_back)

    def _follow_document(self) -> None:
        if self._draft is not self._followed:
            self._followed = self._draft
            self._document.notify("design left")
            self._refresh()

    def _refresh(self) -> None:
        path = self._draft.path
        design = self._document.written_design
        notice = Notice(_TOPIC)
        if problem := self._files[path].problem:
            kept = " The window keeps the design as it was." if design else ""
            notice = Notice(_TOPIC, f"{problem}.{kept}")
        elif path and self._in_conflict:
            text = f"{path.name} has changed on disk. Your unsaved edits are still here."
            notice = Notice(_TOPIC, text, "Load the file", self._drop_edits)
        if notice.text != self._warning:
            self._warning = notice.text
            self._document.noticed.emit(notice)
        self._watcher.watch([*self.folders, *self.paths, path, *(_preset_paths(design) if design else ())])
        self.changed.emit()

    def _drop_edits(self) -> None:
        project = replace(self._document.project, draft=Draft(self._draft.path))
        self._document.replace(project, "reload design")


def _preset_paths(design: Design) -> list[Path | None]:
    return [design.start.path, *(each.preset.path for each in design.opponents)]


def _for_clones(design: Design, library: PresetLibrary) -> Design:
    """The user's own presets are on this machine only, so the project gets copies of those that it names."""

    def shared(preset: Preset) -> Preset:
        private = preset.path in library.lookup.files(Scope.USER)
        return add_preset(library, preset) if private else preset

    opponents = tuple(replace(each, preset=shared(each.preset)) for each in design.opponents)
    return replace(design, start=shared(design.start), opponents=opponents)
