"""A real file of each format: as it was saved, as people save it again, and damaged."""

import json
import os
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from tests.support.helpers import ROOT, write
from workbench.features.export.targets import RememberedExports
from workbench.storage.game_files import read_game
from workbench.storage.games import added_games, find_game
from workbench.storage.unsaved_work import read_workspace

pytestmark = pytest.mark.quick

PROJECT = Path("mon projet é")
WRONG_VALUES = [
    -1, 0, 2, 10**18, 0.5, 1e300, float("nan"), float("inf"), True, "", "x", "\0.toml",
    "~nobody-at-all/a.toml", "x" * 5000, [], [[]], ["x"], [1], {}, {"x": 1},
]  # fmt: skip


def exported(path):
    return json.loads(workbench.export("bump", path, preview=True).files[0].text) | {"checksum": None}


def declared(path):
    game = read_game(path)
    brains = [(brain.params.parameters(), role.metrics) for role in game.roles for brain in role.brains]
    return game.name, game.command, game.timeout_seconds, brains, game.rules.parameters()


def remembered(path):
    targets = RememberedExports(path.parent).read().values()
    return [(each.place, each.presets, each.fields, each.class_name, each.on_save) for each in targets]


def pinned(path):
    kept = workbench.open_project(path.parent).pinned
    return kept and json.dumps(kept.result.to_dict(distributions=True), allow_nan=False)


READERS = {
    "pinned/workbench.baseline.json": pinned,
    "presets/bump/level-1.toml": exported,
    "exporting/web/medium.json": exported,
    "designs/feel.toml": workbench.open_design,
    "workbench.toml": lambda path: workbench.open_project(path.parent),
    "exporting/workbench.toml": remembered,
    "dungeon/game.toml": declared,
    "games.toml": lambda path: added_games(),
    "unsaved.json": lambda path: read_workspace(path, path.parent, find_game),
    "bump.evolution": lambda path: json.dumps(workbench.open_evolution(path).to_dict(), allow_nan=False),
}
each_format = pytest.mark.parametrize("name", READERS)


@pytest.fixture(autouse=True)
def project(monkeypatch):
    shutil.copytree(ROOT / "tests/storage/format_1", PROJECT)
    monkeypatch.setenv("WORKBENCH_HOME", str(PROJECT))


def original(name):
    return (ROOT / "tests/storage/format_1" / name).read_text("utf-8")


def content_of(name):
    return (tomllib.loads if name.endswith(".toml") else json.loads)(original(name))


def read(name, content):
    if isinstance(content, dict):
        content = (tomlkit.dumps if name.endswith(".toml") else json.dumps)(content)
    return READERS[name](write(PROJECT / name, content))


def with_numbers(content, retyped):
    if isinstance(content, dict):
        return {key: with_numbers(item, retyped) for key, item in content.items()}
    if isinstance(content, list):
        return [with_numbers(item, retyped) for item in content]
    return retyped(content) if type(content) in (int, float) and content % 1 == 0 else content


def places(content):
    """Each value, as what holds it and its key there."""
    for key in list(content) if isinstance(content, dict) else range(len(content))[:3]:
        yield content, key
        yield from places(content[key]) if isinstance(content[key], dict | list) else ()


def test_a_game_and_the_list_of_games_of_format_1_still_open():
    game = read_game(PROJECT / "dungeon/game.toml")
    assert (game.name, [*game.role(0).brains[0].params.parameters()]) == (
        "dungeon",
        ["moveSpeed", "temper", "size", "_damage"],
    )
    assert added_games()["dungeon"].path.parts[-2:] == ("dungeon", "game.toml")


def test_a_baseline_of_format_1_has_its_figures():
    kept = workbench.open_project(PROJECT / "pinned").pinned.result
    assert (kept.matches, kept.job.matchup.rules["drag"]) == (20, 0.2)
    assert kept.metrics["win_rate"].value == kept.wins / 20


@each_format
def test_as_people_save_it_it_reads_as_the_clean_one(name):
    text, content = original(name), content_of(name)
    clean = read(name, text)
    assert read(name, "\ufeff" + text.replace("\n", "\r\n") + "\r\n") == clean
    assert read(name, {key.upper().replace("_", ""): item for key, item in content.items()}) == clean
    assert (
        read(name, text.replace("max_t", "maxT").replace("drag", "DRAG").replace('"bump"', '"Bump"')) == clean
    )
    assert read(name, with_numbers(content, int)) == read(name, with_numbers(content, float)) == clean


@each_format
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2, "novelty": 1}, "format 2 is newer"),
        ({"novelty": 1}, "unknown .* 'novelty'"),
        ({"Format": 1}, "format is given twice"),
    ],
)
def test_what_is_wrong_with_it_is_named(name, change, message):
    with pytest.raises(workbench.InputError, match=f"{name}: .*{message}"):
        read(name, content_of(name) | change)


@each_format
@settings(max_examples=60)
@given(data=st.data())
def test_damage_is_refused_or_harmless(name, data):
    if data.draw(st.booleans()):
        content = content_of(name)
        holder, key = [*places(content)][data.draw(st.integers(0, len([*places(content)]) - 1))]
        holder[key] = data.draw(st.sampled_from(WRONG_VALUES))
    else:
        whole = original(name).encode()
        start, lost = data.draw(st.integers(0, len(whole))), data.draw(st.sampled_from([0, 1, 9, len(whole)]))
        content = whole[:start] + data.draw(st.binary(max_size=3)) + whole[start + lost :]
    try:
        assert read(name, content) is not None
    except workbench.InputError as error:
        assert Path(name).name in str(error)  # noqa: PT017


@pytest.mark.parametrize(
    ("line", "message"),
    [("min = true", "min: a number is needed, not true"), ("min = nan", "min must be a finite number")],
)
def test_a_declaration_takes_only_a_number_for_one(line, message):
    with pytest.raises(workbench.InputError, match=message):
        read("dungeon/game.toml", original("dungeon/game.toml").replace("min = 20.0", line))


def test_names_of_files_and_folders_may_be_in_any_case(monkeypatch):
    monkeypatch.chdir(write("Other/Workbench.TOML", "format = 1\n[rules]\ndrag = 0.9").parent)
    write("Presets/SNAPPY.Toml")
    setup = workbench.set_up("bump", "snappy")
    assert (setup.title(0), setup.matchup.rules["drag"]) == ("Snappy", 0.9)
    workbench.export("bump", "snappy", "lua", "ai")
    assert "[exports.lua]" in Path("Workbench.TOML").read_text()
    assert workbench.add_game(write("mine/Game.TOML", original("dungeon/game.toml")).parent).name == "dungeon"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_preset_whose_file_name_is_not_utf_8_is_exported():
    assert exported(write(os.fsdecode(b"caf\xe9.toml")))["max_t"] == 0.2


def test_a_list_of_games_may_be_typed_by_hand():
    write(PROJECT / "games.toml", 'format = 1\ngames.Dungeon.path = "dungeon/game.toml"')
    assert find_game("dungeon").name == "dungeon"


@pytest.mark.parametrize("other", ["a.max_t", "A.max_t", "a.maxT"])
def test_a_value_that_is_set_twice_is_refused(other, command):
    line = f"run bump medium medium --set a.max_t=0.4 --set {other}=0.5"
    assert "'a.max_t' is given twice" in command(line, status=2).err
    with pytest.raises(workbench.InputError, match="given twice"):
        workbench.set_up("bump", set={"a.MAX_T": 0.4, other: 0.5})
