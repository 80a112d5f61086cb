"""The targets against one opponent, or against all, each with what the sliders now give."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.features.design.scorecards import GoalScore, Scorecard
from workbench.features.design.ui.edits import (
    band_around,
    moved_end,
    new_opponent,
    read_amount,
    with_opponent,
    with_targets,
)
from workbench.features.design.ui.parts import (
    TITLE_WIDTH,
    Ends,
    RowList,
    Section,
    gauge_options,
    opponent_options,
)
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.targets import (
    VEILED,
    WrittenTarget,
    paint_band,
    verdict_colour,
    verdict_icons,
)
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets.basic import Caption, Item, commit_typing, enable, icon_button, label, row, tip
from workbench.gui.widgets.pickers import Chooser
from workbench.model.designs import Band, Design, Targets
from workbench.model.errors import InputError
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge
from workbench.model.presets import Preset
from workbench.stats.wording import value_text


class TargetGroup(Section):
    def __init__(self, state: DesignState, opponent: int | None, *heading: Item) -> None:
        """Without an `opponent`, they are the shared ones."""
        super().__init__(state.document)
        self._state = state
        self._opponent = opponent
        self.rows: RowList[Gauge, TargetRow] = RowList(partial(TargetRow, self))
        self.adder = Chooser("Add a target", "Add a target…")
        self.adder.chosen.connect(self._add)
        self._hint = label(style="small")
        self.fill(row(*heading, None, self.adder, spacing=TIGHT), self.rows, self._hint, self.problem)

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
        def changes() -> dict[str, Any]:
            value = read_amount(gauge, text) if text else None
            band = moved_end(self._targets[gauge], end, value, Band(0, 1) if gauge.metric.share else Band())
            if band == Band():
                raise InputError(f"{gauge.label} needs a min or a max; to do without it, remove it")
            return with_targets(self.design, self._opponent, {**self._targets, gauge: band})

        self.edit(f"change the target for {gauge.label}", changes)

    def remove(self, gauge: Gauge) -> None:
        self.adder.setFocus()  # This comes first, as it enters whatever is being typed.
        others = {key: band for key, band in self._targets.items() if key != gauge}
        self.edit("remove a target", partial(with_targets, self.design, self._opponent, others))

    def _add(self, gauge: Gauge) -> None:
        card = self._state.scoring.card
        every = enumerate(card.readings if card else ())
        readings = [each for number, each in every if self._opponent in (None, number)]
        values = [value for each in readings if (value := each.estimate(gauge).value) is not None]
        targets = {**self._targets, gauge: band_around(gauge.metric, values)}
        self.edit("add a target", partial(with_targets, self.design, self._opponent, targets))
        if added := self.rows.of.get(gauge):
            added.ends.boxes["min"].setFocus(Qt.FocusReason.TabFocusReason)


class OpponentGroup(TargetGroup):
    def __init__(self, state: DesignState, number: int) -> None:
        presets = Chooser("Opponent")
        watch = icon_button("replay", "Watch this opponent")
        remove = icon_button("close", "Remove this opponent and its targets")
        super().__init__(state, number, label("Against", "heading"), presets, watch, remove)
        self._number = number
        self.presets = presets
        self.watch_button = watch
        self.remove_button = remove
        presets.setMinimumContentsLength(14)
        presets.chosen.connect(self._replace)
        watch.clicked.connect(self._watch)
        remove.clicked.connect(self._remove)

    def show_design(self, design: Design) -> None:
        super().show_design(design)
        preset = design.opponents[self._number].preset
        own = {"": [(preset.name, preset, preset.notes)]}
        self.presets.offer(own | opponent_options(design, self._state.files.entries), preset)
        enable(self.remove_button, len(design.opponents) > 1)
        letter = SIDES[1 - design.side].upper()
        self.watch_button.setToolTip(f"Watch it: put it on {letter}, with any fixed rules")

    def _replace(self, preset: Preset) -> None:
        opponents = self.design.opponents
        if preset != opponents[self._number].preset:
            opponent = replace(new_opponent(preset, opponents), targets=self._targets)
            self.edit("change an opponent", partial(with_opponent, self.design, self._number, opponent))

    def _remove(self) -> None:
        commit_typing()
        self.edit("remove an opponent", partial(with_opponent, self.design, self._number))

    def _watch(self) -> None:
        if design := self.document.design:
            setup = self.document.setup.with_preset(1 - design.side, design.opponents[self._number].preset)
            self.document.edit(setup.with_rules(design.all_rules), "watch an opponent")
            self._state.page_wanted.emit("Tune")


class TargetRow(QWidget):
    def __init__(self, group: TargetGroup, gauge: Gauge) -> None:
        super().__init__()
        metric = gauge.metric
        self._icons = verdict_icons()
        self._target: WrittenTarget
        title = label(gauge.label, wrap=True)
        title.setFixedWidth(TITLE_WIDTH)
        title.setToolTip(tip(gauge.label, metric.help, gauge.name))
        unit = "%" if metric.share else metric.unit
        self.ends = Ends(gauge.label, unit, partial(group.move_end, gauge), ("min", "max"))
        self.picture = BandPicture()
        self.value = Caption()
        self.value.setFixedWidth(60)
        self.value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._mark = label()
        self._mark.setFixedWidth(14)
        self.verdict = Caption(style="small")
        self.verdict.setFixedWidth(58)
        about = f"Remove the target for {gauge.label}"
        self.remove_button = icon_button("close", about, lambda: group.remove(gauge))
        parts = title, self.ends, self.picture, self.value, self._mark, self.verdict, self.remove_button
        self.setLayout(row(*parts, spacing=TIGHT))

    def show_target(self, target: WrittenTarget) -> None:
        self._target = self.picture.target = target
        self.ends.show_ends(target.band.to_dict(), 100 if target.gauge.metric.share else 1)

    def show_card(self, card: Scorecard | None, veiled: bool) -> None:
        lines = self._target.lines(card) if card and card.matches else []
        self.picture.lines = lines
        self.update()
        for part in self.picture, self.value, self._mark:
            enable(part, not veiled)
        self.setToolTip(tip(*self._target.about(card)) if card else "")
        self.value.setText(value_text(self._target.gauge.metric, lines[0].bounds) if lines else "")
        self.verdict.setText(lines[0].verdict if lines else "")
        if lines:
            self.verdict.ink = colours().border if veiled else verdict_colour(lines[0].verdict)
            self._mark.setPixmap(self._icons[lines[0].verdict].pixmap(14))
        else:
            self._mark.clear()


class BandPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.target: WrittenTarget
        self.lines: list[GoalScore] = []
        self.setMinimumWidth(40)
        self.setSizePolicy(self.sizePolicy().Policy.Expanding, self.sizePolicy().Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else VEILED)
            area = QRectF(self.rect()).adjusted(0, 4, 0, -4)
            paint_band(painter, area, self.target.band, self.target.gauge.metric.share, self.lines)
