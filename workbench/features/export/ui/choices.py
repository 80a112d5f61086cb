"""The left of the Export tab: which presets to export, and what the user's code calls their values."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem, QWidget

from workbench.features.export.formats import FORMATS
from workbench.features.export.formats.sheets import RULE
from workbench.features.export.ui.preview import code_font
from workbench.features.export.ui.state import ExportState
from workbench.gui.theme import GAP, TIGHT, colours, font
from workbench.gui.widgets.basic import Caption, icon_button, label, line_edit, tip
from workbench.gui.widgets.layouts import Card, column, panel, row, scrolling
from workbench.gui.widgets.pickers import SCOPE_TITLES
from workbench.gui.widgets.tables import Checklist, is_ticked, tick
from workbench.model.errors import InputError
from workbench.model.presets import Preset
from workbench.storage.lookup import Scope
from workbench.storage.presets import PresetEntry

_LABEL_WIDTH = 112


class PresetsCard(Card):
    def __init__(self, state: ExportState) -> None:
        super().__init__()
        self._state = state
        self._listed: object = None
        self._chosen: dict[str | Path, Preset | None] = {}  # A preset that is not found is None.
        self._rows: list[tuple[QTreeWidgetItem, PresetEntry | str | Path]] = []
        self.table = Checklist("Presets to export", [92])
        self.table.itemChanged.connect(self._choose)
        self._count = Caption(style="small", right=True)
        self._changes = label(style="small", wrap=True)
        drop = icon_button("close", "Export them as saved", lambda: state.edit(changes={}))
        self._changes_row = panel(row(self._changes, drop))
        self.fill(row(label("Presets", "heading"), self._count), self.table, self._changes_row)

    @property
    def ticked(self) -> list[Preset]:
        a = [self._state.document.setup.as_preset(0)] if self._state.draft.sliders else []
        return [*a, *filter(None, self._chosen.values())]

    def refresh(self) -> None:
        draft = self._state.draft
        setup = self._state.document.setup
        self._chosen = {reference: self._find(reference) for reference in draft.presets}
        in_library = [entry.path for entry in self._state.files.entries]
        others = [key for key, preset in self._chosen.items() if not preset or preset.path not in in_library]
        self.table.blockSignals(True)
        listing = self._state.files.entries, others
        if listing != self._listed:
            self._listed = listing
            self._list(*listing)
        self._sliders.setText(1, setup.matchup.players[0].brain.label)
        self._sliders.setToolTip(0, tip(f"{setup.title(0)}, as the sliders now stand."))
        tick(self._sliders, draft.sliders)
        for item, source in self._rows:
            tick(item, self._reference(source) in draft.presets)
        self.table.blockSignals(False)
        self._count.setText(f"{len(draft.presets) + draft.sliders} chosen")
        self._changes.setText("Set in each: " + ", ".join(f"{k} = {v}" for k, v in draft.changes.items()))
        self._changes_row.setVisible(bool(draft.changes))

    def _list(self, entries: list[PresetEntry], others: list[str | Path]) -> None:
        self.table.clear()
        self._sliders = self._add("The sliders of A" if self._state.draft.game.seats > 1 else "The sliders")
        self._rows = []
        scope = ""
        self.table.setCurrentItem(self._sliders)
        for entry in entries:
            if preset := entry.preset:
                if entry.scope != scope:
                    scope = entry.scope
                    self._add_heading(SCOPE_TITLES[scope])
                about = preset.name, preset.notes, str(entry.path)
                self._rows.append((self._add(preset.name, preset.behaviour.brain.label, *about), entry))
        if others:
            self._add_heading("Elsewhere")
        for reference in others:
            found = self._chosen[reference]
            brain = found.behaviour.brain.label if found else "Unreadable"
            self._rows.append((self._add(Path(reference).name, brain, str(reference)), reference))

    def _add(self, text: str, brain: str = "", *about: str) -> QTreeWidgetItem:
        item = self.table.add_row(text)
        item.setText(1, brain)
        item.setForeground(1, QColor(colours().muted))
        item.setToolTip(0, tip(*about))
        return item

    def _add_heading(self, text: str) -> None:
        item = self._add(text)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFirstColumnSpanned(True)
        item.setFont(0, font(11))
        item.setForeground(0, QColor(colours().muted))

    def _choose(self) -> None:
        presets = tuple(self._reference(source) for item, source in self._rows if is_ticked(item))
        self._state.edit(presets=presets, sliders=is_ticked(self._sliders))

    def _reference(self, source: PresetEntry | str | Path) -> str | Path:
        """A preset from outside the project goes by its name, since its path holds on this machine only."""
        if not isinstance(source, PresetEntry):
            return source
        chosen = (key for key, preset in self._chosen.items() if preset == source.preset)
        by_name = source.scope is not Scope.PROJECT and self._find(source.path.stem) == source.preset
        return next(chosen, source.path.stem if by_name else source.path)

    def _find(self, reference: str | Path) -> Preset | None:
        with suppress(InputError):  # The plan reports it.
            return self._state.find(reference)
        return None


class NamesCard(Card):
    """Each parameter and rule of the game has a box, which is on show while a chosen preset has it."""

    def __init__(self, state: ExportState) -> None:
        super().__init__()
        self._state = state
        self._form = column(spacing=TIGHT)
        self._lines: dict[QLineEdit, QWidget] = {}
        about_class = "The class that holds a preset's values."
        self.class_box = self._add("Class", about_class, lambda name: state.edit(class_name=name))
        brains = state.draft.game.brains.values()
        parameters = {name: item for brain in brains for name, item in brain.params.parameters().items()}
        parameters |= {RULE + name: item for name, item in state.draft.game.rules.parameters().items()}
        self.boxes = {
            name: self._add(item.title, item.help, partial(self._name_field, name))
            for name, item in parameters.items()
        }
        self._hint = label(style="small", wrap=True)
        area = scrolling(panel(column(self._form, self._hint, None)))
        area.setObjectName("inset")
        self.fill(label("Names in your code", "heading"), area, spacing=GAP)

    def show_presets(self, presets: list[Preset]) -> None:
        draft = self._state.draft
        format = FORMATS[draft.format]
        used = {key for preset in presets for key in preset.values}
        self._lines[self.class_box].setVisible(format.has_class)
        default = format.default_class_name(draft.game, (preset.behaviour.brain for preset in presets))
        _show(self.class_box, draft.class_name, default, format.checked_class_name)
        for name, box in self.boxes.items():
            self._lines[box].setVisible(name in used)
            default = format.default_field_name(name, used)
            _show(box, draft.fields.get(name, ""), default, format.language.checked)
        nothing_to_name = "Tick a preset that has parameters to name them."
        self._hint.setText("Type over a name to match your code." if used else nothing_to_name)

    def _add(self, title: str, help: str, rename: Callable[[str], None]) -> QLineEdit:
        box = line_edit(purpose=f"Name for {title}")
        box.setFont(code_font())
        box.textEdited.connect(lambda text: rename(text.strip()))
        caption = label(title, wrap=True, width=_LABEL_WIDTH)
        caption.setToolTip(tip(title, help))
        self._lines[box] = panel(row(caption, box))
        self._form.addWidget(self._lines[box])
        return box

    def _name_field(self, parameter: str, name: str) -> None:
        fields = {**self._state.draft.fields, parameter: name}
        self._state.edit(fields={key: text for key, text in fields.items() if text})


def _show(box: QLineEdit, name: str, default: str, check: Callable[[str], str]) -> None:
    if box.text().strip() != name:
        box.setText(name)
    box.setPlaceholderText(default)
    refused = True
    with suppress(InputError):  # The plan reports it.
        refused = not check(name or default)
    if box.property("refused") != refused:
        box.setProperty("refused", refused)
        box.style().polish(box)
