"""The left of the tab, where the user says what to vary, and how thoroughly."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QTreeWidgetItem, QWidget

from workbench.features.explore.grids import read_axis
from workbench.features.explore.sensitivities import StudySettings
from workbench.features.explore.ui.state import AxisChoice, ExploreState
from workbench.gui.theme import GAP, TIGHT, WIDE
from workbench.gui.widgets.basic import Caption, enable, label, tip
from workbench.gui.widgets.inputs import Picker, ValueBox
from workbench.gui.widgets.layouts import column, panel, row
from workbench.gui.widgets.pickers import Chooser
from workbench.gui.widgets.tables import Checklist, is_ticked, tick
from workbench.model.costs import Cost
from workbench.model.game import LETTERS, Game
from workbench.model.knobs import Knob, owners_of

# The counts that are offered for each option, by what a match costs.
_COUNTS: dict[str, dict[Cost, tuple[int, ...]]] = {
    "steps": dict.fromkeys(Cost, (6, 11, 21, 41)),
    "matches": {
        Cost.LOW: (200, 1_000, 5_000, 10_000, 100_000),
        Cost.MEDIUM: (100, 400, 1_000, 5_000),
        Cost.HIGH: (20, 100, 400, 1_000),
    },
    "samples": {Cost.LOW: (128, 512, 2_048, 8_192), Cost.MEDIUM: (32, 128, 512), Cost.HIGH: (32, 128, 512)},
    "setting_matches": {
        Cost.LOW: (16, 64, 256, 1_024),
        Cost.MEDIUM: (4, 16, 64, 256),
        Cost.HIGH: (4, 8, 16, 64),
    },
}


def _headings(game: Game) -> dict[str, str]:
    """Where one role is the player's, calling the other a player too would mislead."""
    names = [f"Player {LETTERS[side]}" for side in game.sides]
    if game.player_side is not None:
        names = [game.role(side).brains[0].label for side in game.sides]
    return dict(zip(owners_of(game), (*names, "Rules"), strict=True))


class CountPicker(Picker):
    def __init__(self, state: ExploreState, option: str, name: str, about: str) -> None:
        super().__init__(name, lambda: state.choose(**{option: self.currentData()}), about)
        self._state = state
        self._option = option
        self.setFixedWidth(80)
        self.line = row(Caption(name, "muted"), self, spacing=TIGHT)
        state.backend.cost_changed.connect(self._list)
        self._list()

    def _list(self) -> None:
        chosen = getattr(self._state.options, self._option)
        self.clear()
        for count in sorted({*_COUNTS[self._option][self._state.backend.cost], chosen}):
            self.addItem(f"{count:,}", count)
        self.setCurrentIndex(self.findData(chosen))


class AxisOptions(QWidget):
    def __init__(self, state: ExploreState, option: str, optional: bool) -> None:
        super().__init__()
        self._state = state
        self._option = option
        self._nothing = [("Nothing", "", "")] if optional else []
        self._along = AxisChoice()
        self.picker = Chooser(f"Parameter {option}", on_choice=lambda key: self._ask(AxisChoice(key)))
        about = "Empty the box to go back to the end of the slider."
        self.low = ValueBox(52, f"Low end {option}", partial(self._type, "low"), about)
        self.high = ValueBox(52, f"High end {option}", partial(self._type, "high"), about)
        self._unit = Caption(style="small")
        self._range = panel(row(self.low, label("to", "muted"), self.high, self._unit, spacing=TIGHT))
        self.setLayout(column(label(option.capitalize(), "heading"), self.picker, self._range, spacing=TIGHT))

    def show_choice(self, knobs: list[Knob], chosen: tuple[Knob, AxisChoice] | None) -> None:
        knob, self._along = chosen or (None, AxisChoice())
        headings = _headings(self._state.backend.game)
        groups: dict[str, list[tuple[str, str, str]]] = {heading: [] for heading in headings.values()}
        for each in knobs:
            groups[headings[each.owner]].append((each.title, each.key, each.parameter.help))
        self.picker.offer({"": self._nothing} | groups, self._along.key)
        about = (knob.title, knob.parameter.help) if knob else ("Pick one for a heat map.",)
        self.picker.setToolTip(tip(*about))
        self._range.setVisible(knob is not None and knob.is_number)
        if knob and knob.is_number:
            ends = read_axis(knob, steps=2).values
            self.low.show_text(self._along.low or knob.show(ends[0]))
            self.high.show_text(self._along.high or knob.show(ends[-1]))
            self._unit.setText(knob.parameter.unit)

    def _type(self, end: str, text: str) -> None:
        self._ask(self._along._replace(**{end: text.strip()}))

    def _ask(self, along: AxisChoice) -> None:
        self._state.choose(**{self._option: along})


