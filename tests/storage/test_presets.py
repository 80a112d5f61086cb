import os
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.support.helpers import PRESET, write
from workbench import InputError
from workbench.games.bump import GAME
from workbench.storage.presets import PresetLibrary, tuning_note

pytestmark = pytest.mark.quick

SNAPPY = {"min_t": 0.05, "max_t": 0.2, "random_reduction": 1.0}


def params_of(wanted):
    return workbench.set_up("bump", wanted).matchup.players[0].params


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PRESET,
        PRESET.replace("\n", "\r\n"),
        PRESET.upper(),
        PRESET.replace("max_t", "maxT").replace("random_reduction", "R"),
        PRESET.replace("1.0", "1"),
        PRESET.replace("0.2", '"0,2"'),
        PRESET.replace('"bump"', '"Bump!"'),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    assert params_of(write("my présets/a b.toml", text)) == SNAPPY


def test_parameters_left_out_take_their_defaults():
    assert params_of(write("a.toml", PRESET.replace("min_t = 0.05", ""))) == SNAPPY | {"min_t": 0.1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PRESET.replace("0.2", "-1"), "params: max_t must be a number from 0 to 60 s, not -1"),
        (PRESET.replace("0.2", "nan"), "max_t must be a number"),
        (PRESET.replace("0.2", "0,2"), "line 8.*'max_t = 0,2'.*such as 0.5"),
        (PRESET.replace("max_t", "max_time"), "unknown parameter 'max_time'; use one of: min_t, max_t"),
        (PRESET.replace("[params]", "[parms]"), "unknown key 'parms'; use one of: .*params"),
        (PRESET.replace("chaser", "genius"), "unknown brain 'genius'; use one of: chaser"),
        (PRESET.replace("bump", "chess"), "game is 'chess', but a preset for 'bump' is needed"),
        (PRESET.replace("format = 1", "format = 2\nnovelty = 1"), "format 2 is newer"),
        (PRESET.replace('brain = "chaser"', ""), "brain is missing"),
        (PRESET.replace('"Snappy"', "[1]"), "name must be text in quotes"),
        ("", "format is missing"),
        (PRESET.encode("utf-16"), "not UTF-8"),
        (PRESET + "#" * 1_000_000, "over the limit of 1 MB"),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_bad_file_gets_a_message_that_names_it(text, message):
    with pytest.raises(InputError, match=rf"bad\.toml: .*{message}"):
        params_of(write("bad.toml", text))


def test_a_file_of_another_kind_is_not_a_preset():
    with pytest.raises(InputError, match=r"stock\.gif: this is not a preset"):
        params_of(write("stock.gif", b"GIF89a\xff\0"))
    assert params_of(write("snappy.toml.txt", PRESET)) == SNAPPY


@given(st.integers(0, len(PRESET)), st.integers(0, 12), st.binary(max_size=6))
def test_damage_is_never_a_crash(start, length, junk):
    path = write("damaged.toml", PRESET[:start].encode() + junk + PRESET[start + length :].encode())
    with suppress(InputError):
        assert params_of(path).keys() == SNAPPY.keys()


def test_the_project_comes_before_the_user_and_the_user_before_shipped(home):
    assert params_of("medium")["max_t"] == 0.3
    write(home / "presets/bump/medium.toml", PRESET.replace("0.2", "0.4"))
    assert params_of("medium")["max_t"] == 0.4
    write("workbench.toml", "format = 1")
    write("presets/medium.toml", PRESET.replace("0.2", "0.5"))
    write("presets/chess/medium.toml", PRESET.replace("bump", "chess"))
    assert params_of("Medium")["max_t"] == params_of("snappy")["max_t"] == 0.5


