"""What the bot concludes from its notes and its matches. No game is played."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from workbench.features.bot.controls import InputEffects, Move
from workbench.features.bot.exams import Exam
from workbench.features.bot.opinions import Experience
from workbench.features.bot.practice import PRESETS, Attempt
from workbench.features.bot.tactics import TacticsSearch, best_of, first_tactics, openings
from workbench.features.bot.wording import verdict_text
from workbench.model.pointing import PointedMatch

pytestmark = pytest.mark.quick

MATCH = PointedMatch("level.tscn", "Hero", lost=("Hero:died",), seconds=60)


def attractions(kinds, harms, seconds=100):
    experience = Experience([])
    harms = [{"of": "health", "touched": touched} for touched, count in harms for _ in range(count)]
    experience.add([Attempt("lost", seconds, None, {"kinds": kinds, "harms": harms}), None])
    return {kind: each["attraction"] for kind, each in experience.opinions().items() if kind in kinds}


def test_a_wall_is_not_blamed_for_the_bites_taken_beside_it():
    kinds = {"wall": {"touches": 30}, "zombie": {"touches": 20}}
    assert attractions(kinds, [(["wall", "zombie"], 10), (["zombie"], 6)]) == {"wall": 0, "zombie": -1}


def test_a_coin_is_not_blamed_for_a_clock_that_runs_down():
    kinds = {"coin": {"touches": 80, "taken": 70}}
    assert attractions(kinds, [(["coin"], 25), ([], 75)]) == {"coin": 1}


def test_an_enemy_that_dies_as_it_bites_is_no_prize():
    assert attractions({"bat": {"touches": 70, "taken": 27}}, [(["bat"], 12)], 26) == {"bat": -1}


def test_a_boss_is_attacked_though_it_stands_still_and_its_shots_are_the_players_own_scene():
    experience = Experience(["bullet"])
    kinds = {"boss": {"as_goal": 9, "creatures": 1}, "door": {"as_goal": 9}, "bullet": {"touches": 5}}
    harms = [{"of": "health", "touched": ["bullet"]}] * 3
    experience.add([Attempt("lost", 30, None, {"kinds": kinds, "harms": harms})])
    found = experience.opinions()
    assert [tuple(found[each].values()) for each in kinds] == [(-1, 2), (1, 0), (-1, 0)]


def test_a_creature_that_comes_close_and_dies_is_no_prize_even_if_no_harm_shows():
    enemy = {"creatures": 9, "looks": 50, "moving": 50, "touches": 20, "taken": 15}
    assert attractions({"enemy": enemy, "gem": enemy | {"creatures": 0}}, []) == {"enemy": -1, "gem": 1}


class Practice:
    """In its game, the player lasts as long as `lasts` says of the tactics."""

    match, longest = MATCH, 60

    def __init__(self, lasts):
        self.lasts = lasts
        self.fresh = range

    def play(self, exercises):
        notes = {"health": 0, "to_win": 1}
        return [
            Attempt("lost", self.lasts(SimpleNamespace(**each.lesson["tactics"])), None, notes)
            for each in exercises
        ]


def first_lesson():
    controls = InputEffects(["left", "sword"], [Move(("left",), -100)])
    return (
        controls.to_lesson() | first_tactics(controls) | {"kinds": {"*": {"attraction": -1, "attack": 0.5}}}
    )


def test_practice_moves_a_weight_to_where_it_does_best():
    search = TacticsSearch(Practice(lambda tactics: 10 - abs(tactics.margin - 0.3)), first_lesson(), 0)
    for _ in range(12):
        search.step(32)
    assert search.lesson["tactics"]["margin"] == pytest.approx(0.3, abs=0.06)


def test_a_button_that_shows_no_shot_is_tried_as_a_sword():
    best = best_of(Practice(lambda tactics: 1 + tactics.chase), openings(first_lesson()), 8)
    assert best["tactics"]["distance"] < 0.2
    assert best["buttons"]["sword"]["use"] > 0.5


@pytest.mark.parametrize(
    ("seconds", "matches", "verdict"),
    [
        ((5, 4, 10, 20, 40), 8, (True, True, False)),
        ((5, 4, 10, 20, 40), 2, (False, True, False)),  # So few could be luck.
        ((5, 30, 10, 20, 40), 8, (False, True, False)),  # The better baseline counts.
        ((5, 4, 30, 20, 40), 8, (True, False, False)),
        ((5, 4, 60, 60, 60), 8, (True, False, True)),
    ],
)
def test_the_exam_goes_by_the_outcome_of_the_game(seconds, matches, verdict):
    attempts = [(Attempt("timeout" if each == 60 else "lost", each, None, {}),) * matches for each in seconds]
    exam = Exam(MATCH, dict(zip(PRESETS, attempts, strict=True)))
    assert (exam.has_learnt, exam.is_in_order, exam.is_too_easy) == verdict


def test_a_bot_that_lasts_but_never_scores_has_not_learnt_a_game_with_a_score():
    attempts = [(Attempt("lost", each, 0, {}),) * 8 for each in (5, 4, 10, 20, 40)]
    exam = Exam(replace(MATCH, score=".:score"), dict(zip(PRESETS, attempts, strict=True)))
    training = SimpleNamespace(controls=None, exam=exam)
    assert not exam.has_learnt
    assert "learnt to stay alive, but not to score" in verdict_text(training)
