"""A small function game whose figures are known in closed form.

A wins with the chance 0.5 + (its strength − B's) / 2. Strength is 0.3 × skill + gamble × bold, so `gamble`
does nothing while `bold` is 0, and `idle` never does. Loot is 1 + skill, and a jackpot of 1,000 × luck in 1%
of matches. A player that is `fragile` crashes that share of the matches that it loses.
"""

from tests.support.helpers import write
from tests.support.hosting import HARMLESS

SOURCE = """\
import random

from workbench.model import Metric, Number, PythonGame, Settings, Weights, role_of


class Params(Settings):
    skill = Number(0.5, 0, 1)
    gamble = Number(0.6, 0, 0.7)
    bold = Number(0, 0, 1)
    idle = Number(0.5, 0, 1)
    luck = Number(0.5, 0, 1)
    fragile = Number(0, 0, 1)
    genes = Weights((0.0, 0.0))  # the first adds strength, and the second makes it fragile


def strength(player):
    return 0.3 * player["skill"] + player["gamble"] * player["bold"] + player["genes"][0] / 20


def play(players):
    first_wins = random.random() < 0.5 + (strength(players[0]) - strength(players[1])) / 2
    loser = players[first_wins]
    if random.random() < loser["fragile"] + loser["genes"][1] / 2:
        raise RuntimeError("the loser has crashed")
    jackpot = 1000 * (random.random() < 0.01)
    loot = [{"loot": 1 + each["skill"] + jackpot * each["luck"]} for each in players]
    return {"scores": [int(first_wins), int(not first_wins)], "metrics": loot}


GAME = PythonGame(name="coins", title="Coins", roles=(role_of(Params, [Metric("loot", "Loot")]),), play=play)
"""


def coins():
    return write("coins/game.py", HARMLESS + SOURCE)
