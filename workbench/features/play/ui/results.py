"""The person's own matches, and their figures."""

from collections.abc import Callable

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy

from workbench.features.replay.api import comparable_matches, measures
from workbench.features.replay.ui.lists import ReplayTable
from workbench.features.replay.ui.state import ReplayState
from workbench.gui.theme import colours
from workbench.gui.widgets.basic import Caption, label, tip
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import Card, row
from workbench.gui.widgets.tables import TextTable
from workbench.model.replays import Synopsis
from workbench.stats.wording import interval_text, matches_text, value_text


class PlayResults(Card):
    def __init__(self, replays: ReplayState, side: Callable[[], int]) -> None:
        super().__init__()
        self._replays = replays
        self._side = side
        self.scope = Picker("Matches to measure")
        self.scope.addItems(["Against these settings", "Against any settings"])
        self.scope.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.scope.currentIndexChanged.connect(self.refresh)
        self.status = Caption(style="small")
        self.metrics = TextTable(["Metric", "You", "The AI"], (64, 64), "Your metrics")
        self.metrics.setSelectionMode(TextTable.SelectionMode.NoSelection)
        self.matches = ReplayTable(replays, "Your matches", with_feelings=True)
        self._measured: object = None
        hint = Caption("Each is kept as a replay.", "small")
        top = row(label("Your figures", "heading"), None, self.scope)
        self.fill(top, self.status, self.metrics, row(label("Played", "heading"), hint), self.matches)
        self.metrics.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.MinimumExpanding)
        self.matches.setMaximumHeight(190)
        replays.library.changed.connect(self.refresh)
        replays.document.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        setup = self._replays.document.setup
        side = self._side()
        played = self._replays.library.played
        self.matches.show_entries(played)
        any_settings = self.scope.currentIndex() == 1
        chosen = list(comparable_matches(played, setup, side, any_settings=any_settings).values())
        if self._measured != (chosen, side):
            self._measured = chosen, side
            self._show_metrics(chosen)

    def _show_metrics(self, chosen: list[Synopsis]) -> None:
        game = self._replays.document.setup.game
        side = self._side()
        found = measures(game, chosen)
        self.status.setText(_basis(chosen))
        self.metrics.clear()
        metrics = game.role(side).metrics | game.role(1 - side).metrics
        if not game.can.be_stepped:  # Only its matches can show which of them mean something.
            metrics = found.telling if chosen else {}
            mirrors_you = game.player_side is not None and not (game.seats > 1 and game.role(0).own_metrics)
            self.metrics.setColumnHidden(2, mirrors_you)
        for name, metric in metrics.items():
            estimates = found.metrics.get(name), found.opponent_metrics.get(name)
            if chosen and all(each is None or each.value is None for each in estimates):
                continue
            item = self.metrics.add_row(metric.label)
            item.setToolTip(0, tip(metric.label, metric.help))
            for number, estimate in enumerate(estimates, start=1):
                if estimate:
                    item.setText(number, value_text(metric, estimate))
                    item.setToolTip(number, tip(f"95% interval: {interval_text(metric, estimate)}"))
                    item.setForeground(number, QColor(colours().side(side ^ (number - 1))))


def _basis(chosen: list[Synopsis]) -> str:
    finished = sum(each.over for each in chosen)
    parts = [matches_text(finished)] if finished else []
    parts += [f"the stocks of {len(chosen) - finished} unfinished"] if len(chosen) > finished else []
    return f"From {' and '.join(parts)}" if chosen else "Play a match, and its figures appear here."
