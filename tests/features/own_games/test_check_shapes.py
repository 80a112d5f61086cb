"""check-game passes sound games of every shape, and names what is wrong with the others."""

import pytest

import workbench
from tests.support.shapes import BOSS, LEVEL, RACE, SURVIVAL, shape_file
from workbench.backends.cancellation import CancelToken
from workbench.backends.extremes import usual_matchup
from workbench.features.own_games.api import game_checkups
from workbench.features.own_games.checking.samples import Sampler
from workbench.features.own_games.checking.seats import fair_seats
from workbench.model.jobs import Job

NOUGHTS = """
LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]

class Params(Settings):
    care = Number(0.5, 0, 1)

def play(players):
    free, held = list(range(9)), [set(), set()]
    for turn in range(9):
        own = held[turn % 2]
        winning = [cell for cell in free if any(line <= own | {cell} for line in LINES)]
        cell = random.choice(winning if winning and random.random() < players[turn % 2]["care"] else free)
        free.remove(cell)
        own.add(cell)
        if cell in winning:
            return {"scores": [1 - turn % 2, turn % 2], "seconds": turn}
    return {"scores": [0, 0], "seconds": 9}

GAME = PythonGame(name="noughts", title="Noughts", roles=(role_of(Params),), play=play)
"""


def changed(source, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return shape_file(source)


def check(source, *changes, until="scenes"):
    """Stops after that step, since each one starts the game anew."""
    for checkup in game_checkups(changed(source, *changes), workbench.Workers(1), CancelToken()):
        if checkup.step(until).status not in ("waiting", "running"):
            break
    return checkup


def seats(source, *changes, exact=True):
    """Takes that step alone."""
    game = workbench.load_game(changed(source, *changes))
    return fair_seats(Sampler(game, 1, CancelToken()), Job(usual_matchup(game), 0, range(12)), exact)


@pytest.fixture(autouse=True)
def _patience(monkeypatch):
    monkeypatch.setattr("workbench.features.own_games.checking.seats._SECONDS", float("inf"))


def remarks(checkup):
    return {step.name: step.status for step in checkup.steps if step.status != "passed"}


def test_one_seat_has_no_step_about_seats():
    checkup = check(LEVEL)
    assert (remarks(checkup), checkup.step("scenes").detail) == ({}, "10 frames of one match.")
    assert "seats" not in [step.name for step in checkup.steps]


def test_a_game_that_has_an_outcome_only_when_it_is_won():
    failure = check(LEVEL, 'else "lost",', 'else None, "scores": 1,', until="ends").first_failure
    assert failure.name == "ends"
    assert "Give one in every result" in failure.detail


@pytest.mark.parametrize(
    ("source", "old", "new", "status"),
    [
        (BOSS, "Number(30,", "Number(200,", "warning"),
        (SURVIVAL, "Number(10_000, 10,", "Number(0.001, 0.001,", "warning"),
        (SURVIVAL, '"lost" if', '"timeout" if', "failed"),
    ],
    ids=["most", "all at the defaults", "all"],
)
def test_matches_that_run_out_of_time(source, old, new, status):
    step = check(source, old, new, until="ends").step("ends")
    assert step.status == status
    assert "of 12 matches at the defaults ran out of time" in step.detail
    assert "stock" not in step.detail


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("1", ""),
        ("0.1 if seat == 2 else 1", "the third seat won"),
        ("4 if seat == 3 else 1", "the fourth seat won"),
    ],
)
def test_every_seat_of_four_is_tested(change, words):
    step = seats(RACE, "1 if seat else rules", f"({change}) if seat else rules", exact=not words)
    assert step.status == ("failed" if words else "passed")
    assert words in step.detail


def test_tic_tac_toe_passes_once_it_declares_its_first_move():
    step = seats(NOUGHTS)
    assert step.status == "failed"
    assert "declare seat_advantage = true" in step.detail
    step = seats(NOUGHTS, "play=play", "play=play, seat_advantage=True")
    assert step.status == "passed"
    first, second = step.detail.rpartition("shares are ")[2].rstrip("%.").split("%, ")
    assert (int(first), int(second)) == pytest.approx((69, 31), abs=8)


def test_one_parameter_of_many_that_is_read_from_one_seat_is_named():
    more = "".join(f"    p{number} = Number(1, 1, 2)\n" for number in range(12))
    sums = "sum(each.values()) - each['p11'] + players[0]['p11']"
    step = seats(RACE, "class Rules", f"{more}class Rules", '[each["strength"] *', f"[({sums}) *")
    assert step.status == "failed"
    assert "reads p11 from the first seat and not from the last" in step.detail
    assert "declare seats = 1" in step.detail
