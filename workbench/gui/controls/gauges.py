"""Chooses one of a game's metrics."""

from PySide6.QtCore import Qt

from workbench.gui.controls.inputs import Picker
from workbench.gui.session.session import Session
from workbench.gui.widgets import tip
from workbench.model.game import Game
from workbench.model.gauges import Gauge, gauges


class GaugePicker(Picker):
    """Each item's data is the name of a gauge, as A sees them."""

    def __init__(self, purpose: str, game: Game, none: str = "") -> None:
        super().__init__(purpose)
        self._gauges = gauges(game)
        self.view().setMinimumWidth(280)
        if none:
            self.addItem(none, "")
        for name, gauge in self._gauges.items():
            self.addItem(gauge.label, name)
            self.setItemData(self.count() - 1, tip(gauge.metric.help), Qt.ItemDataRole.ToolTipRole)

    @property
    def gauge(self) -> Gauge | None:
        return self._gauges.get(self.currentData())

    def show_gauge(self, gauge: Gauge | None) -> None:
        self.setCurrentIndex(self.findData(gauge.name if gauge else ""))


class CurvePicker(GaugePicker):
    def __init__(self, desk: Session) -> None:
        super().__init__("Metric of the response curves", desk.document.setup.game, "Off")
        self.setToolTip(
            tip(
                "Over each slider, a curve of what this metric of A's would be along it, with the other "
                "sliders as they stand. The green band is the design's target, if B is its opponent.",
                "Curves are played while the window is idle, and all share one scale.",
            )
        )
        self._curves = desk.curves
        self.show_gauge(desk.curves.gauge)
        self.currentIndexChanged.connect(self._choose)

    def restore(self, name: str) -> None:
        """Unless the game no longer has that metric."""
        if (number := self.findData(name)) >= 0:
            self.setCurrentIndex(number)

    def _choose(self) -> None:
        self._curves.set_gauge(self.gauge)
