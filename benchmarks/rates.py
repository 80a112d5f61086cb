"""What the features that play many small jobs lose against `run` on the same matchups."""

import time
from dataclasses import replace
from itertools import combinations

import numpy as np

import workbench
from benchmarks.timing import in_turns, row, table
from workbench.backends.cancellation import CancelToken
from workbench.features.evolve.generations import play_generations
from workbench.features.explore.sobol import unit_samples

PRESETS, SETTINGS = 20, 64
PAIRING = {"bump": 5000, "dodgeball": 1000, "nectar": 1000}
STEPS = {
    "bump": lambda step: {"random_reduction": 0.29 + step / 1000},
    "dodgeball": lambda step: {"lead": 0.49 + step / 1000},
    "nectar": lambda step: {"healthy_mix": (0.49 + step / 1000, 0.4, 0.1)},
}
VARIED = {
    "bump": ["a.max_t=0.1:1:11", "a.random_reduction"],
    "dodgeball": ["a.ball_order", "a.attention"],
    "nectar": ["a.healthy_mix.offensive", "a.health_threshold"],
}


def rate(play):
    """`play` returns how many matches it played."""
    began = time.perf_counter()
    return play() / (time.perf_counter() - began)


def runs(setup, matchups, matches):
    return sum(workbench.run(setup.with_matchup(each), matches=matches).matches for each in matchups)


def comparing(setup):
    """Twenty presets that are nearly Medium, against one long run of Medium."""
    game, medium, matches = setup.game.name, setup.presets[0], PAIRING[setup.game.name]
    presets = [replace(medium, behaviour=medium.behaviour.changed(STEPS[game](n))) for n in range(PRESETS)]
    total = matches * len(list(combinations(presets, 2)))

    def compare():
        workbench.compare(game, presets, matches=matches, seed=setup.job.seed).to_dict()
        return total

    return compare, lambda: runs(setup, [setup.matchup], total)


def sweeping(setup):
    vary = VARIED[setup.game.name]
    points = [point.matchups[0] for point in workbench.sweep(setup, vary=vary, matches=2).points]
    return lambda: workbench.sweep(setup, vary=vary).matches, lambda: runs(setup, points, 1000)


def ranking(setup):
    """`run` plays some of the settings for as many matches in all."""
    study = workbench.sensitivity(setup, samples=16, together=True).study
    drawn = unit_samples([factor.width for factor in study.factors], 0, range(SETTINGS))
    settings = [study.matchup_at(sample[0].tolist()) for sample in drawn]
    each = 512 * (len(study.knobs) + 2) * study.matches // SETTINGS
    return lambda: workbench.sensitivity(setup, together=True).matches, lambda: runs(setup, settings, each)


def evolving(setup):
    """All members are one champion and nothing mutates, so that `run` can play the very same networks."""
    bred = workbench.evolve(setup.game, seed=setup.job.seed, generations=20, against=[])
    plan = replace(bred.plan, settings=bred.plan.settings | {"mutation": 0.0, "generations": 40})
    clones = replace(bred, plan=plan, weights=np.broadcast_to(bred.champions[-1].weights, plan.shape))
    matches, champion = clones.matches_wanted - clones.matches, bred.champion()

    def evolve():
        list(play_generations(clones, workbench.Workers(), CancelToken()))
        return matches

    return evolve, lambda: workbench.run(setup.game, champion, champion, matches=matches).matches


def main(seed):
    table("Matches a second on all workers", "Feature", "Game", "Its rate", "`run`", "Share")
    for name, ways, games in (
        ("compare", comparing, PAIRING),
        ("sweep", sweeping, VARIED),
        ("sensitivity", ranking, VARIED),
        ("evolve", evolving, ["bump"]),
    ):
        for game in games:
            workbench.run(setup := workbench.set_up(game, "medium", "medium", seed=seed), matches=10)
            ours, theirs = in_turns([lambda way=way: rate(way) for way in ways(setup)])
            row(f"`{name}`", game, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.0%}")
