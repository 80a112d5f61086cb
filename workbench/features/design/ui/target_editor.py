"""The targets of one opponent, of one scenario or of the whole design, with what the sliders now give."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.features.design.scorecards import Scorecard
from workbench.features.design.ui.edits import band_around, moved_end, new_opponent, read_amount
from workbench.features.design.ui.parts import (
    STATISTIC_WIDTH,
    TITLE_WIDTH,
    USUAL_STATISTICS,
    Ends,
    RowList,
    Section,
    StatisticChooser,
    gauge_options,
)
from workbench.features.design.ui.rule_editor import RuleList
from workbench.features.design.ui.sliders import put_in_arena
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.targets import (
    BandPicture,
    TargetPlace,
    WrittenTarget,
    brief_text,
    present_values,
    verdict_colour,
    verdict_icon,
)
from workbench.gui.theme import TIGHT, colours, font
from workbench.gui.widgets.basic import (
    Caption,
    commit_typing,
    enable,
    icon_button,
    label,
    one_line,
    release_focus,
    tip,
)
from workbench.gui.widgets.inputs import ValueBox
from workbench.gui.widgets.layouts import Item, row
from workbench.gui.widgets.pickers import SCOPE_TITLES, Chooser, Option
from workbench.model.designs import Band, Design, Opponent, Scenario, Targets
from workbench.model.errors import InputError
from workbench.model.game import LETTERS
from workbench.model.gauges import Gauge
from workbench.model.presets import Preset
from workbench.stats.wording import value_text
from workbench.storage.presets import PresetEntry


class TargetGroup(Section):
    """By itself it has the design's shared targets."""

    def __init__(self, state: DesignState, place: TargetPlace | None = None) -> None:
        super().__init__(state.document)
        self._state = state
        self.place = place or TargetPlace()
        self.rows: RowList[Gauge, TargetRow] = RowList(partial(TargetRow, self))
        self.adder = Chooser("Add a target", "Add a target…", on_choice=self._add)
        self._hint = label(style="small")
        heading = row(*self._heading(), self.adder, spacing=TIGHT)
        self.fill(heading, *self._above_targets(), self.rows, self._hint, self.problem)

    def _heading(self) -> list[Item]:
        self._where = Caption(style="small")
        return [
            label("Against every opponent" if self.document.setup.game.seats > 1 else "Targets", "heading"),
            self._where,
        ]

    def _above_targets(self) -> list[Item]:
        return []

    def _show_heading(self) -> None:
        """Beside scenarios, it says which values of their rules these targets are checked under."""
        design = self._state.scoring.design or self.design
        names = dict.fromkeys(name for each in self.design.scenarios for name in each.rules)
        rules = (design.game.rules.parameters()[name] for name in names)
        values = ", ".join(f"{each.title} {each.show(design.all_rules[each.name])}" for each in rules)
        self._where.setText(f" outside the scenarios, with {values}" if values else "")

    @property
    def _targets(self) -> Targets:
        return self.place.targets(self.design)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        self._show_heading()
        self.rows.keep(self._targets)
        for gauge, band in self._targets.items():
            self.rows.of[gauge].show_target(WrittenTarget(self.place, gauge, band))
        is_covered = design.targets and self.place.opponent is not None
        self._hint.setText("Only those against every opponent." if is_covered else "No targets yet.")
        self._hint.setVisible(not self._targets)
        free = map(self._first_free, self._state.gauges_of(design.side))
        self.adder.offer(gauge_options(design, [gauge for gauge in free if gauge]))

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

    def change_statistic(self, old: Gauge, new: Gauge) -> None:
        commit_typing()
        with self.showing_refusal():
            if new != old and new in self._targets:
                self.rows.of[old].show_target(self.rows.of[old].picture.target)
                raise InputError(f"{new.label} has a target here already; change that one")
            targets = {new if gauge == old else gauge: band for gauge, band in self._targets.items()}
            self._set_targets(f"change the target for {old.label}", targets)
        if (changed := self.rows.of.get(new)) and changed.statistic and old not in self.rows.of:
            changed.statistic.setFocus()
            self.look_at(new)

    def look_at(self, gauge: Gauge) -> None:
        self._state.reaching.look_at((self.place, gauge))

    def remove(self, gauge: Gauge) -> None:
        self.adder.setFocus()  # This comes first, as it enters whatever is being typed.
        others = {key: band for key, band in self._targets.items() if key != gauge}
        self._set_targets("remove a target", others)

    def _first_free(self, mean: Gauge) -> Gauge | None:
        """An amount may have a target for each of its statistics."""
        statistics = [None] if mean.metric.share else USUAL_STATISTICS
        gauges = (replace(mean, percentile=each) for each in statistics)
        return next((gauge for gauge in gauges if gauge not in self._targets), None)

    def _add(self, gauge: Gauge) -> None:
        values = []
        if card := self._state.scoring.card:  # A place without targets may not have been played.
            values = present_values(card, gauge, self.place.conditions(card.design))
            values = values or present_values(card, gauge, card.design.played)
        self._set_targets("add a target", {**self._targets, gauge: band_around(gauge.metric, values)})
        if added := self.rows.of.get(gauge):
            added.ends.boxes["min"].setFocus(Qt.FocusReason.TabFocusReason)

    def _set_targets(self, what: str, targets: Targets) -> None:
        self.edit(what, targets=targets)


