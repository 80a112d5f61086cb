"""The copies of a project's scripts that a run plays."""

import re

import pytest

from workbench.backends.external.godot.rewriting import Context, own_methods, rewritten

pytestmark = pytest.mark.quick


def changed(text, path="foe.gd"):
    context = Context("res://stand_ins.gd", frozenset({"hp"}), own_methods([text]), False)
    return re.sub(r"_Workbench\d+", "W", rewritten(path, text, context)).partition("\n\nconst W")[0]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("next = Time.get_ticks_msec() + 5", "next = W.get_ticks_msec() + 5"),
        ("dice.seed = Time.get_ticks_usec()", "dice.seed = W.random_seed()"),
        ("seed(id + hash(Time.get_ticks_msec()))", "seed(id + hash(W.random_seed()))"),
        ("var seed = Seed.new(Time.get_ticks_msec())", "var seed = Seed.new(W.get_ticks_msec())"),
        ("x = Time \\\n\t\t.get_ticks_msec()", "x = W \\\n\t\t.get_ticks_msec()"),
        ("x = (foe\n\t\t.eye\n\t\t.is_on_screen( ))", "x = (W.is_on_screen_of(foe\n\t\t.eye\n\t\t ))"),
        ("x = {1: eye}[1].is_on_screen()", "x = W.is_on_screen_of({1: eye}[1])"),
        ("if not $A/B.is_on_screen(): pass", "if not W.is_on_screen_of($A/B): pass"),
        ('x = get_node("a)b").all[0].is_on_screen()', 'x = W.is_on_screen_of(get_node("a)b").all[0])'),
        ("if(eye as Node).is_on_screen(): pass", "if W.is_on_screen_of((eye as Node)): pass"),
        ("x = 1/song.get_playback_position()", "x = 1/W.get_playback_position_of(song)"),
        ("randomize(); dice.randomize()", "W.randomize_of(null); W.randomize_of(dice)"),
        ("tree.create_timer(max(1, 2), a, b, c)", "W.create_timer_of(tree, max(1, 2), a, b, c)"),
        ("warp_mouse(aim)", "W.warp_mouse_of(self, aim)"),
        ("hp = max(1,\n\t\t2)  # why", 'hp = max(1,\n\t\t2); W.overwritten(self, &"hp")  # why'),
        ("foe.hp = foe.hp * 2", 'foe.hp = foe.hp * 2; W.changed(foe, &"hp")'),
        ("foe.hp = hp", 'foe.hp = hp; W.overwritten(foe, &"hp", self)'),
    ],
)
def test_a_line_is_redirected(line, expected):
    assert changed(f"func act():\n\t{line}\n") == f"func act():\n\t{expected}\n"


@pytest.mark.parametrize(
    "text",
    [
        'var said := "Time.get_ticks_msec()"  # and randomize()',
        "var began := Time.get_ticks_msec()  # workbench: ignore",
        "var began := GameTime.get_ticks_msec()",
        "func get_mouse_position() -> Vector3:\n\tvar aim := other.get_mouse_position()",
        "static func is_on_screen():\n\treturn is_on_screen()",
        "signal randomize()",
        "func now(clocks):\n\tvar Time = clocks[0]\n\treturn Time.get_ticks_msec()",
        "var hp := 1:\n\tset(value):\n\t\thp = value",
        "func heal(hp):\n\thp = 3",
        "static func make():\n\thp = 3",
        "func table():\n\treturn {\n\t\thp = 3\n\t}",
    ],
)
def test_other_text_stays(text):
    assert changed(text) == text


def test_a_script_inside_a_scene_is_redirected_too():
    scene = 'script/source = "func act():\n\tprint(\\"a\\\\n\\", %s.get_ticks_msec())\n'
    assert changed(scene % "Time" + '"\n', "foe.tscn") == scene % "W"
