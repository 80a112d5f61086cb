"""A gauge is the address of one figure in a result: a metric of the player, or of its opponent."""

from dataclasses import dataclass

from workbench.model.errors import InputError, quoted
from workbench.model.game import SIDES, Game
from workbench.model.metrics import Metric
from workbench.model.names import find_name, plain

OPPONENT = "opponent"


@dataclass(frozen=True)
class Gauge:
    metric: Metric
    of_opponent: bool = False

    @property
    def name(self) -> str:
        return f"{OPPONENT}.{self.metric.name}" if self.of_opponent else self.metric.name

    @property
    def label(self) -> str:
        return f"{self.metric.label} (opponent)" if self.of_opponent else self.metric.label


def gauges(game: Game, side: int = 0) -> dict[str, Gauge]:
    """Returns all of them by name, as the player on `side` sees them. Its own come first."""
    found = (
        Gauge(metric, of_opponent)
        for of_opponent in (False, True)
        for metric in game.role(side ^ of_opponent).metrics.values()
    )
    return {gauge.name: gauge for gauge in found}


def find_gauge(game: Game, typed: str, side: int = 0) -> Gauge:
    """Finds one by a name such as "win_rate" or "opponent.accuracy"."""
    owner, _, name = str(typed).partition(".")
    if name and plain(owner) in SIDES:
        meant = name if plain(owner) == SIDES[side] else f"{OPPONENT}.{name}"
        raise InputError(
            f"unknown metric {quoted(typed)}; the AI's have no prefix and its opponent's have "
            f"`{OPPONENT}.`, so write {quoted(meant)}"
        )
    of_opponent = plain(owner) == OPPONENT
    metrics = game.role(side ^ of_opponent).metrics
    return Gauge(metrics[find_name(name if of_opponent else str(typed), metrics, "metric")], of_opponent)
