"""Plays every brain of a game with each parameter and rule at its limits, and fails on anything amiss.

The tests run it with Numba's bounds checks on, and with a time limit:  extremes.py MODULE
"""

import importlib
import math
import sys

from ranges import ends, towards

from workbench.analysis.results import results
from workbench.engine.halts import Halt
from workbench.engine.workers import Workers
from workbench.model.jobs import Job, Matchup
from workbench.model.presets import Behaviour


def extreme_values(settings):
    """Each parameter alone at each end, then all of them at their first end, and at their last."""
    defaults, parameters = settings.defaults(), settings.parameters()
    for name, parameter in parameters.items():
        yield from (towards(settings, defaults, name, end) for end in ends(parameter))
    for which in 0, -1:
        values = defaults
        for name, parameter in parameters.items():
            values = towards(settings, values, name, ends(parameter)[which])
        yield values


def matchups(game):
    usual = Matchup(
        game, tuple(Behaviour.of(game.role(side).brains[0]) for side in range(2)), game.rules.defaults()
    )
    all_rules = list(extreme_values(game.rules))
    for side, role in enumerate(game.roles):
        for brain in role.brains:
            for params in extreme_values(brain.params):
                yield usual.with_player(side, Behaviour(brain, params))
            players = usual.with_player(side, Behaviour.of(brain)).players
            yield from (Matchup(game, players, rules) for rules in all_rules)


def check(matchup):
    def check_rows(rows):
        assert not rows.outcomes["refused"].any(), "a brain tried an illegal action"
        assert rows.stock_ticks.max() <= matchup.tick_limit, "a stock outlasted its limit"

    *_, result = results(Job.of(matchup, matches=2), Workers(1), Halt(), check_rows)
    for side in range(2):
        for name, metric in matchup.game.role(side).metrics.items():
            value = result.metrics_of(side)[name].value
            assert value is None or (0 <= value <= 1 if metric.share else math.isfinite(value)), (
                f"{name} is {value}"
            )


if __name__ == "__main__":
    for each in matchups(importlib.import_module(sys.argv[1]).GAME):
        try:
            check(each)
        except Exception:
            print(
                [(player.brain.name, player.params) for player in each.players], each.rules, file=sys.stderr
            )
            raise
