"""Designs that can surely be met, because each describes a hidden preset. And a judge of who meets them."""

from functools import cache

import numpy as np

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.design.api import open_design
from workbench.model.jobs import Job
from workbench.optimize.search_space import SearchSpace
from workbench.stats.intervals import estimate
from workbench.stats.readings import Reading, readings

DEATHS = {"inertial_suicide_rate": 0.005, "knockout_rate": 0.005}
THROWS = {"accuracy": 0.01, "dodge_rate": 0.01}
LANES = {"block_rate": 0.01, "match_seconds": 1.0}
# Game, start, and how far each metric may be from the hidden preset's. Win rate may be 0.02 away.
KINDS = [
    ("bump", "medium", DEATHS),
    ("dodgeball", "medium", THROWS),
    ("nectar", "medium", LANES),
    ("bump", "regular", DEATHS),
    ("dodgeball", "medium", THROWS),
    ("nectar", "medium", LANES),
]
OPPONENTS = ["medium", "beginner", "regular"]
JUDGE_SEED = 2**40
JUDGE_MATCHES = 32_768


def play(design, player, seed, matches):
    return next(
        readings([Job(design.with_player(player).matchup(0), seed, matches)], Workers(1), CancelToken())
    )


def hidden_design(seed, number):
    """The hidden preset is drawn from all over the sliders, until it wins 15 to 85% of a few matches."""
    game, start, widths = KINDS[number % len(KINDS)]
    random = np.random.default_rng([seed, number])
    outline = {"game": game, "start": start, "against": str(random.choice(OPPONENTS))}
    blank = open_design(outline)
    space = SearchSpace.of(blank)
    for point in space.sample(10_000, random):
        hidden = space.matchup(point).players[0]
        if not 0.15 < play(blank, hidden, seed, range(64)).estimates()["win_rate"].value < 0.85:
            continue
        truth = play(blank, hidden, JUDGE_SEED + 1, range(JUDGE_MATCHES)).estimates()
        targets = {
            name: {"min": max(0, truth[name].value - width), "max": truth[name].value + width}
            for name, width in ({"win_rate": 0.02} | widths).items()
        }
        design = open_design(outline | {"name": f"{game} {hidden.brain.name}", "targets": targets})
        if not judge(design)(design.player):
            return design
    raise LookupError("no hidden preset was found")


def judge(design):
    """Tells whether a player truly meets the design. Its matches are nobody else's, and are not counted."""

    @cache
    def truly_meets(player):
        reading = Reading.empty(design.game)
        while True:
            done = reading.matches
            reading += play(design, player, JUDGE_SEED, range(done, max(256, 2 * done)))
            z = 3.3 if reading.matches < JUDGE_MATCHES else 1e-6  # in the end the value alone decides
            found = [
                (estimate(reading.moments(each.gauge), each.gauge.metric, light_tails=True, z=z), each.band)
                for each in design.goals
            ]
            if any(at.value is None or at.high < band.low or at.low > band.high for at, band in found):
                return False
            inside = all(at.low in band and at.high in band for at, band in found)
            if inside or reading.matches >= JUDGE_MATCHES:
                return True

    return truly_meets
