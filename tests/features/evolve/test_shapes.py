"""Evolutions in games with time-outs, with one seat and with three."""

import json
from itertools import count

import numpy as np
import pytest

import workbench
from tests.support.helpers import write
from workbench import InputError
from workbench.features.evolve.selection import MatchTotals

SOURCE = """\
import random

from workbench.model import MatchRules, Number, PythonGame, Settings, Weights, role_of

class Params(Settings):
    genes = Weights((0.0,))

class Rules(MatchRules):
    pace = Number(1, 1, 4)

def play(players):
    genes = [each["genes"][0] for each in players]
    luck = random.random()
    return RESULT

GAME = PythonGame(name="genes", title="Genes", seats=SEATS, roles=(role_of(Params),), rules=Rules, play=play)
"""
SMALL = {"survivors": 1, "generations": 1}


def game(seats, result):
    return write("genes/game.py", SOURCE.replace("SEATS", str(seats)).replace("RESULT", result))


@pytest.fixture
def founders(monkeypatch):
    """There are two families, whose members' only genes are 1 and 2, and 3 and 4."""
    genes = np.arange(1.0, 5).reshape(2, 2, 1)
    monkeypatch.setattr("workbench.features.evolve.generations.random_population", lambda *_: genes)


def test_a_timeout_is_worth_nothing_to_either(founders):
    stalls = game(2, '{"outcome": "timeout"} if 4 in genes else {"scores": genes, "seconds": luck}')
    evolution = workbench.evolve(stalls, haste=0, against=[], **SMALL)
    assert evolution.fitness.tolist() == [[-0.5, -0.5], [1, 0]]


def test_a_pair_plays_every_seat_and_both_ways_round(founders):
    """The first seat always wins, unless a 4 plays alone."""
    seats = game(3, '{"scores": genes if genes.count(4) == 1 else [1 + luck, 0, 0]}')
    evolution = workbench.evolve(seats, **SMALL)
    assert evolution.matches == 4 * 2 * 3
    assert evolution.fitness == pytest.approx(np.array([[-0.25, -0.25], [0, 0.5]]))
    assert evolution.win_rates["Default"].value == 1
    with pytest.raises(InputError, match="multiple of 3"):
        workbench.evolve(seats, matches=4)


def test_alone_the_fitness_is_the_outcome(founders):
    level = game(1, '{"outcome": ["lost", "timeout", "won", "lost"][int(genes[0]) - 1], "seconds": luck}')
    evolution = workbench.evolve(level, haste=0, matches=3, **SMALL)
    assert evolution.fitness.tolist() == [[-1, 0], [1, -1]]
    assert (evolution.figures["win_rate"].value, evolution.win_rates) == (1, {})
    with pytest.raises(InputError, match="has one seat"):
        workbench.evolve(level, against="default")


def test_a_game_that_is_always_lost_breeds_survivors(founders):
    evolution = workbench.evolve(game(1, '{"outcome": "lost", "seconds": 100 * genes[0] * luck}'), **SMALL)
    assert evolution.champion().behaviour.params["genes"] == (4,)
    assert next(iter(evolution.telling)) == "match_seconds"


def test_scores_are_on_the_same_seeds_and_are_kept_with_the_starts_rules(founders, command):
    scored = game(1, '{"scores": [1e12 * genes[0] + 1e12 * luck]}')
    start = write("start.toml", 'format = 1\ngame = "genes"\n[rules]\npace = 3\n')
    line = f"evolve {scored} --start {start} -M 1 -n 2 --generations 1 -o best.toml"
    printed = command(line).out
    assert ("Score" in printed, "Win rate" in printed, "length" in printed) == (True, False, False)
    evolution = workbench.open_evolution("best.evolution")
    assert np.diff(evolution.fitness.ravel()) == pytest.approx([1e12] * 3)
    assert evolution.figures["score"].low < 4.5e12 < evolution.figures["score"].high
    assert evolution.champion().rules == workbench.set_up(scored, "best.toml").presets[0].rules == {"pace": 3}
    assert (
        json.loads(json.dumps(evolution.to_dict()))["metrics"]["score"]
        == evolution.figures["score"].to_dict()
    )


def test_alone_a_crash_is_worse_than_the_lowest_score():
    scores = np.array([-10.0, -60])
    totals = MatchTotals(scores, scores, np.array([1, 2]), 0, 3, [[0]], [-30, -10])
    assert (totals.suspects, totals.mean(scores, {}).tolist()) == ([], [-30, -30])
    assert totals.could_be_passed(1, scores)


def test_minutes_keep_the_checkpoint_and_the_champion(monkeypatch):
    tokens = []
    monkeypatch.setattr("threading.Timer.start", lambda timer: tokens.append(timer.function.__self__))
    monkeypatch.setattr("threading.Timer.join", lambda timer: None)
    calls = count(1)

    def run_out(evolution):
        if next(calls) == 2:
            tokens[0].deadline = 0
            tokens[0].cancel()

    options = {"survivors": 1, "generations": 4, "against": []}
    cut = workbench.evolve("bump", output="best.toml", minutes=1, progress=run_out, **options)
    assert (cut.generation, workbench.open_evolution("best.evolution").generation) == (2, 2)
    assert workbench.set_up("bump", "best.toml").presets[0].behaviour == cut.champion().behaviour
    whole = workbench.evolve("bump", output="best.toml", **options)
    assert whole.to_dict() == workbench.evolve("bump", **options).to_dict()
