"""Golden playthroughs: two matches for each brain of each game, tied to the game's version.

After raising a game's version, or adding a brain, record them again:

    python -m tests.support.playthroughs
"""

import hashlib
import json
import sys
from pathlib import Path

import workbench
from tests.support.ranges import GAMES
from workbench.backends.batches import play
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.storage.games import find_game

FOLDER = Path(__file__).resolve().parents[1] / "games/conformance/golden"


def playthrough(game, brain):
    (rows,) = play(
        workbench.set_up(game, set={"a.brain": brain}, matches=2, seed=1).job,
        lambda rows: rows,
        Workers(1),
        CancelToken(),
    )
    details = (
        [[total.tolist() for total in rows.totals(side).values()] for side in range(2)],
        rows.deaths[["side", "cause", "x", "y"]].tolist(),
    )
    return {
        "scores": " ".join(f"{a}-{b}" for a, b in rows.outcomes["scores"]),
        "stock_ticks": " ".join(map(str, rows.stock_ticks)),
        "details": hashlib.sha256(repr(details).encode()).hexdigest()[:16],
    }


def recorded(name):
    path = FOLDER / f"{name}.json"
    return json.loads(path.read_text()) if path.exists() else {"version": None, "brains": {}}


if __name__ == "__main__":
    for game in map(find_game, GAMES):
        old, brains = recorded(game.name), {brain: playthrough(game, brain) for brain in game.brains}
        if old["version"] == game.version and any(
            brains.get(name) != was for name, was in old["brains"].items()
        ):
            sys.exit(f"{game.name} plays differently now, so raise its version first.")
        (FOLDER / f"{game.name}.json").write_text(
            json.dumps({"version": game.version, "brains": brains}, indent=2) + "\n"
        )
