"""The targets against one opponent, or against all, each with what the sliders now give."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.features.design.scorecards import Scorecard
from workbench.features.design.ui.edits import band_around, moved_end, new_opponent, read_amount
from workbench.features.design.ui.parts import TITLE_WIDTH, Ends, RowList, Section, gauge_options
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.targets import BandPicture, WrittenTarget, verdict_colour, verdict_icon
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets.basic import Caption, commit_typing, enable, icon_button, label, tip
from workbench.gui.widgets.layouts import row
from workbench.gui.widgets.pickers import SCOPE_TITLES, Chooser, Option
from workbench.model.designs import Band, Design, Opponent, Targets
from workbench.model.errors import InputError
from workbench.model.game import LETTERS
from workbench.model.gauges import Gauge
from workbench.model.presets import Preset
from workbench.stats.wording import value_text
from workbench.storage.presets import PresetEntry


class TargetGroup(Section):
    def __init__(self, state: DesignState, opponent: int | None = None) -> None:
        """Without an `opponent`, they are the shared ones."""
        super().__init__(state.document)
        self._state = state
        self._opponent = opponent
        self.rows: RowList[Gauge, TargetRow] = RowList(partial(TargetRow, self))
        self.adder = Chooser("Add a target", "Add a target…", on_choice=self._add)
        self._hint = label(style="small")
        self.fill(row(*self._heading(), None, self.adder, spacing=TIGHT), self.rows, self._hint, self.problem)

    def _heading(self) -> list[QWidget]:
        return [label("Against every opponent", "heading")]

    @property
    def _targets(self) -> Targets:
        return (self.design if self._opponent is None else self.design.opponents[self._opponent]).targets

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        self.rows.keep(self._targets)
        for gauge, band in self._targets.items():
            self.rows.of[gauge].show_target(WrittenTarget(self._opponent, gauge, band))
        self._hint.setText("Only those against every opponent." if design.targets else "No targets yet.")
        self._hint.setVisible(not self._targets)
        self.adder.offer(gauge_options(design, self._targets))

    def show_card(self, card: Scorecard | None, veiled: bool) -> None:
        for target_row in self.rows.of.values():
            target_row.show_card(card, veiled)

    def move_end(self, gauge: Gauge, end: str, text: str) -> None:
        with self.showing_refusal():
            value = read_amount(gauge, text) if text else None
            band = moved_end(self._targets[gauge], end, value, Band(0, 1) if gauge.metric.share else Band())
            if band == Band():
                raise InputError(f"{gauge.label} needs a min or a max; to do without it, remove it")
            self._set_targets(f"change the target for {gauge.label}", {**self._targets, gauge: band})

    def remove(self, gauge: Gauge) -> None:
        self.adder.setFocus()  # This comes first, as it enters whatever is being typed.
        others = {key: band for key, band in self._targets.items() if key != gauge}
        self._set_targets("remove a target", others)

    def _add(self, gauge: Gauge) -> None:
        card = self._state.scoring.card
        every = enumerate(card.readings if card else ())
        readings = [each for number, each in every if self._opponent in (None, number)]
        values = [value for each in readings if (value := each.estimate(gauge).value) is not None]
        self._set_targets("add a target", {**self._targets, gauge: band_around(gauge.metric, values)})
        if added := self.rows.of.get(gauge):
            added.ends.boxes["min"].setFocus(Qt.FocusReason.TabFocusReason)

    def _set_targets(self, what: str, targets: Targets) -> None:
        self.edit(what, targets=targets)


class OpponentGroup(TargetGroup):
    _opponent: int

    def _heading(self) -> list[QWidget]:
        self.presets = Chooser("Opponent", on_choice=self._replace)
        self.presets.setMinimumContentsLength(14)
        self.watch_button = icon_button("replay", "Watch this opponent", self._watch)
        self.remove_button = icon_button("close", "Remove this opponent and its targets", self._remove)
        return [label("Against", "heading"), self.presets, self.watch_button, self.remove_button]

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        preset = design.opponents[self._opponent].preset
        own = {"": [(preset.name, preset, preset.notes)]}
        self.presets.offer(own | opponent_options(design, self._state.files.entries), preset)
        enable(self.remove_button, len(design.opponents) > 1)
        self.watch_button.setToolTip(f"Watch it: put it on {LETTERS[1 - design.side]}, with any fixed rules")

    def _set_targets(self, what: str, targets: Targets) -> None:
        self._swap(what, replace(self.design.opponents[self._opponent], targets=targets))

    def _replace(self, preset: Preset) -> None:
        opponents = self.design.opponents
        if preset != opponents[self._opponent].preset:
            self._swap("change an opponent", replace(new_opponent(preset, opponents), targets=self._targets))

    def _remove(self) -> None:
        commit_typing()
        self._swap("remove an opponent")

    def _swap(self, what: str, *replacements: Opponent) -> None:
        opponents = list(self.design.opponents)
        opponents[self._opponent : self._opponent + 1] = replacements
        self.edit(what, opponents=tuple(opponents))

    def _watch(self) -> None:
        if design := self.document.design:
            setup = self.document.setup.with_preset(1 - design.side, design.opponents[self._opponent].preset)
            self.document.edit(setup.with_rules(design.all_rules), "watch an opponent")
            self._state.page_wanted.emit("Tune")


class TargetRow(QWidget):
    def __init__(self, group: TargetGroup, gauge: Gauge) -> None:
        super().__init__()
        metric = gauge.metric
        title = label(gauge.label, wrap=True, width=TITLE_WIDTH)
        title.setToolTip(tip(gauge.label, metric.help, gauge.name))
        unit = "%" if metric.share else metric.unit
        self.ends = Ends(gauge.label, unit, partial(group.move_end, gauge), ("min", "max"))
        self.picture = BandPicture()
        self.value = Caption(right=True)
        self.value.setFixedWidth(60)
        self._mark = label(width=14)
        self.verdict = Caption(style="small")
        self.verdict.setFixedWidth(58)
        about = f"Remove the target for {gauge.label}"
        self.remove_button = icon_button("close", about, lambda: group.remove(gauge))
        parts = title, self.ends, self.picture, self.value, self._mark, self.verdict, self.remove_button
        self.setLayout(row(*parts, spacing=TIGHT))

    def show_target(self, target: WrittenTarget) -> None:
        self.picture.target = target
        self.ends.show_ends(target.band.to_dict(), 100 if target.gauge.metric.share else 1)

    def show_card(self, card: Scorecard | None, veiled: bool) -> None:
        target = self.picture.target
        lines = target.lines(card) if card and card.matches else []
        self.picture.lines = lines
        self.update()
        for part in self.picture, self.value, self._mark:
            enable(part, not veiled)
        self.setToolTip(tip(*target.about(card)) if card else "")
        self.value.setText(value_text(target.gauge.metric, lines[0].bounds) if lines else "")
        self.verdict.setText(lines[0].verdict if lines else "")
        if lines:
            self.verdict.ink = colours().border if veiled else verdict_colour(lines[0].verdict)
            self._mark.setPixmap(verdict_icon(lines[0].verdict).pixmap(14))
        else:
            self._mark.clear()


def opponent_options(design: Design, entries: list[PresetEntry]) -> dict[str, list[Option]]:
    """Lists the presets that can play the other side, and are not opponents yet."""
    brains = design.game.role(1 - design.side).brains
    taken = [each.preset.path for each in design.opponents]
    return {
        heading: [
            (preset.name, preset, preset.notes)
            for entry in entries
            if (preset := entry.preset) and entry.scope == scope
            if preset.behaviour.brain in brains and entry.path not in taken
        ]
        for scope, heading in SCOPE_TITLES.items()
    }
