"""Values reach a running Godot game as they would have if its files had held them."""

import json
import shutil
from pathlib import Path

import pytest

import workbench
from tests.support import zoo
from tests.support.helpers import ROOT, program, write
from tests.support.live import Probe, settled, until, with_show
from workbench.backends.external.godot.scene_files import needs_constant

# These have no slider. They inherit a value that has one, or override it.
BYSTANDERS = [
    "level.tscn:Plain:hp",
    "level.tscn:Chief:hp",
    "level.tscn:Ogre:speed",
    "level.tscn:Plain:speed",
    "level.tscn:Chief:stats:damage",
    "level.tscn:Plain/Left Händ/Gun:wait_time",
    "level.tscn:Plain:rage",
    "level.tscn:Plain/Left Händ:position:y",
]
ADDRESSES = [*zoo.CASES, *BYSTANDERS]
KEEPER = """\
extends Node
var alive = {{}}
func made(file):
\tvar loaded = load("res://" + file)
\treturn loaded.new() if loaded is Script else loaded.instantiate() if loaded is PackedScene else loaded
func read(owners):
\tvar values = []
\tfor address in {addresses}:
\t\tvar file = address.get_slice(":", 0)
\t\tif file not in owners:
\t\t\towners[file] = made(file)
\t\t\tif owners[file] is Node and is_same(owners, alive):
\t\t\t\tadd_child(owners[file])
\t\tvar found = owners[file].get_node(address.get_slice(":", 1)) if owners[file] is Node else owners[file]
\t\tfor key in address.split(":").slice(2):
\t\t\tfound = found[int(key) if key.is_valid_int() else key]
\t\tvalues.append(found)
\treturn values
func _physics_process(_delta):
\tvar fresh = {{}}
\t{report}
\tfor each in fresh.values():
\t\tif each is Node:
\t\t\teach.free()
"""
SCENE = """\
[gd_scene format=3]
[ext_resource type="Script" path="res://keeper.gd" id="1"]
[node name="Keeper" type="Node"]
script = ExtResource("1")
"""
GAME = """\
format = 1
name = "zoo"
command = [{godot}, "--headless", "--script", "res://addons/workbench/runner.gd", "--",
    "res://addons/workbench/pointed/match.gd"]
[match]
scene = "keeper.tscn"
player = "."
seconds = 3000
[roles.enemy.params]
{params}
[roles.player]
"""


def table(address, old, new):
    if isinstance(new, bool):
        return f'{{ at = "{address}", kind = "switch" }}'
    default = "" if old is not None else f", default = {60 if 'jump' in address else 1}"
    kind = "whole" if isinstance(new, int) else "number"
    return f'{{ at = "{address}", kind = "{kind}", min = -200, max = 200{default} }}'


def test_every_kind_of_place_changes_as_apply_would_change_it_for_the_living_and_the_unborn(monkeypatch):
    probe = Probe()
    path = zoo.zoo(folder="zoo")
    shutil.copytree(ROOT / "workbench/templates/godot/addons", "zoo/addons")
    report = "\n\t".join(probe.code("[read(alive), read(fresh)]"))
    write("zoo/keeper.gd", KEEPER.format(addresses=json.dumps(ADDRESSES, ensure_ascii=False), report=report))
    write("zoo/keeper.tscn", SCENE)
    cases = list(zoo.CASES.items())
    params = "\n".join(f"p{n} = {table(at, old, new)}" for n, (at, (old, new, _)) in enumerate(cases))
    with_show(write(path, GAME.format(godot=json.dumps(str(program("godot4"))), params=params)))
    every = {f"p{n}": new for n, (_, (_, new, _)) in enumerate(cases)}
    # The scripts' values go first, while the scenes that inherit them are to keep their own.
    of_scripts = {name: value for name, value in every.items() if ".gd:" in cases[int(name[1:])][0]}

    def after_apply(values, folder):
        shutil.copytree("zoo", folder)
        workbench.apply(Path(folder, "game.toml"), set=values)
        with monkeypatch.context() as patch:
            patch.chdir(folder)
            return pytest.approx(zoo.read_in_godot(ADDRESSES), rel=1e-5)

    def require_same(expected):
        living, unborn = (dict(zip(ADDRESSES, each, strict=True)) for each in probe.next())
        assert unborn == expected
        assert living == expected

    with workbench.live(path) as game:
        settled(game)
        for folder, values in ("some", of_scripts), ("all", every):
            game.change(set={f"a.{name}": value for name, value in values.items()})
            assert settled(game).held_back == ()
            expected = after_apply(values, folder)
            require_same(expected)
        game.restart()
        assert not settled(game).problem
        require_same(expected)


def test_a_match_script_has_its_values_follow_in_proportion_with_no_drift():
    probe = Probe()
    workbench.new_game("coins", "godot")
    path = Path("coins/game.toml")
    text = (
        path.read_text()
        .replace('", "--path"', '", "--headless", "--path"')
        .replace("max = 10\n", "max = 9000\n")
    )
    write(path, text + '[params.hp]\nkind = "whole"\nmin = 1\nmax = 20\ndefault = 10\n')
    zoo.edit("coins/collector.gd", "var coins := 0", "var coins := 0\nvar hp := 10")
    wound = "if is_equal_approx(seconds, 0.1): field.collectors[0].hp -= 7"
    seen = "field.collectors.map(func(each): return [each.speed, each.hp, each.by_keys])"
    zoo.edit(
        "coins/workbench_match.gd", "_tick() -> void:", "\n\t".join(["_tick():", wound, *probe.code(seen)])
    )
    zoo.edit("coins/workbench_match.gd", ":= 120.0", ":= 3000.0")

    with workbench.live(path, bot=True, set={"rules.coins_to_win": 9000}) as game:
        settled(game)
        until(lambda: probe.next() == [[300, 3, False], [300, 10, False]])
        for hp, left in (9, 3), (1, 1), (20, 6), (10, 3):
            game.change(set={"a.hp": hp, "a.speed": 450, "b.hp": 4})
            settled(game)
            assert probe.next() == [[450, left, False], [300, 4, False]]
        game.restart(by_bot=False)
        settled(game)
        assert sorted((speed, by_keys) for speed, _, by_keys in probe.next()) == [(300, True), (450, False)]


@pytest.mark.parametrize(
    ("script", "needs"),
    [
        ("var v = SPEED * 2\nfunc f(a = SPEED):\n\tif SPEED: return Foe.SPEED", False),
        ("# const B = SPEED\nconst NAME = 'SPEED'\nconst SPEEDY = 2", False),
        ("const B = 2 * Foe.SPEED", True),
        ("const B = {\n\t1: SPEED,\n}", True),
        ("static var b = SPEED", True),
        ("enum { A = SPEED }", True),
        ("@export_range(0, SPEED) var v", True),
        ("func f(a):\n\tmatch a:\n\t\t1, SPEED:\n\t\t\tpass", True),
        ("class Inner:\n\tvar a\n\n\tfunc f(): return SPEED", True),
    ],
)
def test_a_constant_stays_one_where_a_variable_would_not_compile(script, needs):
    assert needs_constant(f"const SPEED = 3\n{script}\n", "SPEED", is_container=False) == needs
