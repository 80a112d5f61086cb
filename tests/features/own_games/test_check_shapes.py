"""check-game passes sound games of every shape, and names what is wrong with the others."""

import pytest

import workbench
from tests.support.shapes import BOSS, LEVEL, RACE, SURVIVAL, shape_file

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
# Only outcomes, and a player who wins unless `ease` is at its very lowest.
PUSHOVER = """
class Params(Settings):
    ease = Number(1, 0.98, 1)

def play(players):
    return {"outcome": "won" if random.random() < players[0]["ease"] else "lost"}

GAME = PythonGame(name="pushover", title="Pushover", seats=1, roles=(role_of(Params),), play=play)
"""


def check(source, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return workbench.check_game(shape_file(source), workers=1)


def remarks(checkup):
    return {step.name: step.status for step in checkup.steps if step.status != "passed"}


def test_one_seat_has_no_step_about_seats():
    checkup = check(LEVEL)
    assert (remarks(checkup), checkup.step("scenes").detail) == ({}, "10 frames of one match.")
    assert "seats" not in [step.name for step in checkup.steps]


def test_a_player_who_nearly_always_wins_is_no_fault():
    assert remarks(check(PUSHOVER)) == {"scenes": "skipped"}


def test_drawing_that_changes_only_the_length_is_noticed():
    assert check(LEVEL, "sketch.frame()", "sketch.frame(); random.random()").first_failure.name == "scenes"


def test_a_game_that_has_an_outcome_only_when_it_is_won():
    failure = check(LEVEL, 'else "lost",', 'else None, "scores": 1,').first_failure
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
    step = check(source, old, new).step("ends")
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
def test_every_seat_of_four_is_tested(change, words, monkeypatch):
    monkeypatch.setattr("workbench.features.own_games.checking.seats._SECONDS", float("inf"))
    checkup = check(RACE, "1 if seat else rules", f"({change}) if seat else rules")
    assert remarks(checkup) == ({"seats": "failed"} if words else {})
    assert words in checkup.step("seats").detail


def test_tic_tac_toe_passes_once_it_declares_its_first_move(monkeypatch):
    monkeypatch.setattr("workbench.features.own_games.checking.seats._SECONDS", float("inf"))
    failure = check(NOUGHTS).first_failure
    assert failure.name == "seats"
    assert "declare seat_advantage = true" in failure.detail
    checkup = check(NOUGHTS, "play=play", "play=play, seat_advantage=True")
    assert checkup.passed
    first, second = checkup.step("seats").detail.rpartition("shares are ")[2].rstrip("%.").split("%, ")
    assert (int(first), int(second)) == pytest.approx((69, 31), abs=8)


def test_one_parameter_of_many_that_is_read_from_one_seat_is_named():
    more = "".join(f"    p{number} = Number(1, 1, 2)\n" for number in range(12))
    sums = "sum(each.values()) - each['p11'] + players[0]['p11']"
    checkup = check(RACE, "class Rules", f"{more}class Rules", '[each["strength"] *', f"[({sums}) *")
    assert remarks(checkup) == {"seats": "failed"}
    assert "reads p11 from the first seat and not from the last" in checkup.first_failure.detail
    assert "declare seats = 1" in checkup.first_failure.detail
