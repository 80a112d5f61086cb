"""Tiny Python games of every shape, whose true figures are known."""

from pathlib import Path

import workbench
from tests.support.hosting import HARMLESS

_HEAD = """\
import math
import random

from workbench.model import MatchRules, Metric, Mix, Number, PythonGame, Settings, Whole, role_of
"""

# The player lives for an exponential time with the mean `life` / `wave`, or until `limit`.
SURVIVAL = """
class Params(Settings):
    life = Number(100, 10, 300, step=5)
    idle = Number(0.5, 0, 1)

class Rules(MatchRules):
    wave = Whole(1, 1, 10)
    limit = Number(10_000, 10, 10_000, step=10)

def play(players, rules):
    seconds = random.expovariate(rules["wave"] / players[0]["life"])
    outcome = "lost" if seconds < rules["limit"] else "timeout"
    return {"outcome": outcome, "seconds": min(seconds, rules["limit"])}

ROLE = role_of(Params)
GAME = PythonGame(name="survival", title="Survival", seats=1, roles=(ROLE,), rules=Rules, play=play)
"""

# The player wins with the chance `ease` ** (`wave` * `pace`). Its mean hits are 10 * `ease` + `waste`.
LEVEL = """
class Params(Settings):
    ease = Number(0.9, 0.3, 1)
    waste = Number(5, 0, 10, step=0.5)

class Rules(MatchRules):
    wave = Whole(1, 1, 10)
    pace = Number(1, 0.25, 4, step=0.25)

def play(players, rules, sketch):
    (params,) = players
    won = random.random() < params["ease"] ** (rules["wave"] * rules["pace"])
    hits = (10 * params["ease"] + params["waste"]) * random.uniform(0.5, 1.5)
    if sketch:
        sketch.view(0, 0, 10, 10)
        for x in range(10):
            sketch.frame()
            sketch.circle(x, 5, 1, seat=0)
    return {"outcome": "won" if won else "lost", "seconds": random.uniform(10, 30), "metrics": {"hits": hits}}

ROLE = role_of(Params, [Metric("hits", "Hits")])
GAME = PythonGame(name="level", title="Level", seats=1, roles=(ROLE,), rules=Rules, play=play)
"""

# The player needs `health` / `skill` seconds, give or take half, and dies at the rate `damage` / 1000.
BOSS = """
class Boss(Settings):
    health = Number(30, 10, 200, step=1)
    damage = Number(5, 0, 100, step=1)

class Player(Settings):
    skill = Number(1, 0.5, 2)

def play(players):
    boss, player = players
    ends = {
        "won": boss["health"] / player["skill"] * random.uniform(0.5, 1.5),
        "lost": random.expovariate(boss["damage"] / 1000) if boss["damage"] else math.inf,
        "timeout": 60,
    }
    outcome = min(ends, key=ends.get)
    return {"outcome": outcome, "seconds": ends[outcome]}

ROLES = role_of(Boss, name="enemy"), role_of(Player, name="player")
GAME = PythonGame(name="boss", title="Boss", roles=ROLES, play=play)
"""

# Each seat wins in proportion to its `strength`, and the first seat's is multiplied by `head_start`.
RACE = """
class Params(Settings):
    strength = Number(1, 0.1, 5, step=0.1)

class Rules(MatchRules):
    head_start = Number(1, 1, 4)

def play(players, rules, sketch):
    rates = [each["strength"] * (1 if seat else rules["head_start"]) for seat, each in enumerate(players)]
    times = [random.expovariate(rate) for rate in rates]
    if sketch:
        sketch.view(0, 0, 10, 10)
        for x in range(10):
            sketch.frame()
            for seat, time in enumerate(times):
                sketch.circle(x * min(times) / time, seat + 1, 0.4, seat=seat)
    metrics = [{"effort": each["strength"]} for each in players]
    return {"scores": [-time for time in times], "seconds": min(times), "metrics": metrics}

ROLE = role_of(Params, [Metric("effort", "Effort")])
GAME = PythonGame(name="race", title="Race", seats=4, roles=(ROLE,), rules=Rules, play=play)
"""


def shape_file(source, folder="."):
    """Writes one of these games into a folder of its own."""
    name = source.rpartition('PythonGame(name="')[2].partition('"')[0]
    path = Path(folder).resolve() / name / "game.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(HARMLESS + _HEAD + source)
    return path


def shape(source, folder="."):
    """Loads one of these games, or a variant of its text."""
    return workbench.load_game(shape_file(source, folder))
