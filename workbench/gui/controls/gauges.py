"""Chooses one of a game's metrics."""

from workbench.gui.controls.inputs import Picker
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
            self.add_choice(gauge.label, name, gauge.metric.help)

    @property
    def gauge(self) -> Gauge | None:
        return self._gauges.get(self.currentData())

    def show_gauge(self, gauge: Gauge | None) -> None:
        self.setCurrentIndex(self.findData(gauge.name if gauge else ""))
