"""Matches a second on one core, beside the same game in C and in NumPy."""

import json
import math
import shutil
import subprocess
from pathlib import Path
from statistics import median

import numpy as np

import workbench
from benchmarks.peers.bump_numpy import Matches
from benchmarks.timing import in_turns, row, seconds, table
from workbench.games import bump

GOAL = {"slow": (0.3, 0.8, 0.3), "medium": (0.1, 0.3, 0.3), "fast": (0.03, 0.1, 0.3)}
CHASER = "min_t", "max_t", "random_reduction"
NUMPY_MATCHES = 65_536  # at once, since fewer are slower


def in_c(**options):
    return json.loads(
        subprocess.check_output(["./bump", *(f"{key}={value}" for key, value in options.items())])
    )


def rate(game, *presets, matches, **options):
    return matches / seconds(lambda: workbench.run(game, *presets, matches=matches, **options))


def require_same_game(our_stock_seconds, theirs):
    assert math.isclose(our_stock_seconds, theirs, rel_tol=0.02), "a peer plays another game"


def numpy_rate(chaser, seed, stock_seconds):
    arrays = Matches(NUMPY_MATCHES, *chaser, seed)
    took = seconds(arrays.play)
    require_same_game(stock_seconds, arrays.ticks / arrays.stocks / 60)
    return NUMPY_MATCHES / took


def against_peers(name, chaser, seed):
    """Returns the ratio to C."""
    changes = {f"{side}.{key}": value for side in "ab" for key, value in zip(CHASER, chaser, strict=True)}
    job = {"matches": round(300_000 * max(chaser[1], 0.05)), "seed": seed}
    c, one, two = in_turns(
        [
            lambda: job["matches"] / in_c(**job, **changes)["seconds"],
            lambda: rate("bump", set=changes, workers=1, **job),
            lambda: rate("bump", set=changes, workers=2, **job),
        ],
        turns=5,
    )
    stock_seconds = workbench.run("bump", set=changes).metrics["stock_seconds"].value
    require_same_game(stock_seconds, in_c(matches=10_000, **changes)["stock_seconds"])
    numpy = f"{numpy_rate(chaser, seed, stock_seconds):,.0f}" if name in GOAL else ""
    row(
        name, ", ".join(map(str, chaser)), numpy, f"{c:,.0f}", f"{one:,.0f}", f"{one / c:.2f}×", f"{two:,.0f}"
    )
    return one / c


def chasers(seed):
    table("Bump!", "Both chasers", "minT, maxT, R", "NumPy", "C", "One worker", "Against C", "Two workers")
    ratios = [against_peers(name, chaser, seed) for name, chaser in GOAL.items()]
    against_peers("every tick or two", (0, 0.03, 0.3), seed)
    for draws in np.random.default_rng(seed).uniform((0, 0, 0), (0.5, 0.5, 1), (3, 3)).round(2).tolist():
        against_peers("drawn at random", (*sorted(draws[:2]), draws[2]), seed)
    print(
        f"\nThe median of slow, medium and fast is {median(ratios):.2f}× C, and the least {min(ratios):.2f}×."
    )


def other_games(seed):
    table(
        "Each preset against itself, on one core",
        "Game",
        "Preset",
        "Matches a second",
        "Seconds of play, to C",
    )
    for game in "bump", "dodgeball", "nectar":
        workbench.run(game, matches=10)
        for preset in (each["name"] for each in workbench.describe_game(game)["presets"]):
            c, matches, results = in_c(), 300 if preset == "planner" else 10_000, []
            speed = rate(game, preset, preset, matches=matches, seed=seed, workers=1, progress=results.append)
            played = speed * results[-1].metrics["match_seconds"].value
            row(game, preset, f"{speed:,.0f}", f"{played / (c['ticks'] / 60 / c['seconds']):.2f}×")


def plug_in(seed):
    """A copy of Bump! that shares none of the game's code with the original."""
    for file in Path(shutil.copytree(Path(bump.__file__).parent, "own_bump")).glob("*.py"):
        file.write_text(file.read_text("utf-8").replace("workbench.games.bump", "own_bump"), "utf-8")
    Path("game.py").write_text("from own_bump import GAME\n")
    games = bump.GAME, workbench.load_game("game.py")
    compiling = seconds(lambda: workbench.run(games[1], matches=1))
    built_in, own = in_turns(
        [lambda game=game: rate(game, matches=100_000, seed=seed, workers=1) for game in games], turns=5
    )
    print(f"\nAs a plug-in, Bump! is ready in {compiling:.0f} s and plays at {own / built_in:.2f}×.")


def main(seed):
    subprocess.run(["cc", "-O3", Path(__file__).parent / "peers" / "bump.c", "-lm", "-o", "bump"], check=True)
    workbench.run("bump", matches=100)
    chasers(seed)
    other_games(seed)
    plug_in(seed)
