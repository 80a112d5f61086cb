"""How good evolution's champions are, how fast it plays, and what the article only guessed.

.venv/bin/python benchmarks/evolve.py [speed] [schemes] [sizes]

Each figure is the median of five seeds, with the least and the most. Champions are judged on fresh matches.
"""

import sys
import time
from dataclasses import replace
from statistics import median

import numpy as np

import workbench
from workbench.analysis.evolving.generations import evolutions
from workbench.engine.halts import Halt

SEEDS, JUDGED = range(5), 2000


def spread(values, form):
    return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def study(title, **settings):
    rows = []
    for seed in SEEDS:
        began = time.perf_counter()
        evolution = workbench.evolve("bump", seed=seed, **settings)
        seconds, champion = time.perf_counter() - began, evolution.champion()
        medium, hard, expert, itself = (
            workbench.run("bump", champion, each, matches=JUDGED, seed=12345).metrics
            for each in ("medium", "hard", "expert", champion)
        )
        rows.append({
            "v medium": (medium["win_rate"].value, ".1%"),
            "v hard": (hard["win_rate"].value, ".1%"),
            "v expert": (expert["win_rate"].value, ".1%"),
            "aggression v medium": (medium["aggression"].value, ".0%"),
            "stock v itself, s": (itself["stock_seconds"].value, ".1f"),
            "time-outs v itself": (itself["timeout_rate"].value, ".1%"),
            "seconds": (seconds, ".0f"),
        })  # fmt: skip
        CHAMPIONS[title, seed] = champion
    print(
        title,
        *(f"  {key:22}{spread([row[key][0] for row in rows], form)}" for key, (_, form) in rows[0].items()),
        sep="\n",
    )
    if title != USUAL:
        games = [(CHAMPIONS[title, ours], CHAMPIONS[USUAL, theirs]) for ours in SEEDS for theirs in SEEDS]
        rates = [workbench.run("bump", *pair, matches=200).metrics["win_rate"].value for pair in games]
        by_seed = [
            sum(rates[start : start + len(SEEDS)]) / len(SEEDS) for start in range(0, len(rates), len(SEEDS))
        ]
        print(f"  {'v the usual champions':22}{spread(by_seed, '.0%')}")
    sys.stdout.flush()


def speed():
    """All members are one champion and nothing mutates, so that `run` can play the very same networks."""
    ratios = []
    for seed in SEEDS:
        bred = workbench.evolve("bump", seed=seed, generations=20, against=[])
        plan = replace(bred.plan, settings=bred.plan.settings | {"mutation": 0.0, "generations": 40})
        clones = replace(bred, plan=plan, weights=np.broadcast_to(bred.champions[-1].weights, plan.shape))
        matches, champion = clones.matches_wanted - clones.matches, bred.champion()
        began = time.perf_counter()
        list(evolutions(clones, workbench.Workers(), Halt()))
        between = time.perf_counter()
        workbench.run("bump", champion, champion, matches=matches)
        ours, theirs = matches / (between - began), matches / (time.perf_counter() - between)
        print(f"Seed {seed}: generations play {ours:,.0f} matches a second, and run {theirs:,.0f}")
        ratios.append(ours / theirs)
    print("Generations against run:", spread(ratios, ".0%"), flush=True)


USUAL, CHAMPIONS = "families, the defaults", {}

if __name__ == "__main__":
    wanted = sys.argv[1:] or ["speed", "schemes", "sizes"]
    workbench.run("bump", matches=100)
    if "speed" in wanted:
        speed()
    if {"schemes", "sizes"} & set(wanted):
        study(USUAL)
    if "schemes" in wanted:
        study("duel, the defaults", scheme="duel")
    if "sizes" in wanted:
        for hidden in 1, 2, 4:
            study(f"{hidden} hidden units", hidden=hidden)
