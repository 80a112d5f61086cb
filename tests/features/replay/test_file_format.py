import gzip
import json
import subprocess
import sys
from dataclasses import astuple, replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import workbench
from tests.support.helpers import ROOT, write
from tests.support.ranges import GAMES
from tests.support.scripts import played_by_a_person, short
from workbench import InputError
from workbench.features.replay import file_format

FIXTURE = ROOT / "tests/storage/format_1" / "replays" / "played.replay"


def leaves(value):
    return [leaf for each in value for leaf in leaves(each)] if isinstance(value, tuple) else [value]


def saved(replay):
    workbench.save_replay(replay, "match.replay", force=True)
    return workbench.open_replay("match.replay")


def fixture_lines():
    return [json.loads(line) for line in gzip.decompress(FIXTURE.read_bytes()).splitlines()]


def packed(lines):
    return write(
        "edited.replay", gzip.compress("".join(f"{json.dumps(each)}\n" for each in lines).encode(), 1)
    )


def with_header(**changes):
    header, *rest = fixture_lines()
    return packed([header | changes, *rest])


@pytest.mark.parametrize("game", GAMES)
def test_a_replay_comes_back_whole_and_can_be_taken_over(game):
    edits = {7: {"a.brain": "player_model"}, 9: {"rules.stock_limit": 50}}
    recording = workbench.record(played_by_a_person(game, edits=edits)[0])
    replay = saved(recording)
    assert (replay.synopsis, replay.events()) == (recording.synopsis, recording.events())
    for frame in range(0, replay.synopsis.frames, 17):
        expected = leaves(astuple(recording.scene(frame)))
        assert leaves(astuple(replay.scene(frame))) == pytest.approx(expected, abs=1e-4)
    assert workbench.take_over(replay, 60).scene().sprites == recording.scene(60).sprites


def test_an_unfinished_match_comes_back_unfinished():
    match = workbench.watch(short("bump"), person=0)
    match.gesture(1)
    match.play(12)
    replay = saved(workbench.record(match))
    assert (replay.synopsis.over, replay.synopsis.frames) == (False, 13)
    assert workbench.take_over(replay, 12).scene().sprites == match.scene().sprites


def test_a_file_of_format_1_opens():
    replay = workbench.open_replay(FIXTURE)
    about, last = replay.synopsis, replay.scene(replay.synopsis.frames - 1)
    assert (about.game, about.names, about.person, about.over) == ("nectar", ("Medium", "You"), 1, True)
    assert (last.match_over, last.deaths[0].cause) == (True, "Out of health")
    assert "Single bug" in {each.kind for each in replay.events()}
    assert any("health" in each.about for each in replay.scene(about.frames - 2).sprites)


def test_it_plays_without_loading_any_game():
    code = "import sys, workbench as w; print(len(list(w.open_replay(sys.argv[1]).scenes())), *sys.modules)"
    frames, *modules = subprocess.check_output([sys.executable, "-c", code, FIXTURE], text=True).split()
    assert int(frames) == len(fixture_lines()) - 2
    assert [name for name in modules if name.startswith(("workbench.games", "numba", "PySide6"))] == []


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"game": "os"}, "'os' is not installed"),
        ({"game_version": 0}, "version 0 of"),
        ({"seed": 123}, "no longer plays this match"),
    ],
)
def test_another_game_or_version_plays_but_is_not_taken_over(changes, message):
    replay = workbench.open_replay(with_header(**changes))
    assert replay.scene(20).sprites
    with pytest.raises(InputError, match=message):
        workbench.take_over(replay, 20)


