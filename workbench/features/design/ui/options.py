"""What the lists of the Design tab offer."""

from collections.abc import Container

from workbench.gui.controls.chooser import Chooser, Option
from workbench.gui.controls.players import SCOPE_TITLES
from workbench.gui.session.backend import Backend
from workbench.gui.widgets import tip
from workbench.model.costs import Cost
from workbench.model.designs import Design
from workbench.model.gauges import Gauge, gauges
from workbench.stats.scales import short
from workbench.storage.library import Entry


def gauge_options(design: Design, taken: Container[Gauge] = ()) -> dict[str, list[Option]]:
    free = [gauge for gauge in gauges(design.game, design.side).values() if gauge not in taken]
    return {
        heading: [(gauge.label, gauge, gauge.metric.help) for gauge in free if gauge.of_opponent == whose]
        for heading, whose in (("The AI's", False), ("Its opponent's", True))
    }


def opponent_options(design: Design, entries: list[Entry]) -> dict[str, list[Option]]:
    """The presets that can play the other side, and are not opponents yet."""
    brains, taken = design.game.role(1 - design.side).brains, [each.preset.path for each in design.opponents]
    return {
        heading: [
            (preset.name, preset, preset.notes)
            for entry in entries
            if (preset := entry.preset) and entry.scope == scope
            if preset.behaviour.brain in brains and entry.path not in taken
        ]
        for scope, heading in SCOPE_TITLES.items()
    }


class BudgetChooser(Chooser):
    """It offers budgets that fit what a match is found to cost. One that the user has picked stays."""

    def __init__(self, backend: Backend) -> None:
        super().__init__("Most matches of search")
        self._backend = backend
        self._picked: int | None = None
        self.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.setToolTip(tip("The most matches that one search may play. It usually ends long before."))
        self.chosen.connect(self._pick)
        backend.cost_changed.connect(self._list)
        self._list()

    def _pick(self, budget: int) -> None:
        self._picked = budget

    def _list(self) -> None:
        cost = self._backend.cost
        usual = cost.budgets.search
        chosen = self._picked or usual
        choices = sorted({usual // (5 if cost is Cost.HIGH else 10), usual, usual * 10, chosen})
        self.offer({"": [(f"Up to {short(each)} matches", each, "") for each in choices]}, chosen)
