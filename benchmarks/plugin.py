"""Plays Bump! as it is built in, and a copy of its folder as a user's own game. They take turns on one core.

.venv/bin/python benchmarks/plugin.py
"""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

import workbench
from workbench.games import bump

MATCHES, TURNS = 100_000, 9


def copy_of_bump(folder):
    """It shares none of the game's code with the original."""
    copy = shutil.copytree(Path(bump.__file__).parent, folder / "own_bump")
    for file in copy.glob("*.py"):
        file.write_text(file.read_text("utf-8").replace("workbench.games.bump", "own_bump"), "utf-8")
    (folder / "game.py").write_text("from own_bump import GAME\n")
    return workbench.load_game(folder / "game.py")


def timed(game, matches):
    began = time.perf_counter()
    result = workbench.run(game, "medium", "medium", matches=matches, workers=1)
    return time.perf_counter() - began, result.to_dict()


def main():
    with tempfile.TemporaryDirectory() as scratch:
        games = {"built in": bump.GAME, "plug-in": copy_of_bump(Path(scratch))}
        timed(bump.GAME, 1)
        print(f"The plug-in was compiled and vetted in {timed(games['plug-in'], 1)[0]:.1f} s")
        seconds = {name: [] for name in games}
        for turn in range(TURNS):
            results = []
            for name in sorted(games, reverse=turn % 2):
                took, result = timed(games[name], MATCHES)
                seconds[name].append(took)
                results.append(result)
            assert results[0] == results[1], "the two played differently"
    for name, each in seconds.items():
        print(f"{name:9} {MATCHES / median(each):8,.0f} matches a second")
    ratios = [ours / theirs for ours, theirs in zip(*seconds.values(), strict=True)]
    print(f"The plug-in's speed is {median(ratios):.3f}x ({min(ratios):.3f} to {max(ratios):.3f})")


if __name__ == "__main__":
    main()
