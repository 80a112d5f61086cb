"""Each kind of game says truly what it can do."""

from dataclasses import replace
from functools import partial

import pytest

import workbench
from tests.support.duel import GAME, duel
from tests.support.helpers import write
from workbench.model import PythonGame, Settings, role_of
from workbench.model.game import Capabilities

EXTERNAL = Capabilities(be_watched=True, fail=True, change_unseen=True)
SCENES = {"view": [0, 0, 1, 1], "frames": [[]]}
KEY = "scenes"
FUNCTION = """\
from workbench.model import PythonGame, Settings, role_of
def play():
    open("played", "w").close()
    return {{"scores": [1, 0]{}}}
GAME = PythonGame(name="one", title="One", roles=(role_of(Settings),), play=play)
"""


def test_a_stepped_game_can_be_played_only_if_it_has_a_person():
    game = workbench.load_game("bump")
    assert game.can == Capabilities(be_stepped=True, be_watched=True, be_played=True)
    without_person = replace(game, roles=(replace(game.roles[0], person=None),))
    assert without_person.can == Capabilities(be_stepped=True, be_watched=True)


def test_a_program_opens_a_window_only_if_it_has_a_command_for_that():
    assert workbench.load_game(duel()).can == replace(EXTERNAL, open_window=True)
    assert workbench.load_game(duel(GAME.replace("show =", "# show ="))).can == EXTERNAL


def draws_sometimes(seed):
    if seed:
        return {"scores": [1, 0], KEY: SCENES}
    return {"scores": [1, 0]}


@pytest.mark.parametrize(
    "play",
    [
        lambda sketch: {"scores": [1, 0]},
        lambda **all_arguments: {"scores": [1, 0]},
        lambda: {"scores": [1, 0], "scenes": SCENES},
        lambda seed: draws_sometimes(seed),
        lambda seed: draws_sometimes(seed) if seed else {"scores": [1, 0]},
        draws_sometimes,
        partial(draws_sometimes, 1),
    ],
)
def test_a_function_that_may_give_scenes_can_be_watched(play):
    assert PythonGame(name="one", title="One", roles=(role_of(Settings),), play=play).can == EXTERNAL


def test_a_function_that_cannot_give_scenes_is_not_played_to_find_that_out():
    game = write("game.py", FUNCTION.format(""))
    assert workbench.load_game(game).can == replace(EXTERNAL, be_watched=False)
    with pytest.raises(workbench.InputError, match="One reports no scenes"):
        workbench.record(game)
    assert not game.with_name("played").exists()


def test_a_function_may_return_its_scenes_as_a_program_does():
    game = write("game.py", FUNCTION.format(f", 'scenes': {SCENES}"))
    assert workbench.record(game).synopsis.frames == 1
    assert game.with_name("played").exists()
