import json
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import write
from tests.support.zoo import CASES, edit, read_in_godot, zoo

CLOCK = """\
[gd_scene format=3]

[node name="Clock" type="Node"]

[node name="Tick" type="Timer" parent="."]
"""


def pointed(cases):
    """Returns a game with a parameter at each address, and a preset that gives each its new value."""
    tables, values = [], {}
    for number, (address, (old, new, _)) in enumerate(cases.items()):
        limits = "" if isinstance(new, bool) else ", min = -10, max = 200"
        default = f", default = {new + 1}, step = 0.01" if old is None else ""
        tables.append(f"p{number} = {{ at = {json.dumps(address)}{limits}{default} }}")
        values[f"a.p{number}"] = new
    game = zoo("\n".join(["[roles.enemy.params]", *tables, "[roles.player]"]))
    workbench.save_preset(workbench.set_up(game, set=values), "hard.toml")
    return game


def test_a_running_game_gets_what_apply_would_give_it():
    write("clock.tscn", CLOCK)
    cases = {at: case for at, case in CASES.items() if at not in ("beast.gd:.:ARMOUR", "actor.gd:.:hp")}
    game = pointed(cases | {"clock.tscn:Tick:wait_time": (None, 4.0, "")})
    edit("claws.tres", "resource_local_to_scene = true", "")
    edit("project.godot", "Run=", 'Clock="*res://clock.tscn"\nRun=')
    workbench.save_preset(workbench.set_up(game), "usual.toml")
    done = workbench.export(game, ["hard.toml", "usual.toml"], folder="ai")
    assert done.loading.startswith("func ")
    assert 'preload("res://ai/hard.tres").apply_to_game()' in done.loading

    inside = "hp", "speed", "flies", "patience", "rage", "reach:x", "drops:gem", "odds:2:1", "stats:damage"
    seen = [
        *(at for at in cases if ".gd:" not in at),
        *(f"level.tscn:{node}:{path}" for node in ("Plain", "Chief", "Ogre") for path in inside),
        *("level.tscn:Plain/Left Händ/Gun:wait_time", ":Run:lives", ":Run:rounds", ":Clock/Tick:wait_time"),
    ]
    before = read_in_godot(seen)
    exported = read_in_godot(seen, "ai/usual.tres", "ai/hard.tres")
    stated = [at for at in seen if not at.endswith(("Gun:wait_time", "Tick:wait_time", "jump"))]
    assert read_in_godot(stated, "ai/hard.tres", "ai/usual.tres") == {at: before[at] for at in stated}
    workbench.apply(game, "hard.toml")
    applied = read_in_godot(seen)
    assert exported == pytest.approx(applied)
    assert [type(each) for each in exported.values()] == [type(each) for each in applied.values()]
    assert (exported["level.tscn:Plain:hp"], exported["level.tscn:Chief:hp"]) == (21, 99)


@pytest.mark.quick
@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("actor.gd:.:ARMOUR", "it is a constant"),
        ("actor.gd:.:wait", "it is @onready"),
        ("actor.gd:.:hp", "it has a setter"),
        ("claws.tres:.:damage", "a released game has a copy"),
        ("stats.gd:.:count", "a released game has a copy"),
        ("loose.gd:.:most", "left starts from it"),
        ("loose.gd:.:other", "no scene, resource or autoload has its script"),
    ],
)
def test_it_says_what_a_running_game_cannot_take(address, reason):
    write("loose.gd", "var most = 5\nvar other = 1\nvar left = most\n@onready var late = other\n")
    game = pointed({address: (1, 3, "")})
    first_line = workbench.export(game, "hard.toml", preview=True).loading.splitlines()[0]
    assert f"cannot set p0 in {address.partition(':')[0]}: {reason}" in first_line
    assert "cannot" not in workbench.export(game, "default", preview=True).loading


@pytest.mark.quick
def test_the_players_presets_have_nothing_to_put_in_place():
    workbench.save_preset(workbench.set_up(zoo()), "bot.toml", side=1)
    workbench.export("game.toml", "bot.toml", folder="ai")
    assert "apply_to_game" not in Path("ai/zoo_player_preset.gd").read_text()
