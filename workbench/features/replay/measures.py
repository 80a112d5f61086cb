"""The metrics of recorded matches, worked out as those of a batch are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.model.metrics import Metric
from workbench.model.replays import Synopsis
from workbench.stats.intervals import Estimate, Moments, estimate, moment_sums


@dataclass(frozen=True)
class Measures:
    """`metrics` are the person's, or A's where no person played."""

    game: Game
    side: int  # `metrics` are of this side.
    replays: int  # So many were measured.
    left_out: int
    metrics: dict[str, Estimate]
    opponent_metrics: dict[str, Estimate]  # It is empty in a game with one seat.
    telling: dict[str, Metric]  # These mean something, given how the matches ended.


def is_measurable(game: Game, synopsis: Synopsis) -> bool:
    """A match that changed hands or settings midway says nothing about any one player."""
    same_game = (synopsis.game, synopsis.game_version) == (game.name, game.version)
    return same_game and len(synopsis.totals) == len(game.sides) and not synopsis.changed


def measures(game: Game, synopses: Sequence[Synopsis], rough: bool = False) -> Measures:
    """`rough` intervals leave rare matches out of account, so that a few replays give them in any game."""
    distinct = {repr(each): each for each in synopses}.values()  # A copy adds nothing.
    counted = [each for each in distinct if is_measurable(game, each)]
    sides = [each.person or 0 for each in counted]
    if not game.symmetric and len(set(sides)) > 1:
        raise InputError("these replays are of a person in both roles; measure those of one at a time")
    own_side = max(sides, default=0)

    def of(opponent: int) -> dict[str, Estimate]:
        stored = (each.totals[side ^ opponent] for each, side in zip(counted, sides, strict=True))
        # Replays from before there were outcomes always had scores, and do not say so.
        totals = [{"scored_matches": each.get("matches", 0)} | each for each in stored]
        metrics = game.role(own_side ^ opponent).metrics
        light_tails = rough or game.light_tails
        return {name: _estimate(metric, totals, light_tails) for name, metric in metrics.items()}

    own = of(0)
    left_out = len(synopses) - len(counted)
    telling = {name: each for name, each in game.metrics.items() if _is_telling(game, each, own, counted)}
    return Measures(game, own_side, len(counted), left_out, own, of(1) if game.seats > 1 else {}, telling)


def _is_telling(game: Game, metric: Metric, own: dict[str, Estimate], counted: list[Synopsis]) -> bool:
    if game.can.be_stepped or any(metric in role.own_metrics for role in game.roles):
        return True
    stated = [each.totals[0].get("outcomes", 0) for each in counted]
    by_ending = {"timeout_rate": any(stated), "draw_rate": not all(stated), "shutout_rate": not all(stated)}
    return by_ending.get(metric.name, own[metric.name].value is not None)


def _estimate(metric: Metric, totals: list[dict[str, float]], light_tails: bool) -> Estimate:
    # A match that was broken off has seconds, say, but it is no case of a match.
    pairs = [(each.get(metric.count, 0), each[metric.per]) for each in totals if each.get(metric.per, 0) > 0]
    if metric.share and not all(0 <= count <= cases for count, cases in pairs):
        return Estimate()
    count, cases = np.array(pairs, float).reshape(-1, 2).T
    return estimate(Moments(*moment_sums(count, cases).tolist()), metric, light_tails)
