"""Offers to bring back the target band, when the curves play someone that the design does not speak of."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from workbench.features.explore.grids import band_at, goals_on
from workbench.gui.preset_commands import commit_typing
from workbench.gui.session.session import Session
from workbench.gui.widgets import one_line, release_focus, tip
from workbench.model.game import SIDES
from workbench.model.setups import Setup

_NAME_WIDTH = 76


class BandHint(QToolButton):
    def __init__(self, desk: Session, parent: QWidget) -> None:
        super().__init__(parent)  # without one, showing it would open a window
        self._document, self._curves = desk.document, desk.curves
        self._wanted: Setup | None = None
        self.setObjectName("link")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._play_the_opponent)
        for signal in desk.document.changed, desk.curves.changed:
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        setup, design, gauge = self._document.setup, self._document.design, self._curves.gauge
        self._wanted = None
        if (
            design
            and gauge
            and (goals := goals_on(gauge, design))
            and not band_at(setup.matchup, gauge, design)
        ):
            side, preset = 1 - design.side, design.opponents[goals[0].opponent].preset
            self._wanted = setup.with_preset(side, preset).with_rules(design.all_rules)
            name = self.fontMetrics().elidedText(
                one_line(preset.name), Qt.TextElideMode.ElideRight, _NAME_WIDTH
            )
            self.setText(f"Show the target: play {name.replace('&', '&&')}")
            self.setToolTip(
                tip(
                    "The design's target holds only against its own opponents and under its rules.",
                    f"Click to put {preset.name} on {SIDES[side].upper()}, with any fixed rules.",
                )
            )
        if not self._wanted:
            release_focus(self)
        self.setVisible(self._wanted is not None)

    def _play_the_opponent(self) -> None:
        commit_typing()
        if self._wanted:
            self._document.edit(self._wanted, "play the design's opponent")
