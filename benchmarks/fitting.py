"""Fits the player model to bots with hidden settings, and checks what it then says of other enemy settings.

`python -m benchmarks fitting` does so in built-in games. `python -m benchmarks.fitting GAME.toml` does
so in a Godot game whose bot has been trained, over the ranges of its sliders.
"""

import argparse
import os
import time

import numpy as np

import workbench
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.design.api import follow_calibration, follow_forecast, plan_calibration, plan_forecast
from workbench.model.game import SIDES
from workbench.model.jobs import Job
from workbench.model.parameters import Ranged, Whole
from workbench.stats.readings import readings

PLAYED = 10  # The hidden player plays so many matches, each at other settings.
JUDGED = 2  # Each fit is judged at so many further settings.
PILOT = 12  # Those are settings at which `regular` neither wins nor loses all but one of so many matches.
TOLERANCE = 0.15


def between(setup, side, ends, random):
    """Draws each number by itself, from between its values in two presets or else from its whole slider."""
    values = {}
    for name, item in setup.matchup.players[side].brain.params.parameters().items():
        if isinstance(item, Ranged):
            low, high = sorted(each[name] for each in ends) if ends else (item.low, item.high)
            value = random.uniform(low, high)
            values[f"{SIDES[side]}.{name}"] = round(value) if isinstance(item, Whole) else round(value, 2)
    return setup.with_matchup(setup.matchup.changed(values))


def study(game, players, truth_matches, seed):
    random, workers, token = np.random.default_rng(seed), Workers.of(None), CancelToken()
    side = workbench.set_up(game).game.player_side or 0
    setup = (
        workbench.set_up(game, "default", "regular") if side else workbench.set_up(game, "regular", "medium")
    )

    def ends(*names):
        setups = (workbench.set_up(game, **{SIDES[side]: name}) for name in names)
        return [each.matchup.players[side].params for each in setups]

    def enemies():
        while True:
            try:
                yield between(setup, 1 - side, None if side else ends("easy", "hard"), random)
            except workbench.InputError:  # Two values are in the wrong order.
                continue

    def win_rate(matchup, matches):
        (reading,) = readings([Job(matchup, seed + 1, range(matches))], workers, token, side)
        return reading.estimates()["win_rate"].value

    drawn = enemies()
    played = [next(drawn) for _ in range(PLAYED)]
    open_ones = (each.matchup for each in drawn if 1.5 < PILOT * win_rate(each.matchup, PILOT) < PILOT - 1.5)
    judged = [next(open_ones) for _ in range(JUDGED)]
    rows, seconds = [], []
    for number in range(players):
        hidden = between(setup, side, ends("beginner", "expert"), random).matchup.players[side]
        synopses = [
            workbench.record(each.with_player(side, hidden), match=PLAYED * number + match).synopsis
            for match, each in enumerate(played)
        ]
        began = time.perf_counter(), sum(os.times()[:4])
        *_, found = follow_calibration(plan_calibration(setup.game, synopses, None, None, 0), workers, token)
        for matchup in judged:
            (forecast,) = follow_forecast(plan_forecast(found, matchup), workers, token)
            if matchup is judged[0]:
                seconds.append((time.perf_counter() - began[0], sum(os.times()[:4]) - began[1]))
            said = forecast.estimates["win_rate"]
            rows.append((win_rate(matchup.with_player(side, hidden), truth_matches), *vars(said).values()))
            print("  truth {:.0%}, said {:.0%} ({:.0%} to {:.0%})".format(*rows[-1]), flush=True)
    report(setup.game.title, np.array(rows), seconds)


def report(title, rows, seconds):
    truth, said, low, high = rows.T
    for name, kept in ("all", truth >= 0), ("truth from 10% to 90%", abs(truth - 0.5) <= 0.4):
        errors = abs(said - truth)[kept]
        median, most, worst = 100 * np.quantile(errors, [0.5, 0.9, 1])
        print(
            f"{title}, {name}: {len(errors)} forecasts, off by a median of {median:.0f} points, "
            f"{most:.0f} at the 90th percentile and {worst:.0f} at worst; {np.mean(errors <= TOLERANCE):.0%} "
            f"within 15; the range is {100 * np.mean((high - low)[kept]):.0f} points wide and holds "
            f"{np.mean(((low <= truth) & (truth <= high))[kept]):.0%}"
        )
    # Later fits find some of their matches among the stored results.
    print("The first fit and its forecast took {:.0f} s, and {:.0f} s of CPU time.".format(*seconds[0]))


def main(seed):
    for game in "bump", "dodgeball":
        study(game, 30, 2000, seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.fitting", description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--players", type=int, default=10, help="how many hidden players to fit")
    parser.add_argument("--truth", type=int, default=100, help="how many matches measure a true win rate")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    study(options.game, options.players, options.truth, options.seed)
