"""Chooses the figures to offer and to show. One has "occurred" once it has been anything but 0."""

from collections.abc import Collection
from dataclasses import replace

from workbench.model.designs import Design
from workbench.model.game import Game
from workbench.model.gauges import MEDIAN, Gauge, gauges

_ALIKE_FOR_BOTH = "draw_rate", "match_seconds", "timeout_rate"


def usual_gauge(game: Game, occurred: Collection[Gauge] = ()) -> Gauge:
    """Returns A's win rate, or the player's. If the player never wins, the score or the length says more."""
    every = gauges(game)
    if game.player_side is None:
        return every["win_rate"]
    prefix = "opponent." if game.player_side else ""
    choices = [every[name] for name in (f"{prefix}win_rate", f"{prefix}score", "match_seconds")]
    return next((gauge for gauge in choices if gauge in occurred), choices[0])


def default_metric(game: Game) -> str | None:
    """Scripts rank A's parameters by A's wins. With one seat it depends on what the matches show."""
    return "win_rate" if game.seats > 1 else None


def table_gauges(game: Game, chosen: Gauge, occurred: Collection[Gauge]) -> list[Gauge]:
    """Lists those of the side whose gauge is `chosen`, or those of both roles if one is the player's.

    An external game gets draws, shutouts and the like whether it has them or not, so they must have occurred.
    """

    def is_listed(gauge: Gauge) -> bool:
        is_own = gauge.metric in game.role(gauge.of_opponent).own_metrics
        if not (game.can.be_stepped or is_own or gauge in occurred):
            return False
        if game.player_side is None:
            return gauge.of_opponent == chosen.of_opponent
        return is_own or not (gauge.of_opponent and gauge.metric.name in _ALIKE_FOR_BOTH)

    return [gauge for gauge in gauges(game).values() if gauge == chosen or is_listed(gauge)]


def sweepable_gauges(game: Game, design: Design | None) -> dict[str, Gauge]:
    """Returns every mean by name, then the design's percentiles and the median length of a player's match."""
    found = gauges(game)
    wanted = [seen_by_a(goal.gauge, design.side) for goal in design.goals] if design else []
    if game.player_side is not None:
        wanted.append(replace(found["match_seconds"], percentile=MEDIAN))
    return found | {gauge.name: gauge for gauge in wanted if gauge.percentile}


def seen_by_a(gauge: Gauge, side: int) -> Gauge:
    """Turns a gauge of the player on that side into A's name for the same figure."""
    return replace(gauge, of_opponent=gauge.of_opponent != bool(side), prefix="")
