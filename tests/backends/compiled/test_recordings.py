import numpy as np
import pytest

import workbench
from tests.support import tag
from tests.support.ranges import GAMES
from tests.support.scripts import played_by_a_person, short
from workbench.backends.batches import play
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers


def to_the_end(match):
    while not match.over:
        match.next_stock()
    return match


@pytest.mark.parametrize("game", [*GAMES, tag.GAME])
def test_a_recording_is_the_match_that_was_counted(game):
    setup = workbench.set_up(game, matches=4, seed=9)
    (rows,) = play(setup.job, lambda rows: rows, Workers(1), CancelToken())
    about = workbench.record(setup, match=3).synopsis
    assert about.scores == tuple(rows.outcomes["scores"][3])
    assert [span.last - span.first for span in about.stocks] == list(rows.stock_ticks[rows.first_stocks[3] :])
    assert about.totals[1] == {name: total[3] for name, total in rows.totals(1).items()}


@pytest.mark.parametrize("game", GAMES)
def test_any_frame_in_any_order_is_what_the_person_saw(game):
    match, scenes = played_by_a_person(game)
    replay = workbench.record(match)
    assert list(replay.scenes()) == scenes
    for frame in np.random.default_rng(0).integers(len(scenes), size=40):
        assert replay.scene(frame) == scenes[frame]
    assert (replay.synopsis.person, replay.synopsis.changed) == (1, False)


def test_changes_midway_are_replayed_and_marked():
    edits = {
        10: {"a.max_t": 0.9},
        12: {"a.max_t": 1.0},
        20: {"rules.half_width": 4},
        90: {"a.brain": "masher"},
    }
    match, scenes = played_by_a_person("bump", edits=edits)
    replay = workbench.record(match)
    assert list(replay.scenes()) == scenes
    assert [each.frame for each in replay.events() if each.kind == "Settings changed"] == [10, 90]
    assert (replay.synopsis.changed, replay.synopsis.stocks[1].first) == (True, 21)


@pytest.mark.parametrize(
    ("game", "kinds", "total"),
    [
        ("bump", {"Inertial suicide"}, "inertial_suicides"),
        ("dodgeball", {"Throw"}, "throws"),
        ("nectar", {"Single bug", "Attack", "Defence"}, "all_plays"),
    ],
)
def test_the_events_add_up_to_the_metrics(game, kinds, total):
    replay = workbench.record(game, "medium", "easy", match=1)
    marked = [sum(each.kind in kinds and each.side == side for each in replay.events()) for side in range(2)]
    assert marked == [totals[total] for totals in replay.synopsis.totals]
    assert min(marked) > 0


@pytest.mark.parametrize("game", GAMES)
def test_taking_over_without_a_change_leads_to_the_same_end(game):
    replay = workbench.record(short(game), match=5)
    match = workbench.take_over(replay, 77, short(game))
    assert match.scene() == replay.scene(77)
    assert workbench.record(to_the_end(match)).synopsis == replay.synopsis


def test_taking_over_keeps_the_past_and_changes_the_future():
    replay = workbench.record(short("bump"))
    other = workbench.set_up(short("bump"), set={"a.brain": "idle", "rules.half_width": 3, "rules.drag": 2})
    match = workbench.take_over(replay, 30, other)
    assert (match.frame, match.scene().stage) == (30, replay.scene(30).stage)
    taken = workbench.record(to_the_end(match))
    assert [taken.scene(frame) for frame in range(31)] == [replay.scene(frame) for frame in range(31)]
    assert taken.synopsis.totals[0]["presses"] < 5 < replay.synopsis.totals[0]["presses"]


def test_a_person_who_takes_over_keeps_the_family_on_the_board():
    replay = workbench.record("nectar", "spiders", "hive")
    match = workbench.take_over(replay, 200, workbench.set_up("nectar"), person=0)
    assert (match.frame, match.setup.matchup.players[0].params["family"]) == (200, "spidey_party")
    assert match.scene().sprites == replay.scene(200).sprites


def test_what_cannot_be_taken_over_is_refused():
    replay = workbench.record(played_by_a_person("bump")[0])
    for frame, options, message in (
        (10**6, {}, "frame must be from 0"),
        (replay.synopsis.frames - 1, {}, "over at this frame"),
        (5, {"person": 0}, "a person plays the other side"),
        (5, {"setup": workbench.set_up("nectar")}, "the replay is of Bump!"),
    ):
        with pytest.raises(workbench.InputError, match=message):
            workbench.take_over(replay, frame, **options)
