from pathlib import Path

import pytest

import workbench
from tests.support.helpers import write
from tests.support.zoo import CASES, FILES, edit, read_in_godot, zoo
from workbench.backends.external.godot import scene_files
from workbench.backends.external.godot.values import ProjectValues
from workbench.model.errors import InputError
from workbench.model.pointing import Address, PointedValue, Pointing

pytestmark = pytest.mark.quick


@pytest.fixture
def values():
    zoo()
    return ProjectValues(Path())


def changed(values, address, value):
    values.set(Address.read(address), value)
    (text,) = values.changed.values()
    return text


@pytest.mark.parametrize("address", CASES)
def test_a_value_is_read_and_changed_where_it_lives(values, address):
    old, new, file = CASES[address]
    assert repr(values.get(Address.read(address))) == repr(old)
    text = changed(values, address, new)
    assert list(values.changed) == [file]
    assert repr(values.get(Address.read(address))) == repr(new)
    assert len(set(FILES[file].splitlines()) - set(text.splitlines())) <= 1


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_godot_loads_what_was_written(values, line_break):
    for name, text in FILES.items():
        Path(name).write_bytes(text.rstrip().replace("\n", line_break).encode())
    for address, (_, new, _) in CASES.items():
        values.set(Address.read(address), new)
    for name, text in values.changed.items():
        assert text.count("\n") == text.count(line_break)
        assert not text.endswith("\n")
        Path(name).write_bytes(text.encode())
    expected = {address: new for address, (_, new, _) in CASES.items()} | {
        "level.tscn:Chief:hp": 99,
        "level.tscn:Plain:hp": 21,
        "level.tscn:Plain:rage": 1,
        "level.tscn:Plain/Left Händ/Gun:wait_time": 0.25,
        "big ogre.tscn:Left Händ:position:y": -8.5,
    }
    assert read_in_godot(expected) == pytest.approx(expected)


def test_a_node_inside_an_instance_gets_a_section_that_the_editor_keeps(values):
    section = '[node name="Gun" parent="Ogre/Left Händ"]\nwait_time = 0.5\n\n'
    expected = FILES["level.tscn"].replace("[connection", section + "[connection")
    text = changed(values, "level.tscn:Ogre/Left Händ/Gun:wait_time", 0.5)
    assert text == expected + '\n[editable path="Ogre"]\n'
    assert changed(values, "level.tscn:Ogre/Shape:disabled", True).count("[editable") == 1


@pytest.mark.parametrize(
    ("code", "value", "expected"),
    [
        ("var x = 100", 120.0, "var x = 120"),
        ("var x = 100", 120.5, "var x = 120.5"),
        ("var x = 100.0", 120, "var x = 120.0"),
        ("var x := 100", 120.6, "var x := 121"),
        ("const x = 1_000; var y = 2", 3, "const x = 3; var y = 2"),
        ("var x: float = 1E3", 0.1 + 0.2, "var x: float = 0.3"),
        ("var x: float:\n\tget: return x", 2, "var x: float = 2.0:\n\tget: return x"),
        ("var x = -1: set = set_x", 2, "var x = 2: set = set_x"),
        ("var x = \\\n\t.5", 2, "var x = \\\n\t2.0"),
        ("var x2 = 1\nfunc f():\n\tvar x = 1\nvar x = 1", 2, "var x2 = 1\nfunc f():\n\tvar x = 1\nvar x = 2"),
        ("\ufeffvar x = 1 # it's 1", 2, "\ufeffvar x = 2 # it's 1"),
    ],
)
def test_a_script_keeps_its_spelling_and_its_types(values, code, value, expected):
    Path("own.gd").write_bytes(code.encode())
    assert changed(values, "own.gd:.:x", value) == expected


