"""Counts the matches that `tune` and Optuna need to meet designs. No timing is involved.

.venv/bin/pip install optuna cmaes
.venv/bin/python benchmarks/tuning/run.py [--designs 18] [--seed 1] [--without-peers]

Every method starts from the same preset and searches the same ranges. A method has arrived once the preset
that it would recommend truly meets the design, which a judge decides from matches of its own. Optuna cannot
know when that is, so it is stopped then. `tune` also has to find that out, and both of its counts are given.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from math import inf
from statistics import median

from designs import hidden_design, judge

import workbench

# With the matches of a trial. Each method's best number should lie between its others.
PEERS = [*product(["TPE"], (100, 300, 1000)), *product(["CMA-ES"], (30, 100, 300))]
MOST_MATCHES = 200_000


def arrival(recommendations, truly_meets):
    for matches, player in recommendations:
        if matches > MOST_MATCHES:
            break
        if truly_meets(player):
            return matches
    return inf


def contest(seed, with_peers, number):
    design = hidden_design(seed, number)
    truly_meets, states = judge(design), []
    tuned = workbench.tune(design, seed=number, workers=1, progress=states.append)
    found = {
        "tune arrives": arrival(((each.search_matches, each.player) for each in states), truly_meets),
        "tune ends": tuned.search_matches if tuned.met and truly_meets(tuned.player) else inf,
        "confirming": tuned.confirmation_matches,
    }
    if with_peers:
        from peers import recommendations

        for method, size in PEERS:
            found[f"{method} {size}"] = arrival(recommendations(design, method, size, number), truly_meets)
    return design.name, found


def show(title, cells):
    cells = ("never" if cell == inf else cell if isinstance(cell, str) else f"{cell:,.0f}" for cell in cells)
    print(f"{title:20}", *(f"{cell:>12}" for cell in cells), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--designs", type=int, default=18)
    parser.add_argument("--seed", type=int, default=1, help="picks the designs")
    parser.add_argument("--without-peers", action="store_true")
    options, rows = parser.parse_args(), []
    with ProcessPoolExecutor() as pool:
        for name, row in pool.map(
            partial(contest, options.seed, not options.without_peers), range(options.designs)
        ):
            if not rows:
                show("", row)
            rows.append(row)
            show(name, row.values())
    show("Median", (median(row[key] for row in rows) for key in rows[0]))
    show("Successes", (f"{sum(row[key] < inf for row in rows)} of {len(rows)}" for key in rows[0]))


if __name__ == "__main__":
    main()
