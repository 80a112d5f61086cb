"""Each kind of game says truly what it can do."""

from dataclasses import replace

import pytest

import workbench
from tests.support.duel import GAME, duel
from tests.support.helpers import write
from workbench.model.game import Capabilities

pytestmark = pytest.mark.quick

EXTERNAL = Capabilities(fail=True, change_unseen=True)
SCENES = {"view": [0, 0, 1, 1], "frames": [[]]}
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
    assert workbench.load_game(duel()).can == replace(EXTERNAL, open_window=True, play_live=True)
    assert workbench.load_game(duel(GAME.replace("show =", "# show ="))).can == EXTERNAL


def test_only_a_match_shows_that_a_function_gives_no_scenes():
    game = write("game.py", FUNCTION.format(""))
    assert workbench.load_game(game).can == EXTERNAL
    with pytest.raises(workbench.InputError, match="One reports no scenes"):
        workbench.record(game)
    assert game.with_name("played").exists()


def test_a_function_may_return_its_scenes_as_a_program_does():
    game = write("game.py", FUNCTION.format(f", 'scenes': {SCENES}"))
    assert workbench.record(game).synopsis.frames == 1
    assert game.with_name("played").exists()
