import math

import numpy as np
import pytest

import workbench
from tests.support.ranges import GAMES
from tests.support.scripts import fidget
from workbench import CLICK
from workbench.backends.compiled.compilation import compiled_loop
from workbench.games.nectar.layout import spot
from workbench.storage.games import find_game


def place(match, name, seat=0):
    return next(each.position for each in match.scene().sprites if (each.name, each.seat) == (name, seat))


def bugs(match, seat):
    return [each for each in match.scene().sprites if each.about and each.seat == seat]


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("game", GAMES)
def test_whatever_a_person_does_is_a_legal_action(game, side):
    compiled_loop(find_game(game))
    random, gestures = np.random.default_rng(0), 0
    for index in range(4):
        match = workbench.watch(workbench.set_up(game), index, person=side)
        while not match.over:
            fidget(match, random)
            match.next_stock() if match.stock_over else match.play(5)
        gestures += len(match.cues)
        assert match.outcome.refused == 0
    assert gestures > 200


@pytest.mark.parametrize(
    ("game", "gesture"),
    [("bump", (CLICK, 0, 0)), ("bump", (4,)), ("nectar", (999,)), ("dodgeball", (CLICK, math.nan, 0))],
)
def test_a_gesture_that_the_game_lacks_is_refused(game, gesture):
    with pytest.raises(workbench.InputError, match="nobody in this match"):
        workbench.watch(workbench.set_up(game), person=0).gesture(*gesture)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(
    ("key", "heading"), [("W", (0, 1)), ("Right", (1, 0)), ("Down", (0, -1)), ("A", (-1, 0))]
)
def test_in_bump_a_key_is_one_push_that_way_on_the_screen(key, heading, seat):
    setup = workbench.set_up("bump", set={"b.brain": "idle"})
    match = workbench.watch(setup, seat, person=0)
    x, y = place(match, "disc", seat)
    match.gesture(next(each.code for each in match.buttons if key in each.keys))
    match.play(1)
    step = setup.matchup.rules["impulse"] / 60
    assert place(match, "disc", seat) == pytest.approx(
        (x + step * heading[0], y + step * heading[1]), abs=0.03 * step
    )


def test_in_dodgeball_one_button_runs_and_throws():
    setup = workbench.set_up("dodgeball", set={"b.think_interval": 2})
    match = workbench.watch(setup, person=0)
    match.gesture(CLICK, *place(match, "player", 1))  # with no ball in hand
    match.play(20)
    ball = min((place(match, f"ball {number}") for number in range(4)), key=lambda spot: spot[0])
    match.gesture(CLICK, *ball)
    start = place(match, "player")
    match.play(6)
    assert 0 < math.dist(start, place(match, "player")) <= setup.matchup.rules["player_speed"] / 10 + 1e-9
    match.play(60)
    match.gesture(CLICK, *place(match, "player", 1))
    match.play(3)
    throws = [each for each in workbench.record(match).events() if (each.kind, each.side) == ("Throw", 0)]
    assert [each.frame for each in throws] == [87]


@pytest.mark.parametrize("seat", [0, 1])
def test_in_nectar_a_bug_is_placed_on_the_tile_once_it_is_paid_for(seat):
    match = workbench.watch(workbench.set_up("nectar"), seat, person=0)
    match.gesture(CLICK, *spot(1 - seat, 2, 0.5))  # the other half
    match.play(1)
    rhino = next(each for each in match.buttons if each.label.startswith("Rhino beetle\n"))
    match.gesture(rhino.code)
    match.play(1)
    match.gesture(CLICK, *spot(seat, 5, 1.5))
    while not bugs(match, seat):
        match.play(1)
    (bug,), rules = bugs(match, seat), match.setup.matchup.rules
    assert bug.about.startswith("Rhino beetle")
    assert bug.position == pytest.approx(spot(seat, 5, 1.5), abs=0.2)
    saved = rules["start_resources"] + rules["income"] * match.scene().seconds
    assert saved == pytest.approx(rules["rhino_beetle_cost"], abs=0.3)


def test_in_nectar_the_first_button_is_chosen_at_first():
    match = workbench.watch(workbench.set_up("nectar", "hive"), person=0)
    match.gesture(CLICK, *spot(0, 0, 0.5))
    match.play(40)
    assert bugs(match, 0)[0].about.startswith(match.buttons[0].label.split("\n")[0])
