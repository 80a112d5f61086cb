"""The cost of a match is measured from real play, and never decides an answer."""

import math

import pytest

import workbench
from tests.support.duel import DESIGN, duel
from tests.support.helpers import write
from tests.support.simulated import SOUND, simulate
from workbench.backends import cost_meter
from workbench.backends.cost_meter import CostMeter
from workbench.model.costs import Cost

MEASURED_COST = CostMeter.cost


@pytest.fixture(autouse=True)
def measuring(home, monkeypatch):
    """Undoes what `home` does for other tests, which see only the assumed cost."""
    monkeypatch.setattr(CostMeter, "cost", MEASURED_COST)


@pytest.fixture
def matchup():
    return workbench.set_up("bump").matchup


@pytest.mark.parametrize(
    ("seconds", "cost"),
    [(0, Cost.LOW), (0.00079, Cost.LOW), (0.0008, Cost.MEDIUM), (0.0079, Cost.MEDIUM), (0.008, Cost.HIGH)],
)
def test_a_time_falls_into_one_of_three_classes(seconds, cost):
    assert Cost.of(seconds) is cost


def test_a_higher_cost_never_has_a_larger_budget():
    for low, medium, high in zip(Cost.LOW.budgets, Cost.MEDIUM.budgets, Cost.HIGH.budgets, strict=True):
        assert low >= medium >= high > 0


def test_the_cost_is_the_assumed_one_until_enough_matches_have_been_played(matchup):
    meter = CostMeter()
    meter.note(matchup.brains, 0.199, 199)
    assert (meter.seconds(matchup), meter.cost(matchup)) == (None, Cost.LOW)
    meter.note(matchup.brains, 0.001, 1)
    assert (meter.seconds(matchup), meter.cost(matchup)) == (pytest.approx(0.001), Cost.MEDIUM)


def test_one_slow_match_is_enough_but_time_without_a_match_is_not(matchup):
    meter = CostMeter()
    meter.note(matchup.brains, 2, 0)
    assert meter.seconds(matchup) is None
    meter.note(matchup.brains, 1, 1)
    assert (meter.seconds(matchup), meter.cost(matchup)) == (3, Cost.HIGH)


def test_older_work_fades(matchup):
    meter = CostMeter()
    meter.note(matchup.brains, 100, 1_000_000)
    for _ in range(100):
        meter.note(matchup.brains, 1, 50)
    # The plain mean of all that is 0.0002 s, which is still a low cost.
    assert meter.seconds(matchup) > 0.008


def test_each_pair_of_brains_is_measured_apart_whichever_side_they_take(matchup):
    meter = CostMeter()
    idle_a, idle_b = (matchup.changed({f"{side}.brain": "idle"}) for side in "ab")
    meter.note(idle_a.brains, 4, 2)
    assert [meter.seconds(each) for each in (idle_a, idle_b, matchup)] == [2, 2, None]


def test_playing_a_compiled_game_feeds_the_meter():
    setup = workbench.set_up("bump", matches=10_000)
    workers = workbench.Workers(2)
    assert workers.costs.seconds(setup.matchup) is None
    workbench.run(setup, workers=workers.at_most(1))
    assert workers.costs.seconds(setup.matchup) > 0


def test_playing_a_program_feeds_the_meter_with_the_time_of_one_worker(monkeypatch):
    monkeypatch.setattr(cost_meter, "_MEMORY_SECONDS", math.inf)
    game = duel()
    source = game.with_name("duel.py")
    write(source, source.read_text().replace("def play(job):", "def play(job):\n    time.sleep(0.02)"))
    setup = workbench.set_up(game, matches=100)
    workers = workbench.Workers(4)
    workbench.run(setup, workers=workers)
    assert workers.costs.seconds(setup.matchup) >= 0.02


@pytest.mark.parametrize(
    "ask",
    [
        lambda: workbench.run("bump", "hard", "easy"),
        lambda: workbench.check("bump", "medium"),
        lambda: workbench.sweep("bump", vary="a.max_t=0.3,0.5"),
        lambda: workbench.run("duel"),
        lambda: workbench.tune("design.toml"),
    ],
    ids=["run", "check", "sweep", "run a program", "tune a program"],
)
def test_a_measured_cost_never_changes_an_answer(ask, monkeypatch):
    simulate(monkeypatch, SOUND["even"])
    write("design.toml", DESIGN.replace("0.7", "0.6"))
    monkeypatch.setattr(CostMeter, "seconds", lambda meter, matchup: 1e-6)
    on_a_fast_machine = ask().to_dict()
    monkeypatch.setattr(CostMeter, "seconds", lambda meter, matchup: 1.0)
    assert ask().to_dict() == on_a_fast_machine
