"""How good evolution's champions are, and what the article only guessed.

Each figure is the median of five seeds, with the least and the most. Champions are judged on fresh matches.
"""

import sys
import time
from statistics import median

import workbench

SEEDS, JUDGED = range(5), 2000
USUAL, CHAMPIONS = "families, the defaults", {}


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


def main(seed):
    """It takes its five seeds from 0, as the manual's table does."""
    workbench.run("bump", matches=100)
    study(USUAL)
    study("duel, the defaults", scheme="duel")
    for hidden in 1, 2, 4:
        study(f"{hidden} hidden units", hidden=hidden)