@pytest.mark.parametrize(
    "first_line", ["extends Actor", '@tool class_name Beast extends "res://actor.gd"', 'extends "uid://a1"']
)
def test_a_base_class_is_found_however_it_is_named(values, first_line):
    edit("actor.gd", "extends Node2D", '@icon("a b.svg")\nclass_name Actor extends Node2D')
    write("actor.gd.uid", "uid://a1\n")
    write("a.gd", "# class_name Actor\nvar speed = 1")
    edit("beast.gd", 'extends "actor.gd"', f"# extends Node\n{first_line}")
    assert values.get(Address.read("goblin.tscn:.:speed")) == 100


def test_a_file_that_has_moved_is_found_by_its_uid(values):
    edit("claws.tres", "format=3", 'format=3 uid="uid://c1"')
    edit("goblin.tscn", 'path="res://claws.tres"', 'uid="uid://c1" path="res://old/claws.tres"')
    assert values.get(Address.read("goblin.tscn:.:stats:damage")) == 4


def test_an_export_of_csharp_goes_into_the_scene(values):
    edit("goblin.tscn", "beast.gd", "Beast.cs")
    assert values.get(Address.read("goblin.tscn:.:hp")) == 20
    assert values.get(Address.read("goblin.tscn:.:Speed")) is None
    assert 'stats = ExtResource("2_c")\nSpeed = 2.5\n\n' in changed(values, "goblin.tscn:.:Speed", 2.5)


@pytest.mark.parametrize("names", [("ogre", "goblin"), ("goblin", "ogre")])
def test_a_slider_at_its_default_holds_while_its_base_moves(values, names):
    places = {"ogre": Address.read("big ogre.tscn:.:hp"), "goblin": Address.read("goblin.tscn:.:hp")}
    pointing = Pointing({name: PointedValue(places[name], 20) for name in names})
    values.set_all(pointing, {"ogre": 20, "goblin": 30}, {})
    assert (values.get(places["ogre"]), values.get(places["goblin"])) == (20, 30)


def test_two_addresses_of_one_value_are_refused():
    tables = '[rules]\na = {at = "goblin.tscn:.:ARMOUR", min = 0, max = 9}\n'
    with pytest.raises(InputError, match="two parameters are at 'actor.gd:.:ARMOUR'"):  # noqa: RUF043
        workbench.load_game(zoo(tables + 'b = {at = "big ogre.tscn:.:ARMOUR", min = 0, max = 9}'))


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("gone.tscn:.:hp", "no text file"),
        ("goblin.tscn:Gun:wait_time", "it has ., Shape, Left Händ, Left Händ/Gun"),
        ("goblin.tscn:.:reach", "not a number"),
        ("goblin.tscn:.:HELP", "not a number"),
        ("actor.gd:.:odds:gem", "has no 'gem'"),
        ("actor.gd:.:nothing", "declares no variable"),
        ("actor.gd:Gun:hp", "has no nodes"),
        ("level.tscn:.:waves:2:count", "has no '2'"),
        ("level.tscn:.:waves:x:count", "has no 'x'"),
        ("goblin.tscn:.:reach:x", "it is set in actor.gd"),
    ],
)
def test_a_bad_address_is_refused(values, address, message):
    edit("actor.gd", "Vector2(4, 5)", "Vector2(4, ARMOUR)")
    with pytest.raises(InputError, match=message):
        values.get(Address.read(address))


def test_a_large_tile_map_is_skipped_in_a_few_steps(values, monkeypatch):
    class Counting:
        steps = 0

        def __init__(self, pattern):
            self.pattern = pattern

        def search(self, *where):
            Counting.steps += 1
            return self.pattern.search(*where)

    for name in "_TOKEN", "_BRACKET":
        monkeypatch.setattr(scene_files, name, Counting(getattr(scene_files, name)))
    tiles = f'layer_0/tile_data = PackedInt32Array({"65536, " * 200_000}0)\ndata = "{"A" * 1_000_000}"\n'
    edit("level.tscn", "wait_time", tiles + "wait_time")
    assert values.get(Address.read("level.tscn:Spawner:wait_time")) == 2
    assert Counting.steps < 1000
