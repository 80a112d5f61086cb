"""Shows what applying or undoing would change, and writes it once the user agrees."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from workbench.features.apply.api import write_patch
from workbench.features.apply.patches import Patch, PatchedValue
from workbench.features.apply.planning import plan_patch, plan_undo
from workbench.features.apply.wording import NOTHING_TO_DO, RELOAD, done_text, edits_text, extent, value_rows
from workbench.features.export.ui.preview import CodeView
from workbench.gui.theme import WIDE
from workbench.gui.widgets.basic import label, one_line, push_button, sentence, tip
from workbench.gui.widgets.layouts import column, row
from workbench.gui.widgets.tables import TextTable
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.model.presets import Preset

_SMALL, _LARGE = QSize(460, 120), QSize(760, 560)  # It is small while it has no diff to show.
_MOST_ROWS = 7  # The table scrolls beyond this, to leave room for the diff.


class ApplyDialog(QDialog):
    """Without a preset, it undoes the last apply. It holds no session, since writing reloads the game."""

    def __init__(self, game: Game, preset: Preset | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._game = game
        self._preset = preset
        self._patch: Patch | None = None
        self.heading = label(style="heading", wrap=True)
        self.values = TextTable(["Value", "Before", "After"], (120, 120), "The values that change")
        self.values.setSelectionMode(TextTable.SelectionMode.NoSelection)
        self.diff = CodeView("The changes to the files", "")
        self.notes = label(style="muted", wrap=True)
        self.problem = label(style="problem", wrap=True)
        self.keep = QCheckBox("Keep what I have edited in the project")
        self.keep.setChecked(True)
        self.keep.toggled.connect(self._plan)
        self.undo_button = push_button("Undo…", self._plan_undo, "See what going back would change.")
        self.close_button = push_button("Cancel", self.reject)
        self.write_button = push_button("", self._write, style="primary")
        buttons = row(self.keep, self.undo_button, None, self.close_button, self.write_button)
        parts = self.heading, self.values, self.diff, self.notes, self.problem, buttons
        layout = column(*parts, margins=WIDE)
        layout.setStretchFactor(self.diff, 1)
        self.setLayout(layout)
        self._plan()
        self.resize(_SMALL if self.diff.isHidden() else _LARGE)

    def _plan(self) -> None:
        preset = self._preset
        self.setWindowTitle("Apply to project" if preset else "Undo the last apply")
        self.write_button.setText("Write the files" if preset else "Put them back")
        patch, problem = None, ""
        edits: tuple[PatchedValue, ...] = ()
        try:
            patch = plan_patch(self._game, preset, {}) if preset else plan_undo(self._game)
            if preset and (edits := patch.edits):
                if self.keep.isChecked():
                    patch = plan_patch(self._game, preset, {each.key: each.before for each in edits})
                else:
                    problem = edits_text(patch)
        except InputError as error:
            patch, problem = None, str(error)
        self.keep.setVisible(bool(edits))
        kept = [f"You have since changed {each.key} in the project, and it stays." for each in edits]
        # The notes of a tuning say whether it was confirmed. Those of a file may be about other values.
        about = [preset.notes] if preset and preset.notes and not preset.path else []
        self._show_patch(patch, about + ([] if problem else kept))
        self._show_problem(problem)

    def _plan_undo(self) -> None:
        self._preset = None
        self._plan()

    def _show_patch(self, patch: Patch | None, notes: list[str]) -> None:
        self._patch = patch
        has_work = bool(patch and patch.files)
        self.values.clear()
        if patch is None:
            self.heading.setText("Nothing can be written.")
        else:
            verb = "puts back" if patch.undoes else "changes"
            self.heading.setText(
                f"This {verb} {extent(patch)} of {patch.project.name}." if has_work else NOTHING_TO_DO
            )
            notes = [*notes, *patch.notes]
            for key, before, after, at in value_rows(patch):
                item = self.values.add_row(one_line(f"{key}  ({at})"))
                item.setText(1, one_line(before))
                item.setText(2, after)
                item.setToolTip(0, tip(key, at))
        self.values.ensurePolished()
        rows = min(_MOST_ROWS, self.values.topLevelItemCount())
        self.values.setFixedHeight(
            self.values.header().sizeHint().height() + rows * self.values.sizeHintForRow(0) + 2
        )
        self.values.setVisible(bool(rows))
        self.diff.show_code(patch.diff if patch else "", "diff")
        self.diff.setVisible(has_work or self.isVisible())
        if has_work and self.isVisible():
            self.resize(self.size().expandedTo(_LARGE))
        self._show_notes(notes)
        self._show_buttons(can_write=has_work or bool(patch and patch.undoes), can_undo=False)

    def _show_notes(self, notes: list[str]) -> None:
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))

    def _show_problem(self, problem: str) -> None:
        self.problem.setText(sentence(problem))
        self.problem.setVisible(bool(problem))

    def _show_buttons(self, can_write: bool, can_undo: bool) -> None:
        self.close_button.setText("Cancel" if can_write else "Close")
        self.write_button.setVisible(can_write)
        self.undo_button.setVisible(can_undo)
        usual = self.write_button if can_write else self.close_button
        usual.setDefault(True)
        usual.setFocus()

    def _write(self) -> None:
        patch = self._patch
        assert patch is not None
        try:
            write_patch(patch)
        except InputError as error:
            self._plan()  # The diff is then of the files as they are now.
            self._show_problem(str(error))
        else:
            self.heading.setText(done_text(patch))
            self.keep.hide()
            self._show_notes([*patch.notes, RELOAD])
            self._show_problem("")
            self._show_buttons(can_write=False, can_undo=not patch.undoes)
