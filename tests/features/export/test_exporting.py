import json
import shutil
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import AWKWARD_NAMES, PRESET, ROOT, write
from tests.support.ranges import GAMES
from workbench import InputError
from workbench.features.export.formats import FORMATS
from workbench.model.presets import Preset, Tuning
from workbench.storage.games import find_game
from workbench.storage.presets import PresetLibrary, read_preset
from workbench.storage.projects import write_project

pytestmark = pytest.mark.quick

BUMP = find_game("bump")
PROJECT = '# Ours\nformat = 1\ngame = "bump"\n\n[rules]\ndrag = 0.4  # sticky\n'


def files_here():
    return {path: path.read_bytes() for path in Path("..").rglob("*") if path.is_file()}


def values(path):
    return json.loads(Path(path).read_bytes())


def remembering(folder, more=""):
    table = f'[exports.web]\nformat = "json"\nfolder = "{folder}"\npresets = ["easy"]\n{more}'
    return write("workbench.toml", f"{PROJECT}\n{table}")


@pytest.mark.parametrize("game", GAMES)
def test_json_opens_again_as_the_same_preset(game):
    game = find_game(game)
    presets = [entry.preset for entry in PresetLibrary(game).entries()]
    for preset, path in zip(presets, workbench.export(game, presets, "json", "out").paths, strict=True):
        again = workbench.set_up(game, str(path)).presets[0]
        assert (again.name, again.notes, again.behaviour) == (preset.name, preset.notes, preset.behaviour)
        assert again.tuned_under == Tuning(game.version, game.rules.defaults())


def test_json_opens_again_whatever_its_fields_are_called():
    swapped = {"minT": "max_t", "maxT": "min_t", "R": "chaos"}
    (path,) = workbench.export("bump", write("snappy.toml"), "json", "out", fields=swapped).paths
    assert [values(path)[key] for key in swapped.values()] == [0.05, 0.2, 1]
    assert read_preset(path, BUMP).behaviour == read_preset(Path("snappy.toml"), BUMP).behaviour


def test_json_opens_however_another_program_spelled_its_numbers():
    original = (
        workbench.export("dodgeball", "medium", set={"ball_order": "3,1,2,0"}, preview=True).files[0].text
    )
    for spelled in float, str:
        path = write("medium.json", json.dumps(json.loads(original, parse_int=spelled, parse_float=spelled)))
        assert workbench.export("dodgeball", path, preview=True).files[0].text == original


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"max_t": 0.3', '"max_t": 99', "max_t must be"),
        ('"max_t": 0.3', '"max_t": NaN', "max_t must be"),
        ('"max_t": 0.3', '"max_tt": 0.3', "unknown parameter 'max_tt'"),
        ('"max_t": 0.3', '"max_t": 0.3, "max_t": 0.4', "'max_t' is given twice"),
        ('"max_t": 0.3', '"max_t": 0,3', "not valid JSON: .*line 9"),
        ('"format": 1,', "", "only what was exported in the format json"),
        ('"format": 1', '"format": 2', "update the workbench"),
        ('"Medium"', r'"\ud800"', "half of a letter"),
    ],
)
def test_bad_json_gets_a_message(old, new, message):
    text = workbench.export("bump", "medium", preview=True).files[0].text
    with pytest.raises(InputError, match=rf"bad\.json: .*{message}"):
        read_preset(write("bad.json", text.replace(old, new)), BUMP)


def test_a_file_records_the_rules_of_its_tuning_and_else_the_projects():
    write("workbench.toml", PROJECT)
    workbench.save_preset(workbench.set_up("bump", set={"rules.drag": 0.7}), "tuned.toml")
    paths = workbench.export("bump", ["tuned.toml", write("typed.toml"), "easy"], "json", "out").paths
    assert [values(path)["rules.drag"] for path in paths] == [0.7, 0.4, 0.1]


def test_a_setup_exports_a_as_it_stands():
    setup = workbench.set_up("bump", "hard", set={"a.max_t": 0.77, "rules.drag": 0.5})
    (path,) = workbench.export(setup, folder="out").paths
    assert (values(path)["max_t"], values(path)["rules.drag"]) == (0.77, 0.5)


@pytest.mark.parametrize("format", FORMATS)
def test_no_name_becomes_a_path(format):
    medium = PresetLibrary(BUMP).find("medium")
    presets = [Preset(name, medium.behaviour) for name in AWKWARD_NAMES]
    paths = workbench.export("bump", presets, format, "out").paths
    assert {path.resolve() for path in files_here()} == set(paths)
    assert {path.parent for path in paths} == {Path("out").resolve()}
    assert len({path.name.lower() for path in paths}) == len(paths) >= (format != "unreal") * len(presets)
    assert "con" not in [path.stem.lower() for path in paths]


