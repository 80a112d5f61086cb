"""How many matches each kind of work plays, unless it is told."""

from typing import NamedTuple

from workbench.model.game import Game


class Budgets(NamedTuple):
    check: int  # at most, against each opponent
    search: int  # at most, for a tuning or for each rung of a ladder
    calibration: int
    point: int  # of a sweep
    samples: int  # of a sensitivity analysis
    setting: int  # and the matches at each of their settings


FAST = Budgets(100_000, 200_000, 20_000, 1_000, 512, 64)
SLOW = Budgets(2_000, 5_000, 3_000, 100, 128, 8)  # for matches of 30 ms to a second


def budgets(game: Game) -> Budgets:
    return SLOW if game.slow else FAST
