"""Exports that the Export tab makes, and that saving makes again."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.features.export.api import plan_export, write_exports
from workbench.features.export.formats import FORMATS, formats_for
from workbench.features.export.plans import Export, foreign_text, listed
from workbench.features.export.targets import ExportTarget, RememberedExports
from workbench.gui.session.document import Document
from workbench.gui.session.project_files import ProjectFiles
from workbench.model.errors import InputError


class ExportState(QObject):
    """The tab edits a `draft`, which is remembered once it has been exported."""

    changed = Signal()
    exported = Signal(Export)

    def __init__(self, document: Document, files: ProjectFiles, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.files = files
        self.targets = RememberedExports(document.project.folder)
        self.remembered: list[ExportTarget] = []
        self.draft = ExportTarget(
            document.setup.game, formats_for(document.setup.game)[0], None, sliders=True
        )
        self._set_aside: dict[str, ExportTarget] = {}  # These come back after trying another format.
        self.find = cache(document.project.library.find)  # The cache keeps a drag from reading presets.
        self._reload()
        self.draft = next(iter(self.remembered), self.draft)
        files.changed.connect(self._reload)
        files.preset_saved.connect(self._export_on_save)
        files.project_saved.connect(self._export_on_save)

    @property
    def stored(self) -> ExportTarget | None:
        """Returns what is remembered for the draft's format and folder."""
        return next((each for each in self.remembered if each.place == self.draft.place), None)

    def set_draft(self, target: ExportTarget) -> None:
        self._set_aside[self.draft.format] = self.draft
        self.draft = target
        self.changed.emit()

    def edit(self, **changes: Any) -> None:
        self.set_draft(replace(self.draft, **changes))

    def choose_format(self, format: str) -> None:
        """A remembered export comes back whole. Otherwise only the names go with the format."""
        named = self._set_aside.get(format) or ExportTarget(self.draft.game, format, None)
        fresh = replace(self.draft, format=format, class_name=named.class_name, fields=named.fields)
        earlier = [each for each in self.remembered if each.format == format]
        if named.place in [each.place for each in earlier]:
            self.set_draft(named)
        else:
            self.set_draft(next(iter(earlier), replace(fresh, on_save=False)))

    def choose_folder(self, folder: Path | None) -> None:
        """Names that are remembered for it come back, unless others have been typed."""
        self.edit(folder=folder, on_save=self.draft.on_save and self.stored is None)
        if stored := self.stored:
            self.edit(
                class_name=self.draft.class_name or stored.class_name,
                fields={**stored.fields, **self.draft.fields},
                on_save=stored.on_save,
            )

    def set_on_save(self, on_save: bool) -> None:
        """For a remembered export, it holds at once."""
        if self.stored:
            self.targets.remember(replace(self.stored, on_save=on_save))
            self._reload()
        self.edit(on_save=on_save)

    def forget(self) -> None:
        """The exported files stay."""
        self.targets.forget(self.draft)
        self._reload()
        self.edit(on_save=False)

    def preview(self) -> Export:
        return plan_export(self.draft, map(self.find, self.draft.presets), self.document.setup)

    def export(self, target: ExportTarget, agreed: Collection[object] = (), automatic: bool = False) -> None:
        """Asks before it spoils anything, except for what has been `agreed` to. A save is `automatic`."""
        presets = map(self.document.project.library.find, target.presets)  # The files are read afresh.
        planned = plan_export(target, presets, self.document.setup)
        foreign = planned.foreign_paths
        question, offer = _question(planned, automatic)
        if not question or (question in agreed and set(foreign) <= set(agreed)):
            is_new = not automatic or target not in self.remembered
            write_exports([planned], force=True, remember_in=self.targets if is_new else None)
            if is_new and target == self.draft:
                self.draft = planned.target
            self.document.notify(_topic(target))
            self.exported.emit(planned)
        else:
            go_on = partial(self._export_as_agreed, target, [question, *foreign], automatic)
            self.document.notify(_topic(target), question, offer, go_on)
        self._reload()

    def _export_as_agreed(self, asked: ExportTarget, agreed: Collection[object], automatic: bool) -> None:
        """Its settings may have changed while the question stood."""
        latest = next((each for each in (self.draft, *self.remembered) if each.place == asked.place), None)
        self.targets.approve(asked)
        self.export(latest or replace(asked, on_save=False), agreed, automatic)

    def _export_on_save(self) -> None:
        """What the tab shows counts in place of what was remembered for its folder."""
        try:
            self._reload()
            others = [each for each in self._read() if each != self.stored]
            if self.draft.on_save and self.draft.folder is None:
                raise InputError("Export again on save has no folder yet; choose one in the Export tab.")
        except InputError as error:
            self.document.notify("exports", f"Nothing was exported. {error}")
        else:
            self.document.notify("exports")
            for target in [each for each in (self.draft, *others) if each.on_save]:
                self._export_automatically(target)

    def _export_automatically(self, target: ExportTarget) -> None:
        title = FORMATS[target.format].title
        topic = _topic(target)
        try:
            if self.targets.may_write(target):
                self.export(target, automatic=True)
            else:
                text = f"This project asks to export for {title} to {target.folder} whenever you save."
                allow = partial(self._export_as_agreed, target, (), automatic=True)
                self.document.notify(topic, text, "Allow that folder", allow)
        except InputError as error:
            self.document.notify(topic, f"The {title} export was not made again: {error}")

    def _read(self) -> list[ExportTarget]:
        return list(self.targets.read(self.draft.game).values())

    def _reload(self) -> None:
        """A draft that has not been edited follows the file."""
        self.find.cache_clear()
        unedited = self.draft == self.stored
        with suppress(InputError):  # Exporting and saving report it.
            self.remembered = self._read()
        if unedited and self.stored:
            self.draft = self.stored
        self.changed.emit()


def _question(planned: Export, automatic: bool) -> tuple[str, str]:
    """Returns all that stands in the export's way, and the words for going on."""
    foreign = planned.foreign_paths
    warnings = [planned.harm] if planned.harm else []
    if automatic and planned.lost_fields and not planned.harm:  # This happens when A changes brain.
        warnings.append(f"{planned.target.class_name} would lose {listed(planned.lost_fields)}")
    texts = [f"{foreign_text(foreign)}."] if foreign else []
    texts += [f"{warning}, so nothing was written." for warning in warnings]
    replacing = "Replace it" if len(foreign) == 1 else "Replace them"
    return " ".join(texts), "Export anyway" if warnings else replacing


def _topic(target: ExportTarget) -> str:
    return f"export {target.format} {target.folder}"
