"""The list of metrics for a sweep, a sensitivity or the response curves."""

from workbench.features.explore.figures import sweepable_gauges
from workbench.gui.session.document import Document
from workbench.gui.widgets.pickers import GaugePicker
from workbench.model.gauges import Gauge


class SweptGaugePicker(GaugePicker):
    """It also has the percentiles that are worth sweeping, which follow the design's targets."""

    def __init__(self, purpose: str, document: Document, none: str = "") -> None:
        super().__init__(purpose, document.setup.game, none)
        self._document = document
        self._offer_percentiles()
        document.changed.connect(self._offer_percentiles)

    def show_gauge(self, gauge: Gauge | None) -> None:
        if gauge:
            self._offer(gauge)
        super().show_gauge(gauge)

    def _offer_percentiles(self) -> None:
        for gauge in sweepable_gauges(self._document.setup.game, self._document.design).values():
            self._offer(gauge)

    def _offer(self, gauge: Gauge) -> None:
        if gauge.percentile and gauge.name not in self._gauges:
            self._gauges[gauge.name] = gauge
            self.add_choice(gauge.label, gauge.name, gauge.metric.help)
