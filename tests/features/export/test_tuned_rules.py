"""The rules that were tuned with a preset are fields of every export."""

import csv
import json
from pathlib import Path

import pytest

import workbench
from tests.support.engines import HOSTS, csharp, godot, lua, parse_dump
from tests.support.helpers import write
from tests.support.shapes import LEVEL, shape_file
from workbench.model.names import plain

LADDER = "easy.toml", "hard.toml", "usual.toml"
PACES = [0.5, 3.25, 1.5]  # The last preset brings none, so it has the project's.


@pytest.fixture
def game():
    path = shape_file(LEVEL)
    workbench.load_game(path)
    write("workbench.toml", 'format = 1\ngame = "level"\n[rules]\npace = 1.5\n')
    for file, rules in zip(LADDER, ("pace = 0.5", "pace = 3.25", ""), strict=True):
        write(file, f'format = 1\ngame = "level"\n[rules]\n{rules}\n')
    return path


def in_godot(paths):
    return parse_dump(godot(HOSTS / "dump.gd", *(f"res://out/{path.name}" for path in paths[:-1])))


def in_unity(paths):
    *presets, source = paths
    pairs = [each for path in presets for each in (source.stem, path)]
    return parse_dump(csharp([HOSTS / "Dump.cs", source], *pairs))


def in_lua(paths):
    return parse_dump(lua(HOSTS / "dump.lua", *paths))


def in_unreal(paths):
    assert 'Category = "Rules")\n\tfloat Pace = 1.0f;' in paths[1].read_text()
    return list(csv.DictReader(paths[0].read_text().splitlines()))


@pytest.mark.parametrize(
    ("format", "load"), [("godot", in_godot), ("unity", in_unity), ("lua", in_lua), ("unreal", in_unreal)]
)
def test_each_preset_of_a_ladder_has_its_own_value(game, format, load):
    loaded = load(workbench.export(game, LADDER, format, "out").paths)
    rows = [{plain(key): value for key, value in each.items()} for each in loaded]
    assert [float(row["pace"]) for row in rows] == PACES
    assert "wave" not in rows[0]


def test_json_opens_again_with_only_its_own_rules(game):
    paths = workbench.export(game, LADDER, "json", "out", fields={"Rules.Pace": "tempo"}).paths
    files = [json.loads(path.read_text()) for path in paths]
    assert [each.get("tempo") for each in files] == [0.5, 3.25, None]
    assert [each["rules.pace"] for each in files] == PACES
    setups = [workbench.set_up(game, path) for path in paths]
    assert [each.presets[0].rules for each in setups] == [{"pace": 0.5}, {"pace": 3.25}, {}]
    assert [each.matchup.rules["pace"] for each in setups] == PACES


def test_a_rule_gives_way_to_a_parameter_of_its_name():
    game = shape_file(LEVEL.replace("waste", "pace"))
    preset = write("own.toml", 'format = 1\ngame = "level"\n[params]\npace = 7\n[rules]\npace = 2\n')
    (path,) = workbench.export(game, preset, "json", "out").paths
    assert [json.loads(path.read_text())[key] for key in ("pace", "rule_pace")] == [7, 2]
    again = workbench.set_up(game, path).presets[0]
    assert (again.behaviour.params["pace"], again.rules) == (7, {"pace": 2})


def test_set_changes_a_rule_that_a_preset_brings(game):
    done = workbench.export(game, LADDER[1:], preview=True, set={"rules.pace": 2})
    files = [json.loads(each.text) for each in done.files]
    found = [(each["name"], each.get("pace"), each["rules.pace"]) for each in files]
    assert found == [("hard (edited)", 2, 2), ("usual", None, 2)]


def test_exporting_again_follows_the_rule_and_keeps_its_name(game):
    workbench.export(game, "hard.toml", "lua", "out", fields={"rules.pace": "tempo"})
    write("hard.toml", Path("hard.toml").read_text().replace("3.25", "4"))
    workbench.export_again()
    assert "  tempo = 4.0,\n" in Path("out/hard.lua").read_text()


def test_the_sliders_rule_is_not_recorded_for_another_preset(game):
    setup = workbench.set_up(game, "hard.toml")
    assert json.loads(workbench.export(setup, preview=True).files[0].text)["pace"] == 3.25
    assert json.loads(workbench.export(setup, "usual.toml", preview=True).files[0].text)["rules.pace"] == 1
