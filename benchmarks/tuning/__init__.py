"""Counts the matches that `tune` and Optuna need to meet designs. No timing is involved.

Optuna takes part if the extra `benchmarks` is installed.

Every method starts from the same preset and searches the same ranges. A method has arrived once the preset
that it would recommend truly meets the design, which a judge decides from matches of its own. Optuna cannot
know when that is, so it is stopped then. `tune` also has to find that out, and both of its counts are given.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from itertools import product
from math import inf
from statistics import median

import workbench
from benchmarks.tuning.designs import hidden_design, judge

# With the matches of a trial. Each method's best number should lie between its others.
PEERS = [*product(["TPE"], (100, 300, 1000)), *product(["CMA-ES"], (30, 100, 300))]
DESIGNS = 18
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
    truly_meets = judge(design)
    states = []
    tuned = workbench.tune(design, seed=number, workers=1, progress=states.append)
    found = {
        "tune arrives": arrival(((each.search_matches, each.player) for each in states), truly_meets),
        "tune ends": tuned.search_matches if tuned.met and truly_meets(tuned.player) else inf,
        "confirming": tuned.confirmation_matches,
    }
    if with_peers:
        from benchmarks.tuning.peers import recommendations

        for method, size in PEERS:
            found[f"{method} {size}"] = arrival(recommendations(design, method, size, number), truly_meets)
    return design.name, found


def show(title, cells):
    cells = ("never" if cell == inf else cell if isinstance(cell, str) else f"{cell:,.0f}" for cell in cells)
    print(f"{title:20}", *(f"{cell:>12}" for cell in cells), flush=True)


def main(seed):
    rows = []
    with ProcessPoolExecutor() as pool:
        for name, row in pool.map(partial(contest, seed, bool(find_spec("optuna"))), range(DESIGNS)):
            if not rows:
                show("", row)
            rows.append(row)
            show(name, row.values())
    show("Median", (median(row[key] for row in rows) for key in rows[0]))
    show("Successes", (f"{sum(row[key] < inf for row in rows)} of {len(rows)}" for key in rows[0]))