def test_names_stay_text_and_saving_is_repeatable_and_never_overwrites():
    name = '=a"b\n/../<i>Ж'
    setup = short("bump")
    recording = workbench.record(setup.with_origin(0, replace(setup.presets[0], name=name)))
    assert saved(recording).scene(0).names[0] == name
    workbench.save_replay(workbench.open_replay("match.replay"), "copy.replay")
    assert Path("copy.replay").read_bytes() == Path("match.replay").read_bytes()
    with pytest.raises(InputError, match="already there"):
        workbench.save_replay(recording, write("mine.replay", "mine"))
    assert Path("mine.replay").read_text() == "mine"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda whole: b"", "it is empty"),
        (lambda whole: b"format = 1", "cannot be unpacked"),
        (lambda whole: whole[: len(whole) // 2], "cut short"),
        (lambda whole: whole[:-3], "cut short"),
        (lambda whole: whole[:-8] + bytes(8), "cannot be unpacked"),
        (lambda whole: gzip.compress(b"[" * 100_000), "does not begin as a replay"),
        (lambda whole: gzip.compress(gzip.decompress(whole)[:-9]), "damaged"),
        (lambda whole: gzip.compress(gzip.decompress(whole).rsplit(b"\n", 2)[0]), "frames are missing"),
        (lambda whole: gzip.compress(gzip.decompress(whole).split(b"\n")[0]), "frames are missing"),
        (lambda whole: whole + gzip.compress(b"\n" * 10**7), "more frames than"),
        (lambda whole: gzip.compress(bytes(3_000_000)), "over the limit of 2 MB"),
    ],
)
@pytest.mark.parametrize("read", [workbench.open_replay, workbench.measure])
def test_a_damaged_file_is_refused_by_name_and_cause(damage, message, read):
    with pytest.raises(InputError, match=f"bad.replay: .*{message}"):
        read(write("bad.replay", damage(FIXTURE.read_bytes())))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2, "novelty": 1}, "format 2 is newer"),
        ({"stocks": [[0, 10**8, None]]}, "over the limit of 200,000"),
        ({"stocks": [[0, 5, 0], [9, 12, 1]]}, "do not follow each other"),
        ({"tick_rate": 0}, "tick_rate"),
    ],
)
def test_an_impossible_header_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        workbench.open_replay(with_header(**changes))


def test_what_is_too_large_to_open_is_not_saved(monkeypatch):
    monkeypatch.setattr(file_format, "MAX_BYTES", 50_000)
    with pytest.raises(InputError, match="unpacked, it is over the limit"):
        workbench.open_replay(FIXTURE)
    with pytest.raises(InputError, match="unpacked, it is over the limit"):
        saved(workbench.record("bump"))
    assert list(Path().iterdir()) == []


@settings(max_examples=50, suppress_health_check=list(HealthCheck))
@given(
    line=st.sampled_from([0, 1, 1, 60]),
    path=st.lists(st.integers(0, 99), min_size=7, max_size=7).flatmap(
        lambda steps: st.integers(1, 7).map(lambda n: steps[:n])
    ),
    value=st.sampled_from([None, -1, 0, 2, 10**30, 1e300, float("nan"), "", "figure", [], [[]], {}, True]),
)
def test_any_value_anywhere_is_played_or_refused(line, path, value):
    lines = fixture_lines()
    parent, key = lines, line
    for step in path:
        if parent[key] and isinstance(parent[key], list | dict):
            parent = parent[key]
            key = (list(parent) if isinstance(parent, dict) else range(len(parent)))[step % len(parent)]
    parent[key] = value
    try:
        replay = workbench.open_replay(packed(lines))
        workbench.measure([replay])
        assert workbench.take_over(replay, 58).frame == 58
    except InputError:
        pass


@pytest.mark.usefixtures("qapp")
def test_a_gif_is_the_stock_in_real_time():
    replay = workbench.record(short("bump"))
    span = replay.synopsis.stocks[1]
    assert workbench.save_gif(replay, "stock.gif", stock=2) == 1
    with Image.open("stock.gif") as gif:
        lengths, blue = [], []
        for number in range(gif.n_frames):
            gif.seek(number)
            lengths.append(gif.info["duration"])
            colours = gif.convert("RGB").getcolors()
            blue.append(sum(n for n, (red, _, level) in colours if level > 200 > 100 > red))
    assert sum(lengths) / 1000 == pytest.approx((span.last - span.first) / 60 + 1, abs=0.09)
    assert min(blue) > 1000
    with pytest.raises(InputError, match="stock must be from 1 to"):
        workbench.save_gif(replay, "other.gif", stock=0)


def test_a_path_will_do_for_a_replay_and_may_start_at_home(monkeypatch, tmp_path):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    workbench.save_replay(FIXTURE, "~/copy.replay")
    assert (workbench.measure("~/copy.replay").replays, list(Path().iterdir())) == (1, [])
    with pytest.raises(InputError, match="cut short"):
        workbench.measure(write("cut.replay", FIXTURE.read_bytes()[:200]))
