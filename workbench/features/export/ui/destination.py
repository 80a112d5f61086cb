"""The format and the folder, how the folder stands, and the button that exports."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QFileDialog, QMenu

from workbench.features.export.formats import FORMATS, formats_for
from workbench.features.export.plans import Export
from workbench.features.export.ui.state import ExportState
from workbench.gui.session.document import reporting
from workbench.gui.theme import GAP, TIGHT, colours
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import (
    Caption,
    icon_button,
    label,
    line_edit,
    one_line,
    push_button,
    sentence,
    tip,
)
from workbench.gui.widgets.layouts import Card, row
from workbench.storage.disk import real_path

_CONFIRMATION_MS = 2500
_PENDING = {"new": "to create", "changed": "to update", "foreign": "to replace, after asking"}


class DestinationCard(Card):
    def __init__(self, state: ExportState) -> None:
        super().__init__()
        self._state = state
        self.formats = {
            name: push_button(FORMATS[name].title, style="segment") for name in formats_for(state.draft.game)
        }
        group = QButtonGroup(self)
        for name, button in self.formats.items():
            button.setCheckable(True)
            button.toggled.connect(partial(self._choose_format, name))
            group.addButton(button)
        self.remembered = push_button("Remembered", style="menu")
        menu = QMenu(self.remembered)
        self.remembered.setMenu(menu)
        menu.aboutToShow.connect(self._list_remembered)
        self._help = Caption(style="small")

        self.folder = line_edit(placeholder="A folder in your game's project", purpose="Folder")
        self.folder.editingFinished.connect(self._take_typed_folder)
        about_export = "Write the files, and remember these settings (Ctrl+Enter)."
        self.button = push_button("Export", self._export, about_export, style="primary")
        self.button.setShortcut("Ctrl+Return")
        self.on_save = QCheckBox("Export again on save")
        self.on_save.setToolTip(tip("Saving a preset or the project brings this folder up to date."))
        self.on_save.clicked.connect(self._set_on_save)
        self.status = Caption(right=True)
        self.problem = label(style="problem", wrap=True)
        browse = icon_button("folder", "Choose the folder", self._browse)
        self.fill(
            row(*self.formats.values(), None, self.remembered, spacing=TIGHT),
            self._help,
            row(label("Folder", "muted"), row(self.folder, browse, spacing=TIGHT), self.button),
            row(self.on_save, self.status),
            self.problem,
            spacing=GAP,
        )
        self._confirmation = timer(self, _CONFIRMATION_MS, state.changed.emit, once=True)
        self._written = 0
        state.exported.connect(self._confirm)

    def show_plan(self, planned: Export | None, problem: str) -> None:
        draft = self._state.draft
        self.formats[draft.format].setChecked(True)
        self._help.setText(FORMATS[draft.format].help)
        if not self.folder.isModified():
            self.folder.setText(self._state.targets.shown(draft.folder) if draft.folder else "")
        self.folder.setToolTip(tip(str(draft.folder or "")))
        self.on_save.setChecked(draft.on_save)
        self.status.setText(self._status_text(planned) if planned and draft.folder else "")
        self.status.ink = colours().warning if planned and planned.counts["foreign"] else colours().muted
        self.problem.setText(sentence(problem))
        self.problem.setVisible(bool(problem))

    def _status_text(self, planned: Export) -> str:
        pending = [(planned.counts[key], words) for key, words in _PENDING.items() if planned.counts[key]]
        if pending:
            (first, words), *rest = pending
            return ", ".join([f"{_files(first)} {words}", *(f"{count} {words}" for count, words in rest)])
        if self._state.draft != self._state.stored:
            return "Up to date. Export to remember these settings"
        just_written = self._written and self._confirmation.isActive()
        return f"Exported {_files(self._written)}" if just_written else "Up to date"

    def _confirm(self, done: Export) -> None:
        if done.target.place == self._state.draft.place:
            self._written = len(done.files) - done.counts["unchanged"]
            self._confirmation.start()

    def _choose_format(self, name: str, checked: bool) -> None:
        if checked and name != self._state.draft.format:
            self._state.choose_format(name)

    def _take_typed_folder(self) -> None:
        if self.folder.isModified():
            self.folder.setModified(False)
            text = self.folder.text().strip()
            self._state.choose_folder(None)  # A path that is refused must not leave the old one.
            with reporting(self._state.document):
                base = self._state.targets.project
                self._state.choose_folder(real_path(text, base) if text else None)

    def _browse(self) -> None:
        start = self._state.draft.folder or self._state.targets.project or ""
        if folder := QFileDialog.getExistingDirectory(self, "Folder to export to", str(start)):
            self.folder.setModified(False)
            self._state.choose_folder(Path(folder).resolve())

    def _export(self) -> None:
        with reporting(self._state.document):
            self._take_typed_folder()
            self._state.preview()  # A refusal comes before any dialog.
            if not self._state.draft.folder:
                self._browse()
            if self._state.draft.folder:
                self._state.export(self._state.draft)

    def _set_on_save(self, on_save: bool) -> None:
        with reporting(self._state.document):
            self._state.set_on_save(on_save)

    def _forget(self) -> None:
        with reporting(self._state.document):
            self._state.forget()

    def _list_remembered(self) -> None:
        state = self._state
        menu = self.remembered.menu()
        menu.clear()
        for target in state.remembered:
            assert target.folder is not None
            text = f"{FORMATS[target.format].title} to {state.targets.shown(target.folder)}"
            text = one_line(text.replace("&", "&&")) + (", on save" if target.on_save else "")
            action = menu.addAction(text, partial(state.set_draft, target))
            action.setCheckable(True)
            action.setChecked(target == state.stored)
        if not state.remembered:
            menu.addAction("Each export that you make is listed here").setEnabled(False)
        menu.addSeparator()
        menu.addAction("&Forget this export", self._forget).setEnabled(state.stored is not None)


def _files(count: int) -> str:
    return "1 file" if count == 1 else f"{count} files"