class OpponentGroup(TargetGroup):
    def __init__(self, state: DesignState, number: int) -> None:
        super().__init__(state, TargetPlace(number))
        self._opponent = number

    def _heading(self) -> list[Item]:
        self.presets = Chooser("Opponent", on_choice=self._replace)
        self.presets.setMinimumContentsLength(14)
        self.watch_button = icon_button("replay", "Watch this opponent", self._watch)
        self.remove_button = icon_button("close", "Remove this opponent and its targets", self._remove)
        return [label("Against", "heading"), self.presets, self.watch_button, self.remove_button, None]

    def _show_heading(self) -> None:
        design = self.design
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
        if design := self._state.scoring.design:
            setup = self.document.setup.with_preset(1 - design.side, design.opponents[self._opponent].preset)
            self.document.edit(setup.with_rules(design.all_rules), "watch an opponent")
            self._state.page_wanted.emit("Tune")


class ScenarioGroup(TargetGroup):
    def __init__(self, state: DesignState, number: int) -> None:
        super().__init__(state, TargetPlace(scenario=number))
        self._number = number

    @property
    def _scenario(self) -> Scenario:
        return self.design.scenarios[self._number]

    def _heading(self) -> list[Item]:
        self.name = ValueBox(TITLE_WIDTH, "Name of the scenario", self._rename)
        self.name.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.name.setFont(font(13, True))
        self.watch_button = icon_button(
            "replay", "Watch this scenario: put its rules in the arena", self._watch
        )
        self.remove_button = icon_button("close", "Remove this scenario and its targets", self._remove)
        self.rules = RuleList(self, "Set a rule", lambda what, rules: self._change(what, rules=rules))
        return [self.name, self.watch_button, self.remove_button, None, self.rules.adder]

    def _above_targets(self) -> list[Item]:
        return [self.rules]

    def _show_heading(self) -> None:
        self.name.show_text(self._scenario.name)
        self.rules.show_rules(self._scenario.rules)

    def _set_targets(self, what: str, targets: Targets) -> None:
        self._change(what, targets=targets)

    def _rename(self, text: str) -> None:
        self._change("rename a scenario", name=one_line(text))

    def _change(self, what: str, **changes: Any) -> None:
        self._swap(what, replace(self._scenario, **changes))

    def _remove(self) -> None:
        commit_typing()
        release_focus(self)
        self._swap("remove a scenario")

    def _swap(self, what: str, *replacements: Scenario) -> None:
        scenarios = list(self.design.scenarios)
        scenarios[self._number : self._number + 1] = replacements
        self.edit(what, scenarios=tuple(scenarios))

    def _watch(self) -> None:
        commit_typing()
        put_in_arena(self.document, self._scenario)
        self._state.page_wanted.emit("Tune")


class TargetRow(QWidget):
    def __init__(self, group: TargetGroup, gauge: Gauge) -> None:
        super().__init__()
        metric = gauge.metric
        self.statistic = None if metric.share else StatisticChooser(partial(group.change_statistic, gauge))
        width = TITLE_WIDTH - (STATISTIC_WIDTH + TIGHT if self.statistic else 0)
        title = label(gauge.mean.label, wrap=True, width=width)
        title.setToolTip(tip(gauge.label, metric.help, gauge.name))
        unit = "%" if metric.share else metric.unit
        self.ends = Ends(gauge.label, unit, partial(group.move_end, gauge), ("min", "max"))
        self.ends.entered.connect(partial(group.look_at, gauge))
        self.picture = BandPicture()
        self.value = Caption(right=True)
        self.value.setFixedWidth(60)
        self._mark = label(width=14)
        self.verdict = Caption(style="small")
        self.verdict.setFixedWidth(58)
        about = f"Remove the target for {gauge.label}"
        self.remove_button = icon_button("close", about, lambda: group.remove(gauge))
        parts = self.ends, self.picture, self.value, self._mark, self.verdict, self.remove_button
        self.setLayout(row(title, *filter(None, [self.statistic]), *parts, spacing=TIGHT))

    def show_target(self, target: WrittenTarget) -> None:
        self.picture.target = target
        if self.statistic:
            self.statistic.show_gauge(target.gauge)
        self.ends.show_ends(target.band.to_dict(), 100 if target.gauge.metric.share else 1)

    def show_card(self, card: Scorecard | None, veiled: bool) -> None:
        target = self.picture.target
        lines = target.lines(card) if card and card.matches else []
        self.picture.lines = lines
        self.update()
        for part in self.picture, self.value, self._mark:
            enable(part, not veiled)
        self.setToolTip(tip(*target.about(card)) if card and lines else "")
        self.value.setText(brief_text(value_text(target.gauge.metric, lines[0].bounds)) if lines else "")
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