class SweepOptions(QWidget):
    def __init__(self, state: ExploreState) -> None:
        super().__init__()
        self._state = state
        self.across = AxisOptions(state, "across", optional=False)
        self.up = AxisOptions(state, "up", optional=True)
        self.steps = CountPicker(state, "steps", "Steps", "Values along a number's range.")
        self.matches = CountPicker(state, "matches", "Matches", "At each point.")
        self.judged = QCheckBox("Judge by the design")
        self.judged.setToolTip(tip("Also play each point as the design's targets ask."))
        self.judged.clicked.connect(lambda ticked: state.choose(judged=ticked))
        counts = column(self.steps.line, self.matches.line, spacing=TIGHT)
        self.setLayout(column(self.across, self.up, counts, self.judged, None, spacing=WIDE))
        self.setFocusProxy(self.across.picker)

    def refresh(self) -> None:
        knobs = list(self._state.sweepable.values())
        design = self._state.document.design
        across, up = (*self._state.swept, None, None)[:2]
        self.across.show_choice(knobs, across)
        self.up.show_choice([knob for knob in knobs if not across or knob != across[0]], up)
        enable(self.judged, design is not None and bool(design.goals))
        self.judged.setChecked(self.judged.isEnabled() and self._state.options.judged)


class SensitivityOptions(QWidget):
    def __init__(self, state: ExploreState) -> None:
        super().__init__()
        self._state = state
        self._items: dict[Knob, QTreeWidgetItem] = {}
        self.list = Checklist("Parameters to rank")
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.itemChanged.connect(self._choose)
        declared = StudySettings.parameters()
        self.samples = CountPicker(state, "samples", "Samples", declared["samples"].help)
        self.matches = CountPicker(state, "setting_matches", "Matches", declared["matches"].help)
        self.together = QCheckBox("Whole ranges, together")
        self.together.setChecked(state.options.together)
        about = "Draw all the ticked parameters at random, wherever their sliders stand, for Sobol indices."
        self.together.setToolTip(tip(about))
        self.together.clicked.connect(lambda ticked: state.choose(together=ticked))
        counts = column(self.samples.line, self.matches.line, self.together, spacing=TIGHT)
        parameters = column(label("Parameters", "heading"), self.list, spacing=TIGHT)
        self.setLayout(column(parameters, counts, spacing=GAP))
        self.setFocusProxy(self.list)

    def refresh(self) -> None:
        knobs = self._state.knobs
        studied = set(self._state.studied)
        self.list.blockSignals(True)
        if knobs != list(self._items):
            self.list.clear()
            self._items = {knob: self.list.add_row(knob.title) for knob in knobs}
            for knob, item in self._items.items():
                title = f"{_headings(self._state.backend.game)[knob.owner]}: {knob.parameter.title}"
                item.setToolTip(0, tip(title, knob.parameter.help))
        for knob, item in self._items.items():
            tick(item, knob in studied)
        self.list.blockSignals(False)

    def _choose(self) -> None:
        ticked = (knob.key for knob, item in self._items.items() if is_ticked(item))
        self._state.choose(factors=frozenset(ticked))
