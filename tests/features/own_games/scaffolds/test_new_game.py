"""`new-game`: what it writes, and what it refuses."""

import shutil
import tomllib
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import ROOT, write
from workbench.cli.commands import command_line
from workbench.features.own_games.api import KINDS
from workbench.features.own_games.scaffolds.templates import TEMPLATES

pytestmark = pytest.mark.quick

PROJECT = 'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n'
OPENED = {"p/project.godot": PROJECT, "p/.godot/global_script_class_cache.cfg": "list=[]"}
FOE = "extends Node\n@export_range(0, 9) var speed := 2.0\n"


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def table(path):
    return tomllib.loads(Path(path).read_text("utf-8"))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if (TEMPLATES / kind).exists()])
def test_a_template_takes_the_name(kind, home):
    made = workbench.new_game("space-duel_2", kind)
    assert set(made.files) == contents().keys()
    assert not any(b"my_game" in text or b"My game" in text for text in contents().values())
    assert "Space duel 2" in made.path.read_text("utf-8")
    assert table("space-duel_2/design.toml")["game"] == "space-duel_2"
    assert not home.exists(), "the user has not added it"


def test_the_command_prints_what_to_type_next(capsys):
    command_line("new-game")(
        ["new-game", "duel", "--kind", "Unity", "-o", "my gämes/one"], standalone_mode=False
    )
    assert "\n  workbench check-game 'my gämes/one/game.toml'\n" in capsys.readouterr().out
    assert table("my gämes/one/game.toml")["name"] == "duel"


@pytest.mark.parametrize(
    ("installed", "used"), [(["godot"], "godot"), (["godot", "godot4"], "godot4"), ([], "godot")]
)
def test_the_command_names_the_godot_that_is_installed(installed, used, monkeypatch):
    for name in installed:
        write(f"bin/{name}", "#!/bin/sh\necho 4.6.stable").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").resolve()))
    made = workbench.new_game("duel", "godot")
    assert (table(made.path)["command"][0], table(made.path)["show"][0]) == (used, used)
    assert bool(made.manual_steps) == (not installed)


@pytest.mark.parametrize(
    "name", ["", "../up", "two words", "9lives", "café", 'a"b', "con", "x" * 41, "a\n", "BUMP"]
)
def test_a_bad_name_is_refused(name):
    with pytest.raises(workbench.InputError, match=r"cannot name|already a game"):
        workbench.new_game(name, "godot")
    assert not contents()


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, {"kind": "unreal"}, "use one of: stepped, python, godot, unity"),
        ({}, {"seats": "9"}, "seats.* 1 to 8"),
        ({}, {"seats": 1, "kind": "stepped"}, "a stepped game is a duel"),
        ({"duel/notes.txt": "mine"}, {}, "not empty"),
        ({"duel": "mine"}, {}, "duel is already there"),
        ({}, {"script": "foe.gd"}, "needs --kind godot and --into"),
        ({}, {"into": "p", "folder": "q"}, "leave out"),
        ({}, {"into": "p", "kind": "python"}, "for Godot and Unity"),
        ({}, {"into": "p/scenes"}, "holds project.godot"),
        ({}, {"into": "p", "kind": "unity"}, "holds Assets"),
        ({"p/project.godot": "config_version=4"}, {"into": "p"}, "Godot 3"),
        ({"p/project.godot": ""}, {"into": "p", "script": "foe.gd"}, "no main scene"),
        (
            {"p/workbench_match.gd": "# mine"},
            {"into": "p", "script": "foe.gd"},
            "workbench_match.gd is already there",
        ),
        ({"p/foe.gd": "extends Node"}, {"into": "p", "seats": 1}, "no scripts in p export"),
        ({"p/ai/boss.gd": FOE}, {"into": "p", "seats": 1}, "--script: foe.gd, ai/boss.gd"),
        ({}, {"into": "p", "script": "fo.gd"}, "no file 'fo.gd'; the nearest are foe.gd"),
        ({"p/hud.gd": "@export var font: Font"}, {"into": "p", "script": "hud.gd"}, "hud.gd:1: skipped font"),
    ],
)
@pytest.mark.usefixtures("godot")
def test_a_refusal_changes_nothing(files, arguments, message):
    for path, text in (OPENED | {"p/foe.gd": FOE} | files).items():
        write(path, text)
    before = contents()
    with pytest.raises(workbench.InputError, match=message):
        workbench.new_game("duel", **{"kind": "godot"} | arguments)
    assert contents() == before


@pytest.mark.parametrize("script", ["ai/föe.gd", "res://ai/föe.gd", "p/ai/föe.gd"])
@pytest.mark.usefixtures("godot")
def test_the_script_is_found_as_people_name_and_save_it(script):
    for path, text in OPENED.items():
        write(path, text)
    write("p/ai/föe.gd", "\ufeff@export var bold := true\r\n")
    for other in ("addons/tool/dock.gd", ".godot/old.gd", "unused/old.gd"):
        write(f"p/{other}", FOE)
    write("p/unused/.gdignore", "")
    if script.startswith("res:"):  # Once is enough, since Godot takes seconds to import the export's class.
        workbench.export("bump", "easy", "godot", "p/presets")
    made = workbench.new_game("duel", "godot", into="p", script=script)
    assert table(made.path)["roles"] == {"enemy": {"params": {"bold": {"default": True}}}, "player": {}}


@pytest.mark.parametrize(
    ("system", "program"),
    [("linux", "duel.x86_64"), ("win32", "duel.exe"), ("darwin", "duel.app/Contents/MacOS/Big Game")],
)
def test_a_unity_project_gets_the_scripts_and_a_command_for_its_build(system, program, monkeypatch):
    write("p/Assets/Foe.cs", "// mine")
    write("p/ProjectSettings/ProjectSettings.asset", "PlayerSettings:\r\n  productName: Big Game\r\n")
    before = contents()
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", system)
        made = workbench.new_game("duel", "unity", into="p")
    assert table(made.path)["command"][:2] == [f"Build/{program}", "-batchmode"]
    assert {path.parent.as_posix() for path in made.files if path.suffix == ".cs"} == {"p/Assets/Workbench"}
    assert before.items() < contents().items()


def test_the_example_has_the_template_s_add_on():
    shutil.copytree(ROOT / "examples" / "sumo" / "addons", "a", ignore=shutil.ignore_patterns("*.uid"))
    shutil.copytree(TEMPLATES / "godot" / "addons", "b", ignore=shutil.ignore_patterns("pointed"))
    assert {Path("b", *path.parts[1:]): text for path, text in contents("a").items()} == contents("b")