def test_a_broken_or_ambiguous_name_is_not_passed_over(home):
    write(home / "presets/medium.toml", "oops")
    with pytest.raises(InputError, match=r"medium\.toml"):
        params_of("medium")
    write(home / "presets/one.toml"), write(home / "presets/two.toml")
    with pytest.raises(InputError, match=r"both .*one\.toml and .*two\.toml"):
        params_of("snappy")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_saving_keeps_comments_and_spelling_and_writes_every_parameter(newline):
    text = "# For level 3\n" + PRESET.replace("max_t = 0.2", "maxT = 0.2  # twitchy").replace(
        "min_t = 0.05\n", ""
    )
    path = write("a.toml", text.replace("\n", newline))
    workbench.save_preset(workbench.set_up("bump", path, "hard", set={"a.max_t": 0.25}), path)
    saved = path.read_bytes().decode()
    assert f"# For level 3{newline}" in saved
    assert "maxT = 0.25  # twitchy" in saved
    assert saved.count("\n") == saved.count(newline)
    content = tomllib.loads(saved)
    assert content["params"] == {"min_t": 0.1, "maxT": 0.25, "random_reduction": 1}
    assert content["tuned_under"]["game_version"] == GAME.version
    assert content["tuned_under"]["opponent"]["params"]["max_t"] == 0.22


def test_saving_another_brain_leaves_no_parameter_of_the_old_one():
    path = write("a.toml")
    for brain in "masher", "idle", "wanderer":
        setup = workbench.set_up("bump", path, set={"a.brain": brain})
        assert workbench.save_preset(setup, path).behaviour == setup.matchup.players[0]


@given(name=st.text(min_size=1).filter(lambda text: text == text.strip()), notes=st.text(), r=st.floats(0, 1))
def test_any_text_and_value_come_back_as_saved(name, notes, r):
    setup = workbench.set_up("bump", set={"a.R": r})
    saved = workbench.save_preset(setup, "saved.toml", name=name, notes=notes)
    assert (saved.name, saved.notes, saved.behaviour) == (name, notes, setup.matchup.players[0])


def test_a_name_never_becomes_a_path(home):
    library = PresetLibrary(GAME)
    for name in "../../etc/x", "C:\\x", "...", "a\nb", "é" * 500:
        assert write(library.free_path(name)).parent == home / "presets" / "bump"


def test_shipped_presets_are_read_only():
    with pytest.raises(InputError, match="read-only"):
        workbench.save_preset(workbench.set_up("bump"), GAME.presets / "medium.toml")


def test_a_failed_save_leaves_the_old_file_whole(monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = write("a.toml")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        workbench.save_preset(workbench.set_up("bump", path, set={"a.R": 0}), path)
    assert (path.read_text(), list(Path.cwd().iterdir())) == (PRESET, [path])


def test_a_half_typed_file_is_not_saved_over():
    path = write("a.toml")
    setup = workbench.set_up("bump", path)
    write(path, PRESET + "notes = ")
    with pytest.raises(InputError, match="not valid TOML"):
        workbench.save_preset(setup, path)
    assert path.read_text().endswith("notes = ")


def test_other_rules_are_pointed_out():
    workbench.save_preset(workbench.set_up("bump", set={"rules.drag": 0.5}), "icy.toml")
    assert (
        tuning_note(workbench.set_up("bump", "icy.toml"), 0) == "icy was saved under other rules: Drag 0.5."
    )
    assert tuning_note(workbench.set_up("bump", "icy.toml", set={"rules.drag": 0.5}), 0) == ""


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("dodgeball", {"a.ball_order": "3,1,0,2", "a.rule_order": "fetch,dodge,throw"}),
        ("nectar", {"a.healthy_mix": "1:1:1", "a.family": "The Hive", "rules.hornet_cost": 3}),
    ],
)
def test_orders_and_mixes_come_back_as_saved(game, changes):
    setup = workbench.set_up(game, set=changes)
    assert workbench.save_preset(setup, "saved.toml").behaviour == setup.matchup.players[0]


def test_a_new_file_never_takes_over_a_shipped_name():
    assert PresetLibrary(GAME).free_path("Medium+").name == "medium-2.toml"