@pytest.mark.parametrize(
    ("format", "names", "message"),
    [
        ("unity", {"class_name": "My AI"}, "class name: 'My AI' cannot be a name in code"),
        ("unity", {"class_name": "../Up"}, "cannot be a name in code"),
        ("unity", {"class_name": "Aux"}, "cannot name a file"),
        ("unity", {"class_name": "name"}, "'name' is taken by what the export says"),
        ("unity", {"class_name": "maxT"}, "'maxT' is taken by the class"),
        ("unity", {"fields": {"max_t": "float"}}, "field for max_t: 'float' is reserved in Unity"),
        ("godot", {"class_name": "Node"}, "reserved in Godot"),
        ("godot", {"fields": {"max_t": "script"}}, "reserved in Godot"),
        ("unreal", {"fields": {"max_t": "mint"}}, "taken by the field for min_t"),
        ("unreal", {"class_name": "Vector"}, "'FVector' is reserved"),
        ("lua", {"fields": {"max_t": "end"}}, "reserved in Lua"),
        ("lua", {"fields": {"max_t": "2fast"}}, "with a letter first"),
        ("json", {"fields": {"max_t": "Game"}}, "'Game' is taken"),
        ("json", {"fields": {"speed": "x"}}, "unknown parameter 'speed'"),
        ("json", {"set": {"focus": 1}}, "none of these presets has focus"),
        ("xml", {}, "unknown format 'xml'"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause(format, names, message):
    with pytest.raises(InputError, match=message):
        workbench.export("bump", "medium", format, "out", **names)
    assert files_here() == {}


@pytest.mark.parametrize("format", FORMATS)
def test_our_own_files_are_updated_but_not_after_an_edit(format):
    def export(max_t, **options):
        return workbench.export("bump", "medium", format, "out", set={"max_t": max_t}, **options)

    path = export(0.41).paths[0]
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))  # as git checks it out on Windows
    assert export(0.42).files[0].status == "changed"
    node = path.stat().st_ino
    assert export(0.42).counts.keys() == {"unchanged"}
    assert path.stat().st_ino == node

    write(path, path.read_text().replace("0.42", "0.99"))
    before = files_here()
    with pytest.raises(InputError, match=rf"{path.name} in .* was edited.*--force"):
        export(0.43)
    assert files_here() == before
    export(0.43, force=True)
    assert "0.43" in path.read_text()


def test_one_foreign_file_stops_them_all():
    write("out/Foe.cs", "class Foe {}")
    with pytest.raises(InputError, match=r"Foe\.cs"):
        workbench.export("bump", ["easy", "hard"], "unity", "out", class_name="Foe")
    assert list(files_here().values()) == [b"class Foe {}"]


@pytest.mark.parametrize(("game", "format"), [("nectar", "json"), ("bump", "unity")])
def test_another_game_or_format_does_not_take_over_a_file(game, format):
    workbench.export("bump", "easy", "json", "out")
    with pytest.raises(InputError, match="not made by this export"):
        workbench.export(game, "easy", format, "out")


def test_a_link_is_never_written_through():
    Path("out").mkdir()
    Path("out/easy.json").symlink_to(write("../precious", "mine"))
    with pytest.raises(InputError, match="is a link"):
        workbench.export("bump", "easy", "json", "out", force=True)
    assert Path("../precious").read_text() == "mine"


@pytest.mark.parametrize("in_project", [True, False])
def test_names_are_remembered_for_a_folder(in_project):
    if in_project:
        write("workbench.toml", PROJECT)
    workbench.export("bump", "easy", "unity", "out", class_name="Foe", fields={"maxT": "longest"})
    workbench.export("bump", "easy", "unity", "out", class_name="Once", remember=False)
    preset, source = workbench.export("bump", "easy", "unity", "out", fields={"R": "chaos"}).paths
    assert source.name == "Foe.cs"
    assert {"longest", "chaos"} <= values(preset).keys()
    assert "maxT" in values(workbench.export("bump", "easy", "unity", "out", fields={"maxT": ""}).paths[0])
    assert workbench.export("bump", "hard", "unity", "other").paths[1].name == "BumpChaserPreset.cs"


def test_a_clone_keeps_its_own_exports_current(tmp_path, monkeypatch):
    write("workbench.toml", PROJECT)
    workbench.export("bump", [write("presets/snappy.toml"), "easy"], "lua", "game/ai", fields={"R": "chaos"})
    workbench.export("nectar", "hard", "json", "web")
    write_project(Path(), workbench.open_project())
    text = Path("workbench.toml").read_text()
    assert "0.4  # sticky" in text
    assert str(tmp_path) not in text

    monkeypatch.chdir(shutil.copytree(".", tmp_path / "clone"))
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "another user"))
    write("presets/snappy.toml", PRESET.replace("1.0", "0.55"))
    assert [each.counts for each in workbench.export_again()] == [
        {"changed": 1, "unchanged": 1},
        {"unchanged": 1},
    ]
    assert "chaos = 0.55" in Path("game/ai/snappy.lua").read_text()


