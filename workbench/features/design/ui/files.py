"""Chooses the document's design, saves it, and follows its file on disk."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from secrets import token_hex

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.features.design.ui.edits import NEW_NAME
from workbench.features.design.ui.sliders import with_start
from workbench.gui.files import FileWatcher
from workbench.gui.notices import Notice
from workbench.gui.session.document import Document, reporting
from workbench.gui.widgets import dialogs
from workbench.model.designs import Design
from workbench.model.errors import InputError
from workbench.model.jobs import Setup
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
    def _has_own_file(self) -> bool:
        return self._draft.path not in (None, *shipped_designs(self._game))

    @property
    def _copy_name(self) -> str:
        """A copy of a shipped design must not pass for it."""
        design = self._document.written_design
        saved = self._files[self._draft.path].design
        as_shipped = design and saved and design.name == saved.name and not self._has_own_file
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
        self._switch(Draft(path), "open design", with_start(self._document.setup, design))

    def begin(self, design: Design) -> None:
        # With no file to go by, the stamp tells one new design from another.
        self._switch(Draft(None, design, token_hex()), "new design")

    def close_design(self) -> None:
        self._switch(Draft(), "close design")

    def save_or_ask(self, parent: QWidget) -> None:
        if self._has_own_file:
            with reporting(self._document):
                self.save()
        else:
            self.save_as(parent)

    def save_as(self, parent: QWidget) -> None:
        """Asks where. Unless it has just been given a name, a copy is named after its file."""
        with reporting(self._document):
            if not (design := self._document.written_design):
                return
            own_path = self._draft.path
            saved = self._files[own_path].design
            free = self._free_path()
            with suppress(OSError):  # Saving there will report it.
                free.parent.mkdir(parents=True, exist_ok=True)
            if path := dialogs.ask_where_to_save(parent, free.stem, "design", "toml", free.parent):
                named = design.name != (saved.name if saved else NEW_NAME)
                self.save(path, self._copy_name if named or path.resolve() in (free, own_path) else path.stem)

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
            self._document.notify(_TOPIC, text, "Save over it", partial(self.save, overwrite=True))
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
        return self.save() if shared and self._has_own_file else self.save(self._free_path(), self._copy_name)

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

    def _free_path(self) -> Path:
        """A copy takes the name of no other design, so commands can find it by that."""
        taken = {plain(path.stem) for path in design_paths([self._game], self._project)}
        stems = numbered(file_stem(self._copy_name) or "design", "-{}")
        return self.folders[0] / f"{next(each for each in stems if plain(each) not in taken)}.toml"

    def _start(self, design: Design) -> Preset:
        """It stays, unless the locks and limits are of another brain, which was on the sliders."""
        named = {*(design.vary or ()), *design.limits, *design.steps}
        for preset in design.start, self._document.setup.presets[design.side]:
            if named <= design.settings(preset).keys():
                return preset
        raise InputError(
            f"the design locks or limits parameters that {design.start.name} does not have; "
            "save the sliders as a preset first"
        )

    def _learn_presets(self, design: Design) -> None:
        for path in filter(None, _preset_paths(design)):
            with suppress(InputError):  # The design then keeps its values.
                self._document.design_presets[path] = read_preset(path, self._game)

    def _switch(self, draft: Draft, what: str, setup: Setup | None = None) -> None:
        left = self._draft
        project = self._document.project
        self._document.replace(replace(project, draft=draft, setup=setup or project.setup), what)
        if left.edited:
            text = f"Your edits to the design “{left.edited.name}” were not saved."
            bring_back = partial(self._switch, left, "bring the design back")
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
