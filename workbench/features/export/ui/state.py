"""Exports that the Export tab makes, and that saving makes again."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.features.export.api import deliver, plan_afresh
from workbench.features.export.format_table import FORMATS
from workbench.features.export.plans import Export, plan
from workbench.features.export.targets import ExportTarget, RememberedExports
from workbench.features.export.writing import foreign_paths, foreign_text, listed
from workbench.gui.notice import Notice
from workbench.gui.session.document import Document
from workbench.gui.session.project_files import ProjectFiles
from workbench.model.errors import InputError
from workbench.storage.catalogue import find_game


class ExportState(QObject):
    """The tab edits a `draft`, which is remembered once it has been exported."""

    changed = Signal()
    exported = Signal(Export)

    def __init__(self, document: Document, files: ProjectFiles, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.files = files
        self.targets = RememberedExports(document.project.folder, find_game)
        self.remembered: list[ExportTarget] = []
        self.draft = ExportTarget(document.setup.game, next(iter(FORMATS)), None, sliders=True)
        self._set_aside: dict[str, ExportTarget] = {}  # to come back to after trying a format
        self.find = cache(document.project.library.find)  # so that a drag reads no preset
        self._recall()
        self.draft = next(iter(self.remembered), self.draft)
        files.changed.connect(self._recall)
        files.preset_saved.connect(self._export_on_save)
        files.project_saved.connect(self._export_on_save)

    @property
    def known(self) -> ExportTarget | None:
        """What is remembered for the draft's format and folder."""
        return next((each for each in self.remembered if each.place == self.draft.place), None)

    def take_up(self, target: ExportTarget) -> None:
        self._set_aside[self.draft.format], self.draft = self.draft, target
        self.changed.emit()

    def edit(self, **changes: Any) -> None:
        self.take_up(replace(self.draft, **changes))

    def choose_format(self, format: str) -> None:
        """A remembered export comes back whole. Otherwise only the names go with the format."""
        named = self._set_aside.get(format) or ExportTarget(self.draft.game, format, None)
        fresh = replace(self.draft, format=format, class_name=named.class_name, fields=named.fields)
        earlier = [each for each in self.remembered if each.format == format]
        if named.place in [each.place for each in earlier]:
            self.take_up(named)
        else:
            self.take_up(next(iter(earlier), replace(fresh, on_save=False)))

    def choose_folder(self, folder: Path | None) -> None:
        """Names that are remembered for it come back, unless others have been typed."""
        self.edit(folder=folder, on_save=self.draft.on_save and self.known is None)
        if known := self.known:
            self.edit(
                class_name=self.draft.class_name or known.class_name,
                fields={**known.fields, **self.draft.fields},
                on_save=known.on_save,
            )

    def set_on_save(self, on_save: bool) -> None:
        """For a remembered export, it holds at once."""
        if self.known:
            self.targets.remember(replace(self.known, on_save=on_save))
            self._recall()
        self.edit(on_save=on_save)

    def forget(self) -> None:
        """Its files stay."""
        self.targets.forget(self.draft)
        self._recall()
        self.edit(on_save=False)

    def preview(self) -> Export:
        return plan(self.draft, list(map(self.find, self.draft.presets)), self.document.setup)

    def export(self, target: ExportTarget, agreed: Collection[object] = (), unasked: bool = False) -> None:
        """It asks before it spoils anything, except for what has been `agreed` to."""
        planned = plan_afresh(target, self.document.project.library, self.document.setup)
        foreign, (question, offer) = foreign_paths(planned.files), _question(planned, unasked)
        if not question or (question in agreed and set(foreign) <= set(agreed)):
            is_news = not unasked or target not in self.remembered
            deliver(planned, self.targets if is_news else None, force=True)
            if is_news and target == self.draft:
                self.draft = planned.target
            self.document.noticed.emit(Notice(_topic(target)))
            self.exported.emit(planned)
        else:
            go_on = partial(self._export_as_agreed, target, [question, *foreign], unasked)
            self.document.noticed.emit(Notice(_topic(target), question, offer, go_on))
        self._recall()

    def _export_as_agreed(self, asked: ExportTarget, agreed: Collection[object], unasked: bool) -> None:
        """Its settings may have changed while the question stood."""
        latest = next((each for each in (self.draft, *self.remembered) if each.place == asked.place), None)
        self.targets.approve(asked)
        self.export(latest or replace(asked, on_save=False), agreed, unasked)

    def _export_on_save(self) -> None:
        """What the tab shows counts in place of what was remembered for its folder."""
        try:
            self._recall()
            others = [each for each in self._read() if each != self.known]
            if self.draft.on_save and self.draft.folder is None:
                raise InputError("Export again on save has no folder yet; choose one in the Export tab.")
        except InputError as error:
            self.document.noticed.emit(Notice("exports", f"Nothing was exported. {error}"))
        else:
            self.document.noticed.emit(Notice("exports"))
            for target in [each for each in (self.draft, *others) if each.on_save]:
                self._export_unasked(target)

    def _export_unasked(self, target: ExportTarget) -> None:
        title, topic = FORMATS[target.format].title, _topic(target)
        try:
            if self.targets.may_write(target):
                self.export(target, unasked=True)
            else:
                text = f"This project asks to export for {title} to {target.folder} whenever you save."
                allow = partial(self._export_as_agreed, target, (), unasked=True)
                self.document.noticed.emit(Notice(topic, text, "Allow that folder", allow))
        except InputError as error:
            self.document.noticed.emit(Notice(topic, f"The {title} export was not made again: {error}"))

    def _read(self) -> list[ExportTarget]:
        return list(self.targets.read(self.draft.game).values())

    def _recall(self) -> None:
        """A draft that has not been edited follows the file."""
        self.find.cache_clear()
        unedited = self.draft == self.known
        with suppress(InputError):  # exporting and saving report it
            self.remembered = self._read()
        if unedited and self.known:
            self.draft = self.known
        self.changed.emit()


def _question(planned: Export, unasked: bool) -> tuple[str, str]:
    """All that stands in its way, and the words for going on."""
    foreign, doubts = foreign_paths(planned.files), [planned.harm] * bool(planned.harm)
    if unasked and planned.lost_fields and not planned.harm:  # as when A changes brain
        doubts.append(f"{planned.target.class_name} would lose {listed(planned.lost_fields)}")
    texts = [f"{foreign_text(foreign)}."] if foreign else []
    texts += [f"{doubt}, so nothing was written." for doubt in doubts]
    replacing = "Replace it" if len(foreign) == 1 else "Replace them"
    return " ".join(texts), "Export anyway" if doubts else replacing


def _topic(target: ExportTarget) -> str:
    return f"export {target.format} {target.folder}"