def test_remembering_one_export_leaves_the_others_as_typed():
    typed = remembering("./web/", "On-Save = false  # not yet\n").read_text()
    workbench.export("bump", "hard", "lua", "scripts")
    assert Path("workbench.toml").read_text().startswith(typed)


@pytest.mark.parametrize("folder", ["../elsewhere", "link", ".git/refs"])
def test_a_projects_word_is_not_enough_to_write_outside_it(folder):
    Path("link").symlink_to("../elsewhere")
    remembering(folder)
    before = files_here()
    with pytest.raises(InputError, match=r"exports\.web: .* outside the project or hidden"):
        workbench.export_again(force=True)
    assert files_here() == before

    (path,) = workbench.export_again(folder)[0].paths
    path.unlink()
    workbench.export_again()
    assert values(path)["name"] == "Easy"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("on_save = 3", "on_save must be true or false"),
        ("colour = 1", "unknown key 'colour'"),
        ('fields = { max_t = "a b" }', "cannot be a name in code"),
        ("set = { rules.drag = -1 }", "drag must be"),
        ('game = "chess"', "unknown game"),
        ('game = "nectar"\nsliders = true', "sliders are those of Bump!"),
    ],
)
def test_a_bad_target_gets_a_message(more, message):
    remembering("web", more)
    with pytest.raises(InputError, match=rf"workbench\.toml: exports\.web.*{message}"):
        workbench.export_again()


def test_files_of_format_1_still_open(monkeypatch):
    """These were written by the command. They are never edited, since users have files like them."""
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/storage/format_1" / "exporting", "project"))
    preset = read_preset(Path("web/medium.json"), BUMP)
    assert preset.behaviour.params == {"min_t": 0.1, "max_t": 0.4, "random_reduction": 0.3}
    assert (preset.name, preset.tuned_under.rules["drag"]) == ("Medium (edited)", 0.1)
    web, unity = workbench.export_again()
    assert web.counts.keys() <= {"changed", "unchanged"}, "its checksum must still be known for ours"
    assert [path.name for path in unity.paths] == ["easy.json", "hard.json", "Foe.cs"]
    assert (unity.target.fields, unity.target.on_save) == ({"max_t": "longestWait"}, True)


@pytest.mark.parametrize(
    ("format", "harm"),
    [
        ("godot", "easy.tres would lose max_t"),
        ("unity", "easy.json would lose maxT"),
        ("unreal", "easy would be removed"),
    ],
)
def test_part_of_a_set_cannot_spoil_the_rest_unasked(format, harm):
    workbench.export("bump", ["easy", "hard"], format, "ai")
    before = files_here()
    with pytest.raises(InputError, match=harm):
        workbench.export("bump", "hard", format, "ai", fields={"max_t": "longest"})
    assert files_here() == before
    assert workbench.export("bump", ["easy", "hard"], format, "ai", fields={"max_t": "longest"}).counts[
        "changed"
    ]
    assert workbench.export("bump", "hard", format, "ai", fields={"max_t": "other"}, force=True).counts[
        "changed"
    ]


def test_one_preset_does_not_replace_another_of_the_same_file_name():
    first, second = (write(f"{name}/boss.toml", PRESET.replace("Snappy", name)) for name in ("one", "two"))
    workbench.export("bump", [first, second], "json", "out")
    with pytest.raises(InputError, match=r"boss\.json .* not made by this export"):
        workbench.export("bump", second, "json", "out")
    assert values("out/boss.json")["name"] == "one"


@pytest.mark.parametrize(("format", "root"), [("godot", "game"), ("unity", "Assets"), ("unreal", "Source")])
def test_an_engine_project_gets_each_class_once(format, root):
    write("game/project.godot", "")
    workbench.export("bump", "easy", format, f"{root}/first")
    with pytest.raises(InputError, match="already has the class"):
        workbench.export("bump", "hard", format, f"{root}/second")
    assert workbench.export("bump", "hard", format, f"{root}/second", class_name="Boss").counts == {"new": 2}


def test_the_class_keeps_its_name_when_another_brain_joins():
    workbench.export("bump", "easy", "unity", "ai")
    assert workbench.export("bump", ["easy", "expert"], "unity", "ai").paths[-1].name == "BumpChaserPreset.cs"
