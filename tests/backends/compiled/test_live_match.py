import numpy as np
import pytest

import workbench
from tests.support import tag
from workbench.backends.batches import play
from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled import live_match
from workbench.backends.compiled.loop import build_loop
from workbench.backends.workers import Workers
from workbench.model import Label


def counted_rows(setup):
    (rows,) = play(setup.job, lambda rows: rows, Workers(1), CancelToken())
    return rows


def watch_to_the_end(match, strides):
    """Returns the length of each stock, in ticks."""
    lengths = []
    while True:
        while not match.stock_over:
            match.play(int(next(strides)))
        lengths.append(round(match.scene().seconds * match.setup.game.tick_rate))
        if match.over:
            return lengths
        match.next_stock()


@pytest.mark.parametrize("compiled", [True, False], ids=["compiled", "plain Python"])
@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("bump", {}),
        ("bump", {"a.brain": "player_model", "b.brain": "wanderer", "rules.points_to_win": 5}),
        ("bump", {"a.brain": "per_tick", "b.brain": "masher", "rules.points_to_win": 3}),
        ("bump", {"a.brain": "idle", "b.brain": "idle", "rules.stock_limit": 2, "rules.max_stocks": 2}),
        (tag.GAME, {}),
    ],
)
def test_the_watched_match_is_the_one_that_was_counted(game, changes, compiled, monkeypatch):
    setup = workbench.set_up(game, set=changes, seed=2**63 - 1, matches=2)
    rows, lengths = counted_rows(setup), []
    if not compiled:
        monkeypatch.setattr(live_match, "available_loop", build_loop)
    strides = iter(np.random.default_rng(0).choice([1, 1, 2, 7, 40], 100_000))
    for index in range(2):
        match = workbench.watch(setup, index)
        lengths += watch_to_the_end(match, strides)
        assert match.outcome == rows.outcomes[index]
        assert not match.cues
    assert lengths == list(rows.stock_ticks)


def test_each_step_is_one_tick():
    match = workbench.watch(workbench.set_up("bump"))
    for tick in range(1, 30):
        match.play(1)
        assert match.scene().seconds == tick / 60


def test_the_overlay_gives_four_chances_and_counts_down_to_the_press():
    match = workbench.watch(workbench.set_up("bump", set={"a.min_t": 0.25, "a.max_t": 0.25}))

    def labels():
        return [shape.text for shape in match.scene().reasons[0].shapes if isinstance(shape, Label)]

    *chances, wait = labels()
    assert sum(int(text.rstrip("%")) for text in chances) == pytest.approx(100, abs=2)
    assert (len(chances), wait) == (4, "0.25 s")
    start = match.scene().sprites[0].position
    match.play(14)
    assert (labels()[-1], match.scene().sprites[0].position) == ("0.02 s", start)
    match.play(1)
    assert match.scene().sprites[0].position != start


def test_a_change_carries_on_from_where_the_match_is():
    setup = workbench.set_up("bump")
    match = workbench.watch(setup)
    match.play(20)
    before = match.scene()
    assert not match.change(workbench.set_up(setup, set={"rules.drag": 59, "rules.impulse": 0}))
    assert (match.scene().sprites, len(match.cues)) == (before.sprites, 1)
    match.play(30)
    assert match.scene().sprites[0].position == pytest.approx(before.sprites[0].position, abs=0.01)


@pytest.mark.parametrize(
    ("game", "changes"), [("bump", {"rules.half_width": 3}), ("nectar", {"b.family": "the_hive"})]
)
def test_new_walls_or_a_new_family_restart_the_stock(game, changes):
    setup = workbench.set_up(game)
    match = workbench.watch(setup)
    match.play(20)
    assert match.change(workbench.set_up(setup, set=changes))
    assert match.scene().seconds == 0


def test_a_new_brain_takes_over_where_the_old_one_was():
    setup = workbench.set_up("bump", set={"a.brain": "idle", "b.brain": "idle"})
    match = workbench.watch(setup)
    match.play(20)
    before = match.scene().sprites
    assert not match.change(workbench.set_up(setup, set={"b.brain": "chaser"}))
    match.play(30)
    after = match.scene().sprites
    assert (match.tick, after[0]) == (50, before[0])
    assert after[1] != before[1]
