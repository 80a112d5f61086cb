"""Which figures and plots mean something. In a game that plays by itself, only its results can tell."""

from workbench.model import plots
from workbench.model.game import Game
from workbench.stats.headlines import LENGTH
from workbench.stats.results import Result


class Relevance:
    """What has once meant something stays, so that the page holds still while the sliders move."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._meaningful: set[str] = set()
        self._has_results = False
        self._has_wins = False

    def note(self, *results: Result | None) -> None:
        for result in filter(None, results):
            self._has_results = True
            self._has_wins |= bool(result.lead_rate.value)
            self._meaningful.update(
                filter(result.is_meaningful, self._game.metrics.keys() - self._meaningful)
            )

    @property
    def is_about_survival(self) -> bool:
        """Tells whether the player has never been seen to win, and so is judged by how long it lasts."""
        return self._game.player_side is not None and LENGTH in self._meaningful and not self._has_wins

    def has_metric(self, name: str) -> bool:
        return name in self._meaningful or not self._has_results

    def has_plot(self, plot: plots.Plot) -> bool:
        game = self._game
        match plot:
            case plots.WinRate():
                return self.has_metric("win_rate") and not self.is_about_survival
            case plots.StockLengths():
                return self.has_metric(LENGTH)
            case plots.Survival():
                return game.player_side is not None and self.has_metric(LENGTH)
            case plots.Scores():
                return game.seats == 1 and "score" in self._meaningful
            case plots.Placings():
                return game.seats > 2
            case plots.SeatAdvantage():
                return game.seats_matter
            case plots.FinalScores() | plots.DeathMap():
                return game.can.be_stepped
        return True
