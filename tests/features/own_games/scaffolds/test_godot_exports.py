"""From `@export` lines to the tables of game.toml."""

import math

import pytest

from tests.support.helpers import program, write
from workbench.backends.cancellation import CancelToken
from workbench.features.own_games.pointing.surveys import survey
from workbench.features.own_games.scaffolds.godot_exports import ScriptExports

ABOVE = """\
@tool
extends Node
## About the class.

const TOP: float = 4
const HALF = 7 / 2
enum Mood { CALM, ON_EDGE = 5, # rarely
\tWILD, }
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Godot surveys one project with a script for each case."""
    project = tmp_path_factory.mktemp("exports")
    cases = [each[0] for each in (*DECLARED, *GUESSED)] + [
        f"{line}\n@export var y := true" for line in SKIPPED
    ]
    scripts = {lines: f"foe_{number}.gd" for number, lines in enumerate([*cases, ODD_NAMES])}
    for lines, script in scripts.items():
        write(
            project / script,
            f"{ABOVE}{lines}\nfunc _set_x(value): x = value\n" if "_set_x" in lines else ABOVE + lines,
        )
    write(project / "project.godot", "config_version=5")
    write(project / ".godot/global_script_class_cache.cfg", "list=[]")
    found = survey(project, str(program("godot4")), CancelToken())
    return lambda lines: ScriptExports(found, scripts[lines])


def number(low, high, default, step, **more):
    return {"kind": "number", "min": low, "max": high, "default": default, "step": step} | more


def whole(low, high, default, **more):
    return {"kind": "whole", "min": low, "max": high, "default": default} | more


MOODS = ["calm", "on_edge", "wild"]


DECLARED = [
    ('@export_range(0, 1, 0.05, "suffix:m/s") var x := 0.5', number(0.0, 1.0, 0.5, 0.05, unit="m/s")),
    ('@export_range(0, 500, 5, "or_greater") var x: float = 200', number(0.0, 500.0, 200.0, 5.0)),
    ("@export_range(-TOP, TOP / 8)\r\n# why\r\nvar x: float", number(-4.0, 0.5, 0.0, 0.01)),
    ("@export_range(\n\t0, # least\n\t1_000, 10) var x = HALF", whole(0, 1000, 3, step=10)),
    ("@export_range(1, 9) var x: int = 2:\n\tset(value):\n\t\tx = value", whole(1, 9, 2)),
    ("@export_range(1, 9) var x := 2: set = _set_x", whole(1, 9, 2)),
    ("@export_range(0, 9) var x: int: set = _set_x", whole(0, 9, 0)),
    (
        '@export_range(0, 180, 1, "radians_as_degrees") var x := deg_to_rad(90)',
        number(0.0, math.pi, math.pi / 2, 0.01, unit="rad"),
    ),
    ("@export var x := true", {"default": True}),
    ("@export var x: bool", {"default": False}),
    ("@export var x: Mood", {"options": MOODS, "default": "calm"}),
    ("@export var x := Mood.WILD", {"options": MOODS, "default": "wild"}),
    (
        '@export_enum("Slow:30", "Fast (#1)") var x := 31',
        {"options": ["Slow", "Fast (#1)"], "default": "Fast (#1)"},
    ),
    ('@export_enum("Ann", "Bö") var x: String = "Bö"', {"options": ["Ann", "Bö"], "default": "Bö"}),
    (
        "@export var x: Array[Mood] = [Mood.WILD, Mood.CALM]",
        {"kind": "order", "default": ["wild", "calm"]},
    ),
    ('## Say "hi"\n## twice.\n@export\nvar x := true', {"help": 'Say "hi" twice.', "default": True}),
    ("@export var x := true  ## Beside it.", {"help": "Beside it.", "default": True}),
    ('@export_group("Fight")\n\n@export var x := true', {"group": "Fight", "default": True}),
    ('@export_group("Fight")\nvar y\n@export_group("")\n@export var x := true', {"default": True}),
    ('@export_group("Fight", "fight_")\n@export var x := true', {"default": True}),
]


@pytest.mark.parametrize(("lines", "table"), DECLARED)
def test_a_declaration_becomes_a_table(read, lines, table):
    exports = read(lines)
    assert list(exports.params) == ["x"]
    assert repr(sorted(exports.params["x"].items())) == repr(sorted(table.items()))  # 1 is not 1.0
    assert exports.notes == []


GUESSED = [
    ("@export var x := 300.0", number(150.0, 600.0, 300.0, 1.0), "guessed a range of 150 to 600"),
    ("@export var x = -3", whole(-6, -1, -3), "guessed a range of -6 to -1"),
    ("@export var x: float", number(0.0, 1.0, 0.0, 0.01), "guessed a range of 0 to 1"),
    ("@export_range(1, 5) var x := 8", whole(1, 8, 8), "widened the range to take in its default of 8"),
]


@pytest.mark.parametrize(("line", "table", "note"), GUESSED)
def test_a_guess_is_admitted(read, line, table, note):
    exports = read(line)
    assert exports.params == {"x": table}
    assert [each.partition(".gd")[2] for each in exports.notes] == [f":9: x: {note}"]


SKIPPED = [
    "@export var x: Node2D",
    '@export var x := "text"',
    "@export var x := Vector2(1, 2)",
    '@export var x := {"a": 1}',
    "@export var x: Array[Mood] = [Mood.CALM, Mood.CALM]",
    '@export_flags("Fire", "Ice") var x := 1',
]


@pytest.mark.parametrize("line", SKIPPED)
def test_what_cannot_be_tuned_is_skipped_with_its_line(read, line):
    exports = read(f"{line}\n@export var y := true")
    assert list(exports.params) == ["y"]
    assert [".gd:9: skipped x: " in note for note in exports.notes] == [True]


ODD_NAMES = "".join(f"@export var {name} := true\n" for name in ("größe", "brain", "max_t", "maxT"))


def test_a_name_that_a_game_cannot_have_is_skipped(read):
    exports = read(ODD_NAMES)
    assert (list(exports.params), len(exports.notes)) == (["max_t"], 3)
