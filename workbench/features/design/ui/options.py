"""What the lists of the Design tab offer."""

from collections.abc import Container

from workbench.backends.budgets import budgets
from workbench.gui.controls.chooser import Chooser, Option
from workbench.gui.controls.players import SHELVES
from workbench.gui.widgets import tip
from workbench.model.designs import Design
from workbench.model.game import Game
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
            if (preset := entry.preset) and entry.shelf == shelf
            if preset.behaviour.brain in brains and entry.path not in taken
        ]
        for shelf, heading in SHELVES.items()
    }


def budget_chooser(game: Game) -> Chooser:
    chooser = Chooser("Most matches of search")
    usual = budgets(game).search
    choices = usual // (5 if game.slow else 10), usual, usual * 10
    chooser.offer({"": [(f"Up to {short(each)} matches", each, "") for each in choices]}, usual)
    chooser.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
    chooser.setToolTip(tip("The most matches that one search may play. It usually ends long before."))
    return chooser
