"""Games played in this process, as if in many. A game is a function that makes one start's `play`."""

import json
import random
from types import SimpleNamespace

import workbench
from tests.support.duel import duel
from workbench.backends.external.function_host import play_job
from workbench.backends.external.protocol import ExternalRows, read_answer, requests_of
from workbench.model.failures import Failure, FailureKind

DECLARATION = """\
format = 1
name = "duel"
command = ["never-run"]

[params.skill]
min = 0
max = 1
default = 0.5
"""
HANG = Failure(FailureKind.HANG, "no result")


def simulate(monkeypatch, start, declared=""):
    """The game, and a count of its starts and matches. `play` gets the seed, both skills and its position."""
    work = SimpleNamespace(starts=0, matches=0, hangs=0)

    def play_requests(program, requests, token, wanted):
        play, position = start(), 0
        work.starts += 1
        for index, request in enumerate(requests):
            if token.cancelled or not wanted(index):
                continue
            a, b = (player["skill"] for player in json.loads(request.line(1))["players"])
            answer = play(request.seed, a, b, position)
            position += 1
            work.matches += 1
            work.hangs += answer is HANG
            yield [(index, answer)]

    monkeypatch.setattr("workbench.backends.external.process_pool.play_requests", play_requests)
    return workbench.load_game(duel(declared + DECLARATION)), work


def search_in_process(monkeypatch):
    """Checks and searches then call a Python game directly, and need not start a process for each round."""

    def answers(job):
        game = job.matchup.game
        for request in requests_of(job):
            yield read_answer(game, request, play_job(game, json.loads(request.line(1))))

    def play_each(jobs, summarise, workers, token):
        for key, job in jobs:
            if token.cancelled:
                return
            yield key, summarise(ExternalRows.of(job, list(answers(job))))

    monkeypatch.setattr("workbench.stats.readings.play_each", play_each)


def bare(won):
    return {"scores": [int(won), int(not won)]}


def timed(dice, chance):
    return bare(dice.random() < chance) | {"seconds": 1 + dice.random()}


def roll(seed):
    return random.Random(seed).random()


def stateless(play):
    return lambda: play


def own_generator(result):
    def start():
        dice = random.Random(1)
        return lambda seed, a, b, n: result(dice, a, b)

    return start


SOUND = {
    "even": stateless(lambda seed, a, b, n: bare(roll(seed) < 0.5 + (a - b) / 2)),
    "timed": stateless(lambda seed, a, b, n: timed(random.Random(seed), 0.5 + (a - b) / 2)),
    "one die": stateless(lambda seed, a, b, n: {"scores": [random.Random(seed).randint(1, 6), 3]}),
    "seed as a coin": stateless(lambda seed, a, b, n: bare(seed % 2)),
    "seed as dice": stateless(lambda seed, a, b, n: {"scores": [seed % 100 / 100 * a, seed % 5 * b]}),
    "lopsided": stateless(lambda seed, a, b, n: bare(roll(seed) < 0.5 + 10 * (a - b))),
    "narrow luck": stateless(lambda seed, a, b, n: bare(a + roll(seed) / 100 > b + 0.137)),
    "rare upsets": stateless(lambda seed, a, b, n: bare((a > b) != (roll(seed) < 0.01))),
    "nearly always": stateless(lambda seed, a, b, n: bare(roll(seed) < 0.999)),
    "always": stateless(lambda seed, a, b, n: bare(roll(seed) < 1) | {"seconds": 31 / 60}),
    "unseeded": stateless(lambda seed, a, b, n: bare(random.random() < 0.5 + (a - b) / 2)),
    "unseeded and timed": stateless(lambda seed, a, b, n: timed(random, 0.5 + (a - b) / 2)),
    "rare flukes": stateless(
        lambda seed, a, b, n: timed(random.Random(seed + (random.random() < 0.02)), 0.6)
    ),
    "chaotic rounding": stateless(lambda seed, a, b, n: timed(random.Random(f"{seed} {n}"), 0.6)),
    "slight rounding": stateless(lambda seed, a, b, n: bare(roll(seed) < 0.6) | {"seconds": 9 + n * 1e-9}),
    "warming up": stateless(
        lambda seed, a, b, n: bare(roll(seed) < 0.6) | {"seconds": 1 / (n + 1) + random.random() / 100}
    ),
    "one result, and noise": stateless(lambda seed, a, b, n: bare(True) | {"seconds": random.random()}),
    "slow first match": stateless(
        lambda seed, a, b, n: bare(roll(seed) < 0.6) | {"seconds": random.random() + (n == 0)}
    ),
}
COPIES = {
    "no luck": stateless(lambda seed, a, b, n: bare(a > b)),
    "skills as scores": stateless(lambda seed, a, b, n: {"scores": [a, b]}),
    "one seed": stateless(lambda seed, a, b, n: timed(random.Random(3), 0.5 + (a - b) / 2)),
    "one rare roll": stateless(lambda seed, a, b, n: bare(a - b > 0.9)),
    "one seed, no settings": stateless(lambda seed, a, b, n: timed(random.Random(3), 0.5)),
    "one seed, and a clock": stateless(
        lambda seed, a, b, n: bare(roll(3) < 0.5 + (a - b) / 2) | {"seconds": random.random()}
    ),
    "four seeds": stateless(lambda seed, a, b, n: timed(random.Random(seed % 4), 0.5)),
    "a byte of the seed": stateless(lambda seed, a, b, n: timed(random.Random(seed & 255), 0.5)),
    "own generator": own_generator(lambda dice, a, b: bare(dice.random() < 0.5 + (a - b) / 2)),
    "own generator, timed": own_generator(lambda dice, a, b: timed(dice, 0.5 + (a - b) / 2)),
}
CARRYING = {
    "boss": stateless(lambda seed, a, b, n: bare(n > 0)),
    "weak boss": stateless(lambda seed, a, b, n: timed(random.Random(seed), 0.9 if n else 0.5)),
    "unseeded boss": stateless(lambda seed, a, b, n: timed(random, 0.9 if n else 0.2)),
    "late leak": stateless(lambda seed, a, b, n: bare(roll(seed) < (0.8 if n > 50 else 0.4))),
    "slow drift": stateless(lambda seed, a, b, n: bare(roll(seed) < 0.4 + n / 1000)),
    "unseeded leak": stateless(lambda seed, a, b, n: bare(random.random() < (0.9 if n > 20 else 0.3))),
}
