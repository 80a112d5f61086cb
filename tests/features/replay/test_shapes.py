"""Finding, recording and measuring matches with one seat, a field of seats, or outcomes."""

import gzip
import json
from pathlib import Path

import pytest

import workbench
from tests.support.shapes import BOSS, LEVEL, RACE, shape, shape_file
from workbench.model.errors import GameError, InputError
from workbench.stats.queries import offered

SEATED = RACE.replace("[-time for time in times]", "[9, 5, 5, 1]")


def saved(replay):
    workbench.save_replay(replay, "it.replay", force=True)
    return workbench.open_replay("it.replay")


def test_a_field_is_saved_with_every_seat():
    game = shape(
        SEATED.replace("sketch.frame()", 'sketch.frame(); sketch.event("Lap", 3); sketch.scores(9, 5, 5, 1)')
    )
    replay = saved(workbench.record(game, match=2))
    end = replay.scene(9)
    assert (end.sides, end.scores, end.winner) == ((1, 1, 0, 1), (9, 5, 5, 1), 0)
    assert (replay.scene(8).result, end.result) == ("", "A ties for 2nd of 4")
    assert [sprite.seat for sprite in end.sprites] == [0, 1, 2, 3]
    assert str(replay.events()[0]) == "B: Lap (seat 4)"
    clips = workbench.find(game, what="placing", matches=4).clips
    assert [(clip.note, clip.scores) for clip in clips[::3]] == [
        ("A wins", (9, 5)),
        ("A is 4th of 4", (1, 9)),
    ]


def test_one_seat_has_no_opponent(command):
    game = shape_file(LEVEL)
    assert "Default (edited): Won." in command(f"record {game} default --set a.ease=1 -o won.replay").out
    told = json.loads(command("replay won.replay --json").out)
    assert (list(told["start"]), told["result"], len(told["totals"])) == (["a", "rules"], "Won", 1)
    measured = command(f"measure won.replay --game {game}").out
    assert [word in measured for word in ("100.0%", "Opponent", "score")] == [True, False, False]
    listed = command(f"find {game} default lost --set a.ease=0.3 --set rules.wave=10 -n 3").out.splitlines()
    assert listed[0] == "Lost by the player: 3 in 3 matches"
    assert listed[1].split() == ["What", "happened", "Match", "Length"]
    for words in "default longest", "b.hits":
        assert "there is no B" in command(f"find {game} default {words}", status=2).err


def test_a_score_alone_is_neither_won_nor_lost():
    game = shape(LEVEL.replace('"outcome": "won" if won else "lost"', '"scores": 1250'))
    assert saved(workbench.record(game)).synopsis.result == "Score 1,250"
    titles = [each.title for each in offered(game, workbench.run(game, matches=2))]
    assert titles == ["Longest matches", "Shortest matches", "All matches", "Score, highest first"]


def test_two_roles_are_told_from_the_players_side():
    setup = workbench.set_up(shape(BOSS), set={"a.health": 60, "a.damage": 10}, matches=60)
    result = workbench.run(setup)
    wanted = {
        "player.win_rate": (result.losses, {"Player won"}),
        "lost": (result.wins, {"Player lost"}),
        "timeouts": (result.timeouts, {"Out of time"}),
    }
    for what, (count, notes) in wanted.items():
        found = workbench.find(setup, what=what)
        assert (found.count, {clip.note for clip in found.clips}) == (count, notes)
    titles = [each.title for each in offered(setup.game, result)]
    assert titles[2:] == ["Out of time", "Won by the player", "Lost by the player", "All matches"]


def test_a_duel_is_stored_without_a_result():
    replay = saved(workbench.record(shape(RACE.replace("seats=4", "seats=2"))))
    assert "result" not in json.loads(replay.lines[0])
    assert len(json.loads(replay.lines[-1])) == 12


@pytest.mark.parametrize(
    ("drawn", "message"),
    [("circle(1, 1, 1, seat=1)", "seat must be 0, as the game has one"), ("scores(1, 2)", "a list of 1")],
)
def test_drawing_a_seat_too_many_is_refused(drawn, message):
    with pytest.raises(GameError, match=message):
        workbench.record(shape(LEVEL.replace("circle(x, 5, 1, seat=0)", drawn)))


def test_a_frame_whose_seats_disagree_is_refused():
    lines = saved(workbench.record(shape(RACE))).lines
    Path("bad.replay").write_bytes(gzip.compress(b"".join(lines).replace(b"[0,1,1,1]", b"[0,1]")))
    with pytest.raises(InputError, match="damaged"):
        workbench.open_replay("bad.replay")
