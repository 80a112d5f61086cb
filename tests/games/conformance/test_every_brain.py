"""What must hold for every brain of every game."""

import pytest

import workbench
from tests.support.playthroughs import playthrough, recorded
from tests.support.ranges import GAMES
from workbench.backends.batches import play
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.storage.games import find_game

pytestmark = pytest.mark.parametrize(
    ("game", "brain"), [(name, brain) for name in GAMES for brain in find_game(name).brains]
)


def set_up(game, brain, matches):
    return workbench.set_up(game, set={"a.brain": brain}, matches=matches, seed=11)


def test_it_plays_its_golden_playthrough(game, brain):
    golden = recorded(game)
    assert (find_game(game).version, playthrough(game, brain)) == (golden["version"], golden["brains"][brain])


def test_the_workers_change_nothing_and_the_seed_does(game, brain):
    setup = set_up(game, brain, 200)
    one, three = (workbench.run(setup, workers=workers).to_dict(True) for workers in (1, 3))
    assert one == three
    assert workbench.run(setup, seed=12).to_dict()["metrics"] != one["metrics"]


def test_it_tries_no_illegal_action(game, brain):
    assert (
        sum(
            play(
                set_up(game, brain, 300).job,
                lambda rows: rows.outcomes["refused"].sum(),
                Workers(2),
                CancelToken(),
            )
        )
        == 0
    )


def test_it_is_watched_as_counted_and_stays_on_the_stage(game, brain):
    setup = set_up(game, brain, 2)
    (rows,), match = play(setup.job, lambda rows: rows, Workers(1), CancelToken()), workbench.watch(setup, 1)
    while not match.over:
        match.next_stock() if match.stock_over else match.play(7)
        scene = match.scene()
        for x, y in (sprite.position for sprite in scene.sprites + scene.reasons):
            assert abs(x) <= scene.stage.half_width
            assert abs(y) <= scene.stage.half_height
    assert match.outcome == rows.outcomes[1]


def test_it_plays_the_same_uncompiled(game, brain):
    def after_a_while():
        match = workbench.watch(set_up(game, brain, 1))
        match.play(40 if match.setup.matchup.players[0].brain.heavy else 400)
        return match.scene()

    workbench.run(game, matches=1)
    compiled = after_a_while()
    workbench.set_compiling(False)
    assert after_a_while() == compiled
