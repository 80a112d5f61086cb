import json
from pathlib import Path

import pytest

from tests.support.helpers import PRESET, write

pytestmark = pytest.mark.quick


def test_it_writes_a_set_and_says_how_to_load_it(command):
    line = "export bump easy hard --format unity -o Assets/AI --class-name Foe --field minT=shortest"
    printed = command(line).out
    assert [row.split() for row in printed.splitlines()[:3]] == [
        ["created", f"Assets/AI/{name}"] for name in ("easy.json", "hard.json", "Foe.cs")
    ]
    assert "FromJson<Foe>" in printed
    assert "public float shortest;" in Path("Assets/AI/Foe.cs").read_text()
    assert command(line).out.count("unchanged") == 3


def test_an_export_plays_as_its_preset_does(command):
    report = json.loads(command("export bump medium --set a.max_t=0.2 -o out --json").out)
    exported = command(f"run bump {report['files'][0]['path']} easy -n 200 --json").out
    assert exported == command("run bump medium easy --set a.max_t=0.2 -n 200 --json").out


def test_a_preview_writes_nothing_and_shows_names_as_text(command, home):
    write("odd.toml", PRESET.replace("Snappy", r"[red]x[/red] \u009b2J a\u200cb\u3000c"))
    shown = command("export bump odd.toml -o out --preview").out
    assert '"name": "[red]x[/red] \\u009b2J a\u200cb\u3000c"' in shown
    assert not Path("out").exists()
    assert not home.exists()


def test_a_file_in_the_way_needs_force(command):
    path = write("out/easy.lua", "return 1")
    assert "--force" in command("export bump easy -f lua -o out", status=2).err
    assert path.read_text() == "return 1"
    assert command("export bump easy -f lua -o out --force").out.startswith("replaced")
    assert 'name = "Easy"' in path.read_text()


def test_alone_it_repeats_the_projects_exports(command):
    write("workbench.toml", "format = 1\n")
    write("presets/snappy.toml")
    assert "workbench.toml" in command("export bump snappy -f godot -o ai --on-save").out
    assert "workbench.toml" not in command("export bump easy -o scratch --once").out
    write("presets/snappy.toml", PRESET.replace("0.2", "0.6"))
    assert command("export").out.split() == [
        "updated",
        "ai/snappy.tres",
        "unchanged",
        "ai/bump_chaser_preset.gd",
    ]
    assert "max_t = 0.6" in Path("ai/snappy.tres").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no workbench.toml here"),
        ("-f lua", "need a game and presets"),
        ("bump -o out", "name the presets"),
        ("bump easy", "name the folder"),
        ("bump nobody -o out", "unknown preset 'nobody'"),
        ("bump easy -o out --field max_t", "gives no name"),
        ("bump easy -o file", "pick another folder"),
        ("bump 'two\nlines.toml' -o out", "two lines.toml: cannot read"),
    ],
)
def test_bad_input_gets_one_message(command, arguments, message):
    write("file")
    printed = command(f"export {arguments}", status=2)
    assert message in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)
